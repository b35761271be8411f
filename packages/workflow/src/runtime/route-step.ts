import { Attr, DeliveryStatus } from '@spanloom/semconv';
import { SpanloomError, type Span } from '@spanloom/sink';
import type { Coroutine } from '../common/coroutine.ts';
import { wrapInRunError } from '../common/errors.ts';
import { toIdPath } from '../common/path.ts';
import { getStatsKey, incrementCount } from '../graph/execution-stats.ts';
import { advanceSuperstep, type RoutingEntry } from '../routing/advance-superstep.ts';
import { addDeadEnd, getRoutingFacts } from '../routing/explain.ts';
import { findFirstMatch, routeMessage } from '../routing/route-message.ts';
import { createFailedDecision, type OutgoingMessage, type Task } from '../routing/scheduler-state.ts';
import { endEdgeSpan, startEdgeSpan } from './edge-span.ts';
import type { ExecutionContext } from './execution.ts';
import type { GraphRun } from './graph-run.ts';

interface TracedEntry extends RoutingEntry {
  span?: Span | undefined;
}

const UNDECIDED = createFailedDecision(undefined);

/** Routes the messages of a step, queues the next step's tasks, and commits the state. Returns the changed state keys. */
export function* routeStep(graphRun: GraphRun, context: ExecutionContext): Coroutine<Iterable<string> | undefined> {
  const { graph, scheduler } = graphRun;
  const tasks = scheduler.queue;
  let stateChanges: Map<string, unknown> | undefined;
  try {
    stateChanges = graphRun.stepWrites?.computeChanges(graph);
  } catch (error) {
    throw wrapInRunError(context.run.id, toIdPath(context.path), error);
  }

  const entries: TracedEntry[] = [];
  const unmatched = graph.firstMatch ? yield* routeToFirstMatches(graphRun, entries, context) : undefined;
  const pending = graph.firstMatch ? undefined : routeToAllGroups(graphRun, entries, context);
  let failed: RoutingEntry | undefined;
  try {
    if (pending) yield context.scope.race(Promise.all(pending));
    failed = entries.find((entry) => entry.decision.status === DeliveryStatus.exception);
    const advanced = failed ?? advanceSuperstep(graph, scheduler, entries);
    failed = advanced instanceof Promise ? ((yield advanced) as Awaited<typeof advanced>) : advanced;
  } finally {
    if (context.run.telemetry && !graph.firstMatch) for (const entry of entries) endEntrySpan(entry, context);
  }
  if (failed) {
    const executor = (graphRun.stats.failed = failed.group.joinInputs ? failed.group.targets[0]! : failed.source!);
    const error = wrapInRunError(context.run.id, [...toIdPath(context.path), executor], failed.decision.error);
    if (scheduler.queue !== tasks) graphRun.commitFailure = { error };
    throw error;
  }

  for (const entry of entries) recordDeliveries(graphRun, entry, context);
  for (const task of tasks) if (task.sends) recordOutputs(graphRun, task, unmatched, context);
  graphRun.commitState(stateChanges);
  return stateChanges?.keys();
}

/** Adds an entry for each message and edge group, and starts all decisions at once. Returns the asynchronous ones. */
function routeToAllGroups(
  { graph, scheduler }: GraphRun,
  entries: TracedEntry[],
  context: ExecutionContext,
): Promise<unknown>[] | undefined {
  let pending: Promise<unknown>[] | undefined;
  for (const { executor, sends } of scheduler.queue) {
    if (!sends) continue;
    const { edgeGroups } = graph.nodes.get(executor)!;
    for (const send of sends) {
      for (const group of edgeGroups) {
        const entry: TracedEntry = {
          group,
          source: executor,
          send,
          decision: UNDECIDED,
          fired: undefined,
          span: undefined,
        };
        entries.push(entry);
        // A join's span starts later, when its links are known.
        if (context.run.telemetry && !group.joinInputs) entry.span = startEdgeSpan(context, entry);
        const decision = routeMessage(group, send);
        if (decision instanceof Promise) (pending ??= []).push(decision.then((value) => (entry.decision = value)));
        else entry.decision = decision;
      }
    }
  }
  return pending;
}

/** Adds an entry for each message that an edge matches. Returns the other messages, which are the outputs. */
function* routeToFirstMatches(
  { graph, scheduler }: GraphRun,
  entries: RoutingEntry[],
  context: ExecutionContext,
): Coroutine<OutgoingMessage[]> {
  const unmatched: OutgoingMessage[] = [];
  for (const { executor, sends } of scheduler.queue) {
    const { edgeGroups, isOutput } = graph.nodes.get(executor)!;
    for (const send of sends ?? []) {
      let match = findFirstMatch(edgeGroups, send);
      if (match instanceof Promise) match = (yield context.scope.race(match)) as Awaited<typeof match>;
      if (match) entries.push({ group: match.group, source: executor, send, decision: match.decision });
      else if (isOutput) unmatched.push(send);
      else {
        const message = `No edge of "${graph.id}" matches what "${executor}" sent. Add an edge for it, or make it an output.`;
        const error = new SpanloomError('no_matching_edge', message);
        throw wrapInRunError(context.run.id, [...toIdPath(context.path), executor], error);
      }
    }
  }
  return unmatched;
}

function endEntrySpan(entry: TracedEntry, context: ExecutionContext): void {
  const span = entry.span ?? startEdgeSpan(context, entry);
  if (entry.decision !== UNDECIDED) return endEdgeSpan(span, entry);
  span.set({ attributes: { [Attr.outcome]: 'cancelled' } });
  span.end();
}

function recordDeliveries(graphRun: GraphRun, entry: RoutingEntry, { run, path }: ExecutionContext): void {
  const { group, source, send, decision } = entry;
  const { arrows } = graphRun.stats;
  for (const { target } of decision.deliveries) incrementCount(arrows, group.statsKeys[target]!);
  if (group.joinInputs && source !== undefined && decision.status !== DeliveryStatus.targetMismatch) {
    incrementCount(arrows, getStatsKey(source, group.id));
  }
  if (graphRun.graph.firstMatch || decision.skipped.length === 0) return;
  const facts = getRoutingFacts(entry);
  for (const { target, reason } of decision.skipped) {
    // A message that is addressed to one target of a group does not count as dropped for the others.
    if (reason === DeliveryStatus.targetMismatch && decision.status !== reason && send?.target !== undefined) continue;
    const [edge, from, to] = [group.id, source ?? group.sources.join(', '), group.targets[target]!];
    graphRun.addDrop({ edge, from, to, reason, facts });
    run.emit?.(path, { type: 'dropped', edge, from, to, reason });
  }
}

function recordOutputs(
  graphRun: GraphRun,
  { executor, sends, silence }: Task,
  unmatched: OutgoingMessage[] | undefined,
  { run, path }: ExecutionContext,
): void {
  const { edgeGroups, isOutput } = graphRun.graph.nodes.get(executor)!;
  incrementCount(graphRun.stats.ran, executor);
  for (const dropped of silence?.dropped ?? []) graphRun.addDrop(dropped);
  for (const deadEnd of silence?.deadEnds ?? []) addDeadEnd(graphRun.deadEnds, deadEnd);
  if (sends!.length === 0) addDeadEnd(graphRun.deadEnds, `"${executor}" returned nothing.`);
  for (const send of sends!) {
    if (unmatched ? unmatched.includes(send) : isOutput && send.target === undefined) {
      graphRun.outputs.push(send.message);
      run.emit?.({ id: executor, parentPath: path }, { type: 'output', output: send.message });
    } else if (edgeGroups.length === 0) {
      addDeadEnd(graphRun.deadEnds, `"${executor}" has no edge to send its message along.`);
    }
  }
}
