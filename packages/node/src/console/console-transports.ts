import type { MetricReader } from '@opentelemetry/sdk-metrics';
import type { LogCopy, ScoreCopy, SpanCopy, Transport } from '@spanloom/otel/pipeline';
import { DELIVERED_EDGES, LogEvent, Operation, SpanEvent } from '@spanloom/semconv';
import type { ConsoleTree } from '../config/console-tree.ts';
import { createStyler } from './format.ts';
import { PendingRows } from './pending-rows.ts';
import { renderMetrics } from './render-metrics.ts';
import { renderScore } from './render-score.ts';
import { renderTree } from './render-tree.ts';
import { createLogRow, createSpanRow, isRoutineSpan, type Row } from './row.ts';
import { createRunningTrees } from './running-rows.ts';

/** Omitted by default. Without its session, each invocation is a root, and is printed when it ends. */
export const CONSOLE_OMIT: readonly string[] = [
  Operation.messageSend,
  DELIVERED_EDGES,
  Operation.workflowSession,
  Operation.createAgent,
];

/** The engine's own log records, which repeat the row of their span. */
const ENGINE_LOGS: ReadonlySet<string> = new Set(Object.values(SpanEvent));

/** Creates the transports that print each trace when its root ends, and the metrics of `metricReader` at shutdown. */
export function createConsoleTransports(
  options: ConsoleTree,
  metricReader: MetricReader,
  onWriteError: (error: unknown) => void,
): { traces: Transport<SpanCopy>; logs: Transport<LogCopy>; scores: Transport<ScoreCopy> } {
  const { omit, maxSpans = 100, write = (text: string) => console.error('%s', text) } = options;
  const applyStyle = createStyler(options.color ?? (!options.write && process.stderr.hasColors?.() === true));
  const pendingRows = new PendingRows();
  const runningRecords: LogCopy[] = [];

  function writeText(text: string): void {
    try {
      const returned: unknown = write(text);
      if (returned instanceof Promise) returned.catch(onWriteError);
    } catch (error) {
      onWriteError(error);
    }
  }

  function printIncompleteTraces(): void {
    for (const [traceId, children] of pendingRows.takeAll()) {
      const root: Row = { label: '(part of a trace)', startTime: 0, annotations: [], children };
      writeText(renderTree(root, traceId, maxSpans, applyStyle));
    }
  }

  function addPendingRow(traceId: string, parentId: string, row: Row): void {
    pendingRows.add(traceId, parentId, row);
    if (pendingRows.isFull) printIncompleteTraces();
  }

  function addSpan(span: SpanCopy): void {
    if (!omit && isRoutineSpan(span)) return;
    const { traceId, spanId } = span.spanContext();
    const row = createSpanRow(span, pendingRows.takeChildren(spanId));
    if (!span.isLocalRoot && span.parentSpanContext) return addPendingRow(traceId, span.parentSpanContext.spanId, row);
    pendingRows.releaseTree(row);
    writeText(renderTree(row, traceId, maxSpans, applyStyle));
  }

  function printRunningSpans(): void {
    for (const [traceId, root] of createRunningTrees(runningRecords.splice(0)))
      writeText(renderTree(root, traceId, maxSpans, applyStyle));
  }

  function addLog(log: LogCopy): void {
    const { spanContext, eventName, body } = log;
    if (eventName === LogEvent.spanRunning) {
      // The records that are emitted together are printed as one tree.
      if (runningRecords.push(log) === 1) queueMicrotask(printRunningSpans);
      return;
    }
    // The span of an unsampled run never arrives.
    if (!spanContext?.traceFlags || ENGINE_LOGS.has(body)) return;
    addPendingRow(spanContext.traceId, spanContext.spanId, createLogRow(log));
  }

  async function close(): Promise<void> {
    printIncompleteTraces();
    // The collection fails if the application has shut the registered provider down.
    const collected = await metricReader.collect().catch(() => undefined);
    const summary = collected && renderMetrics(collected.resourceMetrics, applyStyle);
    if (summary) writeText(summary);
  }

  function createTransport<Item>(addItem: (item: Item) => void): Transport<Item> {
    const send: Transport<Item>['send'] = (items, onResult) => {
      for (const item of items) addItem(item);
      onResult({ kind: 'accepted' });
    };
    return {
      concurrency: 1,
      maxItems: Infinity,
      maxBytes: Infinity,
      isImmediate: true,
      send,
      flushSync: printIncompleteTraces,
    };
  }

  return {
    traces: { ...createTransport(addSpan), close },
    logs: createTransport(addLog),
    scores: createTransport((score) => writeText(renderScore(score, applyStyle))),
  };
}
