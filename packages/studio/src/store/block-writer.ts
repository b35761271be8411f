import { WordCollector } from '../search/word-collector.ts';
import type { SpanRecord } from '../trace/types.ts';
import type { Database } from './database.ts';
import { encodeBlocks, type SpanBlock } from './span-blocks.ts';
import { readRecords, readResource } from './span-reader.ts';

const SELECT_BLOCK_IDS = 'SELECT block FROM json_each(?) CROSS JOIN spans ON trace = ? AND span_id = value';

const SELECT_CURRENT_INDEXES = `SELECT key FROM blocks, json_each(span_ids) CROSS JOIN spans
  ON spans.trace = blocks.trace AND span_id = value AND block = blocks.id WHERE blocks.id = ? ORDER BY key`;

const DELETE_BLOCK = 'DELETE FROM blocks WHERE id = ? RETURNING trace, resource';

const UPSERT_SPANS = `INSERT INTO spans SELECT ?1, value, ?2 FROM json_each(?3) WHERE true
  ON CONFLICT DO UPDATE SET block = ?2`;

/** Saves the blocks of one transaction, which must end with `flush`. */
export class BlockWriter {
  readonly #db: Database;
  /** The ids of the blocks that have a span which a newer block replaces. */
  readonly #outdatedIds = new Set<number>();

  constructor(db: Database) {
    this.#db = db;
  }

  /** The spans of `block` replace stored ones with the same id, but a placeholder replaces nothing. */
  saveBlock(traceRowId: number, resourceHash: string, block: SpanBlock, isPlaceholder: boolean): void {
    const storedSpans = this.#db.getRows<{ block: number }>(SELECT_BLOCK_IDS, block.spanIds, traceRowId);
    if (isPlaceholder && storedSpans.length > 0) return;
    for (const span of storedSpans) this.#outdatedIds.add(span.block);
    this.#insertBlock(traceRowId, resourceHash, block);
  }

  /** Rewrites each outdated block without its replaced spans. */
  flush(): void {
    for (const id of this.#outdatedIds) {
      const remainingBlocks = this.#encodeRemainingSpans(id);
      const [row] = this.#db.getRows<{ trace: number; resource: string }>(DELETE_BLOCK, id);
      for (const block of remainingBlocks) this.#insertBlock(row!.trace, row!.resource, block);
    }
  }

  #encodeRemainingSpans(blockId: number): SpanBlock[] {
    const indexes = this.#db.getRows<{ key: number }>(SELECT_CURRENT_INDEXES, blockId);
    // A retried request replaces whole blocks, and so does a span that had a placeholder.
    if (indexes.length === 0) return [];
    const texts = readRecords(this.#db, blockId);
    const records = indexes.map(({ key }) => JSON.parse(texts[key]!) as SpanRecord);
    return Array.from(
      encodeBlocks(readResource(this.#db, blockId), records, new WordCollector()),
      ({ block }) => block,
    );
  }

  #insertBlock(traceRowId: number, resourceHash: string, block: SpanBlock): void {
    const { spanIds, outlines, lineIndexes, words, records } = block;
    const values = [traceRowId, resourceHash, spanIds, outlines, lineIndexes, words, records];
    const id = this.#db.insert('INSERT INTO blocks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)', ...values);
    this.#db.run(UPSERT_SPANS, traceRowId, id, spanIds);
  }
}
