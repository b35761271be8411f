import { HIDDEN } from '@spanloom/semconv';
import type { Attributes, Value } from './types.ts';

/** Parses a content attribute, which is exported as JSON text. Returns any other value unchanged. */
export function parseContent(value: Value | undefined): Value | undefined {
  if (typeof value !== 'string' || !/^\s*["[{]/.test(value)) return value;
  try {
    return JSON.parse(value) as Value;
  } catch {
    return value;
  }
}

export const isHidden = (value: Value | undefined): boolean =>
  value === HIDDEN || (Array.isArray(value) && value.includes(HIDDEN));

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const asRecord = (value: unknown): Attributes => (isRecord(value) ? (value as Attributes) : {});

/** Returns `undefined` unless `value` is a non-empty string. */
export const asString = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

export const asNonNegative = (value: unknown): number | undefined =>
  typeof value === 'number' && value >= 0 ? value : undefined;

/** Returns the first value that `read` accepts among the attributes with the given `keys`. */
export function readFirst<Result>(
  attributes: Attributes,
  keys: readonly string[],
  read: (value: Value | undefined) => Result | undefined,
): Result | undefined {
  for (const key of keys) {
    const result = read(attributes[key]);
    if (result !== undefined) return result;
  }
  return undefined;
}

export const asStrings = (value: unknown): string[] | undefined =>
  Array.isArray(value) && value.length > 0 ? value.filter(asString) : undefined;
