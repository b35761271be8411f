import type { Attributes, AttributeValue } from '@opentelemetry/api';
import { cutText, toJson } from '@spanloom/redaction';
import { MAX_ATTRIBUTE_BYTES } from '@spanloom/semconv';

const ENTRY_OVERHEAD_BYTES = 8;
/** A string up to this length is assumed to be ASCII, as keys and ids nearly always are, and is not measured. */
const MAX_UNMEASURED_LENGTH = 96;

/** A string of this length is within the limit in any encoding, because a UTF-16 code unit takes at most 3 bytes. */
const MAX_SAFE_LENGTH = MAX_ATTRIBUTE_BYTES / 3;

type PrimitiveArray = string[] | number[] | boolean[];

/**
 * Returns a copy of `attributes` that every exporter accepts: `null` and `undefined` are dropped, other non-attribute
 * values become JSON text, and each value is truncated to `maxBytes` (64 KiB by default).
 */
export function sanitizeAttributes(
  attributes: Readonly<Record<string, unknown>>,
  maxBytes: number = MAX_ATTRIBUTE_BYTES,
): Attributes {
  const sanitized: Attributes = {};
  for (const key in attributes) {
    const value = sanitizeValue(attributes[key], maxBytes);
    if (value !== undefined) sanitized[key] = value;
  }
  return sanitized;
}

/** True if every value is a primitive within the size limit, so that the object can be exported without a copy. */
export function hasOnlyShortPrimitives(attributes: Readonly<Record<string, unknown>>): attributes is Attributes {
  for (const key in attributes) {
    const value = attributes[key];
    const isShortString = typeof value === 'string' && value.length <= MAX_SAFE_LENGTH;
    if (!isShortString && typeof value !== 'number' && typeof value !== 'boolean') return false;
  }
  return true;
}

function sanitizeValue(value: unknown, maxBytes: number): AttributeValue | undefined {
  if (typeof value === 'string') return cutText(value, maxBytes);
  if (typeof value === 'number' || typeof value === 'boolean') return value;
  if (value === undefined || value === null) return undefined;
  if (typeof value === 'bigint') return String(value);
  return isPrimitiveArray(value) ? truncateArray(value, maxBytes) : toJson(value, { maxBytes });
}

function isPrimitiveArray(value: unknown): value is PrimitiveArray {
  if (!Array.isArray(value)) return false;
  const type = typeof value[0];
  const isPrimitive = type === 'string' || type === 'number' || type === 'boolean';
  return value.length === 0 || (isPrimitive && value.every((item) => typeof item === type));
}

function truncateArray(array: PrimitiveArray, maxBytes: number): AttributeValue {
  // Reserves space for the item that marks the truncation.
  let bytes = 32;
  const length = array.findIndex((item) => (bytes += estimateValueBytes(item)) > maxBytes);
  if (length < 0) return array.slice();
  const prefix = array.slice(0, length);
  return typeof array[0] === 'string' ? [...(prefix as string[]), `… ${array.length - length} more`] : prefix;
}

function estimateValueBytes(value: unknown): number {
  if (typeof value === 'string')
    return 4 + (value.length > MAX_UNMEASURED_LENGTH ? Buffer.byteLength(value) : value.length);
  return Array.isArray(value) ? value.reduce((bytes: number, item) => bytes + estimateValueBytes(item), 4) : 11;
}

/** Estimates the size of `attributes` in OTLP protobuf. */
export function estimateAttributeBytes(attributes: Attributes | undefined): number {
  let bytes = 0;
  for (const key in attributes) bytes += ENTRY_OVERHEAD_BYTES + key.length + estimateValueBytes(attributes[key]);
  return bytes;
}
