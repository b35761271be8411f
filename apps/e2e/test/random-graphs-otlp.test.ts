import { startCollector } from '@spanloom/collector';
import { createTelemetry, otlp } from '@spanloom/node';
import { recordingSink } from '@spanloom/testing';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  createDelay,
  createParameters,
  delayPatterns,
  graphSeeds,
} from '../../../packages/workflow/test/support/arbitraries.ts';
import { createRandomGraph, FIRST_TOKEN } from '../../../packages/workflow/test/support/random-graph.ts';

test('every exported parent and link refers to an exported span, whichever operations are omitted', async () => {
  const operations = ['workflow.build', 'workflow.run', 'executor.process', 'message.send', 'edge_group.process'];
  await fc.assert(
    fc.asyncProperty(
      graphSeeds,
      delayPatterns,
      fc.subarray(operations),
      fc.nat(30),
      async (seed, tickCounts, omit, abortAt) => {
        const collector = await startCollector();
        const telemetry = createTelemetry({ to: [otlp({ url: collector.url, signals: ['traces'] })], omit });
        const unfiltered = recordingSink();
        const run = (sink: typeof telemetry | typeof unfiltered) => {
          const [controller, wait] = [new AbortController(), createDelay(tickCounts)];
          let delayCount = 0;
          const delay = () => (delayCount++ === abortAt && controller.abort(), wait());
          const running = createRandomGraph(seed, { failures: true, delay }).run(FIRST_TOKEN, {
            telemetry: sink,
            signal: controller.signal,
          });
          return running.then(
            () => true,
            () => false,
          );
        };
        const hasCompleted = (await run(telemetry)) && (await run(unfiltered));
        await telemetry.shutdown();
        await collector.close();

        const spans = collector.spans();
        const ids = new Set(spans.map(({ spanId }) => spanId));
        expect(ids.size).toBe(spans.length);
        const referencedIds = spans.flatMap(({ parentSpanId, links }) => [
          parentSpanId,
          ...links.map(({ spanId }) => spanId),
        ]);
        expect(referencedIds.filter((id) => id !== undefined && !ids.has(id))).toEqual([]);
        if (!hasCompleted) return;
        const expectedSpans = unfiltered.spans.filter(({ operation }) => !omit.includes(operation));
        expect(spans.map(({ name }) => name).sort()).toEqual(expectedSpans.map(({ name }) => name).sort());
      },
    ),
    createParameters(60),
  );
});
