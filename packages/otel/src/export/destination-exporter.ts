import { SpanStatusCode } from '@opentelemetry/api';
import { errorType, type Destination } from '@spanloom/sink';
import { truncateSpan, type LogCopy, type ScoreCopy, type SpanCopy } from '../destination/copies.ts';
import { DestinationView, type ViewSettings } from '../destination/destination-view.ts';
import { copyLog, copyScore, SEVERITY_NUMBERS } from '../destination/log-copies.ts';
import type { ScoreEntry } from '../sink/score.ts';
import type { ReadableSpan } from '../sink/sdk-types.ts';
import { toFinishedSpan, type FinishedSpan, type LogEntry } from '../sink/span-metadata.ts';
import { toSpanRef } from '../sink/span-ref.ts';
import { runUntraced } from '../sink/untraced.ts';
import type { Sized } from './batch-queue.ts';
import type { DeliveryStats } from './delivery-stats.ts';
import { ExportQueue } from './export-queue.ts';
import { getDeadline, raceDeadline, type WaitOptions } from './timing.ts';
import { TIMEOUT_ERROR, type ExportResult, type Transport } from './transport.ts';

const DEFAULT_MAX_QUEUE_BYTES = 64 * 1024 * 1024;
const DEFAULT_SPAN_DELAY_MS = 250;
/** Longer than the delay of spans, so that a failure of both signals is reported as a loss of spans. */
const LOG_DELAY_MS = 750;
const SCORE_DELAY_MS = 250;

const AFTER_SHUTDOWN = {
  code: 'after_shutdown',
  reason: 'they were recorded after shutdown(). Use flush() between runs',
};

/** What all the exporters of one telemetry share. */
export interface ExportSettings extends ViewSettings {
  readonly stats: DeliveryStats;
  /** The size limit of a span queue, 64 MiB by default. The queues of logs, scores and metrics get a quarter of it each. */
  readonly maxQueueBytes?: number | undefined;
  /** How long a batch of spans waits for more. 250 by default. */
  readonly spanDelayMs?: number | undefined;
  /** Replaces the transport's `maxItems` for spans. */
  readonly maxBatchSpans?: number | undefined;
}

interface MetricItem extends Sized {
  readonly resource: unknown;
  /** The next collection replaces the item if it is still queued. */
  readonly isCumulative: boolean;
}

/** Collects one destination's metrics. Unlike spans and logs, metrics are pulled: periodically and by each flush. */
export interface MetricSource<Item extends MetricItem = MetricItem> {
  /** Starts the periodic collection. Every collection passes its items to `onCollected`. */
  start(onCollected: (items: Item[]) => void): void;
  /** Collects now. Never rejects. */
  collectNow(): Promise<void>;
  /** Collects now, without the event loop. */
  collectSync(): void;
  /** Stops the periodic collection. */
  stop(): void;
}

/** A transport for each signal that a destination accepts. */
interface Signals {
  readonly traces?: Transport<SpanCopy> | undefined;
  readonly logs?: Transport<LogCopy> | undefined;
  readonly scores?: Transport<ScoreCopy> | undefined;
  readonly metrics?: { readonly source: MetricSource; readonly transport: Transport<MetricItem> } | undefined;
}

/** One destination at run time. It owns the destination's view, its queue for each signal, their flush and shutdown. */
export class DestinationExporter {
  readonly name: string;
  readonly view: DestinationView;
  readonly spanQueue: ExportQueue<SpanCopy> | undefined;
  readonly logQueue: ExportQueue<LogCopy> | undefined;
  readonly scoreQueue: ExportQueue<ScoreCopy> | undefined;
  readonly metricQueue: ExportQueue<MetricItem> | undefined;
  /** The queues that exist, spans first. */
  readonly queues: readonly ExportQueue[];
  readonly metricSource: MetricSource | undefined;
  #isStopped = false;

  /** Opens no socket and starts no timer. `name` identifies the destination in reports. */
  constructor(name: string, destination: Partial<Destination>, signals: Signals, settings: ExportSettings) {
    const { traces, logs, scores, metrics } = signals;
    const { stats, maxQueueBytes = DEFAULT_MAX_QUEUE_BYTES } = settings;
    this.name = name;
    this.view = new DestinationView(destination, settings);
    if (traces) {
      this.spanQueue = new ExportQueue(traces, stats.createRecorder(name, 'traces'), {
        maxQueueBytes,
        delayMs: settings.spanDelayMs ?? DEFAULT_SPAN_DELAY_MS,
        maxItems: settings.maxBatchSpans,
        isHighPriority: (span) => span.isLocalRoot || span.status.code === SpanStatusCode.ERROR,
        truncate: truncateSpan,
      });
    }
    if (logs) {
      this.logQueue = new ExportQueue(logs, stats.createRecorder(name, 'logs'), {
        maxQueueBytes: maxQueueBytes / 4,
        delayMs: LOG_DELAY_MS,
        isHighPriority: (log) => log.severityNumber >= SEVERITY_NUMBERS.error,
      });
    }
    if (scores) {
      const queueSettings = { maxQueueBytes: maxQueueBytes / 4, delayMs: SCORE_DELAY_MS };
      this.scoreQueue = new ExportQueue(scores, stats.createRecorder(name, 'scores'), queueSettings);
    }
    if (metrics) {
      const queueSettings = { maxQueueBytes: maxQueueBytes / 4, delayMs: 0 };
      this.metricQueue = new ExportQueue(metrics.transport, stats.createRecorder(name, 'metrics'), queueSettings);
      this.metricSource = metrics.source;
    }
    this.queues = [this.spanQueue, this.logQueue, this.scoreQueue, this.metricQueue].filter(
      (queue) => queue !== undefined,
    );
  }

  /** Starts the periodic collection of metrics. */
  start(): void {
    const queueMetrics = (items: MetricItem[]): void => {
      this.metricQueue!.discard((item) => item.isCumulative);
      for (const item of items) this.metricQueue!.add({ ...item, resource: this.view.resource });
    };
    runUntraced(() => this.metricSource?.start(queueMetrics));
  }

  /** Returns the destination's copy, or `undefined` if it omits the span. A failure is counted as a dropped span. */
  copySpan(finished: FinishedSpan): SpanCopy | undefined {
    try {
      return this.spanQueue && this.view.copySpan(finished);
    } catch (error) {
      const reason = `a span could not be copied (${errorType(error)})`;
      this.spanQueue!.recorder.recordDropped(1, { code: 'unencodable', reason });
      return undefined;
    }
  }

  /** Queues a copy that `copySpan` returned. After `stop`, it is counted as dropped. */
  addSpan(span: SpanCopy): void {
    if (this.#isStopped) this.spanQueue!.recorder.recordDropped(1, AFTER_SHUTDOWN);
    else this.spanQueue!.add(span);
  }

  /** Queues the destination's copy of a log record. */
  addLog(entry: LogEntry): void {
    const log = this.logQueue && !this.#isStopped && copyLog(this.view, entry);
    if (!log) return;
    this.logQueue.add(log);
    // The process may be about to be killed. The microtask lets the other records of this scan join the batch.
    if (entry.runningSince !== undefined) queueMicrotask(() => this.logQueue!.flushNow());
  }

  /** Queues the destination's copy of a score. After `stop`, it is counted as dropped. */
  addScore(entry: ScoreEntry): void {
    if (this.#isStopped) this.scoreQueue?.recorder.recordDropped(1, AFTER_SHUTDOWN);
    else this.scoreQueue?.add(copyScore(this.view, entry));
  }

  /** Sends all that is queued, and the current metrics. Returns the queues that are not empty at `deadline`. */
  async flush(deadline: number): Promise<ExportQueue[]> {
    const { spanQueue, metricQueue } = this;
    const spansFlushed = Promise.resolve(spanQueue?.flush(deadline));
    // Spans are sent first, for up to half of the time.
    await raceDeadline(spansFlushed, (performance.now() + deadline) / 2);
    const flushQueue = async (queue: ExportQueue): Promise<boolean | undefined> => {
      if (queue === spanQueue) return spansFlushed;
      return queue === metricQueue ? this.flushMetrics(deadline) : queue.flush(deadline);
    };
    const isFlushed = await Promise.all(this.queues.map(flushQueue));
    return this.queues.filter((_, index) => !isFlushed[index]);
  }

  /** Collects and sends the metrics. Returns false if they are still pending at `deadline`. */
  async flushMetrics(deadline: number): Promise<boolean> {
    if (!this.metricSource) return true;
    await raceDeadline(this.metricSource.collectNow(), deadline);
    return this.metricQueue!.flush(deadline);
  }

  /** Sends `sdkSpan` once, bypassing the queue and the counts. Returns the reason if that fails. */
  async check(sdkSpan: ReadableSpan, options?: WaitOptions): Promise<string | undefined> {
    const metadata = { ref: toSpanRef(sdkSpan.spanContext()), operation: sdkSpan.name };
    const span = this.view.copySpan(toFinishedSpan(sdkSpan, metadata));
    const { transport } = this.spanQueue!;
    if (!span || transport.isImmediate) return undefined;
    const { promise, resolve } = Promise.withResolvers<ExportResult>();
    const cancel = runUntraced(() => transport.send([span], resolve, false));
    const result = await raceDeadline(promise, getDeadline(options));
    if (result) return 'error' in result ? result.error.reason : undefined;
    cancel?.();
    return TIMEOUT_ERROR.reason;
  }

  /** The first step of a shutdown: accepts no more spans, logs or scores, and stops the periodic collection of metrics. */
  stop(): void {
    this.#isStopped = true;
    this.metricSource?.stop();
  }

  /** The last step of a shutdown: counts what is still pending as dropped, and closes the transports. */
  async close(deadline: number): Promise<void> {
    await Promise.all(this.queues.map((queue) => queue.close(deadline)));
  }
}
