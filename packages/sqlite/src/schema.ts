import type { DatabaseSync } from 'node:sqlite';
import { SpanloomError } from '@spanloom/workflow';
import type { SqlRow } from '@spanloom/workflow/sql';
import { runTransaction } from './locking.ts';
import { buildFreeSlot, CREATE_SLOT_TABLES } from './slots.ts';
import { Tables } from './tables.ts';

/** ASCII "SPLM", stored in the file header. */
const APPLICATION_ID = 0x53504c4d;

/** The version of the table layout. The records have their own format version. */
const SCHEMA_VERSION = 2;

const UPGRADE_CACHE_KIB = 100_000;

const CREATE_TABLES = `
  ${CREATE_SLOT_TABLES}

  CREATE TABLE spanloom_rows (
    number INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    id_hash TEXT NOT NULL,
    owner TEXT NOT NULL,
    session_hash TEXT,
    status TEXT NOT NULL,
    revision TEXT NOT NULL,
    created_at REAL NOT NULL,
    updated_at REAL NOT NULL,
    wake_at REAL,
    slot INTEGER NOT NULL,
    UNIQUE (id_hash, kind)
  ) STRICT;
  CREATE INDEX spanloom_rows_by_age ON spanloom_rows (created_at, id_hash);
  CREATE INDEX spanloom_rows_by_status ON spanloom_rows (status, created_at, id_hash);
  CREATE INDEX spanloom_rows_by_session ON spanloom_rows (session_hash, created_at, id_hash) WHERE session_hash IS NOT NULL;
  CREATE INDEX spanloom_rows_by_wake ON spanloom_rows (created_at, id_hash, wake_at) WHERE wake_at IS NOT NULL;
  CREATE TRIGGER spanloom_free_row AFTER DELETE ON spanloom_rows BEGIN ${buildFreeSlot('old.slot')}; END;

  CREATE TABLE spanloom_records (
    row_number INTEGER NOT NULL REFERENCES spanloom_rows ON DELETE CASCADE,
    key_hash TEXT NOT NULL,
    slot INTEGER NOT NULL,
    PRIMARY KEY (row_number, key_hash)
  ) STRICT, WITHOUT ROWID;
  CREATE TRIGGER spanloom_free_record AFTER DELETE ON spanloom_records BEGIN ${buildFreeSlot('old.slot')}; END;

  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${SCHEMA_VERSION};`;

const RENAME_VERSION_1_TABLES = `
  ALTER TABLE spanloom_rows RENAME TO spanloom_rows_1;
  ALTER TABLE spanloom_records RENAME TO spanloom_records_1;
  DROP INDEX spanloom_rows_by_age;
  DROP INDEX spanloom_rows_by_status;
  DROP INDEX spanloom_rows_by_session;
  DROP INDEX spanloom_rows_by_wake;`;

const SELECT_HEADER = `
  SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_schema) AS has_tables
  FROM pragma_application_id, pragma_user_version`;

/** Creates or upgrades the tables. Rejects another application's file or a newer schema before any write. */
export function ensureSchema(db: DatabaseSync, path: string): void {
  const isCurrent = readVersion(db, path) === SCHEMA_VERSION;
  db.exec('PRAGMA journal_mode = WAL');
  if (isCurrent) return;
  runTransaction(db, 'BEGIN IMMEDIATE', () => {
    // Read again under the write lock, because another process may have created or upgraded the tables.
    const version = readVersion(db, path);
    if (version === 0) db.exec(CREATE_TABLES);
    else if (version === 1) upgradeVersion1(db);
  });
  // An upgrade leaves a log as large as the file. It is not an error if a reader prevents this.
  db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
}

/** Version 1 had its text in the tables' own columns. `secure_delete` zeroes all their pages when they are dropped. */
function upgradeVersion1(db: DatabaseSync): void {
  const { cache_size: cacheSize } = db.prepare('PRAGMA cache_size').get() as { cache_size: number };
  db.exec(`PRAGMA cache_size = -${UPGRADE_CACHE_KIB}; ${RENAME_VERSION_1_TABLES} ${CREATE_TABLES}`);
  const tables = new Tables(db);
  // The new tables reuse the pages that this frees, so the file does not double in size.
  const takeRecords = db.prepare('DELETE FROM spanloom_records_1 WHERE row_number = ? RETURNING key, value');
  for (const row of db.prepare('SELECT * FROM spanloom_rows_1').iterate()) {
    const rowNumber = tables.setRow(row as unknown as SqlRow);
    for (const { key, value } of takeRecords.all(row.number!))
      tables.setRecord(rowNumber, key as string, value as string);
  }
  db.exec(`DROP TABLE spanloom_records_1; DROP TABLE spanloom_rows_1; PRAGMA cache_size = ${cacheSize}`);
}

/** Returns 0 for an empty file. Throws if the file belongs to another application or has a newer schema. */
function readVersion(db: DatabaseSync, path: string): number {
  const header = db.prepare(SELECT_HEADER).get() as Record<'application_id' | 'user_version' | 'has_tables', number>;
  if (header.application_id === 0 && !header.has_tables) return 0;
  if (header.application_id !== APPLICATION_ID) throw createNotAStoreError(path);
  if (header.user_version <= SCHEMA_VERSION) return header.user_version;
  const message = `${path} has schema version ${header.user_version}, but this release supports up to ${SCHEMA_VERSION}. Upgrade @spanloom/sqlite.`;
  throw new SpanloomError('unsupported_format', message, { quotesData: true });
}

export function createNotAStoreError(path: string): SpanloomError {
  const message = `${path} is not a Spanloom store, and was not modified. Use a separate file for the store.`;
  return new SpanloomError('not_a_store', message, { quotesData: true });
}
