import { AggregationTemporality, DataPointType, InstrumentType, MetricReader } from '@opentelemetry/sdk-metrics';
import type { CollectionResult, MetricData, MetricProducer } from '@opentelemetry/sdk-metrics';
import type { MetricReaderOptions, ResourceMetrics } from '@opentelemetry/sdk-metrics';
import type { MetricSource } from '@spanloom/otel/pipeline';
import { collectSync } from './collect-sync.ts';
import { resolveAliases } from './series-aliases.ts';
import { sliceMetric, type MetricSlice } from './slices.ts';

const OBSERVER_TIMEOUT_MS = 1_000;

interface ReaderOptions extends MetricReaderOptions {
  readonly intervalMs?: number;
  readonly upDownCountersAsGauges?: boolean | undefined;
}

/** Collects the SDK's metrics for one destination, periodically and on demand, and passes them on as slices. */
export class DestinationMetricReader extends MetricReader implements MetricSource<MetricSlice> {
  /** Called before each collection. */
  onBeforeCollect: (() => void) | undefined;
  readonly #options: ReaderOptions;
  #producer: MetricProducer | undefined;
  #onCollected: ((slices: MetricSlice[]) => void) | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(options: ReaderOptions) {
    super(options);
    this.#options = options;
  }

  start(onCollected: (slices: MetricSlice[]) => void): void {
    this.#onCollected = onCollected;
    this.#timer = setInterval(() => void this.collectNow(), this.#options.intervalMs).unref();
  }

  async collectNow(): Promise<void> {
    try {
      this.#emitSlices((await this.collect()).resourceMetrics);
    } catch {
      // The application shut the registered provider down.
    }
  }

  override async collect(): Promise<CollectionResult> {
    this.onBeforeCollect?.();
    const { resourceMetrics, errors } = await super.collect({ timeoutMillis: OBSERVER_TIMEOUT_MS });
    return { resourceMetrics: resolveAliases(resourceMetrics), errors };
  }

  collectSync(): void {
    this.onBeforeCollect?.();
    this.#emitSlices(resolveAliases(collectSync(this.#producer!)));
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  override setMetricProducer(producer: MetricProducer): void {
    super.setMetricProducer((this.#producer = producer));
  }

  protected onForceFlush(): Promise<void> {
    return this.collectNow();
  }

  protected async onShutdown(): Promise<void> {
    this.stop();
  }

  #emitSlices({ resource, scopeMetrics }: ResourceMetrics): void {
    const slices = scopeMetrics.flatMap(({ scope, metrics }) =>
      metrics.flatMap((metric) => [...sliceMetric(resource, scope, this.#convertMetric(metric))]),
    );
    this.#onCollected?.(slices);
  }

  #convertMetric(metric: MetricData): MetricData {
    const isUpDownCounter = metric.dataPointType === DataPointType.SUM && !metric.isMonotonic;
    return isUpDownCounter && this.#options.upDownCountersAsGauges
      ? { ...metric, dataPointType: DataPointType.GAUGE }
      : metric;
  }
}

/** The delta temporality, except for up-down counters, whose value is meaningless as a difference. */
export function selectDeltaTemporality(type: InstrumentType): AggregationTemporality {
  const isUpDownCounter = type === InstrumentType.UP_DOWN_COUNTER || type === InstrumentType.OBSERVABLE_UP_DOWN_COUNTER;
  return isUpDownCounter ? AggregationTemporality.CUMULATIVE : AggregationTemporality.DELTA;
}
