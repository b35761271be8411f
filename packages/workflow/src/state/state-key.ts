import { checkOption, createOptionError, is, isDeepEqual } from '@spanloom/sink/util';

/** A typed key of a run's state. `stateKey` creates it. */
export interface StateKey<T> {
  readonly name: string;
  /** Returns a new initial value for each run. */
  readonly initial: () => T;
}

/** A run's state. A handler sees its own writes at once, and other handlers see them in the next step. */
export interface State {
  /** Returns the key's value, or its initial value if it has not been written. */
  get<T>(key: StateKey<T>): T;
  get<T = unknown>(key: string): T | undefined;
  /** Two executors that write one key in one step fail the run, unless both use `update`. */
  set<T>(key: StateKey<T> | string, value: NoInfer<T>): void;
  /** `change` must be pure. The updates of one step are applied in graph order, independent of timing. */
  update<T>(key: StateKey<T>, change: (value: T) => NoInfer<T>): void;
  update<T = unknown>(key: string, change: (value: T | undefined) => T): void;
}

/** Declares a state key. `initial` is cloned for each run. Pass a function for a value that cannot be cloned, such as a class instance. */
export function stateKey<T>(name: string, initial: T | (() => T)): StateKey<T>;
export function stateKey<T = unknown>(name: string): StateKey<T | undefined>;
export function stateKey(name: string, initial?: unknown): StateKey<unknown> {
  checkOption('stateKey', 'name', name, is.required(is.nonEmptyString));
  if (typeof initial === 'function') return { name, initial: initial as () => unknown };
  if (typeof initial !== 'object') return { name, initial: () => initial };
  if (!isCloneable(initial))
    throw createOptionError(name, 'initial', 'plain data, or a function that returns the value');
  return { name, initial: () => structuredClone(initial) };
}

function isCloneable(value: unknown): boolean {
  try {
    return isDeepEqual(structuredClone(value), value);
  } catch {
    return false;
  }
}
