/** Why a span did not complete. */
export interface Interruption {
  readonly error: unknown;
  /** The caller stopped the work, which is not recorded as an error. */
  readonly isCancelled: boolean;
}

export const CANCELLED: Interruption = { error: undefined, isCancelled: true };

/** Next.js aborts a request's signal with `ResponseAborted` when the client disconnects. */
const ABORT_ERROR_NAMES: ReadonlySet<unknown> = new Set(['AbortError', 'ResponseAborted']);

const getErrorName = (error: unknown): unknown => (error as Error | null | undefined)?.name;

export function fromError(error: unknown): Interruption {
  return { error, isCancelled: ABORT_ERROR_NAMES.has(getErrorName(error)) };
}

/** The AI SDK implements its `timeout` option with an abort, and a timeout is a failure. */
export function fromAbortReason(reason: unknown): Interruption {
  return { error: reason, isCancelled: getErrorName(reason) !== 'TimeoutError' };
}
