// Finds the extent of a field's value in text, and decides whether it is a secret.
import { isPhonePart, isSecretValue, type FieldKind } from './field-names.ts';
import { matchAt, REDACTED, type Finding } from './finding.ts';
import { isDescription, isWord } from './words.ts';

/**
 * What ends an unquoted value. In `prose`, a label and its value are written for people, and the words after the label
 * may be a sentence. `line` is prose whose value is on the line after its label.
 */
export type Syntax = 'query' | 'form' | 'json' | 'setting' | 'prose' | 'line';

export interface Field {
  readonly kind: FieldKind;
  readonly syntax: Syntax;
  /** The index at which the value, or its opening quote, starts. */
  readonly index: number;
  /** The quote that ends the field's name, with its backslashes. */
  readonly keyQuote?: string | undefined;
}

/** Other values under a phone's name are searched for nested fields, and this limit keeps that linear. */
const MAX_PHONE_FIELD_LENGTH = 512;

const OPENING = /\s*(?:(\\*["'])|[[{])/y;
/** The quote that ends a JSON string whose last word is a label. */
const END_OF_JSON_STRING = /\\*"\s{0,32}(?:,\s{0,32}\\*["[{]|[\]}]\s{0,32}(?:[,\]}]|$))/y;
const QUOTE_OR_BRACKET = /(?<!\\)\\*["']|[[\]{}]/g;
const TYPOGRAPHIC_QUOTE = /(?:`|“|‘|«)([^`“”‘’«»\r\n]+)[`”’»]/y;

const WORD_VALUE = /(?:(?!<\/\w|<br\b)[^\s"\\]|\\(?![\\"]))*/y;
const LINE_VALUE = /(?:(?!<\/\w|<br\b)[^\r\n"\\]|(?<==)"[^\r\n"]*")*/y;
const DIGIT_GROUPS = /\d+(?: \d+\b)+/y;
const UNQUOTED_VALUES: Partial<Record<Syntax, RegExp>> = {
  query: /[^\s&#"'\\]*/y,
  form: /(?:[^\s&"\\]|&(?![\w%.[\]-]{1,64}=)|\\(?![\\"]))*/y,
  json: /[^\s,\]}"\\]*/y,
};

const TAG_OR_PLACEHOLDER = /<[a-z]+[ _-][^<>]{0,256}>/iy;
const FIRST_WORD = /([^\s"\\<]{0,64})([ \t]{1,4}[a-z(])?/iy;
const AUTHORIZATION_SCHEME = /^(?:basic|bearer|digest|token|bot|key|apikey|negotiate|ntlm|oauth|hmac|signature|ssws)$/i;

const DIGIT_RUN = /\d[\d ()./-]{5}/g;
const PHONE_NUMBER = /[+(]{0,2}\d(?:[ ()./-]{0,3}\d){6,14}(?!\d)/y;
const NESTED_PHONE_NUMBER =
  /(?:[[,]|(\w{1,32})\\{0,15}["']?:)\s{0,64}(\\{0,15}["'])?([+(]{0,2}\d[\d ()./-]{5,22}\d)(?=\\*["']|\s*[,\]}])/g;

/** Adds the secrets in a field's value to `findings`. Returns the index from which to search for the next field. */
export function findInValue(text: string, field: Field, findings: Finding[]): number {
  const { kind, syntax, index, keyQuote } = field;
  if (keyQuote === undefined && matchAt(END_OF_JSON_STRING, text, index)) return index;
  if (kind === 'phone') {
    findPhoneNumbers(text.slice(0, index + MAX_PHONE_FIELD_LENGTH), field, findings);
    return index;
  }
  const delimited = readDelimitedValue(text, index);
  if (!delimited && (syntax === 'prose' || syntax === 'line') && isOrdinaryText(text, field)) return index;
  const { start, end } = delimited ?? { start: index, end: index + readUnquotedValue(text, field).length };
  const value = text.slice(start, end);
  if (!isSecretValue(kind, delimited ? value : parseScalar(value))) return end;
  findings.push({ start, end, mask: REDACTED });
  return end;
}

/** Adds a value whose extent its markup gives, such as an element's text or a table's cell. */
export function findInRange(text: string, kind: FieldKind, start: number, end: number, findings: Finding[]): void {
  const content = text.slice(start, end);
  const value = content.trim();
  start += content.length - content.trimStart().length;
  if (isSecretValue(kind, parseScalar(value))) findings.push({ start, end: start + value.length, mask: REDACTED });
}

/** True if the unquoted text at a field's index is a sentence or a status, as in `Authorization: pending review`. */
export function isOrdinaryText(text: string, { kind, syntax, index }: Field): boolean {
  if (matchAt(TAG_OR_PLACEHOLDER, text, index)) return true;
  const { 1: token = '', 2: nextWord } = matchAt(FIRST_WORD, text, index)!;
  const isFollowedByWord = nextWord !== undefined;
  if (isDescription(token, isFollowedByWord && kind !== 'passphrase')) return true;
  const word = token.replace(/[.,;:!?]$/, '');
  if (!isWord(word) || AUTHORIZATION_SCHEME.test(word)) return false;
  if (kind === 'header') return isFollowedByWord || token.endsWith(',');
  return isFollowedByWord && (kind === 'code' || (syntax === 'line' && kind !== 'passphrase'));
}

function readUnquotedValue(text: string, { kind, syntax, index }: Field): string {
  const isLine = kind === 'header' || (kind === 'passphrase' && syntax !== 'setting');
  const pattern = UNQUOTED_VALUES[syntax] ?? (isLine ? LINE_VALUE : WORD_VALUE);
  return ((kind === 'code' && matchAt(DIGIT_GROUPS, text, index)) || matchAt(pattern, text, index)!)[0];
}

/** Returns the range inside quotes, or the range of an array or an object with its brackets. */
function readDelimitedValue(text: string, index: number): { start: number; end: number } | undefined {
  const opening = matchAt(OPENING, text, index);
  if (!opening) {
    const quoted = matchAt(TYPOGRAPHIC_QUOTE, text, index)?.[1];
    return quoted === undefined ? undefined : { start: index + 1, end: index + 1 + quoted.length };
  }
  const contentStart = index + opening[0].length;
  const quote = opening[1];
  return quote
    ? { start: contentStart, end: findClosingQuote(text, contentStart, quote) }
    : { start: contentStart - 1, end: findClosingBracket(text, contentStart) };
}

function findPhoneNumbers(text: string, { index, keyQuote = '' }: Field, findings: Finding[]): void {
  if (!matchAt(DIGIT_RUN, text, index)) return;
  const { start, end } = readDelimitedValue(text, index) ?? {
    start: index,
    end: index + (matchAt(PHONE_NUMBER, text, index)?.[0].length ?? 0),
  };
  const value = text.slice(start, end);
  if (isSecretValue('phone', value)) return void findings.push({ start, end, mask: REDACTED });
  if (!/^[[{]/.test(value)) return;
  for (const { 0: match, 1: key, 2: quote, 3: number = '', index: offset } of value.matchAll(NESTED_PHONE_NUMBER)) {
    if ((key !== undefined && !isPhonePart(key)) || !isSecretValue('phone', number)) continue;
    const numberEnd = start + offset + match.length;
    // A number in a JSON array becomes a string, so that the JSON still parses.
    const mask = (key ?? quote) ? REDACTED : keyQuote + REDACTED + keyQuote;
    findings.push({ start: numberEnd - number.length, end: numberEnd, mask });
  }
}

function parseScalar(word: string): unknown {
  if (/^(?:true|false|null|none|undefined)\W?$/i.test(word)) return null;
  return /^\d{1,20}(?:\.\d+)?(?:e-?\d+)?(?:m?s)?[,;]?$/.test(word) ? Number.parseFloat(word) : word;
}

/** Returns the index at which a string ends: `text.length` if it was truncated. */
function findClosingQuote(text: string, from: number, quote: string): number {
  // At a level where a quote takes n characters, an escaped backslash takes 2n.
  for (let match = matchAt(QUOTE_OR_BRACKET, text, from); match; match = QUOTE_OR_BRACKET.exec(text)) {
    const { 0: token, index } = match;
    if (token.endsWith(quote) && (token.length - quote.length) % (2 * quote.length) === 0) {
      return index + token.length - quote.length;
    }
  }
  return text.length;
}

/** Returns the index after the bracket that closes an array or an object. */
function findClosingBracket(text: string, from: number): number {
  let position = from;
  for (let depth = 1; depth > 0;) {
    const match = matchAt(QUOTE_OR_BRACKET, text, position);
    if (!match) return text.length;
    const token = match[0];
    position = match.index + token.length;
    if (token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth--;
    else position = findClosingQuote(text, position, token) + token.length;
  }
  return position;
}
