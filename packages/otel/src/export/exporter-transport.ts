import { errorType, type Destination } from '@spanloom/sink';
import { toExportError } from './quote.ts';
import type { ExportResult, Transport } from './transport.ts';

/** The SDK's `ExportResultCode.SUCCESS`. */
const SUCCESS_CODE = 0;
const EXPORT_TIMEOUT_MS = 30_000;

const TIMED_OUT: ExportResult = {
  kind: 'rejected',
  error: { code: 'timeout', reason: 'the exporter did not call its callback within 30 s' },
};

/** What `SpanExporter` and `PushMetricExporter` have in common. */
export interface Exporter<Payload> {
  export(payload: Payload, done: (result: { code: number; error?: Error }) => void): unknown;
  forceFlush?(): Promise<void>;
  shutdown?(): Promise<void>;
}

/** Adapts an OpenTelemetry exporter to `Transport`. Retrying is the exporter's job, so a failure is final. */
export class ExporterTransport<Item, Payload> implements Transport<Item> {
  readonly concurrency = 1;
  readonly maxItems = 512;
  readonly maxBytes: number;
  readonly #exporter: Exporter<Payload>;
  readonly #toPayload: (items: Item[]) => Payload;
  readonly #hints: Destination['hints'];

  /** `toPayload` receives a copy of each batch. `destination` supplies the request size limit and the hints. */
  constructor(exporter: Exporter<Payload>, toPayload: (items: Item[]) => Payload, destination?: Destination) {
    this.maxBytes = destination?.endpoint('traces')?.maxRequestBytes ?? Infinity;
    this.#exporter = exporter;
    this.#toPayload = toPayload;
    this.#hints = destination?.hints;
  }

  send(items: Item[], onResult: (result: ExportResult) => void): () => void {
    const timer = setTimeout(onResult, EXPORT_TIMEOUT_MS, TIMED_OUT).unref();
    const settle = (result: ExportResult): void => {
      clearTimeout(timer);
      onResult(result);
    };
    const fail = (error: unknown): void => {
      // The official exporters report an HTTP status as the error's code.
      const status = Number(errorType(error));
      settle({ kind: status === 413 ? 'too-large' : 'rejected', error: toExportError(error, this.#hints?.[status]) });
    };
    try {
      const returned = this.#exporter.export(this.#toPayload(items.slice()), (result) =>
        result?.code === SUCCESS_CODE ? settle({ kind: 'accepted' }) : fail(result?.error),
      );
      if (returned instanceof Promise) returned.catch(fail);
    } catch (error) {
      fail(error);
    }
    return () => clearTimeout(timer);
  }

  flush(): Promise<void> | undefined {
    return this.#exporter.forceFlush?.();
  }

  close(): Promise<void> | undefined {
    return this.#exporter.shutdown?.();
  }
}
