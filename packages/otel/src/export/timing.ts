const MAX_TIMER_MS = 2 ** 31 - 1;
const DEFAULT_TIMEOUT_MS = 10_000;

/** The options of `flush`, `shutdown` and `check`. */
export interface WaitOptions {
  /** The maximum time to wait, in milliseconds. 10,000 by default. */
  readonly timeout?: number | undefined;
}

/** Returns the `performance.now()` time at which `options.timeout` expires. Every deadline is on that clock. */
export function getDeadline(options?: WaitOptions): number {
  const timeout = options?.timeout;
  const isValid = typeof timeout === 'number' && timeout >= 0;
  return performance.now() + (isValid ? Math.min(timeout, MAX_TIMER_MS) : DEFAULT_TIMEOUT_MS);
}

/** Returns the delay of a timer that fires at `deadline`. */
export function getRemainingMs(deadline: number): number {
  return Math.min(MAX_TIMER_MS, Math.max(0, Math.ceil(deadline - performance.now())));
}

/** Settles like `promise`, but resolves to `undefined` at `deadline`. Its timer keeps the process alive. */
export function raceDeadline<T>(promise: Promise<T>, deadline: number): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, getRemainingMs(deadline), undefined);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
