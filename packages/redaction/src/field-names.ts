import { memoize } from './memoize.ts';
import { isStatusWord } from './words.ts';

/**
 * What a field's name says about its value.
 * - `secret` and `passphrase`: any value is a secret.
 * - `token`: any value but a measurement.
 * - `header`, `code` and `noun`: the name is also an ordinary word. A header's value is a line, and a code's has digits.
 * - `phone`: a value in the form of a phone number.
 */
export type FieldKind = 'secret' | 'passphrase' | 'token' | 'header' | 'code' | 'noun' | 'phone';

/** Only the suffix of a name is matched, so that `token_count` and `max_tokens` are not masked. */
const MAX_NAME_LENGTH = 64;

/** Matches every name that has a kind, so that most names are not normalised. */
const CANDIDATE_NAME =
  /pass|pw|secret|cred|auth|cookie|jwt|cv[vc]|iban|key|token|card|conn|pin|otp|ssn|secur|sig|bearer|phone|mobile|fax|tel|cell|whatsapp/i;

/** Terms of other trades that end like the name of a secret. */
const ORDINARY_NAME = new RegExp(
  [
    '(?:^|_)(?:prior|pre|work|employment|travel|treatment|medical|insurance|return|payment|parental|marketing)_?auth(?:orization)?$',
    '(?:^|_)(?:trade|open|top)_secrets?$|fortune_cookies?$|(?:map|location|gpio|led)_pin$',
    '(?:^|_)(?:boarding|season|day|bus|rail|ski|guest|mountain|first|second|third|last|next|final|one|two|single|multi|forward|backward|render|compiler|tests?|num|n|must|to)_pass$',
  ].join('|'),
);

/** Each pattern matches a name in snake case. The first match applies. */
const KINDS: readonly (readonly [FieldKind, RegExp])[] = [
  ['passphrase', /pass_?phrase/],
  ['secret', /pass_?(?:word|wd|code)|(?:^|_)(?:pwd|pw|jwt)$|jwt$|secret_?(?:value|string)$|connection_?string$/],
  ['secret', /(?:api|access|secret|private|signing|encryption|master|license|subscription|app|auth)_?keys?$/],
  ['secret', /(?:access|refresh|api|auth)_?tokens$|(?:^|(?:access|auth|api|reset)_?)token$/],
  ['secret', /(?:_|db|smtp|mail|user|admin|root)pass$/],
  ['header', /(?:authorization|cookies?)$/],
  [
    'code',
    /(?:cvv|cvc|iban|card_?number|security_?code|social_?security(?:_?(?:number|no))?)$|(?:^|_)(?:pin|otp|ssn)$/,
  ],
  ['noun', /(?:secrets?|credentials?)$|(?:^|_)(?:auth|bearer)$|^pass$/],
  ['token', /token$/],
  ['phone', /(?:phone|mobile|fax|whatsapp|(?:^|_)(?:tel|cell))(?:_?(?:number|num|no))?s?$/],
];

/** The keys under which a phone field may hold its number, as in `{ phone: { home: '...' } }`. */
const PHONE_PART_NAME =
  /^(?:\d+|(?:national|full|raw)?_?numbers?|value|digits|e164|raw|home|work|office|business|personal|main|primary|secondary|other|national|international)$/i;

const PHONE_VALUE = /^(?!\d{4}-\d\d-\d\d$)[\d +()./-]{7,24}(?: ?(?:x|ext\.?) ?\d{1,6})?$/i;

/** Returns the kind of a name in any convention: `DB_PASS`, `dbPass`, `account[password]`, `access_token[]`, `API key 2`. */
export function getFieldKind(fullName: string): FieldKind | undefined {
  const suffix = fullName.slice(-MAX_NAME_LENGTH);
  return (CANDIDATE_NAME.test(suffix) && (classifyName(suffix) as FieldKind | '')) || undefined;
}

const classifyName = memoize((fullName) => {
  const name = fullName
    .replace(/%5[BD]|(?<=[a-z])(?=[A-Z])/g, '_')
    .toLowerCase()
    .replace(/[^a-z]+/g, '_')
    .replace(/^_|_$/g, '');
  return (!ORDINARY_NAME.test(name) && KINDS.find(([, pattern]) => pattern.test(name))?.[0]) || '';
});

/** False if `text` contains no name that has a kind, so that it need not be parsed. */
export function mayContainField(text: string): boolean {
  return CANDIDATE_NAME.test(text);
}

/** True if `value` is a secret in a field of this kind. */
export function isSecretValue(kind: FieldKind, value: unknown): boolean {
  if (value === null || value === undefined || value === '' || typeof value === 'boolean') return false;
  if (kind === 'secret' || kind === 'passphrase') return true;
  if (kind === 'phone')
    return (typeof value === 'string' || typeof value === 'number') && PHONE_VALUE.test(String(value));
  // `time_to_first_token` is a measurement, and `{ pass: 12, fail: 0 }` has counts.
  if (typeof value === 'number') return kind === 'code' || (kind !== 'token' && value >= 1000);
  return typeof value !== 'string' || !isStatusWord(value);
}

/** True if a field's name marks its value as a secret, whatever the format of the value. */
export function isSecretField(name: string, value: unknown): boolean {
  const kind = getFieldKind(name);
  return kind !== undefined && isSecretValue(kind, value);
}

/** True if the value under `key` of a phone field, or under an index, is still that phone number. */
export function isPhonePart(key: string): boolean {
  return PHONE_PART_NAME.test(key);
}
