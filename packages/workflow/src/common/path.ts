/** A position in a run, as a linked list of executor ids from the innermost to the root. */
export interface PathNode {
  readonly id: string;
  readonly parentPath: PathNode | undefined;
  /** Present for an item of `forEach`. */
  readonly itemIndex?: number | undefined;
  /** Present for a child whose caller named the call. */
  readonly callId?: string | undefined;
}

/** Returns the ids from the root to `node`. */
export function toIdPath(node: PathNode): string[] {
  const ids: string[] = [];
  for (let current: PathNode | undefined = node; current; current = current.parentPath) ids.push(current.id);
  return ids.reverse();
}

/** Returns the index of the innermost `forEach` item that contains `node`. */
export function findItemIndex(node: PathNode | undefined): number | undefined {
  return node && (node.itemIndex ?? findItemIndex(node.parentPath));
}

/** Returns the `callId` of each node that has one, from the root to `node`. */
export function listCallIds(node: PathNode | undefined): string[] {
  const ids: string[] = [];
  for (; node; node = node.parentPath) if (node.callId !== undefined) ids.unshift(node.callId);
  return ids;
}

export function fromIdPath(ids: readonly string[]): PathNode {
  return ids.reduce<PathNode | undefined>((parentPath, id) => ({ id, parentPath }), undefined)!;
}
