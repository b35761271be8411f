import { afterAll, beforeAll, expect, test } from 'vitest';
import * as flows from './support/flows.ts';
import { startCluster, type Cluster } from './support/cluster.ts';
import { findTraceFaults } from './support/trace-shape.ts';

const TIMEOUT_MS = 1_200_000;
let cluster: Cluster;

beforeAll(async () => {
  cluster = await startCluster();
  await Promise.all([cluster.addWorker(), cluster.addWorker()]);
});
afterAll(() => cluster.close());

async function hasContinuedAsNew(runId: string) {
  const [started] = await cluster.getHistory(runId);
  return Boolean(started!.workflowExecutionStartedEventAttributes!.continuedExecutionRunId);
}

test('a loop of 5,000 steps continues as new, and produces one complete trace', { timeout: TIMEOUT_MS }, async () => {
  const { runId, output } = await cluster.temporal.run(flows.loop, { current: 0, to: 5000 });
  expect(output).toBe(5000);
  expect(await hasContinuedAsNew(runId)).toBe(true);
  const spans = await cluster.getSpans(runId);
  expect(findTraceFaults(spans)).toEqual([]);
  // Each step has an executor, a send and an edge span. The run and the last executor add two.
  expect(spans).toHaveLength(3 * 5000 + 2);
});

test('a forEach continues as new between its items', { timeout: TIMEOUT_MS }, async () => {
  const numbers = Array.from({ length: 2100 }, (_, index) => index);
  const { runId, output } = await cluster.temporal.run(flows.manyItems, numbers);
  expect(output).toEqual(numbers.map((number) => number * 2));
  expect(await hasContinuedAsNew(runId)).toBe(true);
  expect(await cluster.getSpans(runId)).toHaveLength(numbers.length + 2);
});
