import type { SpanProcessor } from '@spanloom/otel';
import { createScorer, flushOnExit, SpanRouter } from '@spanloom/otel/pipeline';
import { checkDestinations } from './check.ts';
import { isSdkDisabled } from './config/environment.ts';
import { checkDeliveryOptions, type DeliveryOptions } from './config/options.ts';
import type { Telemetry } from './create-telemetry.ts';
import { createDelivery } from './delivery.ts';
import { flushOnSignals } from './exit/signals.ts';

/** What {@link deliveryProcessor} returns. The provider's `shutdown()` shuts it down. */
export interface DeliveryProcessor extends SpanProcessor, Pick<Telemetry, 'score' | 'flush' | 'check'> {}

/**
 * Creates a span processor for a provider that the application owns, on OpenTelemetry SDK 2 or 3. It sends spans and
 * scores to the destinations in `to` as `createTelemetry` does: with the same queues, retries, reports and exit flush.
 * Trace runs through that provider with `otelSink` from `@spanloom/otel`.
 *
 * @throws `invalid_option` for an unknown or invalid option.
 */
export function deliveryProcessor(options: DeliveryOptions = {}): DeliveryProcessor {
  checkDeliveryOptions(options);
  if (isSdkDisabled()) options = { to: [], flushOnExit: false };
  const { created, stats, masker, resource } = createDelivery(options, false);
  const exporters = created.map(({ exporter }) => exporter);
  const router = new SpanRouter(exporters, stats);
  if (options.flushOnExit !== false) {
    flushOnExit(router);
    flushOnSignals(router);
  }
  return {
    ...router.processor,
    score: createScorer(router, masker),
    flush: (waitOptions) => router.flush(waitOptions),
    check: (waitOptions) => checkDestinations(exporters, resource, waitOptions),
  };
}
