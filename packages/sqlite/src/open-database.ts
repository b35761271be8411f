import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { isSpanloomError, SpanloomError } from '@spanloom/workflow';
import { getResultCode, retryWhileBusySync } from './locking.ts';
import { ensureSchema, createNotAStoreError } from './schema.ts';

const SQLITE_NOTADB = 26;

export interface DatabaseSettings {
  readonly synchronous: 'full' | 'normal';
  readonly busyTimeout: number;
}

export function openDatabase(path: string, { synchronous, busyTimeout }: DatabaseSettings): DatabaseSync {
  // Bun 1.3 has no node:sqlite, so a static import would make this package fail to load there.
  const { DatabaseSync } = process.getBuiltinModule('node:sqlite');
  let openedDb: DatabaseSync | undefined;
  try {
    if (path !== ':memory:') createPrivateFile(path);
    const db = (openedDb = new DatabaseSync(path));
    retryWhileBusySync(busyTimeout, () => {
      db.exec(`PRAGMA synchronous = ${synchronous}; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON`);
      ensureSchema(db, path);
    });
    return db;
  } catch (cause) {
    openedDb?.close();
    if (isSpanloomError(cause)) throw cause;
    if (getResultCode(cause) === SQLITE_NOTADB) throw createNotAStoreError(path);
    const message = `Cannot open ${path}: ${(cause as Error).message}. Check that "path" is a file in a writable directory.`;
    throw new SpanloomError('store_unavailable', message, { cause, quotesData: true });
  }
}

/** Creates a missing file with mode 0600, because runs contain user data. SQLite gives the WAL the same mode. */
function createPrivateFile(path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}
