import { SpanloomError } from '@spanloom/sink';
import { hashText } from '../common/hash.ts';
import type { Graph, GraphEdgeGroup } from '../graph/graph.ts';
import { getRequiredSources } from '../graph/topology.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { getTaskRecord, GraphRecords, loadTasks } from './graph-records.ts';

const MAX_PROBLEMS_SHOWN = 10;

export function findJoin({ topology }: Graph, source: string, target: string): GraphEdgeGroup | undefined {
  return topology.getOutgoing(source).find((group) => group.joinInputs && group.targets[0] === target);
}

const hashCache = new WeakMap<GraphEdgeGroup, string>();

export function hashRequiredSources(join: GraphEdgeGroup): string {
  return hashCache.getOrInsertComputed(join, () => hashText(JSON.stringify(getRequiredSources(join).sort()), 8));
}

/** Describes each part of a graph's checkpoint that `graph` cannot continue. */
export function findIncompatibilities(graph: Graph, journal: JournalNode): string[] {
  const problems: string[] = [];
  const tasks = loadTasks(journal);
  for (const task of tasks) {
    const node = graph.nodes.get(task.executor);
    if (!node) {
      const work = task.waitHash ? 'waits for an answer' : 'has a message to handle';
      problems.push(`"${graph.id}" no longer has "${task.executor}", which ${work}`);
    } else if (!node.definition.graph && getTaskRecord(journal, task, GraphRecords.header)) {
      problems.push(`"${task.executor}" in "${graph.id}" is no longer a workflow or an agent, and has a checkpoint`);
    }
  }

  const inputs = journal.getAll(GraphRecords.joinInputs).values();
  const inputsByJoin = Map.groupBy(inputs, ({ source, target }) => findJoin(graph, source, target));
  for (const [join, buffered] of inputsByJoin) {
    if (!join) {
      for (const { source, target } of buffered) {
        problems.push(`"${graph.id}" no longer joins "${source}" into "${target}", and holds a message from it`);
      }
    } else if (buffered.some(({ required }) => required !== hashRequiredSources(join))) {
      const otherTargets = [...inputsByJoin.keys()].flatMap((other) => (other && other !== join ? other.targets : []));
      const reachable = graph.topology.findDownstream(
        [...tasks.map(({ executor }) => executor), ...otherTargets],
        join,
      );
      for (const { source } of buffered) reachable.add(source);
      for (const source of getRequiredSources(join).filter((id) => !reachable.has(id))) {
        problems.push(`"${graph.id}" now requires "${source}" for "${join.targets[0]}", and the run is past it`);
      }
    }
  }
  return problems;
}

export function throwIfIncompatible(graphId: string, problems: readonly string[]): void {
  if (problems.length === 0) return;
  const lines = [...new Set(problems)].slice(0, MAX_PROBLEMS_SHOWN).map((problem) => `\n- ${problem}`);
  const message = `Cannot resume the run: its checkpoint is incompatible with the graph "${graphId}":${lines.join('')}\nThe checkpoint is unchanged. Resume it with a "migrate" hook, or with the previous version.`;
  throw new SpanloomError('incompatible_change', message);
}
