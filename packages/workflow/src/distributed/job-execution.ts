import { SpanloomError } from '@spanloom/sink';
import { getPayload } from '../common/messages.ts';
import type { Graph, GraphNodeDefinition } from '../graph/graph.ts';
import type { JournalNode } from '../journal/journal-node.ts';
import { ITEM_NODE_PREFIX } from '../journal/node-names.ts';
import { Execution, type Attempt, type ChildGroup } from '../runtime/execution.ts';
import { toTaskWrites } from '../state/state-buffer.ts';
import type { JobGroup } from './protocol.ts';

/** Finds the executor of a job group, and the graph that contains it or its `forEach`. */
export function findExecutor(
  root: GraphNodeDefinition,
  { place, items }: JobGroup,
): { graph: Graph; definition: GraphNodeDefinition } {
  let definition: GraphNodeDefinition | undefined = root;
  let graph: Graph | undefined;
  for (const id of place.slice(1, items ? -1 : undefined))
    definition = (graph = definition?.graph)?.nodes.get(id)?.definition;
  if (items) definition = definition?.item;
  if (graph && definition && definition.id === place.at(-1)) return { graph, definition };
  const message = `This worker's "${root.id}" has no "${place.at(-1)}". Give every worker the same version, and resume the run.`;
  throw new SpanloomError('incompatible_change', message);
}

/** An item that runs as a job, without its `forEach`. Like a task, it leaves its result in `task.sends`. */
export class ItemExecution extends Execution {
  override readonly group: ChildGroup;
  readonly journal: JournalNode;
  message: unknown = this.task.message;
  readonly position = 0;
  override readonly itemIndex: number;

  constructor(group: ChildGroup, journal: JournalNode, ...rest: ConstructorParameters<typeof Execution>) {
    super(...rest);
    this.group = group;
    this.journal = journal;
    this.itemIndex = Number(journal.name.slice(ITEM_NODE_PREFIX.length));
  }

  findJournal(): JournalNode {
    return this.journal;
  }

  complete(messages: readonly unknown[], { stateBuffer }: Attempt): void {
    const writes = stateBuffer?.close();
    if (writes) this.graphRun.writes.accept(toTaskWrites(writes.saved, this.task, writes.updates));
    this.task.sends = [{ message: getPayload(messages.at(-1)) }];
  }
}
