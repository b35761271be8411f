import { DeliveryStatus, UNKNOWN_TARGET } from '@spanloom/semconv';
import { SpanloomError } from '@spanloom/sink';
import { describeSkip, type RoutingFacts } from '@spanloom/sink/routing';
import { quoteIds } from '../common/errors.ts';
import type { DropReason } from '../common/result.ts';
import type { ExecutionStats } from '../graph/execution-stats.ts';
import type { Graph } from '../graph/graph.ts';
import type { RoutingEntry } from './advance-superstep.ts';
import type { Drop, Task } from './scheduler-state.ts';

const MAX_CAUSES_SHOWN = 3;

const DROP_EXPLANATIONS: Record<DropReason, string> = {
  [DeliveryStatus.conditionFalse]: 'the condition was false',
  [DeliveryStatus.typeMismatch]: 'the message was invalid against its input schema',
  [DeliveryStatus.targetMismatch]: 'the message was addressed to another executor',
};

/** Returns what decided the route of a message. Spans export these facts, and `why` is rendered from them. */
export function getRoutingFacts({ group: { targets }, send, decision }: RoutingEntry): RoutingFacts {
  const { decider, selected, skipped } = decision;
  const rejected = skipped.filter(({ issues }) => issues !== undefined).map(({ target }) => targets[target]!);
  return {
    deciderKind: decider?.deciderKind,
    deciderName: decider?.deciderName,
    deciderIndex: decider?.deciderIndex,
    addressedTo: send?.target === undefined ? undefined : send.target || UNKNOWN_TARGET,
    selected: selected?.size ? [...selected].map((index) => targets[index]!) : undefined,
    rejected: rejected.length > 0 ? rejected : undefined,
  };
}

/** Builds a result's `why`. It contains executor ids and no content, so telemetry may export it. */
export function explainNoOutput(graph: Graph, dropped: readonly Drop[], deadEnds: readonly string[]): string {
  const drops = dropped.map(
    ({ from, to, reason, facts = {} }) =>
      `"${to}" got nothing from "${from}": ${describeSkip(facts, to) ?? DROP_EXPLANATIONS[reason]}.`,
  );
  const causes = [...[...new Set(drops)].slice(-MAX_CAUSES_SHOWN), ...deadEnds];
  return [`No output came from ${quoteIds(graph.outputs.slice(0, MAX_CAUSES_SHOWN), ' or ')}.`, ...causes].join(' ');
}

/** Keeps the explanations of the last few branches that ended without an output. */
export function addDeadEnd(deadEnds: string[], explanation: string): void {
  if (!deadEnds.includes(explanation) && deadEnds.push(explanation) > MAX_CAUSES_SHOWN) deadEnds.shift();
}

export function createMaxStepsError(graph: Graph, queue: Task[], stats: ExecutionStats, maxSteps: number): Error {
  const queuedIds = [...new Set(queue.map((task) => task.executor))];
  let cycle: string[] | undefined;
  for (const minRunCount of [2, 1]) {
    const hasRun = (id: string): boolean => (stats.ran.get(id) ?? 0) >= minRunCount;
    for (const id of queuedIds) cycle ??= graph.topology.findCycle(id, hasRun);
  }
  const detail = cycle
    ? `in the cycle ${quoteIds(cycle, ' -> ')}. Add an exit condition to the cycle, or raise maxSteps.`
    : `with ${quoteIds(queuedIds.slice(0, MAX_CAUSES_SHOWN))} still queued. Raise maxSteps.`;
  return new SpanloomError('max_steps', `"${graph.id}" reached maxSteps (${maxSteps}) ${detail}`);
}
