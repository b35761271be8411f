import { SpanloomError } from '@spanloom/sink';
import { copyData, isSameData } from '../common/plain-data.ts';
import type { GraphSemantics } from '../graph/graph.ts';
import type { Codec } from '../journal/codec.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import type { Task } from '../routing/scheduler-state.ts';
import { ReadOnlyValues } from './read-only-values.ts';
import { applyWrites, sortWrites, type StateWrite } from './state-write.ts';
import { StateWriter } from './state-records.ts';

/** Who last changed a key while a task was paused. The field names are stored. */
export interface KeyChange {
  readonly task: number;
  readonly epoch: number;
  /** The last epoch in which any other task changed it. */
  readonly otherEpoch: number | undefined;
}

/** The state of one graph run between two steps. */
export interface CommittedState {
  readonly state: Map<string, unknown>;
  /** The number of commits so far. Unlike the step number, it also counts steps in which every task paused. */
  readonly epoch: number;
  readonly keyChanges: Map<string, KeyChange> | undefined;
  readonly journal: JournalNode;
}

const EMPTY_MAP: ReadonlyMap<string, unknown> = new Map();

/** The writes that count towards the current step: those of finished handlers, and those on which they build. */
export class StepWrites {
  readonly committed: CommittedState;
  readonly written: Map<string, StateWrite[]> = new Map();
  /** The keys that were given their initial value in this step. */
  initializedKeys: Set<string> | undefined;
  /** Those of them whose value is not saved, as in a scheduler's job. A replay may skip the code that initialised them. */
  unsavedInitialKeys: Set<string> | undefined;
  /** The restored values include updates from format 1, which saved no values for each execution. */
  hasFormat1Writes = false;
  readonly #restored: ReadonlyMap<string, unknown>;
  #settled: Map<string, unknown> | undefined;
  #readOnlyValues: ReadOnlyValues | undefined;
  #settledWriter: StateWriter | undefined;
  #settleFailure: { readonly error: unknown } | undefined;

  /** `restored` holds the settled values that an interrupted execution of this step saved. */
  constructor(committed: CommittedState, restored: ReadonlyMap<string, unknown> = EMPTY_MAP) {
    this.committed = committed;
    this.#restored = restored;
  }

  /**
   * An update is a function and cannot be saved. So when a handler is recorded as finished before its step is, its
   * updates are applied to these values, which are saved. A restored step builds on them.
   */
  get settled(): ReadonlyMap<string, unknown> {
    return this.#settled ?? this.#restored;
  }

  readonly copy = (value: unknown): unknown => copyData(value, this.codec);

  get readOnlyValues(): ReadOnlyValues {
    return (this.#readOnlyValues ??= new ReadOnlyValues(this.copy));
  }

  get codec(): Codec | undefined {
    return this.committed.journal.buffer?.codec;
  }

  accept(writes: readonly StateWrite[]): void {
    for (const write of writes) {
      if (!write.isAccepted) this.written.getOrInsert(write.key, []).push(write);
      write.isAccepted = true;
    }
  }

  /** Applies accepted writes to the settled values, and saves those. Does nothing without a store. */
  settle(writes: readonly StateWrite[]): void {
    const { journal, state } = this.committed;
    if (!journal.buffer || writes.length === 0) return;
    // After a failure, the settled values include updates of an unrecorded handler that will run again.
    if (this.#settleFailure) throw this.#settleFailure.error;
    const settled = (this.#settled ??= new Map(Array.from(this.#restored, ([key, value]) => [key, this.copy(value)])));
    const keys = new Set<string>();
    try {
      for (const write of writes) {
        if (write.isSettled) continue;
        const { key } = write;
        const value = write.applyTo(settled.has(key) ? settled.get(key) : this.copy(state.get(key)), false);
        settled.set(key, write.replaces ? this.copy(value) : value);
        write.isSettled = true;
        keys.add(key);
      }
      (this.#settledWriter ??= new StateWriter(journal, 'settled')).save(settled, keys);
    } catch (error) {
      this.#settleFailure = { error };
      throw error;
    }
  }

  /** For an interrupted step: saves the settled values again, with the writes in graph order instead of finishing order. */
  settleInGraphOrder(): void {
    const settled = this.#settled;
    if (!settled || this.#settleFailure) return;
    for (const key of settled.keys()) settled.set(key, this.copy(this.#preview(key, (write) => write.isSettled)));
    this.#settledWriter!.save(settled, settled.keys());
  }

  wasRestored(key: string): boolean {
    return this.#restored.has(key);
  }

  /** Returns accepted writes in graph order. */
  listAccepted(key: string, includes: (write: StateWrite) => boolean): readonly StateWrite[] {
    return sortWrites(this.written.get(key)?.filter(includes) ?? []);
  }

  /** Returns the value of a key with the accepted writes of one task. */
  previewTask(key: string, task: Task): unknown {
    return this.#preview(key, (write) => write.task === task);
  }

  /** Returns the new value of each key that the step may have changed. Throws `state_conflict`. */
  computeChanges(semantics: GraphSemantics): Map<string, unknown> {
    const changes = new Map(this.#restored.size > 0 ? this.#restored : undefined);
    for (const key of this.initializedKeys ?? []) changes.set(key, this.#getBase(key));
    for (const [key, unsorted] of this.written) {
      const writes = sortWrites(unsorted);
      if (writes.length > 1) checkForConflict(semantics, key, writes);
      changes.set(key, applyWrites(this.#getBase(key), writes));
    }
    return changes;
  }

  /** Call it before `changes` are committed, so that a paused task can later detect that what it read is stale. */
  recordKeyChanges(changes: ReadonlyMap<string, unknown>, keyChanges: Map<string, KeyChange>): void {
    const { state, epoch } = this.committed;
    for (const [key, writes] of this.written) {
      const [before, after] = [state.get(key), changes.get(key)];
      // An update that returns its argument may have changed it in place.
      if (isSameData(before, after, this.codec) && (before !== after || typeof after !== 'object')) continue;
      for (const { task } of writes) {
        const last = keyChanges.get(key);
        keyChanges.set(key, {
          task: task.id,
          epoch,
          otherEpoch: last?.task === task.id ? last.otherEpoch : last?.epoch,
        });
      }
    }
  }

  wasChangedByOtherTask(key: string, task: Task, sinceEpoch: number): boolean {
    const change = this.committed.keyChanges?.get(key);
    return ((change?.task === task.id ? change.otherEpoch : change?.epoch) ?? -1) >= sinceEpoch;
  }

  #getBase(key: string): unknown {
    return (this.#restored.has(key) ? this.#restored : this.committed.state).get(key);
  }

  #preview(key: string, includes: (write: StateWrite) => boolean): unknown {
    return applyWrites(this.#getBase(key), this.listAccepted(key, includes), this);
  }
}

function checkForConflict(semantics: GraphSemantics, key: string, writes: readonly StateWrite[]): void {
  const setter = writes.find((write) => write.replaces);
  const other = setter && writes.find((write) => write.task !== setter.task);
  if (other) throw createStateConflictError(semantics, key, setter.task.executor, other.task.executor);
}

export function createStateConflictError(
  semantics: GraphSemantics,
  key: string,
  first: string,
  second: string,
): SpanloomError {
  const advice =
    (key === semantics.appendOnlyKey && semantics.conflictAdvice) ||
    'Use state.update(key, change) in both, or give each its own key.';
  const message = `"${first}" and "${second}" both wrote the state key "${key}" in one step. ${advice}`;
  return new SpanloomError('state_conflict', message, { quotesData: true });
}
