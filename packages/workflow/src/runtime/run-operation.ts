// The replay rules that `ctx.once`, `ctx.run` and groups of children share.
import { SpanloomError } from '@spanloom/sink';
import { isThenable, type MaybePromise } from '../common/coroutine.ts';
import { yieldIfTimeSliceElapsed } from '../common/event-loop.ts';
import { SmallMap } from '../common/small-map.ts';
import { mergeRecordedChild, type ChildWrites } from '../state/child-writes.ts';
import { replayEffectState, type EffectState } from '../state/effect-state.ts';
import { fromStoredWrites, toStoredWrites } from '../state/stored-writes.ts';
import type { Attempt } from './execution.ts';
import { FailureLog } from './failure-log.ts';
import {
  getFailureKey,
  getResultKey,
  takeOrder,
  type RecordedFailure,
  type RecordedResult,
} from './operation-records.ts';

/** How an operation ended. `observe` is called when it is the handler's turn to see that. */
export type Settlement<T> =
  | { readonly outcome: 'completed'; readonly order: number | undefined; readonly observe: () => MaybePromise<T> }
  | {
      readonly outcome: 'failed';
      readonly error: unknown;
      readonly order?: number | undefined;
      readonly observe?: () => { readonly writes?: ChildWrites; readonly state?: EffectState | undefined };
    }
  | { readonly outcome: 'paused'; readonly waitingFor: readonly string[] };

export interface Operation<T> {
  /** Unique in the attempt, and the same on every attempt. */
  readonly name: string;
  /** Names the call in an error, as in `ctx.once("pay")`. */
  describe(): string;
  /** It runs other handlers, which read the state. */
  readonly hasChildren?: boolean;
  /** The maximum wait for an earlier execution that is still in flight. Default: until the attempt is aborted. */
  readonly maxLateWaitMs?: number;
  /** Called if it has no recorded result. `occurrence` is the number of its failed calls in this attempt. */
  execute(occurrence: number, position: number): Promise<Settlement<T>>;
  /** Replaces returning a copy of the recorded value. */
  replay?(position: number): Promise<T>;
}

/** Replays an operation from its record, or executes it. */
export function runOperation<T>(attempt: Attempt, operation: Operation<T>): Promise<T> {
  return attempt.operations.track(performOperation(attempt, operation), operation.name);
}

/** Returns the `order` of an operation that has just settled. */
export function takeOperationOrder(attempt: Attempt): number | undefined {
  return attempt.execution.isReplayable ? takeOrder(attempt.journal) : undefined;
}

async function performOperation<T>(attempt: Attempt, operation: Operation<T>): Promise<T> {
  const { execution, operations, run, scope } = attempt;
  const { name } = operation;
  const callStates = (attempt.callStates ??= new SmallMap());
  const occurrence = callStates.get(name) ?? 0;
  attempt.startOperation(true);
  if (occurrence === 'used') {
    const message = `"${execution.id}" called ${operation.describe()} twice. Give each call its own key, for example with the index of the loop.`;
    throw new SpanloomError('duplicate_key', message, { quotesData: true });
  }
  if (operation.hasChildren) attempt.replayableState?.logChanges();
  callStates.set(name, 'used');
  // Taken on replay too, so that the writes of all attempts sort together.
  const position = attempt.takePosition();

  try {
    const journal = execution.findJournal();
    const failure = journal?.hasRecords ? journal.get(getFailureKey(name, occurrence)) : undefined;
    const late = journal && !failure ? run.findLateResult(journal, name) : undefined;
    if (late) await scope.waitFor(late, operation.maxLateWaitMs);
    const record = failure ?? journal?.get(getResultKey(name));
    if (record)
      return await operations.waitForTurn(record.order, () => replayRecord(attempt, operation, record, position));

    const execute = (): Promise<Settlement<T>> => operation.execute(occurrence, position);
    // Only a run that has a store can pause.
    const settlement = await (run.persistence ? operations.runBody(execute) : execute());
    if (settlement.outcome === 'paused') return await operations.waitForPause(() => settlement.waitingFor);
    if (settlement.outcome === 'failed') return await observeFailure(attempt, name, occurrence, settlement);
    let value = operations.waitForTurn(settlement.order, settlement.observe);
    if (isThenable(value)) value = await value;
    const yielded = execution.isReplayable ? undefined : yieldIfTimeSliceElapsed();
    if (yielded) await yielded;
    return value;
  } catch (error) {
    callStates.set(name, occurrence + 1);
    if (scope.aborted) attempt.wasInterrupted = true;
    throw error;
  } finally {
    attempt.endOperation(true);
  }
}

function replayRecord<T>(
  attempt: Attempt,
  operation: Operation<T>,
  record: RecordedResult | RecordedFailure,
  position: number,
): MaybePromise<T> {
  if (record.writes) mergeRecordedChild(attempt.state, fromStoredWrites(attempt.journal, record.writes));
  if (record.state) replayEffectState(attempt.state, record.state);
  if ('error' in record) throw record.error;
  return operation.replay ? operation.replay(position) : (attempt.run.copyValue(record.value) as T);
}

function observeFailure(
  attempt: Attempt,
  name: string,
  occurrence: number,
  { error, observe, order = takeOperationOrder(attempt) }: Extract<Settlement<unknown>, { outcome: 'failed' }>,
): MaybePromise<never> {
  const { journal } = attempt;
  return attempt.operations.waitForTurn(order, () => {
    const { writes, state } = observe?.() ?? {};
    const record = { error, order, writes: toStoredWrites(journal, writes), ...(state && { state }) };
    (attempt.failures ??= new FailureLog(journal)).add(getFailureKey(name, occurrence), record);
    throw error;
  });
}
