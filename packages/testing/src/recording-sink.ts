import { AsyncLocalStorage } from 'node:async_hooks';
import { errorFields, type AttributeValue, type EventFields, type Fields, type LogLevel } from '@spanloom/sink';
import type { Span, SpanKind, SpanRef, SpanSpec, TelemetrySink } from '@spanloom/sink';

export interface RecordedFields {
  readonly attributes: Record<string, AttributeValue>;
  /** The raw values. No content policy is applied. */
  readonly content: Record<string, unknown>;
}

/** An event of a {@link RecordedSpan}. */
export interface RecordedEvent extends RecordedFields {
  readonly name: string;
  readonly level: LogLevel | undefined;
}

/** A span that a {@link RecordingSink} has recorded. It is updated in place until it ends. */
export interface RecordedSpan extends RecordedFields {
  readonly name: string;
  readonly operation: string;
  readonly kind: SpanKind;
  readonly traceId: string;
  readonly spanId: string;
  readonly parentSpanId: string | undefined;
  readonly links: readonly SpanRef[];
  readonly events: RecordedEvent[];
  /** The number of `end` calls. After a run, any value other than 1 is a bug. */
  ends: number;
  /** The argument of `end`, if the span failed. */
  failure: { readonly error: unknown } | undefined;
}

/** A telemetry sink that records spans in memory. */
export interface RecordingSink extends TelemetrySink {
  /** All spans, in start order. */
  readonly spans: readonly RecordedSpan[];
  /** Returns the spans whose name or operation is `name`. */
  named(name: string): RecordedSpan[];
  /**
   * Describes each span that did not end exactly once, or whose parent or link target is missing. Empty if all traces
   * are complete.
   */
  faults(): string[];
}

/** Creates a sink that records every span in memory, with sequential ids. It does not need OpenTelemetry. */
export function recordingSink(): RecordingSink {
  const spans: RecordedSpan[] = [];
  const activeSpan = new AsyncLocalStorage<SpanRef>();

  function start(spec: SpanSpec): Span {
    const enclosing = spec.parent ?? activeSpan.getStore();
    const parent = spec.continues ?? (spec.newTrace ? undefined : enclosing);
    const hexId = (spans.length + 1).toString(16);
    const ref: SpanRef = {
      traceId: parent?.traceId ?? hexId.padStart(32, '0'),
      spanId: hexId.padStart(16, '0'),
      traceFlags: 1,
    };
    const span: RecordedSpan = {
      name: spec.target === undefined ? spec.operation : `${spec.operation} ${spec.target}`,
      operation: spec.operation,
      kind: spec.kind ?? 'internal',
      traceId: ref.traceId,
      spanId: ref.spanId,
      parentSpanId: parent?.spanId,
      links: [...(spec.links ?? []), ...(enclosing && enclosing.spanId !== parent?.spanId ? [enclosing] : [])],
      ...mergeFields({ attributes: {}, content: {} }, spec),
      events: [],
      ends: 0,
      failure: undefined,
    };
    spans.push(span);
    return {
      ref,
      set: (fields) => void mergeFields(span, fields),
      event(name, fields: EventFields = {}) {
        span.events.push({ name, level: fields.level, ...mergeFields({ attributes: {}, content: {} }, fields) });
      },
      run: (work) => activeSpan.run(ref, work),
      end(failure) {
        span.ends++;
        span.failure = failure;
        if (failure) mergeFields(span, errorFields(failure.error));
      },
    };
  }

  return {
    start,
    spans,
    named: (name) => spans.filter((span) => span.name === name || span.operation === name),
    faults: () => findFaults(spans),
  };
}

function mergeFields(target: RecordedFields, { attributes = {}, content = {} }: Fields): RecordedFields {
  for (const [key, value] of Object.entries(attributes)) if (value !== undefined) target.attributes[key] = value;
  for (const [key, getValue] of Object.entries(content)) {
    const value = getValue();
    if (value !== undefined) target.content[key] = value;
  }
  return target;
}

function findFaults(spans: readonly RecordedSpan[]): string[] {
  const ids = new Set(spans.map((span) => span.spanId));
  return spans.flatMap(({ name, ends, parentSpanId, links }) => [
    ...(ends === 1 ? [] : [`${name} ended ${ends} times`]),
    ...(parentSpanId === undefined || ids.has(parentSpanId) ? [] : [`${name} has no parent`]),
    ...(links.every((link) => ids.has(link.spanId)) ? [] : [`${name} links to a missing span`]),
  ]);
}
