// How the writes of a child reach its caller and the step.
//
// A `set` is a value, so it is stored in the child's record and becomes the caller's own write. An update is a function,
// and a recorded child never runs again. So its updates are accepted into the step when it is recorded, together with
// the callers' earlier writes on which they build, and its record holds the value that its caller then saw.
import { getAppendedItems } from '../common/plain-data.ts';
import { createTaskWrite, type SavedWrites, type StateBuffer } from './state-buffer.ts';
import { StateWrite } from './state-write.ts';
import { previewValue, saveSubtreeValues } from './subtree-values.ts';
import type { WriteLog } from './write-log.ts';

type ObservedValue = { readonly value: unknown } | { readonly appended: readonly unknown[] };

/** The writes in a child's record. The field names are stored. */
export interface ChildWrites<Value = unknown> extends SavedWrites<Value> {
  /** The epoch whose step accepted the updates. Absent in format 1. */
  readonly epoch?: number;
  /** For each key in `updated`: the caller's value after them. Absent for a child in a group, and in format 1. */
  readonly observed?: readonly ObservedValue[];
  /** For each key in `sets` that has accepted writes: the caller's value after those, which remains if the caller fails. */
  readonly replaced?: readonly (readonly [key: string, value: unknown])[];
}

/** A child's writes, with its log if it ran in this attempt of its caller. */
export interface EndedChild {
  readonly writes: ChildWrites;
  readonly log?: WriteLog | undefined;
}

/** Describes the writes of a child that has just ended. Of one that failed, only those that are accepted count. */
export function toEndedChild(log: WriteLog, finished: SavedWrites | undefined): EndedChild | undefined {
  const { sets, updated } = finished ?? {
    sets: [],
    updated: log.keys.filter((key) => log.listWrites(key).some(({ isAccepted }) => isAccepted)),
  };
  if (sets.length + updated.length === 0) return undefined;
  return { writes: { sets, updated, epoch: log.owner.step.committed.epoch }, log };
}

/**
 * Adds the updates of `keys` in `log`, and the earlier writes of its callers, to the step. `caller` is the log of the
 * handler whose child is being recorded.
 */
export function acceptUpdates(log: WriteLog, caller: WriteLog, keys: readonly string[]): void {
  const writes = keys.flatMap((key) => {
    const unaccepted = log.listUnaccepted(key);
    log.recordAccepted(key);
    saveSubtreeValues(caller, key, unaccepted);
    return unaccepted;
  });
  log.owner.step.accept(writes);
  log.owner.step.settle(writes);
}

export interface MergeOptions {
  readonly hasFailed: boolean;
  /** The caller has already merged a failed call with the same key. */
  readonly isRepeatedCall: boolean;
}

/** Makes a live child's writes visible to its caller. Returns them as they must be recorded. */
export function mergeLiveChild(caller: StateBuffer, { writes, log }: EndedChild, options: MergeOptions): ChildWrites {
  const callPosition = log!.owner.position;
  const position = caller.log.owner.takePosition();
  const observed = writes.updated.map((key): ObservedValue => {
    caller.prepareWrite(key);
    const before = caller.log.getValue(key);
    const isInitial = caller.log.owner.step.unsavedInitialKeys?.has(key) && !caller.log.hasWrites(key);
    const concurrent = caller.log.listWrites(key, callPosition);
    const added = listCountedWrites(log!, key, options.hasFailed);
    caller.log.addChildWrites(key, added, position);
    // Writes that the step accepted while the child ran precede those that its caller has made since the call.
    const isInterleaved =
      (concurrent.length > 0 || options.isRepeatedCall) && added.some(({ isAccepted }) => isAccepted);
    if (isInterleaved) observeStepValue(caller.log, key, position);
    const value = caller.log.getValue(key);
    const appended =
      isInitial || before === value ? undefined : getAppendedItems(before, value, caller.log.owner.step.codec);
    return appended ? { appended } : { value };
  });
  const replaced = mergeReplacedWrites(caller, writes, log!, position).map(
    (key) => [key, caller.log.getValue(key)] as const,
  );
  mergeSets(caller, writes);
  return { ...writes, observed, ...(replaced.length > 0 && { replaced }) };
}

/** Makes a recorded child's writes visible to its caller. */
export function mergeRecordedChild(caller: StateBuffer, writes: ChildWrites): void {
  const position = caller.log.owner.takePosition();
  for (const [index, key] of writes.updated.entries()) {
    if (!prepareReplay(caller, key, writes)) continue;
    const observed = writes.observed?.[index];
    if (observed) addObservedValue(caller.log, key, observed, position);
    else observeStepValue(caller.log, key, position);
  }
  for (const [key, value] of writes.replaced ?? [])
    if (prepareReplay(caller, key, writes)) addObservedValue(caller.log, key, { value }, position);
  mergeSets(caller, writes);
}

/** Makes the writes of a group's children visible to their caller, in the children's order. */
export function mergeGroup(caller: StateBuffer, children: readonly (EndedChild & { hasFailed?: boolean })[]): void {
  const position = caller.log.owner.takePosition();
  const replayedKeys = new Set<string>();
  for (const { writes, log, hasFailed = false } of children) {
    for (const key of writes.updated) {
      if (!log) {
        if (prepareReplay(caller, key, writes)) replayedKeys.add(key);
        continue;
      }
      const added = listCountedWrites(log, key, hasFailed);
      caller.prepareWrite(key);
      caller.log.addChildWrites(key, added, position);
      if (added.some(({ isReplayed }) => isReplayed)) replayedKeys.add(key);
    }
  }
  for (const key of replayedKeys) observeStepValue(caller.log, key, position);
  for (const { writes } of children) mergeSets(caller, writes);
}

function listCountedWrites(log: WriteLog, key: string, hasFailed: boolean): StateWrite[] {
  return log.listWrites(key).filter(({ isAccepted }) => isAccepted || !hasFailed);
}

/** Adds the accepted writes that a child's sets replace, and returns their keys. */
function mergeReplacedWrites(caller: StateBuffer, { sets }: SavedWrites, log: WriteLog, position: number): string[] {
  return sets.flatMap(([key]) => {
    const accepted = listCountedWrites(log, key, true);
    if (accepted.length === 0) return [];
    caller.prepareWrite(key);
    caller.log.addChildWrites(key, accepted, position);
    return key;
  });
}

function mergeSets(caller: StateBuffer, { sets }: SavedWrites): void {
  for (const [key, value, readEpoch] of sets) {
    caller.prepareWrite(key);
    caller.addSet(key, value, readEpoch);
  }
}

/** Returns `false` if an earlier step committed the child's updates of `key`, so that the state already has them. */
export function prepareReplay(caller: StateBuffer, key: string, { epoch }: Pick<ChildWrites, 'epoch'>): boolean {
  const { step, task } = caller.log.owner;
  caller.prepareWrite(key);
  step.hasFormat1Writes ||= epoch === undefined;
  if (epoch === undefined) markFormat1SetAccepted(caller.log, key);
  // The identity update makes the step detect a conflict with another task's `set`.
  else if (epoch === step.committed.epoch) step.accept([createTaskWrite(task, key, false, (value) => value)]);
  return epoch === undefined || epoch === step.committed.epoch;
}

/** Format 1 accepted the `set` on which a child's update built, but kept no count of it. */
function markFormat1SetAccepted(log: WriteLog, key: string): void {
  const writes = log.listUnaccepted(key);
  if (!writes.some(({ replaces }) => replaces)) return;
  log.recordAccepted(key);
  for (const write of writes) write.isAccepted = write.isSettled = true;
}

function observeStepValue(log: WriteLog, key: string, position: number): void {
  addObservedValue(log, key, { value: previewValue(log, key) }, position);
}

function addObservedValue(log: WriteLog, key: string, observed: ObservedValue, position: number): void {
  if ('value' in observed) addReplayedWrite(log, key, () => observed.value, position, true);
  else addReplayedWrite(log, key, (items: unknown[]) => items.concat(observed.appended), position);
}

/** Adds a write that changes only what the handler sees, because the step already has its effect. */
export function addReplayedWrite(
  log: WriteLog,
  key: string,
  change: (value: never) => unknown,
  position: number,
  replaces = false,
): void {
  const write = new StateWrite(key, log.owner.task, log.owner.path, replaces, change);
  write.isReplayed = write.isAccepted = write.isSettled = true;
  log.addChildWrites(key, [write], position);
}
