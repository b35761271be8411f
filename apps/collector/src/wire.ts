// A request as OTLP/JSON writes it. Decoded protobuf has the same shape, with bytes for ids.

export type Id = string | Uint8Array;
type Int = string | number;

export interface AnyValue {
  stringValue?: string;
  boolValue?: boolean;
  intValue?: Int;
  doubleValue?: number;
  bytesValue?: Id;
  arrayValue?: { values?: AnyValue[] };
  kvlistValue?: { values?: KeyValue[] };
}

export interface KeyValue {
  key: string;
  value?: AnyValue;
}

export interface Attributed {
  attributes?: KeyValue[];
}

export interface Span extends Attributed {
  traceId: Id;
  spanId: Id;
  parentSpanId?: Id;
  traceState?: string;
  flags?: number;
  name?: string;
  kind?: number;
  startTimeUnixNano?: Int;
  endTimeUnixNano?: Int;
  status?: { code?: number; message?: string };
  events?: (Attributed & { name?: string; timeUnixNano?: Int })[];
  links?: (Attributed & { traceId: Id; spanId: Id })[];
  droppedAttributesCount?: number;
  droppedEventsCount?: number;
  droppedLinksCount?: number;
}

export interface LogRecord extends Attributed {
  timeUnixNano?: Int;
  severityNumber?: number;
  severityText?: string;
  eventName?: string;
  body?: AnyValue;
  traceId?: Id;
  spanId?: Id;
}

export interface Point extends Attributed {
  asDouble?: number;
  asInt?: Int;
  count?: Int;
  sum?: number;
  bucketCounts?: Int[];
  explicitBounds?: number[];
}

interface Points {
  dataPoints?: Point[];
  aggregationTemporality?: number;
  isMonotonic?: boolean;
}

export interface Metric {
  name: string;
  description?: string;
  unit?: string;
  gauge?: Points;
  sum?: Points;
  histogram?: Points;
}

export interface Scoped {
  scope?: { name?: string; version?: string };
}

export interface Request {
  resourceSpans?: { resource?: Attributed; scopeSpans?: (Scoped & { spans?: Span[] })[] }[];
  resourceLogs?: { resource?: Attributed; scopeLogs?: (Scoped & { logRecords?: LogRecord[] })[] }[];
  resourceMetrics?: { resource?: Attributed; scopeMetrics?: (Scoped & { metrics?: Metric[] })[] }[];
}
