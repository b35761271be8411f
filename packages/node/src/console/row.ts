import { SpanStatusCode, type Attributes } from '@opentelemetry/api';
import { hrTimeDuration, hrTimeToMilliseconds } from '@opentelemetry/core';
import type { LogCopy, SpanCopy } from '@spanloom/otel/pipeline';
import { Attr, DeliveryStatus, HIDDEN, Operation, OTHER_ERROR, SpanEvent } from '@spanloom/semconv';
import { escapeForTerminal } from '@spanloom/sink/util';
import { formatCost, formatCount, type Style } from './format.ts';

const MAX_LABEL_LENGTH = 72;
const MAX_MESSAGE_LENGTH = 200;
const MAX_PREVIEW_LENGTH = 60;

/** Every log record of a run would repeat these. */
const RUN_ATTRIBUTES: ReadonlySet<string> = new Set([Attr.sessionId, Attr.userId, Attr.runId]);

export type Annotation = readonly [style: Style, text: string];

/** One line of a tree. It holds only short, escaped text, so an incomplete trace retains no span. */
export interface Row {
  readonly label: string;
  readonly startTime: number;
  /** Absent for an edge or a log record. */
  readonly durationMs?: number | undefined;
  readonly annotations: readonly Annotation[];
  /** Present if the span failed. */
  readonly error?: string | undefined;
  /** Of this span, without its descendants. */
  readonly inputTokens?: number | undefined;
  readonly outputTokens?: number | undefined;
  readonly children: Row[];
}

const formatValue = (value: unknown, maxLength = MAX_LABEL_LENGTH): string =>
  escapeForTerminal(String(value), maxLength);

const asNumber = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);

/** True for a successful build, and for an edge whose message is waiting at a join. */
export function isRoutineSpan({ name, status, attributes }: SpanCopy): boolean {
  if (status.code === SpanStatusCode.ERROR) return false;
  return name === Operation.workflowBuild || attributes[Attr.edgeDeliveryStatus] === DeliveryStatus.buffered;
}

export function createSpanRow(span: SpanCopy, children: Row[]): Row {
  const { attributes } = span;
  return {
    label: formatValue(getLabel(span)),
    startTime: hrTimeToMilliseconds(span.startTime),
    durationMs:
      attributes[Attr.edgeDeliveryStatus] === undefined
        ? hrTimeToMilliseconds(hrTimeDuration(span.startTime, span.endTime))
        : undefined,
    annotations: getAnnotations(span),
    error: span.status.code === SpanStatusCode.ERROR ? formatError(span) : undefined,
    inputTokens: asNumber(attributes[Attr.inputTokens]),
    outputTokens: asNumber(attributes[Attr.outputTokens]),
    children,
  };
}

export function createLogRow({ severityText, body, hrTime, attributes }: LogCopy): Row {
  const level = severityText.toLowerCase();
  const style = level === 'error' ? 'red' : level === 'warn' ? 'yellow' : 'plain';
  const annotations: Annotation[] = [[style, formatValue(body, MAX_MESSAGE_LENGTH)]];
  const fields = Object.keys(attributes).flatMap((key) =>
    RUN_ATTRIBUTES.has(key) ? [] : `${key}=${String(attributes[key])}`,
  );
  if (fields.length > 0) annotations.push(['dim', formatValue(fields.join(' '))]);
  return { label: `log ${level}`, startTime: hrTimeToMilliseconds(hrTime), annotations, children: [] };
}

/** Creates the row of a `spanloom.span.running` record. Its duration is the time for which the span has been open. */
export function createRunningRow({ body, hrTime, attributes }: LogCopy): Row {
  const startTime = attributes[Attr.spanStartTime] as number;
  return {
    label: formatValue(getLabel({ name: body, attributes })),
    startTime,
    durationMs: hrTimeToMilliseconds(hrTime) - startTime,
    annotations: [['dim', 'running']],
    children: [],
  };
}

function getLabel({ name, attributes }: Pick<SpanCopy, 'name' | 'attributes'>): string {
  const edgeGroupId = attributes[Attr.edgeGroupId];
  if (edgeGroupId !== undefined) return `edge ${String(edgeGroupId).replace('->', ' → ')}`;
  const workflowId = attributes[Attr.workflowId];
  const needsId = workflowId !== undefined && name.startsWith('workflow') && !name.includes(' ');
  return needsId ? `${name} ${String(workflowId)}` : name;
}

function getAnnotations({ attributes, events }: SpanCopy): Annotation[] {
  const annotations: Annotation[] = [];
  const deliveryStatus = attributes[Attr.edgeDeliveryStatus];
  if (deliveryStatus !== undefined) {
    const messageType = attributes[Attr.messageType];
    const text = formatValue(deliveryStatus) + (messageType ? ` (${formatValue(messageType)})` : '');
    annotations.push([deliveryStatus === DeliveryStatus.delivered ? 'dim' : 'yellow', text]);
  }
  const outcome = attributes[Attr.outcome];
  if (outcome !== undefined && outcome !== 'completed' && outcome !== 'failed')
    annotations.push(['yellow', formatValue(outcome).replace('_', ' ')]);
  if (attributes[Attr.toolCallStatus] === 'denied') annotations.push(['yellow', 'denied']);
  const retryCount = events.filter((event) => event.name === SpanEvent.retry).length;
  if (retryCount > 0) annotations.push(['yellow', formatCount(retryCount, 'retry', 'retries')]);
  const cost = asNumber(attributes[Attr.cost]);
  if (cost !== undefined) annotations.push(['plain', formatCost(cost)]);
  const result = getVisibleValue(attributes, Attr.toolCallResult) ?? getVisibleValue(attributes, Attr.executorOutput);
  if (result !== undefined) annotations.push(['dim', `→ ${formatValue(result, MAX_PREVIEW_LENGTH)}`]);
  return annotations;
}

function formatError({ attributes, status }: SpanCopy): string {
  const type = attributes[Attr.errorType];
  const statusMessage = status.message === HIDDEN ? undefined : status.message;
  const message = getVisibleValue(attributes, Attr.errorMessage) ?? statusMessage;
  const wasForceEnded = type === OTHER_ERROR && !message && attributes[Attr.errorMessage] === undefined;
  if (wasForceEnded) return 'interrupted before it ended';
  return formatValue([type, message].filter(Boolean).join(': ') || 'failed', MAX_MESSAGE_LENGTH);
}

function getVisibleValue(attributes: Attributes, key: string): Attributes[string] {
  return attributes[key] === HIDDEN ? undefined : attributes[key];
}

/** Returns `root` and its descendants, breadth first. It is iterative, because a trace may be deeper than the stack. */
export function flattenTree(root: Row): Row[] {
  const rows = [root];
  for (const row of rows) for (const child of row.children) rows.push(child);
  return rows;
}
