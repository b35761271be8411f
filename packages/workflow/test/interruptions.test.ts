import { recordingSink } from '@spanloom/testing';
import { executor, from, workflow, type Context } from '@spanloom/workflow';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { createHandlerWorkflow, createIdentityExecutor, TIMEOUT_MS, useFakeTimeouts } from './support/helpers.ts';

const neverSettle = () => new Promise<never>(() => {});
const [identity, hanging] = [createIdentityExecutor('identity'), executor('hanging', neverSettle)];

async function* yieldForever() {
  for (;;) yield 1;
}

test.each([
  ['a generator that an async handler returns', async () => yieldForever()],
  [
    'a child that the handler left running',
    (n: number, ctx: Context) => Promise.race([ctx.run('a', identity, n), ctx.run('b', hanging, n)]),
  ],
  [
    'a loop of children',
    async (n: number, ctx: Context) => {
      for (;;) await ctx.run(String(n++), identity, n);
    },
  ],
  [
    'a loop of effects',
    async (n: number, ctx: Context) => {
      for (;;) await ctx.once(String(n++), () => 1);
    },
  ],
])('a timeout interrupts %s', async (_, handler) => {
  await expect(createHandlerWorkflow('w', handler, { timeout: 10 }).run(1)).rejects.toMatchObject({ code: 'timeout' });
});

test('an abort does not wait for a schema or a retry condition', async () => {
  const pendingSchema = executor('checked', (n) => n, { input: z.number().refine(neverSettle) });
  const pendingRetryCondition = createHandlerWorkflow('w', () => Promise.reject(new Error('No')), {
    retry: { attempts: 2, when: neverSettle },
  });
  for (const flow of [workflow('w', { start: pendingSchema, output: pendingSchema }), pendingRetryCondition]) {
    await expect(flow.run(1, { signal: AbortSignal.timeout(10) })).rejects.toMatchObject({ name: 'TimeoutError' });
  }
});

test('a child that failed in its first step accepts the input of the next call', async () => {
  const check = createHandlerWorkflow('check', (n) => (n > 1 ? n : Promise.reject(new Error('Stale'))));
  let token = 0;
  const retrying = createHandlerWorkflow('w', (_, ctx) => ctx.run('check', check, ++token), {
    retry: { attempts: 2, delay: 0 },
  });
  expect((await retrying.run(1)).output).toBe(2);
});

test('a child that completed a step keeps its progress, so a different input under its key is rejected', async () => {
  const failing = executor('failing', (_: number) => Promise.reject(new Error('No')));
  const child = workflow('child', { start: identity, edges: [from(identity).to(failing)], output: failing });
  const reusesKey = createHandlerWorkflow('w', (_, ctx) => ctx.run('k', child, 1).catch(() => ctx.run('k', child, 2)));
  await expect(reusesKey.run(1)).rejects.toMatchObject({ code: 'duplicate_key' });
});

test('an effect that completes after its attempt timed out provides the result of the next attempt', async () => {
  const expireTimeout = useFakeTimeouts();
  const firstEffect = Promise.withResolvers<string>();
  const effect = vi.fn(() => (expireTimeout(), firstEffect.promise));
  let attemptCount = 0;
  const payment = createHandlerWorkflow(
    'w',
    (_, ctx) => {
      if (++attemptCount === 2) setImmediate(() => firstEffect.resolve('first'));
      return ctx.once('pay', effect);
    },
    { timeout: TIMEOUT_MS, retry: { attempts: 2, delay: 0 } },
  );
  expect((await payment.run(1)).output).toBe('first');
  expect([attemptCount, effect.mock.calls.length]).toEqual([2, 1]);
});

test('ctx.log accepts an Error, and works after the handler has returned', async () => {
  const telemetry = recordingSink();
  const { output: log } = await createHandlerWorkflow('w', (_, ctx) => ctx.log).run(1, { telemetry });
  (log as Context['log']).error(new Error('Late') as never);
  expect(telemetry.named('executor.process')[0]!.events).toMatchObject([{ name: 'Late', level: 'error' }]);
});
