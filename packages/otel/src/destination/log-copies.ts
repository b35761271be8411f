import { Attr, HIDDEN, LogEvent, SCOPE_NAME } from '@spanloom/semconv';
import { tighter, type Attributes, type ContentPolicy, type LogLevel } from '@spanloom/sink';
import { estimateAttributeBytes, sanitizeAttributes } from '../sink/attributes.ts';
import { toHrTime } from '../sink/clock.ts';
import { applyContentPolicy, getVisibleText } from '../sink/content.ts';
import type { ScoreEntry } from '../sink/score.ts';
import type { LogEntry } from '../sink/span-metadata.ts';
import { toSpanContext, type ExtendedSpanRef } from '../sink/span-ref.ts';
import { RECORD_OVERHEAD_BYTES, type LogCopy, type ScoreCopy } from './copies.ts';
import type { SpanFilter } from './span-filter.ts';

const LOG_SCOPE = { name: SCOPE_NAME };

export const SEVERITY_NUMBERS: Record<LogLevel, number> = { debug: 5, info: 9, warn: 13, error: 17 };

/** The part of a destination's view that applies to log records and scores. */
interface LogView {
  readonly contentPolicy: ContentPolicy;
  readonly filter: SpanFilter;
  readonly resource: unknown;
}

interface LogFields {
  readonly level: LogLevel;
  readonly time: number;
  readonly eventName?: string;
  readonly body: string;
  readonly attributes: Readonly<Record<string, unknown>>;
  readonly ref: ExtendedSpanRef | undefined;
}

/** Returns a destination's copy of a log record, or `undefined` if it reports a span that the destination omits. */
export function copyLog(view: LogView, entry: LogEntry): LogCopy | undefined {
  const { span, level, time, name, runningSince } = entry;
  const isOmitted = view.filter.isOmitted(span);
  const { parent } = view.filter.findExportedParent(span);
  const policy = tighter(view.contentPolicy, span.ref.maxContent);
  const attributes = applyContentPolicy({ ...span.sharedAttributes, ...entry.attributes }, entry.content, policy);
  const fields: LogFields = { level, time, body: name, attributes, ref: isOmitted ? parent : span.ref };
  if (runningSince === undefined) return createLogCopy(view, fields);
  if (isOmitted) return undefined;
  Object.assign(attributes, {
    [Attr.spanName]: name,
    [Attr.spanParentId]: parent?.spanId,
    [Attr.spanStartTime]: runningSince,
  });
  return createLogCopy(view, { ...fields, eventName: LogEvent.spanRunning });
}

/** Returns a destination's copy of a score. If the destination omits the span, its nearest ancestor is scored. */
export function copyScore(view: LogView, entry: ScoreEntry): ScoreCopy {
  const { id, time, name, value, attributes } = entry;
  const ref = view.filter.findExportedParent({ parent: entry.ref }).parent ?? entry.ref;
  const comment = entry.comment && getVisibleText(entry.comment, tighter(view.contentPolicy, entry.maxContentPolicy));
  const isLabel = typeof value === 'string';
  const logRecord = createLogCopy(view, {
    level: 'info',
    time,
    eventName: LogEvent.score,
    body: `${name}: ${value}`,
    attributes: {
      ...attributes,
      [Attr.scoreId]: id,
      [Attr.scoreName]: name,
      [Attr.scoreType]: isLabel ? 'label' : typeof value,
      [isLabel ? Attr.scoreLabel : Attr.scoreValue]: isLabel ? value : Number(value),
      [Attr.scoreComment]: entry.comment && (comment ?? HIDDEN),
    },
    ref,
  });
  const { traceId, spanId } = ref;
  const resource = (view.resource as { attributes?: Attributes } | undefined)?.attributes ?? {};
  return { id, time, name, value, comment, traceId, spanId, attributes, resource, logRecord, bytes: logRecord.bytes };
}

function createLogCopy({ resource }: LogView, { level, time, eventName, body, ref, ...fields }: LogFields): LogCopy {
  const attributes = sanitizeAttributes(fields.attributes);
  const hrTime = toHrTime(time);
  return {
    hrTime,
    hrTimeObserved: hrTime,
    severityText: level.toUpperCase(),
    severityNumber: SEVERITY_NUMBERS[level],
    eventName,
    body,
    attributes,
    droppedAttributesCount: 0,
    spanContext: ref && toSpanContext(ref),
    resource,
    instrumentationScope: LOG_SCOPE,
    bytes: RECORD_OVERHEAD_BYTES + Buffer.byteLength(body) + estimateAttributeBytes(attributes),
  };
}
