import { setImmediate } from 'node:timers/promises';
import { checkOption, checkOptions, is, type OptionRules } from '@spanloom/sink/util';
import {
  createStore,
  isSpanloomError,
  SpanloomError,
  type RowQuery,
  type Store,
  type StoreOptions,
} from '@spanloom/workflow';
import { truncateWal, retryWhileBusy } from './locking.ts';
import { openDatabase } from './open-database.ts';
import { DELETE_FREE_SLOTS } from './slots.ts';
import { Tables } from './tables.ts';

/** Options of {@link sqliteStore}. */
export interface SqliteStoreOptions extends StoreOptions {
  /**
   * `'full'` (default) syncs to disk at each checkpoint. `'normal'` is much faster and survives a process crash, but a
   * power failure can lose the last checkpoints, whose effects then run again.
   */
  readonly synchronous?: 'full' | 'normal' | undefined;
  /** Timeout in ms for another connection's lock. Default: 10,000. */
  readonly busyTimeout?: number | undefined;
  /**
   * If `true`, `deleteSession` and `deleteRun` also rewrite the file, which shrinks it. That blocks the process and other
   * writers for a time that grows with the file size. They erase the deleted text either way. Default: `false`.
   */
  readonly vacuum?: boolean | undefined;
}

/** Small enough that a large prune blocks neither the event loop nor other writers for long. */
const DELETE_BATCH_SIZE = 500;

const OPTION_RULES: OptionRules<SqliteStoreOptions> = {
  synchronous: is.oneOf('full', 'normal'),
  busyTimeout: is.duration(0),
  vacuum: is.boolean,
  lease: is.duration(),
  codecs: is.object,
};

/**
 * Opens a store in one SQLite file, which the processes of one machine can share.
 *
 * @param path The database file, or `':memory:'`. A missing file and its directory are created.
 * @throws `invalid_option`; `not_a_store` if the file belongs to another application; `unsupported_format` if a newer
 * release wrote it; `store_busy` or `store_unavailable` if it cannot be opened.
 */
export function sqliteStore(path: string, options: SqliteStoreOptions = {}): Store {
  checkOption('sqliteStore', 'path', path, is.required(is.nonEmptyString));
  checkOptions('sqliteStore', options, OPTION_RULES);
  const { synchronous = 'full', busyTimeout = 10_000, vacuum = false, ...storeOptions } = options;

  const db = openDatabase(path, { synchronous, busyTimeout });
  const tables = new Tables(db);
  let pendingErasure: Promise<void> | undefined;
  let needsVacuum = false;

  async function runWhenUnlocked<T>(operation: () => T): Promise<T> {
    try {
      return await retryWhileBusy(busyTimeout, operation);
    } catch (cause) {
      if (!db.isOpen)
        throw new SpanloomError('store_closed', 'This SQLite store is closed. Call sqliteStore() to open a new one.');
      if (isSpanloomError(cause)) throw cause;
      const message = `The SQLite query failed: ${(cause as Error).message}. Check ${path} and its disk.`;
      throw new SpanloomError('store_unavailable', message, { cause, quotesData: true });
    }
  }

  /** The deleted text has been overwritten in the write-ahead log, but the file and older frames still have it. */
  async function eraseDeletedText(): Promise<void> {
    await setImmediate();
    pendingErasure = undefined;
    await runWhenUnlocked(() => {
      if (needsVacuum) db.exec(`${DELETE_FREE_SLOTS} VACUUM`);
      needsVacuum = false;
      truncateWal(db);
    });
  }

  /** It erases even if no row matches, because an earlier call may have failed between the two. */
  async function removeAndErase(query: RowQuery): Promise<number> {
    const removedCount = await runWhenUnlocked(() => tables.remove(query));
    needsVacuum ||= vacuum && removedCount > 0;
    await (pendingErasure ??= eraseDeletedText());
    return removedCount;
  }

  async function removeInBatches(query: RowQuery): Promise<number> {
    for (let totalCount = 0; ; await setImmediate()) {
      const removedCount = await runWhenUnlocked(() => tables.remove(query, DELETE_BATCH_SIZE));
      totalCount += removedCount;
      if (removedCount < DELETE_BATCH_SIZE) return totalCount;
    }
  }

  return createStore(
    {
      read: (kind, id) => runWhenUnlocked(() => tables.read(kind, id)),
      write: (write) => runWhenUnlocked(() => tables.write(write)),
      find: (query, page) => runWhenUnlocked(() => tables.find(query, page)),
      // Only `deleteSession` and `deleteRun` delete whatever the status.
      remove: (query) => (query.statuses ? removeInBatches(query) : removeAndErase(query)),
      now: () => runWhenUnlocked(() => tables.readClock()),
      close: async () => db[Symbol.dispose](),
    },
    storeOptions,
  );
}
