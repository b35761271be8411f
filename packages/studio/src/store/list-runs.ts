import type { RunList, RunSummary } from '../trace/types.ts';
import type { Database, Parameter } from './database.ts';
import type { RunFilter, ScoreFilter } from './run-filter.ts';
import { findMatches } from './search-matches.ts';
import { SpanReader } from './span-reader.ts';
import { toRunKey } from './summaries.ts';
import { TRACE_COLUMNS, type TraceRow } from './trace-data.ts';

const MAX_NAMES = 500;

type Condition = [sql: string, ...parameters: Parameter[]];

export function listRuns(db: Database, filter: RunFilter): Omit<RunList, 'retention'> {
  const { limit, until = Infinity } = filter;
  const terms = filter.terms.filter((term) => term.tokens);
  const { source, key, parameters } = buildSource({ ...filter, terms });
  // A query of punctuation alone has no tokens, and matches nothing.
  const isSatisfiable = terms.length > 0 || filter.terms.length === 0;
  // Runs that start within the same millisecond have consecutive keys after that of their start.
  const untilKey = toRunKey(Math.floor(until) + 1);
  const keys = isSatisfiable
    ? db.getRows<{ key: number }>(
        `SELECT ${key} AS key ${source} AND ${key} < ? ORDER BY ${key} DESC LIMIT ?`,
        ...parameters,
        untilKey,
        limit + 1,
      )
    : [];
  const reader = new SpanReader(db);
  const runs = keys.slice(0, limit).map((row) => {
    const [run] = db.getRows<TraceRow & { summary: string; span_ids: string }>(
      `SELECT summary, ${terms.length > 0 ? 'span_ids' : "'' AS span_ids"}, ${TRACE_COLUMNS}
       FROM runs JOIN traces ON traces.id = runs.trace WHERE key = ?`,
      row.key,
    );
    const summary = JSON.parse(run!.summary) as RunSummary;
    return terms.length > 0
      ? { ...summary, matches: findMatches(db, reader, run!, run!.span_ids, summary, terms) }
      : summary;
  });
  const hasNewer = isSatisfiable && until !== Infinity;
  return {
    runs,
    more: keys.length > limit,
    newerCount: hasNewer
      ? db.getValue<number>(`SELECT count(*) ${source} AND ${key} >= ?`, ...parameters, untilKey)!
      : 0,
    names: listNames(db, 'runs'),
    scoreNames: listNames(db, 'run_scores'),
  };
}

/** Returns the `FROM` and `WHERE` clauses for `filter`, and the column by which their outermost loop is ordered. */
function buildSource(filter: RunFilter): { source: string; key: string; parameters: Parameter[] } {
  const phrases = filter.terms.map(({ tokens, isPrefix }) => `"${tokens}"${isPrefix ? '*' : ''}`);
  const isSearch = phrases.length > 0;
  const key = isSearch ? 'run_words.rowid' : 'runs.key';
  const conditions: Condition[] = [isSearch ? ['run_words MATCH ?', phrases.join(' ')] : ['1']];
  const columns = { name: filter.workflow, session: filter.session, outcome: filter.outcome };
  for (const [column, value] of Object.entries(columns)) {
    // A common word matches every run, and probing a column's index is faster than reading each run's row.
    const probe = `EXISTS (SELECT 1 FROM runs INDEXED BY runs_by_${column} WHERE ${column} = ? AND key = ${key})`;
    if (value !== undefined) conditions.push([isSearch ? probe : `${column} = ?`, value]);
  }
  if (filter.score) conditions.push(buildScoreCondition(filter.score, key));
  return {
    source: `FROM ${isSearch ? 'run_words' : 'runs'} WHERE ${conditions.map(([sql]) => sql).join(' AND ')}`,
    key,
    parameters: conditions.flatMap(([, ...parameters]) => parameters),
  };
}

function buildScoreCondition({ name, operator, value = '' }: ScoreFilter, key: string): Condition {
  const toSql = (comparison: string): string =>
    `EXISTS (SELECT 1 FROM run_scores WHERE run = ${key} AND run_scores.name = ? AND ${comparison})`;
  const number = Number.isNaN(Number(value)) ? null : Number(value);
  if (operator === undefined) return [toSql('1'), name];
  if (operator !== '=' && operator !== '!=') return [toSql(`number ${operator} ?`), name, number];
  return [toSql(`coalesce(label = ? OR number = ?, 0) ${operator} 1`), name, value, number];
}

/** Seeks from each distinct name to the next in the table's index, so that the time does not grow with its rows. */
function listNames(db: Database, table: 'runs' | 'run_scores'): string[] {
  const rows = db.getRows<{ name: string }>(
    `WITH RECURSIVE names (name) AS (
       SELECT min(name) FROM ${table}
       UNION ALL SELECT (SELECT min(name) FROM ${table} WHERE name > names.name) FROM names WHERE name NOT NULL)
     SELECT name FROM names WHERE name NOT NULL LIMIT ?`,
    MAX_NAMES,
  );
  return rows.map((row) => row.name);
}
