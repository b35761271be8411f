import { errorMessage, isSafeToShow, isSpanloomError, SpanloomError } from '@spanloom/sink';
import type { PendingRequest } from './result.ts';
import { NO_USAGE, type Usage } from './usage.ts';

/**
 * The rejection of a failed run. `cause` is the value that was thrown. `code` is the code of `cause` if that is a
 * `SpanloomError`, and otherwise `executor_failed`.
 */
export class RunError extends SpanloomError {
  override name = 'RunError';
  readonly runId: string;
  /** The executor ids from the root workflow to the executor that failed. */
  readonly path: readonly string[];
  /** The last id in `path`. */
  readonly executor: string;
  /** The ids of the run's span. They are `undefined` if telemetry is off. */
  readonly traceId: string | undefined;
  readonly spanId: string | undefined;
  /** The total of all model calls in the run, up to the failure. */
  readonly usage: Usage = NO_USAGE;

  constructor(runId: string, path: readonly string[], cause: unknown) {
    const [workflow = '', ...nestedIds] = path;
    const location = nestedIds.length > 0 ? ` in ${quoteIds(nestedIds, ' > ')}` : '';
    const code = isSpanloomError(cause) ? cause.code : 'executor_failed';
    const message = `Run ${runId} of "${workflow}" failed${location}: ${errorMessage(cause)}`;
    super(code, message, { cause, quotesData: !isSafeToShow(cause) });
    this.runId = runId;
    this.path = path;
    this.executor = path.at(-1) ?? workflow;
  }
}

/** A message was sent to a session that another run holds. The session is unchanged. */
export class SessionBusyError extends SpanloomError<'conflict'> {
  override name = 'SessionBusyError';
  /** The run that holds the session. */
  readonly runId: string | undefined;
  /** The open requests of that run, if it is paused. */
  readonly requests: readonly PendingRequest[];

  constructor(message: string, runId?: string, requests: readonly PendingRequest[] = []) {
    super('conflict', message);
    this.runId = runId;
    this.requests = requests;
  }
}

export function isRunError(error: unknown): error is RunError {
  return isSpanloomError(error) && error.name === 'RunError';
}

/** True if a session refused a turn, because it is busy or belongs to another user. */
export function isSessionRejection(error: unknown): boolean {
  return isSpanloomError(error) && (error.name === 'SessionBusyError' || error.code === 'session_forbidden');
}

/** Wraps `error` in a `RunError` at `path`, unless a nested graph of the same run has already done so. */
export function wrapInRunError(runId: string, path: readonly string[], error: unknown): RunError {
  return isRunError(error) && error.runId === runId ? error : new RunError(runId, path, error);
}

/** Returns the value that was originally thrown, without the `RunError`s that wrap it. */
export function unwrapRunError(error: unknown): unknown {
  return isRunError(error) ? unwrapRunError(error.cause) : error;
}

export function quoteIds(ids: readonly string[], separator = ', '): string {
  return ids.map((id) => `"${id}"`).join(separator);
}

/** Marks the rejection of `result` as handled if `signal` caused it, because a caller that aborts often stops awaiting. */
export function suppressAbortRejection<T>(result: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return result;
  const derived: Promise<T> = result.catch((error: unknown) => {
    if (signal.aborted) derived.catch(() => {});
    throw error;
  });
  return derived;
}
