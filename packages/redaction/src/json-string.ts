import type { Masker } from './masker.ts';
import { TRUNCATION_MARKER, TRUNCATION_MARKER_BYTES } from './truncation.ts';

/** How many characters past a truncation the masker reads, so that it detects a secret that the truncation would split. */
const LOOKAHEAD = 4096;

const QUOTE_BYTES = 2;
const BLOCK_LENGTH = 2048;

/** The size of a string literal that holds only the truncation marker. */
export const MARKER_LITERAL_BYTES: number = TRUNCATION_MARKER_BYTES + QUOTE_BYTES;

/** Aborts a serialisation in which a masking rule failed. */
export class MaskError extends Error {}

export interface JsonFragment {
  readonly text: string;
  readonly bytes: number;
  readonly isTruncated: boolean;
}

export function applyMask(text: string, mask: Masker | undefined): string {
  const maskedText = mask ? mask.text(text) : text;
  if (maskedText === undefined) throw new MaskError();
  return maskedText;
}

export function toLiteral(text: string, mask: Masker | undefined): JsonFragment {
  const literal = JSON.stringify(applyMask(text, mask));
  return { text: literal, bytes: Buffer.byteLength(literal), isTruncated: false };
}

/** Returns a JSON string literal of at most `maxBytes`, masked and then truncated. Reads no more of the text than it needs. */
export function toBoundedLiteral(text: string, maxBytes: number, mask: Masker | undefined): JsonFragment {
  const windowLength = maxBytes + (mask ? LOOKAHEAD : 0);
  if (text.length <= windowLength) {
    const maskedText = applyMask(text, mask);
    const literal = toLiteral(maskedText, undefined);
    return literal.bytes <= maxBytes ? literal : toTruncatedLiteral(maskedText, maxBytes);
  }
  const start = text.slice(0, windowLength);
  // The window may end inside a secret, which masking can shift below `maxBytes`. So its last part is discarded.
  return toTruncatedLiteral(mask ? applyMask(start, mask).slice(0, -LOOKAHEAD) : start, maxBytes);
}

function toTruncatedLiteral(text: string, maxBytes: number): JsonFragment {
  let remainingBytes = maxBytes - MARKER_LITERAL_BYTES;
  let end = 0;
  // Whole blocks first, which V8 measures much faster than a loop can.
  for (let block; (block = text.slice(end, end + BLOCK_LENGTH)).length === BLOCK_LENGTH; end += BLOCK_LENGTH) {
    const bytes = Buffer.byteLength(JSON.stringify(block)) - QUOTE_BYTES;
    if (bytes > remainingBytes) break;
    remainingBytes -= bytes;
  }
  for (let codePoint = text.codePointAt(0); codePoint !== undefined; codePoint = text.codePointAt(end)) {
    remainingBytes -= getEscapedBytes(codePoint);
    if (remainingBytes < 0) break;
    end += codePoint > 0xffff ? 2 : 1;
  }
  const prefix = text.slice(0, end).replace(/[\ud800-\udbff]$/, '');
  return { ...toLiteral(prefix + TRUNCATION_MARKER, undefined), isTruncated: true };
}

/** Returns the size of a code point inside a JSON string. It overestimates a few control characters. */
function getEscapedBytes(codePoint: number): number {
  if (codePoint === 0x22 || codePoint === 0x5c || codePoint === 0x0a) return 2;
  if (codePoint < 0x20 || (codePoint >= 0xd800 && codePoint <= 0xdfff)) return 6;
  if (codePoint < 0x80) return 1;
  if (codePoint < 0x800) return 2;
  return codePoint < 0x10000 ? 3 : 4;
}
