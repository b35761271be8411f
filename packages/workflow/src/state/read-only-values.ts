// Copying a large value for each of many handlers takes quadratic time. So once the handlers of a step have been given
// many copies of a value, and have changed none of them, the later ones share one frozen copy.

/** The number of elements that are copied or compared, without finding a change, before a value counts as read-only. */
const MAX_WASTED_ELEMENTS = 200_000;
const MIN_UNCHANGED_COUNT = 32;

interface ValueUsage {
  readonly size: number;
  copyCount: number;
  wasChanged: boolean;
  frozen: unknown;
}

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** Returns the plain objects, arrays, maps and sets that `value` consists of. */
function listContainers(value: unknown): Map<object, unknown[]> {
  const containers = new Map<object, unknown[]>();
  const pending = [value];
  while (pending.length > 0) {
    const next = pending.pop();
    if (!isObject(next) || containers.has(next)) continue;
    const isCollection = next instanceof Map || next instanceof Set;
    if (!isCollection && !Array.isArray(next) && Object.getPrototypeOf(next) !== Object.prototype) continue;
    containers.set(next, isCollection ? [...next.values()] : Object.values(next));
    for (const element of containers.get(next)!) pending.push(element);
  }
  return containers;
}

const isReadOnly = (unchangedCount: number, usage: ValueUsage): boolean =>
  unchangedCount > MIN_UNCHANGED_COUNT && unchangedCount * usage.size > MAX_WASTED_ELEMENTS;

function rejectChange(): never {
  throw new TypeError('This state value is large and shared by many handlers, so it is read-only. Use state.update.');
}

function freezeDeeply(value: unknown): unknown {
  for (const container of listContainers(value).keys()) {
    const methods = container instanceof Map || container instanceof Set ? ['set', 'add', 'delete', 'clear'] : [];
    for (const method of methods) Object.defineProperty(container, method, { value: rejectChange });
    Object.freeze(container);
  }
  return value;
}

/** Hands out the copies of the state values that the handlers of one step read. */
export class ReadOnlyValues {
  readonly #copy: (value: unknown) => unknown;
  readonly #usages = new WeakMap<object, ValueUsage>();

  constructor(copy: (value: unknown) => unknown) {
    this.#copy = copy;
  }

  /** Returns a private copy of `value`, or the shared frozen one. */
  getCopy(value: unknown): { readonly copy: unknown; readonly isFrozen: boolean } {
    if (!isObject(value)) return { copy: value, isFrozen: true };
    const usage = this.#getUsage(value);
    const isFrozen = !usage.wasChanged && isReadOnly(++usage.copyCount, usage);
    return { copy: isFrozen ? (usage.frozen ??= freezeDeeply(this.#copy(value))) : this.#copy(value), isFrozen };
  }

  markChanged(value: unknown): void {
    const usage = isObject(value) ? this.#usages.get(value) : undefined;
    if (usage) usage.wasChanged = true;
  }

  /** True if a copy of `value` was found unchanged so often that further checks are not worth their time. */
  isProbablyUnchanged(value: unknown, unchangedCount: number): boolean {
    return isObject(value) && isReadOnly(unchangedCount, this.#getUsage(value));
  }

  #getUsage(value: object): ValueUsage {
    return this.#usages.getOrInsertComputed(value, () => {
      let size: number | undefined;
      return {
        // Lazy, because most values are read by few handlers.
        get size() {
          return (size ??= listContainers(value)
            .values()
            .reduce((sum, elements) => sum + elements.length, 0));
        },
        copyCount: 0,
        wasChanged: false,
        frozen: undefined,
      };
    });
  }
}
