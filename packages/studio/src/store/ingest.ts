import { BlockWriter } from './block-writer.ts';
import type { Database } from './database.ts';
import { saveDefinition } from './definitions.ts';
import type { Rows } from './rows.ts';

/** The statement for each kind of row. Its first parameter is the row id of the trace. */
const STATEMENTS = Object.entries({
  resources: 'INSERT OR IGNORE INTO resources VALUES (?, ?, ?)',
  logs: 'INSERT OR IGNORE INTO logs VALUES (?, ?, ?, ?, ?)',
  scores: 'INSERT OR REPLACE INTO scores VALUES (?, ?, ?)',
  linkedItems: 'UPDATE traces SET item_id = ?2 WHERE id = ?1',
}) as ['resources' | 'logs' | 'scores' | 'linkedItems', string][];

/**
 * Saves chunks atomically, and returns the number of their spans and log records. Exporters retry, so a span, log record
 * or score that arrives twice is stored once.
 */
export function saveRows(db: Database, chunks: Iterable<Rows>, now: number): number {
  let recordCount = 0;
  const traceRowIds = new Map<string, number>();
  const getRowId = (traceId: string): number =>
    traceRowIds.getOrInsertComputed(traceId, () => touchTrace(db, traceId, now));
  db.runTransaction(() => {
    const writer = new BlockWriter(db);
    for (const rows of chunks) {
      for (const [traceId, resourceHash, block, isPlaceholder] of rows.blocks)
        writer.saveBlock(getRowId(traceId), resourceHash, block, isPlaceholder);
      for (const [kind, sql] of STATEMENTS)
        for (const [traceId, ...values] of rows[kind]) db.run(sql, getRowId(traceId), ...values);
      for (const [span, json] of rows.definitions) saveDefinition(db, span, json, now);
      recordCount += rows.recordCount;
    }
    writer.flush();
  });
  return recordCount;
}

/** Marks a trace as stale, and returns its row id. */
function touchTrace(db: Database, traceId: string, now: number): number {
  const id = db.getValue<number>('SELECT id FROM traces WHERE trace_id = ?', traceId);
  if (id === undefined) return db.insert('INSERT INTO traces VALUES (NULL, ?, ?, 1, NULL)', traceId, now);
  db.run('UPDATE traces SET received = ?, stale = 1 WHERE id = ?', now, id);
  return id;
}
