import type { AsyncLocalStorage } from 'node:async_hooks';

/** Created by the first `traceModel`, so that an application without one does not pay for it at each model call. */
let storage: AsyncLocalStorage<true> | undefined;

export function trackCountedCalls(): void {
  storage ??= new (process.getBuiltinModule('node:async_hooks').AsyncLocalStorage)();
}

/** Runs `call`, whose usage the caller counts, so that a `traceModel` under a middleware does not count it again. */
export function runCountedCall<T>(call: () => T): T {
  return storage ? storage.run(true, call) : call();
}

export function isInCountedCall(): boolean {
  return storage?.getStore() === true;
}
