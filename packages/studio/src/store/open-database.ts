import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorMessage, SpanloomError } from '@spanloom/sink';
import { Database } from './database.ts';
import { copyTraces, migrateDatabase } from './migrate.ts';
import { APPLICATION_ID, FORMAT_VERSION, SCHEMA } from './schema.ts';

/** SQLite's name for a private database on disk, which it deletes on close. */
const TEMPORARY_PATH = '';

/** Opens a database for the server. Creates it if it is missing, and migrates an older format in place. */
export function openDatabase(path: string): Database {
  return withOpenError(path, (connect) => {
    if (path !== ':memory:') {
      // Traces can contain user content, so only the file's owner may read it.
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileSync(path, '', { flag: 'a', mode: 0o600 });
    }
    const db = connect(path);
    let isMigrated = false;
    db.runTransaction(() => {
      if (isEmpty(db)) return db.execute(SCHEMA);
      const format = readFormat(db);
      isMigrated = format < FORMAT_VERSION;
      if (isMigrated) migrateDatabase(db, format);
    });
    // A migration leaves the file and its write-ahead log with the space of both formats.
    if (isMigrated) db.execute('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)');
    db.execute('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY');
    // A checkpoint waits for the disk, and each batch rewrites the same index pages, so checkpoints are infrequent.
    db.execute('PRAGMA wal_autocheckpoint = 16384');
    return db;
  });
}

/** Opens an existing database for queries. An older format is converted in a temporary copy, and the file is unchanged. */
export function openExistingDatabase(path: string): Database {
  return withOpenError(path, (connect) => {
    if (!existsSync(path)) throw new Error('it does not exist');
    const db = connect(path);
    if (readFormat(db) === FORMAT_VERSION) return db;
    const copy = connect(TEMPORARY_PATH);
    copy.execute(SCHEMA);
    copy.runTransaction(() => db.readSnapshot(() => copyTraces(db, readFormat(db), '', copy)));
    return copy;
  });
}

/** Calls `open`, and closes every connection that it made except the one that it returns. */
function withOpenError(path: string, open: (connect: (path: string) => Database) => Database): Database {
  const connections: Database[] = [];
  let opened: Database | undefined;
  try {
    return (opened = open((connectionPath) => {
      const db = new Database(connectionPath);
      connections.push(db);
      // Trace ids are random, so each batch touches many index pages.
      db.execute('PRAGMA cache_size = -65536');
      return db;
    }));
  } catch (cause) {
    const message = `Cannot use the database ${path}: ${errorMessage(cause)}. Choose another file with --db.`;
    throw new SpanloomError('unusable_database', message, { cause, quotesData: true });
  } finally {
    for (const db of connections) if (db !== opened) db.close();
  }
}

const isEmpty = (db: Database): boolean => db.getValue<number>('SELECT count(*) FROM sqlite_schema') === 0;

function readFormat(db: Database): number {
  if (db.getValue('PRAGMA application_id') !== APPLICATION_ID) throw new Error('it belongs to another program');
  const format = db.getValue<number>('PRAGMA user_version')!;
  if (format >= 1 && format <= FORMAT_VERSION) return format;
  throw new Error(`it has format ${format}, but this release supports formats 1 to ${FORMAT_VERSION}`);
}
