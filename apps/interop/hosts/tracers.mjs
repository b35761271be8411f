// Starts other tracers as their documentation says, exporting to `url`. Each returns `withSpan` and `flush`.
// A tracer that is given `ignoredUrl` does not record requests to it.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

function withOtelSpan(name, work) {
  const tracer = require('@opentelemetry/api').trace.getTracer('host');
  return tracer.startActiveSpan(name, (span) => work().finally(() => span.end()));
}

function createOtlpExporter(url) {
  const { OTLPTraceExporter } = require('@opentelemetry/exporter-trace-otlp-proto');
  return new OTLPTraceExporter({ url: `${url}/v1/traces` });
}

export function startNodeSdk(url, options) {
  const { HttpInstrumentation } = require('@opentelemetry/instrumentation-http');
  const { NodeSDK } = require('@opentelemetry/sdk-node');
  const { UndiciInstrumentation } = require('@opentelemetry/instrumentation-undici');
  const sdk = new NodeSDK({
    autoDetectResources: false,
    traceExporter: createOtlpExporter(url),
    metricReaders: [],
    logRecordProcessors: [],
    instrumentations: [new HttpInstrumentation(), new UndiciInstrumentation()],
    ...options,
  });
  sdk.start();
  return { withSpan: withOtelSpan, flush: () => sdk.shutdown() };
}

async function startVercel(url) {
  const { registerOTel } = await import('@vercel/otel');
  const { BatchSpanProcessor } = require('@opentelemetry/sdk-trace-base');
  const processor = new BatchSpanProcessor(createOtlpExporter(url));
  registerOTel({ serviceName: 'host', spanProcessors: [processor], instrumentations: ['fetch'] });
  return { withSpan: withOtelSpan, flush: () => processor.forceFlush() };
}

function startSentry(url, options) {
  const Sentry = require('@sentry/node');
  Sentry.init({ dsn: `${url.replace('//', '//key@')}/1`, tracesSampleRate: 1, sendClientReports: false, ...options });
  return { withSpan: (name, work) => Sentry.startSpan({ name }, work), flush: () => Sentry.flush(60_000) };
}

function startDatadog(url, { otel, ignoredUrl }) {
  const tracer = require('dd-trace').init({ url, service: 'host', startupLogs: false });
  tracer.use('dns', false).use('net', false);
  if (ignoredUrl) tracer.use('http', { client: { blocklist: [(requestUrl) => requestUrl.startsWith(ignoredUrl)] } });
  if (otel) new tracer.TracerProvider().register();
  // It flushes as the process ends.
  return { withSpan: (name, work) => tracer.trace(name, work), flush() {} };
}

export const tracers = {
  'NodeSDK 2': (url) => startNodeSdk(url),
  'NodeSDK 3': (url) => startNodeSdk(url),
  '@vercel/otel': startVercel,
  Sentry: (url, ignoredUrl) => {
    const http = require('@sentry/node').httpIntegration({
      ignoreOutgoingRequests: (requestUrl) => requestUrl.startsWith(ignoredUrl),
    });
    return startSentry(url, { integrations: ignoredUrl ? [http] : [] });
  },
  'Sentry as provider': (url) => startSentry(url, { enableOpenTelemetrySetup: true }),
  'dd-trace': (url, ignoredUrl) => startDatadog(url, { ignoredUrl }),
  'dd-trace as provider': (url) => startDatadog(url, { otel: true }),
};
