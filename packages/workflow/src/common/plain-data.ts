// Copies and compares application values. `structuredClone` would drop prototypes, and throws on a function.
import { isDeepEqual } from '@spanloom/sink/util';

/** Handles the instances of classes that are not built in. */
export interface InstanceHandler {
  copy(instance: object): unknown;
  isEqual(a: unknown, b: unknown): boolean;
}

/** Deeper data, which may be cyclic, is left to `isDeepEqual`. */
const MAX_COMPARISON_DEPTH = 12;

const COMPARABLE_CLASSES = [Array, Map, Set, Date, RegExp, URL, Error, ArrayBuffer];

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** Returns a deep copy. Without `instances`, it shares the instances of other classes with the original. */
export function copyData<T>(value: T, instances?: InstanceHandler): T {
  if (!isObject(value)) return value;
  const copies = new Map<object, unknown>();

  function copyObject(source: object): unknown {
    const prototype: unknown = Object.getPrototypeOf(source);
    if (prototype === Object.prototype || prototype === Array.prototype || prototype === null) {
      // A spread keeps symbol keys, and an own `__proto__` key, which an assignment then overwrites as data.
      const target = (Array.isArray(source) ? source.slice() : { ...source }) as Record<string, unknown>;
      copies.set(source, prototype ? target : Object.setPrototypeOf(target, null));
      for (const key of Array.isArray(target) ? target.keys() : Object.keys(target)) {
        if (isObject(target[key])) target[key] = copy(target[key]);
      }
      return target;
    }
    if (prototype === Map.prototype) {
      const target = copies.getOrInsert(source, new Map()) as Map<unknown, unknown>;
      for (const [key, item] of source as Map<unknown, unknown>) target.set(copy(key), copy(item));
      return target;
    }
    if (prototype === Set.prototype) {
      const target = copies.getOrInsert(source, new Set()) as Set<unknown>;
      for (const item of source as Set<unknown>) target.add(copy(item));
      return target;
    }
    if (prototype === Date.prototype) return new Date(source as Date);
    if (prototype === URL.prototype) return new URL(source as URL);
    // The method of all typed arrays, because a `Buffer` overrides it with one that does not copy.
    if (ArrayBuffer.isView(source) && 'slice' in source) return Uint8Array.prototype.slice.call(source);
    return instances ? instances.copy(source) : source;
  }

  function copy(source: unknown): unknown {
    return isObject(source) ? (copies.get(source) ?? copies.getOrInsert(source, copyObject(source))) : source;
  }
  return copy(value) as T;
}

/** Compares by structure, and the items of a `Map` or a `Set` in order. It is several times faster than `isDeepEqual`. */
export function isSameData(a: unknown, b: unknown, instances?: InstanceHandler, depth = 0): boolean {
  if (Object.is(a, b)) return true;
  if (!isObject(a) || !isObject(b)) return false;
  const prototype: unknown = Object.getPrototypeOf(a);
  if (prototype !== Object.getPrototypeOf(b)) return false;
  if (depth < MAX_COMPARISON_DEPTH && Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && startsWith(a, b, instances, depth + 1);
  }
  if (depth < MAX_COMPARISON_DEPTH && (prototype === Map.prototype || prototype === Set.prototype)) {
    return isSameData(Array.from(a as never), Array.from(b as never), instances, depth + 1);
  }
  if (depth >= MAX_COMPARISON_DEPTH || prototype !== Object.prototype) {
    if (instances) return instances.isEqual(a, b);
    // The instances of any other class may differ in private fields.
    const isComparable =
      prototype === null || ArrayBuffer.isView(a) || COMPARABLE_CLASSES.some((each) => a instanceof each);
    return (isComparable || prototype === Object.prototype) && isDeepEqual(a, b);
  }
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && isSameData(a[key], b[key], instances, depth + 1))
  );
}

export function startsWith(
  array: readonly unknown[],
  prefix: readonly unknown[],
  instances?: InstanceHandler,
  depth = 0,
): boolean {
  if (array.length < prefix.length) return false;
  for (let index = 0; index < prefix.length; index++) {
    if (!isSameData(prefix[index], array[index], instances, depth)) return false;
  }
  return true;
}

export function isPlainArray(value: unknown): value is unknown[] {
  return Array.isArray(value) && Object.getPrototypeOf(value) === Array.prototype;
}

/** If `after` is the array `before` with zero or more items appended, returns those items. */
export function getAppendedItems(before: unknown, after: unknown, instances?: InstanceHandler): unknown[] | undefined {
  const isExtension = isPlainArray(before) && isPlainArray(after) && startsWith(after, before, instances);
  return isExtension ? after.slice(before.length) : undefined;
}
