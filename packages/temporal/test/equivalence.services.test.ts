import { createTelemetry, otlp } from '@spanloom/node';
import { memoryStore, type Answers, type RunResult, type Workflow } from '@spanloom/workflow';
import { startCollector } from '@spanloom/collector';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createAnswer, FIRST_TOKEN } from '../../workflow/test/support/random-graph.ts';
import { startCluster, type Cluster } from './support/cluster.ts';
import { GRAPHS, SHAPES } from './support/graphs.ts';
import { findTraceFaults, formatTraceShape, omitSiblingsOfFailures } from './support/trace-shape.ts';

const env = { SEEDS: String(GRAPHS.length) };
let cluster: Cluster;
const collector = await startCollector();
const telemetry = createTelemetry({ to: [otlp({ url: collector.url, signals: ['traces'] })] });

beforeAll(async () => {
  cluster = await startCluster();
  await Promise.all([cluster.addWorker(env), cluster.addWorker(env)]);
});
afterAll(async () => {
  await telemetry.shutdown();
  await Promise.all([cluster.close(), collector.close()]);
});

type Result = Promise<RunResult<unknown>>;

/** Answers one request at a time, and returns every result of the run, followed by its error if it fails. */
async function collectResults(first: Result, resume: (answers: Answers) => Result) {
  const results: unknown[] = [];
  try {
    for (let result = await first; ;) {
      const requests = result.requests?.map((request) => ({ ...request, createdAt: undefined }));
      results.push({ ...result, requests, traceId: undefined, spanId: undefined });
      if (result.status !== 'paused') return results;
      const { id, payload } = result.requests[0]!;
      result = await resume({ [id]: createAnswer(payload) });
    }
  } catch (error) {
    const { name, code, message, path, cause } = error as Error & { code: string; path: string[] };
    return [...results, { name, code, message, path, cause: cause?.constructor.name }];
  }
}

/** Removes error classes, which neither Temporal nor a store preserves. */
const toComparable = (value: unknown) => structuredClone(value);

async function expectEquivalent(flow: Workflow<unknown, unknown>) {
  const { temporal } = cluster;
  const runId = flow.id;
  const identity = { runId, userId: 'user-7', sessionId: `session-${runId}`, attributes: { tenant: 'acme' } };
  const store = memoryStore();
  const localResults = await collectResults(flow.run(FIRST_TOKEN, { ...identity, store, telemetry }), (answers) =>
    flow.resume(runId, answers, { store, telemetry }),
  );
  const remoteResults = await collectResults(temporal.run(flow, FIRST_TOKEN, identity), (answers) =>
    temporal.resume(flow, runId, answers),
  );
  expect(toComparable(remoteResults)).toEqual(toComparable(localResults));

  await Promise.all([telemetry.flush(), cluster.flush()]);
  const [localSpans, remoteSpans] = [collector, cluster.collector].map((received) =>
    received.spans().filter(({ attributes }) => attributes['session.id'] === identity.sessionId),
  );
  expect(localSpans).not.toEqual([]);
  expect(findTraceFaults(remoteSpans!)).toEqual([]);
  expect(formatTraceShape(omitSiblingsOfFailures(remoteSpans!))).toBe(
    formatTraceShape(omitSiblingsOfFailures(localSpans!)),
  );
}

describe('the results and the trace on two workers equal those of one process', () => {
  test.each(Object.entries(SHAPES))('%s', (_, flow) => expectEquivalent(flow as Workflow<unknown, unknown>));

  test.each(GRAPHS.map((flow, seed) => [seed, flow] as const))('random graph %i', (_, flow) => expectEquivalent(flow));

  test('at least one trace has spans from both workers', () => {
    const traces = Map.groupBy(cluster.collector.spans(), ({ traceId }) => traceId);
    const getWorkerIds = (spans: ReturnType<Cluster['collector']['spans']>) =>
      new Set(spans.map(({ resource }) => resource['service.instance.id']));
    expect(Math.max(...[...traces.values()].map((spans) => getWorkerIds(spans).size))).toBe(2);
  });
});

test('the random graphs return the same results while workers are killed', { timeout: 600_000 }, async () => {
  const { temporal } = cluster;
  let finishedCount = 0;
  const compared = Promise.all(
    GRAPHS.map(async (flow) => {
      const runId = `killed-${flow.id}`;
      const store = memoryStore();
      const localResults = await collectResults(flow.run(FIRST_TOKEN, { runId, store }), (answers) =>
        flow.resume(runId, answers, { store }),
      );
      const first = temporal.run(flow, FIRST_TOKEN, { runId, lease: 5000 });
      const remoteResults = await collectResults(first, (answers) => temporal.resume(flow, runId, answers));
      finishedCount++;
      return { here: localResults, there: remoteResults };
    }),
  );
  for (const fraction of [0.1, 0.4, 0.7]) {
    await expect
      .poll(() => finishedCount, { timeout: 300_000, interval: 10 })
      .toBeGreaterThan(fraction * GRAPHS.length);
    await cluster.stopWorker(cluster.getWorkerPids()[0]!, 'SIGKILL');
    await cluster.addWorker(env);
  }
  for (const { here: localResults, there: remoteResults } of await compared)
    expect(remoteResults).toEqual(localResults);
});
