import { createMasker, toJson } from '@spanloom/redaction';
import { describe, expect, test } from 'vitest';

const mask = createMasker();
const maskValue = (value) => JSON.parse(toJson(value, { mask })!);

/** `§` marks the secret. */
const LABELLED_SECRETS = [
  '**Password:** § and more',
  '**Password**: §',
  '- __API key:__ §',
  '*Password:* `§`',
  '`password`: §',
  '**Password: § **',
  'Password (temporary): §',
  'Password for admin: §',
  'My password is: §',
  'Password：§',
  'Password: “§”',
  'Password:\n§\nThanks',
  'Password:\r\n\r\n    §',
  '**Password:**\n§',
  'Your API key:\n```text\n§\n```',
  'Client secret:\n> §',
  'password: |\n  §\nuser: ann',
  '<b>Password:</b> §<br>Thanks',
  '<p><strong>Password</strong>: §</p>',
  '<p>Password:<br/><code>§</code></p>',
  '<password>§</password><user>ann</user>',
  '<wsse:Password Type="text">\n  §\n</wsse:Password>',
  '<ApiKey>§</ApiKey>',
  '&lt;password&gt;§&lt;/password&gt;',
  '<property name="db.password">§</property>',
  '<input value="§" type="password">',
  "<add key='ApiKey' value='§' />",
  '<tr><th>Password</th><td>§</td></tr>',
  '<key>Password</key>\n<string>§</string>',
  '| User | ann |\n| **Password** | § |',
  '| User | Password | Role |\n|---|---|---|\n| ann | § | admin |\n\n| a | b | c |',
  'DB_PASS=§ DB_PORT=5432',
  'export SMTP_PASS="§"',
  'DBPASS=§',
  'MYSQL_ROOT_PW=§',
  'mail.pass = §',
  'user: ann pass: §',
  'dbPass: §',
  'API_KEY_2=§',
  'account[password]=§&account[name]=Ann',
  'https://a.test/?user[auth][token]=§&page=2',
  'access_token[]=§',
  'https://a.test/?access_token[0]=§#top',
  'account%5Bpassword%5D=§&next=1',
  'https://a.test/?access_token%5b%5d=§&page=2',
  'https://a.test/?next=%2Fa%3Faccess_token%3D§%26page%3D2&b=1',
  'state=%257B%2522password%2522%253A%2522§%2522%257D',
  "os.environ['API_KEY'] = '§'",
  'password := "§"',
  "'password' => '§',",
  'password: str = "§"',
  "if (password === '§') {",
  'mysql --user ann --password § shop',
  '- name: DB_PASSWORD\n  value: §',
  '[{"name": "password", "value": "§"}]',
  'Content-Disposition: form-data; name="password"\r\n\r\n§\r\n--boundary',
  'Authorization: §',
];

describe.each(['hunter2', 'swordfish', 'Tr0ub4dor!3'])('the secret %s', (secret) => {
  test.each(LABELLED_SECRETS)('is all that is masked in %j', (template) => {
    const [text, expected] = [template.replace('§', secret), template.replace('§', '[REDACTED]')];
    expect(mask.text(text)).toBe(expected);
    expect(JSON.parse(mask.text(JSON.stringify({ text }))!).text).toBe(expected);
  });
});

test.each([
  ['card', '4111 - 1111 - 1111 - 1111'],
  ['card', '4111 – 1111 – 1111 – 1111'],
  ['card', '4111‑1111‑1111‑1111'],
  ['card', '4111  1111  1111  1111'],
  ['card', '4111/1111/1111/1111'],
  ['card', '4 1 1 1 1 1 1 1 1 1 1 1 1 1 1 1'],
  ['card', '４１１１ １１１１ １１１１ １１１１'],
  ['card', '3782 - 822463 - 10005'],
  ['card', '3782 8224 6310 005'],
  ['card', '4111%201111%201111%201111'],
  ['iban', 'GB82 - WEST - 1234 - 5698 - 7654 - 32'],
  ['ssn', '123-45-6789'],
  ['ssn', '123–45–6789'],
  ['phone', '(415)-555-2671'],
  ['phone', '(415).555.2671'],
  ['phone', '(415)5552671'],
  ['phone', '(415) - 555 - 2671'],
  ['phone', '1-(415)-555-2671'],
  ['phone', '+1 (415)-555-2671'],
  ['phone', '+1 - 415 - 555 - 2671'],
  ['phone', '415 - 555 - 2671'],
  ['phone', '415/555-2671'],
  ['phone', '415–555–2671'],
  ['phone', '(020)-7946-0958'],
  ['phone', '0044 20 7946 0958'],
  ['email', 'ann&#64;example.com'],
  ['email', 'ann@2x.com'],
  ['email', 'ann@163.com'],
  ['email', 'ann@example.zip'],
  ['key', 'sk-abcdefghijkl'],
  ['key', 'sk-proj-only-some-words'],
  ['key', 'sk-learn-4eC39HqLyjWDarjt'],
])('%s: %s', (kind, secret) => {
  expect(mask.text(`It is ${secret}, thanks`)).toBe(`It is [REDACTED:${kind}], thanks`);
});

test.each([
  ['My SSN is 123-45-6789', 'My SSN is [REDACTED:ssn]'],
  ['my social security number is 123 45 6789.', 'my social security number is [REDACTED:ssn].'],
  ['user ann, password hunter2.', 'user ann, password [REDACTED:password].'],
  ['**Password**\nTr0ub4dor&3', '**Password**\n[REDACTED:password]'],
  ['otp: QWERTY', 'otp: [REDACTED]'],
  ['SSN 123456789', 'SSN [REDACTED:ssn]'],
  ['**Social Security No:** 123 45 6789 (mine)', '**Social Security No:** [REDACTED:ssn] (mine)'],
  ['My PIN is 4821 and the CVV is 123', 'My PIN is [REDACTED:code] and the CVV is [REDACTED:code]'],
  ['The password is "open sesame" now', 'The password is "[REDACTED:password]" now'],
  ['my api key is 9f8e7d6c5b4a.', 'my api key is [REDACTED:key].'],
  ['Passphrase: correct horse battery staple\nBye', 'Passphrase: [REDACTED]\nBye'],
  ['<password><![CDATA[a<b]]></password>', '<password>[REDACTED]</password>'],
  ['Authorization: Basic abcdef', 'Authorization: [REDACTED]'],
  ['Cookie: theme=dark; sid=1', 'Cookie: [REDACTED]'],
  ['**Phone:** 4155552671.', '**Phone:** [REDACTED:phone].'],
  ['<phone>4155552671</phone>', '<phone>[REDACTED]</phone>'],
  ['415-555-2671x12', '[REDACTED:phone]x12'],
  ["{ phone: ['4155552671'] }", "{ phone: ['[REDACTED]'] }"],
  ['inbox/ann@example.com.pdf', 'inbox/[REDACTED:email].pdf'],
])('%s', (text, expected) => {
  expect(mask.text(text)).toBe(expected);
});

test.each([
  [{ phone: ['§'] }],
  [{ phoneNumbers: ['§', '§', '§'], ids: ['4155552672'] }],
  [{ phones: [{ type: 'home', number: '§', id: '4155552672' }], orders: { number: '4155552672' } }],
  [{ mobile: { home: '§', work: ['§'], users: 4155552672 } }],
  [{ 'account[password]': '§', 'access_token[]': '§', smtpPass: '§', socialSecurityNumber: '§' }],
])('the numbers of %j are masked, in a value and in JSON text', (template) => {
  const json = JSON.stringify(template);
  const expected = JSON.parse(json.replaceAll('§', '[REDACTED]'));
  for (const secret of ['"4155552671"', '4155552671']) {
    const value = JSON.parse(json.replaceAll('"§"', secret));
    expect(maskValue(value)).toEqual(expected);
    expect(JSON.parse(maskValue(JSON.stringify(value, undefined, 2)))).toEqual(expected);
  }
});

test.each([
  'logo@2x.png, icon@3x.webp, hero@1.5x.jpg, app@2x.min.PNG, intro@2x.mov, bg@dark.svg and logo%402x.png',
  'react@18.2.0.tgz, vue@3.4.0-beta.final, lodash@latest.js and getty@tty1.service',
  'sk-learn-contrib, sk-learn-pipeline-v2, sk-fading-circle, sk-SK-standard and sk-learn-0-24',
  'xai-grok-2-vision, pplx-70b-online, hf_hub_download_with_retries and npm_package_dependencies_react',
  'Prior authorization: approved',
  '**Prior Authorization:** PA-20931 is on file',
  'Work authorization: US citizen',
  'Authorization: pending review by the insurer',
  'Manager authorization: Jane Smith',
  'Prior auth: not required',
  'Cookies: chocolate chip, oatmeal',
  '--- PASS: TestLogin (0.01s)',
  'git clone git@github.com:acme/shop.git',
  'Hash the password sha256 style, as the password manager does',
  'Trade secret: recipe',
  'Password: must be at least 8 characters',
  'Password reset link: https://a.test/reset',
  'Token: expired. PIN: blocked. Pin: Message to channel',
  'Boarding pass: 14C, first_pass=draft, bypass=on, compass: north, pass: 12',
  'Enter your password:\nThen press the button.',
  'password:\nusername: ann',
  'DB_PASS=\nDB_PORT=5432',
  'interface Login { password: string; token: string }',
  'if (password === confirmation) return',
  'Run login <user> <password> and pass --token to the tool',
  '<label>Password:</label><input type="password" name="password">',
  '| Field | Type |\n|---|---|\n| password | string |\n| token | The session token |',
  '<tr><th>Password</th><th>Role</th></tr>',
  '{"label":"Password:","next":"kept"}',
  'Order 123-45-6789, part AB-123-45-6789, 000-12-3456, 100 - 200 - 3000 and (100) - 200 - 3000',
  '4111 - 1111 - 1111 - 1112, 2021 - 2022 - 2023 - 2024, pages 415–555 and mobile: 2027-01-02',
])('%j is not masked', (text) => {
  expect(mask.text(text)).toBe(text);
});

test('statuses and ordinary terms in fields are not masked', () => {
  const value = { priorAuthorization: { id: 'PA-1' }, authorization: 'approved', boardingPass: '14C', pass: 12 };
  expect(maskValue(value)).toEqual(value);
  expect(maskValue(JSON.stringify(value))).toBe(JSON.stringify(value));
});
