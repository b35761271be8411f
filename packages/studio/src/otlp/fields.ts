import { HttpError } from '../http-error.ts';
import type { Attributes, Value } from '../trace/types.ts';
import { isRecord } from '../trace/values.ts';

// Readers for the fields of an OTLP message, whether it was parsed from JSON or decoded from protobuf.

export type Message = Record<string, unknown>;

const MAX_DEPTH = 32;
const BASE64 = /^[\w+/-]+==?$/;

export function rejectField(field: string, expected: string): never {
  throw new HttpError(400, `Malformed OTLP: "${field}" must be ${expected}.`);
}

export function readMessage(message: Message, field: string): Message {
  const value = message[field] ?? {};
  return isRecord(value) ? value : rejectField(field, 'an object');
}

export function readArray(message: Message, field: string): Message[] {
  const value = message[field] ?? [];
  return Array.isArray(value) && value.every(isRecord) ? value : rejectField(field, 'an array of objects');
}

export function readString(message: Message, field: string): string {
  const value = message[field] ?? '';
  return typeof value === 'string' ? value : rejectField(field, 'a string');
}

/** Reads a trace or span id as hex. In JSON it is hex, or base64 as in protobuf's own JSON mapping. Returns `undefined` for an empty or all-zero id. */
export function readOptionalId(message: Message, field: string, byteCount: number): string | undefined {
  const value = message[field] ?? '';
  if (Buffer.isBuffer(value) && value.length === byteCount && value[0] !== 0) return value.toString('hex');
  const isBase64 = typeof value === 'string' && value.length === 4 * Math.ceil(byteCount / 3) && BASE64.test(value);
  const bytes = isBase64 ? Buffer.from(value, 'base64') : value;
  const hex = Buffer.isBuffer(bytes) ? bytes.toString('hex') : Array.isArray(value) ? value.join() : value;
  if (typeof hex === 'string' && /^0*$/.test(hex)) return undefined;
  if (typeof hex === 'string' && hex.length === byteCount * 2 && /^[\da-f]+$/i.test(hex)) return hex.toLowerCase();
  return rejectField(field, `${byteCount} bytes (${byteCount * 2} hex digits in JSON)`);
}

export function readId(message: Message, field: string, byteCount: number): string {
  return readOptionalId(message, field, byteCount) ?? rejectField(field, 'present and not all zeros');
}

/** Returns an enum's numeric value. JSON may contain its name instead. */
export function readEnum(message: Message, field: string, prefix: string, names: readonly string[]): number {
  const value = message[field] ?? 0;
  if (typeof value === 'number' || (typeof value === 'string' && /^\d+$/.test(value))) return Number(value);
  const index = names.findIndex((name) => value === prefix + name);
  return index >= 0 ? index : rejectField(field, 'a number');
}

/** A 64-bit integer is a string or a number in JSON, and `{ low, high }` in decoded protobuf. */
function toBigInt(value: unknown, field: string): bigint {
  if (typeof value === 'string' && /^-?\d{1,20}$/.test(value)) return BigInt(value);
  if (typeof value === 'number' && Number.isInteger(value)) return BigInt(value);
  if (isRecord(value) && Number.isInteger(value['low']) && Number.isInteger(value['high'])) {
    return (BigInt(value['high'] as number) << 32n) | BigInt((value['low'] as number) >>> 0);
  }
  return rejectField(field, 'an integer');
}

/** Converts a timestamp in nanoseconds to milliseconds, with microsecond precision. */
export function readTime(message: Message, field: string): number {
  const nanoseconds = toBigInt(message[field] ?? 0, field);
  if (nanoseconds < 0n || nanoseconds >= 2n ** 63n) rejectField(field, 'nanoseconds since 1970');
  return Number(nanoseconds / 1000n) / 1000;
}

export function readAttributes(message: Message, field = 'attributes', depth = 0): Attributes {
  const result: Attributes = {};
  for (const pair of readArray(message, field)) {
    const [key, value] = [readString(pair, 'key'), readAnyValue(readMessage(pair, 'value'), depth)];
    if (key === '__proto__') Object.defineProperty(result, key, { value, enumerable: true, configurable: true });
    else result[key] = value;
  }
  return result;
}

export function readAnyValue(value: Message, depth = 0): Value {
  if (depth > MAX_DEPTH) rejectField('value', `nested at most ${MAX_DEPTH} levels deep`);
  // A decoded message inherits a default for every field, so only its own properties were sent.
  for (const field of Object.keys(value)) {
    const fieldValue = value[field];
    if (fieldValue === undefined || fieldValue === null) continue;
    switch (field) {
      case 'stringValue':
        return readString(value, field);
      case 'boolValue':
        return typeof fieldValue === 'boolean' ? fieldValue : rejectField(field, 'a boolean');
      case 'intValue': {
        const integer = toBigInt(fieldValue, field);
        return Number.isSafeInteger(Number(integer)) ? Number(integer) : String(integer);
      }
      case 'doubleValue': {
        if (typeof fieldValue !== 'number' && typeof fieldValue !== 'string') rejectField(field, 'a number');
        return Number.isFinite(Number(fieldValue)) ? Number(fieldValue) : String(fieldValue);
      }
      case 'arrayValue':
        return readArray(readMessage(value, field), 'values').map((item) => readAnyValue(item, depth + 1));
      case 'kvlistValue':
        return readAttributes(readMessage(value, field), 'values', depth + 1);
      case 'bytesValue':
        return Buffer.isBuffer(fieldValue) ? fieldValue.toString('base64') : readString(value, field);
    }
  }
  return null;
}
