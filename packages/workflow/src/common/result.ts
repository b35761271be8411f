import type { DeliveryStatus, Outcome } from '@spanloom/semconv';
import type { Usage } from './usage.ts';

/** An unanswered `ctx.request`. Pass its `id` to `resume` with the answer. */
export interface PendingRequest {
  /** The key of this request's answer in `resume`. */
  readonly id: string;
  /** The value that the handler passed to `ctx.request`. */
  readonly payload: unknown;
  readonly createdAt: Date;
  /** After this time, the request accepts no answer. */
  readonly deadline?: Date;
}

/** Further fields of a result. `@spanloom/agent` adds its own by declaration merging. */
export interface ResultFields {}

export type DropReason = Extract<DeliveryStatus, `dropped ${string}`>;

/** A message that an edge group did not deliver to one of its targets. */
export interface Dropped {
  /** The id of the edge group. */
  readonly edge: string;
  readonly from: string;
  readonly to: string;
  readonly reason: DropReason;
}

interface Result<Status, Fields> extends ResultFields {
  readonly status: Status;
  readonly runId: string;
  /** `undefined` if telemetry is off. */
  readonly traceId: string | undefined;
  /** The id of the `workflow.run` or `invoke_agent` span. `undefined` if telemetry is off. */
  readonly spanId: string | undefined;
  /** The total of all model calls in the run, including those before a resume. */
  readonly usage: Usage;
  /** The last element of `outputs`. */
  readonly output: Fields extends { output: infer Output } ? Output : undefined;
  /** The messages that the `output` executors sent, in order. */
  readonly outputs: Fields extends { output: infer Output } ? readonly Output[] : undefined;
  /** The requests that a paused run waits for. */
  readonly requests: Status extends 'paused' ? readonly PendingRequest[] : undefined;
  /** The last 100 dropped messages. */
  readonly dropped: Status extends 'no-output' ? readonly Dropped[] : undefined;
  /** Explains why the run has no output. */
  readonly why: Status extends 'no-output' ? string : undefined;
}

/** The result of a run that produced at least one output. */
export type CompletedResult<Output> = Result<'completed', { output: Output }>;
/** The result of a run that waits for answers to its `requests`. */
export type PausedResult = Result<'paused', unknown>;
/** The result of a run in which no message reached an `output` executor. */
export type NoOutputResult = Result<'no-output', unknown>;

/** The result of a run that did not fail, discriminated by `status`. Fields that do not apply are `undefined`. */
export type RunResult<Output> = CompletedResult<Output> | PausedResult | NoOutputResult;

/** An `orphaned` run is one whose lease has expired. An `aborted` run can be resumed, and a `cancelled` run cannot. */
export type RunStatus =
  | 'running'
  | 'orphaned'
  | 'paused'
  | 'completed'
  | 'no-output'
  | 'failed'
  | 'aborted'
  | 'cancelled';

/** The engine uses `Outcome` throughout. Results and stores spell two of its values differently. */
export function toRunStatus(outcome: Outcome): Exclude<RunStatus, 'running' | 'orphaned' | 'cancelled'> {
  return outcome === 'no_output' ? 'no-output' : outcome === 'cancelled' ? 'aborted' : outcome;
}

/** True if a run with this status cannot be resumed. */
export function isFinalStatus(status: RunStatus): boolean {
  return status === 'completed' || status === 'no-output' || status === 'cancelled';
}
