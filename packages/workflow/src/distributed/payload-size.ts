import { SpanloomError } from '@spanloom/sink';

/** A scheduler stores longer texts apart from a message that is too large, and leaves references of at most this length. */
const MAX_REFERENCE_LENGTH = 64;

/** Returns the size of `value` as JSON in UTF-8. */
export function measureBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value) ?? '');
}

/** Like `measureBytes`, for what remains of a message after a scheduler has replaced its texts with references. */
export function measureStructure(message: unknown): number {
  const truncate = (_: string, value: unknown): unknown =>
    typeof value === 'string' && value.length > MAX_REFERENCE_LENGTH ? ' '.repeat(MAX_REFERENCE_LENGTH) : value;
  return Buffer.byteLength(JSON.stringify(message, truncate) ?? '');
}

/** Throws `payload_too_large` if `bytes` exceeds `maxBytes`. `subject` describes the payload, and names its executor. */
export function checkPayloadSize(subject: string, bytes: number, maxBytes: number, advice: string): void {
  if (bytes <= maxBytes) return;
  const message = `${subject} takes ${bytes} bytes, and a payload may take ${maxBytes}. ${advice}`;
  throw new SpanloomError('payload_too_large', message);
}

/** Like `checkPayloadSize`, for the result of `measureStructure`. */
export function checkStructureSize(executorId: string, bytes: number, maxBytes: number): void {
  const subject = `With the messages and records of "${executorId}", the run's index`;
  checkPayloadSize(subject, bytes, maxBytes, 'Use fewer and larger items, or split a long array over several runs.');
}
