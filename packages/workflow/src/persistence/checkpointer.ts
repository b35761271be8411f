import { createMessageLabel } from '../journal/codec.ts';
import { getTaskNodeName } from '../journal/node-names.ts';
import { FIRST_TASK_ID, type OutgoingMessage, type Task } from '../routing/scheduler-state.ts';
import { MAX_DROPS, type GraphCheckpointer, type GraphRun } from '../runtime/graph-run.ts';
import { hashRequestIds } from '../runtime/request-registry.ts';
import { RUN_INPUT } from '../runtime/run-lifecycle.ts';
import { toStoredWrites } from '../state/stored-writes.ts';
import type { FinishedWrites } from '../state/state-buffer.ts';
import { deleteStateKey, StateWriter } from '../state/state-records.ts';
import { hashRequiredSources } from './compatibility.ts';
import { createHeaderLabel, getJoinInputKey, getTaskRecord, GraphRecords, saveCounts } from './graph-records.ts';
import { savePausedMessage, saveTasks, TaskRecords, type CheckpointHeader, type StoredTask } from './graph-records.ts';
import { restoreGraphRun } from './restore-graph.ts';

/** Writes to the journal what each step of one graph run has changed. */
export class Checkpointer implements GraphCheckpointer {
  readonly #graphRun: GraphRun;
  readonly #stateWriter: StateWriter;
  /** For each join buffer in the journal: its target, and the sources whose inputs are saved. */
  readonly #savedJoins = new Map<ReadonlyMap<string, OutgoingMessage>, { target: string; sources: Set<string> }>();
  #headerText!: string;
  #savedOutputCount: number;
  #savedDropCount: number;

  /** Restores `graphRun` if its journal has a checkpoint. */
  constructor(graphRun: GraphRun) {
    const { journal, graph, scheduler, state } = graphRun;
    const header = journal.get(GraphRecords.header);
    this.#graphRun = graphRun;
    if (header) {
      restoreGraphRun(graphRun, header);
      this.#headerText = journal.buffer!.encode(header);
    } else {
      // The first step's records belong to this executor, even if a deploy changes the graph's start.
      this.#saveHeader([{ id: FIRST_TASK_ID, executor: graph.start }], { isOpening: true });
    }
    this.#stateWriter = new StateWriter(
      journal,
      'state',
      graph.appendOnlyKey,
      header && !header.isOpening ? state : undefined,
    );
    this.#savedOutputCount = graphRun.outputs.length;
    this.#savedDropCount = graphRun.dropCount;
    for (const [id, inputs] of scheduler.joinBuffers) {
      this.#savedJoins.set(inputs, {
        target: graph.topology.getGroup(id).targets[0]!,
        sources: new Set(inputs.keys()),
      });
    }
  }

  saveStep(tasks: readonly Task[], changedKeys: Iterable<string> | undefined): void {
    const { journal, scheduler, state, stepWrites, keyChanges } = this.#graphRun;
    journal.runAtomically(() => {
      const { isOpening } = journal.get(GraphRecords.header)!;
      this.#savePausedTasks(tasks);
      this.#saveHeader(scheduler.queue.map(({ id, executor, message, links }) => ({ id, executor, message, links })));
      this.#stateWriter.save(state, isOpening ? state.keys() : (changedKeys ?? []));
      for (const key of (keyChanges && stepWrites?.written.keys()) ?? []) {
        if (keyChanges!.has(key)) journal.putIfChanged(GraphRecords.keyChanges(key), keyChanges!.get(key)!);
      }
      this.#saveJoinInputs();
      this.#saveOutputsAndDrops();
      for (const key of stepWrites?.settled.keys() ?? []) deleteStateKey(journal, 'settled', key);
      if (journal.hasChildren) for (const task of tasks) if (task.sends) journal.deleteChild(getTaskNodeName(task));
    });
  }

  saveTask(task: Task, writes: FinishedWrites | undefined): void {
    const { journal } = this.#graphRun;
    const { sends = [], silence, executor } = task;
    journal.runAtomically(() => {
      const finished = { sends, writes: toStoredWrites(journal, writes?.saved), ...(silence && { silence }) };
      const label = createMessageLabel(`what "${executor}" sent or wrote`);
      journal.getChild(getTaskNodeName(task)).put(TaskRecords.finished, finished, label);
      if (writes) this.#graphRun.writes.settle(writes.updates);
    });
  }

  saveInitialValue(key: string): void {
    this.#stateWriter.save(this.#graphRun.state, [key]);
  }

  /** Only `toMermaid` reads the stats, so they are saved when the root graph stops, and not at each step. */
  saveStats(): void {
    const { journal, scheduler, stats } = this.#graphRun;
    if (!journal.parent && scheduler.queue.length + scheduler.paused.length > 0) saveCounts(journal, stats);
  }

  /** A handler may have mutated its message before it paused, so the message is decoded from the previous checkpoint. */
  #savePausedTasks(tasks: readonly Task[]): void {
    const { journal } = this.#graphRun;
    let messages: Map<number, unknown> | undefined;
    for (const task of tasks) {
      if (task.sends) continue;
      const { id, executor, links, waitingFor } = task;
      saveTasks(journal, [{ id, executor, links, waitHash: hashRequestIds(waitingFor!) }]);
      if (getTaskRecord(journal, task, TaskRecords.message)) continue;
      if (task.id !== FIRST_TASK_ID) {
        messages ??= new Map(
          (journal.buffer!.codec.decode(this.#headerText) as CheckpointHeader).tasks.map(({ id, message }) => [
            id,
            message,
          ]),
        );
        savePausedMessage(journal, task, { value: messages.get(task.id) });
      } else if (!journal.get(RUN_INPUT)) {
        savePausedMessage(journal, task, { value: task.message, isInput: true });
      }
    }
  }

  #saveHeader(tasks: readonly StoredTask[], extra?: { isOpening: true }): void {
    const { journal, graph, scheduler, epoch, dropCount, deadEnds } = this.#graphRun;
    const { step, nextTask } = scheduler;
    const header = {
      graph: graph.id,
      version: graph.version,
      step,
      epoch,
      nextTask,
      tasks,
      dropCount,
      deadEnds,
      ...extra,
    };
    this.#headerText = journal.buffer!.encode(header, createHeaderLabel(tasks));
    journal.putEncoded(GraphRecords.header, header, this.#headerText);
  }

  #saveJoinInputs(): void {
    const { journal, scheduler, graph } = this.#graphRun;
    if (this.#savedJoins.size + scheduler.joinBuffers.size === 0) return;
    const waiting = new Set<unknown>(scheduler.joinBuffers.values());
    for (const [inputs, { target, sources }] of this.#savedJoins) {
      if (waiting.has(inputs)) continue;
      for (const source of sources) journal.delete(getJoinInputKey(target, source));
      this.#savedJoins.delete(inputs);
    }
    for (const [id, inputs] of scheduler.joinBuffers) {
      const join = graph.topology.getGroup(id);
      const { target, sources } = this.#savedJoins.getOrInsert(inputs, {
        target: join.targets[0]!,
        sources: new Set(),
      });
      if (sources.size === inputs.size) continue;
      for (const [source, send] of inputs) {
        if (sources.has(source)) continue;
        const record = { target, source, send, required: hashRequiredSources(join) };
        journal.put(getJoinInputKey(target, source), record, createMessageLabel(`what "${source}" sent`));
        sources.add(source);
      }
    }
  }

  #saveOutputsAndDrops(): void {
    const { journal, graph, outputs, drops, dropCount } = this.#graphRun;
    for (let index = this.#savedOutputCount; index < outputs.length; index++) {
      journal.put(GraphRecords.outputs(index), { value: outputs[index] }, `the output of "${graph.id}"`);
    }
    for (let number = Math.max(this.#savedDropCount, dropCount - MAX_DROPS); number < dropCount; number++) {
      journal.put(GraphRecords.drops(number % MAX_DROPS), drops[number % MAX_DROPS]!);
    }
    this.#savedOutputCount = outputs.length;
    this.#savedDropCount = dropCount;
  }
}
