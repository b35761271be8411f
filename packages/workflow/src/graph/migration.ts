import type { MaybePromise } from '../common/coroutine.ts';

/** A message that an executor has not finished handling, or whose step is not committed. */
export interface SavedTask {
  executor: string;
  message: unknown;
  /** The messages that the handler sent, if it has finished. */
  readonly sent: readonly { message: unknown; target?: string | undefined }[];
}

/** A message that a join has buffered. */
export interface SavedArrival {
  source: string;
  target: string;
  message: unknown;
}

/** The checkpoint of one graph in a run. Mutate it in place. Removing a task or a join input discards it. */
export interface SavedGraph {
  /** The id of the workflow or strategy. */
  readonly id: string;
  /** The graph's `version` when the checkpoint was saved. */
  readonly version: number | undefined;
  tasks: SavedTask[];
  joins: SavedArrival[];
  readonly state: Map<string, unknown>;
}

/** Migrates a checkpoint that another version saved. Called on each resume for each saved graph, outermost first. */
export type Migrate = (saved: SavedGraph) => MaybePromise<void>;
