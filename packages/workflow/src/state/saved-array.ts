import { startsWith } from '../common/plain-data.ts';

/** A snapshot of an array as it was saved, to detect that it has only grown. Comparing is much cheaper than encoding. */
export class SavedArray {
  readonly #items: unknown[] = [];
  /** The keys and values of each object reachable from the items. Absent if the items are immutable. */
  readonly #fields: Map<object, unknown[]> | undefined;

  constructor(areItemsImmutable: boolean) {
    this.#fields = areItemsImmutable ? undefined : new Map();
  }

  get length(): number {
    return this.#items.length;
  }

  isPrefixOf(array: readonly unknown[]): boolean {
    if (!startsWith(array, this.#items)) return false;
    for (const [object, fields] of this.#fields ?? []) if (!hasFields(object, fields)) return false;
    return true;
  }

  /**
   * Adds the array's new items. Returns `false`, which invalidates this snapshot, if they cannot be saved separately:
   * they share an object with the old items, or contain one whose mutations cannot be detected.
   */
  extendTo(array: readonly unknown[]): boolean {
    const added = array.slice(this.length);
    for (const item of added) this.#items.push(item);
    if (!this.#fields) return true;
    const objects = new Set(added.filter(isObject));
    for (const object of objects) {
      if (object === array || this.#fields.has(object) || !COMPARABLE_PROTOTYPES.has(Object.getPrototypeOf(object)))
        return false;
      const fields = object instanceof Date ? [object.getTime()] : Object.entries(object).flat();
      this.#fields.set(object, fields);
      for (const value of fields) if (isObject(value)) objects.add(value);
    }
    return true;
  }
}

const COMPARABLE_PROTOTYPES = new Set<unknown>([Object.prototype, Array.prototype, Date.prototype, null]);

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

function hasFields(object: object, fields: readonly unknown[]): boolean {
  if (object instanceof Date) return Object.is(object.getTime(), fields[0]);
  let index = 0;
  for (const key in object) {
    if (key !== fields[index++] || !Object.is((object as Record<string, unknown>)[key], fields[index++])) return false;
  }
  return index === fields.length;
}
