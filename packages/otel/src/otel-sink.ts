import { createNoopMeter, INVALID_SPANID, metrics, ROOT_CONTEXT, trace } from '@opentelemetry/api';
import type { Attributes, Context, HrTime, MeterProvider, TracerProvider } from '@opentelemetry/api';
import { spanMetrics, type MetricView } from '@spanloom/metrics';
import { createMasker, type RedactionRule } from '@spanloom/redaction';
import { SCOPE_NAME } from '@spanloom/semconv';
import { guard, type ContentPolicy, type TelemetrySink } from '@spanloom/sink';
import { checkOptions, DESTINATION_OPTION_RULES, is, logWarning } from '@spanloom/sink/util';
import type { LogCopy } from './destination/copies.ts';
import { DestinationView } from './destination/destination-view.ts';
import { copyLog } from './destination/log-copies.ts';
import { createGlobalContextAccessor } from './sink/context.ts';
import { OpenSpans } from './sink/open-spans.ts';
import { SdkCarrier, type SdkCarrierConfig } from './sink/sdk-carrier.ts';
import { SinkSpan, type SinkConfig } from './sink/sink-span.ts';

const NO_TRACER_PROVIDER =
  'no OpenTelemetry tracer provider is registered, so spans are lost until one is. Register yours, or pass it as otelSink({ tracerProvider }). Sentry needs enableOpenTelemetrySetup: true, and dd-trace needs new tracer.TracerProvider().register().';

/** The `Logger` of either version of the logs API. It must be passed in, because the two have separate globals. */
export interface Logger {
  emit(record: {
    timestamp: HrTime;
    severityNumber: number;
    severityText: string;
    eventName?: string | undefined;
    body: string;
    attributes: Attributes;
    context: Context;
  }): void;
}

/** The options of {@link otelSink}. */
export interface OtelSinkOptions {
  /** By default the global provider, even if it is registered later. */
  readonly tracerProvider?: TracerProvider | undefined;
  /** By default the global provider, even if it is registered later. */
  readonly meterProvider?: MeterProvider | undefined;
  /** Receives the log records. Without it they are only span events. */
  readonly logger?: Logger | undefined;
  /** The content policy of the application's own exporters. `'hidden'` by default. */
  readonly content?: ContentPolicy | undefined;
  /** Additional masking rules, applied wherever the policy is `'redacted'`. */
  readonly redact?: readonly RedactionRule[] | undefined;
  /** Changes the attributes of metrics: see `addMetricAttribute`, `metricFilter` and `restrictToolNameCardinality`. */
  readonly views?: readonly MetricView[] | undefined;
}

/**
 * Creates a sink for an application that owns its OpenTelemetry providers, on SDK 2 or 3. Pass it as a run's
 * `telemetry`. It writes to the global context, so other instrumentation nests under Spanloom's spans.
 *
 * @throws `invalid_option` for an unknown or invalid option.
 */
export function otelSink(options: OtelSinkOptions = {}): TelemetrySink {
  checkOptions('otelSink', options, {
    tracerProvider: is.withMethod('getTracer', 'a TracerProvider'),
    meterProvider: is.withMethod('getMeter', 'a MeterProvider'),
    logger: is.withMethod('emit', 'a Logger'),
    content: DESTINATION_OPTION_RULES.content,
    redact: is.array,
    views: is.array,
  });
  const { tracerProvider, meterProvider, logger, views } = options;
  // Validates `views` now, because `guard` would suppress the error later.
  spanMetrics(createNoopMeter(), views);
  const view = new DestinationView({ content: options.content });
  const getTracer = memoizeLast((provider: TracerProvider) => provider.getTracer(SCOPE_NAME));
  const getMetrics = memoizeLast((provider: MeterProvider) => {
    const meter = provider.getMeter(SCOPE_NAME);
    return meter === createNoopMeter() ? undefined : spanMetrics(meter, views);
  });
  const contextAccessor = createGlobalContextAccessor();
  const carrierConfig: SdkCarrierConfig = {
    // A global provider may be registered after the sink is created, so it is looked up for each span.
    getTracer: () => getTracer(tracerProvider ?? trace.getTracerProvider()),
    contextAccessor,
    destinations: [view],
    hasCustomSampler: true,
    hostContentPolicy: view.contentPolicy,
  };
  const config: SinkConfig = {
    createCarrier: (span, spec) => new SdkCarrier(span, spec, carrierConfig),
    getMetrics: () => getMetrics(meterProvider ?? metrics.getMeterProvider()),
    contextAccessor,
    masker: createMasker(options.redact),
    onLog: logger && ((entry) => emitLog(logger, copyLog(view, entry)!)),
    openSpans: logger && new OpenSpans({ keepsReported: false }),
  };
  let expectsGlobalProvider = !tracerProvider && !meterProvider;
  return guard({
    start(spec) {
      const span = new SinkSpan(spec, config);
      if (expectsGlobalProvider && span.ref.spanId === INVALID_SPANID) {
        expectsGlobalProvider = false;
        logWarning(NO_TRACER_PROVIDER);
      }
      return span;
    },
  });
}

function memoizeLast<Key, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  let last: { key: Key; result: Result } | undefined;
  return (key) => {
    if (!last || last.key !== key) last = { key, result: compute(key) };
    return last.result;
  };
}

function emitLog(
  logger: Logger,
  { hrTime, severityNumber, severityText, eventName, body, attributes, spanContext }: LogCopy,
): void {
  const context = spanContext ? trace.setSpanContext(ROOT_CONTEXT, spanContext) : ROOT_CONTEXT;
  logger.emit({ timestamp: hrTime, severityNumber, severityText, eventName, body, attributes, context });
}
