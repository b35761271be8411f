import type { Attributes, Span, SpanRecord } from '../trace/types.ts';
import type { Database } from './database.ts';
import { decodeRecords, decodeWords, type BlockWords, type SpanBlock } from './span-blocks.ts';
import { parseOutlines, type TraceRow } from './trace-data.ts';

/** A column is read when it is first needed. */
interface CachedBlock {
  readonly id: number;
  readonly trace: TraceRow;
  outlines?: Span[];
  words?: BlockWords;
  records?: string[];
  resource?: Attributes;
}

interface SpanLocation {
  readonly block: CachedBlock;
  readonly index: number;
}

const SELECT_BLOCK = 'SELECT id, span_ids FROM spans JOIN blocks ON id = block WHERE spans.trace = ? AND span_id = ?';
const SELECT_WORDS = 'SELECT line_indexes AS lineIndexes, words FROM blocks WHERE id = ?';
const SELECT_RESOURCE = `SELECT json FROM blocks JOIN resources ON resources.trace = blocks.trace AND hash = resource
  WHERE id = ?`;

export const readResource = (db: Database, blockId: number): Attributes =>
  db.getJsonRows<Attributes>(SELECT_RESOURCE, blockId)[0]!;

export const readRecords = (db: Database, blockId: number): string[] =>
  decodeRecords(db.getValue('SELECT records FROM blocks WHERE id = ?', blockId)!);

/** Finds spans by id in a group of traces. It caches their blocks, so it must not outlive one query. */
export class SpanReader {
  readonly #db: Database;
  /** By the row id of a trace, and then by span id. */
  readonly #locations = new Map<number, Map<string, SpanLocation>>();

  constructor(db: Database) {
    this.#db = db;
  }

  findOutline(group: readonly TraceRow[], spanId: string): Span | undefined {
    const location = this.#locateSpan(group, spanId);
    if (!location) return undefined;
    const { block, index } = location;
    const sql = 'SELECT outlines FROM blocks WHERE id = ?';
    return (block.outlines ??= parseOutlines(this.#db.getValue(sql, block.id)!, block.trace, group))[index];
  }

  /** Returns one line of tokens for each searchable text of the span. */
  findLines(group: readonly TraceRow[], spanId: string): string[] {
    const location = this.#locateSpan(group, spanId);
    if (!location) return [];
    const { block, index } = location;
    block.words ??= decodeWords(this.#db.getRows<Pick<SpanBlock, 'lineIndexes' | 'words'>>(SELECT_WORDS, block.id)[0]!);
    const { lines, lineIndexes } = block.words;
    return lineIndexes[index]!.map((lineIndex) => lines[lineIndex]!);
  }

  findRecord(group: readonly TraceRow[], spanId: string): SpanRecord | undefined {
    const location = this.#locateSpan(group, spanId);
    if (!location) return undefined;
    const { block, index } = location;
    return JSON.parse((block.records ??= readRecords(this.#db, block.id))[index]!) as SpanRecord;
  }

  findResource(group: readonly TraceRow[], spanId: string): Attributes | undefined {
    const block = this.#locateSpan(group, spanId)?.block;
    return block && (block.resource ??= readResource(this.#db, block.id));
  }

  #locateSpan(group: readonly TraceRow[], spanId: string): SpanLocation | undefined {
    for (const trace of group) {
      const locations = this.#locations.getOrInsertComputed(trace.id, () => new Map());
      if (!locations.has(spanId)) this.#addBlock(locations, trace, spanId);
      if (locations.has(spanId)) return locations.get(spanId);
    }
    return undefined;
  }

  /** Adds the spans of the block that has `spanId`, if there is one. */
  #addBlock(locations: Map<string, SpanLocation>, trace: TraceRow, spanId: string): void {
    for (const row of this.#db.getRows<{ id: number; span_ids: string }>(SELECT_BLOCK, trace.id, spanId)) {
      const block = { id: row.id, trace };
      for (const [index, id] of (JSON.parse(row.span_ids) as string[]).entries()) locations.set(id, { block, index });
    }
  }
}
