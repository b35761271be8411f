// An application that owns its providers. Arguments: the SDK package, then the URLs of its own backend, Langfuse, Weave and Datadog.
import { context, metrics, trace } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { OTLPMetricExporter } from '@opentelemetry/exporter-metrics-otlp-proto';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { MeterProvider, PeriodicExportingMetricReader } from '@opentelemetry/sdk-metrics';
import { agent, jsonSchema, tool } from '@spanloom/agent';
import { datadog } from '@spanloom/datadog';
import { langfuse } from '@spanloom/langfuse';
import { destinationProcessor, otelSink } from '@spanloom/otel';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { weave } from '@spanloom/weave';
import { executor, from, workflow } from '@spanloom/workflow';
import { createRequire } from 'node:module';

const [sdkName, ownUrl, langfuseUrl, weaveUrl, datadogUrl] = process.argv.slice(2);
const sdk = await import(sdkName);

// Created before any provider is registered, as a module's top level would.
const telemetry = otelSink();

const ownExporter = new OTLPTraceExporter({ url: `${ownUrl}/v1/traces` });
const vendors = [
  langfuse({ url: langfuseUrl, publicKey: 'pk-lf-a', secretKey: 'sk-lf-a', content: 'full' }),
  weave({ url: weaveUrl, apiKey: 'wandb-a', project: 'team/desk', content: 'redacted' }),
  datadog({ url: datadogUrl, apiKey: 'dd-a' }),
].map((destination) => {
  const { url, headers } = destination.endpoint('traces');
  return destinationProcessor(destination, new OTLPTraceExporter({ url, headers }));
});
const tracerProvider = sdk.NodeTracerProvider
  ? new sdk.NodeTracerProvider({ spanProcessors: [new sdk.BatchSpanProcessor(ownExporter), ...vendors] })
  : new sdk.TracerProvider({ spanProcessors: [new sdk.BatchSpanProcessor({ exporter: ownExporter }), ...vendors] });
const reader = new PeriodicExportingMetricReader({ exporter: new OTLPMetricExporter({ url: `${ownUrl}/v1/metrics` }) });
const meterProvider = new MeterProvider({ readers: [reader] });
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
trace.setGlobalTracerProvider(tracerProvider);
metrics.setGlobalMeterProvider(meterProvider);

const tracer = trace.getTracer('host');
const findOrder = tool('find_order', {
  description: 'Look up an order',
  input: jsonSchema({ type: 'object' }),
  run: () => tracer.startSpan('SELECT orders').end(),
});
const support = agent('support', {
  model: scriptedModel([calls('find_order'), says('On its way.')]),
  tools: [findOrder],
});
const triage = executor('triage', (question) => question);
const desk = workflow('desk', { start: triage, edges: [from(triage).to(support)], output: support });

await tracer.startActiveSpan('POST /chat', async (span) => {
  await Array.fromAsync(desk.stream('Where is my order? I am ann@example.com', { telemetry }));
  span.end();
});
await Promise.all([tracerProvider.shutdown(), meterProvider.shutdown()]);

const resolveApi = (file) => createRequire(file).resolve('@opentelemetry/api');
console.log(
  JSON.stringify({ host: resolveApi(import.meta.url), spanloom: resolveApi(import.meta.resolve('@spanloom/otel')) }),
);
