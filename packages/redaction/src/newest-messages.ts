import type { JsonFragment } from './json-string.ts';
import { writeJson } from './json-writer.ts';
import type { Masker } from './masker.ts';
import { TRUNCATION_MARKER } from './truncation.ts';
import { readProperty } from './values.ts';

/** The first item of an array that lost its oldest messages. It is a valid message itself. */
const MARKER_MESSAGE = JSON.stringify({ role: 'system', parts: [{ type: 'text', content: TRUNCATION_MARKER }] });
const MARKER_MESSAGE_BYTES = Buffer.byteLength(MARKER_MESSAGE);

const NULL_JSON: JsonFragment = { text: 'null', bytes: 4, isTruncated: false };
const NO_MASKER = {};

/** The JSON of each frozen message, for each masker: a conversation is serialised again on every turn. */
const jsonCaches = new WeakMap<object, WeakMap<object, JsonFragment>>();

/** Returns a JSON array of the newest messages within `maxBytes`, or `undefined` if even the marker exceeds it. */
export function serializeNewestMessages(
  messages: readonly unknown[],
  maxBytes: number,
  mask: Masker | undefined,
): string | undefined {
  let remainingBytes = maxBytes - '[]'.length;
  if (remainingBytes < MARKER_MESSAGE_BYTES) return undefined;
  const cache = jsonCaches.getOrInsertComputed(mask ?? NO_MASKER, () => new WeakMap());

  function serializeMessage(message: object, availableBytes: number): JsonFragment | 'too-large' {
    const cached = cache.get(message);
    if (cached && cached.bytes <= availableBytes) return cached;
    const json = writeJson(message, availableBytes, mask, messages);
    if (typeof json === 'string') return json === 'omitted' ? NULL_JSON : json;
    if (!json.isTruncated && json.text.startsWith('{') && Object.isFrozen(message)) cache.set(message, json);
    return json;
  }

  const items: string[] = [];
  let index = Number(readProperty(messages, 'length')) - 1;
  for (; index >= 0; index--) {
    const availableBytes = index === 0 ? remainingBytes : remainingBytes - MARKER_MESSAGE_BYTES - ','.length;
    const json = serializeMessage(readProperty(messages, index) as object, availableBytes);
    if (json === 'too-large' || json.bytes > availableBytes) break;
    // An older message is truncated only if dropping it would leave over half of `maxBytes` unused.
    if (json.isTruncated && items.length > 0 && availableBytes < maxBytes / 2) break;
    items.push(json.text);
    remainingBytes -= json.bytes + ','.length;
  }
  if (index >= 0) items.push(MARKER_MESSAGE);
  return `[${items.reverse().join(',')}]`;
}
