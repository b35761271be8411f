// Node names are hashed into idempotency keys and request ids, so they must never change.
import type { JournalNode } from './journal-node.ts';

export const ITEM_NODE_PREFIX = 'item:';
export const CHILD_NODE_PREFIX = 'run:';

// A new string must be flattened and hashed before it can be a map's key, which costs more than the rest of the lookup.
const MAX_CACHED_TASK_ID = 256;
const taskNodeNames: (string | undefined)[] = Array.from({ length: MAX_CACHED_TASK_ID });

/** The node of a task, under the node of its graph. */
export function getTaskNodeName({ id }: { readonly id: number }): string {
  return id < MAX_CACHED_TASK_ID ? (taskNodeNames[id] ??= `task:${id}`) : `task:${id}`;
}

/** The node of a `ctx.run` child, under the node of its caller. */
export const getChildNodeName = (key: string): string => CHILD_NODE_PREFIX + key;

/** The node of one child in a group, such as an item of `forEach`. */
export const getItemNodeName = (key: string): string => ITEM_NODE_PREFIX + key;

/** True for the node of a `ctx.run` child or of a child in a group, and for every node below one. */
export function isInsideChild(node: JournalNode): boolean {
  return !!node.findAncestor(({ name }) => name.startsWith(CHILD_NODE_PREFIX) || name.startsWith(ITEM_NODE_PREFIX));
}
