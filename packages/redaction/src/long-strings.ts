import { toBoundedLiteral, toLiteral, type JsonFragment } from './json-string.ts';
import type { Masker } from './masker.ts';

/** A string that is written last, when the number of bytes that remain for it is known. */
export interface LongString {
  /** Its index in the parts of the output. */
  readonly partIndex: number;
  readonly text: string;
}

/** Writes `strings` into `parts`, within `maxBytes`. The shortest stay complete, and the others share the rest evenly. */
export function writeLongStrings(
  parts: string[],
  strings: readonly LongString[],
  maxBytes: number,
  mask: Masker | undefined,
): Omit<JsonFragment, 'text'> {
  const mayBeWithinLimit = strings.reduce((sum, { text }) => sum + text.length, 0) <= maxBytes;
  const queue = strings.map(({ partIndex, text }) => {
    const complete = mayBeWithinLimit ? toLiteral(text, mask) : undefined;
    return { partIndex, text, complete, size: complete?.bytes ?? text.length };
  });
  queue.sort((a, b) => a.size - b.size);

  let bytes = 0;
  let isTruncated = false;
  for (const [index, { partIndex, text, complete }] of queue.entries()) {
    const shareBytes = Math.floor((maxBytes - bytes) / (queue.length - index));
    const literal = complete && complete.bytes <= shareBytes ? complete : toBoundedLiteral(text, shareBytes, mask);
    parts[partIndex] = literal.text;
    bytes += literal.bytes;
    isTruncated ||= literal.isTruncated;
  }
  return { bytes, isTruncated };
}
