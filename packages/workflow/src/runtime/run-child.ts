import { SpanloomError } from '@spanloom/sink';
import { isDeepEqual } from '@spanloom/sink/util';
import { GRAPH_RUN } from './graph-run.ts';
import { getPayload, toSentMessages } from '../common/messages.ts';
import { validateInput } from '../common/schema.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { getChildNodeName } from '../journal/node-names.ts';
import { defineRecordKey, type RecordKey } from '../journal/record-key.ts';
import { acceptUpdates, mergeLiveChild, toEndedChild, type EndedChild } from '../state/child-writes.ts';
import { toStoredWrites } from '../state/stored-writes.ts';
import type { SavedWrites } from '../state/state-buffer.ts';
import type { WriteLog } from '../state/write-log.ts';
import { GRACE_PERIOD_MS, type CancellationScope } from './cancellation-scope.ts';
import { execute } from './execute.ts';
import {
  Execution,
  type Attempt,
  type ChildGroup,
  type ExecutionContext,
  type ExecutorDefinition,
} from './execution.ts';
import { getResultKey, type RecordedResult } from './operation-records.ts';
import { findOpenWait, hashRequestIds } from './request-registry.ts';
import { runOperation, takeOperationOrder, type Settlement } from './run-operation.ts';

/** A call of an executor as a child of a handler. */
export interface ChildCall {
  /** Identifies the child's records among its caller's. It must be the same on every attempt. */
  readonly key: string;
  readonly definition: ExecutorDefinition;
  readonly input: unknown;
  /** Added to the `callIds` of the child's events, so that concurrent calls of one executor can be told apart. */
  readonly callId?: string | undefined;
  /** Called if the child runs, and not if its recorded result is replayed. */
  readonly onStart?: () => void;
  /** Converts the child's last message, and the state values that it set, to the result that is recorded. */
  readonly mapOutput?: (output: unknown, sets: SavedWrites['sets']) => unknown;
  /** Converts a failure to a result that is recorded. It may rethrow the error. */
  readonly mapError?: (error: unknown) => unknown;
}

export interface ChildPlacement {
  readonly nodeName: string;
  readonly context: ExecutionContext;
  readonly scope: CancellationScope;
  readonly position: number;
  readonly group?: ChildGroup;
  readonly itemIndex?: number | undefined;
}

/** `hasFailed` is set if `mapError` made the result. */
export type ChildResult =
  | { readonly outcome: 'completed'; readonly value: unknown; readonly ended?: EndedChild; readonly hasFailed: boolean }
  | { readonly outcome: 'failed' | 'cancelled'; readonly error: unknown; readonly ended?: EndedChild }
  | { readonly outcome: 'paused'; readonly waitingFor: readonly string[] }
  | { readonly outcome: 'suspended' };

/** In the node of a paused child. It names the executor, so that a resume can detect that a deploy removed it. */
export const PAUSED_CHILD: RecordKey<{ executor: string; type: string; waitHash: string }> = defineRecordKey('paused');

/** A child's handler is not an effect, so one that never returns must not block all later attempts. */
export const getMaxLateWait = ({ timeout }: ExecutorDefinition): number => timeout ?? GRACE_PERIOD_MS;

/** Runs a child in `context`, as an operation of `attempt`. If the child pauses, so does the attempt. */
export function callChild(attempt: Attempt, call: ChildCall, context: ExecutionContext = attempt): Promise<unknown> {
  const { run, scope, execution: caller } = attempt;
  const nodeName = getChildNodeName(call.key);

  async function executeCall(occurrence: number, position: number): Promise<Settlement<unknown>> {
    checkRepeatedCall(attempt, call, nodeName);
    // A child that changes its input in place does not do so on replay, so it must never change its caller's object.
    const input = caller.isReplayable ? run.copyValue(call.input) : call.input;
    const placement = { nodeName, context, scope, position };
    const result = await executeChild(attempt, { ...call, input }, placement);
    if (result.outcome === 'suspended') throw attempt.suspend();
    if (result.outcome === 'paused') return result;
    const turn = attempt.interceptor?.onChildEnd?.(attempt, nodeName, result.outcome !== 'completed');
    if (turn) await turn;
    const { ended } = result;
    const hasFailed = result.outcome !== 'completed' || result.hasFailed;
    const merge = ended && (() => mergeLiveChild(attempt.state, ended, { hasFailed, isRepeatedCall: occurrence > 0 }));
    if (result.outcome !== 'completed')
      return {
        outcome: 'failed',
        error: result.error,
        order: takeOperationOrder(attempt),
        observe: merge && (() => ({ writes: merge() })),
      };

    const { value } = result;
    const order = takeOperationOrder(attempt);
    async function record(): Promise<unknown> {
      const writes = merge?.();
      const saved = { value: caller.isReplayable ? run.copyValue(value) : value, order, writes };
      await recordChild(attempt, call, nodeName, saved, writes && attempt.state.log);
      return value;
    }
    // What the caller sees of a child's writes depends on those that it has observed before, so that record waits its turn.
    if (merge) return { outcome: 'completed', order, observe: record };
    const recorded = record();
    recorded.catch(() => {});
    return { outcome: 'completed', order, observe: () => recorded };
  }

  return runOperation(attempt, {
    name: nodeName,
    describe: () => `ctx.run("${call.key}")`,
    hasChildren: true,
    maxLateWaitMs: getMaxLateWait(call.definition),
    execute: executeCall,
  });
}

/** A graph that failed after a committed step continues from that step, so it cannot take another input. */
function checkRepeatedCall(attempt: Attempt, call: ChildCall, nodeName: string): void {
  const previous = attempt.childCalls?.get(nodeName);
  const hasProgress = previous && attempt.journal.findChild(nodeName)?.getLocal(GRAPH_RUN)?.scheduler.step;
  if (hasProgress && (previous.definition.id !== call.definition.id || !isDeepEqual(previous.input, call.input))) {
    const message = `"${attempt.execution.id}" used the key "${call.key}" for two different ctx.run calls. Give each its own key.`;
    throw new SpanloomError('duplicate_key', message, { quotesData: true });
  }
  (attempt.childCalls ??= new Map()).set(nodeName, call);
}

/** Runs a child that has no recorded result. */
export async function executeChild(parent: Attempt, call: ChildCall, placement: ChildPlacement): Promise<ChildResult> {
  const { run } = parent;
  const { definition, mapOutput, mapError } = call;
  const { nodeName, scope } = placement;
  const node = parent.execution.findJournal()?.findChild(nodeName);
  const waitingFor = node && findOpenWait(node, node.get(PAUSED_CHILD)?.waitHash);
  if (waitingFor) return { outcome: 'paused', waitingFor };

  const migration = node && run.persistence?.migrateChild(definition, node);
  if (migration) await migration;
  const ready = run.prepareEffect();
  if (ready) await ready;

  const execution = new ChildExecution(parent, call, placement);
  const toValue = (messages: readonly unknown[], sets: SavedWrites['sets']): unknown =>
    mapOutput ? mapOutput(getPayload(messages.at(-1)), sets) : getPayload(messages.at(-1));
  try {
    execution.message = definition.input
      ? await validateInput(definition.id, definition.input, call.input)
      : call.input;
    scope.throwIfAborted();
    run.hasStartedEffect = true;
    call.onStart?.();
    const result = await execute(execution);
    if (result.outcome === 'failed') throw result.error;
    if (result.outcome === 'completed') {
      const value = toValue(result.messages, execution.writes?.sets ?? []);
      return { outcome: 'completed', value, ended: execution.toEndedChild(), hasFailed: false };
    }
    if (result.outcome === 'paused') {
      const waitHash = hashRequestIds(result.waitingFor);
      execution.journal.put(PAUSED_CHILD, { executor: definition.id, type: definition.type, waitHash });
    } else if (result.outcome === 'cancelled' && result.lateReturn) {
      const toRecord = (returned: unknown): RecordedResult => ({ value: toValue(toSentMessages(returned), []) });
      run.lateResults.add(parent.journal, nodeName, result.lateReturn.then(toRecord));
    }
    return result;
  } catch (error) {
    const ended = execution.toEndedChild();
    if (scope.aborted && error === scope.reason) return { outcome: 'cancelled', error };
    if (!mapError || scope.aborted) return { outcome: 'failed', error, ended };
    return { outcome: 'completed', value: mapError(error), ended, hasFailed: true };
  }
}

/** Replaces a finished child's node with its result. The updates in `log`, if there is one, count from now on. */
export function recordChild(
  caller: Attempt,
  { definition }: ChildCall,
  nodeName: string,
  { value, order, writes }: Pick<RecordedResult, 'value' | 'order'> & { writes: EndedChild['writes'] | undefined },
  log: WriteLog | undefined,
): Promise<void> | undefined {
  if (!caller.execution.needsRecords && !writes) {
    caller.execution.findJournal()?.deleteChild(nodeName);
    return undefined;
  }
  const { journal, run } = caller;
  journal.runAtomically(() => {
    const record = { value, order, writes: toStoredWrites(journal, writes) };
    journal.put(getResultKey(nodeName), record, `the result of "${definition.id}"`);
    if (log) acceptUpdates(log, caller.state.log, writes!.updated);
    if (!writes?.updated.length || !run.persistence?.mayReplayUpdates) journal.deleteChild(nodeName);
  });
  return run.persistence?.flush();
}

class ChildExecution extends Execution {
  override readonly parent: Attempt;
  override readonly group: ChildGroup | undefined;
  override readonly itemIndex: number | undefined;
  readonly callId: string | undefined;
  readonly position: number;
  message: unknown;
  /** Present if it finished, and used the state. */
  writes: SavedWrites | undefined;
  readonly #nodeName: string;
  #journal: JournalNode | undefined;

  constructor(parent: Attempt, { definition, callId }: ChildCall, placement: ChildPlacement) {
    super(definition, placement.context, placement.scope, parent.execution.graphRun, parent.execution.task);
    this.parent = parent;
    this.group = placement.group;
    this.itemIndex = placement.itemIndex;
    this.callId = callId;
    this.position = placement.position;
    this.#nodeName = placement.nodeName;
  }

  get journal(): JournalNode {
    return (this.#journal ??= this.parent.journal.getChild(this.#nodeName));
  }

  findJournal(): JournalNode | undefined {
    return (this.#journal ??= this.parent.execution.findJournal()?.findChild(this.#nodeName));
  }

  complete(_messages: readonly unknown[], { stateBuffer }: Attempt): void {
    this.writes = stateBuffer?.close().saved;
  }

  toEndedChild(): EndedChild | undefined {
    return this.lastState && toEndedChild(this.lastState.log, this.writes);
  }
}
