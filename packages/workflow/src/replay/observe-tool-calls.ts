import type { RunOptions } from '../api/run-options.ts';
import type { Runnable } from '../api/runnable.ts';
import { startRun } from '../api/start-run.ts';
import { suppressAbortRejection } from '../common/errors.ts';
import type { RunResult } from '../common/result.ts';
import type { Attempt } from '../runtime/execution.ts';
import type { ExternalCall, Interceptor } from '../runtime/interceptor.ts';
import { UsageTracker } from '../runtime/usage-tracker.ts';
import { JournalNode } from '../journal/journal-node.ts';
import type { Budget } from '../common/usage.ts';

export interface ObservedToolCall {
  readonly tool: string;
  readonly input: unknown;
  /** `undefined` if the tool threw. */
  readonly output: unknown;
  readonly error?: unknown;
}

/** Creates a tracker for many runs. Its usage also counts towards `parent`. */
export function createUsageTracker({
  budget,
  parent,
}: { budget?: Budget | undefined; parent?: UsageTracker } = {}): UsageTracker {
  return new UsageTracker(new JournalNode(), parent, budget);
}

export interface ObservedRunnable {
  /** Like `runnable.run`, except that a request without a store fails the run. */
  run(this: void, input: unknown, options: RunOptions): Promise<RunResult<unknown>>;
  /** Returns the calls whose body has ended, in the order in which they started. */
  listToolCalls(this: void): ObservedToolCall[];
}

/** Collects tool calls at any depth, and counts usage in `sharedUsage`, also for the runs that handlers start. */
export function observeToolCalls(
  runnable: Pick<Runnable<never, unknown>, '~runnable'>,
  sharedUsage: UsageTracker,
): ObservedRunnable {
  const toolCalls: (ObservedToolCall | undefined)[] = [];

  async function intercept<T>(attempt: Attempt, call: ExternalCall, execute: () => Promise<T>): Promise<T> {
    if (call.kind !== 'tool') return await execute();
    const index = toolCalls.push(undefined) - 1;
    const fields = { tool: call.key, input: call.getInput!().input };
    const result = await execute().catch((error: unknown) => {
      if (!attempt.waitingFor) toolCalls[index] = { ...fields, output: undefined, error };
      throw error;
    });
    toolCalls[index] = { ...fields, output: call.toOutput!(result as never) };
    return result;
  }

  const interceptor: Interceptor<Attempt> = {
    sharedUsage,
    intercept,
    onMissingStore: ({ run }, error) => run.halt(error),
    createNestedInterceptor: (_runnableId, _root, own) => (own ? wrapIntercept(own, intercept) : interceptor),
  };
  return {
    run: (input, options) =>
      suppressAbortRejection(startRun(runnable['~runnable'], input, options, { interceptor }), options.signal),
    listToolCalls: () => toolCalls.filter((call) => call !== undefined),
  };
}

/** Returns `inner`, with each of its calls passing through `outer` first. */
function wrapIntercept(inner: Interceptor<Attempt>, outer: Interceptor<Attempt>['intercept']): Interceptor<Attempt> {
  const intercept: typeof outer = (attempt, call, execute) =>
    outer(attempt, call, () => inner.intercept(attempt, call, execute));
  return new Proxy(inner, {
    get(target, key) {
      if (key === 'intercept') return intercept;
      const member: unknown = Reflect.get(target, key);
      return typeof member === 'function' ? (member.bind(target) as unknown) : member;
    },
  });
}
