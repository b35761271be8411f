import { inspect } from 'node:util';
import { context, trace } from '@opentelemetry/api';
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';
import { otelSink, type OtelSinkOptions } from '@spanloom/otel';
import { executor, from, workflow } from '@spanloom/workflow';
import { afterEach, describe, expect, test, vi } from 'vitest';

afterEach(() => {
  for (const api of [trace, context]) api.disable();
  vi.restoreAllMocks();
});

function setUp(options: OtelSinkOptions = {}) {
  const exporter = new InMemorySpanExporter();
  const tracerProvider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  const findSpan = (name: string) => exporter.getFinishedSpans().find((span) => span.name === name)!;
  const getParentName = (name: string) =>
    exporter.getFinishedSpans().find((span) => span.spanContext().spanId === findSpan(name).parentSpanContext?.spanId)
      ?.name;
  return { tracerProvider, findSpan, getParentName, sink: otelSink({ tracerProvider, ...options }) };
}

function createChain(onFirstStep = () => {}) {
  const upper = executor('upper', async (text: string) => (await Promise.resolve(), onFirstStep(), text.toUpperCase()));
  const reverse = executor('reverse', (text: string) => text.split('').reverse().join(''));
  return workflow('chain', { start: upper, edges: [from(upper).to(reverse)], output: reverse });
}

describe("the application's globals", () => {
  test("a handler's span from the global API is the child of its executor's span", async () => {
    const { tracerProvider, getParentName } = setUp();
    tracerProvider.register();
    await createChain(() => trace.getTracer('app').startSpan('query').end()).run('a', { telemetry: otelSink() });
    expect(getParentName('query')).toBe('executor.process upper');
  });

  test('without a context manager, spans still nest, with one warning', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    const { sink, getParentName } = setUp();
    await createChain().run('a', { telemetry: sink });
    expect(getParentName('message.send')).toBe('executor.process upper');
    expect(getParentName('executor.process upper')).toBe('workflow.run');
    expect(warn.mock.calls).toEqual([[expect.stringContaining('context manager')]]);
  });

  test('without a provider, one warning says that spans are lost', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    expect(await createChain().run('ab', { telemetry: otelSink() })).toMatchObject({
      output: 'BA',
      traceId: undefined,
    });
    expect(warn.mock.calls.filter(([text]) => text.includes('no OpenTelemetry tracer provider'))).toHaveLength(1);
  });
});

test("the tracer receives the parent's SDK span itself, which some vendors' tracers require", () => {
  const { sink, tracerProvider } = setUp();
  const startSpan = vi.spyOn(tracerProvider.getTracer('spanloom'), 'startSpan');
  sink.start({ operation: 'child', parent: sink.start({ operation: 'root' }).ref });
  expect(trace.getSpan(startSpan.mock.calls[1][2]!)).toBe(startSpan.mock.results[0].value);
});

test.each([
  [undefined, undefined, 'HIDDEN:non-empty', undefined],
  ['redacted', undefined, 'No order for [REDACTED:email]', 'No order for [REDACTED:email]'],
  ['full', undefined, 'No order for ann@example.com', 'No order for ann@example.com'],
  ['full', 'hidden', 'HIDDEN:non-empty', undefined],
] as const)(
  "with content %s and maxContent %s, a child's error reads %s",
  (content, maxContent, attribute, message) => {
    const { sink, findSpan } = setUp({ content });
    const { ref } = sink.start({ operation: 'run', maxContent });
    sink
      .start({ operation: 'step', parent: structuredClone(ref) })
      .end({ error: new Error('No order for ann@example.com') });
    const { attributes, status } = findSpan('step');
    expect([attributes['error.type'], attributes['error.message'], status.message]).toEqual([
      'Error',
      attribute,
      message,
    ]);
  },
);

test('content that a run hides is neither read nor printed', () => {
  const { sink, findSpan } = setUp({ content: 'full' });
  const getInput = vi.fn(() => 'opensesame');
  sink.start({ operation: 'step', maxContent: 'hidden', content: { 'executor.input': getInput } }).end();
  expect(getInput).not.toHaveBeenCalled();
  expect(inspect(findSpan('step'), { depth: 5, showHidden: true })).not.toContain('opensesame');
});

test('the logger receives each event that has a level, in the context of its span', () => {
  const emit = vi.fn();
  const { sink, findSpan } = setUp({ logger: { emit } });
  const span = sink.start({ operation: 'step', shared: { 'user.id': 'u1' } });
  span.event('plain');
  span.event('careful', { level: 'warn', attributes: { order: 7 } });
  span.end();
  const attributes = { 'user.id': 'u1', order: 7 };
  expect(emit.mock.calls).toMatchObject([[{ body: 'careful', severityNumber: 13, severityText: 'WARN', attributes }]]);
  expect(trace.getSpanContext(emit.mock.calls[0][0].context)?.spanId).toBe(span.ref.spanId);
  expect(findSpan('step').events.map(({ name }) => name)).toEqual(['plain', 'careful']);
});

test.each([
  [{ redacts: [] }, 'Unknown option "redacts" for "otelSink"'],
  [{ content: 'all' }, 'Invalid option "content" for "otelSink"'],
  [{ tracerProvider: {} }, 'Invalid option "tracerProvider" for "otelSink"'],
  [{ views: ['x'] }, 'Invalid option "views[0]"'],
])('%j is rejected by name', (options: any, message) => {
  expect(() => otelSink(options)).toThrow(
    expect.objectContaining({ code: 'invalid_option', message: expect.stringContaining(message) }),
  );
});
