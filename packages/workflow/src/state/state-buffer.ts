import type { Task } from '../routing/scheduler-state.ts';
import type { State, StateKey } from './state-key.ts';
import { StateWrite, type BranchPath } from './state-write.ts';
import { WriteLog, type WriteLogOwner } from './write-log.ts';

/** A finished handler's writes, as they can be saved: the values that it set, and the keys that it only updated. */
export interface SavedWrites<Value = unknown> {
  readonly sets: readonly (readonly [key: string, value: Value, readEpoch?: number | undefined])[];
  readonly updated: readonly string[];
}

export interface FinishedWrites {
  readonly saved: SavedWrites;
  readonly updates: StateWrite[];
}

export interface StateOwner extends WriteLogOwner {
  /** Called when a key of the committed state is given its initial value. */
  onInitialize(key: string): void;
}

/** The `ctx.state` of one attempt. Other handlers see its writes only if it finishes. It copies no value. */
export class StateBuffer implements State {
  readonly log: WriteLog;
  protected readonly owner: StateOwner;

  constructor(owner: StateOwner, isIsolated = false) {
    this.owner = owner;
    this.log = new WriteLog(owner, isIsolated);
  }

  get<T>(key: StateKey<T> | string): T {
    return this.log.getValue(this.resolveKey(key)) as T;
  }

  set<T>(key: StateKey<T> | string, value: T): void {
    this.addSet(typeof key === 'string' ? key : key.name, value, undefined);
  }

  update(key: StateKey<unknown> | string, change: (value: never) => unknown): void {
    const name = this.resolveKey(key);
    this.prepareWrite(name);
    this.log.addOwnWrite(name, false, change);
  }

  /** Logs a `set` by this handler or by a child of it. */
  addSet(key: string, value: unknown, readEpoch: number | undefined): void {
    this.log.addOwnWrite(key, true, () => value, readEpoch);
  }

  /** Called before the value of `key` changes other than by `set`. */
  prepareWrite(_key: string): void {}

  /** Returns the writes of a handler that has finished. Each key that it set ends as one value. */
  close(): FinishedWrites {
    const sets: SavedWrites['sets'][number][] = [];
    const updated: string[] = [];
    const updates: StateWrite[] = [];
    for (const key of this.log.keys) {
      const writes = this.log.listWrites(key);
      const lastSet = this.log.findLastSet(key);
      if (lastSet) sets.push([key, this.log.getValue(key), lastSet.readEpoch]);
      else if (writes.length > 0) {
        updated.push(key);
        for (const write of writes) updates.push(write);
      }
    }
    return { saved: { sets, updated }, updates };
  }

  /** Gives the key its initial value if it has none, and returns its name. */
  resolveKey(key: StateKey<unknown> | string): string {
    if (typeof key === 'string') return key;
    const { state } = this.owner.step.committed;
    if (!state.has(key.name)) {
      state.set(key.name, key.initial());
      this.owner.onInitialize(key.name);
    }
    return key.name;
  }
}

/** Returns a finished task's writes. Without `updates`, those are already in the step's settled values. */
export function toTaskWrites(
  { sets, updated }: SavedWrites,
  task: Task,
  updates?: readonly StateWrite[],
): StateWrite[] {
  const setWrites = sets.map(([key, value]) => createTaskWrite(task, key, true, () => value));
  if (updated.length === 0) return setWrites;
  return setWrites.concat(updates ?? updated.map((key) => createTaskWrite(task, key, false, (value) => value)));
}

export function getTaskPath(task: Task): BranchPath {
  return [{ group: undefined, index: task.id }];
}

export function createTaskWrite(
  task: Task,
  key: string,
  replaces: boolean,
  change: (value: unknown) => unknown,
): StateWrite {
  return new StateWrite(key, task, getTaskPath(task), replaces, change);
}
