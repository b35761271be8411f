import type { InstrumentationScope } from '@opentelemetry/core';
import type { Resource } from '@opentelemetry/resources';
import { AggregationTemporality, type MetricData, type ResourceMetrics } from '@opentelemetry/sdk-metrics';
import { sanitizeAttributes } from '@spanloom/otel/pipeline';

const MAX_POINTS_PER_SLICE = 100;
const POINT_OVERHEAD_BYTES = 400;

/** Some data points of one metric. Metrics are queued as slices, so that a request can be split. */
export interface MetricSlice {
  readonly resource: Resource;
  readonly scope: InstrumentationScope;
  readonly metric: MetricData;
  readonly isCumulative: boolean;
  readonly bytes: number;
}

export function* sliceMetric(
  resource: Resource,
  scope: InstrumentationScope,
  metric: MetricData,
): Generator<MetricSlice> {
  const isCumulative = metric.aggregationTemporality === AggregationTemporality.CUMULATIVE;
  for (let start = 0; start < metric.dataPoints.length; start += MAX_POINTS_PER_SLICE) {
    const dataPoints = metric.dataPoints
      .slice(start, start + MAX_POINTS_PER_SLICE)
      .map((point) => ({ ...point, attributes: sanitizeAttributes(point.attributes) }));
    let bytes = 0;
    for (const { attributes } of dataPoints) bytes += POINT_OVERHEAD_BYTES + JSON.stringify(attributes).length;
    yield { resource, scope, metric: { ...metric, dataPoints } as MetricData, isCumulative, bytes };
  }
}

/** Joins the slices of one destination into one export, in which each metric appears once. */
export function joinSlices(slices: readonly MetricSlice[]): ResourceMetrics {
  const slicesByScope = Map.groupBy(slices, (slice) => slice.scope);
  const scopeMetrics = Array.from(slicesByScope, ([scope, scopeSlices]) => {
    const slicesByName = Map.groupBy(scopeSlices, (slice) => slice.metric.descriptor.name);
    const metrics = Array.from(slicesByName.values(), (parts) => {
      const dataPoints = parts.flatMap((part): unknown[] => part.metric.dataPoints);
      return { ...parts[0]!.metric, dataPoints } as MetricData;
    });
    return { scope, metrics };
  });
  return { resource: slices[0]!.resource, scopeMetrics };
}
