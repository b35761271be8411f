import { errorMessage, SpanloomError } from '@spanloom/sink';
import { isDeepEqual } from '@spanloom/sink/util';
import { decodeError, encodeError } from './error-codec.ts';

/** Tells a store how to save the instances of one class. */
export interface ClassCodec<Instance = unknown, Saved = unknown> {
  /** Returns `true` if `value` is an instance of the class. */
  is(value: unknown): boolean;
  /** Returns savable data from which `decode` can rebuild the instance. */
  encode(instance: Instance): Saved;
  decode(saved: Saved): Instance;
}

/** Class codecs by name. The names are stored, so they must not change. */
export type Codecs = Readonly<Record<string, ClassCodec>>;

/** Names a value in an `unsavable_value` error. A function receives the path of the unsavable part. */
export type ValueLabel = string | ((path: string) => string);

/** Converts values, errors included, to and from the text that stores and schedulers hold. */
export interface Codec {
  /** Returns well-formed text without NUL. Throws `unsavable_value`, with the path of the unsavable part. */
  encode(value: unknown, label?: ValueLabel): string;
  decode(text: string): unknown;
  /** Copies an instance through its saved form. Returns an error, or an unsavable instance, itself. */
  copy(instance: object): unknown;
  /** Compares two savable values. Class instances are compared by their saved form, since their fields may be private. */
  isEqual(a: unknown, b: unknown): boolean;
}

const MAX_ERROR_DEPTH = 8;
const LONE_SURROGATE = /\p{Surrogate}/gu;

const hasProtoKey = (value: unknown): boolean => Object.hasOwn(value as object, '__proto__');

const BUILT_IN_CODECS: Codecs = {
  // devalue would decode a Buffer as a plain Uint8Array.
  Buffer: {
    is: (value) => Buffer.isBuffer(value),
    encode: (bytes: Buffer) => bytes.toString('base64'),
    decode: (base64: string) => Buffer.from(base64, 'base64'),
  },
  // devalue would save the whole underlying buffer, which may hold unrelated data.
  View: {
    is: (value) => ArrayBuffer.isView(value) && value.byteLength !== value.buffer.byteLength,
    encode: ({ buffer, byteOffset, byteLength, constructor }: ArrayBufferView) =>
      Reflect.construct(constructor, [buffer.slice(byteOffset, byteOffset + byteLength)]) as unknown,
    decode: (view) => view,
  },
  // devalue rejects this key, which `JSON.parse` can create from untrusted text.
  ProtoKey: {
    is: hasProtoKey,
    encode: (object: object) => Object.entries(object),
    decode: (entries: [string, unknown][]) => Object.fromEntries(entries),
  },
};

const NO_CODECS: Codecs = {};
const codecCache = new WeakMap<Codecs, Promise<Codec>>();

/** devalue is imported on first use, so that runs without a store never load it. */
export function loadCodec(codecs: Codecs = NO_CODECS): Promise<Codec> {
  return codecCache.getOrInsertComputed(codecs, async () => createCodec(await import('devalue'), codecs));
}

/** devalue would save an instance of a subclass of one of these as the base class, and lose its methods. */
const BASE_CLASSES: readonly (new (...values: never[]) => object)[] = [Array, Map, Set, RegExp, URL];

function isSubclassInstance(value: object, prototype: object): boolean {
  // Fake timers create dates of a subclass that adds no members.
  if (value instanceof Date) return !Object.hasOwn(prototype, 'getUTCDay') && Reflect.ownKeys(prototype).length > 1;
  return BASE_CLASSES.some((base) => value instanceof base && prototype !== base.prototype);
}

class Unsavable {}

function createCodec({ stringify, parse }: typeof import('devalue'), codecs: Codecs): Codec {
  const customCodecs = Object.entries(codecs).map(([name, codec]) => [`class:${name}`, codec] as const);
  const errorCodec: ClassCodec = { is: (value) => value instanceof Error, encode: saveError, decode: decodeError };
  // Custom codecs come first, so that they can save error classes.
  const allCodecs = new Map([...customCodecs, ...Object.entries({ ...BUILT_IN_CODECS, Error: errorCodec })]);

  // A single reducer, because devalue calls every reducer for every value.
  const reducers = {
    $(value: unknown): unknown {
      if (typeof value !== 'object' || value === null) return false;
      const prototype = Object.getPrototypeOf(value) as object;
      const isPlain = prototype === Array.prototype || (prototype === Object.prototype && !hasProtoKey(value));
      for (const [name, codec] of isPlain ? customCodecs : allCodecs)
        if (codec.is(value)) return [name, codec.encode(value)];
      // devalue rejects this class, and reports the path of `value`.
      return !isPlain && isSubclassInstance(value, prototype) && new Unsavable();
    },
  };
  const revivers = {
    $([name, saved]: [string, unknown]): unknown {
      const codec = allCodecs.get(name);
      if (!codec) throw new Error(`There is no codec for ${name}`);
      return codec.decode(saved);
    },
  };
  const toSavedForm = (value: unknown): unknown => parse(stringify(value, reducers), { $: (saved: unknown) => saved });

  // An error's fields are replaced with decoded copies, which omits those that are unsavable or lead back to the error.
  const errorStack: Error[] = [];
  function saveError(error: Error): unknown {
    if (errorStack.includes(error) || errorStack.length >= MAX_ERROR_DEPTH) throw new Error('The error is too deep');
    errorStack.push(error);
    try {
      return encodeError(error, copyIfSavable);
    } finally {
      errorStack.pop();
    }
  }
  function copyIfSavable(value: unknown): unknown {
    try {
      return parse(stringify(value, reducers), revivers);
    } catch {
      return undefined;
    }
  }

  return {
    encode(value, label = 'a value') {
      try {
        const text = stringify(value, reducers);
        return text.isWellFormed() ? text : text.replace(LONE_SURROGATE, (unit) => JSON.stringify(unit).slice(1, -1));
      } catch (cause) {
        throw createUnsavableError(label, cause);
      }
    },
    decode(text) {
      try {
        return parse(text, revivers) as unknown;
      } catch (cause) {
        const message = `Cannot decode stored data: ${errorMessage(cause)}. Give the store the codecs that it was saved with.`;
        throw new SpanloomError('unreadable_data', message, { cause, quotesData: true });
      }
    },
    copy: (instance) => (instance instanceof Error ? instance : (copyIfSavable(instance) ?? instance)),
    isEqual: (a, b) => isDeepEqual(a, b) && (customCodecs.length === 0 || isDeepEqual(toSavedForm(a), toSavedForm(b))),
  };
}

function createUnsavableError(label: ValueLabel, cause: unknown): SpanloomError {
  const path = `${(cause as { path?: string } | undefined)?.path ?? ''}`;
  const subject = typeof label === 'string' ? appendPath(label, path.replace(/^\.value\b/, '')) : label(path);
  const message = `Cannot save ${subject}: ${errorMessage(cause)}. Use plain data, give the store a codec for the class, or pass the value in "context".`;
  return new SpanloomError('unsavable_value', message, { quotesData: true });
}

/** Returns a thrown value, or an `Error` with its text if it is unsavable. Every `Error` is savable. */
export function toSavableError(thrown: unknown, codec: Codec): unknown {
  try {
    if (!(thrown instanceof Error)) codec.encode(thrown);
    return thrown;
  } catch {
    return new Error(errorMessage(thrown));
  }
}

export function appendPath(label: string, path: string): string {
  return path === '' ? label : `${label}, at ${path}`;
}

/** A label for a record that holds the application's value in a `message` field. */
export function createMessageLabel(label: string): (path: string) => string {
  return (path) => appendPath(label, path.replace(/^.*?\.message\b/, ''));
}
