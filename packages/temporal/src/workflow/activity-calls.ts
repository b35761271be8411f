import type { SerializedError, JobPolicy } from '@spanloom/workflow/scheduler';
import {
  ActivityCancellationType,
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  isCancellation,
} from '@temporalio/workflow';
import { proxyActivities, rootCause, TimeoutFailure, type ActivityOptions } from '@temporalio/workflow';
import { RETRY_FAILURE, type Activities, type CheckpointDetails, type RunState } from '../contract.ts';
import { createError } from '../errors.ts';

/** Temporal requires a timeout. It is the heartbeat that detects a dead worker. */
const NO_TIMEOUT = '3650 days';

/** How many times an activity is retried, beyond its executor's own attempts, because its worker died or handed it over. */
const MAX_RECOVERIES = 10;

/** These move data, without which the run can neither continue nor stop, so they are retried without limit. */
export const helperActivities: Activities = proxyActivities<Activities>({ startToCloseTimeout: '1 minute' });

export type ActivityResponse<Result, Checkpoint> =
  | { readonly result: Result }
  /** It was cancelled, or Temporal exhausted its attempts and `error` says why. */
  | { readonly error: SerializedError | undefined; readonly checkpoint: Checkpoint | undefined };

/** The run's activities in progress. */
export class ActivityCalls {
  readonly #state: RunState;
  readonly #scopes = new Set<CancellationScope>();
  #checkpoints = new Map<string, unknown>();
  #callCount = 0;

  constructor(state: RunState) {
    this.#state = state;
  }

  /** Runs one activity to its end. One that has a handler's `policy` can be cancelled. Never rejects. */
  async call<Result, Checkpoint>(
    policy: JobPolicy | undefined,
    start: (activities: Activities) => Promise<Result>,
  ): Promise<ActivityResponse<Result, Checkpoint>> {
    const activityId = `call-${++this.#callCount}`;
    const scope = new CancellationScope();
    if (policy) this.#scopes.add(scope);
    try {
      const activities = proxyActivities<Activities>({ ...this.#getOptions(policy), activityId });
      return { result: await scope.run(() => start(activities)) };
    } catch (error) {
      const cause = error instanceof ActivityFailure ? error.cause : undefined;
      const isCancelled = isCancellation(error) || scope.consideredCancelled;
      let details = (getFailureCheckpoint(cause) ?? this.#checkpoints.get(activityId)) as CheckpointDetails | undefined;
      if (details && 'base' in details)
        details = await helperActivities.spanloomLoadCheckpoint(this.#state.run, details);
      const checkpoint = details as Checkpoint | undefined;
      return { error: isCancelled ? undefined : this.#createActivityError(policy, error, cause), checkpoint };
    } finally {
      this.#scopes.delete(scope);
    }
  }

  /** Cancels the handlers. Temporal discards the checkpoint of one that is between attempts, so those are fetched first. */
  async cancel(): Promise<void> {
    if (this.#scopes.size === 0) return;
    const { spanloomCheckpoints } = proxyActivities<Activities>({ scheduleToCloseTimeout: this.#state.lease });
    this.#checkpoints = new Map(await spanloomCheckpoints(this.#state.run).catch(() => []));
    for (const scope of this.#scopes) scope.cancel();
  }

  #getOptions(policy: JobPolicy | undefined): ActivityOptions {
    const { lease } = this.#state;
    const { timeout, attempts = 1, place } = policy ?? {};
    return {
      summary: place?.at(-1)?.slice(0, 100) ?? 'routing',
      heartbeatTimeout: lease,
      // The engine ends an attempt at its timeout. This ends an attempt that continues regardless.
      startToCloseTimeout: timeout === undefined ? NO_TIMEOUT : timeout + lease,
      cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
      retry: {
        initialInterval: 100,
        maximumInterval: lease + 100,
        maximumAttempts: attempts === 0 ? undefined : attempts + MAX_RECOVERIES,
      },
    };
  }

  #createActivityError(policy: JobPolicy | undefined, error: unknown, cause: unknown): SerializedError {
    const name = policy?.place.at(-1) ?? this.#state.run.workflow;
    const isTimeout = cause instanceof TimeoutFailure;
    const advice = isTimeout
      ? 'its workers died, or stopped responding for longer than the lease. Look for a crash or for long synchronous work, then resume the run.'
      : `${rootCause(error) ?? 'it failed'}. Fix that on the workers, then resume the run.`;
    return createError('activity_failed', `Temporal gave up on "${name}": ${advice}`, isTimeout);
  }
}

function getFailureCheckpoint(failure: unknown): unknown {
  if (failure instanceof TimeoutFailure) return failure.lastHeartbeatDetails;
  return failure instanceof ApplicationFailure && failure.type === RETRY_FAILURE ? failure.details?.[0] : undefined;
}

export function toRunError({ run }: RunState, path: readonly string[], cause: SerializedError): SerializedError {
  return { kind: 'run', runId: run.runId, path, cause };
}
