import { DeliveryStatus } from '@spanloom/semconv';
import { SpanloomError, type SpanRef } from '@spanloom/sink';
import { runCoroutine, type Coroutine } from '../common/coroutine.ts';
import type { Graph, GraphEdgeGroup } from '../graph/graph.ts';
import { findReadyJoins } from './ready-joins.ts';
import { selectTargets } from './route-message.ts';
import { createFailedDecision } from './scheduler-state.ts';
import type { OutgoingMessage, RoutingDecision, SchedulerState } from './scheduler-state.ts';

/** One message at one edge group. A join's decision is `buffered` until the join fires. */
export interface RoutingEntry {
  readonly group: GraphEdgeGroup;
  /** Absent if a join fires because its last source was skipped. */
  readonly source: string | undefined;
  readonly send: OutgoingMessage | undefined;
  decision: RoutingDecision;
  /** Set when a join fires: the spans of the messages that it releases, and the sources that sent none. */
  fired?: { readonly links: readonly SpanRef[]; readonly skippedSources: readonly string[] };
}

/**
 * Ends a superstep: queues the delivered messages, buffers the join inputs, and fires the ready joins. Mutates
 * `scheduler`, and the entry of each join that fires. Returns the entry that fails the run, if there is one.
 */
export function advanceSuperstep(
  graph: Graph,
  scheduler: SchedulerState,
  entries: RoutingEntry[],
): RoutingEntry | undefined | Promise<RoutingEntry | undefined> {
  let hasFinishedTask = false;
  for (const task of scheduler.queue) {
    if (task.sends) hasFinishedTask = true;
    else scheduler.paused.push(task);
  }
  scheduler.queue = [];
  // A step in which every task paused is repeated on resume, and must not count twice towards maxSteps.
  if (hasFinishedTask) scheduler.step++;

  let lastJoinEntries: Map<GraphEdgeGroup, RoutingEntry> | undefined;
  for (const entry of entries) {
    if (entry.decision.status !== DeliveryStatus.buffered) {
      enqueueDeliveries(scheduler, entry, entry.send?.ref && [entry.send.ref]);
    } else if (bufferJoinInput(scheduler, entry)) {
      (lastJoinEntries ??= new Map()).set(entry.group, entry);
    } else {
      return entry;
    }
  }
  if (scheduler.joinBuffers.size === 0) return undefined;
  return runCoroutine(fireReadyJoins(graph, scheduler, entries, lastJoinEntries));
}

/** A join that fires takes over its entry in `lastJoinEntries`, or else adds one to `entries`. */
function* fireReadyJoins(
  { topology }: Graph,
  scheduler: SchedulerState,
  entries: RoutingEntry[],
  lastJoinEntries: ReadonlyMap<GraphEdgeGroup, RoutingEntry> | undefined,
): Coroutine<RoutingEntry | undefined> {
  // A joined record that its target's schema rejects queues no task, which may unblock another join.
  for (let isStable = false; !isStable && scheduler.joinBuffers.size > 0;) {
    isStable = true;
    for (const group of findReadyJoins(topology, scheduler)) {
      const inputs = scheduler.joinBuffers.get(group.id)!;
      const decision = yield* fireJoin(group, inputs);
      let entry = lastJoinEntries?.get(group);
      if (!entry) entries.push((entry = { group, source: undefined, send: undefined, decision }));
      const links = group.sources.flatMap((source) => inputs.get(source)?.ref ?? []);
      entry.decision = decision;
      entry.fired = { links, skippedSources: group.sources.filter((source) => !inputs.has(source)) };
      if (decision.status === DeliveryStatus.exception) return entry;
      scheduler.joinBuffers.delete(group.id);
      enqueueDeliveries(scheduler, entry, links.length > 0 ? links : undefined);
      if (decision.status !== DeliveryStatus.delivered) isStable = false;
    }
  }
  return undefined;
}

function enqueueDeliveries(scheduler: SchedulerState, entry: RoutingEntry, links: SpanRef[] | undefined): void {
  for (const { target, message } of entry.decision.deliveries) {
    const executor = entry.group.targets[target]!;
    scheduler.queue.push({
      id: scheduler.nextTask++,
      executor,
      message,
      links,
      sends: undefined,
      waitingFor: undefined,
    });
  }
}

/** Returns `false`, and fails `entry`, if the join already has an input from this source. */
function bufferJoinInput({ joinBuffers }: SchedulerState, entry: RoutingEntry): boolean {
  const inputs = joinBuffers.getOrInsertComputed(entry.group.id, () => new Map());
  if (inputs.has(entry.source!)) {
    const message = `"${entry.source}" sent a second message to the join into "${entry.group.targets[0]}" before it fired. Send one message per iteration, such as an array, or use forEach.`;
    entry.decision = createFailedDecision(new SpanloomError('join_overrun', message));
    return false;
  }
  inputs.set(entry.source!, entry.send!);
  return true;
}

function* fireJoin(group: GraphEdgeGroup, inputs: ReadonlyMap<string, OutgoingMessage>): Coroutine<RoutingDecision> {
  const fields: [string, unknown][] = [];
  for (const [index, source] of group.sources.entries()) {
    const { key, optional } = group.joinInputs![index]!;
    const input = inputs.get(source);
    if (input) fields.push([key, input.message]);
    else if (!optional) {
      const message = `The join into "${group.targets[0]}" requires "${source}", which was skipped or sent nothing. If that is allowed, write optional(${source}).`;
      return createFailedDecision(new SpanloomError('join_source_skipped', message));
    }
  }
  return yield* selectTargets(group, Object.fromEntries(fields));
}
