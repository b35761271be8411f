import type { RunSummary, Score, Span, SpanState } from '../trace/types.ts';

export type StepKind = 'function' | 'workflow' | 'agent' | 'forEach' | 'subgraph' | 'tool' | 'model';

/**
 * Without a span, a step is `pending` while the run has not ended, `unknown` if it may have run in a part of the trace
 * that is missing, and otherwise `skipped`.
 */
export type StepState = Exclude<SpanState, 'no_output'> | 'skipped' | 'pending' | 'unknown';

export interface Step {
  id: string;
  kind: StepKind;
  state: StepState;
  /** One span per execution, in start order. */
  spanIds: string[];
  /** The execution that gave the step its state, or else the last one. */
  mainSpanId?: string;
  /** The start time of that execution, if it is running. */
  runningSince?: number;
  /** The number of executions. A paused execution and its resume count as one. */
  count: number;
  failures: number;
  /** The time in ms during which at least one execution was running. */
  duration: number;
  /** The duration of the slowest execution. */
  maxDuration: number;
  /** The reason why the step did not run, as a sentence. */
  why?: string;
  /** The upstream step with the root cause, if this one was skipped only because that one was. */
  blockedBy?: string;
  /** The nested graph, aggregated over all executions. */
  graph?: Graph;
}

export interface Edge {
  source: string;
  target: string;
  group?: string;
  kind: 'single' | 'fanOut' | 'switch' | 'join';
  /** The names of its conditions and cases. Like `selector`, it is `''` for an unnamed function. */
  condition?: string;
  /** For a switch: the names of the cases that lead to the target. */
  cases?: string[];
  selector?: string;
  otherwise?: boolean;
  optional?: boolean;
  /** The message count by delivery status. Empty if no message was routed over this edge. */
  statuses: Record<string, number>;
  /** A switch or selector, and no condition, kept a message from the target. */
  unselected?: boolean;
  /** The first few distinct reasons why a message was not delivered, as clauses. */
  causes: string[];
  /** The type of the error that routing raised on this edge. */
  error?: string;
}

export interface Graph {
  /** `observed`: no definition is available, so the graph contains only what ran. */
  source: 'definition' | 'observed';
  steps: Step[];
  edges: Edge[];
}

export interface RunView {
  summary: RunSummary;
  spans: Span[];
  graph: Graph;
  scores: Score[];
  /** The `forEach` items that have their own traces. */
  linkedItems: RunSummary[];
}
