// Converts savable values to readable JSON. A value that JSON cannot hold becomes `{ "$": TEXT }`, in the store's encoding.
import { isPlainArray } from '../common/plain-data.ts';
import type { Codec } from '../journal/codec.ts';

const ESCAPE_KEY = '$';

/** Deeper data, which may be cyclic, is encoded whole. */
const MAX_DEPTH = 64;

class TooDeepError extends Error {}

export function toPortableJson(value: unknown, codec: Codec): unknown {
  function convert(item: unknown, depth: number): unknown {
    if (depth > MAX_DEPTH) throw new TooDeepError();
    if (item === null || typeof item === 'string' || typeof item === 'boolean') return item;
    if (Number.isFinite(item) && !Object.is(item, -0)) return item;
    if (isPlainArray(item)) return Array.from(item, (each) => convert(each, depth + 1));
    if (typeof item === 'object' && Object.getPrototypeOf(item) === Object.prototype && !(ESCAPE_KEY in item)) {
      return Object.fromEntries(Object.entries(item).map(([key, each]) => [key, convert(each, depth + 1)]));
    }
    // A stack has this machine's paths, and differs between two runs that are otherwise equal.
    for (let error: unknown = item; error instanceof Error; error = error.cause) error.stack = undefined;
    return { [ESCAPE_KEY]: codec.encode(item) };
  }
  try {
    return convert(value, 0);
  } catch (error) {
    if (error instanceof TooDeepError) return { [ESCAPE_KEY]: codec.encode(value) };
    throw error;
  }
}

export function fromPortableJson(json: unknown, codec: Codec): unknown {
  if (typeof json !== 'object' || json === null) return json;
  if (Array.isArray(json)) return json.map((item) => fromPortableJson(item, codec));
  if (ESCAPE_KEY in json) return codec.decode(json[ESCAPE_KEY] as string);
  return Object.fromEntries(Object.entries(json).map(([key, item]) => [key, fromPortableJson(item, codec)]));
}
