import type { RowWrite } from '@spanloom/workflow';
import type { QueryFunction } from './connection.ts';
import type { QueryQueue } from './query-queue.ts';
import type { TableNames } from './schema.ts';
import { buildWriteStatement } from './write-statement.ts';

/** The time to plan a statement grows faster than its number of writes. */
const MAX_BATCH_SIZE = 32;

/** In characters. A batch takes no further write after it has reached this. */
const MAX_BATCH_LENGTH = 1_000_000;

interface PendingWrite extends PromiseWithResolvers<boolean> {
  readonly write: RowWrite;
}

/** Sends the writes that wait for a connection in one statement, so that latency does not limit the number of runs. */
export class WriteBatcher {
  readonly #queue: QueryQueue;
  readonly #query: QueryFunction;
  readonly #names: TableNames;
  /** While it is not empty, exactly one batch waits in the queue. */
  readonly #pending = new Set<PendingWrite>();

  constructor(queue: QueryQueue, query: QueryFunction, names: TableNames) {
    this.#queue = queue;
    this.#query = query;
    this.#names = names;
  }

  write(write: RowWrite): Promise<boolean> {
    const pending = { ...Promise.withResolvers<boolean>(), write };
    if (this.#pending.add(pending).size === 1) void this.#sendBatch();
    return pending.promise;
  }

  async #sendBatch(): Promise<void> {
    let batch: PendingWrite[] | undefined;
    try {
      await this.#queue.run('write', async () => {
        batch = this.#takeBatch();
        if (this.#pending.size > 0) void this.#sendBatch();
        const writes = batch.map(({ write }) => write);
        const { text, values } = buildWriteStatement(this.#names, writes);
        const rows = await this.#query<{ index: number }>(text, values, writes.length === 1 ? 'frequent' : undefined);
        const writtenIndexes = new Set(rows.map(({ index }) => index));
        for (const [index, { resolve }] of batch.entries()) resolve(writtenIndexes.has(index));
      });
    } catch (error) {
      for (const { reject } of batch ?? this.#pending) reject(error);
      if (!batch) this.#pending.clear();
    }
  }

  /** A statement can change a row only once. The batch is sorted, so that two of them cannot deadlock. */
  #takeBatch(): PendingWrite[] {
    const batch = new Map<string, PendingWrite>();
    let length = 0;
    for (const pending of this.#pending) {
      const { row, records } = pending.write;
      if (batch.getOrInsert(row.kind + row.id, pending) !== pending) continue;
      this.#pending.delete(pending);
      length += records.values().reduce((sum, value = '') => sum + value.length, row.summary.length);
      if (batch.size === MAX_BATCH_SIZE || length >= MAX_BATCH_LENGTH) break;
    }
    return [...batch.keys()].sort().map((key) => batch.get(key)!);
  }
}
