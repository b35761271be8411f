// A handler that runs again on Temporal observes what it observed before.
import { setTimeout as sleep } from 'node:timers/promises';
import { executor, forEach, from, isSpanloomError, join, memoryStore, stateKey, workflow } from '@spanloom/workflow';
import type { Context } from '@spanloom/workflow';
import { describe, expect, test } from 'vitest';
import { createHandlerWorkflow, rejectOnAbort } from '../../workflow/test/support/helpers.ts';
import { createAnswers } from '../../workflow/test/support/requests.ts';
import { getRejection, PLACEMENTS, useLocalWorker } from './support/local-worker.ts';

const deployment = useLocalWorker();
const { register, registerHandler } = deployment;

const BALANCE = stateKey('balance', 100);
const CART = stateKey<string[]>('cart', []);

/** Answers each request with `true`, one pause at a time. */
async function runToEnd(flow: any, input: unknown = 0) {
  let result = await deployment.temporal.run<unknown, unknown>(flow, input);
  while (result.status === 'paused')
    result = await deployment.temporal.resume(flow, result.runId, createAnswers(result, true));
  return result.output;
}

describe.for(PLACEMENTS)('a handler %s', (placement) => {
  describe.for(['pause', 'retry', 'failure'])('after a %s', (interruption) => {
    /** Returns a function that runs `handler` to its end, with one interruption. */
    function defineInterrupted(handler: (ctx: Context, interrupt: () => Promise<unknown>) => Promise<unknown>) {
      let attemptCount = 0;
      async function interrupt(ctx: Context) {
        if (interruption === 'pause') await ctx.request('continue');
        else if (attemptCount === 1) throw new Error('Interrupted');
      }
      const options = interruption === 'retry' ? { retry: { attempts: 2, delay: 0 } } : {};
      const flow = registerHandler(placement, (ctx) => (attemptCount++, handler(ctx, () => interrupt(ctx))), options);
      return async () => {
        const output =
          interruption === 'failure'
            ? (await deployment.temporal.resume(flow, (await getRejection(runToEnd(flow))).runId)).output
            : await runToEnd(flow);
        expect(attemptCount).toBe(2);
        return output;
      };
    }

    const payments: string[] = [];
    const pay = defineInterrupted(async (ctx, interrupt) => {
      const declined = Object.assign(new Error('Declined'), { code: 'card_declined' });
      const error = await ctx
        .once('card', () => payments.push('card') === 1 && Promise.reject(declined))
        .catch((e) => e);
      await ctx.once('bank', () => payments.push('bank'));
      await interrupt();
      return error.code;
    });
    test('a caught failure fails again, and is not executed', async () => {
      expect([await pay(), payments]).toEqual(['card_declined', ['card', 'bank']]);
    });

    const bookings: string[] = [];
    const book = defineInterrupted(async (ctx, interrupt) => {
      const booked = Promise.withResolvers<void>();
      const quotes = [ctx.once('slow', () => booked.promise.then(() => 'slow')), ctx.once('fast', () => 'fast')];
      const winner = await Promise.any(quotes);
      await ctx.once(`book ${winner}`, () => bookings.push(winner));
      booked.resolve();
      await Promise.all(quotes);
      await interrupt();
      return winner;
    });
    test('Promise.any has the same winner', async () => {
      expect([await book(), bookings]).toEqual(['fast', ['fast']]);
    });

    const invoices: number[] = [];
    const debit = executor('debit', (amount: number, ctx) => ctx.state.update(BALANCE, (balance) => balance - amount));
    const bill = defineInterrupted(async (ctx, interrupt) => {
      const balances: number[] = [];
      for (const amount of [10, 20, 30]) {
        await ctx.run(`debit ${amount}`, debit, amount);
        const balance = ctx.state.get(BALANCE);
        balances.push(balance);
        await ctx.once(`invoice ${amount} ${balance}`, () => invoices.push(balance));
      }
      await interrupt();
      return [...balances, ctx.state.get(BALANCE)];
    });
    test('a read that follows each child returns what it returned before', async () => {
      expect([await bill(), invoices]).toEqual([
        [90, 70, 40, 40],
        [90, 70, 40],
      ]);
    });

    const mutate = defineInterrupted(async (ctx, interrupt) => {
      const first = (await ctx.once('queue', () => ['a', 'b'])).shift();
      ctx.state.get(CART).push('tea');
      await ctx.once('effect', () => 0);
      await interrupt();
      return [first, ctx.state.get(CART)];
    });
    test('a change in place is not repeated', async () => {
      expect(await mutate()).toEqual(['a', ['tea']]);
    });
  });

  const charges: number[] = [];
  const chargeAll = registerHandler(placement, async (ctx) => {
    for (const amount of [10, 20]) await ctx.once('charge', () => charges.push(amount));
  });
  test('fails with duplicate_key at the second use of a key', async () => {
    expect([(await getRejection(runToEnd(chargeAll))).code, charges]).toEqual(['duplicate_key', [10]]);
  });

  const refundAll = registerHandler(placement, async (ctx) => {
    const answers: unknown[] = [];
    while (answers.length < 3) answers.push(await ctx.request('approve', 40));
    return answers;
  });
  test('makes a new request at each call with an equal key and payload', async () => {
    let result = await deployment.temporal.run(refundAll, 0);
    for (const answer of ['a', 'b', 'c'])
      result = await deployment.temporal.resume(refundAll, result.runId, createAnswers(result, answer));
    expect(result.output).toEqual(['a', 'b', 'c']);
  });

  const screen = registerHandler(placement, (ctx) =>
    Promise.all([ctx.request('approve'), ctx.once('fraud check', () => Promise.reject(new Error('Fraud')))]),
  );
  test('fails, and does not pause, if an effect beside its request fails', async () => {
    expect((await getRejection(runToEnd(screen))).cause).toMatchObject({ message: 'Fraud' });
  });

  const awaitOther = registerHandler(placement, (ctx) => {
    const store = memoryStore();
    const other = createHandlerWorkflow('other', (_, inner) => inner.once('cancel', () => store.cancel(inner.runId)));
    return other.run(ctx.runId, { store });
  });
  test('fails its run if a separate run that it awaits is cancelled', async () => {
    const { runId } = await getRejection(runToEnd(awaitOther));
    expect(await deployment.temporal.inspect(runId)).toMatchObject({ status: 'failed', error: { code: 'cancelled' } });
  });
});

describe('a step in which a handler fails', () => {
  function registerPair(left: (ctx: Context) => unknown, right: (ctx: Context) => unknown) {
    const start = executor('start', () => 0);
    const [a, b] = [executor('left', (_: number, ctx) => left(ctx)), executor('right', (_: number, ctx) => right(ctx))];
    const end = executor('end', (joined: { a: unknown; b: unknown }) => joined);
    const edges = [from(start).to(a, b), join({ a, b }).to(end)];
    return register(workflow(crypto.randomUUID(), { start, edges, output: end }));
  }

  const callCounts = { left: 0, right: 0 };
  const leftStarted = Promise.withResolvers<void>();
  const returnsLate = registerPair(
    (ctx) => (callCounts.left++, leftStarted.resolve(), rejectOnAbort(ctx.signal).catch(() => 'finished')),
    () => (callCounts.right++ > 0 ? 'fixed' : leftStarted.promise.then(() => Promise.reject(new Error('Broken')))),
  );
  test('keeps the result of a sibling that observes the abort and returns', async () => {
    const { runId } = await getRejection(runToEnd(returnsLate));
    expect((await deployment.temporal.resume(returnsLate, runId)).output).toEqual({ a: 'finished', b: 'fixed' });
    expect(callCounts.left).toBe(1);
  });

  const firstStarted = Promise.withResolvers<void>();
  const failsTwice = registerPair(
    (ctx) => (firstStarted.resolve(), rejectOnAbort(ctx.signal).catch(() => Promise.reject(new Error('Left')))),
    () => firstStarted.promise.then(() => Promise.reject(new Error('Right'))),
  );
  test('does not report the error that the abort caused in a sibling', async () => {
    expect((await getRejection(runToEnd(failsTwice))).executor).toBe('right');
  });

  const rightFailed = Promise.withResolvers<void>();
  const failsLater = registerPair(
    () => rightFailed.promise.then(() => sleep(200)).then(() => Promise.reject(new Error('Left'))),
    () => (rightFailed.resolve(), Promise.reject(new Error('Right'))),
  );
  test('reports the first in graph order of those that failed on their own', async () => {
    expect((await getRejection(runToEnd(failsLater))).executor).toBe('left');
  });
});

describe('an error that forEach has collected', () => {
  const item = executor(
    'item',
    (kind: string, ctx) =>
      kind === 'slow'
        ? rejectOnAbort(ctx.signal)
        : Promise.reject(Object.assign(new Error('No'), { details: { kind } })),
    { timeout: 50 },
  );
  const items = forEach(item, { onError: 'collect' });
  const check = executor('check', async (results: { error: any }[], ctx) => {
    await ctx.request('continue');
    return results.map(({ error }) => [isSpanloomError(error, 'timeout'), error.details]);
  });
  const flow = register(workflow('collects', { start: items, edges: [from(items).to(check)], output: check }));

  test('keeps its brand, code and fields across a pause', async () => {
    expect(await runToEnd(flow, ['slow', 'invalid'])).toEqual([
      [true, undefined],
      [false, { kind: 'invalid' }],
    ]);
  });
});
