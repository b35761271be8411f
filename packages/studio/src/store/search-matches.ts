import { visitLogFields, visitRunFields, visitSpanFields, type FieldVisitor } from '../search/fields.ts';
import { findTerm, type SearchTerm } from '../search/tokens.ts';
import type { LogRecord, RunSummary, SearchMatch } from '../trace/types.ts';
import type { Database } from './database.ts';
import type { SpanReader } from './span-reader.ts';
import { findTraceGroup, type TraceRow } from './trace-data.ts';

const SELECT_LOG = `SELECT record AS json FROM json_each(?) CROSS JOIN logs ON trace = ? AND span_id = value
  WHERE instr(words, ?) LIMIT 1`;

const CONTEXT_BEFORE = 24;
const CONTEXT_AFTER = 36;

/** Returns where each of `terms` first occurs in a run. `spanIds` is the JSON array of the run's span ids. */
export function findMatches(
  db: Database,
  reader: SpanReader,
  trace: TraceRow,
  spanIds: string,
  summary: RunSummary,
  terms: readonly SearchTerm[],
): SearchMatch[] {
  const group = findTraceGroup(db, trace);
  const ids = JSON.parse(spanIds) as string[];
  return terms.flatMap((term) => {
    // Stored text is well formed, and a truncated token may end in half of a surrogate pair.
    const text = ` ${term.tokens}${term.isPrefix ? '' : ' '}`.toWellFormed();
    const spanId = ids.find((id) => reader.findLines(group, id).some((line) => line.includes(text)));
    const span = spanId === undefined ? undefined : reader.findRecord(group, spanId);
    if (span) return locateTerm(visitSpanFields, span, term, span.id, span.name);
    const [log] = group.flatMap(({ id }) => db.getJsonRows<LogRecord>(SELECT_LOG, spanIds, id, text));
    return log ? locateTerm(visitLogFields, log, term, log.spanId) : locateTerm(visitRunFields, summary, term);
  });
}

function locateTerm<Item>(
  visitFields: (record: Item, visit: FieldVisitor) => void,
  record: Item,
  term: SearchTerm,
  spanId?: string,
  spanName?: string,
): SearchMatch[] {
  const matches: SearchMatch[] = [];
  visitFields(record, (field, text) => {
    const [start, end] = (matches.length === 0 && findTerm(text, term)) || [];
    if (start === undefined || end === undefined) return;
    const [from, to] = [Math.max(0, start - CONTEXT_BEFORE), end + CONTEXT_AFTER];
    const slice = (sliceStart: number, sliceEnd: number): string =>
      text.slice(sliceStart, sliceEnd).replace(/\s+/g, ' ').toWellFormed();
    matches.push({
      spanId,
      location: spanName === undefined ? field : `${spanName} · ${field}`,
      before: `${from > 0 ? '…' : ''}${slice(from, start)}`,
      text: slice(start, Math.min(end, start + CONTEXT_AFTER)),
      after: `${slice(end, to)}${to < text.length ? '…' : ''}`,
    });
  });
  return matches;
}
