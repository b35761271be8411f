/** Marks the position of each truncation. */
export const TRUNCATION_MARKER = '…[truncated]';
export const TRUNCATION_MARKER_BYTES: number = Buffer.byteLength(TRUNCATION_MARKER);

const MAX_BYTES_PER_CODE_UNIT = 3;

export function isWithinByteLimit(text: string, maxBytes: number): boolean {
  if (text.length * MAX_BYTES_PER_CODE_UNIT <= maxBytes) return true;
  return text.length <= maxBytes && Buffer.byteLength(text) <= maxBytes;
}

/**
 * Truncates `text` to `maxBytes` of UTF-8 at a character boundary, and ends it with `…[truncated]`. Text within the
 * limit is returned unchanged.
 */
export function cutText(text: string, maxBytes: number): string {
  if (isWithinByteLimit(text, maxBytes)) return text;
  if (maxBytes < TRUNCATION_MARKER_BYTES) return '.'.repeat(Math.max(0, Math.min(3, maxBytes)));
  // A copy, because a slice would retain the whole text in memory. `write` never writes a partial character.
  const buffer = Buffer.allocUnsafe(Math.floor(maxBytes) - TRUNCATION_MARKER_BYTES);
  return buffer.toString('utf8', 0, buffer.write(text.slice(0, buffer.length))) + TRUNCATION_MARKER;
}
