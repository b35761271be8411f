import type { Graph, GraphEdgeGroup } from '../graph/graph.ts';
import type { OutgoingMessage, SchedulerState } from './scheduler-state.ts';

type Topology = Graph['topology'];
type JoinInputs = ReadonlyMap<string, OutgoingMessage>;

/** Caches the executors that can reach a join's missing sources, so that a waiting join needs no traversal per step. */
const upstreamCache = new WeakMap<JoinInputs, { inputCount: number; ids: ReadonlySet<string> }>();

/**
 * Returns the joins that fire now: those whose sources have all sent or no longer can. Of joins that wait only for
 * each other, the one furthest upstream fires.
 */
export function findReadyJoins(topology: Topology, { queue, paused, joinBuffers }: SchedulerState): GraphEdgeGroup[] {
  const activeIds = new Set<string>();
  for (const task of queue) activeIds.add(task.executor);
  for (const task of paused) activeIds.add(task.executor);

  const joins = [...joinBuffers.keys()].map((id) => topology.getGroup(id));
  joins.sort((a, b) => topology.getRank(a.targets[0]!) - topology.getRank(b.targets[0]!));
  const joinsByTarget = Map.groupBy(joins, (join) => join.targets[0]!);
  let minRank = topology.getRank(joins[0]!.targets[0]!);
  for (const id of activeIds) minRank = Math.min(minRank, topology.getRank(id));

  const ready: GraphEdgeGroup[] = [];
  const blockersByJoin = new Map<GraphEdgeGroup, GraphEdgeGroup[]>();
  for (const join of joins) {
    const inputs = joinBuffers.get(join.id)!;
    if (inputs.size === join.sources.length) {
      ready.push(join);
      continue;
    }
    if (hasActiveSource(topology, join, inputs, activeIds)) continue;
    const upstream = findUpstreamOfMissingSources(topology, join, inputs, minRank);
    if (!upstream.isDisjointFrom(activeIds)) continue;
    const upstreamJoins = [...upstream.intersection(joinsByTarget)].flatMap((target) => joinsByTarget.get(target)!);
    const blockers = upstreamJoins.filter((other) => other !== join);
    if (blockers.length === 0) ready.push(join);
    else blockersByJoin.set(join, blockers);
  }
  const deadlocked = findFirstDeadlocked(blockersByJoin);
  return deadlocked ? [...ready, deadlocked] : ready;
}

/** The usual reason for a join to wait. It needs no traversal, and iterates over the smaller of the two sets. */
function hasActiveSource(topology: Topology, join: GraphEdgeGroup, inputs: JoinInputs, ids: Set<string>): boolean {
  if (join.sources.length <= ids.size) return join.sources.some((id) => ids.has(id) && !inputs.has(id));
  return ids.values().some((id) => !inputs.has(id) && topology.getOutgoing(id).includes(join));
}

function findUpstreamOfMissingSources(
  topology: Topology,
  join: GraphEdgeGroup,
  inputs: JoinInputs,
  minRank: number,
): ReadonlySet<string> {
  let cached = upstreamCache.get(inputs);
  if (cached?.inputCount !== inputs.size) {
    const missing = join.sources.filter((source) => !inputs.has(source));
    upstreamCache.set(
      inputs,
      (cached = { inputCount: inputs.size, ids: topology.findUpstream(missing, join, minRank) }),
    );
  }
  return cached.ids;
}

/** Returns the first join that is blocked, directly or transitively, only by joins that are blocked in the same way. */
function findFirstDeadlocked(blocked: Map<GraphEdgeGroup, GraphEdgeGroup[]>): GraphEdgeGroup | undefined {
  for (let previousSize = -1; previousSize !== blocked.size;) {
    previousSize = blocked.size;
    for (const [join, blockers] of blocked) if (blockers.some((other) => !blocked.has(other))) blocked.delete(join);
  }
  return blocked.keys().next().value;
}
