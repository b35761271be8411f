export { metricFilter, restrictToolNameCardinality } from '@spanloom/metrics';
export type { DeliveryReport, Problem, WaitOptions } from '@spanloom/otel/pipeline';
export type { CheckReport, DestinationCheck } from './check.ts';
export { consoleTree, type ConsoleTree, type ConsoleTreeOptions } from './config/console-tree.ts';
export type { TlsOptions } from './config/endpoint.ts';
export type { ExporterDestination, KeepOptions, MetricExporterOptions } from './config/options.ts';
export type { Target, TelemetryOptions } from './config/options.ts';
export { otlp, type OtlpOptions } from './config/otlp.ts';
export { createTelemetry, type Telemetry } from './create-telemetry.ts';
