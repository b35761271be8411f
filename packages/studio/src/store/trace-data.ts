// Reads what is stored for the traces of one run.
import type { RunSummary, Score, Span } from '../trace/types.ts';
import type { Database } from './database.ts';

export interface TraceRow {
  id: number;
  trace_id: string;
  received: number;
  item_id: string | null;
}

export const TRACE_COLUMNS = 'traces.id, trace_id, received, item_id';

/** Returns `trace`, or all attempts of its linked item, in the order of their arrival. */
export function findTraceGroup(db: Database, trace: TraceRow): TraceRow[] {
  if (trace.item_id === null) return [trace];
  return db.getRows<TraceRow>(`SELECT ${TRACE_COLUMNS} FROM traces WHERE item_id = ? ORDER BY id`, trace.item_id);
}

/** Parses the outlines of a block of one trace of `group`. */
export function parseOutlines(outlines: string, trace: TraceRow, group: readonly TraceRow[]): Span[] {
  const spans = JSON.parse(outlines) as Span[];
  if (group.length > 1) for (const span of spans) span.traceId = trace.trace_id;
  return spans;
}

export const findScores = (db: Database, group: readonly TraceRow[]): Score[] =>
  group.flatMap(({ id }) => db.getJsonRows<Score>('SELECT json FROM scores WHERE trace = ? ORDER BY rowid', id));

/** Returns the runs of the linked items whose `forEach` is in `group`. */
export const findLinkedItems = (db: Database, group: readonly TraceRow[]): RunSummary[] =>
  group.flatMap(({ trace_id }) =>
    db.getJsonRows<RunSummary>('SELECT summary AS json FROM runs WHERE batch_trace_id = ? ORDER BY key', trace_id),
  );
