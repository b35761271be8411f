import { context, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { BatchSpanProcessor, TracerProvider } from '@opentelemetry/sdk-trace';
import type { Flush } from '../harness/protocol.ts';

/**
 * Registers SDK 3, the faster line, with limits high enough to drop no span. The peers and `otelSink` export through
 * it.
 */
export function registerStockSdk(url: string): Flush {
  let ended = 0;
  const counter = { onStart() {}, onEnd: () => ended++, async forceFlush() {}, async shutdown() {} };
  const exporter = new OTLPTraceExporter({ url: `${url}/v1/traces`, concurrencyLimit: 10_000 });
  const batches = new BatchSpanProcessor({ exporter, maxQueueSize: 10_000_000, maxExportBatchSize: 1024 });
  const provider = new TracerProvider({ spanProcessors: [counter, batches] });
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  trace.setGlobalTracerProvider(provider);
  return async () => {
    await provider.forceFlush();
    // The provider does not wait for a batch that is already in flight.
    await exporter.forceFlush();
    return ended;
  };
}
