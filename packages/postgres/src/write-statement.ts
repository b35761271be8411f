import type { RowWrite } from '@spanloom/workflow';
import { SQL_COLUMNS, hashSqlKey, toSqlRow } from '@spanloom/workflow/sql';
import type { TableNames } from './schema.ts';

const STEP_COLUMNS = ['revision', 'updated_at'] as const;

/**
 * Builds one statement with only the clauses that `writes` need, because planning dominates its cost. It returns the
 * `index` of each write that was applied. A write also matches the revision that it writes, so the statement is safe to
 * retry when a lost connection leaves the commit status unknown.
 */
export function buildWriteStatement(
  names: TableNames,
  writes: readonly RowWrite[],
): { text: string; values: unknown[] } {
  const values: unknown[] = [];
  const bind = (value: unknown): string => `$${values.push(value)}`;
  const clauses = writes.flatMap((write, index) => buildClauses(names, write, `write${index}`, bind));
  const results = writes.map((_, index) => `SELECT ${index} AS index FROM write${index}`);
  return { text: `WITH ${clauses.join(', ')} ${results.join(' UNION ALL ')}`, values };
}

/** Returns the WITH clauses of one write. The one called `name` has a row if the write is applied. */
function buildClauses(
  { rows, records }: TableNames,
  { row, expected, orStatus, isStep, clear, records: changes }: RowWrite,
  name: string,
  bind: (value: unknown) => string,
): string[] {
  const sqlRow = toSqlRow(row);
  const columns = isStep ? STEP_COLUMNS : SQL_COLUMNS;
  const placeholders = columns.map((column) => bind(sqlRow[column])).join(', ');
  const writeRow =
    expected === undefined
      ? `INSERT INTO ${rows} AS stored (${columns.join(', ')}) VALUES (${placeholders})
         ON CONFLICT (id_hash, kind) DO UPDATE SET revision = excluded.revision WHERE stored.revision = excluded.revision`
      : `UPDATE ${rows} SET (${columns.join(', ')}) = (${placeholders})
         WHERE id_hash = ${bind(sqlRow.id_hash)} AND kind = ${bind(row.kind)}
         AND (revision IN (${bind(expected)}, ${bind(row.revision)})${orStatus ? ` OR status = ${bind(orStatus)}` : ''})`;
  const clauses = [`${name} AS (${writeRow} RETURNING number)`];

  // Records are looked up by this hash alone. With a `row_number` condition, the planner may scan all of the row's
  // records.
  const hashKey = (key: string): string => hashSqlKey(row.kind + sqlRow.id_hash + key);
  const classifyKey = (key: string): string => (changes.get(key) === undefined ? 'deletedKeys' : 'savedKeys');
  const { savedKeys = [], deletedKeys = [] } = Object.groupBy(changes.keys(), classifyKey);
  const hashes = savedKeys.map(hashKey);

  if (clear) {
    const exceptSaved = savedKeys.length > 0 ? ` AND hash NOT IN (SELECT unnest(${bind(hashes)}::text[]))` : '';
    clauses.push(
      `${name}_cleared AS (DELETE FROM ${records} WHERE row_number = (SELECT number FROM ${name})${exceptSaved})`,
    );
  } else if (deletedKeys.length > 0) {
    const condition = `hash = ANY (${bind(deletedKeys.map(hashKey))}::text[])`;
    clauses.push(`${name}_deleted AS (DELETE FROM ${records} WHERE ${condition} AND EXISTS (SELECT FROM ${name}))`);
  }
  if (savedKeys.length > 0) {
    const arrays = [hashes, savedKeys, savedKeys.map((key) => changes.get(key))];
    const source =
      savedKeys.length === 1
        ? `${arrays.map(([element]) => bind(element)).join(', ')} FROM ${name}`
        : `changed.* FROM ${name}, unnest(${arrays.map((array) => `${bind(array)}::text[]`).join(', ')}) AS changed`;
    const onConflict = 'ON CONFLICT (hash) DO UPDATE SET value = excluded.value';
    clauses.push(`${name}_saved AS (INSERT INTO ${records} SELECT number, ${source} ${onConflict})`);
  }
  return clauses;
}
