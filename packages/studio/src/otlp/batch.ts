import { Attr, LogEvent } from '@spanloom/semconv';
import { errorMessage } from '@spanloom/sink';
import { HttpError } from '../http-error.ts';
import type { Batch, LogRecord, SpanLink, SpanRecord } from '../trace/types.ts';
import { asNonNegative, asString, isRecord } from '../trace/values.ts';
import { readAnyValue, readArray, readAttributes, readEnum, readId, readMessage } from './fields.ts';
import { readOptionalId, readString, readTime, rejectField, type Message } from './fields.ts';

const SPAN_KINDS = ['UNSPECIFIED', 'INTERNAL', 'SERVER', 'CLIENT', 'PRODUCER', 'CONSUMER'];
const STATUS_CODES = ['UNSET', 'OK', 'ERROR'];
const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal'];
const UNNAMED = '(unnamed)';
const SIGNAL_KEYS = ['resourceSpans', 'resourceLogs', 'resourceMetrics', 'batches'];

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new HttpError(400, `Malformed JSON: ${errorMessage(cause)}.`, { cause });
  }
}

/** Validates an OTLP export request. Returns its spans, and the log records that belong to a span. */
export function readBatch(body: unknown): Batch {
  // The query APIs of Tempo and Jaeger wrap the request.
  const request = isRecord(body) ? ([body['trace'], body['result']].find(isRecord) ?? body) : body;
  if (!isRecord(request) || (Object.keys(request).length > 0 && !SIGNAL_KEYS.some((key) => key in request))) {
    throw new HttpError(400, 'This is not OTLP: expected an object with "resourceSpans" or "resourceLogs".');
  }
  const sources = [...readArray(request, 'resourceSpans'), ...readArray(request, 'batches')].map((source) => ({
    resource: readAttributes(readMessage(source, 'resource')),
    spans: [...readArray(source, 'scopeSpans'), ...readArray(source, 'instrumentationLibrarySpans')].flatMap((scope) =>
      readArray(scope, 'spans').map(readSpan),
    ),
  }));
  const logs = readArray(request, 'resourceLogs').flatMap((source) => {
    const records = readArray(source, 'scopeLogs').flatMap((scope) => readArray(scope, 'logRecords').flatMap(readLog));
    const spans = records.filter((log) => log.name === LogEvent.spanRunning).map(toOpenSpan);
    if (spans.length > 0) sources.push({ resource: readAttributes(readMessage(source, 'resource')), spans });
    return records.filter((log) => log.name !== LogEvent.spanRunning);
  });
  return { sources, logs };
}

/** Converts the record of a span that is still open to a placeholder for that span. */
function toOpenSpan({ traceId, spanId, time, attributes: fields }: LogRecord): SpanRecord {
  const { [Attr.spanName]: name, [Attr.spanParentId]: parent, [Attr.spanStartTime]: startTime, ...attributes } = fields;
  const start = Math.min(asNonNegative(startTime) ?? time, time);
  return {
    traceId,
    id: spanId,
    parent: asString(parent),
    name: asString(name) ?? UNNAMED,
    kind: 'UNSPECIFIED',
    start,
    end: time,
    failed: false,
    statusMessage: undefined,
    attributes,
    events: [],
    links: [],
    isOpen: true,
  };
}

function readSpan(span: Message): SpanRecord {
  const status = readMessage(span, 'status');
  const [traceId, id] = [readId(span, 'traceId', 16), readId(span, 'spanId', 8)];
  const start = readTime(span, 'startTimeUnixNano') || rejectField('startTimeUnixNano', 'present');
  return {
    traceId,
    id,
    parent: readOptionalId(span, 'parentSpanId', 8),
    name: readString(span, 'name') || UNNAMED,
    kind: SPAN_KINDS[readEnum(span, 'kind', 'SPAN_KIND_', SPAN_KINDS)] ?? 'UNSPECIFIED',
    start,
    end: Math.max(start, readTime(span, 'endTimeUnixNano')),
    failed: STATUS_CODES[readEnum(status, 'code', 'STATUS_CODE_', STATUS_CODES)] === 'ERROR',
    statusMessage: readString(status, 'message') || undefined,
    attributes: readAttributes(span),
    events: readArray(span, 'events').map((event) => ({
      name: readString(event, 'name'),
      time: readTime(event, 'timeUnixNano') || start,
      attributes: readAttributes(event),
    })),
    links: readArray(span, 'links')
      .map(readLink)
      .filter((link) => link !== undefined),
  };
}

function readLink(link: Message): SpanLink | undefined {
  const [traceId, id] = [readOptionalId(link, 'traceId', 16), readOptionalId(link, 'spanId', 8)];
  return traceId && id ? { traceId, id } : undefined;
}

function readLog(log: Message): LogRecord[] {
  const [traceId, spanId] = [readOptionalId(log, 'traceId', 16), readOptionalId(log, 'spanId', 8)];
  if (!traceId || !spanId) return [];
  // Each level covers four severity numbers, starting at 1.
  const severity = log['severityNumber'];
  const level = typeof severity === 'number' ? LOG_LEVELS[Math.ceil(severity / 4) - 1] : undefined;
  const attributes = readAttributes(log);
  return [
    {
      traceId,
      spanId,
      time: readTime(log, 'timeUnixNano') || readTime(log, 'observedTimeUnixNano'),
      level: level ?? (readString(log, 'severityText').toLowerCase() || 'info'),
      name: readString(log, 'eventName') || asString(attributes['event.name']),
      body: readAnyValue(readMessage(log, 'body')),
      attributes,
    },
  ];
}
