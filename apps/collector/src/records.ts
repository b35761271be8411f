export type Signal = 'traces' | 'metrics' | 'logs';

export type Attributes = Record<string, unknown>;

export interface RecordSource {
  readonly resource: Attributes;
  readonly scope: { readonly name: string; readonly version: string | undefined };
}

export interface ReceivedSpan extends RecordSource {
  readonly name: string;
  readonly traceId: string;
  readonly spanId: string;
  readonly parentSpanId: string | undefined;
  readonly traceState: string | undefined;
  readonly flags: number;
  readonly kind: 'internal' | 'server' | 'client' | 'producer' | 'consumer' | undefined;
  /** Nanoseconds since the epoch. */
  readonly start: bigint;
  readonly end: bigint;
  readonly status: { readonly code: 'unset' | 'ok' | 'error'; readonly message: string | undefined };
  readonly attributes: Attributes;
  readonly events: { readonly name: string; readonly time: bigint; readonly attributes: Attributes }[];
  readonly links: { readonly traceId: string; readonly spanId: string; readonly attributes: Attributes }[];
  readonly dropped: { readonly attributes: number; readonly events: number; readonly links: number };
}

export interface ReceivedLog extends RecordSource {
  readonly time: bigint;
  readonly severityNumber: number;
  readonly severityText: string | undefined;
  readonly eventName: string | undefined;
  readonly body: unknown;
  readonly attributes: Attributes;
  readonly traceId: string | undefined;
  readonly spanId: string | undefined;
}

export interface ReceivedPoint {
  readonly attributes: Attributes;
  /** A sum's or gauge's value, or a histogram's sum. */
  readonly value: number;
  readonly count?: number;
  readonly bounds?: number[];
  readonly bucketCounts?: number[];
}

export interface ReceivedMetric extends RecordSource {
  readonly name: string;
  readonly description: string;
  readonly unit: string;
  readonly type: 'gauge' | 'sum' | 'histogram';
  readonly temporality: 'delta' | 'cumulative' | undefined;
  readonly monotonic: boolean;
  readonly points: ReceivedPoint[];
}

export interface Decoded {
  readonly spans: ReceivedSpan[];
  readonly metrics: ReceivedMetric[];
  readonly logs: ReceivedLog[];
}
