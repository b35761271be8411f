// The change that an update made, as data. It stands in for the update's function where that no longer exists.
import { getAppendedItems, isSameData } from '../common/plain-data.ts';

export type Patch =
  | { readonly value: unknown }
  | { readonly add: number }
  | { readonly append: readonly unknown[] }
  | { readonly entries: readonly (readonly [key: unknown, patch: Patch])[] };

/** Returns the entries of a `Map` or a plain object, or the items of a `Set` as keys. */
function toEntries(value: unknown): Map<unknown, unknown> | undefined {
  if (value instanceof Map || value instanceof Set) return new Map(value.entries());
  const isPlainObject = typeof value === 'object' && value && Object.getPrototypeOf(value) === Object.prototype;
  return isPlainObject ? new Map(Object.entries(value)) : undefined;
}

export function createPatch(before: unknown, after: unknown): Patch {
  if (typeof before === 'number' && typeof after === 'number' && before + (after - before) === after) {
    return { add: after - before };
  }
  const append = getAppendedItems(before, after);
  if (append) return { append };
  const [previous, next] = [toEntries(before), toEntries(after)];
  const isExtension = previous && next && previous.keys().every((key) => next.has(key));
  if (!isExtension || Object.getPrototypeOf(before) !== Object.getPrototypeOf(after)) return { value: after };
  const changed = [...next].filter(([key, value]) => !previous.has(key) || !isSameData(previous.get(key), value));
  return { entries: changed.map(([key, value]) => [key, createPatch(previous.get(key), value)]) };
}

export function applyPatch(value: unknown, patch: Patch): unknown {
  if ('value' in patch) return patch.value;
  if ('add' in patch) return ((value as number | undefined) ?? 0) + patch.add;
  if ('append' in patch) return ((value as unknown[] | undefined) ?? []).concat(patch.append);
  const entries = toEntries(value) ?? new Map<unknown, unknown>();
  for (const [key, change] of patch.entries) entries.set(key, applyPatch(entries.get(key), change));
  if (value instanceof Set) return new Set(entries.keys());
  return value instanceof Map ? entries : Object.fromEntries(entries as Map<string, unknown>);
}
