import type { Worker } from 'node:worker_threads';
import { startWorker } from '../start-worker.ts';

/**
 * Copies the write-ahead log to the database file on a worker thread, because that waits for the disk. If the worker
 * fails, SQLite's automatic checkpoint on the main thread does all the copying, and reports its errors.
 */
export class Checkpointer {
  readonly #path: string;
  #worker: Worker | undefined;
  /** `false` during a checkpoint, and permanently after the worker has failed. */
  #isIdle = true;
  #isClosed = false;

  constructor(path: string) {
    this.#path = path;
  }

  /** Starts a checkpoint, unless one is in progress. */
  startCheckpoint(): void {
    if (!this.#isIdle || this.#isClosed) return;
    this.#isIdle = false;
    this.#worker ??= startWorker(new URL('./checkpoint-worker.js', import.meta.url))
      .on('message', () => (this.#isIdle = true))
      .on('error', () => {});
    this.#worker.postMessage(this.#path);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#worker?.terminate();
  }
}
