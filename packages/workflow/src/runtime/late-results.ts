import type { JournalNode } from '../journal/journal-node.ts';
import { getResultKey, takeOrder, type RecordedResult } from './operation-records.ts';

interface Entry {
  readonly node: JournalNode;
  readonly name: string;
  /** Resolves with `undefined` if the operation fails. */
  readonly result: Promise<RecordedResult | undefined>;
}

/** The operations that outlived their attempt. Each is recorded when it ends, and a later attempt waits for it. */
export class LateResults {
  readonly #entries: Entry[] = [];
  readonly #pending = new Map<Entry, Promise<void>>();
  readonly #onRecord: (() => void) | undefined;

  constructor(onRecord?: () => void) {
    this.#onRecord = onRecord;
  }

  get hasPending(): boolean {
    return this.#pending.size > 0;
  }

  listPending(): Entry[] {
    return [...this.#pending.keys()];
  }

  add(node: JournalNode, name: string, result: Promise<RecordedResult | undefined>): void {
    const entry = { node, name, result: result.catch(() => undefined) };
    const recorded = entry.result
      .then((record) => {
        // The state writes of a child cannot be applied outside its caller's attempt, so such a child runs again.
        if (!record || record.writes || node.get(getResultKey(name))) return;
        node.put(getResultKey(name), { ...record, order: takeOrder(node) }, `the result of "${name}"`);
        this.#onRecord?.();
      })
      // An unsavable result has already failed the run.
      .catch(() => {})
      .finally(() => this.#pending.delete(entry));
    this.#entries.push(entry);
    this.#pending.set(entry, recorded);
  }

  /** Returns a promise if an earlier execution of this operation is still in flight. */
  find(node: JournalNode, name: string): Promise<unknown> | undefined {
    if (!this.hasPending) return undefined;
    const matches = [...this.#pending].filter(([entry]) => entry.node === node && entry.name === name);
    return matches.length > 0 ? Promise.all(matches.map(([, recorded]) => recorded)) : undefined;
  }

  /** Resolves when one of the pending operations ends. */
  waitForAny(): Promise<void> {
    return Promise.race(this.#pending.values());
  }

  /** Takes over the operations that an earlier execution of the same run left in this process. */
  adopt(previous: LateResults, root: JournalNode): void {
    for (const { node, name, result } of previous.#entries) {
      if (node.isAttached) this.add(root.getDescendant(node.path), name, result);
    }
  }
}
