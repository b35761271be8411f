// Converts a batch to what the tables hold. It needs no database, so it can run on another thread.
import { hash } from 'node:crypto';
import { Attr, LogEvent } from '@spanloom/semconv';
import { visitLogFields } from '../search/fields.ts';
import { WordCollector } from '../search/word-collector.ts';
import { readScore } from '../trace/scores.ts';
import type { Batch, LogRecord, Score, Span, SpanRecord } from '../trace/types.ts';
import { asString } from '../trace/values.ts';
import { encodeBlocks, type EncodedBlock, type SpanBlock } from './span-blocks.ts';

/** The rows of consecutive spans and log records. Each row of a trace's table starts with the trace id. */
export interface Rows {
  /** The number of spans and log records. */
  recordCount: number;
  readonly resources: [traceId: string, hash: string, json: string][];
  /** A placeholder block has one span, which has not ended. */
  readonly blocks: [traceId: string, resourceHash: string, block: SpanBlock, isPlaceholder: boolean][];
  readonly logs: [traceId: string, spanId: string, hash: string, words: string, record: string][];
  readonly scores: [traceId: string, id: string, json: string][];
  readonly linkedItems: [traceId: string, itemId: string][];
  readonly definitions: [buildSpan: Span, json: string][];
}

/** Small enough that one chunk is written while the next is converted, and large enough to amortize a commit. */
const RECORDS_PER_CHUNK = 512;

const hashText = (text: string): string => hash('sha256', text, 'base64url').slice(0, 16);

/** Yields the rows of `batch` in chunks. */
export function* toRowChunks({ sources, logs }: Batch): Generator<Rows, void> {
  const builder = new RowBuilder();
  for (const { resource, spans } of sources) {
    const json = JSON.stringify(resource);
    const resourceHash = hashText(json);
    for (const records of groupRecords(spans)) {
      for (const encoded of encodeBlocks(resource, records, builder.words)) {
        builder.addBlock(encoded, resourceHash, json);
        if (builder.rows.recordCount >= RECORDS_PER_CHUNK) yield builder.takeRows();
      }
    }
  }
  for (const log of logs) {
    builder.addLog(log);
    if (builder.rows.recordCount >= RECORDS_PER_CHUNK) yield builder.takeRows();
  }
  if (builder.rows.recordCount > 0) yield builder.takeRows();
}

/** Groups ended spans by trace, and keeps the last of those with the same id. An open span is a group of its own. */
function groupRecords(records: readonly SpanRecord[]): SpanRecord[][] {
  const groups = Map.groupBy(records, (record) => (record.isOpen ? record : record.traceId));
  return [...groups.values()].map((group) => [...new Map(group.map((record) => [record.id, record])).values()]);
}

const createRows = (): Rows => ({
  recordCount: 0,
  resources: [],
  blocks: [],
  logs: [],
  scores: [],
  linkedItems: [],
  definitions: [],
});

class RowBuilder {
  readonly words = new WordCollector();
  rows = createRows();
  /** Identical log records within one batch are distinct, so a record's hash includes its occurrence number. */
  readonly #logOccurrences = new Map<string, number>();

  takeRows(): Rows {
    const { rows } = this;
    this.rows = createRows();
    return rows;
  }

  addBlock({ block, records, outlines }: EncodedBlock, resourceHash: string, resourceJson: string): void {
    const { traceId, isOpen = false } = records[0]!;
    // Each block brings its resource, since retention may run between two chunks.
    this.rows.resources.push([traceId, resourceHash, resourceJson]);
    this.rows.blocks.push([traceId, resourceHash, block, isOpen]);
    for (const [index, record] of records.entries()) this.#addSpan(record, outlines[index]!);
  }

  addLog(log: LogRecord): void {
    const { traceId, spanId, attributes } = log;
    const json = JSON.stringify(log);
    const occurrence = (this.#logOccurrences.get(json) ?? 0) + 1;
    this.#logOccurrences.set(json, occurrence);
    const id = hashText(`${occurrence}${json}`);
    this.rows.recordCount++;
    this.rows.logs.push([traceId, spanId, id, this.words.collectLines(visitLogFields, log).join(''), json]);
    if (log.name === LogEvent.score)
      this.#addScore(traceId, asString(attributes[Attr.scoreId]) ?? id, readScore(attributes, spanId, log.time));
  }

  #addSpan({ traceId, id, attributes, events }: SpanRecord, span: Span): void {
    this.rows.recordCount++;
    if (span.itemId) this.rows.linkedItems.push([traceId, span.itemId]);
    const definition = attributes[Attr.workflowDefinition];
    if (typeof definition === 'string' && span.workflow) this.rows.definitions.push([span, definition]);
    for (const [index, event] of events.entries())
      if (event.name === LogEvent.score)
        this.#addScore(traceId, `${id}/${index}`, readScore(event.attributes, id, event.time));
  }

  #addScore(traceId: string, id: string, score: Score | undefined): void {
    if (score) this.rows.scores.push([traceId, id, JSON.stringify(score)]);
  }
}
