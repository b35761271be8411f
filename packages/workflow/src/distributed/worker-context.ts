import type { Attributes, TelemetrySink } from '@spanloom/sink';
import type { MaybePromise } from '../common/coroutine.ts';
import type { RunContext } from '../common/options.ts';
import type { Usage } from '../common/usage.ts';
import type { Codecs } from '../journal/codec.ts';
import type { Store } from '../persistence/store.ts';
import type { RunnableDefinition } from '../runtime/runnable.ts';
import type { EncodedState, JobResult, RunStatusInfo, SavedRun } from './protocol.ts';

/** Identifies the run for which a worker creates a `context`. */
export interface RunIdentity {
  readonly runId: string;
  /** The id of the workflow or agent. */
  readonly workflow: string;
  readonly sessionId: string | undefined;
  readonly userId: string | undefined;
  readonly attributes: Attributes | undefined;
}

/** Applies a job's updates to other values than those that it started with. */
export type Rebase = (values: EncodedState) => Pick<JobResult, 'updated' | 'error'>;

/** The configuration of a worker process. */
export interface WorkerContext {
  readonly runnables: ReadonlyMap<string, RunnableDefinition>;
  readonly telemetry: TelemetrySink | undefined;
  readonly codecs: Codecs | undefined;
  /** Holds sessions. The scheduler holds the runs. */
  readonly sessionStore: Store | undefined;
  createContext(run: RunIdentity): MaybePromise<RunContext | undefined>;
  /** Keeps a job's update functions until the scheduler asks for a rebase. */
  retainUpdates(rebase: Rebase): Promise<NonNullable<JobResult['holder']>>;
}

/** The scheduler's other runs, which may hold a session. */
export interface RunDirectory {
  findRun(runId: string): Promise<RunStatusInfo | undefined>;
  /** Returns the records of a run that has failed or was aborted. */
  readRun(runId: string): Promise<SavedRun | undefined>;
  /** Waits for a run that is about to end. Resolves with `false` at once if it continues. */
  waitIfEnding(runId: string): Promise<boolean>;
}

/** Relays the encoded result of an operation that outlives its activity. `undefined` means that it has none. */
export interface LateResultRelay {
  /** Returns the id for `subscribe`. The relay continues after this activity has ended. */
  publish(result: Promise<string | undefined>): Promise<string>;
  /** `result` resolves with `undefined` if the publisher has died, and rejects if this activity ends first. */
  subscribe(id: string): Promise<{ readonly result: Promise<string | undefined> }>;
}

/** An amount of a budget. */
export interface Spending {
  readonly tokens: number;
  readonly cost: number;
}

/** The scheduler's permission for one model call. */
export interface Grant {
  /** The run's total, without the job that asked. */
  readonly spentByOthers: Spending;
  /** A call of another job that makes the budget unenforceable. */
  readonly uncountedCall?: Usage | undefined;
}

/** A run's budget, which the scheduler shares among the jobs that run concurrently. */
export interface SharedBudget {
  /** `jobTotal` is the job's usage so far. Call `release` when the model call has ended, or will not be made. */
  requestPermit(jobTotal: Usage): {
    readonly granted: Promise<Grant>;
    release(jobTotal: Usage, call: Usage | undefined): void;
  };
}

/** A worker's lease on one attempt of an activity, which is an orchestration or a job. */
export interface ActivityLease<Checkpoint> {
  /** The last checkpoint of the earlier attempts. */
  readonly checkpoint: Checkpoint | undefined;
  /** `false` while the scheduler would offer the activity to another worker, possibly of another version. */
  readonly isLastOffer: boolean;
  /** The run asks the activity to stop. */
  readonly cancelled: AbortSignal;
  /** The activity must continue on another worker. */
  readonly revoked: AbortSignal;
  /** Resolves when the checkpoint is durable. Rejects if the activity was given to another worker. */
  saveCheckpoint(checkpoint: Checkpoint): Promise<void>;
  /** Rejects if the activity was given to another worker. It makes no request unless this process has stalled. */
  ensureLease(): Promise<void>;
  readonly runs: RunDirectory;
  readonly lateResults: LateResultRelay;
  /** Present for a job of a run that has a budget. */
  readonly budget?: SharedBudget | undefined;
}
