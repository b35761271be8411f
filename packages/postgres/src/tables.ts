import type { StoreBackend } from '@spanloom/workflow';
import { fromSqlRow, buildSqlClauses, hashSqlKey, type SqlRow } from '@spanloom/workflow/sql';
import type { QueryFunction } from './connection.ts';
import type { QueryQueue } from './query-queue.ts';
import type { TableNames } from './schema.ts';
import { WriteBatcher } from './write-batcher.ts';

/** A record, or the row itself as JSON if `key` is `null`. */
type Entry = { key: string | null; value: string };

const SELECT_TIME = 'SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::float8 AS time';

const getPlaceholder = (position: number): string => `$${position}`;

/** Each operation is one statement, and therefore one transaction and one round trip. */
export function createTableOperations(
  queue: QueryQueue,
  queryNow: QueryFunction,
  names: TableNames,
): Omit<StoreBackend, 'close'> {
  const batcher = new WriteBatcher(queue, queryNow, names);
  const query: QueryFunction = (...statement) => queue.run('other', () => queryNow(...statement));
  // A join would repeat the row's summary for each record.
  const selectRowAndRecords = `
    WITH found AS (SELECT * FROM ${names.rows} WHERE kind = $1 AND id_hash = $2)
    SELECT NULL AS key, to_json(found)::text AS value FROM found
    UNION ALL SELECT key, value FROM ${names.records} WHERE row_number = (SELECT number FROM found)`;

  return {
    async read(kind, id) {
      let row: SqlRow | undefined;
      const recordMap = new Map<string, string>();
      for (const { key, value } of await query<Entry>(selectRowAndRecords, [kind, hashSqlKey(id)])) {
        if (key === null) row = JSON.parse(value) as SqlRow;
        else recordMap.set(key, value);
      }
      return row && { row: fromSqlRow(row), records: recordMap };
    },

    write: (write) => batcher.write(write),

    async find(filter, page) {
      const { text, values } = buildSqlClauses(getPlaceholder, filter, page);
      return (await query<SqlRow>(`SELECT * FROM ${names.rows} ${text}`, values)).map(fromSqlRow);
    },

    async remove(filter) {
      const { text, values } = buildSqlClauses(getPlaceholder, filter);
      const sql = `WITH deleted AS (DELETE FROM ${names.rows} ${text} RETURNING 1) SELECT count(*) FROM deleted`;
      const [deleted] = await query<{ count: string }>(sql, values, 'long');
      return Number(deleted!.count);
    },

    async now() {
      const [clock] = await queue.run('clock', () => queryNow<{ time: number }>(SELECT_TIME));
      return Number(clock!.time);
    },
  };
}
