// The function of a `once` uses its handler's state, and does not run on replay. So its record holds what it did there.
//
// Its updates are accepted when it is recorded, as a child's are. Reads and writes are replayed by their index, so the
// record also has their counts.
import { isSameData } from '../common/plain-data.ts';
import { acceptUpdates, addReplayedWrite, prepareReplay } from './child-writes.ts';
import { applyPatch, createPatch, type Patch } from './patch.ts';
import { ReplayableState } from './replayable-state.ts';
import type { KeyWrites, StateAccess } from './state-access.ts';
import type { StateBuffer } from './state-buffer.ts';
import type { WriteLog } from './write-log.ts';

/** What an effect did to one key. The field names are stored. */
interface EffectWrite {
  readonly key: string;
  /** They lead to the value that the handler saw. A `set` is one patch with the whole value. */
  readonly patches: readonly Patch[];
  /** The key's initial value, if the effect may be what gave it that. */
  readonly initial?: { readonly value: unknown } | undefined;
  /** How many of the handler's own writes it stands for. */
  readonly ownCount: number;
  /** The epoch whose step accepted the updates. Without it, a replay writes the key again. */
  readonly epoch?: number | undefined;
  /** Such a write is an update. Otherwise it is a `set`, of a value that was read in `readEpoch`. */
  readonly isRepeatable?: boolean | undefined;
  readonly readEpoch?: number | undefined;
}

export interface EffectState {
  readonly readCounts: readonly (readonly [key: string, count: number])[];
  readonly writes: readonly EffectWrite[];
}

/**
 * What becomes of an effect's updates. They are `unaccepted` if it has failed or outlived its attempt, and `provisional`
 * if a scheduler may run the handler again on other values.
 */
export type Acceptance = 'accepted' | 'provisional' | 'unaccepted';

/** Returns the change that each of an effect's updates made. */
function listPatches(log: WriteLog, key: string, positions: ReadonlySet<number>): Patch[] {
  return Array.from(positions, (position) => createPatch(log.getValue(key, position), log.getValue(key, position + 1)));
}

/** Describes what a function did. If it has written a key, call it when the handler observes its end. */
export function describeEffectState({ log }: StateBuffer, access: StateAccess, acceptance: Acceptance): EffectState {
  const readCounts = [...access.readCounts];
  try {
    const writes = Array.from(access.writes, ([key, keyWrites]) => describeWrite(log, key, keyWrites, acceptance));
    if (writes.length > 0) log.owner.step.codec?.encode(writes);
    return { readCounts, writes };
  } catch {
    // The effect must be recorded. An update that throws, or a value that cannot be saved, fails the handler's step.
    return { readCounts, writes: [] };
  }
}

function describeWrite(log: WriteLog, key: string, writes: KeyWrites, acceptance: Acceptance): EffectWrite {
  const { committed, unsavedInitialKeys, codec } = log.owner.step;
  const { positions, ownCount } = writes;
  const lastSet = log.findLastSet(key);
  if (lastSet) return { key, ownCount, patches: [{ value: log.getValue(key) }], readEpoch: lastSet.readEpoch };
  const mayHaveInitialized = unsavedInitialKeys?.has(key) && !log.hasWrites(key, positions.values().next().value);
  // Without a store, only a replay needs them, and computing them calls the update functions.
  const savedPatches = codec && listPatches(log, key, positions);
  const getPatches = (): Patch[] => savedPatches ?? listPatches(log, key, positions);
  return {
    key,
    ownCount,
    get patches() {
      return getPatches();
    },
    initial: mayHaveInitialized ? { value: committed.state.get(key) } : undefined,
    // Without a write of its own, it has only those of its children, which are accepted already.
    epoch: acceptance === 'unaccepted' && ownCount > 0 ? undefined : committed.epoch,
    isRepeatable: acceptance !== 'accepted' && areRepeatable(log, key, positions, getPatches(), acceptance),
    readEpoch: committed.epoch,
  };
}

/** True if each update makes the same change to a second value, as a sum does and a maximum does not. */
function areRepeatable(
  log: WriteLog,
  key: string,
  positions: ReadonlySet<number>,
  patches: readonly Patch[],
  acceptance: Acceptance,
): boolean {
  const { copy, codec } = log.owner.step;
  return [...positions].every((position, index) => {
    const [writes, patch, value] = [log.listWritesAt(key, position), patches[index]!, log.getValue(key, position + 1)];
    // The step already has the updates of a child that the function ran.
    if ('value' in patch || (acceptance === 'unaccepted' && writes.some(({ isAccepted }) => isAccepted))) return false;
    try {
      const repeated = writes.reduce((current, write) => write.applyTo(current, false), copy(value));
      return isSameData(repeated, applyPatch(value, patch), codec);
    } catch {
      return false;
    }
  });
}

export function acceptEffectUpdates({ log }: StateBuffer, { writes }: EffectState): void {
  const keys = writes.flatMap(({ key, epoch }) => (epoch === undefined ? [] : key));
  if (keys.length > 0) acceptUpdates(log, log, keys);
}

/** For a handler that runs again without the step that accepted its updates. */
export function withoutAcceptance({ readCounts, writes }: EffectState): EffectState {
  return { readCounts, writes: writes.map((write) => ({ ...write, epoch: undefined })) };
}

export function replayEffectState(state: StateBuffer, { readCounts, writes }: EffectState): void {
  if (state instanceof ReplayableState) for (const [key, count] of readCounts) state.skipReads(key, count);
  for (const write of writes) replayWrite(state, write);
}

function replayWrite(state: StateBuffer, write: EffectWrite): void {
  const { key, patches, initial, ownCount, epoch, isRepeatable, readEpoch } = write;
  const { log } = state;
  const change = (value: unknown): unknown => patches.reduce(applyPatch, value);
  if (initial) state.resolveKey({ name: key, initial: () => initial.value });
  state.prepareWrite(key);
  if (epoch !== undefined) {
    log.skipOwnWrites(key, ownCount);
    if (prepareReplay(state, key, { epoch })) addReplayedWrite(log, key, change, log.owner.takePosition());
    return;
  }
  // One write takes the index of the last of the effect's.
  log.skipOwnWrites(key, Math.max(ownCount - 1, 0));
  if (isRepeatable) log.addOwnWrite(key, false, change);
  else state.addSet(key, change(log.getValue(key)), readEpoch);
}
