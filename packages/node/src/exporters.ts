import type { ReadableSpan } from '@opentelemetry/sdk-trace-node';
import { DestinationExporter, ExporterTransport, toReadableSpan } from '@spanloom/otel/pipeline';
import type { ExportSettings, ScoreCopy, SpanCopy, Transport } from '@spanloom/otel/pipeline';
import { errorType, type Destination, type Signal } from '@spanloom/sink';
import { escapeForTerminal, logWarning } from '@spanloom/sink/util';
import { consoleTree, isConsoleTree, type ConsoleTree } from './config/console-tree.ts';
import { resolveEndpoint } from './config/endpoint.ts';
import { getEnvExporters, getEnvNumber } from './config/environment.ts';
import type { ExporterDestination, MetricExporterOptions, Target, TelemetryOptions } from './config/options.ts';
import { createDefaultOtlp, hasEnvEndpoint } from './config/otlp.ts';
import { CONSOLE_OMIT, createConsoleTransports } from './console/console-transports.ts';
import { DestinationMetricReader, selectDeltaTemporality } from './metrics/metric-reader.ts';
import { joinSlices } from './metrics/slices.ts';
import { OtlpCodec } from './transport/codec.ts';
import { GrpcTransport } from './transport/grpc-transport.ts';
import { HttpTransport } from './transport/http-transport.ts';
import { ScoreTransport } from './transport/score-transport.ts';

const OTLP_METRIC_INTERVAL_MS = 10_000;
const EXPORTER_METRIC_INTERVAL_MS = 1_000;

interface ExporterSettings extends ExportSettings {
  readonly withMetrics: boolean;
}

/** A destination's exporter, and the reader to add to the `MeterProvider` if it accepts metrics. */
export interface ExporterWithReader {
  readonly exporter: DestinationExporter;
  readonly reader?: DestinationMetricReader | undefined;
}

/** Creates an exporter for each item of `to` and `metricExporters`. Opens no socket and starts no timer. */
export function createExporters(options: TelemetryOptions, settings: ExporterSettings): ExporterWithReader[] {
  const { to = getDefaultTargets(), metricExporters = [] } = options;
  const nameCounts = new Map<string, number>();
  const getUniqueName = (requestedName: string): string => {
    const name = escapeForTerminal(requestedName, 80);
    const count = (nameCounts.get(name) ?? 0) + 1;
    nameCounts.set(name, count);
    return count === 1 ? name : `${name}#${count}`;
  };

  const fromTarget = (target: Target): ExporterWithReader => {
    if ('export' in target) return fromTarget({ exporter: target });
    if (isConsoleTree(target)) return createConsoleExporter(getUniqueName(target.name), target, settings);
    if ('endpoint' in target) return createOtlpExporter(getUniqueName(target.name ?? 'otlp'), target, settings);
    return wrapSpanExporter(getUniqueName(target.name ?? getClassName(target.exporter)), target, settings);
  };
  return [
    ...to.map(fromTarget),
    ...metricExporters.map((entry) => wrapMetricExporter(getUniqueName(getClassName(entry.exporter)), entry, settings)),
  ];
}

function getDefaultTargets(): Target[] {
  const names = getEnvExporters('traces');
  if (names?.some((name) => !['otlp', 'console', 'none'].includes(name))) {
    logWarning('OTEL_TRACES_EXPORTER has a name other than otlp, console or none, which is ignored. Use "to" instead.');
  }
  const usesOtlp = hasEnvEndpoint() || names?.includes('otlp') === true;
  const usesConsole = names ? names.includes('console') : !usesOtlp;
  return [...(usesOtlp ? [createDefaultOtlp()] : []), ...(usesConsole ? [consoleTree()] : [])];
}

function getClassName(exporter: object): string {
  const name = exporter.constructor?.name;
  return name && name !== 'Object' ? name : 'exporter';
}

function createOtlpExporter(name: string, destination: Destination, settings: ExporterSettings): ExporterWithReader {
  function createTransport<Item>(
    signal: Signal,
    toPayload = (items: Item[]): unknown => items,
  ): Transport<Item> | undefined {
    const endpoint = resolveEndpoint(destination, signal);
    const TransportClass = endpoint?.protocol === 'grpc' ? GrpcTransport : HttpTransport;
    return endpoint && new TransportClass(endpoint, new OtlpCodec(endpoint, toPayload));
  }
  const source = new DestinationMetricReader({
    intervalMs: getEnvNumber('OTEL_METRIC_EXPORT_INTERVAL') ?? OTLP_METRIC_INTERVAL_MS,
    aggregationTemporalitySelector: destination.temporality === 'delta' ? selectDeltaTemporality : undefined,
    upDownCountersAsGauges: destination.upDownCountersAsGauges,
  });
  const transport = settings.withMetrics ? createTransport('metrics', joinSlices) : undefined;
  const metrics = transport && { source, transport };
  const scoreRoutes = destination.scoreRoutes?.();
  const scores = scoreRoutes?.length
    ? new ScoreTransport(destination, scoreRoutes)
    : createTransport('logs', (items: ScoreCopy[]) => items.map((score) => score.logRecord));
  const signals = { traces: createTransport('traces'), logs: createTransport('logs'), scores, metrics };
  return { exporter: new DestinationExporter(name, destination, signals, settings), reader: metrics?.source };
}

function createConsoleExporter(name: string, options: ConsoleTree, settings: ExporterSettings): ExporterWithReader {
  const reader = new DestinationMetricReader({});
  const recorder = settings.stats.createRecorder(name, 'traces');
  const transports = createConsoleTransports(options, reader, (error) =>
    recorder.recordDropped(0, { code: 'export_failed', reason: `"write" failed (${errorType(error)})` }),
  );
  const destination = { content: options.content, omit: options.omit, defaultOmit: CONSOLE_OMIT };
  return { exporter: new DestinationExporter(name, destination, transports, settings), reader };
}

function wrapSpanExporter(name: string, target: ExporterDestination, settings: ExporterSettings): ExporterWithReader {
  const { exporter, content, omit } = target;
  const traces = new ExporterTransport(exporter, (spans: SpanCopy[]) =>
    spans.map(toReadableSpan<ReadableSpan['resource']>),
  );
  return { exporter: new DestinationExporter(name, { content, omit }, { traces }, settings) };
}

function wrapMetricExporter(
  name: string,
  entry: MetricExporterOptions,
  settings: ExporterSettings,
): ExporterWithReader {
  const { exporter, interval } = entry;
  const reader = new DestinationMetricReader({
    intervalMs: interval ?? getEnvNumber('OTEL_METRIC_EXPORT_INTERVAL') ?? EXPORTER_METRIC_INTERVAL_MS,
    aggregationSelector: exporter.selectAggregation?.bind(exporter),
    aggregationTemporalitySelector: exporter.selectAggregationTemporality?.bind(exporter),
  });
  const metrics = { source: reader, transport: new ExporterTransport(exporter, joinSlices) };
  return { exporter: new DestinationExporter(name, {}, { metrics }, settings), reader };
}
