import type { JsonFragment } from './json-string.ts';

/** A deeper value may be circular, which `JsonWriter` handles. */
const MAX_DEPTH = 32;
/** A low estimate of an item's size with its punctuation, which ends the copy of a large value early. */
const ITEM_BYTES = 4;
const NOT_PLAIN = Symbol('not plain');

/**
 * Serialises plain data with `JSON.stringify`, which is twice as fast as `JsonWriter` and gives the same text.
 * Returns `undefined` for a value that may exceed `maxBytes`, or that has any item which `JsonWriter` would convert.
 */
export function stringifyPlainData(value: unknown, maxBytes: number): JsonFragment | undefined {
  let remainingBytes = maxBytes;

  /** Returns a copy without getters, so that `JSON.stringify` reads exactly the data that was checked. */
  function copyValue(item: unknown, depth: number): unknown {
    remainingBytes -= typeof item === 'string' ? item.length + ITEM_BYTES : ITEM_BYTES;
    if (remainingBytes < 0) return NOT_PLAIN;
    if (typeof item === 'string') return item.startsWith('data:') ? NOT_PLAIN : item;
    if (typeof item === 'number' || typeof item === 'boolean' || item === undefined || item === null) return item;
    if (typeof item !== 'object' || depth > MAX_DEPTH || (item as { toJSON?: unknown }).toJSON) return NOT_PLAIN;
    const prototype: unknown = Object.getPrototypeOf(item);
    if (prototype === Object.prototype) return copyObject(item as Record<string, unknown>, depth + 1);
    return prototype === Array.prototype && Array.isArray(item) ? copyArray(item, depth + 1) : NOT_PLAIN;
  }

  function copyArray(array: readonly unknown[], depth: number): unknown {
    const { length } = array;
    if (length * ITEM_BYTES > remainingBytes) return NOT_PLAIN;
    const copy: unknown[] = [];
    for (let index = 0; index < length; index++) {
      const item = copyValue(array[index], depth);
      if (item === NOT_PLAIN) return item;
      copy.push(item);
    }
    return copy;
  }

  function copyObject(object: Readonly<Record<string, unknown>>, depth: number): unknown {
    const copy: Record<string, unknown> = {};
    for (const key in object) {
      if (key === '__proto__' || !Object.hasOwn(object, key)) return NOT_PLAIN;
      remainingBytes -= key.length;
      const field = copyValue(object[key], depth);
      if (field === NOT_PLAIN) return field;
      copy[key] = field;
    }
    return copy;
  }

  try {
    const copy = copyValue(value, 0);
    if (copy === NOT_PLAIN || copy === undefined) return undefined;
    const text = JSON.stringify(copy);
    const bytes = Buffer.byteLength(text);
    return bytes <= maxBytes ? { text, bytes, isTruncated: false } : undefined;
  } catch {
    // A getter threw.
    return undefined;
  }
}
