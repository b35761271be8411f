import { Attr, Operation, TOOL_PROVIDER } from '@spanloom/semconv';
import type { Attributes, SpanKind } from '@spanloom/sink';
import { createInstruments, MCP_KEYS, type InstrumentFactory, type Instruments } from './instruments.ts';
import type { Label } from './series.ts';
import { checkViews, type MetricView } from './views.ts';

/** The fields of a span that metrics are derived from. */
export interface MeasuredSpan {
  readonly operation: string;
  readonly kind: SpanKind;
  /** In `ended`, the final attributes. */
  readonly attributes: Attributes;
  /** True for the span of an agent that is a step or a tool of another run. */
  readonly isNested?: boolean | undefined;
}

/** Derives metrics from spans. Call it for every span, sampled or not. */
export interface SpanMetrics {
  /** Records the start of `span`. */
  started(span: MeasuredSpan): void;
  /** Records the end of `span`, which lasted `seconds`. `errorType` is `undefined` unless it failed. */
  ended(span: MeasuredSpan, seconds: number, errorType: string | undefined): void;
  /** Counts spans that were not delivered to `destination`. */
  dropped(destination: string, reason: string, count: number): void;
}

interface EndedSpan extends MeasuredSpan {
  readonly seconds: number;
  readonly errorType: string | undefined;
}

/**
 * Creates Spanloom's instruments on `meter`, for the author of a sink.
 *
 * @throws `invalid_option` if `views` has an item that is not a view.
 */
export function spanMetrics(meter: InstrumentFactory, views: readonly MetricView[] = []): SpanMetrics {
  checkViews(views);
  const record = createInstruments(meter, views);
  return {
    started(span) {
      if (isRun(span)) record.activeRuns(1, [getRunnableId(span)], span.attributes);
    },
    ended: ({ operation, kind, attributes, isNested }, seconds, errorType) =>
      measureSpan(record, { operation, kind, attributes, isNested, seconds, errorType }),
    dropped: (destination, reason, count) => record.droppedSpans(count, [destination, reason]),
  };
}

function measureSpan(record: Instruments, span: EndedSpan): void {
  const { attributes, seconds, errorType } = span;
  switch (span.operation) {
    case Operation.messageSend:
      return;
    case Operation.executorProcess:
      return record.executorDuration(
        seconds,
        [attributes[Attr.workflowId], attributes[Attr.executorId], errorType],
        attributes,
      );
    case Operation.edgeGroupProcess:
      return record.edgeMessages(
        1,
        [attributes[Attr.workflowId], attributes[Attr.edgeGroupId], attributes[Attr.edgeDeliveryStatus]],
        attributes,
      );
    case Operation.workflowRun:
    case Operation.workflowInvoke:
    case Operation.invokeAgent:
      return measureRun(record, span);
    case Operation.chat:
    case Operation.embeddings:
    case Operation.rerank:
      return measureModelCall(record, span);
    case Operation.executeTool:
      return measureToolCall(record, span);
    default:
      if (attributes[Attr.mcpMethod] !== undefined) measureMcpRequest(record, span);
  }
}

/** True for a workflow's run, and for an agent's that was started directly. A plain AI SDK call has no run id. */
function isRun({ operation, attributes, isNested }: MeasuredSpan): boolean {
  if (operation === Operation.invokeAgent) return !isNested && attributes[Attr.runId] !== undefined;
  return operation === Operation.workflowRun || operation === Operation.workflowInvoke;
}

function getRunnableId({ operation, attributes }: MeasuredSpan): Label {
  return attributes[operation === Operation.invokeAgent ? Attr.agentId : Attr.workflowId];
}

function measureRun(record: Instruments, span: EndedSpan): void {
  const { operation, attributes, seconds, errorType } = span;
  // A run that was still open at shutdown has no outcome.
  const outcome = attributes[Attr.outcome] ?? (errorType === undefined ? 'completed' : 'failed');
  if (operation === Operation.invokeAgent)
    record.agentDuration(seconds, [attributes[Attr.agentName], outcome, errorType], attributes);
  if (!isRun(span)) return;
  record.activeRuns(-1, [getRunnableId(span)], attributes);
  record.runDuration(seconds, [getRunnableId(span), outcome, errorType], attributes);
}

function measureModelCall(record: Instruments, { operation, attributes, seconds, errorType }: EndedSpan): void {
  const provider = attributes[Attr.providerName];
  const modelLabels = [operation, provider, attributes[Attr.requestModel], attributes[Attr.responseModel]];
  record.operationDuration(seconds, [...modelLabels, undefined, errorType], attributes);

  const inputTokens = attributes[Attr.inputTokens];
  const outputTokens = attributes[Attr.outputTokens];
  const timeToFirstChunk = attributes[Attr.timeToFirstChunk];
  if (isValidMeasurement(inputTokens)) record.tokenUsage(inputTokens, [...modelLabels, 'input'], attributes);
  if (isValidMeasurement(outputTokens)) record.tokenUsage(outputTokens, [...modelLabels, 'output'], attributes);
  if (isValidMeasurement(timeToFirstChunk)) record.timeToFirstChunk(timeToFirstChunk, modelLabels, attributes);
  const cost = attributes[Attr.cost];
  if (isValidMeasurement(cost)) record.cost(cost, [...modelLabels, attributes[Attr.agentName]], attributes);
}

function measureToolCall(record: Instruments, { attributes, seconds, errorType }: EndedSpan): void {
  // A paused call is counted when it is resumed and ends.
  if (attributes[Attr.toolCallStatus] === undefined && wasInterrupted(attributes)) return;
  const status = attributes[Attr.toolCallStatus] ?? (errorType === undefined ? 'success' : 'error');
  const toolName = attributes[Attr.toolName];
  record.operationDuration(
    seconds,
    [Operation.executeTool, TOOL_PROVIDER, undefined, undefined, toolName, errorType],
    attributes,
  );
  record.toolCalls(1, [Operation.executeTool, TOOL_PROVIDER, toolName, status], attributes);
}

function measureMcpRequest(record: Instruments, span: EndedSpan): void {
  const { attributes, seconds, errorType } = span;
  const labels = [...MCP_KEYS.map((key) => attributes[key]), wasInterrupted(attributes) ? undefined : errorType];
  if (span.kind === 'server') return record.mcpServerDuration(seconds, labels, attributes);
  record.mcpClientDuration(seconds, labels, attributes);
  if (attributes[Attr.mcpMethod] === Operation.mcpCallTool) measureToolCall(record, span);
}

function wasInterrupted(attributes: Attributes): boolean {
  const outcome = attributes[Attr.outcome];
  return outcome === 'paused' || outcome === 'cancelled';
}

/** One NaN or Infinity from a provider would corrupt a cumulative sum permanently. */
function isValidMeasurement(value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && value < Infinity;
}
