import { SpanloomError } from '@spanloom/sink';
import { isThenable } from '../common/coroutine.ts';
import { yieldIfTimeSliceElapsed } from '../common/event-loop.ts';
import { isAsyncGenerator, sendAll } from '../common/messages.ts';
import type { Limit } from '../common/options.ts';
import type { CancellationScope } from './cancellation-scope.ts';
import type { Attempt } from './execution.ts';

/** Calls the handler within its limiter, timeout and span. Returns what it sends, or a promise of that. */
export function callHandler(attempt: Attempt): unknown {
  const { limit } = attempt.execution.definition;
  if (!limit) return runInAttempt(attempt, invokeHandler);
  return runWithLimit(limit, attempt.scope, async () => await runInAttempt(attempt, invokeHandler));
}

function invokeHandler(attempt: Attempt): unknown {
  const { definition, message } = attempt.execution;
  const returned = definition.handle(message, attempt);
  if (isThenable(returned)) attempt.handlerPromise = returned;
  return isAsyncGenerator(returned) ? collectMessages(returned, attempt.scope) : returned;
}

/** Runs `work` in the attempt's span. A promise that it returns rejects on the timeout, or when it is abandoned. */
export function runInAttempt(attempt: Attempt, work: (attempt: Attempt) => unknown): unknown {
  const { span, scope, interceptor } = attempt;
  const call = interceptor?.runHandler?.bind(interceptor, attempt, work) ?? work;
  const { id, timeout } = attempt.execution.definition;
  const timer = timeout === undefined ? undefined : setTimeout(abortOnTimeout, timeout, scope, id, timeout);
  let result: unknown;
  try {
    result = span ? span.run(() => call(attempt)) : call(attempt);
  } finally {
    if (timer && !isThenable(result)) clearTimeout(timer);
  }
  if (!isThenable(result)) return result;
  return timer ? scope.raceAbandonment(result).finally(() => clearTimeout(timer)) : scope.raceAbandonment(result);
}

export function abortOnTimeout(scope: CancellationScope, id: string, timeoutMs: number): void {
  const message = `"${id}" took longer than its timeout of ${timeoutMs} ms. Raise the timeout, or add a retry or a fallback.`;
  scope.abort(new SpanloomError('timeout', message), 0);
}

/** Runs `work` when the limiter admits it. An abort ends the wait immediately, and `work` then never starts. */
export function runWithLimit<T>(limit: Limit, scope: CancellationScope, work: () => Promise<T>): Promise<T> {
  const { isObserved } = scope;
  const admission = Promise.withResolvers<void>();
  // Chained here, because the limiter would call `work` in the async context of another caller.
  const done = scope.race(admission.promise).then(work);
  scope.isObserved = isObserved;
  const queued = limit(() => {
    admission.resolve();
    return done.catch(() => {});
  });
  const released = Promise.resolve(typeof queued === 'function' ? queued() : queued);
  return Promise.race([done, released.then(() => done)]);
}

export async function collectMessages(generator: AsyncGenerator<unknown>, scope: CancellationScope): Promise<unknown> {
  const messages: unknown[] = [];
  messages.push(await drainGenerator(generator, scope, (message) => messages.push(message)));
  return sendAll(messages.filter((message) => message !== undefined));
}

/** Passes each yielded value to `onValue`, and resolves with the returned one. An abort closes the generator. */
export async function drainGenerator(
  generator: AsyncGenerator<unknown>,
  scope: CancellationScope,
  onValue: (value: unknown) => void,
): Promise<unknown> {
  for (;;) {
    const { value, done } = await generator.next();
    if (done) return value;
    onValue(value);
    await yieldIfTimeSliceElapsed();
    if (scope.aborted) await generator.return(undefined);
    scope.throwIfAborted();
  }
}
