// One tokenizer serves the index, the query and the highlighting of matches, so that they agree.

/** Scripts that are written without spaces. Each character is a token, so that a phrase matches any substring. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;

/** The ASCII characters other than letters and digits that are tokens. Other punctuation only separates tokens. */
export const ASCII_SYMBOLS = '#$%&+@';

/** A UUID is one token, so that a number does not match one of its groups. */
const UUID = String.raw`[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}`;
const WORD = String.raw`[[\p{L}\p{N}\p{M}]--${UNSPACED}]+`;
const SYMBOL = String.raw`[${ASCII_SYMBOLS}]|[\p{S}--\p{ASCII}]`;
const TOKEN = new RegExp(`${UUID}|${WORD}|${UNSPACED}|${SYMBOL}`, 'gv');

/** Longer tokens, such as base64 data, are truncated in the index and in queries alike. */
const MAX_TOKEN_LENGTH = 64;

/** Matches tokens, separated by spaces, if one needs more than a change of ASCII case. */
const NEEDS_FOLDING = new RegExp(String.raw`[^\da-zA-Z ]|(?:^| )\w{${MAX_TOKEN_LENGTH + 1}}`);
const LATIN_ACCENTS = /[\u0300-\u036f-]/g;

/** Folds case, accents and compatibility forms, and removes the hyphens of a UUID. */
function normalizeToken(token: string): string {
  const folded = NEEDS_FOLDING.test(token) ? token.normalize('NFKD').replace(LATIN_ACCENTS, '') : token;
  return folded.slice(0, MAX_TOKEN_LENGTH).toLowerCase();
}

/** Returns the tokens of `text`, separated by spaces. */
export function tokenizeText(text: string): string {
  const tokens = text.match(TOKEN) ?? [];
  const joined = tokens.join(' ');
  return NEEDS_FOLDING.test(joined) ? tokens.map(normalizeToken).join(' ') : joined.toLowerCase();
}

/** Consecutive tokens that a run must contain. */
export interface SearchTerm {
  /** As `tokenizeText` returns them. */
  tokens: string;
  /** The last token may be the start of a longer one. */
  isPrefix: boolean;
}

/** Splits a query into its words and "quoted phrases". A final `*` makes a prefix. A term may have no tokens. */
export function parseQuery(query: string): SearchTerm[] {
  const terms = query.match(/"[^"]+"\*?(?!\S)|\S+/g) ?? [];
  return terms.map((term) => ({ tokens: tokenizeText(term), isPrefix: term.endsWith('*') }));
}

/** Returns the range of the first occurrence of `term` in `text`. */
export function findTerm(text: string, { tokens, isPrefix }: SearchTerm): [start: number, end: number] | undefined {
  const expected = tokens.split(' ');
  const actual: { token: string; start: number }[] = [];
  const matchesAt = (index: number): boolean =>
    expected.every((token, offset) => {
      const candidate = actual[index + offset]!.token;
      return isPrefix && offset === expected.length - 1 ? candidate.startsWith(token) : candidate === token;
    });
  for (const { 0: token, index: start } of text.matchAll(TOKEN)) {
    const firstIndex = actual.push({ token: normalizeToken(token), start }) - expected.length;
    if (firstIndex >= 0 && matchesAt(firstIndex)) return [actual[firstIndex]!.start, start + token.length];
  }
  return undefined;
}
