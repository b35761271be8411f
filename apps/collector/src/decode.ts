import type {
  Attributes,
  Decoded,
  RecordSource,
  ReceivedLog,
  ReceivedMetric,
  ReceivedPoint,
  ReceivedSpan,
  Signal,
} from './records.ts';
import { schema } from './schema.ts';
import type * as Wire from './wire.ts';

const KINDS = [undefined, 'internal', 'server', 'client', 'producer', 'consumer'] as const;
const STATUSES = ['unset', 'ok', 'error'] as const;
const TEMPORALITIES = [undefined, 'delta', 'cumulative'] as const;

/** Decodes the records in the uncompressed body of an export request. */
export function decode(signal: Signal, body: Uint8Array, format: 'protobuf' | 'json' = 'protobuf'): Decoded {
  const type = schema.lookupType(signal);
  const request: Wire.Request =
    format === 'json' ? JSON.parse(Buffer.from(body).toString()) : type.toObject(type.decode(body), { longs: String });
  return {
    spans: flattenRecords(
      request.resourceSpans,
      (resource) => resource.scopeSpans,
      (scope) => scope.spans,
      toSpan,
    ),
    metrics: flattenRecords(
      request.resourceMetrics,
      (resource) => resource.scopeMetrics,
      (scope) => scope.metrics,
      toMetric,
    ),
    logs: flattenRecords(
      request.resourceLogs,
      (resource) => resource.scopeLogs,
      (scope) => scope.logRecords,
      toLog,
    ),
  };
}

function flattenRecords<R extends { resource?: Wire.Attributed }, S extends Wire.Scoped, Item, Converted>(
  resources: R[] | undefined,
  getScopes: (resource: R) => S[] | undefined,
  getItems: (scope: S) => Item[] | undefined,
  convert: (item: Item, source: RecordSource) => Converted,
): Converted[] {
  return (resources ?? []).flatMap((group) =>
    (getScopes(group) ?? []).flatMap((scoped) => {
      const scope = { name: scoped.scope?.name ?? '', version: scoped.scope?.version || undefined };
      const source = { resource: toAttributes(group.resource?.attributes), scope };
      return (getItems(scoped) ?? []).map((item) => convert(item, source));
    }),
  );
}

const toHex = (id: Wire.Id = ''): string => (typeof id === 'string' ? id : Buffer.from(id).toString('hex'));

function toAttributes(entries: Wire.KeyValue[] = []): Attributes {
  return Object.fromEntries(entries.map((entry) => [entry.key, toValue(entry.value)]));
}

function toValue(wire: Wire.AnyValue = {}): unknown {
  if (wire.intValue !== undefined) return Number(wire.intValue);
  if (wire.arrayValue) return (wire.arrayValue.values ?? []).map(toValue);
  if (wire.kvlistValue) return toAttributes(wire.kvlistValue.values);
  return wire.stringValue ?? wire.boolValue ?? wire.doubleValue ?? wire.bytesValue;
}

function toSpan(wire: Wire.Span, source: RecordSource): ReceivedSpan {
  return {
    name: wire.name ?? '',
    traceId: toHex(wire.traceId),
    spanId: toHex(wire.spanId),
    parentSpanId: toHex(wire.parentSpanId) || undefined,
    traceState: wire.traceState || undefined,
    flags: wire.flags ?? 0,
    kind: KINDS[wire.kind ?? 0],
    start: BigInt(wire.startTimeUnixNano ?? 0),
    end: BigInt(wire.endTimeUnixNano ?? 0),
    status: { code: STATUSES[wire.status?.code ?? 0] ?? 'unset', message: wire.status?.message || undefined },
    attributes: toAttributes(wire.attributes),
    events: (wire.events ?? []).map((event) => ({
      name: event.name ?? '',
      time: BigInt(event.timeUnixNano ?? 0),
      attributes: toAttributes(event.attributes),
    })),
    links: (wire.links ?? []).map((link) => ({
      traceId: toHex(link.traceId),
      spanId: toHex(link.spanId),
      attributes: toAttributes(link.attributes),
    })),
    dropped: {
      attributes: wire.droppedAttributesCount ?? 0,
      events: wire.droppedEventsCount ?? 0,
      links: wire.droppedLinksCount ?? 0,
    },
    ...source,
  };
}

function toLog(wire: Wire.LogRecord, source: RecordSource): ReceivedLog {
  return {
    time: BigInt(wire.timeUnixNano ?? 0),
    severityNumber: wire.severityNumber ?? 0,
    severityText: wire.severityText || undefined,
    eventName: wire.eventName || undefined,
    body: toValue(wire.body),
    attributes: toAttributes(wire.attributes),
    traceId: toHex(wire.traceId) || undefined,
    spanId: toHex(wire.spanId) || undefined,
    ...source,
  };
}

function toMetric(wire: Wire.Metric, source: RecordSource): ReceivedMetric {
  const type = wire.histogram ? 'histogram' : wire.sum ? 'sum' : 'gauge';
  return {
    name: wire.name,
    description: wire.description ?? '',
    unit: wire.unit ?? '',
    type,
    temporality: TEMPORALITIES[wire[type]?.aggregationTemporality ?? 0],
    monotonic: wire.sum?.isMonotonic ?? false,
    points: (wire[type]?.dataPoints ?? []).map(toPoint),
    ...source,
  };
}

function toPoint(wire: Wire.Point): ReceivedPoint {
  const numberPoint = {
    attributes: toAttributes(wire.attributes),
    value: Number(wire.asDouble ?? wire.asInt ?? wire.sum ?? 0),
  };
  if (!wire.bucketCounts) return numberPoint;
  const buckets = { bounds: wire.explicitBounds ?? [], bucketCounts: wire.bucketCounts.map(Number) };
  return { ...numberPoint, count: Number(wire.count ?? 0), ...buckets };
}

const REJECTED_COUNT_FIELDS = { traces: 'rejectedSpans', metrics: 'rejectedDataPoints', logs: 'rejectedLogRecords' };

/** Encodes the body of a partial success response. */
export function partialSuccess(
  signal: Signal,
  rejected: number,
  errorMessage: string,
  format: 'protobuf' | 'json' = 'protobuf',
): Uint8Array {
  if (format === 'protobuf')
    return schema.lookupType('Response').encode({ partialSuccess: { rejected, errorMessage } }).finish();
  return Buffer.from(
    JSON.stringify({ partialSuccess: { [REJECTED_COUNT_FIELDS[signal]]: String(rejected), errorMessage } }),
  );
}
