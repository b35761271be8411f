import { Attr, SpanEvent } from '@spanloom/semconv';
import { errorFields } from '@spanloom/sink';
import { unwrapRunError } from '../common/errors.ts';
import type { RunEventMap } from '../common/events.ts';
import type { Retry } from '../common/options.ts';
import type { ExecutionContext } from './execution.ts';

const DEFAULT_DELAY_MS = 100;
const MAX_DELAY_MS = 30_000;
const JITTER_RATIO = 0.2;

type RetryContext = Pick<ExecutionContext, 'run' | 'path' | 'span' | 'scope' | 'interceptor'>;

export interface RetryHooks<T> {
  /** The number of the first attempt, if earlier ones were made in another process. */
  readonly firstAttempt?: number | undefined;
  /** Returns a delay that replaces the policy's, such as a `Retry-After`. */
  readonly getRequestedDelay?: (error: unknown) => number | undefined;
  /** Replaces the wait and the next attempt, for a scheduler that makes that attempt itself. */
  readonly deferRetry?: (nextAttempt: number, delayMs: number) => Promise<T>;
}

/** Calls `work` until it resolves, `retry` allows no further attempt, or the scope is aborted. */
export async function runWithRetry<T>(
  context: RetryContext,
  retry: Retry,
  work: () => Promise<T>,
  hooks?: RetryHooks<T>,
): Promise<T> {
  const { scope } = context;
  for (let attempt = hooks?.firstAttempt ?? 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (scope.aborted || attempt >= retry.attempts) throw error;
      if (retry.when && !(await scope.race(Promise.try(retry.when, error)))) throw error;
      const delay = hooks?.getRequestedDelay?.(error) ?? computeDelay(retry, attempt, error);
      reportRetry(context, { attempt, delay, error });
      if (hooks?.deferRetry) return await hooks.deferRetry(attempt + 1, delay);
      await scope.waitFor(undefined, context.interceptor?.isReplaying ? 0 : delay);
      await context.run.prepareEffect();
    }
  }
}

function computeDelay({ delay = DEFAULT_DELAY_MS }: Retry, attempt: number, error: unknown): number {
  if (typeof delay === 'function') return delay(attempt, error);
  const backoff = Math.min(delay * 2 ** Math.min(attempt - 1, 30), Math.max(delay, MAX_DELAY_MS));
  return Math.round(backoff * (1 + Math.random() * JITTER_RATIO));
}

/** Emits the `retry` stream event and span event. */
export function reportRetry({ run, path, span }: RetryContext, retry: RunEventMap['retry']): void {
  run.emit?.(path, { type: 'retry', ...retry });
  if (!span) return;
  const { attributes, content } = errorFields(unwrapRunError(retry.error));
  span.event(SpanEvent.retry, {
    level: 'warn',
    attributes: { ...attributes, [Attr.retryAttempt]: retry.attempt, [Attr.retryDelay]: retry.delay },
    content,
  });
}
