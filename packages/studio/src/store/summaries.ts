import { visitRunFields } from '../search/fields.ts';
import { WordCollector } from '../search/word-collector.ts';
import { createResolvedTree } from '../trace/open-spans.ts';
import { findRuns, type Run } from '../trace/runs.ts';
import { summarizeRun } from '../trace/summary.ts';
import type { RunSummary, Span } from '../trace/types.ts';
import type { Database } from './database.ts';
import { DefinitionResolver } from './definitions.ts';
import type { SpanBlock } from './span-blocks.ts';
import { SpanReader } from './span-reader.ts';
import {
  findLinkedItems,
  findScores,
  findTraceGroup,
  parseOutlines,
  TRACE_COLUMNS,
  type TraceRow,
} from './trace-data.ts';

const STALE_TRACES = 'traces INDEXED BY stale_traces WHERE stale AND received < ?';

interface TraceFacts {
  logWords: string | null;
  hasScores: number;
  hasRuns: number;
}

interface StoredTrace extends TraceFacts {
  blocks: Pick<SpanBlock, 'outlines' | 'words'>[];
}

const SELECT_TRACE = `
  SELECT (SELECT group_concat(words, '') FROM logs WHERE trace = ?1) AS logWords,
    EXISTS (SELECT 1 FROM scores WHERE trace = ?1) AS hasScores, EXISTS (SELECT 1 FROM runs WHERE trace = ?1) AS hasRuns`;

const SELECT_LOG_WORDS = `
  SELECT group_concat(words, '') FROM json_each(?) CROSS JOIN logs ON trace = ? AND span_id = value`;

const IS_CANCELLED = `
  SELECT 1 FROM traces CROSS JOIN runs ON runs.trace = traces.id
  WHERE trace_id = ? AND +outcome = 'cancelled' AND instr(span_ids, ?)`;

/** An item makes its batch stale, and that may be an item too. The limit ends a cycle of links. */
const MAX_BATCH_DEPTH = 16;

/** Bounds the text that waits in memory to be indexed. */
const TRACES_PER_FLUSH = 2000;

/** Keys stay below `Number.MAX_SAFE_INTEGER`. This is in the year 2255. */
const MAX_START_KEY = 9e15;

export const toRunKey = (start: number): number => Math.min(Math.round(start * 1000), MAX_START_KEY);

/** Rebuilds the runs of the stale traces whose last span arrived before `receivedBefore`. */
export function summarizeStaleTraces(db: Database, receivedBefore = Infinity): void {
  if (db.getValue(`SELECT id FROM ${STALE_TRACES} LIMIT 1`, receivedBefore) === undefined) return;
  db.runTransaction(() => {
    const writer = new RunWriter(db);
    for (let depth = 0; depth < MAX_BATCH_DEPTH; depth++) {
      const traces = db.getRows<TraceRow>(`SELECT ${TRACE_COLUMNS} FROM ${STALE_TRACES}`, receivedBefore);
      if (traces.length === 0) break;
      db.run('UPDATE traces INDEXED BY stale_traces SET stale = 0 WHERE stale AND received < ?', receivedBefore);
      // Each group is rebuilt once, however many of its traces are stale.
      const groups = [...new Map(traces.map((trace) => [trace.item_id ?? trace.id, trace])).values()];
      for (const [index, trace] of groups.entries()) {
        writer.replaceRuns(findTraceGroup(db, trace));
        if (index % TRACES_PER_FLUSH === TRACES_PER_FLUSH - 1) writer.flush();
      }
      writer.flush();
    }
  });
}

function readTrace(db: Database, { id }: TraceRow): StoredTrace {
  const { logWords, hasScores, hasRuns } = db.getRows<TraceFacts>(SELECT_TRACE, id)[0]!;
  return { logWords, hasScores, hasRuns, blocks: db.getRows('SELECT outlines, words FROM blocks WHERE trace = ?', id) };
}

const listWords = ({ blocks, logWords }: StoredTrace): string[] =>
  blocks.map(({ words }) => words).concat(logWords ?? []);

/** Joins texts of one or more lines, and keeps each line once. The words of a single block are already distinct. */
const joinDistinctLines = (texts: readonly string[]): string =>
  texts.length === 1 ? texts[0]! : [...new Set(texts.join('\n').split('\n'))].join('\n');

class RunWriter {
  readonly #db: Database;
  readonly #definitions: DefinitionResolver;
  /** For each start key that several runs have: the next key to try. */
  readonly #nextKeys = new Map<number, number>();
  #words = new WordCollector();
  readonly #documents: { key: number; words: string }[] = [];
  /** The batches and items whose summaries depend on the runs that were inserted. */
  readonly #relatedTraceIds = new Set<string>();
  readonly #definitionUseTimes = new Map<number, number>();

  constructor(db: Database) {
    this.#db = db;
    this.#definitions = new DefinitionResolver(db);
  }

  replaceRuns(group: readonly TraceRow[]): void {
    const db = this.#db;
    const stored = group.map((trace) => readTrace(db, trace));
    for (const [index, { hasRuns }] of stored.entries())
      if (hasRuns) db.run('DELETE FROM runs WHERE trace = ?', group[index]!.id);
    const spans = stored.flatMap(({ blocks }, index) =>
      blocks.flatMap(({ outlines }) => parseOutlines(outlines, group[index]!, group)),
    );
    const tree = createResolvedTree(spans);
    const runs = findRuns(tree);
    const scores = stored.some(({ hasScores }) => hasScores) ? findScores(db, group) : [];
    const linkedItems = spans.some((span) => span.executorType === 'forEach') ? findLinkedItems(db, group) : [];
    const reader = new SpanReader(db);
    for (const run of runs) {
      // The only run of a trace also gets what refers to a span that has not arrived.
      const spanIds = runs.length > 1 ? new Set(run.spans.map((span) => span.id)) : undefined;
      const ownItems = linkedItems.filter(({ batch }) => spanIds?.has(batch!.id) ?? true);
      const summary = summarizeRun(run.segments[0]?.traceId ?? group[0]!.trace_id, run, tree, {
        scores: scores.filter(({ spanId }) => spanIds?.has(spanId) ?? true),
        linkedItems: ownItems,
      });
      this.#applyCancellation(summary, ownItems);
      const words = joinDistinctLines(
        spanIds ? this.#readWords(group, reader, [...spanIds]) : stored.flatMap(listWords),
      );
      this.#insertRun(group.at(-1)!, run, summary, words);
    }
  }

  /** Indexes the inserted runs, and marks the related traces as stale. */
  flush(): void {
    const db = this.#db;
    // FTS5 writes a new segment whenever a rowid is lower than the previous one.
    for (const { key, words } of this.#documents.splice(0).sort((a, b) => a.key - b.key))
      db.run('INSERT INTO run_words (rowid, words) VALUES (?, ?)', key, words);
    for (const traceId of this.#relatedTraceIds) db.run('UPDATE traces SET stale = 1 WHERE trace_id = ?', traceId);
    for (const [id, time] of this.#definitionUseTimes)
      db.run('UPDATE definitions SET used = max(used, ?) WHERE id = ?', time, id);
    this.#words = new WordCollector();
    this.#relatedTraceIds.clear();
    this.#definitionUseTimes.clear();
  }

  /** The span that cancels a paused batch is in the batch's trace, and it cancels the paused linked items too. */
  #applyCancellation(summary: RunSummary, linkedItems: readonly RunSummary[]): void {
    const { outcome, batch } = summary;
    if (outcome === 'paused' && batch && this.#db.getValue(IS_CANCELLED, batch.traceId, batch.id))
      summary.outcome = 'cancelled';
    if (summary.outcome !== 'cancelled') return;
    for (const item of linkedItems) if (item.outcome === 'paused') this.#relatedTraceIds.add(item.traceId);
  }

  /** `owner` is the run's newest trace, because retention removes that one last. */
  #insertRun(owner: TraceRow, { spans }: Run, summary: RunSummary, words: string): void {
    const key = this.#findFreeKey(toRunKey(summary.start));
    this.#db.run(
      'INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      key,
      owner.id,
      summary.id,
      summary.runId ?? null,
      summary.name,
      summary.session ?? null,
      summary.outcome,
      summary.batch?.traceId ?? null,
      JSON.stringify(summary),
      JSON.stringify(this.#useDefinitions(spans, owner.received)),
      JSON.stringify(spans.map((span) => span.id)),
    );
    for (const [name, value] of Object.entries(summary.scores ?? {})) {
      const [number, label] = [
        typeof value === 'string' ? null : Number(value),
        typeof value === 'number' ? null : String(value),
      ];
      this.#db.run('INSERT INTO run_scores VALUES (?, ?, ?, ?)', key, name, number, label);
    }
    if (summary.batch) this.#relatedTraceIds.add(summary.batch.traceId);
    this.#documents.push({ key, words: this.#words.collectLines(visitRunFields, summary).join('') + words });
  }

  #findFreeKey(startKey: number): number {
    let key = this.#nextKeys.get(startKey) ?? startKey;
    while (this.#db.getValue('SELECT 1 FROM runs WHERE key = ?', key)) key++;
    if (key > startKey) this.#nextKeys.set(startKey, key + 1);
    return key;
  }

  #useDefinitions(spans: readonly Span[], time: number): number[] {
    const runSpans = spans.filter((span) => span.role === 'workflow');
    const users = runSpans.length > 0 ? runSpans : spans.filter((span) => span.role === 'executor').slice(0, 1);
    const ids = new Set(users.flatMap((span) => this.#definitions.findId(span) ?? []));
    for (const id of ids) this.#definitionUseTimes.set(id, Math.max(time, this.#definitionUseTimes.get(id) ?? 0));
    return [...ids];
  }

  /** Returns the words of the given spans and of their log records. */
  #readWords(group: readonly TraceRow[], reader: SpanReader, spanIds: readonly string[]): string[] {
    const idsJson = JSON.stringify(spanIds);
    const logWords = group.flatMap(({ id }) => this.#db.getValue<string | null>(SELECT_LOG_WORDS, idsJson, id) ?? []);
    return spanIds.flatMap((id) => reader.findLines(group, id)).concat(logWords);
  }
}
