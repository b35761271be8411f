import type { ExecutionStats } from '../graph/execution-stats.ts';
import type { Graph } from '../graph/graph.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { defineLocalKey, type LocalKey } from '../journal/record-key.ts';
import { createSchedulerState, type Drop, type SchedulerState, type Task } from '../routing/scheduler-state.ts';
import type { FinishedWrites } from '../state/state-buffer.ts';
import { StepWrites, type KeyChange } from '../state/step-writes.ts';

export const MAX_DROPS = 100;

/** What running a graph returns, as plain data. */
export interface GraphResult {
  readonly outputs: readonly unknown[];
  readonly state: ReadonlyMap<string, unknown>;
  /** The ids of the requests that the graph waits for. Empty unless it is paused. */
  readonly waitingFor: readonly string[];
  /** A driver will continue the graph later. */
  readonly isSuspended?: boolean;
}

/** Writes the progress of one graph run to its journal. */
export interface GraphCheckpointer {
  /** Saves a committed step. */
  saveStep(tasks: readonly Task[], changedKeys: Iterable<string> | undefined): void;
  /** Saves a finished task before its step is committed, so that an interruption does not repeat it. */
  saveTask(task: Task, writes: FinishedWrites | undefined): void;
  /** Saves the initial value of a key, which may be random, so that a replay reads the same one. */
  saveInitialValue(key: string): void;
  saveStats(): void;
}

/** Set on a graph's journal node, so that a retry of the executor that runs the graph continues from its last step. */
export const GRAPH_RUN: LocalKey<GraphRun> = defineLocalKey('graphRun');

/** The mutable state of one run of one graph. */
export class GraphRun {
  readonly graph: Graph;
  readonly journal: JournalNode;
  readonly scheduler: SchedulerState;
  readonly state: Map<string, unknown>;
  epoch = 0;
  /** Present after a key was changed while a task was paused. */
  keyChanges: Map<string, KeyChange> | undefined;
  readonly outputs: unknown[] = [];
  /** A ring buffer: drop number n is at index n % MAX_DROPS. */
  readonly drops: Drop[] = [];
  dropCount = 0;
  deadEnds: string[] = [];
  stats: ExecutionStats = { ran: new Map(), arrows: new Map(), paused: [], failed: undefined };
  /** Present if the run has a store. */
  checkpointer: GraphCheckpointer | undefined;
  /** Present after a handler of the current step has used the state. */
  stepWrites: StepWrites | undefined;
  /** A step failed in the middle of its commit, so only the stored checkpoint is consistent. */
  commitFailure: { readonly error: unknown } | undefined;

  constructor(graph: Graph, journal: JournalNode, input: unknown, state: Map<string, unknown> = new Map()) {
    this.graph = graph;
    this.journal = journal;
    this.scheduler = createSchedulerState(graph.start, input);
    this.state = state;
  }

  get writes(): StepWrites {
    return (this.stepWrites ??= new StepWrites(this));
  }

  /** The dropped messages, oldest first. */
  get dropped(): Drop[] {
    const oldestIndex = this.dropCount > MAX_DROPS ? this.dropCount % MAX_DROPS : 0;
    return [...this.drops.slice(oldestIndex), ...this.drops.slice(0, oldestIndex)];
  }

  addDrop(dropped: Drop): void {
    this.drops[this.dropCount++ % MAX_DROPS] = dropped;
  }

  saveInitialValue(key: string): void {
    (this.writes.initializedKeys ??= new Set()).add(key);
    if (this.checkpointer) this.checkpointer.saveInitialValue(key);
    else if (this.journal.buffer) (this.writes.unsavedInitialKeys ??= new Set()).add(key);
  }

  /** Makes the changes of the current step visible to the next one. */
  commitState(changes: ReadonlyMap<string, unknown> | undefined): void {
    if (changes && this.scheduler.paused.length > 0)
      this.writes.recordKeyChanges(changes, (this.keyChanges ??= new Map()));
    for (const [key, value] of changes ?? []) this.state.set(key, value);
    this.epoch++;
  }

  toResult(): GraphResult {
    const waitingFor = this.scheduler.paused.flatMap((task) => task.waitingFor ?? []);
    return {
      outputs: this.outputs,
      state: this.state,
      waitingFor: waitingFor.length > 1 ? [...new Set(waitingFor)] : waitingFor,
    };
  }
}
