import type { Span } from '@spanloom/sink';
import { isThenable } from '../common/coroutine.ts';
import { isAsyncGenerator, toSentMessages } from '../common/messages.ts';
import { isSameData } from '../common/plain-data.ts';
import { callHandler, collectMessages, runInAttempt } from './call-handler.ts';
import { GRACE_PERIOD_MS } from './cancellation-scope.ts';
import { getResultKey } from './operation-records.ts';
import { Attempt, type Execution, type ExecutionResult } from './execution.ts';
import { runWithRetry, type RetryHooks } from './retry.ts';
import { endExecutorSpan, startExecutorSpan } from './executor-span.ts';

type Failure = { readonly error: unknown };

/** Runs an execution through its context's driver, or else in this process. Never rejects. */
export function execute(execution: Execution): Promise<ExecutionResult> {
  return execution.context.driver?.execute(execution) ?? executeLocally(execution);
}

/** Runs an execution in this process, with its span, events and retries. Never rejects. */
export function executeLocally(execution: Execution, hooks?: RetryHooks<ExecutionResult>): Promise<ExecutionResult> {
  const { id: executor, definition, run } = execution;
  const emit = definition.isSilent ? undefined : run.emit;
  emit?.(execution, { type: 'executor-start', executor, step: execution.stepNumber });
  const span = run.telemetry && startExecutorSpan(run.telemetry, execution);

  const result = definition.retry ? runAttempts(execution, span, hooks) : runAttempt(execution, span);
  return span || emit ? result.then(reportEnd.bind(null, execution, span)) : result;
}

function reportEnd(execution: Execution, span: Span | undefined, result: ExecutionResult): ExecutionResult {
  if (result.outcome === 'suspended') return result;
  const { id: executor, definition, run } = execution;
  if (span) endExecutorSpan(span, execution, result);
  const sent = result.outcome === 'completed' ? result.messages.length : 0;
  if (!definition.isSilent) run.emit?.(execution, { type: 'executor-end', executor, outcome: result.outcome, sent });
  return result;
}

async function runAttempts(
  execution: Execution,
  span: Span | undefined,
  hooks: RetryHooks<ExecutionResult> | undefined,
): Promise<ExecutionResult> {
  const { run, scope, definition } = execution;
  async function runOrThrow(): Promise<ExecutionResult> {
    const result = await runAttempt(execution, span);
    if (result.outcome === 'failed' && !scope.aborted) throw result.error;
    return result;
  }
  try {
    return await runWithRetry(
      { run, path: execution, span, scope, interceptor: execution.context.interceptor },
      definition.retry!,
      runOrThrow,
      hooks,
    );
  } catch (error) {
    return { outcome: scope.aborted ? 'cancelled' : 'failed', error };
  }
}

async function runAttempt(execution: Execution, span: Span | undefined): Promise<ExecutionResult> {
  const attempt = new Attempt(execution, span ?? execution.context.span);
  const { scope, interceptor } = attempt;
  interceptor?.onAttemptStart?.(attempt);
  const savedMessage = execution.mayBeRetried ? attempt.run.copyValue(execution.message) : undefined;
  let returned: unknown;
  let failure: Failure | undefined;
  try {
    returned = callHandler(attempt);
    if (isThenable(returned)) returned = await returned;
    // An async function may resolve to a generator.
    if (isAsyncGenerator(returned)) returned = await runInAttempt(attempt, collectMessages.bind(null, returned, scope));
    attempt.hasReturned = true;
  } catch (error) {
    // An earlier abort, such as a timeout, is the cause of the error.
    failure = { error: scope.aborted && scope.isObserved ? scope.reason : error };
    if (!attempt.waitingFor) attempt.failures?.deleteCausesOf(error);
  }
  if (attempt.operationQueue?.active.size) await waitForOperations(attempt, failure);
  return endAttempt(attempt, returned, failure, savedMessage);
}

function endAttempt(
  attempt: Attempt,
  returned: unknown,
  failure: Failure | undefined,
  savedMessage: unknown,
): ExecutionResult {
  const { execution, scope, interceptor } = attempt;
  attempt.hasEnded = true;
  scope.close();
  try {
    interceptor?.onAttemptEnd?.(attempt);
    const result = toResult(attempt, returned, failure);
    // The next attempt gets a copy only if this one has changed the message, or may still do so.
    if (result.outcome !== 'completed' && execution.mayBeRetried) {
      const isIntact =
        !scope.isAbandoned && isSameData(savedMessage, execution.message, execution.graphRun.journal.buffer?.codec);
      if (!isIntact) execution.message = savedMessage;
    }
    // A task that fails is not committed, so its state cannot change before it runs again.
    const mayOutliveStep = result.outcome === 'paused' || (result.outcome !== 'completed' && execution.parent);
    if (mayOutliveStep) attempt.replayableState?.reads.savePinned();
    return result;
  } catch (error) {
    return { outcome: 'failed', error };
  }
}

/** Waits for the operations that the handler left running, so that each is recorded and its spans end. */
async function waitForOperations(attempt: Attempt, failure: Failure | undefined): Promise<void> {
  const { scope, waitingFor, journal, run } = attempt;
  const { active } = attempt.operations;
  if (failure && !waitingFor) scope.abort(failure.error, GRACE_PERIOD_MS);
  try {
    while (active.size > 0)
      await runInAttempt(attempt, () => Promise.allSettled(active.toArray().map(({ promise }) => promise)));
  } catch {
    attempt.wasInterrupted = true;
    for (const { promise, name } of active.toArray()) {
      if (name === undefined) continue;
      run.lateResults.add(
        journal,
        name,
        Promise.allSettled([promise]).then(() => journal.get(getResultKey(name))),
      );
    }
  }
}

function toResult(attempt: Attempt, returned: unknown, failure: Failure | undefined): ExecutionResult {
  const { execution, scope, waitingFor, wasInterrupted, run } = attempt;
  // A handler that returns has finished, even after an abort, unless the engine interrupted it.
  const isAbortOutcome = failure ? failure.error === scope.reason : wasInterrupted || waitingFor !== undefined;
  if (execution.scope.aborted && isAbortOutcome) {
    return { outcome: 'cancelled', error: execution.scope.reason, lateReturn: getLateReturn(attempt) };
  }
  if (attempt.isSuspended) return { outcome: 'suspended' };
  if (waitingFor && !scope.aborted) {
    run.requests.withdrawExcept(execution.journal, waitingFor);
    return { outcome: 'paused', waitingFor: [...waitingFor] };
  }
  if (failure) return { outcome: 'failed', error: failure.error };
  // A handler that observed its timeout may have returned a partial result.
  if (scope.aborted && !execution.scope.aborted && (scope.isObserved || isAbortOutcome)) {
    return { outcome: 'failed', error: scope.reason };
  }
  const messages = toSentMessages(returned);
  execution.complete(messages, attempt);
  return { outcome: 'completed', messages };
}

function getLateReturn(attempt: Attempt): Promise<unknown> | undefined {
  if (!attempt.scope.isAbandoned || !attempt.handlerPromise || attempt.wasInterrupted) return undefined;
  const lateReturn = Promise.resolve(attempt.handlerPromise).then((returned) => {
    const { sets = [], updated = [] } = attempt.stateBuffer?.close().saved ?? {};
    if (attempt.wasInterrupted || isAsyncGenerator(returned) || sets.length + updated.length > 0)
      throw attempt.scope.reason;
    return returned;
  });
  lateReturn.catch(() => {});
  return lateReturn;
}
