import type { ExportError } from './transport.ts';

const MIN_DELAY_MS = 100;
const MAX_DELAY_MS = 4_500;
const MAX_DELAY_DURING_FLUSH_MS = 400;
const MAX_RETRY_AFTER_MS = 15 * 60_000;

/** Decides when a failing destination is retried. Times are on the `performance.now()` clock. */
export class Backoff {
  /** The error of the last attempt, until the destination responds again. */
  error: ExportError | undefined;
  failingSince = 0;
  /** The end of the receiver's `Retry-After`, which a flush does not override. */
  throttledUntil = 0;
  #failedAt = -Infinity;
  #delayMs = 0;

  recordFailure(error: ExportError, retryAfterMs: number = 0): void {
    const now = performance.now();
    if (!this.error) this.failingSince = now;
    this.error = error;
    this.throttledUntil = Math.max(this.throttledUntil, now + Math.min(retryAfterMs, MAX_RETRY_AFTER_MS));
    // The delay grows with the duration of the outage, not with each of several concurrent failures.
    const delayMs = Math.min(MAX_DELAY_MS, MIN_DELAY_MS + (now - this.failingSince));
    this.#delayMs = delayMs * (0.75 + Math.random() / 4);
    this.#failedAt = now;
  }

  reset(): void {
    this.error = undefined;
    this.#delayMs = 0;
  }

  getNextAttemptTime(isFlushing: boolean): number {
    const delayMs = isFlushing ? Math.min(this.#delayMs, MAX_DELAY_DURING_FLUSH_MS) : this.#delayMs;
    return Math.max(this.throttledUntil, this.#failedAt + delayMs);
  }
}
