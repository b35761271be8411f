import { decode as decodeMsgpack } from '@msgpack/msgpack';
import { startCollector, type ReceivedRequest } from '@spanloom/collector';

/** The fields that the span formats of OTLP, Sentry and Datadog have in common. */
export interface NormalizedSpan {
  readonly name: string;
  readonly spanId: string;
  readonly parentSpanId: string | undefined;
  /** Milliseconds since the epoch. */
  readonly start: number;
  readonly end: number;
  /** The span's name and attributes as JSON, for substring searches. */
  readonly text: string;
}

export interface Receiver extends AsyncDisposable {
  readonly url: string;
  getSpans(): NormalizedSpan[];
}

/** Records what a tracer sends. It emulates no backend, because the tracer is what is under test. */
export async function startReceiver(): Promise<Receiver> {
  const collector = await startCollector({ respond: ({ path }) => (path.startsWith('/v1/') ? 200 : { body: '{}' }) });
  return {
    url: collector.url,
    getSpans: () => collector.requests.flatMap(decodeSpans),
    [Symbol.asyncDispose]: () => collector.close(),
  };
}

function decodeSpans(request: ReceivedRequest): NormalizedSpan[] {
  if (request.path.includes('/envelope/')) return decodeSentrySpans(request.body.toString());
  if (request.path === '/v0.4/traces') return decodeDatadogSpans(request.body);
  if (request.path !== '/v1/traces') return [];
  return request.spans.map(({ name, spanId, parentSpanId, start, end, attributes }) => ({
    name,
    spanId,
    parentSpanId,
    start: Number(start) / 1e6,
    end: Number(end) / 1e6,
    text: JSON.stringify([name, attributes]),
  }));
}

function decodeSentrySpans(envelope: string): NormalizedSpan[] {
  type Span = {
    name: string;
    span_id?: string;
    parent_span_id?: string;
    start_timestamp: number;
    end_timestamp: number;
  };
  const spans = envelope.split('\n').flatMap((line) => (JSON.parse(line || '{}') as { items?: Span[] }).items ?? []);
  return spans.flatMap((span) =>
    span.span_id
      ? {
          name: span.name,
          spanId: span.span_id,
          parentSpanId: span.parent_span_id,
          start: span.start_timestamp * 1e3,
          end: span.end_timestamp * 1e3,
          text: JSON.stringify(span),
        }
      : [],
  );
}

function decodeDatadogSpans(body: Uint8Array): NormalizedSpan[] {
  type Span = { resource: string; span_id: bigint; parent_id: bigint; start: bigint; duration: bigint; meta: object };
  const toHex = (id: bigint): string => id.toString(16).padStart(16, '0');
  return (decodeMsgpack(body, { useBigInt64: true }) as Span[][]).flat().map((span) => ({
    name: span.resource,
    spanId: toHex(span.span_id),
    parentSpanId: span.parent_id ? toHex(span.parent_id) : undefined,
    start: Number(span.start) / 1e6,
    end: (Number(span.start) + Number(span.duration)) / 1e6,
    text: JSON.stringify([span.resource, span.meta]),
  }));
}

/** Returns the names of the spans whose parent is not in `spans`. */
export function findOrphans(spans: readonly Pick<NormalizedSpan, 'name' | 'spanId' | 'parentSpanId'>[]): string[] {
  const ids = new Set(spans.map((span) => span.spanId));
  return spans.filter((span) => span.parentSpanId && !ids.has(span.parentSpanId)).map((span) => span.name);
}

/** Returns the names of a span's ancestors, from its parent to its root. */
export function getAncestorNames(spans: readonly NormalizedSpan[], span: NormalizedSpan): string[] {
  const parent = spans.find((candidate) => candidate.spanId === span.parentSpanId);
  return parent ? [parent.name, ...getAncestorNames(spans, parent)] : [];
}
