import type { MaybePromise } from '../common/coroutine.ts';
import { findStateAccess, runInEffectFrame } from '../state/effect-frame.ts';
import { acceptEffectUpdates, describeEffectState, type Acceptance, type EffectState } from '../state/effect-state.ts';
import { StateAccess } from '../state/state-access.ts';
import type { Attempt } from './execution.ts';
import { getEffectName, getResultKey, type RecordedResult } from './operation-records.ts';
import { runOperation, takeOperationOrder, type Settlement } from './run-operation.ts';

/** The argument of the function that `ctx.once` calls. */
export interface Effect {
  /** The same on every attempt and resume. Pass it to the service that you call, so that a crash cannot repeat the effect. */
  readonly idempotencyKey: string;
}

type EffectFunction<T> = (effect: Effect) => MaybePromise<T>;

/** A class, because V8 retains the closure of an object literal's getter until a full collection. */
class KeyedEffect implements Effect {
  readonly #attempt: Attempt;
  readonly #key: string;

  constructor(attempt: Attempt, key: string) {
    this.#attempt = attempt;
    this.#key = key;
  }

  get idempotencyKey(): string {
    return this.#attempt.getIdempotencyKey(this.#key);
  }
}

/** Implements `ctx.once`. */
export function runOnce<T>(attempt: Attempt, key: string, effect: EffectFunction<T>): Promise<T> {
  const { interceptor } = attempt;
  const call: EffectFunction<T> = interceptor
    ? (argument) =>
        interceptor.intercept(attempt, { kind: 'effect', key: String(key) }, () => Promise.try(effect, argument))
    : effect;
  if (!attempt.execution.needsRecords) return runEffect(attempt, key, call);
  const access = new StateAccess(findStateAccess(attempt));
  const trackedCall: EffectFunction<T> = (argument) => trackStateAccess(attempt, access, () => call(argument));
  return runEffect(attempt, key, trackedCall, { access });
}

function trackStateAccess<T>(attempt: Attempt, access: StateAccess, call: () => MaybePromise<T>): Promise<T> {
  const frame = { attempt, access, isRunning: true };
  return runInEffectFrame(frame, async () => {
    try {
      return await call();
    } finally {
      frame.isRunning = false;
    }
  });
}

/** What is saved with an effect's result: the records that `onRecord` writes, and its use of the state. */
interface EffectRecordOptions {
  readonly onRecord?: (() => void) | undefined;
  readonly access?: StateAccess;
}

/** Runs an effect unless it is recorded. */
export function runEffect<T>(
  attempt: Attempt,
  key: string,
  effect: EffectFunction<T>,
  { onRecord, access }: EffectRecordOptions = {},
): Promise<T> {
  const { run, execution, scope } = attempt;
  const name = getEffectName(key);

  async function execute(): Promise<Settlement<T>> {
    const ready = run.prepareEffect();
    if (ready) await ready;
    scope.throwIfAborted();
    run.hasStartedEffect = true;
    let value: T;
    try {
      value = await effect(new KeyedEffect(attempt, key));
    } catch (error) {
      const observe = () => ({ state: describeState(attempt, access, 'unaccepted') });
      return { outcome: 'failed', error, order: takeOperationOrder(attempt), observe };
    }
    // The function has swallowed the pause of a request that it made, so this is not its result.
    if (attempt.waitingFor) throw attempt.pause([]);
    onRecord?.();
    const record = { value: execution.isReplayable ? run.copyValue(value) : value, order: takeOperationOrder(attempt) };
    const save = (): MaybePromise<T> => saveEffect(attempt, key, record, access)?.then(() => value) ?? value;
    // What the handler sees of its writes depends on the operations that it has observed before, so that record waits its turn.
    if (access?.writes.size) return { outcome: 'completed', order: record.order, observe: save };
    const saved = save();
    // Its rejection is observed in turn.
    if (run.persistence) Promise.resolve(saved).catch(() => {});
    return { outcome: 'completed', order: record.order, observe: () => saved };
  }

  return runOperation(attempt, { name, describe: () => `ctx.once("${key}")`, execute });
}

function saveEffect(
  attempt: Attempt,
  key: string,
  record: RecordedResult,
  access: StateAccess | undefined,
): Promise<void> | undefined {
  const { run, execution, scope } = attempt;
  if (!execution.needsRecords) return undefined;
  const acceptance = run.persistence?.mayReplayUpdates ? 'provisional' : 'accepted';
  const isCurrent = !scope.aborted && !attempt.hasEnded;
  const state = describeState(attempt, access, isCurrent ? acceptance : 'unaccepted');
  const label = `the result of once("${key}") in "${execution.id}"`;
  execution.journal.runAtomically(() => {
    execution.journal.put(getResultKey(getEffectName(key)), state ? { ...record, state } : record, label);
    if (state && isCurrent) acceptEffectUpdates(attempt.state, state);
  });
  return run.persistence?.flush();
}

function describeState(
  attempt: Attempt,
  access: StateAccess | undefined,
  acceptance: Acceptance,
): EffectState | undefined {
  const hasUsedState = access && access.writes.size + access.readCounts.size > 0;
  return hasUsedState ? describeEffectState(attempt.state, access, acceptance) : undefined;
}
