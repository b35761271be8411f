// Effects and children that are still running when their attempt is abandoned.
import { executor, from, workflow, type Context } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { createHandlerWorkflow, TIMEOUT_MS, useFakeTimeouts } from '../support/helpers.ts';
import { createTestStore, dumpStore, interceptWrites, overrideBackend } from '../support/stores.ts';

describe.for(['once', 'run'])('a ctx.%s that outlives the grace period after a sibling fails', (method) => {
  async function failDuringCharge() {
    const [store, expireTimeouts] = [createTestStore(), useFakeTimeouts()];
    const [started, charged] = [Promise.withResolvers<void>(), Promise.withResolvers<string>()];
    const charge = vi.fn(() => (started.resolve(), charged.promise));
    const payAttempts = vi.fn((_: number, ctx: Context) =>
      method === 'once' ? ctx.once('charge', charge) : ctx.run('charge', executor('charge', charge), 0),
    );
    const checkStock = vi
      .fn(async (_: number) => {})
      .mockImplementationOnce(async () => {
        await started.promise;
        setImmediate(expireTimeouts);
        throw new Error('Out of stock');
      });
    const [start, pay] = [executor('start', () => 0), executor('pay', payAttempts)];
    const flow = workflow('w', { start, edges: [from(start).to(pay, executor('stock', checkStock))], output: pay });
    await expect(flow.run(0, { store, runId: 'r' })).rejects.toThrow('Out of stock');
    return { flow, store, charge, charged, payAttempts };
  }

  test('is recorded when it ends, for a resume in another process', async () => {
    const { flow, store, charge, charged } = await failDuringCharge();
    charged.resolve('receipt');
    await vi.waitFor(async () => expect(await dumpStore(store)).toContain('receipt'));
    expect((await store.inspect('r'))!.status).toBe('failed');
    expect((await flow.resume('r', undefined, { store: overrideBackend(store, {}) })).output).toBe('receipt');
    expect(charge).toHaveBeenCalledTimes(1);
  });

  test('is awaited by a resume in the same process', async () => {
    const { flow, store, charge, charged, payAttempts } = await failDuringCharge();
    payAttempts.mockImplementationOnce((input, ctx) => {
      setImmediate(() => charged.resolve('receipt'));
      return payAttempts(input, ctx);
    });
    expect((await flow.resume('r', undefined, { store })).output).toBe('receipt');
    expect(charge).toHaveBeenCalledTimes(1);
  });

  test('does not make a concurrent resume fail with a conflict', async () => {
    const { flow, store, charge, charged } = await failDuringCharge();
    let recorded: Promise<unknown> | undefined;
    const slowStore = interceptWrites(store, async () => {
      charged.resolve('receipt');
      await (recorded ??= vi.waitUntil(async () => (await dumpStore(store)).includes('receipt')));
    });
    expect((await flow.resume('r', undefined, { store: slowStore })).output).toBe('receipt');
    expect(charge).toHaveBeenCalledTimes(1);
  });
});

describe('a retry after a timeout', () => {
  async function runWithSlowEffect(endSlowEffect: (slow: PromiseWithResolvers<string>) => void) {
    const [store, expireTimeouts, slow] = [createTestStore(), useFakeTimeouts(), Promise.withResolvers<string>()];
    const events: string[] = [];
    const charge = vi.fn(async () => (events.push('second call'), 'second'));
    charge.mockImplementationOnce(
      () => (setImmediate(expireTimeouts), slow.promise.finally(() => events.push('first ended'))),
    );
    let attemptCount = 0;
    const handler = (_: unknown, ctx: Context) => {
      // The second attempt also times out while it waits.
      if (++attemptCount > 1) setImmediate(attemptCount === 2 ? expireTimeouts : () => endSlowEffect(slow));
      return ctx.once('charge', charge);
    };
    const flow = createHandlerWorkflow('w', handler, { timeout: TIMEOUT_MS, retry: { attempts: 3, delay: 0 } });
    return { output: (await flow.run(0, { store, lease: 100 * TIMEOUT_MS })).output, events };
  }

  test('waits for the effect in flight, and takes its result', async () => {
    expect(await runWithSlowEffect(({ resolve }) => resolve('first'))).toEqual({
      output: 'first',
      events: ['first ended'],
    });
  });

  test('executes the effect again only after the one in flight has failed', async () => {
    expect(await runWithSlowEffect(({ reject }) => reject(new Error('Reset')))).toEqual({
      output: 'second',
      events: ['first ended', 'second call'],
    });
  });
});
