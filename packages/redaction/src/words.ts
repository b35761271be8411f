// Tells words from secrets, for the cases in which a name or a prefix alone would mask ordinary text.

const WORD = /^(?:[A-Z]?[a-z]{1,14}(?:[A-Z][a-z]{2,14})*|[A-Z]{1,10})$/;
/** Random letters, and the letters of a sample key. */
const NOT_A_WORD = /[^aeiouy]{6}|abcd/i;

const STATUS_WORDS = new Set(
  `accepted active allowed approved authorized blocked cancelled complete completed confirmed declined denied disabled
  enabled expired failed granted incorrect invalid missing n/a needed no none obtained off ok on optional passed pending
  received refused rejected requested required revoked submitted unknown valid verified waived yes`.split(/\s+/),
);

/** The types in source code and in API references. */
const TYPE_NAMES = new Set(['boolean', 'number', 'str', 'string']);

const SENTENCE_STARTS = new Set(
  `a an and are as at can cannot enter flag for from has if in is it may must not option or please see should that the
  this to use was we when will with you your`.split(/\s+/),
);

const normalizeWord = (text: string): string => text.replace(/^[*_]+|[*_.,;:!?)]{1,4}$/g, '').toLowerCase();

/** True if `text` could be a word of a language, or several in camel case. */
export function isWord(text: string): boolean {
  return text.length <= 64 && WORD.test(text) && !NOT_A_WORD.test(text);
}

/** True for a word that reports the state of something, such as `approved`. */
export function isStatusWord(text: string): boolean {
  return text.length <= 20 && STATUS_WORDS.has(normalizeWord(text));
}

/** True if the words after a label describe the field, as in `Password: must be longer` and `token: string`. */
export function isDescription(firstWord: string, isFollowedByWord: boolean): boolean {
  if (firstWord.length > 20) return false;
  const word = normalizeWord(firstWord);
  return STATUS_WORDS.has(word) || TYPE_NAMES.has(word) || (isFollowedByWord && SENTENCE_STARTS.has(word));
}
