import type { LogCopy } from '@spanloom/otel/pipeline';
import { Attr } from '@spanloom/semconv';
import { createRunningRow, type Row } from './row.ts';

/** Returns a tree for each trace in `records`, which report running spans, parents before their children. */
export function createRunningTrees(records: readonly LogCopy[]): [traceId: string, root: Row][] {
  const recordsByTrace = Map.groupBy(records, ({ spanContext }) => spanContext!.traceId);
  return Array.from(recordsByTrace, ([traceId, traceRecords]) => {
    const rowsBySpanId = new Map<unknown, Row>();
    const topRows: Row[] = [];
    for (const record of traceRecords) {
      const row = createRunningRow(record);
      (rowsBySpanId.get(record.attributes[Attr.spanParentId])?.children ?? topRows).push(row);
      rowsBySpanId.set(record.spanContext!.spanId, row);
    }
    const group: Row = { label: '(part of a trace)', startTime: 0, annotations: [], children: topRows };
    return [traceId, topRows.length === 1 ? topRows[0]! : group];
  });
}
