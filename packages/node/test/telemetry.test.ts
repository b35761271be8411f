import { AsyncLocalStorage } from 'node:async_hooks';
import { context, metrics, propagation, trace as api } from '@opentelemetry/api';
import { isTracingSuppressed } from '@opentelemetry/core';
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';
import { consoleTree, createTelemetry, otlp, type TelemetryOptions } from '@spanloom/node';
import { afterEach, describe, expect, test } from 'vitest';
import manifest from '../package.json' with { type: 'json' };
import { NO_SCORES, startTestCollector, setEnv, createTestTelemetry, emitTrace, warnings } from './support.ts';

afterEach(() => [api, context, metrics, propagation].forEach((global) => global.disable()));

async function getExportedResource(options: TelemetryOptions) {
  const collector = await startTestCollector();
  const telemetry = createTestTelemetry({ ...options, to: [otlp({ url: collector.url })] });
  emitTrace(telemetry);
  await telemetry.flush();
  return collector.spans()[0].resource;
}

function registerHostProvider() {
  const exporter = new InMemorySpanExporter();
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
  return exporter;
}

describe('the resource', () => {
  test('has the default attributes', async () => {
    const resource = await getExportedResource({});
    expect(resource).toMatchObject({
      'service.name': 'spanloom',
      'service.version': manifest.version,
      'telemetry.sdk.language': 'nodejs',
    });
    const keys = ['service.instance.id', 'service.instance.time', 'os.type', 'os.version', 'os.arch'];
    expect(Object.keys(resource)).toEqual(expect.arrayContaining(keys));
  });

  test('has no version for a service that names none', async () => {
    expect(await getExportedResource({ serviceName: 'mine' })).not.toHaveProperty(['service.version']);
    expect(await getExportedResource({ serviceName: 'mine', serviceVersion: '2' })).toHaveProperty(
      ['service.version'],
      '2',
    );
    setEnv({ OTEL_SERVICE_NAME: 'from-env' });
    expect(await getExportedResource({})).not.toHaveProperty(['service.version']);
  });

  test('prefers options to the environment, and accepts any value', async () => {
    setEnv({ OTEL_SERVICE_NAME: 'from-env', OTEL_RESOURCE_ATTRIBUTES: 'team=env,region=eu%201,service.version=9' });
    expect(await getExportedResource({})).toMatchObject({ 'service.name': 'from-env', 'service.version': '9' });
    const resourceAttributes: any = { team: 'mine', region: undefined, big: 7n, nested: { a: 1 } };
    expect(await getExportedResource({ serviceName: 'mine', resourceAttributes })).toMatchObject({
      'service.name': 'mine',
      team: 'mine',
      region: 'eu 1',
      big: '7',
      nested: '{"a":1}',
    });
  });
});

test.each([
  [{ redacts: [] }, 'Unknown option "redacts" for "createTelemetry"'],
  [{ to: consoleTree() }, '"to" for "createTelemetry": expected an array'],
  [{ to: [otlp] }, '"to[0]" for "createTelemetry": expected a destination'],
  [{ to: [{}] }, '"to[0]" for "createTelemetry": expected a destination'],
  [{ content: 'all' }, `"content" for "createTelemetry": expected one of 'hidden', 'redacted', 'full', received 'all'`],
  [{ to: [{ ...otlp(), content: 'all' }] }, '"to[0].content" for "createTelemetry": expected one of'],
  [{ redact: ['secret'] }, '"redact[0]" for "createMasker": expected a regular expression, or a function'],
  [{ omit: 'message.send' }, '"omit" for "createTelemetry": expected an array'],
  [{ sampler: 10 }, '"sampler" for "createTelemetry": expected a number from 0 to 1'],
  [{ keep: { slow: 1 } }, 'Unknown option "keep.slow"'],
  [
    { metricExporters: [{ export() {} }] },
    'Unknown option "metricExporters[0].export" for "createTelemetry": expected one of exporter, interval',
  ],
  [{ views: ['x'], to: [] }, '"views[0]" for "spanMetrics": expected the result of metricFilter()'],
  [{ maxQueueBytes: 64 }, '"maxQueueBytes" for "createTelemetry": expected a number from 65536'],
])('%o is rejected by name', (options: any, message) => {
  expect(() => createTelemetry(options)).toThrow(
    expect.objectContaining({ code: 'invalid_option', message: expect.stringContaining(message) }),
  );
});

test('shutdown ends open spans once', async () => {
  const collector = await startTestCollector();
  const telemetry = createTestTelemetry({ to: [otlp({ url: collector.url })] });
  const root = telemetry.start({ operation: 'root' });
  root.run(() => telemetry.tracer.startSpan('mine'));
  await telemetry.shutdown();
  root.end();
  expect(await telemetry.shutdown()).toEqual({ delivered: 2, dropped: 0, pending: 0, scores: NO_SCORES, problems: [] });
  const forceEnded = { attributes: { 'error.type': '_OTHER' }, status: { code: 'error' } };
  expect(collector.spans()).toMatchObject([
    { name: 'mine', parentSpanId: root.ref.spanId, ...forceEnded },
    { name: 'root', ...forceEnded },
  ]);
});

test('two telemetries see only their own spans', async () => {
  const exporters = [new InMemorySpanExporter(), new InMemorySpanExporter()];
  const [a, b] = exporters.map((exporter) => createTestTelemetry({ to: [exporter] }));
  const outer = a.start({ operation: 'a' });
  outer.run(() => b.start({ operation: 'b' }).end());
  outer.end();
  await Promise.all([a.flush(), b.flush()]);
  const seen = exporters.map((exporter) =>
    exporter.getFinishedSpans().map((span) => [span.name, span.parentSpanContext]),
  );
  expect(seen).toEqual([[['a', undefined]], [['b', undefined]]]);
});

describe('register', () => {
  test('lets other instrumentation join the trace, also after an earlier shutdown', async () => {
    for (let round = 0; round < 2; round++) {
      const collector = await startTestCollector();
      const telemetry = createTestTelemetry({ to: [otlp({ url: collector.url })], register: true });
      const root = telemetry.start({ operation: 'root' });
      const headers = {};
      await root.run(async () => {
        await Promise.resolve();
        api.getTracer('library').startSpan('query').end();
        propagation.inject(context.active(), headers);
      });
      metrics.getMeter('library').createCounter('queries').add(2);
      root.end();
      await telemetry.shutdown();
      expect(collector.spans()[0]).toMatchObject({ name: 'query', parentSpanId: root.ref.spanId });
      expect(collector.metric('queries')?.points[0].value).toBe(2);
      expect(headers).toEqual({ traceparent: `00-${root.ref.traceId}-${root.ref.spanId}-01` });
    }
    expect(warnings).toEqual([]);
  });

  test.each([true, false])("(%s) neither replaces a host's provider nor writes to its context", async (register) => {
    const hostExporter = registerHostProvider();
    const exporter = new InMemorySpanExporter();
    const telemetry = createTestTelemetry({ to: [exporter], register });
    const request = api.getTracer('host').startActiveSpan('request', (span) => {
      const run = telemetry.start({ operation: 'run' });
      run.run(() => api.getTracer('host').startSpan('query').end());
      run.end();
      return span.spanContext().spanId;
    });
    await telemetry.flush();
    expect(exporter.getFinishedSpans()).toMatchObject([{ name: 'run', parentSpanContext: { spanId: request } }]);
    await telemetry.shutdown();
    api.getTracer('host').startSpan('later').end();
    expect(hostExporter.getFinishedSpans()).toMatchObject([
      { name: 'query', parentSpanContext: { spanId: request } },
      { name: 'later' },
    ]);
    expect(warnings).toHaveLength(Number(register));
  });

  test('exports with tracing suppressed, so that instrumented HTTP creates no spans for exports', async () => {
    const suppressed: boolean[] = [];
    const send = (_: unknown, done: any) => (suppressed.push(isTracingSuppressed(context.active())), done({ code: 0 }));
    const telemetry = createTestTelemetry({ to: [{ export: send, shutdown: async () => {} }], register: true });
    emitTrace(telemetry);
    await telemetry.flush();
    expect(suppressed).toEqual([true]);
  });
});

test('an export runs outside the async context of the request that flushes it', async () => {
  const requests = new AsyncLocalStorage();
  const seen: unknown[] = [];
  const send = (_: unknown, done: any) => (seen.push(requests.getStore()), done({ code: 0 }));
  const telemetry = createTestTelemetry({ to: [{ export: send, shutdown: async () => {} }] });
  await requests.run('POST /chat', () => (emitTrace(telemetry), telemetry.flush()));
  expect(seen).toEqual([undefined]);
});
