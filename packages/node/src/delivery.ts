import type { Resource } from '@opentelemetry/resources';
import { DeliveryStats } from '@spanloom/otel/pipeline';
import { createMasker, type Masker } from '@spanloom/redaction';
import { getEnvContentPolicy, getEnvNumber } from './config/environment.ts';
import type { TelemetryOptions } from './config/options.ts';
import { createResource } from './config/resource.ts';
import { createExporters, type ExporterWithReader } from './exporters.ts';

interface Delivery {
  readonly created: readonly ExporterWithReader[];
  readonly stats: DeliveryStats;
  readonly masker: Masker;
  readonly resource: Resource;
}

/** Creates the exporters of `options`, and what they share. `withMetrics` is false if no meter provider will read them. */
export function createDelivery(options: TelemetryOptions, withMetrics = true): Delivery {
  const shared = {
    stats: new DeliveryStats(),
    masker: createMasker(options.redact),
    resource: createResource(options),
  };
  const created = createExporters(options, {
    ...shared,
    withMetrics,
    content: options.content ?? getEnvContentPolicy(),
    omit: options.omit,
    maxQueueBytes: options.maxQueueBytes,
    maxAttributeBytes:
      getEnvNumber('OTEL_SPAN_ATTRIBUTE_VALUE_LENGTH_LIMIT') ?? getEnvNumber('OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT'),
    spanDelayMs: getEnvNumber('OTEL_BSP_SCHEDULE_DELAY', 0),
    maxBatchSpans: getEnvNumber('OTEL_BSP_MAX_EXPORT_BATCH_SIZE'),
  });
  return { ...shared, created };
}
