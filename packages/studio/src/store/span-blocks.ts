// A block is the unit in which spans are stored. It takes one insert, and the texts that its spans repeat take little space.
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { visitSpanFields } from '../search/fields.ts';
import type { WordCollector } from '../search/word-collector.ts';
import { normalizeSpan } from '../trace/normalize.ts';
import type { Attributes, Span, SpanRecord } from '../trace/types.ts';

/** The columns of a block. The first three are JSON arrays with one item for each span, in the same order. */
export interface SpanBlock {
  readonly spanIds: string;
  /** Each item is a `Span`. */
  readonly outlines: string;
  /** Each item has the indexes of the span's lines in `words`. */
  readonly lineIndexes: string;
  /** One line for each distinct searchable text, as `WordCollector` writes it. */
  readonly words: string;
  /** One line of JSON for each `SpanRecord`. As bytes, it is compressed with Zstandard. */
  readonly records: string | Uint8Array;
}

/** A block, and the spans that it holds. */
export interface EncodedBlock {
  readonly block: SpanBlock;
  readonly records: readonly SpanRecord[];
  readonly outlines: readonly Span[];
}

/** Reading one span decompresses its whole block, so a block ends with the span that reaches either limit. */
const MAX_BLOCK_SPANS = 64;
const MAX_BLOCK_LENGTH = 128 * 1024;

/** A shorter text takes less time to write than to compress. */
const MIN_COMPRESSED_LENGTH = 8192;
const COMPRESSION_OPTIONS = { chunkSize: 4096, params: { [constants.ZSTD_c_compressionLevel]: 1 } };

/** Yields the blocks of `records`, which must have one trace and distinct ids. */
export function* encodeBlocks(
  resource: Attributes,
  records: readonly SpanRecord[],
  collector: WordCollector,
): Generator<EncodedBlock, void> {
  for (let start = 0, end = 0; start < records.length; start = end) {
    let text = '';
    while (end < records.length && end - start < MAX_BLOCK_SPANS && text.length < MAX_BLOCK_LENGTH)
      text += `${JSON.stringify(records[end++])}\n`;
    const members = records.slice(start, end);
    const outlines = members.map((record) => normalizeSpan(record, resource));
    const block: SpanBlock = {
      spanIds: JSON.stringify(members.map((record) => record.id)),
      outlines: JSON.stringify(outlines),
      ...encodeWords(members, collector),
      records: compressText(text),
    };
    yield { block, records: members, outlines };
  }
}

function compressText(text: string): string | Uint8Array {
  // The result of compression is a view of a larger buffer, all of which `postMessage` would copy.
  return text.length < MIN_COMPRESSED_LENGTH ? text : new Uint8Array(zstdCompressSync(text, COMPRESSION_OPTIONS));
}

function encodeWords(
  records: readonly SpanRecord[],
  collector: WordCollector,
): Pick<SpanBlock, 'lineIndexes' | 'words'> {
  const indexesByLine = new Map<string, number>();
  const lineIndexes = records.map((record) =>
    collector.collectLines(visitSpanFields, record).map((line) => indexesByLine.getOrInsert(line, indexesByLine.size)),
  );
  return { lineIndexes: JSON.stringify(lineIndexes), words: [...indexesByLine.keys()].join('') };
}

export interface BlockWords {
  /** Without their line ends. */
  readonly lines: readonly string[];
  readonly lineIndexes: readonly (readonly number[])[];
}

export function decodeWords({ lineIndexes, words }: Pick<SpanBlock, 'lineIndexes' | 'words'>): BlockWords {
  return { lines: words.split('\n'), lineIndexes: JSON.parse(lineIndexes) as number[][] };
}

/** Returns the JSON of each `SpanRecord`. */
export function decodeRecords(records: SpanBlock['records']): string[] {
  return (typeof records === 'string' ? records : zstdDecompressSync(records).toString()).split('\n');
}
