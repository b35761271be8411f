// The entries of a recording. Their field names are stored, in a run's journal and in the JSON of `getRecording`.
import type { Answers } from '../common/options.ts';
import type { RunStatus } from '../common/result.ts';
import type { Budget, Usage } from '../common/usage.ts';
import type { ExternalCall } from '../runtime/interceptor.ts';
import type { FieldsDelta } from './fields-delta.ts';
import type { RecordedWrites } from './recorded-writes.ts';

/** The version of the JSON of a recording. */
export const RECORDING_FORMAT = 1;

/** A run as plain JSON: all that it took from outside, and all that it returned. It contains your users' data. */
export interface Recording {
  readonly format: number;
  /** The id of the workflow or agent. */
  readonly workflow: string;
  readonly runId: string;
  readonly sessionId?: string;
  readonly userId?: string;
  readonly status: RunStatus;
  readonly entries: readonly unknown[];
}

export interface Location {
  /** Identifies the execution, whatever the timing. */
  readonly position: string;
  /** The executor ids from the root to the execution. */
  readonly path: readonly string[];
  /** A replay does not reach it, because it is inside another call, or does not need it. */
  readonly isIgnored?: true;
}

export type CallOutcome =
  | { readonly value: unknown; readonly writes?: RecordedWrites }
  | { readonly error: unknown; readonly writes?: RecordedWrites }
  /** The call did not end. `scopeDepth` leads from its attempt's scope to the one that timed out. */
  | { readonly timeout: unknown; readonly scopeDepth: number }
  /** The call paused, because its body made these requests. */
  | { readonly requests: readonly Pick<RequestEntry, 'key' | 'payload'>[] }
  | { readonly isInterrupted: true };

export interface CallEntry extends Location {
  readonly type: ExternalCall['kind'];
  readonly key: string;
  /** When it settled, among all the calls of the run. */
  readonly order: number;
  readonly input?: FieldsDelta;
  readonly outcome: CallOutcome;
  readonly usage?: readonly Usage[];
}

export interface RequestEntry extends Location {
  readonly type: 'request';
  readonly id: string;
  readonly key: string;
  readonly payload: unknown;
}

/** The `key` of a `ChildEntry` for the failure of the handler itself. A child's key has a prefix. */
export const HANDLER_KEY = 'handler';

/** The end of a `ctx.run` child, whose order among the run's calls a replay must keep. */
export interface ChildEntry extends Location {
  readonly type: 'child';
  readonly key: string;
  readonly order: number;
  readonly hasFailed: boolean;
}

/** How a run stopped. */
export interface RecordedStop {
  readonly status: RunStatus;
  readonly outputs?: readonly unknown[];
  readonly error?: { readonly type: string; readonly message: string };
}

export type Entry =
  | CallEntry
  | RequestEntry
  | ChildEntry
  | { readonly type: 'start'; readonly value: unknown; readonly inSession: boolean; readonly budget?: Budget }
  | { readonly type: 'resume'; readonly answers: Answers; readonly budget?: Budget }
  | { readonly type: 'expiry'; readonly id: string }
  | (Location & { readonly type: 'session'; readonly input: FieldsDelta })
  /** A session refused the turn at `position`. */
  | { readonly type: 'rejection'; readonly position: string; readonly error: unknown }
  | (RecordedStop & { readonly type: 'stop' });
