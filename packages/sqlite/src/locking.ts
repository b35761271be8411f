import type { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { SpanloomError } from '@spanloom/workflow';

const SQLITE_BUSY = 5;

/** Returns the primary result code of a SQLite error, or 0 for any other value. */
export function getResultCode(error: unknown): number {
  return ((error as { errcode?: number } | undefined)?.errcode ?? 0) & 0xff;
}

export function runTransaction<T>(db: DatabaseSync, begin: 'BEGIN' | 'BEGIN IMMEDIATE', operation: () => T): T {
  db.exec(begin);
  try {
    const result = operation();
    db.exec('COMMIT');
    return result;
  } catch (error) {
    // After some errors, such as a full disk, SQLite has already rolled back.
    if (db.isOpen && db.isTransaction) db.exec('ROLLBACK');
    throw error;
  }
}

/**
 * Returns the delay in ms before the next attempt. Throws unless `error` is `SQLITE_BUSY` and `timeoutMs` has not
 * elapsed.
 */
function getRetryDelay(error: unknown, elapsedMs: number, timeoutMs: number): number {
  if (getResultCode(error) !== SQLITE_BUSY) throw error;
  // A short delay with jitter, so that a process that writes continuously cannot starve the others.
  if (elapsedMs < timeoutMs) return 1 + Math.random() * Math.min(elapsedMs, 4);
  const message = `Another connection has held the SQLite lock for ${timeoutMs} ms. End its transaction and retry, or increase "busyTimeout".`;
  throw new SpanloomError('store_busy', message, { cause: error });
}

/** Retries `operation` while another connection holds the lock. SQLite's `busy_timeout` would block the event loop. */
export async function retryWhileBusy<T>(timeoutMs: number, operation: () => T): Promise<T> {
  for (const startTime = performance.now(); ;) {
    try {
      return operation();
    } catch (error) {
      await sleep(getRetryDelay(error, performance.now() - startTime, timeoutMs));
    }
  }
}

/** Blocking variant, for opening a file. SQLite's `busy_timeout` does not cover the switch to WAL mode. */
export function retryWhileBusySync<T>(timeoutMs: number, operation: () => T): T {
  for (const startTime = performance.now(); ;) {
    try {
      return operation();
    } catch (error) {
      const delayMs = getRetryDelay(error, performance.now() - startTime, timeoutMs);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delayMs);
    }
  }
}

/** Checkpoints and truncates the write-ahead log. Throws `SQLITE_BUSY` if a reader still uses it. */
export function truncateWal(db: DatabaseSync): void {
  const { busy } = db.prepare('PRAGMA wal_checkpoint(TRUNCATE)').get() as { busy: number };
  if (busy) throw Object.assign(new Error('The write-ahead log is in use'), { errcode: SQLITE_BUSY });
}
