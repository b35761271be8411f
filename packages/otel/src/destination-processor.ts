import { checkContentPolicy, type Destination } from '@spanloom/sink';
import { checkOption, is } from '@spanloom/sink/util';
import { toReadableSpan, type SpanCopy } from './destination/copies.ts';
import { DeliveryStats } from './export/delivery-stats.ts';
import { DestinationExporter } from './export/destination-exporter.ts';
import { flushOnExit } from './export/exit-hooks.ts';
import { ExporterTransport, type Exporter } from './export/exporter-transport.ts';
import { SpanRouter } from './export/span-router.ts';
import type { ReadableSpan, SpanProcessor } from './sink/sdk-types.ts';

/**
 * Creates a span processor for a provider that the application owns. It passes `exporter` the destination's own copy of
 * each sampled span, through a queue that is bounded in bytes, and logs a warning if spans are dropped.
 *
 * @param destination Such as `langfuse()`. It supplies the content policy, the omitted operations and the adapter.
 * @param exporter Any `SpanExporter`, which is responsible for retries.
 * @throws `invalid_option` if either argument has the wrong type.
 */
export function destinationProcessor<Resource>(
  destination: Destination,
  exporter: Exporter<ReadableSpan<Resource>[]>,
): SpanProcessor {
  const owner = 'destinationProcessor';
  checkOption(
    owner,
    'destination',
    destination,
    is.required(is.withMethod('endpoint', 'a destination such as langfuse()')),
  );
  checkOption(owner, 'exporter', exporter, is.required(is.withMethod('export', 'a SpanExporter')));
  checkContentPolicy(destination.content, owner);

  const toPayload = (spans: SpanCopy[]): ReadableSpan<Resource>[] => spans.map(toReadableSpan<Resource>);
  const traces = new ExporterTransport(exporter, toPayload, destination);
  const stats = new DeliveryStats();
  const router = new SpanRouter([new DestinationExporter(destination.name, destination, { traces }, { stats })], stats);
  // Signals are left to the application, which owns the process.
  flushOnExit(router);
  return router.processor;
}
