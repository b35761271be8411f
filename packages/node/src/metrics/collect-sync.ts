import type { HrTime } from '@opentelemetry/api';
import { millisToHrTime, type InstrumentationScope } from '@opentelemetry/core';
import type { Resource } from '@opentelemetry/resources';
import type { MetricData, MetricProducer, ResourceMetrics } from '@opentelemetry/sdk-metrics';

interface MeterState {
  _instrumentationScope: InstrumentationScope;
  metricStorageRegistry: {
    getStorages(
      producer: MetricProducer,
    ): { collect(producer: MetricProducer, time: HrTime): MetricData | undefined }[];
  };
}

interface SdkProducer extends MetricProducer {
  _sharedState: { resource: Resource; meterSharedStates: Map<string, MeterState> };
}

/**
 * Collects the metrics during `process.exit()`, when no promise settles any more. Observable callbacks are not run.
 *
 * This reads private fields of `@opentelemetry/sdk-metrics`, whose only public way to collect is asynchronous. The
 * package is pinned to an exact version, and `exit.test.ts` fails if an upgrade changes these fields.
 */
export function collectSync(producer: MetricProducer): ResourceMetrics {
  const { resource, meterSharedStates } = (producer as SdkProducer)._sharedState;
  const time = millisToHrTime(Date.now());
  const scopeMetrics = Array.from(meterSharedStates.values(), (meter) => ({
    scope: meter._instrumentationScope,
    metrics: meter.metricStorageRegistry
      .getStorages(producer)
      .flatMap((storage) => storage.collect(producer, time) ?? []),
  }));
  return { resource, scopeMetrics };
}
