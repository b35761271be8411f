import type { Graph, GraphNodeDefinition } from '../graph/graph.ts';
import type { Migrate } from '../graph/migration.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { getTaskNodeName } from '../journal/node-names.ts';
import { defineLocalKey } from '../journal/record-key.ts';
import { PAUSED_CHILD } from '../runtime/run-child.ts';
import { RUN_INPUT } from '../runtime/run-lifecycle.ts';
import { findIncompatibilities, throwIfIncompatible } from './compatibility.ts';
import { GraphRecords, loadTasks } from './graph-records.ts';
import { migrateGraph } from './migrate-graph.ts';

/** Set on a child whose executor was unknown when the run was resumed, with the hooks that have yet to see it. */
const DEFERRED = defineLocalKey<{ readonly hooks: ReadonlySet<Migrate>; migration?: Promise<void> }>(
  'deferredMigration',
);

/** Migrates a child of `ctx.run`, whose executor is known only when its caller runs again. */
export function migrateDeferredChild(definition: GraphNodeDefinition, journal: JournalNode): Promise<void> | undefined {
  const deferred = journal.getLocal(DEFERRED);
  return (
    deferred && (deferred.migration ??= journal.rewriteSubtree(() => migrateRun(definition, journal, deferred.hooks)))
  );
}

/** Applies the `migrate` hooks to every saved graph, then throws `incompatible_change` if one cannot be continued. */
export async function migrateRun(
  root: GraphNodeDefinition,
  journal: JournalNode,
  outerHooks: ReadonlySet<Migrate> = new Set(),
): Promise<void> {
  const problems: string[] = [];

  /** `owner` is the nearest enclosing executor that declares its children. */
  async function visit(
    node: JournalNode,
    definition: GraphNodeDefinition,
    owner: GraphNodeDefinition | undefined,
    hooks: ReadonlySet<Migrate>,
  ): Promise<void> {
    const { graph, migrate, item } = definition;
    if (migrate) hooks = new Set(hooks).add(migrate);
    if (graph && node.get(GraphRecords.header)) {
      if (hooks.size > 0 && needsMigration(node, graph)) await migrateGraph(node, graph, hooks);
      for (const problem of findIncompatibilities(graph, node)) problems.push(problem);
    }
    if (!node.hasChildren) return;
    if (definition.getChildren || definition.isContainer) owner = definition;

    const executorIds = new Map(loadTasks(node).map((task) => [getTaskNodeName(task), task.executor]));
    const declared = owner?.getChildren?.();
    for (const child of node.children) {
      const paused = child.get(PAUSED_CHILD);
      const known = paused
        ? declared?.find(({ id, type }) => id === paused.executor && type === paused.type)
        : graph?.nodes.get(executorIds.get(child.name)!)?.definition;
      if (item ?? known) await visit(child, (item ?? known)!, owner, hooks);
      else if (paused && paused.type === owner?.requiredChildType) {
        problems.push(
          `"${owner.id}" no longer has the ${paused.type} "${paused.executor}", a call of which waits for an answer`,
        );
      } else if (child.hasChildren || child.get(GraphRecords.header)) child.setLocal(DEFERRED, { hooks });
    }
  }

  await visit(journal, root, undefined, outerHooks);
  throwIfIncompatible(root.id, problems);
}

/** A nested graph that is in its first step has saved no message or state, so only its start executor can be outdated. */
function needsMigration(node: JournalNode, graph: Graph): boolean {
  const { isOpening, tasks } = node.get(GraphRecords.header)!;
  return !isOpening || node.get(RUN_INPUT) !== undefined || tasks.some(({ executor }) => !graph.nodes.has(executor));
}
