// The messages between a scheduler and its workers: plain JSON, in which the application's values are encoded text.
// An orchestration runs the engine until every branch waits for a handler, and returns those handlers as jobs.
// Schedulers store these messages, so the field names must not change.
import type { SpanRef, SpanSpec, SuspendedSpan } from '@spanloom/sink';
import type { RunError } from '../common/errors.ts';
import type { RunSettings } from '../common/options.ts';
import type { RunStatus } from '../common/result.ts';
import type { Usage } from '../common/usage.ts';
import type { Row } from '../persistence/backend.ts';
import type { ChildGroup } from '../runtime/execution.ts';
import type { KeyChange } from '../state/step-writes.ts';

/** A journal's encoded records, by stored key. */
export type EncodedRecords = Record<string, string>;
/** `null` deletes a record. */
export type RecordPatch = Record<string, string | null>;
/** State keys with their encoded values. */
export type EncodedState = [key: string, value: string][];

/** An error as JSON. A scheduler that cannot load the codec creates the kinds `run` and `ours`. */
export type SerializedError =
  | {
      readonly kind: 'run';
      readonly runId: string;
      readonly path: readonly string[];
      readonly cause: SerializedError;
      readonly fields?: Pick<RunError, 'traceId' | 'spanId' | 'usage'>;
    }
  | {
      readonly kind: 'ours';
      readonly code: string;
      readonly message: string;
      readonly safe?: boolean;
      readonly cause?: SerializedError;
    }
  | { readonly kind: 'busy'; readonly message: string; readonly runId?: string | undefined; readonly requests: string }
  | { readonly kind: 'other'; readonly value: string; readonly className?: string; readonly safe?: boolean };

export interface RunSpec {
  readonly runId: string;
  /** The id of the workflow or agent. */
  readonly workflow: string;
  readonly sessionId?: string | undefined;
  /** In bytes. */
  readonly maxPayload: number;
}

/** The settings of a run that every job needs. */
export type JobSettings = Pick<RunSettings, 'userId' | 'sharedSession' | 'attributes' | 'budget'>;

/** A client's request to start or resume a run. */
export interface ClientRequest extends JobSettings, Pick<RunSettings, 'content'> {
  readonly input?: string | undefined;
  readonly answers?: string | undefined;
  readonly answeredBy?: string | undefined;
  /** The client's span. */
  readonly parent?: SpanRef | undefined;
}

export interface OpenSpan extends Pick<SpanSpec, 'operation' | 'target' | 'attributes'> {
  /** Absent if the sink could not suspend the span, and so ended it. */
  readonly suspended?: SuspendedSpan | undefined;
  readonly ref?: SpanRef | undefined;
}
export type OpenSpans = Record<string, OpenSpan>;

/** A run between two orchestrations. */
export interface SavedRun {
  row?: Row | undefined;
  records: EncodedRecords;
  spans: OpenSpans;
  /** A schema rejected an answer. The client that gave it gets this error when the run stops. */
  refusal?: SerializedError | undefined;
}

/** What a scheduler needs to know about a handler. */
export interface JobPolicy {
  /** The executor ids from the root workflow to the handler. */
  readonly place: readonly string[];
  /** The maximum duration of an attempt, in milliseconds. */
  readonly timeout?: number | undefined;
  /** 0 means unlimited. */
  readonly attempts: number;
}

/** The jobs of one executor in a step, or the items of one `forEach`. */
export interface JobGroup extends JobPolicy {
  /** The path of the journal node that holds the nodes of its jobs. */
  readonly path: readonly string[];
  readonly parent?: SpanRef | undefined;
  /** Present for items. */
  readonly items?: ChildGroup | undefined;
}

export interface Job {
  /** The index of its group in the batch. */
  readonly lane: number;
  /** The name of its journal node. */
  readonly name: string;
  readonly task: number;
  readonly message: string;
  readonly links?: readonly SpanRef[] | undefined;
  readonly records?: EncodedRecords | undefined;
}

/** What the jobs of one step share. */
export interface StepSnapshot extends JobSettings {
  /** The path of the graph's journal node. */
  readonly path: readonly string[];
  readonly step: number;
  readonly epoch?: number;
  readonly keyChanges?: readonly (readonly [string, KeyChange])[] | undefined;
  readonly state: EncodedState;
  /** The values that the step's updates build on, where they differ from `state`. */
  readonly settled: EncodedState;
  readonly usage: Usage;
}

/** The jobs of one step of one graph, in the order in which their writes are applied. */
export interface JobBatch {
  readonly setting: StepSnapshot;
  readonly lanes: readonly JobGroup[];
  readonly jobs: readonly Job[];
}

export interface JobInput {
  readonly run: RunSpec;
  readonly setting: StepSnapshot;
  readonly lane: JobGroup;
  readonly job: Job;
  /** It is the first of its batch, so its updates never need a rebase. */
  readonly isFirst: boolean;
  /** The records of an earlier execution, whose update functions were lost with their worker. */
  readonly redo?: RecordPatch | undefined;
}

/** The result of a job, or its checkpoint. */
export interface JobResult {
  readonly outcome: 'completed' | 'paused' | 'failed' | 'cancelled';
  readonly sends?: string | undefined;
  readonly waitingFor?: readonly string[] | undefined;
  readonly error?: SerializedError | undefined;
  readonly refusal?: SerializedError | undefined;
  readonly changes?: RecordPatch | undefined;
  readonly usage?: Usage | undefined;
  readonly hasStartedEffect?: true | undefined;
  readonly set?: EncodedState | undefined;
  readonly updated?: EncodedState | undefined;
  /** Values that it initialised or mutated in place, without writing them. */
  readonly touched?: EncodedState | undefined;
  /** Identifies its update functions, which stay in the worker that ran it. */
  readonly holder?: { readonly worker: string; readonly token: string } | undefined;
  /** In a checkpoint: the open spans, and the number of the next attempt. */
  readonly spans?: OpenSpans | undefined;
  readonly attempt?: number | undefined;
}

/** A job's result as an orchestration receives it. */
export interface JobOutcome extends Pick<
  JobResult,
  'outcome' | 'sends' | 'waitingFor' | 'error' | 'usage' | 'hasStartedEffect'
> {
  readonly lane: number;
  readonly name: string;
  readonly set?: readonly string[] | undefined;
  readonly updated?: readonly string[] | undefined;
}

export interface FinishedBatch {
  /** The `path` of each job group. */
  readonly paths: readonly (readonly string[])[];
  readonly outcomes: readonly JobOutcome[];
  /** The values of the written keys, after the writes of all jobs are applied in order. */
  readonly values: EncodedState;
  readonly touched: EncodedState;
}

/** The only handler that the run waits for. The next orchestration runs it itself, so the step costs one activity. */
export interface InlineJob extends JobPolicy {
  readonly key: string;
}

export interface OrchestrationInput {
  readonly run: RunSpec;
  readonly saved: SavedRun;
  readonly opening?: ClientRequest | undefined;
  readonly lone?: InlineJob | undefined;
  readonly finished: readonly FinishedBatch[];
  /** The journal paths of the graphs whose batches are still running, and the size of those batches. */
  readonly busy: { readonly paths: readonly (readonly string[])[]; readonly bytes: number };
  /** Stops the run with this error. The code `cancelled` is not a failure. */
  readonly halt?: SerializedError | undefined;
}

export interface OrchestrationCheckpoint {
  readonly row?: Row | undefined;
  readonly changes: RecordPatch;
  readonly spans?: OpenSpans | undefined;
  readonly attempt?: number | undefined;
}

/** How a run stopped. */
export interface RunStop {
  readonly status: Exclude<RunStatus, 'running' | 'orphaned'>;
  /** The encoded `RunResult`. */
  readonly result?: string | undefined;
  readonly error?: SerializedError | undefined;
  /** The earliest deadline of a paused run. */
  readonly wakeAt?: number | undefined;
  /** The run's span, for a score. */
  readonly span?: SpanRef | undefined;
  /** A session rejected the run before its first effect, so nothing of it is kept. */
  readonly isDiscarded?: boolean | undefined;
}

export interface OrchestrationResult extends OrchestrationCheckpoint {
  readonly batches?: readonly JobBatch[] | undefined;
  readonly lone?: InlineJob | undefined;
  readonly stop?: RunStop | undefined;
  readonly refusal?: SerializedError | undefined;
  /** The request was rejected before the run continued, and `stop` holds the reason. */
  readonly isRefused?: boolean | undefined;
}

export interface RunStatusInfo {
  readonly workflow: string;
  /** Absent while the run is running. */
  readonly stop?: RunStop | undefined;
}

/** Asks the scheduler to run the activity again after `delay`, on any worker, from `checkpoint`. */
export interface RetryRequest<Checkpoint> {
  readonly again: { readonly checkpoint: Checkpoint; readonly delay: number; readonly reason: string };
}
