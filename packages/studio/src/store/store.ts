import { randomUUID } from 'node:crypto';
import type { Batch } from '../trace/types.ts';
import { Checkpointer } from './checkpointer.ts';
import type { Database } from './database.ts';
import { saveRows } from './ingest.ts';
import { openDatabase } from './open-database.ts';
import { pruneTraces, type Retention } from './retention.ts';
import { toRowChunks, type Rows } from './rows.ts';
import { RunReader } from './run-reader.ts';
import { summarizeStaleTraces } from './summaries.ts';

const PRUNE_INTERVAL_MS = 60_000;
const PRUNE_INTERVAL_RECORDS = 20_000;

/** Fewer records than this leave a checkpoint too little work to be worth a thread. */
const CHECKPOINT_INTERVAL_RECORDS = 2000;

/** A trace is summarized once this many records have followed its last, so a long run is ingested in linear time. */
const IDLE_RECORD_COUNT = 10_000;

/** The server's database: it ingests spans and applies retention. */
export class Store {
  readonly reader: RunReader;
  readonly retention: Retention;
  readonly #db: Database;
  readonly #checkpointer: Checkpointer | undefined;
  readonly #instanceId = randomUUID();
  #changeCount = 0;
  #prunedAt = 0;
  /** The number of spans and log records that this process has saved. */
  #recordCount = 0;
  #recordCountAtPrune = 0;
  #recordCountAtCheckpoint = 0;
  /** When each recent write occurred, and `#recordCount` after it. */
  readonly #recentWrites: { time: number; recordCount: number }[] = [];

  constructor(path: string, retention: Retention) {
    this.#db = openDatabase(path);
    // The absolute path, which is empty for a database in memory.
    const file = this.#db.getValue<string>('SELECT file FROM pragma_database_list');
    this.#checkpointer = file ? new Checkpointer(file) : undefined;
    this.reader = new RunReader(this.#db);
    this.retention = retention;
    this.pruneIfDue();
  }

  /** Changes whenever a query result may have changed, including after a write by another Studio process. */
  get revision(): string {
    return `${this.#instanceId}.${this.#changeCount}.${this.#db.getValue<number>('PRAGMA data_version')}`;
  }

  /** Saves `batch` atomically. */
  addBatch(batch: Batch): void {
    this.#saveRows(toRowChunks(batch));
    this.pruneIfDue();
  }

  /** Saves each chunk as another thread produces it, and uses the time before the first one for summaries. */
  async addChunks(chunks: AsyncIterable<Rows>): Promise<void> {
    this.#summarizeIdleTraces();
    for await (const rows of chunks) this.#saveRows([rows]);
    this.pruneIfDue();
  }

  pruneIfDue(): void {
    const isOverdue = Date.now() - this.#prunedAt >= PRUNE_INTERVAL_MS;
    if (!isOverdue && this.#recordCount - this.#recordCountAtPrune < PRUNE_INTERVAL_RECORDS) return;
    // At a low rate of records, this is what summarizes a trace before a query does.
    summarizeStaleTraces(this.#db, this.#prunedAt);
    this.#prunedAt = Date.now();
    this.#recordCountAtPrune = this.#recordCount;
    this.#changeCount += pruneTraces(this.#db, this.retention);
  }

  /** Summarizes first, so that a later query from the command line has nothing to write. */
  async close(): Promise<void> {
    await this.#checkpointer?.close();
    try {
      summarizeStaleTraces(this.#db);
    } finally {
      this.#db.close();
    }
  }

  #saveRows(chunks: Iterable<Rows>): void {
    const time = Date.now();
    this.#recordCount += saveRows(this.#db, chunks, time);
    this.#changeCount++;
    this.#recentWrites.push({ time, recordCount: this.#recordCount });
    if (this.#recordCount - this.#recordCountAtCheckpoint < CHECKPOINT_INTERVAL_RECORDS) return;
    this.#recordCountAtCheckpoint = this.#recordCount;
    this.#checkpointer?.startCheckpoint();
  }

  #summarizeIdleTraces(): void {
    const index = this.#recentWrites.findIndex(
      ({ recordCount }) => this.#recordCount - recordCount < IDLE_RECORD_COUNT,
    );
    const lastIdleWrite = this.#recentWrites.splice(0, index).at(-1);
    if (lastIdleWrite) summarizeStaleTraces(this.#db, lastIdleWrite.time);
  }
}
