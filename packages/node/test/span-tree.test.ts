import { context, metrics, trace } from '@opentelemetry/api';
import { startCollector, type ReceivedSpan } from '@spanloom/collector';
import { createTelemetry, otlp, type Telemetry, type TelemetryOptions } from '@spanloom/node';
import { outline } from '@spanloom/testing';
import { executor, from, workflow } from '@spanloom/workflow';
import { afterEach, describe, expect, test } from 'vitest';

afterEach(() => {
  for (const api of [trace, context, metrics]) api.disable();
});

function createChain(onFirstStep = () => {}) {
  const upper = executor('upper', async (text: string) => (await Promise.resolve(), onFirstStep(), text.toUpperCase()));
  const reverse = executor('reverse', (text: string) => text.split('').reverse().join(''));
  return workflow('chain', { start: upper, edges: [from(upper).to(reverse)], output: reverse });
}

async function exportSpans(options: TelemetryOptions, callback: (telemetry: Telemetry) => Promise<unknown>) {
  const collector = await startCollector();
  const telemetry = createTelemetry({ to: [otlp({ url: collector.url })], ...options });
  await callback(telemetry);
  await telemetry.shutdown();
  await collector.close();
  return collector.spans().sort((a, b) => Number(a.start - b.start));
}

async function runSession(telemetry: Telemetry) {
  const session = createChain().session({ telemetry });
  await session.invoke('hello');
  await session.close();
}

const getParentName = (name: string, spans: ReceivedSpan[]) =>
  spans.find(({ spanId }) => spanId === spans.find((span) => span.name === name)!.parentSpanId)?.name;

describe('omit', () => {
  const getOutlineWithout = async (...omit: string[]) => outline(await exportSpans({ omit }, runSession));

  test('nothing', async () =>
    expect(await getOutlineWithout()).toMatchInlineSnapshot(`
    "workflow.build
    workflow.session
      workflow_invoke
        executor.process upper
          message.send
        edge_group.process SingleEdgeGroup [delivered] <- upper
        executor.process reverse <- upper"
  `));
  test('the build', async () =>
    expect(await getOutlineWithout('workflow.build')).toMatchInlineSnapshot(`
    "workflow.session
      workflow_invoke
        executor.process upper
          message.send
        edge_group.process SingleEdgeGroup [delivered] <- upper
        executor.process reverse <- upper"
  `));
  test('the run', async () =>
    expect(await getOutlineWithout('workflow.session', 'workflow_invoke')).toMatchInlineSnapshot(`
    "workflow.build
    executor.process upper
      message.send
    edge_group.process SingleEdgeGroup [delivered] <- upper
    executor.process reverse <- upper"
  `));
  test('executors', async () =>
    expect(await getOutlineWithout('executor.process')).toMatchInlineSnapshot(`
    "workflow.build
    workflow.session
      workflow_invoke
        message.send
        edge_group.process SingleEdgeGroup [delivered] <- upper"
  `));
  test('edge groups', async () =>
    expect(await getOutlineWithout('edge_group.process')).toMatchInlineSnapshot(`
    "workflow.build
    workflow.session
      workflow_invoke
        executor.process upper
          message.send
        executor.process reverse <- upper"
  `));
  test('sends', async () =>
    expect(await getOutlineWithout('message.send')).toMatchInlineSnapshot(`
    "workflow.build
    workflow.session
      workflow_invoke
        executor.process upper
        edge_group.process SingleEdgeGroup [delivered] <- executor.process upper
        executor.process reverse <- executor.process upper"
  `));

  test('in every combination leaves one trace, with no dangling parent or link', async () => {
    const operations = [
      'workflow.session',
      'workflow_invoke',
      'executor.process',
      'edge_group.process',
      'message.send',
    ];
    for (let bitmask = 0; bitmask < 2 ** operations.length - 1; bitmask++) {
      const omit = operations.filter((_, bit) => bitmask & (1 << bit));
      const spans = await exportSpans({ omit: [...omit, 'workflow.build'] }, runSession);
      const ids = new Set([undefined, ...spans.map(({ spanId }) => spanId)]);
      expect(new Set(spans.map(({ name }) => name.split(' ')[0]))).toEqual(
        new Set(operations.filter((operation) => !omit.includes(operation))),
      );
      expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
      const referencedIds = spans.flatMap(({ parentSpanId, links }) => [
        parentSpanId,
        ...links.map(({ spanId }) => spanId),
      ]);
      expect(referencedIds.filter((id) => !ids.has(id))).toEqual([]);
    }
  });
});

test.each([
  ['full', { 'executor.input': '"hello"', 'executor.output': '"HELLO"', 'message.content': '"HELLO"' }],
  ['hidden', {}],
] as const)('with content %s, inputs, outputs and messages are shown or absent', async (content, expected) => {
  const spans = await exportSpans({ content }, runSession);
  const attributes = spans
    .filter(({ name }) => /upper|send/.test(name))
    .flatMap((span) => Object.entries(span.attributes));
  expect(Object.fromEntries(attributes.filter(([key]) => /\.(input|output|content)$/.test(key)))).toEqual(expected);
});

describe("a handler's own span is the child of its executor's span", () => {
  const startGlobalSpan = () => trace.getTracer('app').startSpan('query').end();

  test('with telemetry.tracer', async () => {
    const spans = await exportSpans({}, (telemetry) =>
      createChain(() => telemetry.tracer.startSpan('query').end()).run('a', { telemetry }),
    );
    expect(getParentName('query', spans)).toBe('executor.process upper');
  });

  test('with the global API under register', async () => {
    const spans = await exportSpans({ register: true }, (telemetry) =>
      createChain(startGlobalSpan).run('a', { telemetry }),
    );
    expect(getParentName('query', spans)).toBe('executor.process upper');
  });
});
