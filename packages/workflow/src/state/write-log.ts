import { SmallMap } from '../common/small-map.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { defineRecordFamily } from '../journal/record-key.ts';
import type { Task } from '../routing/scheduler-state.ts';
import type { StateAccess } from './state-access.ts';
import { applyWrites, StateWrite, type BranchPath } from './state-write.ts';
import type { StepWrites } from './step-writes.ts';

/**
 * By state key: how many of an execution's own writes were accepted before it finished, because a child built on them.
 * When it runs again, those are not accepted twice. The first `committed` were part of a step before `epoch`.
 */
const ACCEPTED_COUNTS = defineRecordFamily<{ count: number; committed: number; epoch: number }>('accepted:');

/** Makes all further writes of the execution of `node` count, instead of being taken for replays of accepted ones. */
export function deleteAcceptedCounts(node: JournalNode): void {
  for (const key of node.getAll(ACCEPTED_COUNTS).keys()) node.delete(ACCEPTED_COUNTS(key));
}

const MEMOIZED = { memoize: true };

/** The attempt whose writes a log holds. */
export interface WriteLogOwner {
  readonly task: Task;
  readonly step: StepWrites;
  readonly path: BranchPath;
  /** For a child: it sees the writes of its caller that precede this position. */
  readonly position: number;
  readonly parent: WriteLog | undefined;
  /** It is one of several tasks of a step, or children of a group, and may read what its own children wrote. */
  readonly hasSiblings: boolean;
  /** Returns the execution's journal node, creating it if necessary. */
  getJournal(): JournalNode;
  /** Returns the node only if it exists. */
  findJournal(): JournalNode | undefined;
  takePosition(): number;
  /** Returns `undefined` unless the calling code is inside the function of one of the attempt's effects. */
  findStateAccess(): StateAccess | undefined;
}

interface Entry {
  readonly write: StateWrite;
  readonly position: number;
  /** For the handler's own write: its index among those to this key. */
  readonly ownIndex?: number;
}

interface KeyLog {
  readonly entries: Entry[];
  readonly acceptedCount: number;
  readonly committedCount: number;
  ownCount: number;
  /** The number of leading entries that are known to be accepted. */
  acceptedLength: number;
  cache: { readonly length: number; readonly value: unknown } | undefined;
}

/** The uncommitted writes that one attempt can see, by key: its own, and those of the children that it has observed. */
export class WriteLog {
  readonly owner: WriteLogOwner;
  readonly #foldOptions: Parameters<typeof applyWrites>[2];
  readonly #logs = new SmallMap<KeyLog>();

  /** If `isIsolated`, no update function receives an object that anything else refers to. */
  constructor(owner: WriteLogOwner, isIsolated: boolean) {
    this.owner = owner;
    this.#foldOptions = isIsolated ? owner.step : MEMOIZED;
  }

  get keys(): readonly string[] {
    return this.#logs.listKeys();
  }

  /** Returns the value of `key` after the writes that precede `position`. */
  getValue(key: string, position = Infinity): unknown {
    const log = this.#logs.get(key);
    const length = (log?.entries.findLastIndex((entry) => entry.position < position) ?? -1) + 1;
    if (!log || length === 0) return this.getInheritedValue(key);
    const last = log.entries[length - 1]!.write;
    if (last.replaces) return last.applyTo(undefined, false);
    const start = log.cache && log.cache.length <= length ? log.cache : undefined;
    const writes = log.entries.slice(start?.length ?? 0, length).map(({ write }) => write);
    const value = applyWrites(start ? start.value : this.getInheritedValue(key), writes, this.#foldOptions);
    if (length >= (log.cache?.length ?? 0)) log.cache = { length, value };
    return value;
  }

  listWrites(key: string, afterPosition = -1): StateWrite[] {
    const entries = this.#logs.get(key)?.entries ?? [];
    const start = afterPosition < 0 ? 0 : entries.findLastIndex(({ position }) => position <= afterPosition) + 1;
    return (start === 0 ? entries : entries.slice(start)).map(({ write }) => write);
  }

  /** Returns the last write that replaces the value of `key`, other than one that stands in for recorded updates. */
  findLastSet(key: string): StateWrite | undefined {
    return this.#logs.get(key)?.entries.findLast(({ write }) => write.replaces && !write.isReplayed)?.write;
  }

  listWritesAt(key: string, position: number): StateWrite[] {
    const entries = this.#logs.get(key)?.entries ?? [];
    const start = entries.findLastIndex((entry) => entry.position < position) + 1;
    return entries.slice(start).flatMap((entry) => (entry.position === position ? entry.write : []));
  }

  /** True if a write to `key` precedes `position`. */
  hasWrites(key: string, position = Infinity): boolean {
    return (this.#logs.get(key)?.entries[0]?.position ?? Infinity) < position;
  }

  /** Counts writes of the handler that a replay does not repeat. */
  skipOwnWrites(key: string, count: number): void {
    this.#getLog(key).ownCount += count;
    this.owner.findStateAccess()?.addWrite(key, undefined, count);
  }

  /** True if the handler's next write to `key` is a replay of one that an earlier step committed. */
  isNextWriteCommitted(key: string): boolean {
    const { ownCount, committedCount } = this.#getLog(key);
    return ownCount < committedCount;
  }

  addOwnWrite(key: string, replaces: boolean, change: (value: never) => unknown, readEpoch?: number): void {
    const log = this.#getLog(key);
    const position = this.owner.takePosition();
    const ownIndex = log.ownCount++;
    this.owner.findStateAccess()?.addWrite(key, position, 1);
    if (ownIndex < log.committedCount) return;
    const write = new StateWrite(key, this.owner.task, this.owner.path, replaces, change);
    write.isAccepted = write.isSettled = ownIndex < log.acceptedCount;
    write.readEpoch = readEpoch;
    log.entries.push({ write, position, ownIndex });
  }

  addChildWrites(key: string, writes: readonly StateWrite[], position: number): void {
    const { entries } = this.#getLog(key);
    for (const write of writes) entries.push({ write, position });
    this.owner.findStateAccess()?.addWrite(key, position, 0);
  }

  /** Returns the writes before `position` that the step does not have, those of the callers first. */
  listUnaccepted(key: string, position = Infinity): StateWrite[] {
    const { parent, position: callPosition } = this.owner;
    const own = this.#listUnacceptedEntries(key, position).map(({ write }) => write);
    return parent ? parent.listUnaccepted(key, callPosition).concat(own) : own;
  }

  /** Records that the writes of `listUnaccepted` count, whether or not their handlers finish. */
  recordAccepted(key: string, position = Infinity): void {
    const { parent, position: callPosition, step } = this.owner;
    parent?.recordAccepted(key, callPosition);
    const last = this.#listUnacceptedEntries(key, position).findLast(({ ownIndex }) => ownIndex !== undefined);
    if (!last) return;
    const record = {
      count: last.ownIndex! + 1,
      committed: this.#getLog(key).committedCount,
      epoch: step.committed.epoch,
    };
    this.owner.getJournal().put(ACCEPTED_COUNTS(key), record);
  }

  #listUnacceptedEntries(key: string, position: number): Entry[] {
    const log = this.#logs.get(key);
    if (!log) return [];
    while (log.entries[log.acceptedLength]?.write.isAccepted) log.acceptedLength++;
    return log.entries
      .slice(log.acceptedLength)
      .filter((entry) => entry.position < position && !entry.write.isAccepted);
  }

  getInheritedValue(key: string): unknown {
    const { parent, position, step } = this.owner;
    return parent ? parent.getValue(key, position) : step.committed.state.get(key);
  }

  #getLog(key: string): KeyLog {
    let log = this.#logs.get(key);
    if (log) return log;
    const { count = 0, committed = 0, epoch } = this.owner.findJournal()?.get(ACCEPTED_COUNTS(key)) ?? {};
    const committedCount = epoch === this.owner.step.committed.epoch ? committed : count;
    log = { entries: [], acceptedCount: count, committedCount, ownCount: 0, acceptedLength: 0, cache: undefined };
    this.#logs.set(key, log);
    return log;
  }
}
