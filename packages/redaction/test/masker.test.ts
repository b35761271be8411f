import { createMasker, toJson } from '@spanloom/redaction';
import { isSpanloomError } from '@spanloom/sink';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const mask = createMasker();
const maskValue = (value, masker = mask) => JSON.parse(toJson(value, { mask: masker })!);

// Assembled at run time, so that secret scanners do not flag them.
const createKey = (prefix, length) => prefix + 'Ab3'.repeat(length).slice(0, length);
const jwt = ['{"alg":"HS256"}', '{"sub":"1"}', 'signature']
  .map((part) => Buffer.from(part).toString('base64url'))
  .join('.');
const createPemLine = (edge) => `-----${edge} RSA PRIVATE KEY-----`;

const SECRETS = [
  ...['ann@example.com', "o'neil+tag@mail.example.co.uk", 'josé@münchen.example', 'ann%40example.com'].map((text) => [
    'email',
    text,
  ]),
  ...[
    '+1 (415) 555-0132',
    '+442079460958',
    '+1-555-0132',
    '123-456-7890',
    '+90 532 123 45 67',
    '(415) 555-0132',
    '415-555-0132',
    '415.555.0132',
    '020 7946 0958',
    '06 12 34 56 78',
    '0532 123 45 67',
  ].map((text) => ['phone', text]),
  ...['4111111111111111', '4111 1111 1111 1111', '5555-5555-5555-4444', '3782 822463 10005', '6011111111111117'].map(
    (text) => ['card', text],
  ),
  ...['DE89370400440532013000', 'GB82 WEST 1234 5698 7654 32', 'BE68 5390 0754 7034', 'nl91abna0417164300'].map(
    (text) => ['iban', text],
  ),
  ...[
    createKey('sk-proj-', 40),
    createKey('sk-ant-api03-', 60),
    createKey('sk_live_', 24),
    createKey('ghp_', 36),
    createKey('xoxb-', 30),
    createKey('AIza', 35),
    `AKIA${'A1'.repeat(8)}`,
  ].map((text) => ['key', text]),
  ['key', `${createPemLine('BEGIN')}\nMIIB\nMIIC\n${createPemLine('END')}`],
  ['jwt', jwt],
];

describe('secrets detected by format', () => {
  test.each(SECRETS)('%s: %s', (kind, secret) => {
    expect(mask.text(secret)).toBe(`[REDACTED:${kind}]`);
    expect(mask.text(`Use ${secret} from now on, or "${secret}".`)).toBe(
      `Use [REDACTED:${kind}] from now on, or "[REDACTED:${kind}]".`,
    );
  });

  test.each([
    ['Bearer abc123.def-456', 'Bearer [REDACTED:token]'],
    ['postgres://app:p@ss#1@db.example.com:5432/shop', 'postgres://[REDACTED:credentials]@db.example.com:5432/shop'],
    ['请联系ann@example.com谢谢', '请联系[REDACTED:email]谢谢'],
    ['In 2027 4111 1111 1111 1111 123 expired', 'In 2027 [REDACTED:card] 123 expired'],
    ['call me on 4155550132!', 'call me on [REDACTED:phone]!'],
    ['My password is hunter2 I think', 'My password is [REDACTED:password] I think'],
    [`${createPemLine('BEGIN')}\nMIIB`, '[REDACTED:key]'],
  ])('%s', (text, expected) => {
    expect(mask.text(text)).toBe(expected);
  });

  test('in keys and in numbers', () => {
    expect(maskValue({ 'ann@example.com': [4111111111111111, 42] })).toEqual({
      '[REDACTED:email]': ['[REDACTED:card]', 42],
    });
  });

  test('in JSON inside JSON, which stays valid, however it is escaped', async () => {
    const noise = fc.constantFrom('', '\n', '\t', ' "quoted" ', ' C:\\ ', '<', '語');
    const escapeMore = (json) =>
      json.replaceAll(/[^ -~]|[<@+]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);
    await fc.assert(
      fc.property(
        fc.constantFrom(...SECRETS),
        noise,
        fc.integer({ min: 1, max: 3 }),
        fc.boolean(),
        ([kind, secret], around, depth, escapes) => {
          let text = around + secret + around;
          for (let level = 0; level < depth; level++)
            text = (escapes ? escapeMore : String)(JSON.stringify({ note: text }));
          text = mask.text(text)!;
          for (let level = 0; level < depth; level++) text = JSON.parse(text).note;
          expect(text).toBe(`${around}[REDACTED:${kind}]${around}`);
        },
      ),
      { seed: 5, numRuns: 1000 },
    );
  });
});

describe('secrets detected by field name', () => {
  const names = [
    'password',
    'newPassword',
    'password_hash',
    'client_secret',
    'apiKey',
    'x-api-key',
    'AWS_SECRET_ACCESS_KEY',
    'token',
    'accessToken',
    'Authorization',
    'set-cookie',
    'credentials',
    'cvv',
    'pin',
  ];

  test.each(names)('%s', (name) => {
    for (const value of ['plain "words" \\', 1234, { nested: ['a', '}'] }]) {
      const expected = { [name]: '[REDACTED]', next: 'kept' };
      const json = JSON.stringify({ [name]: value, next: 'kept' }, undefined, 1);
      expect(maskValue({ [name]: value, next: 'kept' })).toEqual(expected);
      expect(JSON.parse(maskValue(json))).toEqual(expected);
      expect(JSON.parse(JSON.parse(maskValue(JSON.stringify({ json }))).json)).toEqual(expected);
    }
  });

  test.each([
    [
      'https://example.com/v1?key=abc&page=2&access_token=xyz#top',
      'https://example.com/v1?key=[REDACTED]&page=2&access_token=[REDACTED]#top',
    ],
    ['Authorization: Basic dTpw\nAccept: */*', 'Authorization: [REDACTED]\nAccept: */*'],
    ['DB_PASSWORD=a,b&c PORT=1', 'DB_PASSWORD=[REDACTED] PORT=1'],
    ["{'api_key': 'two words', 'n': 1}", "{'api_key': '[REDACTED]', 'n': 1}"],
    ['API key: abcdef', 'API key: [REDACTED]'],
    ['Got {"secret":"cut sho', 'Got {"secret":"[REDACTED]'],
    ['{"phone":"4155550132","mobile":"app"}', '{"phone":"[REDACTED]","mobile":"app"}'],
  ])('%s', (text, expected) => {
    expect(mask.text(text)).toBe(expected);
  });

  test('inside a long field that is not a secret itself', () => {
    const json = JSON.stringify({ mobile: { notes: 'word '.repeat(1000), password: 'plain' } });
    expect(JSON.parse(mask.text(json)!).mobile.password).toBe('[REDACTED]');
  });

  test('in a Map, a pair and a form field', () => {
    expect(maskValue({ name: 'api_key', value: 'x' })).toEqual({ name: 'api_key', value: '[REDACTED]' });
    expect(maskValue(new Map([['password', 'x']]))).toEqual({ password: '[REDACTED]' });
    expect(
      maskValue([
        ['authorization', 'x'],
        ['accept', 'y'],
      ]),
    ).toEqual([
      ['authorization', '[REDACTED]'],
      ['accept', 'y'],
    ]);
  });
});

describe('values that are not masked', () => {
  test.each([
    'Order ORD-2027-000123, #415-555-0132, 112-4567890-1234567, 4111111111111112 and 9876543210',
    'On 2027-01-02 10:30:15, 02.01.2027 10:30, 01-02-2027 10, 2027-01-02T10:30:15.123+01:00 or Sat Jan 02 18:03:08 +1000 2027',
    'At 1798912988000, 1798912988000123 or 1798912988.123456',
    'Trace 4bf92f3577b34da6a3ce929d0e0e4736, span 00f067aa0ba902b7, run 01234567-1234-4234-8234-123456789012',
    'Score 0.4111111111111111, change +1234567.89, total 1 234 567.00, host 192.168.100.200, version 10.20.3000',
    'Install left-pad@1.3.0 and @spanloom/node from https://example.com/@scope/name',
    'The bearer should sign. The password is incorrect. A task-management-system and risk-assessment.',
    'Used max_tokens=100, input_tokens: 1234567890, time_to_first_token: 0.31s, password: null',
  ])('%s', (text) => {
    expect(mask.text(text)).toBe(text);
  });

  test('counts, flags and ordinary names', () => {
    const value = {
      inputTokens: 4155550132,
      max_tokens: 100,
      token_count: 7,
      cost_per_token: 1e-6,
      hasPassword: true,
      key: 'a',
      author: 'b',
      shipping: 'c',
    };
    expect(maskValue(value)).toEqual(value);
    expect(maskValue(JSON.stringify(value))).toBe(JSON.stringify(value));
  });

  test('ids, whatever their digits', async () => {
    const ids = fc.oneof(
      fc.uuid(),
      fc.stringMatching(/^[a-f]{2}\d\d[a-f\d]{28}$/),
      fc.date({ min: new Date(0), max: new Date('2200-01-01'), noInvalidDate: true }).map((date) => date.toISOString()),
    );
    await fc.assert(
      fc.property(ids, (id) => mask.text(id) === id),
      { seed: 5, numRuns: 3000 },
    );
  });
});

describe('rules', () => {
  test('a regular expression masks every match, whatever its flags', () => {
    const masker = createMasker([/ACC-\d+/y, /zoë/i, /x*/g, /CORP\\\w+/]);
    for (let round = 0; round < 2; round++) {
      expect(masker.text('ACC-1, ACC-2, Zo\\u00eb, CORP\\nancy')).toBe(
        '[REDACTED], [REDACTED], [REDACTED], [REDACTED]',
      );
    }
  });

  test('no rule leaves a part of a built-in secret visible', () => {
    const masker = createMasker([/ann/, (text) => text.replace('1111', '****').replace('Paris', 'a city')]);
    expect(masker.text('ann@example.com, 4111 1111 1111 1111, Paris')).toBe(
      '[REDACTED:email], [REDACTED:card], a city',
    );
  });

  test.each([
    ['throws', (text) => (text.includes('boom') ? JSON.parse('{') : text)],
    ['returns no string', (text) => (text.includes('boom') ? undefined : text)],
    ['rejects', () => Promise.reject(new Error('late'))],
  ])('a function that %s drops the content', (_, rule: any) => {
    const masker = createMasker([rule]);
    expect(masker.text('boom')).toBeUndefined();
    expect(toJson({ list: ['fine', 'boom'] }, { mask: masker })).toBeUndefined();
    expect(toJson([{ text: 'boom '.repeat(50_000) }], { mask: masker, keep: 'last' })).toBeUndefined();
  });

  test.each([[['secret']], [[undefined]], [[{ pattern: /a/ }]], [/a/], ['secret'], [null]])(
    '%j is rejected with a SpanloomError',
    (rules) => {
      expect(() => createMasker(rules as any)).toThrow(
        expect.toSatisfy((error) => isSpanloomError(error, 'invalid_option')),
      );
    },
  );
});

// A quadratic scan of this much text would exceed the test's timeout many times over.
test.each([
  'a',
  '1',
  '1 ',
  'a@',
  'a.',
  '@a.',
  '\\',
  '"',
  '://',
  'eyJ',
  '-eyJaaaaaa',
  'sk-',
  'token:',
  'phone=[',
  'phone="',
  '"phone":',
  'password: \n',
  'AB12 ',
  '+1',
  createPemLine('BEGIN'),
  'bearer ',
  '<password>',
  '<a name="token" ',
  '<td>pin</td>',
  '|',
  '| pin | 1 |\n',
  'phone: |\n ',
  'token: `',
  'token:\n',
  'Cookie: a b ',
  '--token ',
  'name: pin value: ',
  '%25',
  '*:',
  ' ',
  '4111 - ',
  'password is "',
  'sk-a-',
  'password ',
  ':"|',
  'hf_a_',
])('a long run of %j is masked in one pass', (unit) => {
  expect(mask.text(`ann@example.com 00 ${unit.repeat(300_000 / unit.length)}`)).toMatch(/^\[REDACTED:email\] /);
});

test("a repeated text is masked by each masker's own rules, and a function rule is called again", () => {
  const text = 'ACC-42 belongs to ann@example.com';
  let callCount = 0;
  const [plain, custom] = [createMasker(), createMasker([/ACC-\d+/, (maskedText) => `${++callCount}: ${maskedText}`])];
  expect([plain, custom, plain, custom].map((masker) => masker.text(text))).toEqual([
    'ACC-42 belongs to [REDACTED:email]',
    '1: [REDACTED] belongs to [REDACTED:email]',
    'ACC-42 belongs to [REDACTED:email]',
    '2: [REDACTED] belongs to [REDACTED:email]',
  ]);
});
