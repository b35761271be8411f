import { mapItems } from './parts.ts';

/**
 * Replaces each lone surrogate in the strings and keys of plain data, because providers reject its JSON escape.
 * Returns `value` itself if there is none.
 */
export function toWellFormed<Value>(value: Value): Value {
  if (typeof value === 'string') return (value.isWellFormed() ? value : value.toWellFormed()) as Value;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return mapItems<unknown>(value, (item) => toWellFormed(item ?? null)) as Value;
  if (ArrayBuffer.isView(value) || value instanceof URL) return value;
  let copy: Record<string, unknown> | undefined;
  for (const key in value) {
    const field = toWellFormed(value[key]);
    if (Object.is(field, value[key]) && key.isWellFormed()) continue;
    copy ??= { ...(value as object) };
    if (!key.isWellFormed()) delete copy[key];
    copy[key.toWellFormed()] = field;
  }
  return (copy ?? value) as Value;
}
