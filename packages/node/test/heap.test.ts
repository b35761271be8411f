import { expect, test } from 'vitest';
import { getFixturePath, spawnNode, startTestCollector } from './support.ts';

const SPAN_COUNT = 320_000;
const TIMEOUT = { timeout: 120_000 };

async function startFailingCollector() {
  const respond = () => ({ status: 503, headers: { 'retry-after': '600' } });
  return (await startTestCollector({ keep: false, respond })).url;
}

async function runWithHeap(megabytes, mode, urls) {
  const args = [`--max-old-space-size=${megabytes}`, getFixturePath('small-heap.mjs'), mode, ...urls];
  const { code, stdout, stderr } = await spawnNode(args).exited;
  expect([code, stderr]).toEqual([0, expect.stringContaining('the queue is full')]);
  return JSON.parse(stdout);
}

test.each([
  [160, 1, 'plain'],
  [256, 2, 'plain'],
  [64, 1, 'keep'],
])('a heap of %i MB survives an outage of %i destinations (%s)', TIMEOUT, async (megabytes, count, mode) => {
  const report = await runWithHeap(megabytes, mode, Array(count).fill(await startFailingCollector()));
  expect(report).toMatchObject({ delivered: 0, dropped: count * SPAN_COUNT, pending: 0 });
});

test('destinations that are down leave heap for one that is up', TIMEOUT, async () => {
  const [failingUrl, { url }] = await Promise.all([startFailingCollector(), startTestCollector({ keep: false })]);
  expect(await runWithHeap(160, 'plain', [failingUrl, failingUrl, url])).toMatchObject({ delivered: SPAN_COUNT });
});
