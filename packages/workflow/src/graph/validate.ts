import { SpanloomError } from '@spanloom/sink';
import type { Graph, GraphEdgeGroup } from './graph.ts';
import { getRequiredSources } from './topology.ts';

/** Two edges between the same executors are duplicates unless their conditions or mappings differ. */
export function checkDuplicateEdges({ id, nodes }: Graph): void {
  for (const [source, { edgeGroups }] of nodes) {
    if (edgeGroups.length === 1 && edgeGroups[0]!.targets.length === 1) continue;
    const groupsByTarget = new Map<string, GraphEdgeGroup[]>();
    for (const group of edgeGroups) {
      for (const target of group.targets) {
        const others = groupsByTarget.getOrInsert(target, []);
        if (others.some((other) => isSameEdge(group, other))) {
          const message = `"${id}" has the edge from "${source}" to "${target}" twice. Remove one of them.`;
          throw new SpanloomError('duplicate_edge', message);
        }
        others.push(group);
      }
    }
  }
}

function isSameEdge({ spec: a }: GraphEdgeGroup, { spec: b }: GraphEdgeGroup): boolean {
  if (a.selectors !== b.selectors || Boolean(a.joinInputs) !== Boolean(b.joinInputs)) return false;
  return a.stages.length === b.stages.length && a.stages.every(({ apply }, index) => apply === b.stages[index]!.apply);
}

export function checkReachability({ id, start, nodes, topology }: Graph): void {
  const unreachable = [...nodes.keys()].filter((executor) => !topology.isReachable(executor));
  if (unreachable.length === 0) return;
  const root = unreachable.find((executor) => topology.getIncoming(executor).length === 0) ?? unreachable[0];
  const message = `"${root}" in "${id}" is unreachable from the start executor "${start}". Add an edge to it, or remove it.`;
  throw new SpanloomError('unreachable_executor', message);
}

/** Traverses the graph as a run would, passing a join only after all its required sources are reached. */
export function checkJoinsCanFire({ id, start, edgeGroups, topology }: Graph): void {
  const joins = edgeGroups.filter((group) => group.joinInputs);
  const missingSources = new Map(joins.map((join) => [join, new Set(getRequiredSources(join))]));
  const reached = new Set([start]);
  for (const executor of reached) {
    for (const group of topology.getOutgoing(executor)) {
      const missing = missingSources.get(group);
      missing?.delete(executor);
      if (!missing?.size) for (const target of group.targets) reached.add(target);
    }
  }
  for (const [join, [source]] of missingSources) {
    if (source === undefined || !join.sources.some((other) => reached.has(other))) continue;
    const message = `The join into "${join.targets[0]}" in "${id}" can never fire: it requires "${source}", which can only run after a join that waits for it. Make that source optional(), or add another edge to it.`;
    throw new SpanloomError('join_never_fires', message);
  }
}
