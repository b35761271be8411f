export type { InstrumentFactory } from './instruments.ts';
export { spanMetrics, type MeasuredSpan, type SpanMetrics } from './span-metrics.ts';
export {
  addMetricAttribute,
  metricFilter,
  restrictToolNameCardinality,
  type MetricAttributeOptions,
  type MetricView,
} from './views.ts';
