import type { Outcome } from '@spanloom/semconv';
import type { SpanRef } from '@spanloom/sink';
import type { PendingRequest } from '../common/result.ts';
import type { Usage } from '../common/usage.ts';
import type { GraphNodeDefinition } from '../graph/graph.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import type { CancellationScope } from './cancellation-scope.ts';
import type { LateResults } from './late-results.ts';
import type { GraphCheckpointer, GraphRun } from './graph-run.ts';

/** All that the runtime knows about storage. One instance serves one run in one process. */
export interface Persistence {
  /** The root of the run's journal. */
  readonly journal: JournalNode;
  /** A child that updated the state may have to run again to recover its update functions, so its records are kept. */
  readonly mayReplayUpdates: boolean;
  readonly lateResults: LateResults;
  /** Takes ownership of the run, or rejects with `conflict`. `onFailure` is called if the run can no longer be saved. */
  acquireLease(onFailure: (error: unknown) => void): Promise<void>;
  /** Stores the run's first span, which each resume continues. Later calls have no effect. */
  setRootSpan(span: SpanRef): void;
  /** Returns a promise to await before an effect if a flush must precede it, or if the lease may have expired. */
  prepareEffect(): Promise<void> | undefined;
  /** Starts a flush for which `prepareEffect` waits. */
  flushBeforeNextEffect(): void;
  /** Resolves when all the journal's changes so far are durable. */
  flush(): Promise<void>;
  /** Flushes in the next iteration of the event loop, when the step's checkpoint has often made it unnecessary. */
  scheduleFlush(): void;
  /** Stores how the run ended, and gives up ownership. Does nothing if the lease was not acquired. */
  releaseLease(end: RunEnd): Promise<void>;
  /** Called last. The changes that are not stored yet, and late results, are written in the background. */
  close(): void;
  /** Restores a new `graphRun` from its checkpoint, if it has one. */
  openGraph(graphRun: GraphRun): GraphCheckpointer;
  /** Migrates a child whose executor was unknown when the run was resumed. */
  migrateChild(definition: GraphNodeDefinition, journal: JournalNode): Promise<void> | undefined;
  /** Acquires a stored session for one turn. Returns `undefined` if there is nowhere to store sessions. */
  openSession(request: SessionRequest): Promise<SessionTurn> | undefined;
}

export interface RunEnd {
  readonly outcome: Outcome;
  readonly error: unknown;
  readonly outputs: readonly unknown[] | undefined;
  readonly requests: readonly PendingRequest[];
  readonly usage: Usage;
  /** A new run was rejected before its first effect, so nothing of it is kept. */
  readonly isRejected: boolean;
}

/** Decides when a runnable has a session, and what the session keeps of a turn whose process died. */
export interface SessionStrategy {
  /** With a store and a `sessionId`, every run is a turn of that session, even outside `session()`. */
  readonly appliesToEveryRun?: boolean;
  /** A state key that holds an array. Each commit moves its items to the session's archive, which turns do not load. */
  readonly archiveKey?: string;
  /** Returns the state keys that the session takes from an abandoned turn. `undefined` discards the turn. */
  readonly recoverTurn?: (
    turn: AbandonedTurn,
    sessionState: ReadonlyMap<string, unknown>,
  ) => ReadonlyMap<string, unknown> | undefined;
}

/** What a turn had saved when its run was cancelled, or its process died. */
export interface AbandonedTurn {
  readonly runId: string;
  /** Present if the turn was the root of its run. */
  readonly input: unknown;
  /** The graph's last committed state. The append-only key has the items of the innermost graph that extends it. */
  readonly state: ReadonlyMap<string, unknown>;
  /** The recorded results of the effects and children of that graph's unfinished handlers. */
  readonly results: readonly unknown[];
  /** The requests for which those handlers, or their direct children, were waiting. */
  readonly requests: readonly PendingRequest[];
}

export interface SessionRequest {
  readonly runId: string;
  readonly sessionId: string;
  readonly userId: string | undefined;
  readonly sharedSession: boolean | undefined;
  readonly definition: GraphNodeDefinition;
  readonly strategy: SessionStrategy;
  /** The node of the graph that takes the turn. */
  readonly journal: JournalNode;
  readonly scope: CancellationScope;
}

/** Names the first `length` items of a session's append-only `key`. They stay readable while a recording has it. */
export interface ItemsPin {
  /** The id of the session's row. */
  readonly rowId: string;
  readonly key: string;
  /** Changes when the session replaces an item that is pinned. */
  readonly generation: string;
  readonly length: number;
}

/** Exclusive access to a session's state for one turn. */
export interface SessionTurn {
  readonly state: Map<string, unknown>;
  /** In a recorded run: the items that `state` starts with. */
  readonly pin?: ItemsPin | undefined;
  /** Ends the turn. Without `state`, the session is unchanged. It is not called for a paused turn. */
  commit(state: ReadonlyMap<string, unknown> | undefined, isFinished: boolean): Promise<void>;
  /** Called last, whatever the outcome. */
  close(): void;
}
