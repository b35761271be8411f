import type { Attributes, HrTime, SpanContext } from '@opentelemetry/api';
import { cutJson, cutText } from '@spanloom/redaction';
import { MAX_ATTRIBUTE_BYTES, NEWEST_LAST_CONTENT } from '@spanloom/semconv';
import type { ScoreData } from '@spanloom/sink';
import { estimateAttributeBytes, sanitizeAttributes } from '../sink/attributes.ts';
import type { ReadableSpan } from '../sink/sdk-types.ts';

export const RECORD_OVERHEAD_BYTES = 96;
const EVENT_OVERHEAD_BYTES = 24;
const LINK_OVERHEAD_BYTES = 48;
const MIN_ATTRIBUTE_BYTES = 128;

/**
 * One destination's copy of a finished span, with the fields that the OTLP encoders read. It has no reference to the
 * original, so a queued copy retains no hidden content. Copies may share objects, so they must not be mutated.
 */
export interface SpanCopy extends Omit<ReadableSpan, 'duration' | 'ended'> {
  /** What `spanContext()` returns. */
  readonly context: SpanContext;
  name: string;
  attributes: Attributes;
  /** An upper estimate of its size in OTLP protobuf. */
  bytes: number;
  /** At this destination it has no parent in this process, so its end completes a local trace. */
  readonly isLocalRoot: boolean;
}

/** One destination's copy of a log record, in the form of the SDK's `ReadableLogRecord`. */
export interface LogCopy {
  readonly hrTime: HrTime;
  readonly hrTimeObserved: HrTime;
  readonly severityText: string;
  readonly severityNumber: number;
  readonly eventName: string | undefined;
  readonly body: string;
  readonly attributes: Attributes;
  readonly droppedAttributesCount: number;
  /** The span in which it was logged, or the nearest ancestor that the destination receives. */
  readonly spanContext: SpanContext | undefined;
  readonly resource: unknown;
  readonly instrumentationScope: ReadableSpan['instrumentationScope'];
  /** An upper estimate of its size in OTLP protobuf. */
  readonly bytes: number;
}

/** One destination's copy of a score: the input of a vendor's route, and the log record for any other receiver. */
export interface ScoreCopy extends ScoreData {
  readonly logRecord: LogCopy;
  readonly bytes: number;
}

/** The `spanContext` method of every copy. */
export function getCopyContext(this: SpanCopy): SpanContext {
  return this.context;
}

/** Returns a complete span that shares no mutable data, for an exporter of the application's. */
export function toReadableSpan<Resource>(copy: SpanCopy): ReadableSpan<Resource> {
  const { context, bytes: _bytes, isLocalRoot: _isLocalRoot, startTime, endTime, ...fields } = copy;
  const nanoseconds = endTime[1] - startTime[1];
  const borrow = nanoseconds < 0 ? 1 : 0;
  return {
    ...fields,
    resource: fields.resource as Resource,
    spanContext: () => context,
    startTime,
    endTime,
    duration: [endTime[0] - startTime[0] - borrow, nanoseconds + borrow * 1e9],
    ended: true,
    attributes: { ...fields.attributes },
    status: { ...fields.status },
    links: [...fields.links],
    events: [...fields.events],
  };
}

export function estimateSpanBytes({ name, attributes, status, links, events }: SpanCopy): number {
  let bytes = RECORD_OVERHEAD_BYTES + name.length + estimateAttributeBytes(attributes);
  if (status.message) bytes += Buffer.byteLength(status.message);
  for (const link of links) bytes += LINK_OVERHEAD_BYTES + estimateAttributeBytes(link.attributes);
  for (const event of events)
    bytes += EVENT_OVERHEAD_BYTES + event.name.length + estimateAttributeBytes(event.attributes);
  return bytes;
}

/** Like `sanitizeAttributes`, but a string that holds JSON is still valid JSON after its truncation. */
export function truncateAttributes(attributes: Readonly<Record<string, unknown>>, maxBytes: number): Attributes {
  let truncated = attributes;
  for (const key in attributes) {
    const value = attributes[key];
    // A UTF-16 code unit takes at most 3 bytes.
    if (typeof value !== 'string' || value.length * 3 <= maxBytes) continue;
    const text = cutJson(value, { maxBytes, keep: NEWEST_LAST_CONTENT.has(key) ? 'last' : 'first' });
    if (text !== value) truncated = { ...truncated, [key]: text };
  }
  return sanitizeAttributes(truncated, maxBytes);
}

/** Halves the limit on values, links and events until `span` is within `maxBytes` or the limit is at its minimum. */
export function truncateSpan(span: SpanCopy, maxBytes: number): SpanCopy {
  let truncated = span;
  for (let limit = MAX_ATTRIBUTE_BYTES; truncated.bytes > maxBytes && limit >= MIN_ATTRIBUTE_BYTES; limit /= 2) {
    const links = span.links.slice(0, limit / 4);
    const events = span.events.slice(-limit / MIN_ATTRIBUTE_BYTES).map((event) => ({
      ...event,
      name: cutText(event.name, limit),
      attributes: truncateAttributes(event.attributes ?? {}, limit),
    }));
    const { message } = span.status;
    truncated = {
      ...span,
      status: message === undefined ? span.status : { ...span.status, message: cutText(message, limit) },
      attributes: truncateAttributes(span.attributes, limit),
      links,
      events,
      droppedLinksCount: span.droppedLinksCount + span.links.length - links.length,
      droppedEventsCount: span.droppedEventsCount + span.events.length - events.length,
    };
    truncated.bytes = estimateSpanBytes(truncated);
  }
  return truncated;
}
