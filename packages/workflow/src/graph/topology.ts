/** The structure of an edge group, without its functions. */
export interface EdgeGroupShape {
  readonly id: string;
  readonly sources: readonly string[];
  readonly targets: readonly string[];
  /** Present for a join. For each source: its key in the joined record. */
  readonly joinInputs?: readonly { readonly key: string; readonly optional: boolean }[] | undefined;
}

export function getRequiredSources({ sources, joinInputs }: EdgeGroupShape): string[] {
  return sources.filter((_, index) => !joinInputs![index]!.optional);
}

/** Answers reachability queries. Every traversal is iterative, because a chain may be deeper than the call stack. */
export class Topology<Group extends EdgeGroupShape> {
  readonly #groups = new Map<string, Group>();
  readonly #outgoing = new Map<string, Group[]>();
  readonly #incoming = new Map<string, Group[]>();
  readonly #ranks = new Map<string, number>();
  #isCyclic = false;

  constructor(start: string, groups: readonly Group[]) {
    for (const group of groups) {
      this.#groups.set(group.id, group);
      for (const source of group.sources) this.#outgoing.getOrInsert(source, []).push(group);
      for (const target of group.targets) this.#incoming.getOrInsert(target, []).push(group);
    }
    this.#assignRanks(start);
  }

  getGroup(id: string): Group {
    return this.#groups.get(id)!;
  }

  getOutgoing(id: string): readonly Group[] {
    return this.#outgoing.get(id) ?? [];
  }

  getIncoming(id: string): readonly Group[] {
    return this.#incoming.get(id) ?? [];
  }

  isReachable(id: string): boolean {
    return this.#ranks.has(id);
  }

  /** The topological order, ignoring back edges. A lower rank is further upstream. */
  getRank(id: string): number {
    return this.#ranks.get(id) ?? Infinity;
  }

  /** Returns `ids` and the executors that reach them without passing `excluded`. It may omit ranks below `minRank`. */
  findUpstream(ids: readonly string[], excluded: Group, minRank: number): Set<string> {
    const found = new Set(ids);
    for (const id of found) {
      if (!this.#isCyclic && this.getRank(id) <= minRank) continue;
      for (const group of this.getIncoming(id)) {
        if (group !== excluded) for (const source of group.sources) found.add(source);
      }
    }
    return found;
  }

  /** Returns `ids` and the executors that they reach without passing `excluded`. */
  findDownstream(ids: readonly string[], excluded: Group): Set<string> {
    const found = new Set(ids);
    for (const id of found) {
      for (const group of this.getOutgoing(id)) {
        if (group !== excluded) for (const target of group.targets) found.add(target);
      }
    }
    return found;
  }

  /** Returns the shortest path from `id` back to itself through allowed executors, including both ends. */
  findCycle(id: string, isAllowed: (id: string) => boolean): string[] | undefined {
    const predecessors = new Map<string, string | undefined>([[id, undefined]]);
    for (const current of predecessors.keys()) {
      for (const next of this.#getSuccessors(current)) {
        if (next === id) {
          const cycle = [id];
          for (let node: string | undefined = current; node; node = predecessors.get(node)) cycle.push(node);
          return cycle.reverse();
        }
        if (!predecessors.has(next) && isAllowed(next)) predecessors.set(next, current);
      }
    }
    return undefined;
  }

  #getSuccessors(id: string): string[] {
    return this.getOutgoing(id).flatMap((group) => group.targets);
  }

  /** Ranks are the reverse postorder of a depth-first traversal. */
  #assignRanks(start: string): void {
    const ancestors = new Set([start]);
    const stack = [{ id: start, successors: this.#getSuccessors(start) }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = top.successors.pop();
      if (next === undefined) {
        this.#ranks.set(top.id, -this.#ranks.size);
        ancestors.delete(top.id);
        stack.pop();
      } else if (ancestors.has(next)) {
        this.#isCyclic = true;
      } else if (!this.#ranks.has(next)) {
        ancestors.add(next);
        stack.push({ id: next, successors: this.#getSuccessors(next) });
      }
    }
  }
}
