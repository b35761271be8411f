import { isTerminating } from '@spanloom/sink/util';

const TIME_SLICE_MS = 4;
const MAX_PENDING_SLICES = 16;

// Captured at import, so that fake timers in an application's tests cannot stall a run.
const { setImmediate, queueMicrotask, performance } = globalThis;
const nextTick = process.nextTick.bind(process);

let lastYieldTime = 0;
let timeSliceCount = 0;
let pendingYield: Promise<void> | undefined;

/** Resolves in the next iteration of the event loop. Concurrent callers share one immediate. */
export function yieldToEventLoop(): Promise<void> {
  return (pendingYield ??= new Promise((resolve) => {
    setImmediate(() => {
      pendingYield = undefined;
      lastYieldTime = performance.now();
      resolve();
    });
  }));
}

/** Resolves when the microtask queue is empty, which is before any timer or I/O. */
export function drainMicrotasks(): Promise<void> {
  return new Promise((resolve) => queueMicrotask(() => nextTick(resolve)));
}

/** Returns a promise to await if runs have blocked timers, aborts and exports for `TIME_SLICE_MS`. */
export function yieldIfTimeSliceElapsed(): Promise<void> | undefined {
  if (performance.now() - lastYieldTime <= TIME_SLICE_MS) return undefined;
  timeSliceCount++;
  return yieldToEventLoop();
}

/** Resolves when runs have done all that needs no timer or I/O, or after a few time slices if others keep them busy. */
export async function waitForPendingWork(): Promise<void> {
  for (let round = 0, count = -1; round < MAX_PENDING_SLICES && count !== timeSliceCount; round++) {
    count = timeSliceCount;
    await yieldToEventLoop();
  }
}

/**
 * While the process flushes its telemetry after a fatal signal, returns a promise that stays pending until the exit.
 * A rejection would run handlers' `catch` blocks, and would store as failed a run that `sweep` should finish.
 */
export function waitIfTerminating(): Promise<never> | undefined {
  return isTerminating() ? new Promise(() => {}) : undefined;
}
