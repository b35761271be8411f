/** Calls `listener` when `signal` is aborted, or synchronously if it already is. Returns a function that removes it. */
export function onAbort(signal: AbortSignal, listener: () => unknown): () => void {
  if (signal.aborted) listener();
  signal.addEventListener('abort', listener);
  return () => signal.removeEventListener('abort', listener);
}

/** Settles like `promise`, but rejects with `signal.reason` as soon as `signal` is aborted. */
export function raceSignal<T>(promise: PromiseLike<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return Promise.resolve(promise);
  const { promise: raced, resolve, reject } = Promise.withResolvers<T>();
  const removeListener = onAbort(signal, () => reject(signal.reason));
  promise.then(resolve, reject);
  return raced.finally(removeListener);
}
