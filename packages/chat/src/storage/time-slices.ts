// A synchronous store, such as SQLite, blocks the event loop for each write. If hundreds of replies wrote in one
// iteration of it, every stream would stall. With time slices, an overload delays only the writes.
import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 4;

const waiters: (() => void)[] = [];

/** Resolves, in order of arrival, in an iteration of the event loop whose earlier callers have used less than a slice. */
export function waitForTimeSlice(): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  if (waiters.push(resolve) === 1) void releaseWaiters();
  return promise;
}

async function releaseWaiters(): Promise<void> {
  while (waiters.length > 0) {
    await setImmediate();
    for (const deadline = performance.now() + SLICE_MS; waiters.length > 0 && performance.now() < deadline;) {
      waiters[0]!();
      // The next tick follows all the microtasks that the caller starts, and so its synchronous write.
      await new Promise((resolve) => process.nextTick(resolve));
      waiters.shift();
    }
  }
}
