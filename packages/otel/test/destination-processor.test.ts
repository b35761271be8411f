import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  SamplingDecision,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-node';
import { destinationProcessor, otelSink } from '@spanloom/otel';
import type { Destination } from '@spanloom/sink';
import { expect, onTestFinished, test, vi } from 'vitest';

const createDestination = (overrides: Partial<Destination> = {}): Destination => ({
  name: 'vendor',
  endpoint: () => undefined,
  ...overrides,
});

function setUp(destination: Destination, exporter: any, otherProcessors: any[] = [], options = {}) {
  const hostExporter = new InMemorySpanExporter();
  const spanProcessors = [
    ...otherProcessors,
    new SimpleSpanProcessor(hostExporter),
    destinationProcessor(destination, exporter),
  ];
  const tracerProvider = new NodeTracerProvider({ spanProcessors, ...options });
  onTestFinished(() => tracerProvider.shutdown());
  return { hostExporter, tracerProvider, sink: otelSink({ tracerProvider }) };
}

test("the destination's policy, omissions and adapter apply only to its copy", async () => {
  const exporter = new InMemorySpanExporter();
  const destination = createDestination({
    content: 'full',
    defaultOmit: ['node'],
    adapt: (span) => ({ ...span.attributes, adapted: true }),
  });
  const { sink, hostExporter, tracerProvider } = setUp(destination, exporter);
  const root = sink.start({ operation: 'invoke_agent' });
  const node = sink.start({ operation: 'node', parent: root.ref });
  sink.start({ operation: 'chat', parent: node.ref, content: { 'gen_ai.input.messages': () => ['hello'] } }).end();
  node.end();
  root.end();
  await tracerProvider.forceFlush();
  expect(exporter.getFinishedSpans()).toMatchObject([
    {
      name: 'chat',
      parentSpanContext: { spanId: root.ref.spanId },
      attributes: { 'gen_ai.input.messages': '["hello"]', adapted: true },
    },
    { name: 'invoke_agent' },
  ]);
  expect(hostExporter.getFinishedSpans().map((span) => span.attributes)).toEqual([
    { 'gen_ai.input.messages': 'HIDDEN:non-empty' },
    {},
    {},
  ]);
});

test('a burst arrives complete, in requests within the size limit', async () => {
  const sizes: number[] = [];
  const send = (spans: any[], done: any) => (sizes.push(spans.length), setImmediate(() => done({ code: 0 })));
  const destination = createDestination({
    endpoint: () => ({ url: 'http://localhost', headers: {}, maxRequestBytes: 100_000 }),
  });
  const { sink, tracerProvider } = setUp(destination, { export: send });
  for (let index = 0; index < 5_000; index++)
    sink.start({ operation: 'step', attributes: { text: 'x'.repeat(1_000) } }).end();
  await tracerProvider.shutdown();
  expect(sizes.reduce((sum, size) => sum + size)).toBe(5_000);
  expect(Math.max(...sizes)).toBeLessThan(100);
});

test('a span that is recorded but not sampled is not exported', async () => {
  const exporter = new InMemorySpanExporter();
  const { sink, tracerProvider } = setUp(createDestination(), exporter, [], {
    sampler: { shouldSample: () => ({ decision: SamplingDecision.RECORD }) },
  });
  sink.start({ operation: 'step' }).end();
  await tracerProvider.forceFlush();
  expect(exporter.getFinishedSpans()).toEqual([]);
});

test('dropped spans cause one warning', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const error = Object.assign(new Error('Unauthorized'), { code: 401 });
  const { sink, tracerProvider } = setUp(createDestination({ hints: { 401: 'Check the key' } }), {
    export: (_: unknown, done: any) => done({ code: 1, error }),
  });
  for (let round = 0; round < 2; round++) {
    sink.start({ operation: 'step' }).end();
    await tracerProvider.forceFlush();
  }
  expect(warn.mock.calls).toEqual([
    [expect.stringMatching(/^spanloom: vendor: spans were dropped.*401.*Check the key/)],
  ]);
});

test.each([
  [{}, new InMemorySpanExporter(), '"destination" for "destinationProcessor"'],
  [createDestination(), undefined, '"exporter" for "destinationProcessor"'],
  [createDestination({ content: 'all' as never }), new InMemorySpanExporter(), '"content" for "destinationProcessor"'],
])('an invalid argument is rejected by name (%#)', (destination: any, exporter: any, message) => {
  expect(() => destinationProcessor(destination, exporter)).toThrow(
    expect.objectContaining({ code: 'invalid_option', message: expect.stringContaining(message) }),
  );
});

test('a span that a processor starts during the start of a Spanloom span is exported as a foreign span', async () => {
  const exporter = new InMemorySpanExporter();
  const destination = createDestination({ adapt: ({ operation }) => ({ operation }) });
  const auditor = {
    onStart: (span, context) =>
      span.name === 'step' && tracerProvider.getTracer('app').startSpan('audit', {}, context).end(),
    onEnd() {},
    forceFlush: async () => {},
    shutdown: async () => {},
  };
  const { sink, tracerProvider } = setUp(destination, exporter, [auditor]);
  sink.start({ operation: 'step' }).end();
  await tracerProvider.forceFlush();
  expect(exporter.getFinishedSpans().map(({ name, attributes }) => [name, attributes])).toEqual([
    ['audit', {}],
    ['step', { operation: 'step' }],
  ]);
});

test.each([
  ['natural', 'exported 1\n', /^$/],
  ['exit', '', /export aborted at exit.*shutdown\(\)/],
])('a script that ends (%s) delivers its spans, or warns that it could not', (scenario, stdout, stderr) => {
  const script = fileURLToPath(new URL('fixtures/host-exit.mjs', import.meta.url));
  const result = spawnSync(process.execPath, [script, scenario], { encoding: 'utf8' });
  expect(result).toMatchObject({ status: 0, stdout, stderr: expect.stringMatching(stderr) });
});
