import { NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import { deliveryProcessor, otlp } from '@spanloom/node';
import { otelSink } from '@spanloom/otel';
import { executor, workflow } from '@spanloom/workflow';
import { expect, test } from 'vitest';
import { findOrphans, startTestCollector } from './support.ts';

const echo = executor('echo', (text: string) => text);
const flow = workflow('echo', { start: echo, edges: [], output: echo });

test("delivers a host's spans and scores with retries, under its own content policy", async () => {
  const replies = [429, 503];
  const collector = await startTestCollector({ respond: () => replies.shift() });
  const delivery = deliveryProcessor({ to: [otlp({ url: collector.url })], content: 'redacted', flushOnExit: false });
  const tracerProvider = new NodeTracerProvider({ spanProcessors: [delivery] });

  const result = await flow.run('I am ann@example.com', { telemetry: otelSink({ tracerProvider }) });
  delivery.score(result, { name: 'helpful', value: true });
  expect(await delivery.flush()).toMatchObject({ delivered: 3, scores: { delivered: 1 }, problems: [] });
  expect((await delivery.check()).ok).toBe(true);
  await tracerProvider.shutdown();

  const run = collector.spans().find(({ name }) => name === 'workflow.run')!;
  expect(run.attributes['spanloom.workflow.output']).toBe('"I am [REDACTED:email]"');
  expect([findOrphans(collector.spans()), collector.logs()[0].spanId]).toEqual([[], run.spanId]);
});

test('rejects an option that only createTelemetry has', () => {
  expect(() => deliveryProcessor({ sampler: 0 } as any)).toThrow(/Unknown option "sampler" for "deliveryProcessor"/);
});
