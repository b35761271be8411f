import { ValueType, type Meter } from '@opentelemetry/api';
import { Attr, Metric, type MetricDefinition } from '@spanloom/semconv';
import type { Attributes } from '@spanloom/sink';
import { createAddedAttributes } from './added-attributes.ts';
import { SeriesCache, type Label } from './series.ts';
import type { MetricView } from './views.ts';

const MODEL_KEYS = [Attr.operationName, Attr.providerName, Attr.requestModel, Attr.responseModel];

/** The keys of an MCP metric that are read from the span. `error.type` follows them. */
export const MCP_KEYS: readonly string[] = [
  Attr.mcpMethod,
  Attr.operationName,
  Attr.toolName,
  Attr.promptName,
  Attr.mcpProtocolVersion,
  Attr.networkTransport,
  Attr.serverAddress,
  Attr.serverPort,
  Attr.rpcStatusCode,
];

/** Records `value`. `labels` has one entry for each of the instrument's attribute keys, in the same order. */
type Recorder = (value: number, labels: readonly Label[], spanAttributes?: Attributes) => void;

/** The part of a `Meter` that `spanMetrics` uses. Every measurement of one series passes the same attributes object. */
export type InstrumentFactory = Pick<Meter, 'createHistogram' | 'createCounter' | 'createUpDownCounter'>;

export type Instruments = Readonly<Record<keyof typeof Metric, Recorder>>;

export function createInstruments(meter: InstrumentFactory, views: readonly MetricView[]): Instruments {
  const addedAttributes = createAddedAttributes(views);
  function createInstrument(metric: MetricDefinition, ...keys: string[]): Recorder {
    const added = addedAttributes.filter(({ key, metrics }) => metrics.has(metric.name) && !keys.includes(key));
    const series = new SeriesCache(metric.name, [...keys, ...added.map(({ key }) => key)], views);
    const record = createRecorder(meter, metric, series);
    if (added.length === 0) return record;
    return (value, labels, spanAttributes = {}) =>
      record(value, [...labels, ...added.map((attribute) => attribute.getLabel(spanAttributes))]);
  }
  return {
    tokenUsage: createInstrument(Metric.tokenUsage, ...MODEL_KEYS, Attr.tokenType),
    operationDuration: createInstrument(Metric.operationDuration, ...MODEL_KEYS, Attr.toolName, Attr.errorType),
    timeToFirstChunk: createInstrument(Metric.timeToFirstChunk, ...MODEL_KEYS),
    cost: createInstrument(Metric.cost, ...MODEL_KEYS, Attr.agentName),
    toolCalls: createInstrument(
      Metric.toolCalls,
      Attr.operationName,
      Attr.providerName,
      Attr.toolName,
      Attr.toolCallStatus,
    ),
    mcpClientDuration: createInstrument(Metric.mcpClientDuration, ...MCP_KEYS, Attr.errorType),
    mcpServerDuration: createInstrument(Metric.mcpServerDuration, ...MCP_KEYS, Attr.errorType),
    runDuration: createInstrument(Metric.runDuration, Attr.workflowId, Attr.outcome, Attr.errorType),
    agentDuration: createInstrument(Metric.agentDuration, Attr.agentName, Attr.outcome, Attr.errorType),
    activeRuns: createInstrument(Metric.activeRuns, Attr.workflowId),
    executorDuration: createInstrument(Metric.executorDuration, Attr.workflowId, Attr.executorId, Attr.errorType),
    edgeMessages: createInstrument(Metric.edgeMessages, Attr.workflowId, Attr.edgeGroupId, Attr.edgeDeliveryStatus),
    droppedSpans: createInstrument(Metric.droppedSpans, Attr.destination, Attr.dropReason),
  };
}

function createRecorder(meter: InstrumentFactory, metric: MetricDefinition, series: SeriesCache): Recorder {
  const { name, instrument, unit, description, buckets = [], isFractional } = metric;
  if (instrument === 'histogram') {
    const histogram = meter.createHistogram(name, {
      unit,
      description,
      advice: { explicitBucketBoundaries: [...buckets] },
    });
    return (value, labels) => histogram.record(value, series.getAttributes(labels));
  }
  const options = { unit, description, valueType: isFractional ? ValueType.DOUBLE : ValueType.INT };
  const counter =
    instrument === 'counter' ? meter.createCounter(name, options) : meter.createUpDownCounter(name, options);
  return (value, labels) => counter.add(value, series.getAttributes(labels));
}
