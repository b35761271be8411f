import { ROOT_CONTEXT, type Tracer } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { CompositePropagator, W3CBaggagePropagator, W3CTraceContextPropagator } from '@opentelemetry/core';
import { MeterProvider } from '@opentelemetry/sdk-metrics';
import { NodeTracerProvider, ParentBasedSampler } from '@opentelemetry/sdk-trace-node';
import { spanMetrics } from '@spanloom/metrics';
import { createSink, flushOnExit, registerGlobals, SpanRouter } from '@spanloom/otel/pipeline';
import type { DeliveryReport, WaitOptions } from '@spanloom/otel/pipeline';
import { SCOPE_NAME } from '@spanloom/semconv';
import type { Score, ScoreTarget, TelemetrySink } from '@spanloom/sink';
import { createOptionError, getDefaultSink, setDefaultSink } from '@spanloom/sink/util';
import { checkDestinations, type CheckReport } from './check.ts';
import { isSdkDisabled } from './config/environment.ts';
import { checkTelemetryOptions, type TelemetryOptions } from './config/options.ts';
import { createSampler } from './config/sampler.ts';
import { createDelivery } from './delivery.ts';
import { flushOnSignals } from './exit/signals.ts';
import { createIdGenerator } from './id-generator.ts';
import { createAliasingMeter } from './metrics/series-aliases.ts';
import { createSummingMeter } from './metrics/summing-meter.ts';
import { TailSampler } from './tail-sampler.ts';

const DISABLED_OPTIONS: TelemetryOptions = { to: [], sampler: 0, flushOnExit: false };

/** What {@link createTelemetry} returns. Pass it as the `telemetry` option of a run. */
export interface Telemetry extends TelemetrySink, AsyncDisposable {
  /** A tracer for the application's own spans, which nest with Spanloom's. */
  readonly tracer: Tracer;
  /**
   * Attaches a score to a run, in every destination that accepts scores. It is queued and retried like a span.
   *
   * @param target A run's result or `RunError`, or its `{ traceId, spanId }`, in any process and at any later time. One
   * without ids, such as the result of a run that had no telemetry, is ignored.
   * @throws `invalid_option` for an invalid name, value, comment or id.
   */
  score(target: ScoreTarget, score: Score): void;
  /** Sends all spans that have ended, the logs, the scores and the metrics. It can be called repeatedly, and never rejects. */
  flush(options?: WaitOptions): Promise<DeliveryReport>;
  /** Ends open spans, flushes, and releases every timer, socket and listener. Never rejects. */
  shutdown(options?: WaitOptions): Promise<DeliveryReport>;
  /** Sends one test span to each destination, without retries, and reports what failed. Never rejects. */
  check(options?: WaitOptions): Promise<CheckReport>;
}

/**
 * Creates a telemetry sink with its own OpenTelemetry providers, and a bounded queue for each destination. Create one
 * for the process, and pass it to every run or make it the `default`. It reads the `OTEL_*` variables when it is called.
 *
 * @throws `invalid_option` for an unknown or invalid option, and for a second `default`.
 */
export function createTelemetry(options: TelemetryOptions = {}): Telemetry {
  checkTelemetryOptions(options);
  const isDefault = options.default === true;
  if (isDefault && getDefaultSink()) {
    const expected = 'one default telemetry at a time. Call shutdown() on the current one first';
    throw createOptionError('createTelemetry', 'default', expected);
  }
  if (isSdkDisabled()) options = DISABLED_OPTIONS;
  const { created, stats, masker, resource } = createDelivery(options);
  const exporters = created.map(({ exporter }) => exporter);
  const { keep } = options;
  const tailSampler = keep?.failed || keep?.slowerThan !== undefined ? new TailSampler(keep, exporters) : undefined;
  const router = new SpanRouter(exporters, stats, {
    ownsProvider: true,
    onUnsampledSpan: (span) => tailSampler?.addSpan(span),
  });

  const headSampler = createSampler(options.sampler);
  const sampler = tailSampler?.wrapSampler(headSampler) ?? headSampler;
  const idGenerator = createIdGenerator();
  const tracerProvider = new NodeTracerProvider({ resource, sampler, idGenerator, spanProcessors: [router.processor] });

  const readers = created.flatMap(({ reader }) => reader ?? []);
  const meterProvider = readers.length > 0 ? new MeterProvider({ resource, readers }) : undefined;
  const sdkMeter = meterProvider?.getMeter(SCOPE_NAME);
  const meter = sdkMeter && createSummingMeter(options.register ? sdkMeter : createAliasingMeter(sdkMeter));
  for (const reader of readers) reader.onBeforeCollect = meter?.flush;
  const metrics = meter && spanMetrics(meter, options.views);
  stats.onDropped = (destination, reason, count) => metrics?.dropped(destination, reason, count);

  const contextManager = new AsyncLocalStorageContextManager();
  const propagators = [new W3CTraceContextPropagator(), new W3CBaggagePropagator()];
  const globals = {
    tracerProvider,
    meterProvider,
    contextManager,
    propagator: new CompositePropagator({ propagators }),
  };
  const unregisterGlobals = options.register ? registerGlobals(globals) : undefined;
  if (options.flushOnExit !== false) {
    flushOnExit(router);
    flushOnSignals(router);
  }

  const privateManager = unregisterGlobals ? undefined : contextManager;
  const hasCustomSampler = typeof options.sampler === 'object';
  const usesParent = hasCustomSampler || headSampler instanceof ParentBasedSampler;
  const sample = (traceId: string): number => sampler.shouldSample(ROOT_CONTEXT, traceId, '', 0, {}, []).decision;
  const providerParts = usesParent ? undefined : { resource, idGenerator, sample };
  const shutdown = (waitOptions?: WaitOptions): Promise<DeliveryReport> => {
    unregisterGlobals?.();
    if (getDefaultSink() === telemetry) setDefaultSink(undefined);
    return router.shutdown(waitOptions);
  };
  const telemetry: Telemetry = {
    ...createSink(router, {
      tracerProvider,
      masker,
      metrics,
      contextManager: privateManager,
      hasCustomSampler,
      providerParts,
    }),
    flush: (waitOptions) => router.flush(waitOptions),
    shutdown,
    check: (waitOptions) => checkDestinations(exporters, resource, waitOptions),
    [Symbol.asyncDispose]: () => shutdown().then(() => {}),
  };
  if (isDefault) setDefaultSink(telemetry);
  return telemetry;
}
