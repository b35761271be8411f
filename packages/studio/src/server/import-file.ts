import { readOtlpFile } from '../otlp/file.ts';
import type { Store } from '../store/store.ts';
import type { ImportResult } from '../trace/types.ts';

const MAX_LISTED_RUNS = 5;

/** Stores the spans and log records of an OTLP file. `maxBytes` limits its decompressed size. */
export function importFile(store: Store, bytes: Buffer, maxBytes: number): ImportResult {
  const { batch, warnings } = readOtlpFile(bytes, maxBytes);
  store.addBatch(batch);
  const spans = batch.sources.flatMap((source) => source.spans);
  const runs = store.reader.listRunsOfTraces(new Set([...spans, ...batch.logs].map((record) => record.traceId)));
  if (runs.length === 0) {
    warnings.push(
      spans.length === 0
        ? 'The file has only log records, and no spans. They will appear with their run when its spans are loaded.'
        : 'The file has only build and session spans, and no run.',
    );
  }
  const counts = { spanCount: spans.length, logCount: batch.logs.length, runCount: runs.length };
  return { ...counts, runs: runs.slice(0, MAX_LISTED_RUNS), warnings };
}
