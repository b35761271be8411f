import { Attr } from '@spanloom/semconv';
import { type Span, type SpanRef, type SpanSpec } from '@spanloom/sink';
import { onAbort } from '@spanloom/sink/util';
import { unwrapRunError, wrapInRunError } from '../common/errors.ts';
import type { Answers } from '../common/options.ts';
import type { RunResult } from '../common/result.ts';
import { validateInput } from '../common/schema.ts';
import { JournalNode } from '../journal/journal-node.ts';
import { defineRecordKey, type RecordKey } from '../journal/record-key.ts';
import { getEnclosingContext } from './ambient-context.ts';
import { GRACE_PERIOD_MS } from './cancellation-scope.ts';
import type { Interceptor } from './interceptor.ts';
import type { Attempt, Driver, ExecutionContext } from './execution.ts';
import { resolveTelemetry } from './resolve-telemetry.ts';
import { buildResult, describeFailure } from './run-result.ts';
import { Run, type RunInit } from './run.ts';
import { RunnableRun, type SessionMode } from './runnable-run.ts';
import type { RunnableDefinition, RunOutcome } from './runnable.ts';
import { UsageTracker } from './usage-tracker.ts';

/** Without a store, work that finishes after an abort cannot be kept, so the run waits only for quick clean-ups. */
const UNSTORED_GRACE_PERIOD_MS = 250;

/** The validated input of a stored run, in the root of its journal. */
export const RUN_INPUT: RecordKey<{ readonly value: unknown }> = defineRecordKey('input');

export interface RunRequest extends RunInit {
  /** For a new run. A resumed run has its input in the journal. */
  readonly input?: unknown;
  readonly resume?: Resumption | undefined;
  readonly session?: (SessionMode & { readonly span?: SpanRef | undefined; readonly newTrace?: boolean }) | undefined;
  readonly driver?: Driver | undefined;
  readonly interceptor?: Interceptor<Attempt> | undefined;
  /** `input` is already the output of the root's schema. */
  readonly isInputValid?: boolean | undefined;
}

export interface Resumption {
  readonly answers: Answers | undefined;
  /** The run's first span. */
  readonly rootSpan: SpanRef | undefined;
  readonly answeredBy?: string | undefined;
  /** A driver continues the run after a suspension, which is not a resume to the application. */
  readonly isContinuation?: boolean | undefined;
  /** The run was an orphan. */
  readonly isRecovery: boolean;
  /** The error for an answer that was rejected before a driver suspended the run. */
  readonly answerError?: unknown;
}

/** `answerError` is set if a schema rejected one of the answers. */
export type RunReport = { readonly answerError: unknown } & (
  | { readonly outcome: 'suspended' }
  | { readonly outcome: 'failed' | 'cancelled'; readonly error: unknown }
  | { readonly outcome: 'completed' | 'no_output' | 'paused'; readonly result: RunResult<unknown> }
);

/** The lifecycle of every run: new, resumed or distributed. It rejects only if a resume is refused. */
export async function executeRun(runnable: RunnableDefinition, request: RunRequest): Promise<RunReport> {
  const { persistence, resume, session, driver } = request;
  const enclosing = getEnclosingContext()?.interceptor;
  const settings = resolveTelemetry(request.settings, runnable.telemetry);
  const { id, input: schema } = runnable.executor;
  const run = new Run(settings === request.settings ? request : { ...request, settings });
  const journal = persistence?.journal ?? new JournalNode();
  const interceptor = enclosing?.createNestedInterceptor?.(id, journal, request.interceptor) ?? request.interceptor;
  const context: ExecutionContext = {
    run,
    scope: run.scope,
    path: { id, parentPath: undefined },
    journal,
    span: undefined,
    usage: new UsageTracker(journal, interceptor?.sharedUsage ?? enclosing?.sharedUsage, settings.budget, true),
    workflowId: undefined,
    values: undefined,
    mayBeRetried: false,
    driver,
    interceptor,
  };

  // 1. Validate a resume and acquire its lease. A refusal leaves no span, and does not change the stored run.
  if (resume) {
    run.requests.load(journal);
    run.requests.recordAnswers(resume.answers ?? {});
    run.requests.answerError = resume.answerError;
    interceptor?.onResume?.(resume.answers ?? {}, run.requests);
    await persistence!.acquireLease((error) => run.halt(error));
  }
  let input = resume ? journal.get(RUN_INPUT)!.value : request.input;

  // 2. Start the spans.
  const { sessionSpan, spec } = prepareSpans(runnable, run, request, input);
  const root = new RunnableRun(runnable, context, spec);
  if (root.span) persistence?.setRootSpan(root.span.ref);
  const { signal } = settings;
  const gracePeriodMs = persistence ? GRACE_PERIOD_MS : UNSTORED_GRACE_PERIOD_MS;
  const removeAbortListener = signal && onAbort(signal, () => run.scope.abort(signal.reason, gracePeriodMs));

  let ended: RunOutcome | undefined;
  try {
    // 3. Validate a new run and acquire its lease. This is inside the span, so that the trace shows a rejection.
    run.scope.throwIfAborted();
    if (!resume && schema && !request.isInputValid)
      input = await run.scope.race(root.runInSpan(() => validateInput(id, schema, input)));
    if (!resume && persistence) {
      journal.put(RUN_INPUT, { value: input }, `the input of "${id}"`);
      interceptor?.onStart?.(input);
      await root.runInSpan(() => persistence.acquireLease((error) => run.halt(error)));
    }

    // 4. Execute.
    ended = await root.execute(input, session ?? {});
    if (!ended)
      await driver!.prepareSuspension().catch((error: unknown) => (run.halt(error), run.scope.throwIfAborted()));
  } catch (error) {
    ended = root.toOutcome(error);
  }

  // 5. Release the lease, and end the spans. A suspended run keeps both open for the process that continues it.
  if (ended && persistence) ended = await releaseLease(ended, root, context, !resume);
  persistence?.close();
  removeAbortListener?.();
  run.hasEnded = true;
  run.scope.close();
  const answerError = persistence && run.requests.answerError;
  if (!ended) return { outcome: 'suspended', answerError };
  root.end(ended);
  if (sessionSpan) endSessionSpan(sessionSpan, ended);

  // 6. Build the result.
  if (!('error' in ended)) return { outcome: ended.outcome, result: buildResult(ended, root, context), answerError };
  if (ended.outcome === 'cancelled') return { ...ended, answerError };
  const error = run.isHalted ? wrapInRunError(run.id, [id], ended.error) : ended.error;
  return { outcome: 'failed', error: describeFailure(error, root.span, context), answerError };
}

/** Emits the spans that precede the runnable's own, and returns the spec of that one. */
function prepareSpans(
  { tracing }: RunnableDefinition,
  run: Run,
  { resume, session }: RunRequest,
  input: unknown,
): { sessionSpan?: Span; spec?: SpanSpec } {
  if (!run.telemetry || !tracing) return {};
  tracing.emitBuildSpan?.(run.sink!, run.sink!, undefined);
  const spec = tracing.describeStart(input, run, session !== undefined && !resume);
  const maxContent = run.content;
  if (resume) {
    const attributes = {
      ...spec.attributes,
      [Attr.runResumed]: resume.isContinuation ? undefined : true,
      [Attr.runRecovered]: resume.isRecovery || undefined,
      [Attr.answeredBy]: resume.answeredBy,
    };
    return { spec: { ...spec, attributes, continues: resume.rootSpan, maxContent } };
  }
  if (session || !tracing.hasSessionSpanPerRun)
    return { spec: { ...spec, parent: session?.span, newTrace: session?.newTrace, maxContent } };
  const sessionSpan = run.telemetry.start({ ...tracing.describeSession(run.sessionId ?? run.id), maxContent });
  return { sessionSpan, spec: { ...spec, parent: sessionSpan.ref } };
}

function endSessionSpan(span: Span, ended: RunOutcome): void {
  const { outcome } = ended;
  if (outcome === 'paused' || outcome === 'cancelled') span.set({ attributes: { [Attr.outcome]: outcome } });
  span.end(ended.outcome === 'failed' ? { error: unwrapRunError(ended.error) } : undefined);
}

/** Returns the final outcome, which is a failure if `ended` could not be stored. */
async function releaseLease(
  ended: RunOutcome,
  root: RunnableRun,
  context: ExecutionContext,
  isNew: boolean,
): Promise<RunOutcome> {
  const { requests, persistence, hasStartedEffect, sessionRejection } = context.run;
  const hasFailed = 'error' in ended;
  const error = hasFailed ? unwrapRunError(ended.error) : undefined;
  try {
    const end = {
      outcome: ended.outcome,
      error,
      isRejected: isNew && !hasStartedEffect && sessionRejection !== undefined && error === sessionRejection,
      outputs: ended.outcome === 'completed' ? ended.result.outputs : undefined,
      requests: requests.getPending(
        ended.outcome === 'paused' ? ended.waitingFor : hasFailed ? requests.listOpenIds() : [],
      ),
      usage: context.usage.total,
    };
    context.interceptor?.onStop?.(end);
    await persistence!.releaseLease(end);
    return ended;
  } catch (releaseError) {
    // If a failure cannot be stored either, the lease expires and the run becomes an orphan.
    return hasFailed ? ended : await releaseLease(root.toOutcome(releaseError), root, context, false);
  }
}
