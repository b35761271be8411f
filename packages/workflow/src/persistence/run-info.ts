import type { Attributes } from '@spanloom/sink';
import type { PendingRequest, RunStatus } from '../common/result.ts';
import type { Usage } from '../common/usage.ts';

/** A stored run, without its checkpoint. */
export interface RunInfo {
  readonly runId: string;
  /** The id of the workflow or agent. */
  readonly workflow: string;
  readonly status: RunStatus;
  readonly sessionId: string | undefined;
  readonly userId: string | undefined;
  readonly attributes: Attributes | undefined;
  /** The ids of the run's first span. */
  readonly traceId: string | undefined;
  readonly spanId: string | undefined;
  /** The requests that can be answered now. */
  readonly requests: readonly PendingRequest[];
  /** The usage when the run last stopped. */
  readonly usage: Usage;
  readonly outputs: readonly unknown[] | undefined;
  readonly output: unknown;
  readonly error: { readonly type: string; readonly message: string } | undefined;
  /** How many times it was resumed as an orphan. */
  readonly recoveries: number;
  readonly createdAt: Date;
  readonly updatedAt: Date;
}
