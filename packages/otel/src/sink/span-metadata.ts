import { SpanStatusCode, type SpanStatus } from '@opentelemetry/api';
import type { Masker } from '@spanloom/redaction';
import { Attr } from '@spanloom/semconv';
import type { Attributes, ContentPolicy, LogLevel } from '@spanloom/sink';
import { sanitizeAttributes } from './attributes.ts';
import { toHrTime } from './clock.ts';
import { applyContentPolicy, getVisibleText, type CapturedContent } from './content.ts';
import type { ReadableSpan, TimedEvent } from './sdk-types.ts';
import { isSampled, type ExtendedSpanRef, type ParentInfo } from './span-ref.ts';

/** A span event, before any content policy. A suspended span stores these keys. */
export interface CapturedEvent {
  readonly name: string;
  readonly time: number;
  readonly attributes: Attributes;
  readonly content: readonly CapturedContent[] | undefined;
}

/** What other code wrote to a span through the OpenTelemetry API. */
export type ForeignData = Pick<ReadableSpan, 'attributes' | 'events' | 'status'>;

/** The data that is attached to an SDK span, where no exporter reads it. A foreign span has no `operation`. */
export interface SpanMetadata extends ParentInfo {
  readonly ref: ExtendedSpanRef;
  readonly operation?: string;
  readonly attributes?: Attributes | undefined;
  /** The attributes of the whole run, which its foreign spans and log records also get. */
  readonly sharedAttributes?: Attributes | undefined;
  readonly content?: readonly CapturedContent[] | undefined;
  readonly links?: readonly ExtendedSpanRef[] | undefined;
  readonly events?: readonly CapturedEvent[] | undefined;
  readonly droppedEventCount?: number;
  /** What the SDK span held before this data was copied onto it, in a host's provider. */
  readonly foreignData?: ForeignData | undefined;
  /** The masker of the sink in whose run the span is. */
  readonly masker?: Masker | undefined;
  readonly isFailed?: boolean;
}

/** A log record, before any content policy. */
export interface LogEntry extends CapturedEvent {
  readonly level: LogLevel;
  readonly span: SpanMetadata;
  /** Set if the record reports that `span`, whose name is `name`, is still open: its start time. */
  readonly runningSince?: number;
}

/** The fields that an ended span has from its SDK span, or from its `DirectCarrier`. */
export type EndedSpanFields = Omit<ReadableSpan, 'spanContext' | 'parentSpanContext' | 'duration' | 'ended'>;

/** An ended span with its content, before any destination's policy. It is never exported, only a `SpanCopy` of it. */
export interface FinishedSpan {
  readonly fields: EndedSpanFields;
  readonly metadata: SpanMetadata;
  readonly isSampled: boolean;
  readonly isFailed: boolean;
}

const METADATA = Symbol.for('spanloom.spanMetadata');

// A function, because `util.inspect` prints symbol properties and would print the content.
type WithMetadata = { [METADATA]?: () => SpanMetadata };

export function getMetadata(sdkSpan: object | undefined): SpanMetadata | undefined {
  return (sdkSpan as WithMetadata | undefined)?.[METADATA]?.();
}

export function attachMetadata(sdkSpan: object, metadata: SpanMetadata): void {
  (sdkSpan as WithMetadata)[METADATA] = () => metadata;
}

export function toFinishedSpan(fields: EndedSpanFields, metadata: SpanMetadata): FinishedSpan {
  const isFailed = metadata.isFailed === true || fields.status.code === SpanStatusCode.ERROR;
  return { fields, metadata, isSampled: isSampled(metadata.ref), isFailed };
}

export function toTimedEvent({ name, time, attributes, content }: CapturedEvent, policy: ContentPolicy): TimedEvent {
  const visible = content ? sanitizeAttributes(applyContentPolicy({ ...attributes }, content, policy)) : attributes;
  return { name, time: toHrTime(time), attributes: visible as TimedEvent['attributes'] };
}

/** Returns the status of a failed span, with the error's message if `policy` shows it. */
export function getErrorStatus(metadata: SpanMetadata, policy: ContentPolicy): SpanStatus {
  const content = metadata.content?.findLast(({ key }) => key === Attr.errorMessage);
  const message = content ? getVisibleText(content, policy) : metadata.attributes?.[Attr.errorMessage];
  return typeof message === 'string' ? { code: SpanStatusCode.ERROR, message } : { code: SpanStatusCode.ERROR };
}
