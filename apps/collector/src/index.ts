export { startCollector, type Collector, type CollectorOptions, type Reply, type ReplyOptions } from './collector.ts';
export { decode, partialSuccess } from './decode.ts';
export type { Decoded, ReceivedLog, ReceivedMetric, ReceivedPoint, ReceivedSpan, Signal } from './records.ts';
export type { ReceivedRequest } from './request.ts';
