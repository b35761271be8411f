import { isSpanloomError } from '@spanloom/sink';
import { yieldIfTimeSliceElapsed } from '../common/event-loop.ts';
import type { GraphSemantics } from '../graph/graph.ts';
import { getItemNodeName, ITEM_NODE_PREFIX } from '../journal/node-names.ts';
import { mergeGroup, type EndedChild } from '../state/child-writes.ts';
import { fromStoredWrites } from '../state/stored-writes.ts';
import type { SavedWrites } from '../state/state-buffer.ts';
import { createStateConflictError } from '../state/step-writes.ts';
import type { Attempt, ChildGroup, ExecutionContext } from './execution.ts';
import { getResultKey } from './operation-records.ts';
import { executeChild, getMaxLateWait, recordChild } from './run-child.ts';
import type { ChildCall, ChildPlacement, ChildResult } from './run-child.ts';
import { runOperation, takeOperationOrder, type Settlement } from './run-operation.ts';
import { SiblingGroup } from './sibling-group.ts';

export interface RunChildrenOptions {
  readonly count: number;
  readonly concurrency: number;
  /** Called when the child at `index` is about to run, so that a long array needs no array of calls. */
  readonly getCall: (index: number) => ChildCall;
  /** Called with each result, whether it is new or replayed. */
  readonly onResult?: ((result: unknown) => void) | undefined;
  /** Each child starts a trace of its own. */
  readonly newTrace?: boolean | undefined;
  /** The events and spans of each child have its index. */
  readonly isIndexed?: boolean | undefined;
}

type GroupResult =
  | { readonly outcome: 'completed'; readonly results: unknown[] }
  | { readonly outcome: 'paused'; readonly waitingFor: readonly string[] };

/** Runs children as all that a handler does, and returns their results in order. If one pauses, so does the attempt. */
export async function runChildren(attempt: Attempt, options: RunChildrenOptions, position = 0): Promise<unknown[]> {
  attempt.assertActive();
  const result = await runGroup(attempt, options, position);
  if (result.outcome === 'paused') throw attempt.pause(result.waitingFor);
  return result.results;
}

/** Like `runChildren`, as one of several operations of a handler. */
export function callChildren(attempt: Attempt, key: string, options: RunChildrenOptions): Promise<unknown[]> {
  const name = `group:${key}`;
  function toSettlement(result: GroupResult): Settlement<unknown[]> {
    if (result.outcome === 'paused') return result;
    const order = takeOperationOrder(attempt);
    // The results are in the children's own records.
    if (order !== undefined) attempt.journal.put(getResultKey(name), { value: undefined, order });
    return { outcome: 'completed', order, observe: () => result.results };
  }
  return runOperation(attempt, {
    name,
    describe: () => `the group "${key}"`,
    hasChildren: true,
    execute: (_, position) =>
      runGroup(attempt, options, position).then(toSettlement, (error: unknown) => ({ outcome: 'failed', error })),
    replay: (position) => runChildren(attempt, options, position),
  });
}

/** The children run concurrently, and do not see each other's writes. A pause lets the others continue; a failure aborts them. */
async function runGroup(attempt: Attempt, options: RunChildrenOptions, firstPosition: number): Promise<GroupResult> {
  const { count, getCall, onResult, newTrace, isIndexed } = options;
  const concurrency = Math.min(options.concurrency, count);
  const siblings = new SiblingGroup(attempt);
  const { scope } = siblings;
  const results: unknown[] = [];
  const requestIds: (readonly string[])[] = [];
  const endedChildren: (EndedChild & { hasFailed: boolean })[] = [];
  let writers: Writers | undefined;
  let group: ChildGroup | undefined;
  let nextIndex = 0;

  async function runWorker(): Promise<void> {
    while (nextIndex < count && !scope.aborted) {
      const index = nextIndex++;
      const call = getCall(index);
      const getLabel = (): string => `${call.definition.id}[${index}]`;
      // Keeps the array dense, whatever the order in which the children end.
      results.push(undefined);
      try {
        const result = await runGroupChild(attempt, call, {
          nodeName: getItemNodeName(call.key),
          context: attempt,
          scope,
          // A fraction orders the children between the caller's own writes.
          position: firstPosition + index / count,
          group: (group ??= { concurrency, collects: call.mapError !== undefined, newTrace }),
          itemIndex: isIndexed ? index : undefined,
        });
        if ('ended' in result && result.ended) {
          endedChildren[index] = { ...result.ended, hasFailed: result.outcome !== 'completed' || result.hasFailed };
        }
        if (result.outcome === 'failed') throw result.error;
        if (result.outcome === 'suspended') siblings.isSuspended = true;
        if (result.outcome === 'paused') requestIds[index] = result.waitingFor;
        if (result.outcome === 'completed') {
          results[index] = result.value;
          onResult?.(result.value);
          const { graph } = attempt.execution.graphRun;
          if (result.ended) checkWrites(graph, (writers ??= new Map()), result.ended.writes, getLabel());
        }
      } catch (error) {
        siblings.fail(index, getLabel(), error);
      }
      const yielded = nextIndex < count ? yieldIfTimeSliceElapsed() : undefined;
      if (yielded) await yielded;
    }
  }

  await (concurrency === 1 ? runWorker() : Promise.all(Array.from({ length: concurrency }, runWorker)));
  scope.close();
  const isComplete = !siblings.hasFailed && !siblings.isSuspended && requestIds.length === 0;
  // The caller of a group that failed still sees the updates that count.
  if (endedChildren.length > 0 && (isComplete || siblings.hasFailed)) {
    const children = endedChildren.flatMap((child) =>
      isComplete ? child : { ...child, writes: { ...child.writes, sets: [] } },
    );
    mergeGroup(attempt.state, children);
  }
  siblings.throwIfFailed();
  if (siblings.isSuspended) throw attempt.suspend();
  return isComplete ? { outcome: 'completed', results } : { outcome: 'paused', waitingFor: requestIds.flat() };
}

async function runGroupChild(attempt: Attempt, call: ChildCall, placement: ChildPlacement): Promise<ChildResult> {
  const { run, execution } = attempt;
  const { nodeName, scope } = placement;
  const journal = execution.findJournal();
  const late = journal && run.findLateResult(journal, nodeName);
  if (late) await scope.waitFor(late, getMaxLateWait(call.definition));
  const recorded = journal?.get(getResultKey(nodeName));
  if (recorded) {
    const ended = recorded.writes && { writes: fromStoredWrites(attempt.journal, recorded.writes) };
    const value = execution.mayBeRetried ? run.copyValue(recorded.value) : recorded.value;
    return { outcome: 'completed', value, ended, hasFailed: false };
  }
  const result = await executeChild(attempt, call, placement);
  if (result.outcome !== 'completed') return result;
  const { ended, hasFailed } = result;
  const record = { value: execution.mayBeRetried ? run.copyValue(result.value) : result.value, writes: ended?.writes };
  const saved = recordChild(attempt, call, nodeName, record, hasFailed ? undefined : ended?.log);
  if (saved) await saved;
  return result;
}

type Writers = Map<string, { readonly label: string; readonly replaces: boolean }>;

/** Siblings do not see each other's writes, so a `set` beside another write would lose one of them. */
function checkWrites(semantics: GraphSemantics, writers: Writers, { sets, updated }: SavedWrites, label: string): void {
  function addWriter(key: string, replaces: boolean): void {
    const other = writers.get(key);
    if (other && (replaces || other.replaces)) throw createStateConflictError(semantics, key, other.label, label);
    // Each sibling has its own fork of the append-only array, and the caller picks one.
    if (key !== semantics.appendOnlyKey) writers.set(key, { label, replaces });
  }
  for (const [key] of sets) addWriter(key, true);
  for (const key of updated) addWriter(key, false);
}

/** True at any depth under a child of `runChildren`. */
export function isInsideChildGroup({ execution }: Attempt): boolean {
  const journal = execution.parent || execution.group ? execution.journal : execution.context.journal;
  return journal.findAncestor(({ name }) => name.startsWith(ITEM_NODE_PREFIX)) !== undefined;
}

/** True for a child's error that is not the child's fault. It must fail the run, which can be resumed after a fix. */
export function isRunLevelError(error: unknown, { usage }: ExecutionContext): boolean {
  return (
    isSpanloomError(error, 'store_required') ||
    isSpanloomError(error, 'incompatible_change') ||
    usage.isBudgetError(error)
  );
}
