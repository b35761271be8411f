import type { types as Types } from 'node:util';

/** An `import` of `node:util` would also load all of its lazy dependencies. */
export const types: typeof Types = process.getBuiltinModule('node:util').types;

export const UNREADABLE = '[Unreadable]';

const DATA_URL = /^data:([\w.+-]{1,64}\/[\w.+-]{1,96})?(?:;[\w=.+-]{1,64}){0,4};base64,/;

/** Formatting a BigInt takes superlinear time. */
const MAX_BIGINT_BITS = 4096;

const describeBinary = (type: string, bytes: number): string => `[${type} ${bytes} bytes]`;

/** Returns a property's value, or `UNREADABLE` if its getter throws. */
export function readProperty(object: object, key: string | number): unknown {
  try {
    return (object as Record<string | number, unknown>)[key];
  } catch {
    return UNREADABLE;
  }
}

/** Replaces a base64 `data:` URL with its type and size. Returns any other text unchanged. */
export function replaceDataUrl(text: string): string {
  const header = text.startsWith('data:') ? DATA_URL.exec(text) : null;
  if (!header) return text;
  const padding = text.endsWith('==') ? 2 : Number(text.endsWith('='));
  return describeBinary(header[1] ?? 'data', Math.floor(((text.length - header[0].length - padding) * 3) / 4));
}

export function formatBigInt(value: bigint): string {
  return BigInt.asIntN(MAX_BIGINT_BITS, value) === value ? String(value) : `[BigInt over ${MAX_BIGINT_BITS} bits]`;
}

/** Returns the value that is serialised for an object. Reads at most `maxItems` of a collection. */
export function toSerializable(value: object, key: string | number, maxItems: number): unknown {
  try {
    const prototype: unknown = Object.getPrototypeOf(value);
    if (prototype !== Object.prototype && prototype !== Array.prototype) {
      const converted = convertBuiltIn(value, maxItems);
      if (converted !== undefined) return converted;
    }
    const { toJSON } = value as { toJSON?: unknown };
    if (typeof toJSON !== 'function') return value;
    const jsonValue: unknown = toJSON.call(value, String(key));
    return typeof jsonValue === 'object' && jsonValue !== null
      ? (convertBuiltIn(jsonValue, maxItems) ?? jsonValue)
      : jsonValue;
  } catch {
    return UNREADABLE;
  }
}

function convertBuiltIn(value: object, maxItems: number): unknown {
  if (ArrayBuffer.isView(value) || types.isAnyArrayBuffer(value)) {
    return describeBinary(value.constructor.name, value.byteLength);
  }
  if (value instanceof Error || Error.isError(value)) return pickErrorFields(value);
  if (types.isMap(value)) {
    const entries = takeItems(value, maxItems);
    return entries.every(([key]) => typeof key === 'string')
      ? Object.fromEntries(entries as [string, unknown][])
      : entries;
  }
  if (types.isSet(value)) return takeItems(value, maxItems);
  if (types.isRegExp(value)) return String(value);
  if (types.isBoxedPrimitive(value)) return value.valueOf();
  if (value instanceof Blob) return describeBinary(value.type || 'Blob', value.size);
  return undefined;
}

/** Other fields are omitted: HTTP clients attach the whole request to their errors, credentials included. */
function pickErrorFields(error: Error): object {
  return Object.fromEntries(
    ['name', 'message', 'code', 'cause', 'errors'].map((key) => [key, readProperty(error, key)]),
  );
}

function takeItems<Item>(items: Iterable<Item>, count: number): Item[] {
  return Iterator.from(items).take(Math.max(1, count)).toArray();
}
