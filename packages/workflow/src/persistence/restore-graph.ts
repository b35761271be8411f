import { getTaskNodeName } from '../journal/node-names.ts';
import { findOpenWait } from '../runtime/request-registry.ts';
import { FIRST_TASK_ID, type Task } from '../routing/scheduler-state.ts';
import type { GraphRun } from '../runtime/graph-run.ts';
import { fromStoredWrites } from '../state/stored-writes.ts';
import { toTaskWrites } from '../state/state-buffer.ts';
import { loadState } from '../state/state-records.ts';
import { StepWrites } from '../state/step-writes.ts';
import { findIncompatibilities, findJoin, throwIfIncompatible } from './compatibility.ts';
import { getTaskRecord, GraphRecords, loadTasks, TaskRecords, type CheckpointHeader } from './graph-records.ts';

/** Restores a new graph run from its checkpoint, and from the tasks that finished after it. */
export function restoreGraphRun(graphRun: GraphRun, header: CheckpointHeader): void {
  const { graph, journal, scheduler, state } = graphRun;
  throwIfIncompatible(graph.id, findIncompatibilities(graph, journal));

  if (!header.isOpening) state.clear();
  for (const [key, value] of loadState(journal)) state.set(key, value);
  const settled = loadState(journal, 'settled');
  if (settled.size > 0) graphRun.stepWrites = new StepWrites(graphRun, settled);
  graphRun.epoch = header.epoch ?? 0;
  graphRun.keyChanges = journal.getAll(GraphRecords.keyChanges);

  const input = scheduler.queue.pop()!.message;
  scheduler.step = header.step;
  scheduler.nextTask = header.nextTask;
  for (const { waitHash, ...stored } of loadTasks(journal)) {
    const paused = getTaskRecord(journal, stored, TaskRecords.message);
    const message = paused && !paused.isInput ? paused.value : stored.id === FIRST_TASK_ID ? input : stored.message;
    const finished = getTaskRecord(journal, stored, TaskRecords.finished);
    const task: Task = {
      ...stored,
      message,
      sends: finished?.sends,
      ...(finished?.silence && { silence: finished.silence }),
    };
    // A task that was paused at the checkpoint may have finished since. It is queued again in its original order.
    if (waitHash && !finished) task.waitingFor = findOpenWait(journal.getChild(getTaskNodeName(task)), waitHash);
    (waitHash ? scheduler.paused : scheduler.queue).push(task);
    if (finished?.writes) graphRun.writes.accept(toTaskWrites(fromStoredWrites(journal, finished.writes), task));
  }
  for (const { target, source, send } of journal.getAll(GraphRecords.joinInputs).values()) {
    scheduler.joinBuffers.getOrInsert(findJoin(graph, source, target)!.id, new Map()).set(source, send);
  }

  for (const [index, { value }] of journal.getAll(GraphRecords.outputs)) graphRun.outputs[Number(index)] = value;
  for (const [index, dropped] of journal.getAll(GraphRecords.drops)) graphRun.drops[Number(index)] = dropped;
  graphRun.dropCount = header.dropCount;
  graphRun.deadEnds = header.deadEnds;
  graphRun.stats = {
    ...graphRun.stats,
    ran: journal.getAll(GraphRecords.ran),
    arrows: journal.getAll(GraphRecords.arrows),
  };
}
