import { temporalClient } from '@spanloom/temporal';
import { executor, RunError, workflow } from '@spanloom/workflow';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import * as flows from './support/flows.ts';
import { startCluster, type Cluster } from './support/cluster.ts';
import { getRejection } from './support/local-worker.ts';
import { findTraceFaults } from './support/trace-shape.ts';

let cluster: Cluster;
let temporal: Cluster['temporal'];

beforeAll(async () => {
  cluster = await startCluster();
  temporal = cluster.temporal;
  await Promise.all([cluster.addWorker({ CONTENT: 'full' }), cluster.addWorker({ CONTENT: 'full' })]);
});
afterAll(() => cluster.close());

async function getOutcomes(runId: string) {
  const spans = await cluster.getSpans(runId);
  expect(findTraceFaults(spans)).toEqual([]);
  return Object.fromEntries(spans.map(({ name, attributes }) => [name, attributes['spanloom.outcome']]));
}

/** Waits until the activity's first attempt has failed and its second is scheduled. */
async function waitForBackoff(runId: string) {
  await cluster.waitForEffect(runId, 'attempt');
  const getPendingActivities = async () =>
    (await cluster.client.workflow.getHandle(runId).describe()).raw.pendingActivities!;
  await expect
    .poll(async () => (await getPendingActivities()).map(({ attempt }) => attempt), { timeout: 30_000 })
    .toEqual([2]);
}

describe('answers', () => {
  test.each([flows.asks, flows.asksTwo])(
    'an invalid answer to $id is rejected, and the run stays paused',
    async (flow) => {
      const { runId, requests } = await temporal.run(flow, 0);
      const ids = requests!.map(({ id }) => id);
      await expect(temporal.resume(flow, runId, { unknown: true })).rejects.toMatchObject({ code: 'invalid_answer' });
      await expect(temporal.resume(flow, runId, { [ids[0]!]: 'yes' })).rejects.toMatchObject({
        code: 'invalid_answer',
      });
      expect(await temporal.inspect(runId)).toMatchObject({
        workflow: flow.id,
        status: 'paused',
        requests: expect.arrayContaining([...requests!]),
      });

      const result = await temporal.resume(flow, runId, Object.fromEntries(ids.map((id) => [id, true])));
      expect(result.status).toBe('completed');
      expect(await temporal.inspect(runId)).toMatchObject({ status: 'completed', requests: [], result });
      expect(findTraceFaults(await cluster.getSpans(runId))).toEqual([]);
    },
  );

  test('an answer is an update, and a deadline is a timer that needs no sweep', async () => {
    const early = await temporal.run(flows.expires, 600_000);
    expect((await temporal.resume(flows.expires, early.runId, { [early.requests![0]!.id]: 'yes' })).output).toBe('yes');
    const updates = (await cluster.getHistory(early.runId)).map(
      (event) => event.workflowExecutionUpdateAcceptedEventAttributes,
    );
    expect(updates.map((update) => update?.acceptedRequest?.input?.name)).toContain('spanloom.resume');

    const runId = await temporal.start(flows.expires, 2000);
    await cluster.waitForEffect(runId, 'expired');
    expect((await temporal.result(flows.expires, runId)).output).toBe('nobody answered');
    expect((await cluster.getHistory(runId)).some((event) => event.timerFiredEventAttributes)).toBe(true);
  });

  test('a run that is running, completed, of another workflow or missing cannot be resumed, nor can its id be reused', async () => {
    const runId = await temporal.start(flows.blocking, 0);
    await expect(temporal.resume(flows.blocking, runId)).rejects.toMatchObject({ code: 'conflict' });
    await expect(temporal.run(flows.blocking, 0, { runId })).rejects.toMatchObject({ code: 'conflict' });
    await expect(temporal.resume(flows.asks, runId)).rejects.toMatchObject({ code: 'run_not_found' });
    expect((await temporal.inspect(runId))!.status).toBe('running');
    cluster.release(runId);
    expect((await temporal.result(flows.blocking, runId)).output).toBe('released');

    await expect(temporal.resume(flows.blocking, runId)).rejects.toMatchObject({ code: 'conflict' });
    await expect(temporal.run(flows.blocking, 0, { runId })).rejects.toMatchObject({ code: 'conflict' });
    await expect(temporal.result(flows.asks, runId)).rejects.toMatchObject({ code: 'run_not_found' });
    await expect(temporal.resume(flows.blocking, 'missing')).rejects.toMatchObject({ code: 'run_not_found' });
    expect(await temporal.inspect('missing')).toBeUndefined();
    expect([await temporal.cancel(runId), await temporal.cancel('missing')]).toEqual([false, false]);
  });
});

describe('stopping', () => {
  test.each([flows.blocking, flows.blockingPair])(
    'cancel aborts the handler of $id, and ends the run permanently',
    async (flow) => {
      const runId = `cancel-${flow.id}`;
      const failure = getRejection(temporal.run(flow, 0, { runId }));
      await cluster.waitForEffect(runId, 'blocked');
      expect(await temporal.cancel(runId)).toBe(true);
      expect((await failure).code).toBe('cancelled');

      const handler = flow === flows.blocking ? 'blocking-step' : 'left';
      expect(await getOutcomes(runId)).toMatchObject({
        'workflow.run': 'cancelled',
        [`executor.process ${handler}`]: 'cancelled',
      });
      await expect
        .poll(async () => (await cluster.client.workflow.getHandle(runId).describe()).status.name)
        .toBe('CANCELLED');
      await expect(temporal.resume(flow, runId)).rejects.toMatchObject({ code: 'conflict' });
    },
  );

  test('a paused run can be cancelled', async () => {
    const { runId } = await temporal.run(flows.asks, 0);
    expect(await temporal.cancel(runId)).toBe(true);
    await expect.poll(() => temporal.inspect(runId)).toMatchObject({ status: 'cancelled', requests: [] });
  });

  test.each([flows.blocking, flows.blockingPair])(
    'an abort of $id rejects with its reason, and a resume repeats nothing',
    async (flow) => {
      const runId = `abort-${flow.id}`;
      const controller = new AbortController();
      const failure = getRejection(temporal.run(flow, 0, { runId, signal: controller.signal }));
      await cluster.waitForEffect(runId, 'blocked');
      controller.abort(new Error('The user left'));
      expect(await failure).toBe(controller.signal.reason);

      cluster.release(runId);
      expect((await temporal.resume(flow, runId)).status).toBe('completed');
      expect(cluster.readEffects(runId, 'charge')).toHaveLength(1);
      expect(cluster.readEffects(runId, 'sibling')).toHaveLength(flow === flows.blocking ? 0 : 1);
      expect(findTraceFaults(await cluster.getSpans(runId))).toEqual([]);
    },
  );

  test('a failure cancels the rest of its step, fails the Temporal workflow, and can be resumed', async () => {
    const runId = 'fails';
    const error = await getRejection(temporal.run(flows.failingSibling, 0, { runId }));
    expect(error).toBeInstanceOf(RunError);
    expect(error).toMatchObject({ code: 'executor_failed', executor: 'right', cause: expect.any(RangeError) });
    expect(await getOutcomes(runId)).toMatchObject({ 'workflow.run': 'failed', 'executor.process left': 'cancelled' });
    await expect
      .poll(async () => (await cluster.client.workflow.getHandle(runId).describe()).status.name)
      .toBe('FAILED');

    await expect(temporal.resume(flows.failingSibling, runId, { unknown: 1 })).rejects.toMatchObject({
      code: 'invalid_answer',
    });
    cluster.release(runId);
    expect((await temporal.resume(flows.failingSibling, runId)).output).toMatchObject({ a: 'released' });
    expect(cluster.readEffects(runId, 'charge')).toHaveLength(1);
  });
});

describe('retries', () => {
  test("a retry is Temporal's second attempt at one activity, and keeps its effects", async () => {
    const { runId, output } = await temporal.run(flows.retries, 0);
    expect(output).toBe('second attempt');
    const attempts = (await cluster.getHistory(runId)).flatMap(
      (event) => event.activityTaskStartedEventAttributes?.attempt ?? [],
    );
    expect(attempts).toEqual([1, 2]);
    expect(cluster.readEffects(runId, 'charge')).toHaveLength(1);
  });

  test.each([flows.backsOff, flows.backsOffPair])(
    'an abort between the attempts of $id loses no effect and no span',
    async (flow) => {
      const runId = flow.id;
      const controller = new AbortController();
      const failure = getRejection(temporal.run(flow, 0, { runId, signal: controller.signal }));
      await waitForBackoff(runId);
      controller.abort();
      await failure;
      const handler = flow === flows.backsOff ? 'backs-off-step' : 'left';
      expect(await getOutcomes(runId)).toMatchObject({
        'workflow.run': 'cancelled',
        [`executor.process ${handler}`]: 'cancelled',
      });

      expect((await temporal.resume(flow, runId)).status).toBe('completed');
      expect(cluster.readEffects(runId, 'charge')).toHaveLength(1);
    },
  );
});

describe('payloads', () => {
  test('an oversized input or answer is rejected immediately', async () => {
    const huge = 'x'.repeat(2_000_000);
    await expect(temporal.run(flows.asks, huge)).rejects.toMatchObject({ code: 'payload_too_large' });
    const { runId, requests } = await temporal.run(flows.expires, 600_000);
    await expect(temporal.resume(flows.expires, runId, { [requests![0]!.id]: huge })).rejects.toMatchObject({
      code: 'payload_too_large',
    });
    expect((await temporal.inspect(runId))!.status).toBe('paused');
  });

  test('the error for an unsavable value names its path', async () => {
    const error = await getRejection(temporal.run(flows.unsavable, 0));
    expect(error).toMatchObject({
      code: 'unsavable_value',
      executor: 'left',
      message: expect.stringContaining('.callback'),
    });
  });

  test('the context is created on the worker, and does not appear in the history', async () => {
    const { runId, output } = await temporal.run(flows.readsContext, 0, { userId: 'user-7' });
    expect(output).toEqual([20, 'user-7']);
    const history = JSON.stringify(await cluster.getHistory(runId), (_, value) => value).replace(
      /"data":"([^"]*)"/g,
      (_, data: string) => atob(data),
    );
    expect(history).toContain('user-7');
    expect(history).not.toContain('hunter2');
  });
});

describe('content', () => {
  async function getContentKeys(content?: 'hidden') {
    const { runId, requests } = await temporal.run(flows.asksTwo, 'from the customer', { content });
    await temporal.resume(flows.asksTwo, runId, Object.fromEntries(requests!.map(({ id }) => [id, true])));
    const spans = await cluster.getSpans(runId);
    const keys = spans.flatMap(({ name, attributes }) => Object.keys(attributes).map((key) => `${name}: ${key}`));
    return new Set(keys.filter((key) => /(input|output|content)$/.test(key)));
  }

  test('a span that was transferred between workers keeps its content', async () => {
    expect([...(await getContentKeys())]).toEqual(
      expect.arrayContaining([
        'workflow.run: spanloom.workflow.input',
        'workflow.run: spanloom.workflow.output',
        'executor.process left: executor.output',
      ]),
    );
  });

  test("a run's content limit applies on every worker, and after a resume", async () => {
    expect(await getContentKeys('hidden')).toEqual(new Set());
  });
});

describe('workers', () => {
  test('forEach items are distributed over the workers, within their concurrency', async () => {
    const measurements = (await temporal.run(flows.distributedItems, Array(48).fill(100))).output!;
    expect(new Set(measurements.map(({ pid }) => pid))).toEqual(new Set(cluster.getWorkerPids()));
    const concurrencies = measurements.map(
      (measurement) =>
        measurements.filter(
          ({ startTime, endTime }) => startTime <= measurement.startTime && measurement.startTime < endTime,
        ).length,
    );
    expect(Math.max(...concurrencies)).toBeLessThanOrEqual(6);
  });

  test('a budget is enforced across forEach items', async () => {
    const { usage } = await temporal.run(flows.chatBatch, ['hello']);
    const budget = { tokens: 2 * usage.totalTokens };
    const error = await getRejection(temporal.run(flows.chatBatch, Array(5).fill('hello'), { budget }));
    expect(error.code).toBe('budget_exceeded');
    expect((await cluster.getSpans(error.runId)).filter(({ name }) => name.startsWith('chat '))).toHaveLength(2);
  });

  test('without a store, a session id only labels the run', async () => {
    await temporal.run(flows.chat, 'One', { sessionId: 's' });
    expect((await temporal.run(flows.chat, 'Two', { sessionId: 's' })).output).toBe('1 messages');
  });

  test("the caller's span is the parent of a run, and a link of its resume, which also names who answered", async () => {
    const [first, second] = ['1', '2'].map((digit) => ({
      traceId: digit.repeat(32),
      spanId: digit.repeat(16),
      traceFlags: 1,
    }));
    const { runId, traceId, requests } = await temporal.run(flows.asks, 0, { parent: first });
    await temporal.resume(flows.asks, runId, { [requests![0]!.id]: true }, { parent: second, answeredBy: 'cleo' });
    const runs = (await cluster.getSpans(runId))
      .filter(({ name }) => name === 'workflow.run')
      .sort((a, b) => Number(a.start - b.start));
    expect(traceId).toBe(first!.traceId);
    expect(runs).toMatchObject([
      { parentSpanId: first!.spanId },
      {
        parentSpanId: runs[0]!.spanId,
        links: [{ spanId: second!.spanId }],
        attributes: { 'spanloom.request.answered_by': 'cleo' },
      },
    ]);
  });

  test('an unregistered workflow, or a worker option that is passed to the client, is rejected', async () => {
    const step = executor('step', () => 1);
    const unregistered = workflow('unregistered', { start: step, output: step });
    await expect(temporal.run(unregistered, 0, { runId: 'unregistered', lease: 1000 })).rejects.toMatchObject({
      code: 'unknown_workflow',
    });
    // The activity is retried first, because another worker might have the workflow.
    const attemptNumbers = (await cluster.getHistory('unregistered')).flatMap(
      (event) => event.activityTaskStartedEventAttributes?.attempt ?? [],
    );
    expect(attemptNumbers[0]).toBeGreaterThanOrEqual(9);
    await expect(temporal.run(flows.asks, 0, { context: {} } as never)).rejects.toThrow(
      '"context" for "asks": expected no value: pass it to temporalWorker()',
    );
    expect(() => temporalClient({} as never)).toThrow('a Client from @temporalio/client');
  });
});
