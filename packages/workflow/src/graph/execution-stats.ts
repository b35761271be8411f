/** The path that a graph run took, for `toMermaid`. Format 1 stored it whole, with these field names. */
export interface ExecutionStats {
  /** The number of messages that each executor handled. */
  readonly ran: Map<string, number>;
  /** The number of deliveries along each edge, by `getStatsKey`. */
  readonly arrows: Map<string, number>;
  paused: readonly string[];
  failed: string | undefined;
}

/** The key of the edge from an edge group to a target, or from a source to a join. */
export function getStatsKey(fromId: string, toId: string): string {
  return `${fromId} ${toId}`;
}

export function incrementCount(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

const STATS = Symbol.for('spanloom.stats');

/** Attaches `stats` to a run's result or error as a non-enumerable property, and returns `target`. */
export function attachStats<T extends object>(target: T, stats: ExecutionStats | undefined): T {
  return Object.defineProperty(target, STATS, { value: stats, configurable: true });
}

export function getAttachedStats(target: object): ExecutionStats | undefined {
  return (target as { [STATS]?: ExecutionStats })[STATS];
}
