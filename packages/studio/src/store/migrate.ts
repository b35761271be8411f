// Formats 1 and 2 hold each span and log record as it was received, so a migration ingests them again.
import { logWarning } from '@spanloom/sink/util';
import type { Attributes, LogRecord, SpanRecord } from '../trace/types.ts';
import type { Database, Parameter } from './database.ts';
import { saveRows } from './ingest.ts';
import { toRowChunks } from './rows.ts';
import { SCHEMA } from './schema.ts';
import { summarizeStaleTraces } from './summaries.ts';

/** The tables that a migration reads. Referencing tables come first, so that they can be dropped in this order. */
const SOURCE_TABLES = ['logs', 'spans', 'resources', 'traces', 'definitions'];
const DERIVED_TABLES = ['run_scores', 'runs', 'run_words', 'scores'];
/** More traces than this take several seconds. */
const MAX_SILENT_TRACES = 5000;
const RENAMED_PREFIX = 'old_';

/** Converts `db` in place. The caller's transaction makes it atomic. */
export function migrateDatabase(db: Database, format: number): void {
  for (const table of DERIVED_TABLES) db.execute(`DROP TABLE IF EXISTS ${table}`);
  const indexes = db.getRows<{ name: string }>("SELECT name FROM sqlite_schema WHERE type = 'index' AND sql NOT NULL");
  for (const { name } of indexes) db.execute(`DROP INDEX "${name}"`);
  for (const table of SOURCE_TABLES) db.execute(`ALTER TABLE ${table} RENAME TO ${RENAMED_PREFIX}${table}`);
  db.execute(SCHEMA);
  copyTraces(db, format, RENAMED_PREFIX, db);
  for (const table of SOURCE_TABLES) db.execute(`DROP TABLE ${RENAMED_PREFIX}${table}`);
}

/** Copies the traces and definitions from the tables of `source` whose names start with `prefix`. */
export function copyTraces(source: Database, format: number, prefix: string, target: Database): void {
  if (format === 2) copyFormat2Definitions(source, prefix, target);
  const traces = source.getRows<{ id: number; received: number }>(
    `SELECT id, received FROM ${prefix}traces ORDER BY id`,
  );
  if (traces.length > MAX_SILENT_TRACES)
    logWarning(`Converting ${traces.length} traces from an earlier release of Studio.`);
  for (const { id, received } of traces) {
    const resources = source.getRows<{ hash: string; json: string }>(
      `SELECT hash, json FROM ${prefix}resources WHERE trace = ?`,
      id,
    );
    const sources = resources.map(({ hash, json }) => ({
      resource: JSON.parse(json) as Attributes,
      spans: source.getJsonRows<SpanRecord>(
        `SELECT record AS json FROM ${prefix}spans WHERE trace = ? AND resource = ? ORDER BY rowid`,
        id,
        hash,
      ),
    }));
    const logs = source.getJsonRows<LogRecord>(
      `SELECT record AS json FROM ${prefix}logs WHERE trace = ? ORDER BY rowid`,
      id,
    );
    saveRows(target, toRowChunks({ sources, logs }), received);
  }
  if (format === 1) copyFormat1Definitions(source, prefix, target);
  summarizeStaleTraces(target);
}

/** Copies the definitions whose build span retention has removed. Their process is unknown, so `instance` is null. */
function copyFormat1Definitions(source: Database, prefix: string, target: Database): void {
  // A key is "SIGNATURE/WORKFLOW", and the latest definition is repeated under an empty signature.
  const definitions = source.getRows<{ key: string; used: number; json: string }>(
    `SELECT key, used, json FROM ${prefix}definitions ORDER BY key LIKE '/%'`,
  );
  for (const { key, used, json } of definitions) {
    const [signature, workflow] = [key.slice(0, key.indexOf('/')), key.slice(key.indexOf('/') + 1)];
    target.run(
      `INSERT INTO definitions SELECT NULL, ?1, ?2, '', NULL, 0, ?3, ?4
       WHERE NOT EXISTS (SELECT 1 FROM definitions WHERE workflow = ?1 AND ?2 IN ('', signature))`,
      workflow,
      signature,
      used,
      json,
    );
  }
}

function copyFormat2Definitions(source: Database, prefix: string, target: Database): void {
  const columns = 'id, workflow, signature, hash, instance, built, used, json';
  for (const row of source.getRows<Record<string, Parameter>>(`SELECT ${columns} FROM ${prefix}definitions`))
    target.run(`INSERT INTO definitions (${columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`, ...Object.values(row));
}
