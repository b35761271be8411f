import type { ContentPolicy } from './content-policy.ts';

/** A value that OpenTelemetry can export as an attribute. */
export type AttributeValue = string | number | boolean | readonly string[] | readonly number[] | readonly boolean[];

/** A key whose value is `undefined` is omitted. A sink may retain the object, so do not mutate it after passing it. */
export type Attributes = Readonly<Record<string, AttributeValue | undefined>>;

/** OpenTelemetry's span kind. */
export type SpanKind = 'internal' | 'client' | 'server' | 'producer' | 'consumer';

/** The severity of a log record. */
export type LogLevel = 'debug' | 'info' | 'warn' | 'error';

/** Identifies a span in plain JSON. A sink may add fields of its own, so store the whole object. */
export interface SpanRef {
  readonly traceId: string;
  readonly spanId: string;
  readonly traceFlags: number;
  readonly traceState?: string;
}

/** The data that is written to a span or an event. */
export interface Fields {
  /** Exported unchanged, whatever the content policy. */
  readonly attributes?: Attributes | undefined;
  /**
   * Anything that a user, a model or a tool wrote. Each function is called at most once, during the call that supplies
   * it, and only if a destination's policy shows content.
   */
  readonly content?: Readonly<Record<string, () => unknown>> | undefined;
}

/** The data of a span event. */
export interface EventFields extends Fields {
  /** With a level, the event is also a log record. */
  readonly level?: LogLevel | undefined;
}

/** Describes a span to start. */
export interface SpanSpec extends Fields {
  /** The span's name is `operation`, followed by `target`. */
  readonly operation: string;
  readonly target?: string | undefined;
  /** `'internal'` by default. */
  readonly kind?: SpanKind | undefined;
  /** The active span by default. */
  readonly parent?: SpanRef | undefined;
  /** A parent from another process or an earlier time. The active span becomes a link. */
  readonly continues?: SpanRef | undefined;
  /** Starts a new trace. The span that would have been the parent becomes a link, and its `maxContent` still applies. */
  readonly newTrace?: boolean | undefined;
  readonly links?: readonly SpanRef[] | undefined;
  /** The most permissive content policy for this span and its descendants. */
  readonly maxContent?: ContentPolicy | undefined;
  /** The subset of `attributes` that describes the whole run. A sink may add it to other instrumentation's child spans. */
  readonly shared?: Attributes | undefined;
  /** Continues a suspended span, with its ids, parent, start time and events. The rest comes from this spec. */
  readonly reopens?: SuspendedSpan | undefined;
}

/** An open span as plain JSON, without its attributes and content. Store the whole object. */
export interface SuspendedSpan {
  readonly ref: SpanRef;
}

/** An open span. */
export interface Span {
  readonly ref: SpanRef;
  /** Adds or replaces attributes and content. */
  set(fields: Fields): void;
  /** Adds a span event, and also emits a log record if `fields.level` is set. */
  event(name: string, fields?: EventFields): void;
  /** Makes this the active span for `callback` and the asynchronous work that it starts. Returns its result. */
  run<T>(callback: () => T): T;
  /** Ends the span, as failed if `failure` is given. */
  end(failure?: { readonly error: unknown }): void;
  /** Releases the span without ending it, so that another process can. Returns `undefined` if the sink cannot. */
  suspend?(): SuspendedSpan | undefined;
}

/** The engine's only interface to telemetry. Without a sink, telemetry is off. */
export interface TelemetrySink {
  /** Starts a span and assigns its ids. */
  start(spec: SpanSpec): Span;
}
