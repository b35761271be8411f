import type { ContextManager, Tracer, TracerProvider } from '@opentelemetry/api';
import type { SpanMetrics } from '@spanloom/metrics';
import type { Masker } from '@spanloom/redaction';
import { SCOPE_NAME } from '@spanloom/semconv';
import type { Score, ScoreTarget, TelemetrySink } from '@spanloom/sink';
import type { SpanRouter } from './export/span-router.ts';
import { createApplicationTracer } from './sink/application-tracer.ts';
import type { CarrierFactory } from './sink/carrier.ts';
import { createGlobalContextAccessor, createPrivateContextAccessor } from './sink/context.ts';
import { DirectCarrier, type DirectCarrierConfig, type ProviderParts } from './sink/direct-carrier.ts';
import { createScoreEntry } from './sink/score.ts';
import { SdkCarrier, type SdkCarrierConfig } from './sink/sdk-carrier.ts';
import { SinkSpan, type SinkConfig } from './sink/sink-span.ts';

interface SinkOptions {
  /** Its only span processor must be the router's. */
  readonly tracerProvider: TracerProvider;
  /** Applied to content wherever the policy is `'redacted'`. */
  readonly masker: Masker;
  readonly metrics?: SpanMetrics | undefined;
  /** Keeps the active span separate from the global context, which is used by default. */
  readonly contextManager?: ContextManager | undefined;
  /** Passes each span's attributes and parent span to the sampler. The built-in samplers need neither, which is faster. */
  readonly hasCustomSampler: boolean;
  /** With `contextManager`: Spanloom's spans use these parts of the provider directly, and create no SDK span. */
  readonly providerParts?: ProviderParts | undefined;
}

interface PipelineSink extends TelemetrySink {
  /** For the application's own spans. */
  readonly tracer: Tracer;
  score(target: ScoreTarget, score: Score): void;
}

/** Creates a `score` function that validates its arguments, and passes the score to `router`. */
export function createScorer(router: SpanRouter, masker: Masker): PipelineSink['score'] {
  return (target, score) => {
    const entry = createScoreEntry(target, score, router.destinations, masker, router.getActiveContext());
    if (entry) router.addScore(entry);
  };
}

/** Creates the sink of a provider that exports only through `router`. */
export function createSink(router: SpanRouter, options: SinkOptions): PipelineSink {
  const { tracerProvider, masker, metrics, contextManager, hasCustomSampler, providerParts } = options;
  const { destinations } = router;
  const tracer = tracerProvider.getTracer(SCOPE_NAME);
  const contextAccessor = contextManager ? createPrivateContextAccessor(contextManager) : createGlobalContextAccessor();
  const sdkConfig: SdkCarrierConfig = { getTracer: () => tracer, contextAccessor, destinations, hasCustomSampler };
  const config: SinkConfig = {
    createCarrier:
      contextManager && providerParts
        ? createDirectFactory(router, providerParts)
        : (span, spec) => new SdkCarrier(span, spec, sdkConfig),
    getMetrics: () => metrics,
    contextAccessor,
    masker,
    onLog: (entry) => router.addLog(entry),
    openSpans: router.openSpans,
  };
  router.getActiveContext = () => contextAccessor.getActive();
  return {
    start(spec) {
      // An unsampled span never reaches the router, but it changes the metrics.
      router.hasNewData = true;
      return new SinkSpan(spec, config);
    },
    score: createScorer(router, masker),
    tracer: createApplicationTracer(tracer, contextAccessor),
  };
}

function createDirectFactory(router: SpanRouter, providerParts: ProviderParts): CarrierFactory {
  const config: DirectCarrierConfig = {
    ...providerParts,
    destinations: router.destinations,
    onEnd: (fields, metadata) => router.addSpan(fields, metadata),
  };
  return (span, spec) => new DirectCarrier(span, spec, config);
}
