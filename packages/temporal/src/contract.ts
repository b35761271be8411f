import type { Usage } from '@spanloom/workflow';
import type { ClientRequest, EncodedState, FinishedBatch, Grant, InlineJob } from '@spanloom/workflow/scheduler';
import type { JobBatch, JobInput, JobResult, OrchestrationCheckpoint } from '@spanloom/workflow/scheduler';
import type { OrchestrationInput, OrchestrationResult, RunSpec, RunStop } from '@spanloom/workflow/scheduler';
import type { SavedRun, SerializedError, Spending } from '@spanloom/workflow/scheduler';

// The contract between the client, the workflow and the activities. Histories store these names and fields.

/** The version of `RunState` and of all that it holds. */
export const FORMAT = 2;

export const WORKFLOW_TYPE = 'spanloom';
export const CHUNK_WORKFLOW_TYPE = 'spanloomChunk';
export const LATE_RESULT_WORKFLOW_TYPE = 'spanloomLateResult';

export const HEARTBEATS_PER_LEASE = 3;

/** Temporal rejects more than 2,000 pending activities in a workflow. */
export const MAX_RUNNING_JOBS = 500;

/** The size above which the long texts of one message are moved to chunks. A payload must hold several messages. */
export const getMessageLimit = ({ maxPayload }: RunSpec): number => maxPayload / 4;

/**
 * The size above which an activity's heartbeat details are moved to chunks, if it is one of `concurrency` when it starts.
 * By default, those of all jobs total at most 3 MB. Temporal allows 8 MiB, and a `describe` response 4 MB.
 */
export function getCheckpointLimit({ maxPayload }: RunSpec, concurrency: number): number {
  return maxPayload / Math.min(8 * concurrency, MAX_RUNNING_JOBS);
}

export const MessageNames = {
  /** An update that waits for a segment to end. */
  wait: 'spanloom.wait',
  /** An update that passes answers, and also waits. */
  resume: 'spanloom.resume',
  /** A signal that stops a segment, and leaves the run resumable. */
  abort: 'spanloom.abort',
  /** A query for the run's status. */
  inspect: 'spanloom.inspect',
  /** A signal with a job's `BudgetReport`, and the query for its `BudgetStatus`. */
  reportBudget: 'spanloom.reportBudget',
  inspectBudget: 'spanloom.inspectBudget',
  /** A signal with a `LateResultStatus`, to the workflow that relays it. */
  reportLateResult: 'spanloom.reportLateResult',
} as const;

/** The failure type of a run that can be resumed. Its only detail is the `RunState`. */
export const RUN_FAILURE = 'SpanloomRunFailure';

/** The failure type of a rejected update. Its only detail is a `SerializedError`. */
export const REJECTION_FAILURE = 'SpanloomRefusal';

/** The failure type with which an activity requests another attempt. */
export const RETRY_FAILURE = 'SpanloomRetry';

export interface JobRequest extends JobInput {
  /** The number of running jobs, with this one. */
  readonly concurrency?: number | undefined;
  /** Present if the run has a budget. */
  readonly budgetAccount?: number | undefined;
}

/** A checkpoint, or a reference to earlier details with what has changed since. */
export type CheckpointDetails<Checkpoint = JobResult | OrchestrationCheckpoint> =
  | Checkpoint
  | { readonly base: string; readonly next?: Checkpoint; readonly revertedKeys?: readonly string[] };

export interface Activities {
  readonly spanloomTurn: (input: OrchestrationInput) => Promise<OrchestrationResult>;
  readonly spanloomJob: (input: JobRequest) => Promise<JobResult>;
  /** The checkpoints of the run's activities that wait for another attempt. Version 0.1 passes no `run`. */
  readonly spanloomCheckpoints: (run?: RunSpec) => Promise<[activityId: string, details: CheckpointDetails][]>;
  readonly spanloomLoadCheckpoint: (
    run: RunSpec,
    details: CheckpointDetails,
  ) => Promise<JobResult | OrchestrationCheckpoint>;
  /** Returns a reference for each text. */
  readonly spanloomStoreTexts: (run: RunSpec, texts: readonly string[]) => Promise<string[]>;
  /** Copies the unfinished turns of a cancelled run to their sessions. */
  readonly spanloomSaveTurns: (run: RunSpec, saved: SavedRun) => Promise<void>;
  /** True if the run is open, or can be resumed. */
  readonly spanloomIsRunLive: (runId: string) => Promise<boolean>;
}

/** The model calls of one attempt of a job. Each report replaces those with a lower `attempt` or `sequence`. */
export interface BudgetReport {
  readonly account: number;
  readonly attempt: number;
  readonly sequence: number;
  /** The ids of the calls that wait for a permit, or hold one. */
  readonly openCalls: readonly number[];
  readonly total?: Usage | undefined;
  readonly endedCall?: Usage | undefined;
}

export interface BudgetStatus extends Grant {
  /** The attempt whose calls are in `grantedCalls`. */
  readonly attempt: number | undefined;
  readonly grantedCalls: readonly number[];
  /** The history has no room for more reports, so every call may start. */
  readonly isClosed: boolean;
}

/** With neither field, the effect has failed, or its worker has died. */
export interface LateResultStatus {
  readonly isPending?: boolean | undefined;
  readonly result?: string | undefined;
}

/** These run on each worker's own task queue. */
export interface RebaseActivities {
  /** `null` if the worker no longer has the updates. */
  readonly spanloomRebase: (
    token: string,
    before: EncodedState,
    run?: RunSpec,
  ) => Promise<Pick<JobResult, 'updated' | 'error'> | null>;
}

/** A batch whose jobs are running. */
export interface OpenBatch extends Omit<JobBatch, 'jobs'> {
  /** A job and its result become `null` when they are merged into `outcomes`. */
  readonly jobs: (JobBatch['jobs'][number] | null)[];
  readonly results: (JobResult | null)[];
  readonly outcomes: FinishedBatch['outcomes'][number][];
  values: EncodedState;
  touched: EncodedState;
}

/** The workflow's argument: the whole state of a run. A segment lasts from a start or a resume to the next stop. */
export interface RunState {
  readonly format: number;
  readonly run: RunSpec;
  /** The heartbeat timeout. */
  readonly lease: number;
  /** The root is not a container, so it runs entirely in one orchestration. */
  readonly isAgent: boolean;
  saved: SavedRun;
  /** The numbers of the current segment and of the last one that ended. They are equal while the run is stopped. */
  leg: number;
  endedLeg: number;
  /** The input of the next orchestration. */
  opening?: ClientRequest | undefined;
  lone?: InlineJob | undefined;
  halt?: SerializedError | undefined;
  /** A deadline started the segment, and not a client. */
  wasWoken?: boolean | undefined;
  batches: OpenBatch[];
  /** Results that no orchestration has received yet. */
  finished: FinishedBatch[];
  /** The run's usage without that of its running jobs, while it has a budget and open batches. */
  spent?: Spending | undefined;
  stop?: RunStop | undefined;
  /** Why the last segment's answers were rejected. */
  refusal?: SerializedError | undefined;
}

export interface Resumption {
  readonly workflow: string;
  readonly opening: ClientRequest;
}

/** How a segment ended. If `stop` is absent, the run has continued as new, and the client must ask again. */
export interface SegmentReport {
  readonly workflow: string;
  readonly leg: number;
  readonly stop?: RunStop | undefined;
  readonly refusal?: SerializedError | undefined;
  /** In the response to a query: the workflow is about to close. */
  readonly isEnding?: boolean | undefined;
}

export function createReport({ run, leg, endedLeg, stop, refusal }: RunState, segment: number = leg): SegmentReport {
  const { workflow } = run;
  return endedLeg >= segment ? { workflow, leg: segment, stop, refusal } : { workflow, leg: segment };
}
