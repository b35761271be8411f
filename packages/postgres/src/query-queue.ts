import { isUnreachableError } from './connection.ts';

/** Leases depend on `write` and `clock`, so neither may wait for a backlog of other queries. */
export type QueryClass = 'write' | 'clock' | 'other';

interface QueuedQuery {
  readonly start: () => Promise<void>;
  readonly reject: (error: unknown) => void;
}

/** Holds queries until the pool has a connection for them, with no timeout. The classes of queries take turns. */
export class QueryQueue {
  /** The class whose turn is next comes first. No set is empty. */
  readonly #waiting = new Map<QueryClass, Set<QueuedQuery>>();
  #freeCount: number;
  #successCount = 0;

  constructor(connectionCount: number) {
    this.#freeCount = connectionCount;
  }

  /** Calls `query` when a connection is free. Rejects without calling it if the server is found to be unreachable. */
  run<T>(queryClass: QueryClass, query: () => Promise<T>): Promise<T> {
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    this.#waiting.getOrInsert(queryClass, new Set()).add({ start: () => query().then(resolve), reject });
    if (this.#freeCount > 0) void this.#drain();
    return promise;
  }

  async #drain(): Promise<void> {
    this.#freeCount--;
    for (let next; (next = this.#takeNext());) {
      const successCount = this.#successCount;
      try {
        await next.start();
        this.#successCount++;
      } catch (error) {
        next.reject(error);
        // Otherwise each waiting query would in turn wait for its own timeout.
        if (successCount === this.#successCount && isUnreachableError(error))
          for (let queued; (queued = this.#takeNext());) queued.reject(error);
      }
    }
    this.#freeCount++;
  }

  #takeNext(): QueuedQuery | undefined {
    const [first] = this.#waiting;
    if (!first) return undefined;
    const [queryClass, queries] = first;
    const [next] = queries;
    queries.delete(next!);
    this.#waiting.delete(queryClass);
    if (queries.size > 0) this.#waiting.set(queryClass, queries);
    return next;
  }
}
