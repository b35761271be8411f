import { Attr, SpanEvent } from '@spanloom/semconv';
import { errorFields, isSpanloomError, type Span, type SpanSpec } from '@spanloom/sink';
import { isRunError, isSessionRejection, SessionBusyError, unwrapRunError } from '../common/errors.ts';
import { isInsideChild } from '../journal/node-names.ts';
import { explainNoOutput } from '../routing/explain.ts';
import { deriveContext, type Attempt, type ExecutionContext } from './execution.ts';
import { GRAPH_RUN, type GraphResult } from './graph-run.ts';
import type { SessionTurn } from './persistence.ts';
import type { RunnableDefinition, RunnableInvocation, RunOutcome } from './runnable.ts';

export interface SessionMode {
  /** The run was started through `session()`. */
  readonly isExplicitSession?: boolean | undefined;
  /** The turn of a session that has no store. */
  readonly turn?: SessionTurn | undefined;
  /** It takes no part in the run's session. */
  readonly isStateless?: boolean | undefined;
}

/** One run of a workflow or other runnable, root or nested: its span, its start and end events, and its session turn. */
export class RunnableRun {
  readonly span: Span | undefined;
  readonly #runnable: RunnableDefinition;
  readonly #context: ExecutionContext;
  readonly invocation: RunnableInvocation;

  /** Starts the span, if there is a `spec`, and emits `run-start`. */
  constructor(runnable: RunnableDefinition, context: ExecutionContext, spec: SpanSpec | undefined) {
    const { run, path } = context;
    this.span = spec && run.telemetry!.start({ ...spec, attributes: { ...spec.attributes, [Attr.runId]: run.id } });
    const startEvent = runnable.tracing?.events.started;
    if (startEvent) this.span?.event(startEvent);
    this.#runnable = runnable;
    this.#context = this.span ? deriveContext(context, { span: this.span }) : context;
    this.invocation = runnable.createInvocation(this.#context);
    run.emit?.(path, { type: 'run-start', runId: run.id });
  }

  runInSpan<T>(work: () => T): T {
    return this.span ? this.span.run(work) : work();
  }

  /** Runs the graph, as a turn of the session if there is one. Resolves with `undefined` if a driver suspends it. */
  async execute(input: unknown, mode: SessionMode): Promise<RunOutcome | undefined> {
    const turn = mode.turn ?? this.#openStoredSession(mode);
    const result = await this.runInSpan(() =>
      turn ? this.#runTurn(input, turn, mode) : this.invocation.run(input, undefined),
    );
    if (result.isSuspended) return undefined;
    if (result.waitingFor.length > 0) return { outcome: 'paused', waitingFor: result.waitingFor };
    if (result.outputs.length > 0) return { outcome: 'completed', result };
    const { graph, dropped, deadEnds } = this.#context.journal.getLocal(GRAPH_RUN)!;
    return { outcome: 'no_output', result, why: explainNoOutput(graph, dropped, deadEnds) };
  }

  /** Classifies an error that ended the runnable. */
  toOutcome(error: unknown): RunOutcome {
    const { scope, run } = this.#context;
    const isRoot = scope === run.scope;
    if (scope.aborted) {
      const isFailure = isRoot && run.isHalted && !isSpanloomError(scope.reason, 'cancelled');
      return { outcome: isFailure ? 'failed' : 'cancelled', error: scope.reason };
    }
    // Another task of this run holds the session and is paused, so this one waits for the same requests.
    const waitingFor = error instanceof SessionBusyError && error.runId === run.id ? run.requests.listOpenIds() : [];
    if (waitingFor.length > 0) return { outcome: 'paused', waitingFor };
    return { outcome: 'failed', error };
  }

  /** Ends the span, and emits `run-end`. */
  end(ended: RunOutcome): void {
    const { run, path } = this.#context;
    const { outcome, why, error } = { why: undefined, error: undefined, ...ended };
    if (this.span) this.#endSpan(this.span, ended);
    run.emit?.(path, { type: 'run-end', runId: run.id, outcome, why, error });
  }

  #endSpan(span: Span, ended: RunOutcome): void {
    const { events } = this.#runnable.tracing!;
    const output = ended.outcome === 'completed' ? ended.result.outputs.at(-1) : undefined;
    const fields = this.invocation.describeEnd?.(ended.outcome, output);
    span.set({ attributes: { ...fields?.attributes, [Attr.outcome]: ended.outcome }, content: fields?.content });
    if (ended.outcome === 'failed') {
      const error = unwrapRunError(ended.error);
      if (!this.#context.path.parentPath && isRunError(ended.error))
        span.set({ attributes: { [Attr.errorPath]: ended.error.path } });
      span.event(events.failed, { ...errorFields(error), level: 'error' });
      return span.end({ error });
    }
    if (ended.outcome === 'paused') {
      span.event(SpanEvent.runPaused, { level: 'info', attributes: { [Attr.openRequests]: ended.waitingFor.length } });
    } else if (ended.outcome !== 'cancelled' && events.completed) {
      span.event(
        events.completed,
        ended.outcome === 'no_output' ? { attributes: { [Attr.why]: ended.why } } : undefined,
      );
    }
    span.end();
  }

  #openStoredSession({ isExplicitSession, isStateless }: SessionMode): Promise<SessionTurn> | undefined {
    const { run, journal, scope, interceptor } = this.#context;
    const { executor: definition, session: strategy = {} } = this.#runnable;
    if (!run.persistence || run.sessionId === undefined) return undefined;
    // A child of a handler may be called many times in one run, so it takes no part in the run's session.
    if (!isExplicitSession && (!strategy.appliesToEveryRun || isStateless || isInsideChild(journal))) {
      return undefined;
    }
    const { sessionId, userId, sharedSession } = run;
    const request = { runId: run.id, sessionId, userId, sharedSession, definition, strategy, journal, scope };
    const { persistence } = run;
    return (
      interceptor?.openSession?.(request, () => persistence.openSession(request)!) ?? persistence.openSession(request)
    );
  }

  async #runTurn(
    input: unknown,
    opening: SessionTurn | Promise<SessionTurn>,
    { isExplicitSession = false }: SessionMode,
  ): Promise<GraphResult> {
    const turn = await Promise.resolve(opening).catch((error: unknown) => {
      if (isSessionRejection(error)) this.#context.run.sessionRejection = error;
      throw error;
    });
    const commit = (isFinished: boolean): Promise<void> => {
      const state = this.#context.journal.getLocal(GRAPH_RUN)?.state;
      return turn.commit(
        state && this.invocation.getSessionState?.({ state, isFinished, isExplicitSession }),
        isFinished,
      );
    };
    try {
      const result = await this.invocation.run(input, turn.state).catch(async (error: unknown) => {
        // The run's own error takes precedence, and a session whose holder has failed is free in any case.
        await commit(false).catch(() => {});
        throw error;
      });
      if (result.waitingFor.length === 0) await commit(true);
      return result;
    } finally {
      turn.close();
    }
  }
}

/** Runs a runnable inside a handler. If it pauses, so does the attempt. */
export async function runNested(
  runnable: RunnableDefinition,
  input: unknown,
  attempt: Attempt,
  mode: SessionMode = {},
): Promise<GraphResult> {
  const { run, span, execution, journal } = attempt;
  const tracing = run.telemetry && runnable.tracing;
  attempt.assertActive();
  tracing?.emitBuildSpan?.(run.sink!, run.telemetry!, span?.ref);
  const nested = new RunnableRun(
    runnable,
    attempt,
    tracing && { ...tracing.describeStart(input, run, false), parent: span?.ref },
  );
  const ended = await nested.execute(input, mode).catch((error: unknown) => nested.toOutcome(error));
  if (!ended) throw attempt.suspend();
  nested.end(ended);

  if (ended.outcome === 'paused') throw attempt.pause(ended.waitingFor);
  if ('error' in ended) throw ended.error;
  if (ended.outcome === 'no_output' && !execution.parent) {
    const { dropped, deadEnds } = journal.getLocal(GRAPH_RUN)!;
    execution.task.silence = { dropped, deadEnds };
  }
  return ended.result;
}
