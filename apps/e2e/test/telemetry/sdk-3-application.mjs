// An application on API 1.10. Arguments: `beside`, `register` or `processor`, then the collector's URL.
import { context, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { TracerProvider } from '@opentelemetry/sdk-trace';
import { createTelemetry, deliveryProcessor, otlp } from '@spanloom/node';
import { otelSink } from '@spanloom/otel';
import { executor, workflow } from '@spanloom/workflow';

const [mode, url] = process.argv.slice(2);
const to = [otlp({ url })];
const processor = mode === 'processor' ? deliveryProcessor({ to }) : undefined;
if (mode !== 'register') {
  context.setGlobalContextManager(new AsyncLocalStorageContextManager());
  trace.setGlobalTracerProvider(new TracerProvider({ spanProcessors: processor ? [processor] : [] }));
}
const telemetry = processor ? otelSink() : createTelemetry({ to, register: mode === 'register' });

const tracer = trace.getTracer('host');
const lookUp = executor('look_up', () => (tracer.startSpan('SELECT orders').end(), 'found'));
const flow = workflow('orders', { start: lookUp, edges: [], output: lookUp });
await tracer.startActiveSpan('POST /chat', async (span) => {
  (processor ?? telemetry).score(await flow.run('A7', { telemetry }), { name: 'helpful', value: true });
  span.end();
  console.log(span.spanContext().spanId);
});
process.exit(0);
