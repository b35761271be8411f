import type { ContentPolicy } from './content-policy.ts';
import type { ScoreRoute } from './score.ts';
import type { Attributes } from './sink.ts';

/** A kind of OpenTelemetry data. */
export type Signal = 'traces' | 'metrics' | 'logs';

/** An OTLP transport and encoding. */
export type Protocol = 'http/protobuf' | 'http/json' | 'grpc';

/** Where one signal is sent. `url` and `headers` are also valid options of the official OTLP exporters. */
export interface Endpoint {
  /** The full URL of the signal, such as `https://example.com/v1/traces`. */
  readonly url: string;
  /** Sent with every request. */
  readonly headers: Record<string, string>;
  /** `'http/protobuf'` by default. */
  readonly protocol?: Protocol | undefined;
  /** Compresses request bodies. `false` by default. */
  readonly gzip?: boolean | undefined;
  /** The timeout of one request, in milliseconds. 10,000 by default. */
  readonly timeout?: number | undefined;
  /** The receiver's size limit for a request, before compression. */
  readonly maxRequestBytes?: number | undefined;
}

/** The input of an adapter: the destination's own copy of a finished span, with its content policy applied. */
export interface SpanData {
  readonly name: string;
  /** The id of the trace's outermost workflow or agent, else the name of its outermost span, if that is known. */
  readonly traceName?: string | undefined;
  /** `undefined` for a span that the application or other instrumentation created. */
  readonly operation: string | undefined;
  readonly traceId?: string;
  readonly attributes: Attributes;
  /** The span has no parent at this destination. */
  readonly isRoot: boolean;
  /** The span is inside a step of some graph. A step that is not belongs to the trace's outermost graph. */
  readonly isInStep?: boolean | undefined;
  /** With `detectsRepeatedReplies`: the span's output is a reply that an earlier span of its trace has. */
  readonly repeatsReply?: boolean | undefined;
  /** Milliseconds since the epoch. */
  readonly startTime: number;
  /** Milliseconds since the epoch. */
  readonly endTime: number;
  readonly failed: boolean;
  /** The policy that was applied. */
  readonly content: ContentPolicy;
}

/** The options that every destination accepts. */
export interface DestinationOptions {
  /** Replaces the telemetry's `content` for this destination. */
  readonly content?: ContentPolicy | undefined;
  /** Operations to omit. Replaces the telemetry's `omit` and the destination's defaults. */
  readonly omit?: readonly string[] | undefined;
}

/** A backend, as plain data. It holds no connection and does no I/O. */
export interface Destination extends DestinationOptions {
  /** Identifies the destination in reports, warnings and metrics. */
  readonly name: string;
  /** Returns `undefined` if the backend does not accept `signal`. It is a function so that printing shows no credential. */
  endpoint(signal: Signal): Endpoint | undefined;
  /** The backend's own routes for scores, the preferred one first. Without it, a score is an OTLP log record. */
  scoreRoutes?(): readonly ScoreRoute[];
  /** Omitted in addition to the telemetry's `omit`, unless the destination has its own `omit`. */
  readonly defaultOmit?: readonly string[] | undefined;
  /** Omits the application's spans outside a run, such as its HTTP request, so that the run is the root. */
  readonly runsOnly?: boolean | undefined;
  /** Sends a resumed run's span without a parent, for a backend that reads a trace's output from its latest root. */
  readonly resumedRunsAsRoots?: boolean | undefined;
  /** Sets `repeatsReply` for `adapt`, for a backend that shows a trace as one conversation. */
  readonly detectsRepeatedReplies?: boolean | undefined;
  /** Added to the resource of this destination's copy. */
  readonly resourceAttributes?: Attributes | undefined;
  /** The aggregation temporality of metrics. `'cumulative'` by default. */
  readonly temporality?: 'cumulative' | 'delta' | undefined;
  /** Sends up-down counters as gauges, for a backend that rejects every cumulative point. */
  readonly upDownCountersAsGauges?: boolean | undefined;
  /** The likely cause of each HTTP status at this backend, for warnings. */
  readonly hints?: Readonly<Record<number, string>> | undefined;
  /** Returns all the attributes of the copy that is sent. Must be pure. If it throws, the span is sent unadapted. */
  readonly adapt?: ((span: SpanData) => Attributes) | undefined;
  /** With `adapt`: returns the name of the copy that is sent. Must be pure. */
  readonly adaptName?: ((span: SpanData) => string) | undefined;
  /** Returns the attributes to send for each event and link, and for the resource. Must be pure. */
  readonly adaptKeys?: ((attributes: Attributes) => Attributes) | undefined;
}
