// With a built-in sampler Spanloom's spans have no SDK span, and with the application's sampler they have one.
import { AlwaysOnSampler } from '@opentelemetry/sdk-trace-node';
import { otlp } from '@spanloom/node';
import { expect, test } from 'vitest';
import { collectSpans, createDeskWorkflow, findOrphans, QUESTION } from './support.ts';

/** Returns the exported spans of one run, with each span id replaced by its span's index, and without times. */
async function exportRun(options) {
  const { spans } = await collectSpans(
    (url) => otlp({ url, content: 'full' }),
    (telemetry) =>
      telemetry.tracer.startActiveSpan('POST /chat', async (span) => {
        await createDeskWorkflow().run(QUESTION, { telemetry, runId: 'run-1', userId: 'ann' });
        span.end();
      }),
    options,
  );
  expect(findOrphans(spans)).toEqual([]);
  const findIndex = (spanId) => spans.findIndex((span) => span.spanId === spanId);
  return spans.map(({ name, kind, status, attributes, parentSpanId, links, events, traceId }) => ({
    name,
    kind,
    status,
    attributes,
    parent: findIndex(parentSpanId),
    links: links.map(({ spanId }) => findIndex(spanId)),
    events: events.map((event) => event.name),
    trace: spans.findIndex((span) => span.traceId === traceId),
  }));
}

test('a run exports the same spans with and without SDK spans', async () => {
  const spans = await exportRun({});
  expect(spans.length).toBeGreaterThan(10);
  expect(spans).toEqual(await exportRun({ sampler: new AlwaysOnSampler() }));
});

test('a queued span does not change when the application mutates an array attribute', async () => {
  const tags = ['first'];
  const { findSpan } = await collectSpans(
    (url) => otlp({ url }),
    (telemetry) => {
      telemetry.start({ operation: 'look_up', attributes: { tags } }).end();
      tags.push('second');
    },
  );
  expect(findSpan('look_up').attributes.tags).toEqual(['first']);
});
