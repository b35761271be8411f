import { copyData, isSameData } from '../common/plain-data.ts';
import { deleteSavedReads } from '../state/read-log.ts';
import type { Graph } from '../graph/graph.ts';
import type { Migrate, SavedArrival, SavedGraph, SavedTask } from '../graph/migration.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { getTaskNodeName } from '../journal/node-names.ts';
import { FIRST_TASK_ID } from '../routing/scheduler-state.ts';
import { RUN_INPUT } from '../runtime/run-lifecycle.ts';
import { loadState, replaceState } from '../state/state-records.ts';
import { createHeaderLabel, getJoinInputKey, getTaskRecord, GraphRecords, savePausedMessage } from './graph-records.ts';
import { loadTasks, saveTasks, TaskRecords, type BufferedJoinInput, type StoredTask } from './graph-records.ts';

/** Passes a graph's checkpoint to the `migrate` hooks, and writes their changes to the journal. */
export async function migrateGraph(journal: JournalNode, graph: Graph, hooks: Iterable<Migrate>): Promise<void> {
  const header = journal.get(GraphRecords.header)!;
  const { codec } = journal.buffer!;
  const tasks = new Map<SavedTask, StoredTask>();
  const storedTasks = loadTasks(journal);
  for (const task of storedTasks) {
    const sent = getTaskRecord(journal, task, TaskRecords.finished)?.sends ?? [];
    tasks.set({ executor: task.executor, message: copyData(getTaskMessage(journal, task), codec), sent }, task);
  }
  const joinInputs = new Map<SavedArrival, BufferedJoinInput>();
  for (const input of journal.getAll(GraphRecords.joinInputs).values()) {
    joinInputs.set({ source: input.source, target: input.target, message: input.send.message }, input);
  }
  const firstTask = [...tasks].find(([, { id }]) => id === FIRST_TASK_ID)?.[0];
  const inputText = firstTask && journal.buffer!.encode(firstTask.message);
  const previousState = loadState(journal);
  const state = new Map(Array.from(previousState, ([key, value]) => [key, copyData(value, codec)]));
  const { graph: id, version } = header;
  const saved: SavedGraph = { id, version, tasks: [...tasks.keys()], joins: [...joinInputs.keys()], state };
  for (const migrate of hooks) await migrate(saved);

  let { nextTask } = header;
  const migratedTasks = saved.tasks.map((task): StoredTask => {
    const { executor, message } = task;
    const stored = { ...(tasks.get(task) ?? { id: nextTask++ }), executor };
    if (task !== firstTask && !getTaskRecord(journal, stored, TaskRecords.message)) return { ...stored, message };
    // An unchanged input still comes from the graph's caller, whose own message the hooks may have changed.
    if (task !== firstTask || journal.buffer!.encode(message) !== inputText)
      savePausedMessage(journal, stored, { value: message });
    return stored;
  });
  const keptIds = new Set(migratedTasks.map((task) => task.id));
  for (const task of storedTasks) {
    const finished = getTaskRecord(journal, task, TaskRecords.finished);
    if (!keptIds.has(task.id)) journal.deleteChild(getTaskNodeName(task));
    else if (finished) journal.getChild(getTaskNodeName(task)).put(TaskRecords.finished, finished);
  }
  const queued = saveTasks(journal, migratedTasks);
  journal.put(
    GraphRecords.header,
    { ...header, version: graph.version, nextTask, tasks: queued },
    createHeaderLabel(queued),
  );

  for (const { target, source } of joinInputs.values()) journal.delete(getJoinInputKey(target, source));
  for (const input of saved.joins) {
    const { target, source, message } = input;
    const previous = joinInputs.get(input);
    journal.put(getJoinInputKey(target, source), { ...previous, target, source, send: { ...previous?.send, message } });
  }

  const keys = new Set([...previousState.keys(), ...state.keys()]);
  const changedKeys = new Set(
    keys.values().filter((key) => !isSameData(previousState.get(key), state.get(key), codec)),
  );
  if (changedKeys.size > 0) replaceState(journal, state);
  deleteSavedReads(
    journal.listSubtree((node) => !node.get(GraphRecords.header)),
    changedKeys,
  );
}

function getTaskMessage(journal: JournalNode, task: StoredTask): unknown {
  const record =
    getTaskRecord(journal, task, TaskRecords.message) ?? (task.id === FIRST_TASK_ID && journal.get(RUN_INPUT));
  return record ? record.value : task.message;
}
