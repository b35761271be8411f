import { SpanEvent } from '@spanloom/semconv';
import { errorFields, guard, isSpanloomError, SpanloomError } from '@spanloom/sink';
import { checkOptions, is, raceSignal, type OptionRules } from '@spanloom/sink/util';
import { isRunError, suppressAbortRejection, unwrapRunError } from '../common/errors.ts';
import type { EventListener } from '../common/events.ts';
import type { RunResult } from '../common/result.ts';
import type { SessionTurn } from '../runtime/persistence.ts';
import { resolveTelemetry } from '../runtime/resolve-telemetry.ts';
import { addRunAttributes } from '../runtime/run.ts';
import type { RunnableDefinition } from '../runtime/runnable.ts';
import { RUN_RULES, type RunOptions, type StreamOptions } from './run-options.ts';
import { startRun } from './start-run.ts';
import { streamRun, type RunStream } from './stream.ts';

/** The options of `session`. They apply to each invocation. */
export interface SessionOptions extends Omit<RunOptions, 'runId'> {
  /**
   * `'linked'` makes each invocation its own trace, linked to the session's span. `'nested'` makes the session one
   * trace. Default: `'linked'` for an agent, and `'nested'` for a workflow.
   */
  readonly trace?: 'linked' | 'nested' | undefined;
}

/** The options of one invocation. `context` replaces the session's, and either `signal` aborts it. */
export type InvokeOptions = Pick<RunOptions, 'signal' | 'runId' | 'context'>;

/** A series of runs that share state. The state is in the store if there is one, and otherwise in this object. */
export interface Session<Input, Output> extends AsyncDisposable {
  readonly id: string;
  /** Runs one invocation. Concurrent calls run one at a time, in call order. */
  readonly invoke: (input: Input, options?: InvokeOptions) => Promise<RunResult<Output>>;
  /** Like `invoke`, with the invocation's events. */
  readonly stream: (input: Input, options?: InvokeOptions & StreamOptions) => RunStream<RunResult<Output>>;
  /** Waits for the invocations in progress, and ends the session's span. */
  readonly close: () => Promise<void>;
}

const SESSION_RULES: OptionRules<SessionOptions> = { ...RUN_RULES, trace: is.oneOf('linked', 'nested') };

const INVOKE_RULES: OptionRules<InvokeOptions & StreamOptions> = {
  signal: RUN_RULES.signal,
  runId: RUN_RULES.runId,
  context: RUN_RULES.context,
  detach: RUN_RULES.detach,
};

export function openSession(runnable: RunnableDefinition, given: SessionOptions): Session<unknown, unknown> {
  const { executor, tracing } = runnable;
  checkOptions(executor.id, given, SESSION_RULES);
  const { trace = tracing?.hasTracePerTurn ? 'linked' : 'nested', ...options } = resolveTelemetry(
    given,
    runnable.telemetry,
  );
  const sessionId = options.sessionId ?? crypto.randomUUID();
  const sink = options.telemetry && guard(options.telemetry);
  if (sink) tracing?.emitBuildSpan?.(sink, sink, undefined);
  const span =
    sink &&
    tracing &&
    addRunAttributes(sink, { ...options, sessionId }).start({
      ...tracing.describeSession(sessionId),
      maxContent: options.content,
    });
  const eventSpan = tracing?.hasSessionEvents ? span : undefined;
  eventSpan?.event(SpanEvent.sessionStarted);

  let state: ReadonlyMap<string, unknown> = new Map();
  let lastTurn: Promise<unknown> = Promise.resolve();
  let lastFailure: { error: unknown } | undefined;
  let closing: Promise<void> | undefined;

  const openMemoryTurn = (): SessionTurn => ({
    state: new Map(state),
    commit: async (nextState) => void (state = nextState ?? state),
    close() {},
  });

  function invoke(input: unknown, own: InvokeOptions, listener?: EventListener): Promise<RunResult<unknown>> {
    try {
      checkOptions(executor.id, own, INVOKE_RULES);
      if (closing)
        throw new SpanloomError('session_closed', `This session of "${executor.id}" is closed. Open another.`);
    } catch (error) {
      return Promise.reject(error);
    }
    const signal =
      own.signal && options.signal ? AbortSignal.any([own.signal, options.signal]) : (own.signal ?? options.signal);
    const settings = { ...options, runId: own.runId, context: own.context ?? options.context, signal, sessionId };
    const previousTurn = lastTurn;
    function start(): Promise<RunResult<unknown>> {
      const turn = options.store ? undefined : openMemoryTurn();
      const session = { isExplicitSession: true, span: span?.ref, newTrace: trace === 'linked', turn };
      return startRun(runnable, input, settings, { listener, session });
    }
    // An invocation that is aborted while it is queued starts immediately, and so rejects with its own span.
    const result = raceSignal(previousTurn, signal).then(start, start);
    const settled = result.then(
      () => (lastFailure = undefined),
      (error: unknown) => {
        lastFailure =
          signal?.aborted || (isSpanloomError(error, 'cancelled') && !isRunError(error))
            ? undefined
            : { error: unwrapRunError(error) };
      },
    );
    lastTurn = previousTurn.then(() => settled);
    // A new promise, so that a failure that nobody awaits is still an unhandled rejection.
    return suppressAbortRejection(result.then(), signal);
  }

  function close(): Promise<void> {
    return (closing ??= lastTurn.then(() => {
      if (lastFailure) eventSpan?.event(SpanEvent.sessionError, errorFields(lastFailure.error));
      else eventSpan?.event(SpanEvent.sessionCompleted);
      span?.end(lastFailure);
    }));
  }

  return {
    id: sessionId,
    invoke: (input, own = {}) => invoke(input, own),
    stream: (input, own = {}) => streamRun(own, (signal, listener) => invoke(input, { ...own, signal }, listener)),
    close,
    [Symbol.asyncDispose]: close,
  };
}
