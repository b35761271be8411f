// Delivery under real workflow and agent runs.
import { agent, tool } from '@spanloom/agent';
import { otlp } from '@spanloom/node';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, forEach, workflow } from '@spanloom/workflow';
import { expect, test } from 'vitest';
import {
  NO_SCORES,
  createTestTelemetry,
  findOrphans,
  getFixturePath,
  spawnNode,
  startTestCollector,
  warnings,
} from './support.ts';

const findRoots = (spans) => spans.filter((span) => span.parentSpanId === undefined).map((span) => span.name);

const sumPoints = (collector, metric) =>
  collector.metric(metric).points.reduce((sum, { count, value }) => sum + (count ?? value), 0);

function createAgent() {
  const model = scriptedModel([calls('find_order'), says('Shipped.')]);
  return agent('support', { model, tools: [tool('find_order', { run: () => 'shipped' })] });
}

async function runScenario(url, scenario) {
  const { code, signal, stdout } = await spawnNode([
    '--expose-gc',
    getFixturePath('agent-scenarios.mjs'),
    url,
    scenario,
  ]).exited;
  return { exitStatus: signal ?? code, stdout };
}

test('one promise covers the end of a stream and its export, request after request', async () => {
  const collector = await startTestCollector({ latency: 20 });
  const telemetry = createTestTelemetry({ to: [otlp({ url: collector.url })] });
  for (const request of [1, 2, 3]) {
    const stream = createAgent().stream('Where is A7?', { telemetry });
    const report = await Promise.allSettled([stream.result]).then(() => telemetry.flush());
    const spans = collector.spans();
    expect(report).toEqual({ delivered: spans.length, dropped: 0, pending: 0, scores: NO_SCORES, problems: [] });
    expect([new Set(spans.map(({ traceId }) => traceId)).size, findRoots(spans).length, findOrphans(spans)]).toEqual([
      request,
      request,
      [],
    ]);
    expect(sumPoints(collector, 'spanloom.gen_ai.client.tool.call.count')).toBe(request);
  }
});

test.each([
  ['loses nothing', undefined],
  ['counts what a small queue drops, and keeps the root', 256 * 1024],
])('a fan-out of 10,000 to a slow collector %s', async (_, maxQueueBytes) => {
  const gate = Promise.withResolvers<void>();
  const collector = await startTestCollector({ respond: () => gate.promise });
  const telemetry = createTestTelemetry({ to: [otlp({ url: collector.url })], maxQueueBytes });
  const each = forEach(executor('item', (item: number) => item + 1));
  await workflow('fan', { start: each, edges: [], output: each }).run([...Array(10_000).keys()], { telemetry });
  gate.resolve();
  const { delivered, dropped } = await telemetry.shutdown({ timeout: 25_000 });

  expect([delivered, delivered + dropped]).toEqual([collector.spans().length, 10_003]);
  expect(findRoots(collector.spans())).toContain('workflow.run');
  expect([dropped > 0, warnings.length]).toEqual(maxQueueBytes ? [true, 1] : [false, 0]);
  expect(collector.metric('spanloom.telemetry.spans.dropped')?.points[0]!.value ?? 0).toBe(dropped);
});

test('at 1% sampling each failed run arrives complete, and metrics and budgets count every run', async () => {
  const collector = await startTestCollector();
  const telemetry = createTestTelemetry({ to: [otlp({ url: collector.url })], sampler: 0.01, keep: { failed: true } });
  const model = scriptedModel(() => says('Hi.'));
  const helper = agent('helper', { model });
  const twice = executor('twice', async (text: string, ctx) =>
    ctx.run('again', helper, await ctx.run('first', helper, text)),
  );
  const flow = workflow('flow', { start: twice, edges: [], output: twice });
  const failures: string[] = [];
  for (let run = 1; run <= 1000; run++) {
    const budget = { tokens: run % 200 === 0 ? 10 : 1000 };
    await flow.run('Hi', { telemetry, budget }).catch((error) => failures.push(error.code));
  }
  await telemetry.shutdown();

  expect(failures).toEqual(Array(5).fill('budget_exceeded'));
  const spans = collector.spans();
  const runs = spans.filter(({ name }) => name === 'workflow.run');
  const failed = runs.filter(({ status }) => status.code === 'error');
  expect(
    failed.map(
      ({ traceId }) => spans.filter((span) => span.traceId === traceId && span.name === 'chat scripted').length,
    ),
  ).toEqual(Array(5).fill(1));
  expect(findOrphans(spans)).toEqual([]);
  expect(runs.length).toBeLessThan(60);
  expect(sumPoints(collector, 'spanloom.workflow.run.duration')).toBe(1000);
  expect(sumPoints(collector, 'gen_ai.client.token.usage')).toBe(model.calls.length * 2);
});

test.each([
  ['an empty event loop', 0],
  ['process.exit()', 7],
  ['an uncaught exception', 1],
  ['SIGTERM', 'SIGTERM'],
])('%s in a tool still exports a complete trace', async (scenario, expected) => {
  const collector = await startTestCollector();
  expect((await runScenario(collector.url, scenario)).exitStatus).toBe(expected);
  const spans = collector.spans();
  expect(findOrphans(spans)).toEqual([]);
  expect(spans.filter(({ attributes }) => attributes['error.type'] === '_OTHER').map(({ name }) => name)).toEqual([
    'execute_tool stop',
    'node run_tools',
    'strategy tool_loop',
    'invoke_agent helper',
    'executor.process helper',
    'workflow.run',
  ]);
  expect(sumPoints(collector, 'spanloom.workflow.run.active')).toBe(0);
  expect(sumPoints(collector, 'spanloom.gen_ai.client.tool.call.count')).toBe(1);
});

test("a run finishes within the application's SIGTERM handler of two seconds", async () => {
  const collector = await startTestCollector();
  expect(await runScenario(collector.url, 'gracefulShutdown')).toEqual({ exitStatus: 0, stdout: 'finished\n' });
  expect(collector.spans().map(({ status }) => status.code)).toEqual(['unset', 'unset', 'unset']);
});

test('the heap stays constant through 500 turns while the collector accepts nothing', async () => {
  const collector = await startTestCollector({ respond: () => 503, keep: false });
  const { heap, report } = JSON.parse((await runScenario(collector.url, 'longConversation')).stdout);
  // Each hundred turns produce over 6 MiB of spans.
  expect(heap[4] - heap[1]).toBeLessThan(3);
  expect(report).toMatchObject({ delivered: 0, dropped: 2001, pending: 0 });
});
