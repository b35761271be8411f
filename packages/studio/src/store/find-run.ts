import { LogEvent } from '@spanloom/semconv';
import { createResolvedTree } from '../trace/open-spans.ts';
import type { SpanTree } from '../trace/tree.ts';
import type { LogRecord, RunSummary, Score, SpanDetail, SpanRecord } from '../trace/types.ts';
import type { Database } from './database.ts';
import { SpanReader } from './span-reader.ts';
import { findLinkedItems, findScores, findTraceGroup, TRACE_COLUMNS, type TraceRow } from './trace-data.ts';

export interface StoredRun {
  summary: RunSummary;
  tree: SpanTree;
  scores: Score[];
  linkedItems: RunSummary[];
}

type RunRow = TraceRow & { summary: string; span_ids: string };

const SELECT_RUN = `SELECT summary, span_ids, ${TRACE_COLUMNS} FROM runs JOIN traces ON traces.id = runs.trace`;

/** The row ids of the trace with the id `?1`, and of the other attempts of its linked item. */
const TRACE_GROUP = `SELECT id FROM traces WHERE trace_id = ?1
  UNION SELECT other.id FROM traces AS own JOIN traces AS other USING (item_id) WHERE own.trace_id = ?1`;

/** Finds a run by its run id, by trace id, or by `TRACE-SPAN` of any of its spans. */
export function findRun(db: Database, id: string): StoredRun | undefined {
  const [, traceId = null, spanId = ''] = /^([\da-f]{32})(?:-([\da-f]{16}))?$/.exec(id.toLowerCase()) ?? [];
  const row =
    db.getRows<RunRow>(`${SELECT_RUN} WHERE run_id = ? ORDER BY key DESC LIMIT 1`, id)[0] ??
    db.getRows<RunRow>(
      `${SELECT_RUN} WHERE trace IN (${TRACE_GROUP}) AND instr(span_ids, ?2) ORDER BY runs.id = ?3 DESC, key LIMIT 1`,
      traceId,
      spanId,
      id,
    )[0];
  if (!row) return undefined;
  const group = findTraceGroup(db, row);
  const reader = new SpanReader(db);
  const spans = (JSON.parse(row.span_ids) as string[]).flatMap((ownId) => reader.findOutline(group, ownId) ?? []);
  const tree = createResolvedTree(spans);
  const isOnlyRun = db.getValue('SELECT count(*) FROM runs WHERE trace = ?', row.id) === 1;
  const isOwnSpan = (ownId: string): boolean => isOnlyRun || tree.get(ownId) !== undefined;
  return {
    summary: JSON.parse(row.summary) as RunSummary,
    tree,
    scores: findScores(db, group).filter((score) => isOwnSpan(score.spanId)),
    linkedItems: findLinkedItems(db, group).filter((item) => isOwnSpan(item.batch!.id)),
  };
}

/** Returns the runs of the given traces, the newest first. */
export function findRunsOfTraces(db: Database, traceIds: Iterable<string>): RunSummary[] {
  const sql = `SELECT summary AS json FROM runs WHERE trace IN (${TRACE_GROUP})`;
  const runs = [...traceIds].flatMap((traceId) => db.getJsonRows<RunSummary>(sql, traceId));
  return [...new Map(runs.map((run) => [run.id, run])).values()].sort((a, b) => b.start - a.start);
}

export function findSpan(db: Database, reader: SpanReader, traceId: string, spanId: string): SpanDetail | undefined {
  const traces = db.getRows<TraceRow>(`SELECT ${TRACE_COLUMNS} FROM traces WHERE trace_id = ?`, traceId);
  const record = reader.findRecord(traces, spanId);
  if (!record) return undefined;
  const logs = db.getJsonRows<LogRecord>(
    'SELECT record AS json FROM logs WHERE trace = ? AND span_id = ? ORDER BY rowid',
    traces[0]!.id,
    spanId,
  );
  const resource = reader.findResource(traces, spanId)!;
  const ordinaryLogs = logs.filter((log) => log.name !== LogEvent.score);
  return { ...record, ...mergeEventLogs(record.events, ordinaryLogs), resource };
}

/**
 * Spanloom exports an event that has a level as a log record too. Each such pair becomes one event, and so does a log
 * record whose event the span dropped at its limit.
 */
function mergeEventLogs(events: SpanRecord['events'], logs: LogRecord[]): Pick<SpanDetail, 'events' | 'logs'> {
  const toKey = (name: unknown, time: number): string => JSON.stringify([name, time]);
  const merged: SpanDetail['events'] = [...events];
  const eventsByKey = Map.groupBy(merged, ({ name, time }) => toKey(name, time));
  const pairedNames = new Set<unknown>();
  const unpairedLogs = logs.filter(({ body, time, level }) => {
    const event = eventsByKey.get(toKey(body, time))?.shift();
    if (event) pairedNames.add(Object.assign(event, { level }).name);
    return !event;
  });
  for (const { body, time, level, attributes } of unpairedLogs)
    if (pairedNames.has(body)) merged.push({ name: body as string, time, level, attributes });
  return {
    events: merged.sort((a, b) => a.time - b.time),
    logs: unpairedLogs.filter(({ body }) => !pairedNames.has(body)),
  };
}
