import type { Task } from '../routing/scheduler-state.ts';

/**
 * Locates a write among concurrent work whose order is independent of timing. The first branch is a task of the step,
 * and each further one is a child in a group. `group` is the journal node that holds the branch and its siblings.
 */
export type BranchPath = readonly { readonly group: object | undefined; readonly index: number }[];

export function isWithinBranch(path: BranchPath, branch: BranchPath): boolean {
  return branch.every(({ group, index }, depth) => path[depth]?.group === group && path[depth]?.index === index);
}

/** One write to a key of the state. */
export class StateWrite {
  readonly key: string;
  readonly task: Task;
  readonly path: BranchPath;
  /** Its result does not depend on the previous value. */
  readonly replaces: boolean;
  /** It stands for the updates of a replayed child, whose functions are gone and whose effect the step already has. */
  isReplayed = false;
  /** The step has it, so it counts even if its handler never finishes. */
  isAccepted = false;
  /** The step's settled values include it. */
  isSettled = false;
  /** For a `set`: the epoch in which its handler had read the key, if it had. */
  readEpoch: number | undefined;
  readonly #change: (value: unknown) => unknown;
  #lastCall: { readonly before: unknown; readonly after: unknown } | undefined;

  constructor(key: string, task: Task, path: BranchPath, replaces: boolean, change: (value: never) => unknown) {
    this.key = key;
    this.task = task;
    this.path = path;
    this.replaces = replaces;
    this.#change = change as (value: unknown) => unknown;
  }

  /** With `memoize`, a later call on the same object returns the same result, so an impure update is not repeated. */
  applyTo(before: unknown, memoize: boolean): unknown {
    if (this.#lastCall && Object.is(this.#lastCall.before, before)) return this.#lastCall.after;
    const after = this.#change(before);
    if (memoize || after === before) this.#lastCall = { before, after };
    return after;
  }
}

/** With `copy`, an update that changes its argument in place alters neither `value` nor the value of a `set`. */
export function applyWrites(
  value: unknown,
  writes: readonly StateWrite[],
  options: { readonly copy?: ((value: unknown) => unknown) | undefined; readonly memoize?: boolean } = {},
): unknown {
  let isShared = true;
  for (const write of writes) {
    if (isShared && !write.replaces && options.copy) value = options.copy(value);
    value = write.applyTo(value, options.memoize ?? false);
    isShared = write.replaces;
  }
  return value;
}

/**
 * Takes writes in the order in which the step accepted them, which a replay reproduces. The writes of sibling branches
 * are rearranged, within the positions that they occupy, into the order of their indexes.
 */
export function sortWrites(writes: readonly StateWrite[], depth = 0): readonly StateWrite[] {
  if (writes.length < 2) return writes;
  const sorted = [...writes];
  const branched = [...writes.keys()].filter((position) => writes[position]!.path.length > depth);
  for (const positions of Map.groupBy(branched, (position) => writes[position]!.path[depth]!.group).values()) {
    const byIndex = Map.groupBy(
      positions.map((position) => writes[position]!),
      ({ path }) => path[depth]!.index,
    );
    const ordered = [...byIndex].sort(([a], [b]) => a - b).flatMap(([, branch]) => sortWrites(branch, depth + 1));
    for (const [index, position] of positions.entries()) sorted[position] = ordered[index]!;
  }
  return sorted;
}
