import type { Codec, ValueLabel } from './codec.ts';

/** Encoded records by stored key. `undefined` deletes a record. */
export type RecordChanges = ReadonlyMap<string, string | undefined>;

/** The encoded changes to a journal that have not been written yet. */
export class WriteBuffer {
  readonly codec: Codec;
  /** Called with the `unsavable_value` error before it is thrown, so that a handler cannot swallow it. */
  onUnsavable: ((error: unknown) => void) | undefined;
  #pending = new Map<string, string | undefined>();
  /** The pending keys that the store does not have. Deleting one needs no write. */
  readonly #newKeys = new Set<string>();
  #staged: Parameters<WriteBuffer['set']>[] | undefined;

  constructor(codec: Codec) {
    this.codec = codec;
  }

  get isEmpty(): boolean {
    return this.#pending.size === 0;
  }

  encode(value: unknown, label?: ValueLabel): string {
    try {
      return this.codec.encode(value, label);
    } catch (error) {
      this.onUnsavable?.(error);
      throw error;
    }
  }

  set(key: string, text: string | undefined, isNew = false): void {
    if (this.#staged) this.#staged.push([key, text, isNew]);
    else if (text === undefined && this.#newKeys.delete(key)) this.#pending.delete(key);
    else {
      if (isNew && !this.#pending.has(key)) this.#newKeys.add(key);
      this.#pending.set(key, text);
    }
  }

  /** If `work` throws, none of its changes is buffered. */
  runAtomically(work: () => void): void {
    if (this.#staged) return work();
    const staged: Parameters<WriteBuffer['set']>[] = (this.#staged = []);
    try {
      work();
    } finally {
      this.#staged = undefined;
    }
    for (const change of staged) this.set(...change);
  }

  /** Returns the pending changes, and empties the buffer. */
  takeChanges(): RecordChanges {
    const changes = this.#pending;
    this.#pending = new Map();
    this.#newKeys.clear();
    return changes;
  }

  /** Buffers the changes of a failed write again. Newer changes take precedence. */
  restoreChanges(changes: RecordChanges): void {
    for (const key of changes.keys()) this.#newKeys.delete(key);
    this.#pending = new Map([...changes, ...this.#pending]);
  }
}
