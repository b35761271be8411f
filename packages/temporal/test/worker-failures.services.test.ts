import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import * as flows from './support/flows.ts';
import { CUSTOMER } from '../../agent/test/support/support-desk.mjs';
import { startCluster, type Cluster } from './support/cluster.ts';
import { findTraceFaults } from './support/trace-shape.ts';

const lease = 3000;
let cluster: Cluster;
let temporal: Cluster['temporal'];
let deployCount = 0;

/** Starts workers until there are two. Each is a new version, with a different prompt. */
async function deploy() {
  const missing = Array.from({ length: 2 - cluster.getWorkerPids().length });
  await Promise.all(
    missing.map(() => cluster.addWorker({ SESSIONS: 'yes', INSTRUCTIONS: `Version ${++deployCount}.` })),
  );
}

beforeAll(async () => {
  cluster = await startCluster();
  temporal = cluster.temporal;
});
beforeEach(deploy);
afterAll(() => cluster.close());

test.each([flows.desk, flows.support])(
  '$id: a refund is paid once despite two kills, a deploy and two concurrent approvals',
  async (flow) => {
    const paused = await temporal.run(flow, `Refund ${CUSTOMER.order} for ${CUSTOMER.email}`, { lease });
    const { runId, requests } = paused;
    expect(requests).toMatchObject([{ payload: { tool: 'refund', input: { order: CUSTOMER.order } } }]);
    await cluster.flush();
    await cluster.stopWorker((await cluster.waitForEffect(runId, 'email')).pid, 'SIGKILL');
    await deploy();

    const approve = () => temporal.resume(flow, runId, { [requests![0]!.id]: { approved: true } });
    const approvals = Promise.allSettled([approve(), approve()]);
    // The refund is recorded, and the tool has not returned yet.
    const { pid } = await cluster.waitForEffect(runId, 'blocked');
    await cluster.flush();
    await cluster.stopWorker(pid, 'SIGKILL');
    cluster.release(runId);

    const [fulfilled, rejected] = (await approvals).sort((a, b) => a.status.localeCompare(b.status));
    expect(rejected).toMatchObject({ status: 'rejected', reason: { code: 'conflict' } });
    const output = expect.stringContaining(`refunded ${CUSTOMER.order}`);
    const usage = { modelCalls: 2, totalTokens: 2 * paused.usage.totalTokens };
    expect(fulfilled).toMatchObject({ value: { status: 'completed', output, usage, traceId: paused.traceId } });
    expect(['email', 'refund', 'blocked'].map((effectName) => cluster.readEffects(runId, effectName).length)).toEqual([
      1, 1, 2,
    ]);

    const spans = await cluster.getSpans(runId);
    const runSpans = cluster.collector
      .spans()
      .filter(({ attributes }) => attributes['gen_ai.conversation.id'] === runId);
    expect(new Set(runSpans.map(({ traceId }) => traceId))).toEqual(new Set([paused.traceId]));
    expect(findTraceFaults(spans).filter((fault) => fault.endsWith('twice'))).toEqual([]);
    expect(spans.filter(({ name }) => name.startsWith('chat '))).toHaveLength(2);
    expect(spans.filter(({ status }) => status.code === 'error')).toEqual([]);
    for (const secret of Object.values(CUSTOMER)) expect(cluster.collector.rawBytes().includes(secret)).toBe(false);
  },
);

test('a handler in a wide step is taken over from a killed worker, with its effects and its idempotency key', async () => {
  const runId = await temporal.start(flows.blockingPair, 0, { lease });
  const { pid } = await cluster.waitForEffect(runId, 'blocked');
  await cluster.flush();
  await cluster.stopWorker(pid, 'SIGKILL');
  cluster.release(runId);

  expect((await temporal.result(flows.blockingPair, runId)).output).toMatchObject({ a: 'released' });
  expect(cluster.readEffects(runId, 'charge')).toHaveLength(1);
  const [first, second] = cluster.readEffects(runId, 'blocked');
  expect(second!.key).toBe(first!.key);
});

test('a worker that was blocked past its lease starts no further effect, and ends no span twice', async () => {
  const { runId, output } = await temporal.run(flows.freezes, 0, { lease });
  cluster.release(runId);
  await cluster.waitForEffect(runId, 'unblocked');
  const getHandlerSpans = async () =>
    (await cluster.getSpans(runId)).filter(({ name }) => name.startsWith('executor.process'));
  await expect.poll(getHandlerSpans, { timeout: 60_000 }).toHaveLength(2);

  expect([output, cluster.readEffects(runId, 'charge').length]).toEqual([1, 1]);
  expect(findTraceFaults(await cluster.getSpans(runId))).toEqual([]);
});

test('an effect that outlives its attempts is executed again only after its worker has died', async () => {
  const runId = await temporal.start(flows.hangs, 0, { lease });
  const { pid } = await cluster.waitForEffect(runId, 'charge');
  // These attempts take longer than the lease.
  await expect.poll(() => cluster.readEffects(runId, 'attempt').length, { timeout: 60_000 }).toBeGreaterThan(8);
  expect(cluster.readEffects(runId, 'charge')).toHaveLength(1);
  await cluster.stopWorker(pid, 'SIGKILL');
  expect((await temporal.result(flows.hangs, runId)).output).toBe('second charge');
});

test('state updates that were lost with their worker are recomputed, in order', async () => {
  const runId = await temporal.start(flows.updates, 0, { lease });
  const { pid } = await cluster.waitForEffect(runId, 'updated');
  const getCompletedActivities = async () =>
    (await cluster.getHistory(runId)).filter((event) => event.activityTaskCompletedEventAttributes);
  await expect.poll(getCompletedActivities, { timeout: 30_000 }).toHaveLength(3);
  await cluster.stopWorker(pid, 'SIGKILL');
  cluster.release(runId);

  expect((await temporal.result(flows.updates, runId)).output!.log).toEqual(['left', 'right']);
  expect(['updated', 'charge'].map((effectName) => cluster.readEffects(runId, effectName).length)).toEqual([2, 1]);
});

test('on SIGTERM a worker releases its handlers before the lease expires, and the traces stay complete', async () => {
  const [other, stopping] = cluster.getWorkerPids();
  await cluster.stopWorker(other!, 'SIGTERM');
  const runs = [flows.blocking, flows.blockingPair].map((flow) => ({ flow, runId: `handed-over-${flow.id}` }));
  for (const { flow, runId } of runs) {
    await temporal.start(flow, 0, { runId, lease: 3_600_000 });
    await cluster.waitForEffect(runId, 'blocked');
  }
  await Promise.all([cluster.stopWorker(stopping!, 'SIGTERM'), deploy()]);

  for (const { flow, runId } of runs) {
    cluster.release(runId);
    expect((await temporal.result(flow, runId)).status).toBe('completed');
    expect(cluster.readEffects(runId, 'charge')).toHaveLength(1);
    const spans = await cluster.getSpans(runId);
    expect(findTraceFaults(spans)).toEqual([]);
    expect(spans.filter(({ name }) => name === 'workflow.run')).toMatchObject([
      { attributes: { 'spanloom.outcome': 'completed' } },
    ]);
  }
});

test("with a store, an agent's conversation continues on any worker, and a paused one rejects new messages", async () => {
  await temporal.run(flows.chat, 'One', { sessionId: 'talk' });
  expect((await temporal.run(flows.chat, 'Two', { sessionId: 'talk' })).output).toBe('3 messages');

  const { runId, requests } = await temporal.run(flows.support, 'Refund it', { sessionId: 'case' });
  await expect(temporal.run(flows.support, 'Hello?', { sessionId: 'case' })).rejects.toMatchObject({
    code: 'conflict',
    runId,
    requests,
  });
});
