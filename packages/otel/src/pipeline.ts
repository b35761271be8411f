// The extension interface, on which `@spanloom/node` is built. It may change in any minor version.
export { createScorer, createSink } from './create-sink.ts';
export { registerGlobals } from './register-globals.ts';
export { sanitizeAttributes } from './sink/attributes.ts';
export type { FinishedSpan } from './sink/span-metadata.ts';

export { toReadableSpan, type LogCopy, type ScoreCopy, type SpanCopy } from './destination/copies.ts';

export { DeliveryStats, type DeliveryCounts, type DeliveryReport, type Problem } from './export/delivery-stats.ts';
export { DestinationExporter, type ExportSettings, type MetricSource } from './export/destination-exporter.ts';
export { flushBeforeTermination, flushOnExit, requestExtraLoopTurn } from './export/exit-hooks.ts';
export { ExporterTransport } from './export/exporter-transport.ts';
export { HeapAccount } from './export/heap-account.ts';
export { quoteExternalText } from './export/quote.ts';
export { SpanRouter } from './export/span-router.ts';
export type { WaitOptions } from './export/timing.ts';
export type { ExportResult, Transport } from './export/transport.ts';
