// The SDK sorts and serialises the attributes of every measurement, which is most of its cost. So a histogram's series is
// recorded under an alias with one short attribute, and gets its own attributes back when it is collected.
import type { Attributes, Histogram } from '@opentelemetry/api';
import type { MetricData, ResourceMetrics } from '@opentelemetry/sdk-metrics';
import type { InstrumentFactory } from '@spanloom/metrics';

const attributesByAlias = new WeakMap<Attributes, Attributes>();

/** Wraps `meter`, to which no other code may record, because a series would then be exported twice. */
export function createAliasingMeter(meter: InstrumentFactory): InstrumentFactory {
  const aliases = new Map<Attributes, Attributes>();

  function createAlias(attributes: Attributes): Attributes {
    const alias = { id: aliases.size };
    attributesByAlias.set(alias, attributes);
    return alias;
  }

  function wrapHistogram(histogram: Histogram): Histogram {
    return {
      record: (value, attributes) =>
        histogram.record(value, attributes && aliases.getOrInsertComputed(attributes, createAlias)),
    };
  }

  return {
    createHistogram: (name, options) => wrapHistogram(meter.createHistogram(name, options)),
    createCounter: (name, options) => meter.createCounter(name, options),
    createUpDownCounter: (name, options) => meter.createUpDownCounter(name, options),
  };
}

/** Returns a copy of the collected metrics in which each alias is replaced by the attributes of its series. */
export function resolveAliases({ resource, scopeMetrics }: ResourceMetrics): ResourceMetrics {
  return {
    resource,
    scopeMetrics: scopeMetrics.map(({ scope, metrics }) => ({ scope, metrics: metrics.map(resolveMetricAliases) })),
  };
}

function resolveMetricAliases(metric: MetricData): MetricData {
  const dataPoints = metric.dataPoints.map((point) => ({
    ...point,
    attributes: attributesByAlias.get(point.attributes) ?? point.attributes,
  }));
  return { ...metric, dataPoints } as MetricData;
}
