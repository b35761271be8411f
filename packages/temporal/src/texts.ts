// The application's data are encoded texts inside messages. The workflow never reads a text, so a reference to chunks
// can take its place. This module runs in the sandbox too.

/** The fields of the messages that hold other messages, or arrays of them. */
const MESSAGE_FIELDS = ['saved', 'row', 'batches', 'finished', 'setting', 'job', 'jobs', 'results', 'outcomes'];
const ERROR_FIELDS = ['stop', 'error', 'refusal', 'cause'];

const TEXT_FIELDS = ['summary', 'message', 'sends', 'result', 'value'];
const RECORD_FIELDS = ['records', 'changes', 'redo'];
const STATE_FIELDS = ['state', 'settled', 'set', 'updated', 'touched', 'values'];

/** No reference is longer, so a text of up to this length stays in its message. */
export const MAX_REFERENCE_LENGTH = 64;

const NOT_ASCII = /[\u0080-\uffff]+/g;

type Holder = Record<string | number, unknown>;

/** Returns the size of `value` as JSON in UTF-8. The sandbox has no Buffer. */
export function measureBytes(value: unknown): number {
  const text = JSON.stringify(value) ?? '';
  let bytes = text.length;
  for (const [match] of text.matchAll(NOT_ASCII)) bytes += encodeURIComponent(match).length / 3 - match.length;
  return bytes;
}

/** Replaces each text of `message` in place, unless `replace` returns `undefined`. */
export function replaceTexts(message: unknown, replace: (text: string) => string | undefined): void {
  if (typeof message !== 'object' || message === null) return;
  if (Array.isArray(message)) return message.forEach((element) => replaceTexts(element, replace));
  function visit(holder: Holder, key: string | number): void {
    const replacement = typeof holder[key] === 'string' ? replace(holder[key]) : undefined;
    if (replacement !== undefined) holder[key] = replacement;
  }
  for (const [field, value] of Object.entries(message)) {
    if (!value) continue;
    if (TEXT_FIELDS.includes(field)) visit(message as Holder, field);
    else if (RECORD_FIELDS.includes(field)) for (const key of Object.keys(value)) visit(value, key);
    // An outcome has only the keys, and not `[key, text]` pairs.
    else if (STATE_FIELDS.includes(field)) for (const pair of value.filter(Array.isArray)) visit(pair, 1);
    else if (MESSAGE_FIELDS.includes(field) || ERROR_FIELDS.includes(field)) replaceTexts(value, replace);
  }
}

export function listTexts(message: unknown): string[] {
  const texts: string[] = [];
  replaceTexts(message, (text) => void texts.push(text));
  return texts;
}

/** Returns the texts of `message` that a reference would shorten, longest first, each with the bytes that it would save. */
export function listLongTexts(message: unknown): { readonly text: string; readonly savedBytes: number }[] {
  return listTexts(message)
    .filter((text) => text.length > MAX_REFERENCE_LENGTH)
    .map((text) => ({ text, savedBytes: measureBytes(text) - measureBytes('') - MAX_REFERENCE_LENGTH }))
    .sort((a, b) => b.savedBytes - a.savedBytes);
}

/** Returns the size that `message` has at most after all its long texts are replaced with references. */
export function measureStructure(message: unknown): number {
  return listLongTexts(message).reduce((bytes, { savedBytes }) => bytes - savedBytes, measureBytes(message));
}
