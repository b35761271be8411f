import type { Database } from './database.ts';
import { summarizeStaleTraces } from './summaries.ts';

export interface Retention {
  days: number;
  megabytes: number;
}

const DAY_MS = 86_400_000;

/** A process exports each definition only once, so unused ones are kept for its future runs. */
const MAX_UNUSED_DEFINITIONS = 1000;

/** Removes whole traces, oldest first, and returns their count. Age is measured from a trace's last received span. */
export function pruneTraces(db: Database, { days, megabytes }: Retention): number {
  let removedCount = db.run('DELETE FROM traces WHERE received < ?', Date.now() - days * DAY_MS);
  while (getUsedBytes(db) > megabytes * 2 ** 20) {
    // Removes about 5% of the traces, and never the newest.
    const batchCount = db.run(
      `DELETE FROM traces WHERE id IN
       (SELECT id FROM traces ORDER BY received, id LIMIT (SELECT (count(*) + 18) / 20 FROM traces))`,
    );
    if (batchCount === 0) break;
    removedCount += batchCount;
  }
  if (db.getValue<number>('SELECT count(*) FROM definitions')! > MAX_UNUSED_DEFINITIONS) {
    summarizeStaleTraces(db);
    db.run(
      `DELETE FROM definitions WHERE id IN (
         SELECT id FROM definitions WHERE id NOT IN (SELECT value FROM runs, json_each(runs.definitions))
         ORDER BY used DESC, id DESC LIMIT -1 OFFSET ?)`,
      MAX_UNUSED_DEFINITIONS,
    );
  }
  return removedCount;
}

const getUsedBytes = (db: Database): number =>
  db.getValue<number>(
    'SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size',
  )!;
