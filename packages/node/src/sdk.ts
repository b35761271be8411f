// The SDK classes that options accept, in the versions that this package uses. Installed separately, they come from a
// newer major version, which needs another version of the API.
export { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
export { AggregationTemporality, ConsoleMetricExporter, InMemoryMetricExporter } from '@opentelemetry/sdk-metrics';
export {
  AlwaysOffSampler,
  AlwaysOnSampler,
  ConsoleSpanExporter,
  InMemorySpanExporter,
  ParentBasedSampler,
  SamplingDecision,
  TraceIdRatioBasedSampler,
  type Sampler,
  type SpanExporter,
} from '@opentelemetry/sdk-trace-node';
