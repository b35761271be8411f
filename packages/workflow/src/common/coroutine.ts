/** A value, or a promise of one. */
export type MaybePromise<T> = T | PromiseLike<T>;

/** A generator that yields values that may be promises, and is resumed with their results. */
export type Coroutine<T> = Generator<unknown, T, unknown>;

export function isThenable<T>(value: MaybePromise<T>): value is PromiseLike<T> {
  return typeof (value as { then?: unknown } | null | undefined)?.then === 'function';
}

/**
 * Runs a coroutine synchronously until it yields a promise. Most conditions and schemas are synchronous, and awaiting
 * them would add about 0.7 µs to each step.
 */
export function runCoroutine<T>(
  coroutine: Coroutine<T>,
  next: IteratorResult<unknown, T> = coroutine.next(),
): T | Promise<T> {
  while (!next.done) {
    if (isThenable(next.value)) {
      return Promise.resolve(next.value).then(
        (value) => runCoroutine(coroutine, coroutine.next(value)),
        (error: unknown) => runCoroutine(coroutine, coroutine.throw(error)),
      );
    }
    next = coroutine.next(next.value);
  }
  return next.value;
}
