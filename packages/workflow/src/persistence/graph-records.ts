// The journal records of a graph and its tasks. Record names and field names are stored, so they must not change.
import type { ExecutionStats } from '../graph/execution-stats.ts';
import { createMessageLabel, type ValueLabel } from '../journal/codec.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { getTaskNodeName } from '../journal/node-names.ts';
import { defineRecordFamily, defineRecordKey, type RecordKey } from '../journal/record-key.ts';
import type { Drop, OutgoingMessage, Task } from '../routing/scheduler-state.ts';
import type { StoredValue } from '../state/session-prefix.ts';
import type { SavedWrites } from '../state/state-buffer.ts';
import type { KeyChange } from '../state/step-writes.ts';

/** It has no `message` if it is the first task, whose message is the graph's input, or if it has a `PausedMessage`. */
export interface StoredTask extends Pick<Task, 'id' | 'executor' | 'links'> {
  readonly message?: unknown;
  /** Present if it is paused: the hash of the ids of its open requests. */
  readonly waitHash?: string | undefined;
}

/** The part of a checkpoint that is rewritten at each step. */
export interface CheckpointHeader {
  readonly graph: string;
  readonly version: number | undefined;
  readonly step: number;
  readonly nextTask: number;
  /** Absent in format 1. */
  readonly epoch?: number;
  /** The queued tasks. A paused task has a record of its own, so that it is not rewritten at each step. */
  readonly tasks: readonly StoredTask[];
  readonly dropCount: number;
  readonly deadEnds: string[];
  /** No step has been saved yet, and so no state. */
  readonly isOpening?: true;
}

/** The message of a paused task. It is saved once, however many steps follow. */
export interface PausedMessage {
  readonly value: unknown;
  /** It is the graph's input, and is saved only so that `migrate` can see it. */
  readonly isInput?: boolean;
}

/** Keyed by target and source instead of the join's id, so that it survives a change to the join's other sources. */
export interface BufferedJoinInput {
  readonly target: string;
  readonly source: string;
  readonly send: OutgoingMessage;
  /** A hash of the sources that the join required when this was saved. */
  readonly required?: string | undefined;
}

/** A task that finished in a step that is not committed. */
export interface FinishedTask {
  readonly sends: readonly OutgoingMessage[];
  readonly writes: SavedWrites<StoredValue> | undefined;
  readonly silence?: Task['silence'];
}

export const GraphRecords = {
  header: defineRecordKey<CheckpointHeader>('graph'),
  /** `ExecutionStats.ran` and `arrows`, with a record for each count, so that a pause rewrites only those that changed. */
  ran: defineRecordFamily<number>('ran:'),
  arrows: defineRecordFamily<number>('arrow:'),
  outputs: defineRecordFamily<{ readonly value: unknown }>('output:'),
  drops: defineRecordFamily<Drop>('drop:'),
  keyChanges: defineRecordFamily<KeyChange>('changed:'),
  joinInputs: defineRecordFamily<BufferedJoinInput>('join:'),
};

export const TaskRecords = {
  finished: defineRecordKey<FinishedTask>('finished'),
  message: defineRecordKey<PausedMessage>('message'),
  paused: defineRecordKey<StoredTask>('pausedTask'),
};

export function saveCounts(journal: JournalNode, stats: Pick<ExecutionStats, 'ran' | 'arrows'>): void {
  for (const [id, count] of stats.ran) journal.putIfChanged(GraphRecords.ran(id), count);
  for (const [key, count] of stats.arrows) journal.putIfChanged(GraphRecords.arrows(key), count);
}

/** Returns the queued tasks of a graph's checkpoint, then the paused ones. */
export function loadTasks(journal: JournalNode): StoredTask[] {
  const paused = [...journal.children].flatMap((node) => node.get(TaskRecords.paused) ?? []);
  return [...(journal.get(GraphRecords.header)?.tasks ?? []), ...paused.sort((a, b) => a.id - b.id)];
}

/** Saves the paused tasks among `tasks`, and returns the others, which belong in the header. */
export function saveTasks(journal: JournalNode, tasks: readonly StoredTask[]): StoredTask[] {
  for (const task of tasks) {
    if (task.waitHash !== undefined) journal.getChild(getTaskNodeName(task)).putIfChanged(TaskRecords.paused, task);
  }
  return tasks.filter(({ waitHash }) => waitHash === undefined);
}

export function getJoinInputKey(target: string, source: string): RecordKey<BufferedJoinInput> {
  return GraphRecords.joinInputs(JSON.stringify([target, source]));
}

export function getTaskRecord<Value>(journal: JournalNode, task: StoredTask, key: RecordKey<Value>): Value | undefined {
  return journal.findChild(getTaskNodeName(task))?.get(key);
}

export function savePausedMessage(journal: JournalNode, task: StoredTask, message: PausedMessage): void {
  journal
    .getChild(getTaskNodeName(task))
    .putIfChanged(TaskRecords.message, message, `the message for "${task.executor}"`);
}

export function createHeaderLabel(tasks: readonly StoredTask[]): ValueLabel {
  return (path) =>
    createMessageLabel(`the message for "${tasks[Number(/^\.tasks\[(\d+)\]/.exec(path)?.[1])]?.executor}"`)(path);
}
