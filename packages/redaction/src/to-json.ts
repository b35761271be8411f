import { MARKER_LITERAL_BYTES, MaskError } from './json-string.ts';
import { writeJson } from './json-writer.ts';
import type { Masker } from './masker.ts';
import { serializeNewestMessages } from './newest-messages.ts';
import { cutText, isWithinByteLimit, TRUNCATION_MARKER } from './truncation.ts';
import { UNREADABLE } from './values.ts';

const DEFAULT_MAX_BYTES = 64 * 1024;

/** The options of {@link toJson}. */
export interface JsonOptions {
  /** The maximum size of the JSON, in bytes of UTF-8. 65,536 by default. */
  readonly maxBytes?: number | undefined;
  /**
   * Which end of an array is kept when it is truncated: `'first'` by default. `'last'` is for an array of GenAI
   * messages, and preserves their schema. A frozen message is assumed to be immutable, and its JSON is cached.
   */
  readonly keep?: 'first' | 'last' | undefined;
  /** Applied before any truncation. */
  readonly mask?: Masker | undefined;
}

/**
 * Serialises any value as valid JSON within `maxBytes`, and marks each truncation. Never throws.
 *
 * @returns `undefined` where `JSON.stringify` returns it, and if a masking rule failed.
 */
export function toJson(value: unknown, options?: JsonOptions): string | undefined {
  const maxBytes = Math.floor(options?.maxBytes ?? DEFAULT_MAX_BYTES);
  const mask = options?.mask;
  try {
    const isMessageArray = options?.keep === 'last' && Array.isArray(value);
    const messagesJson = isMessageArray ? serializeNewestMessages(value, maxBytes, mask) : undefined;
    if (messagesJson !== undefined) return messagesJson;
    const json = writeJson(value, maxBytes, mask);
    if (json === 'omitted') return undefined;
    if (json !== 'too-large') return json.text;
    if (maxBytes >= MARKER_LITERAL_BYTES) return `"${TRUNCATION_MARKER}"`;
    return ['"..."', '""', '0'].find(({ length }) => length <= maxBytes);
  } catch (error) {
    return error instanceof MaskError ? undefined : toJson(UNREADABLE, { maxBytes });
  }
}

/** Truncates text that is already serialised to `maxBytes`. JSON stays valid, and other text is truncated by `cutText`. */
export function cutJson(json: string, options?: Omit<JsonOptions, 'mask'>): string {
  const maxBytes = options?.maxBytes ?? DEFAULT_MAX_BYTES;
  if (isWithinByteLimit(json, maxBytes)) return json;
  try {
    return toJson(JSON.parse(json), { maxBytes, keep: options?.keep }) ?? '';
  } catch {
    return cutText(json, maxBytes);
  }
}
