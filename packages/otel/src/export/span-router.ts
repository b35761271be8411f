import { context, type Context, type Span } from '@opentelemetry/api';
import type { CaptureRequirements } from '../sink/content.ts';
import { ForeignSpan } from '../sink/foreign-span.ts';
import { OpenSpans } from '../sink/open-spans.ts';
import type { ScoreEntry } from '../sink/score.ts';
import type { ReadableSpan, SpanProcessor } from '../sink/sdk-types.ts';
import { getSpanStart } from '../sink/sdk-carrier.ts';
import { attachMetadata, getMetadata, toFinishedSpan } from '../sink/span-metadata.ts';
import type { EndedSpanFields, FinishedSpan, LogEntry, SpanMetadata } from '../sink/span-metadata.ts';
import type { DeliveryRecorder, DeliveryReport, DeliveryStats } from './delivery-stats.ts';
import type { DestinationExporter } from './destination-exporter.ts';
import type { ExportQueue } from './export-queue.ts';
import { getDeadline, raceDeadline, type WaitOptions } from './timing.ts';

/** The share of a shutdown's timeout that is reserved for exporting the count of the spans that it dropped. */
const FINAL_METRICS_SHARE = 0.1;

const NO_SCORE_ROUTE = {
  code: 'no_route',
  reason: 'no destination accepts scores. Add a vendor, consoleTree(), or an otlp() that sends logs',
};

interface RouterOptions {
  /** The provider is not a host's, so spans that are still open at shutdown or exit are force-ended. */
  readonly ownsProvider?: boolean;
  /** Receives the spans that are recorded but not sampled. Without it they are discarded. */
  readonly onUnsampledSpan?: ((finished: FinishedSpan) => void) | undefined;
}

/** Passes each span of a provider to every `DestinationExporter`, and flushes and shuts them down concurrently. */
export class SpanRouter {
  readonly exporters: readonly DestinationExporter[];
  /** The queues of all exporters. */
  readonly queues: readonly ExportQueue[];
  /** What the sink must record for the exporters. */
  readonly destinations: readonly CaptureRequirements[];
  /** `undefined` in a host's provider. */
  readonly openSpans: OpenSpans | undefined;
  /** Awaited in order at the end of the shutdown. */
  readonly shutdownHooks: (() => unknown)[] = [];
  /** A span started or ended since an exit hook reset this, so the metrics may have changed. */
  hasNewData = true;
  /** Called when a span ends that has no open parent in this provider, and after a score. */
  onTraceEnd: (() => void) | undefined;
  /** Replaced by a sink that keeps its own context. */
  getActiveContext: () => Context = () => context.active();

  /** The span processor to add to the provider. */
  readonly processor: SpanProcessor = {
    onStart: (sdkSpan, parentContext) => this.#onStart(sdkSpan, parentContext),
    onEnd: (sdkSpan) => this.#onEnd(sdkSpan),
    forceFlush: () => this.flush().then(() => {}),
    shutdown: () => this.shutdown().then(() => {}),
  };

  readonly #stats: DeliveryStats;
  /** Set if there are destinations, and none of them accepts scores. */
  readonly #unroutedScores: DeliveryRecorder | undefined;
  readonly #onUnsampledSpan: RouterOptions['onUnsampledSpan'];
  #closing: Promise<void> | undefined;

  /** Starts `exporters`, which must all report to `stats`. */
  constructor(exporters: readonly DestinationExporter[], stats: DeliveryStats, options: RouterOptions = {}) {
    this.exporters = exporters;
    this.queues = exporters.flatMap((exporter) => exporter.queues);
    this.destinations = exporters
      .filter((each) => each.spanQueue ?? each.logQueue ?? each.scoreQueue)
      .map(({ view }) => view);
    this.openSpans = options.ownsProvider ? new OpenSpans() : undefined;
    this.#stats = stats;
    if (exporters.length > 0 && !exporters.some(({ scoreQueue }) => scoreQueue))
      this.#unroutedScores = stats.createRecorder(exporters[0]!.name, 'scores');
    this.#onUnsampledSpan = options.onUnsampledSpan;
    for (const exporter of exporters) exporter.start();
  }

  /** Passes a span that has ended to every exporter, if it is sampled. */
  addSpan(fields: EndedSpanFields, metadata: SpanMetadata): void {
    this.hasNewData = true;
    const finished = toFinishedSpan(fields, metadata);
    if (finished.isSampled) this.#exportSpan(finished);
    else this.#onUnsampledSpan?.(finished);
    if (metadata.parent === undefined || metadata.detached) this.onTraceEnd?.();
  }

  /** Passes a log record to every exporter. */
  addLog(entry: LogEntry): void {
    for (const exporter of this.exporters) exporter.addLog(entry);
  }

  /** Passes a score to every exporter that accepts scores. If none does, it is counted as dropped. */
  addScore(entry: ScoreEntry): void {
    this.#unroutedScores?.recordDropped(1, NO_SCORE_ROUTE);
    for (const exporter of this.exporters) exporter.addScore(entry);
    this.onTraceEnd?.();
  }

  /** Ends every open span, children first, with the `error.type` `_OTHER`. */
  endOpenSpans(): void {
    this.openSpans?.endAll();
  }

  /** Sends all that has ended, and reports each queue that is not empty in time as delayed. Never rejects. */
  async flush(options?: WaitOptions): Promise<DeliveryReport> {
    if (this.#closing) return this.shutdown(options);
    for (const queue of await this.flushExporters(getDeadline(options))) queue.reportDelay();
    return this.#getReport();
  }

  /** Ends open spans, flushes, drops what is not sent in time, and closes the transports. Never rejects. */
  async shutdown(options?: WaitOptions): Promise<DeliveryReport> {
    const deadline = getDeadline(options);
    await (this.#closing ? raceDeadline(this.#closing, deadline) : (this.#closing = this.#close(deadline)));
    return this.#getReport();
  }

  /** Flushes every exporter, and returns the queues that are not empty at `deadline`. */
  async flushExporters(deadline: number): Promise<ExportQueue[]> {
    const droppedCount = this.#stats.spans.dropped;
    const stalledQueues = (await Promise.all(this.exporters.map((exporter) => exporter.flush(deadline)))).flat();
    if (this.#stats.spans.dropped > droppedCount) await this.#exportDroppedCount(deadline, stalledQueues);
    return stalledQueues;
  }

  #onStart(sdkSpan: Span & ReadableSpan, parentContext: Context): void {
    const start = getSpanStart(sdkSpan.name, parentContext);
    if (start) {
      // The sink of a host's provider learns of this router's destinations only here.
      if (start.destinations !== this.destinations) start.destinations = start.destinations.concat(this.destinations);
    } else if (!getMetadata(sdkSpan)) {
      const foreignSpan = new ForeignSpan(sdkSpan, parentContext, this.getActiveContext());
      attachMetadata(sdkSpan, foreignSpan);
      this.openSpans?.add(foreignSpan);
    }
  }

  #onEnd(sdkSpan: ReadableSpan): void {
    const metadata = getMetadata(sdkSpan);
    if (!metadata) return;
    if (metadata instanceof ForeignSpan) this.openSpans?.delete(metadata);
    this.addSpan(sdkSpan, metadata);
  }

  #exportSpan(finished: FinishedSpan): void {
    for (const exporter of this.exporters) {
      const span = exporter.copySpan(finished);
      if (span) exporter.addSpan(span);
    }
  }

  async #close(deadline: number): Promise<void> {
    this.endOpenSpans();
    this.openSpans?.stop();
    for (const exporter of this.exporters) exporter.stop();
    const hasMetrics = this.exporters.some((exporter) => exporter.metricQueue);
    const reservedMs = hasMetrics ? (deadline - performance.now()) * FINAL_METRICS_SHARE : 0;
    const stalledQueues = await this.flushExporters(deadline - reservedMs);
    const droppedCount = this.#stats.spans.dropped;
    for (const queue of stalledQueues) queue.abort('at shutdown');
    if (this.#stats.spans.dropped > droppedCount) await this.#exportDroppedCount(deadline, stalledQueues);
    await Promise.all(this.exporters.map((exporter) => exporter.close(deadline)));
    for (const hook of this.shutdownHooks) await hook();
  }

  /** Exports the metrics again, because they count the spans that any destination dropped. */
  async #exportDroppedCount(deadline: number, stalledQueues: readonly ExportQueue[]): Promise<void> {
    const responsive = this.exporters.filter(({ metricQueue }) => metricQueue && !stalledQueues.includes(metricQueue));
    await Promise.all(responsive.map((exporter) => exporter.flushMetrics(deadline)));
  }

  #getReport(): DeliveryReport {
    const countPending = (queue: 'spanQueue' | 'scoreQueue'): number =>
      this.exporters.reduce((sum, exporter) => sum + (exporter[queue]?.pendingCount ?? 0), 0);
    return this.#stats.getReport(countPending('spanQueue'), countPending('scoreQueue'));
  }
}
