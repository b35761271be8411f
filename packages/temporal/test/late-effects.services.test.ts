// An effect that ignores the abort signal, and so outlives its attempt and its activity.
import { executor, from, join, workflow } from '@spanloom/workflow';
import { describe, expect, test } from 'vitest';
import { getRejection, PLACEMENTS, useLocalWorker } from './support/local-worker.ts';

const deployment = useLocalWorker();

/** Its first execution ends when the test settles `outcome`, and later ones end at once. */
function createSlowCharge() {
  const charge = {
    callCount: 0,
    started: Promise.withResolvers<void>(),
    outcome: Promise.withResolvers<string>(),
    execute: () => (charge.started.resolve(), ++charge.callCount === 1 ? charge.outcome.promise : 'second receipt'),
  };
  return charge;
}

describe.for(PLACEMENTS)('in a handler %s that times out and is retried', (placement) => {
  function defineRetried() {
    const charge = createSlowCharge();
    const attempts: string[] = [];
    const flow = deployment.registerHandler(
      placement,
      (ctx) => (attempts.push(ctx.runId), ctx.once('charge', charge.execute)),
      { timeout: 300, retry: { attempts: Infinity, delay: 0 } },
    );
    async function startThirdAttempt() {
      const runId = await deployment.temporal.start(flow, 0);
      await expect.poll(() => attempts.length).toBeGreaterThanOrEqual(3);
      expect(charge.callCount).toBe(1);
      return runId;
    }
    return { charge, flow, startThirdAttempt };
  }

  const succeeding = defineRetried();
  test('later attempts wait for it, and take its result', async () => {
    const { charge, flow, startThirdAttempt } = succeeding;
    const runId = await startThirdAttempt();
    // Larger than a payload.
    charge.outcome.resolve('x'.repeat(2_500_000));
    expect((await deployment.temporal.result(flow, runId)).output).toHaveLength(2_500_000);
    expect(charge.callCount).toBe(1);
  });

  const failing = defineRetried();
  test('it is executed again only after it has failed', async () => {
    const { charge, flow, startThirdAttempt } = failing;
    const runId = await startThirdAttempt();
    charge.outcome.reject(new Error('Declined'));
    expect((await deployment.temporal.result(flow, runId)).output).toBe('second receipt');
    expect(charge.callCount).toBe(2);
  });
});

describe.for(['before', 'after'])('that ends %s the resume of a run that its sibling failed', (order) => {
  const charge = createSlowCharge();
  const callCounts = { pay: 0, check: 0 };
  const start = executor('start', () => 0);
  const pay = executor('pay', (_: number, ctx) => (callCounts.pay++, ctx.once('charge', charge.execute)));
  const check = executor('check', async (_: number) => {
    await charge.started.promise;
    return ++callCounts.check > 1 || Promise.reject(new Error('Broken'));
  });
  const end = executor('end', (joined: { pay: string; check: boolean }) => joined.pay);
  const edges = [from(start).to(pay, check), join({ pay, check }).to(end)];
  const flow = deployment.register(workflow(`ends-${order}`, { start, edges, output: end }));

  test.concurrent('is recorded, and runs once', async ({ expect }) => {
    const { runId } = await getRejection(deployment.temporal.run(flow, 0));
    if (order === 'before') charge.outcome.resolve('first receipt');
    const resumed = deployment.temporal.resume(flow, runId);
    await expect.poll(() => callCounts.pay).toBe(2);
    charge.outcome.resolve('first receipt');
    expect([(await resumed).output, charge.callCount]).toEqual(['first receipt', 1]);
  });
});
