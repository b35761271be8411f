// What a handler observes of failures, order and keys when it runs again.
import { executor, forEach, from, isSpanloomError, join, workflow, type Context } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { createHandlerWorkflow } from '../support/helpers.ts';
import { INTERRUPTIONS, runInterrupted } from '../support/interruptions.ts';
import { createAnswers, getPayloads } from '../support/requests.ts';
import { createTestStore } from '../support/stores.ts';

/** Returns an effect that throws `error` the first time, and afterwards succeeds. */
const failOnce = (error: unknown = new Error('Declined')) => vi.fn(async () => 'paid').mockRejectedValueOnce(error);

describe.for(INTERRUPTIONS)('after a %s', (interruption) => {
  test.for(['once', 'run'])('a caught failure of ctx.%s fails again, and is not executed', async (method) => {
    const [card, bank] = [failOnce(), vi.fn(() => 'bank')];
    const payByCard = (ctx: Context) =>
      method === 'once' ? ctx.once('card', card) : ctx.run('card', executor('card', card), 0);
    const output = await runInterrupted(interruption, async (ctx, interrupt) => {
      const paidBy = await payByCard(ctx).catch(() => ctx.once('bank', bank));
      await interrupt();
      return paidBy;
    });
    expect([output, card.mock.calls.length, bank.mock.calls.length]).toEqual(['bank', 1, 1]);
  });

  test('calling a key again after its failure is a new execution, and both calls are replayed', async () => {
    const card = failOnce();
    const output = await runInterrupted(interruption, async (ctx, interrupt) => {
      const outcomes = [await ctx.once('card', card).catch((error) => error.message), await ctx.once('card', card)];
      await interrupt();
      return outcomes;
    });
    expect([output, card.mock.calls.length]).toEqual([['Declined', 'paid'], 2]);
  });

  test('a replayed error keeps its name, code, cause, fields and brand', async () => {
    const cause = new RangeError('Limit');
    const card = failOnce(
      Object.assign(new Error('Declined', { cause }), { name: 'CardError', code: 51, details: { left: [1] } }),
    );
    const slow = executor('slow', () => new Promise(() => {}), { timeout: 1 });
    const output = await runInterrupted(interruption, async (ctx, interrupt) => {
      const { name, message, code, details, cause: inner } = await ctx.once('card', card).catch((error) => error);
      const timeout = await ctx
        .once('child', () => workflow('w', { start: slow, output: slow }).run(0))
        .catch((error) => error);
      await ctx.once('next', () => 0);
      await interrupt();
      return [name, message, code, details, inner instanceof RangeError, isSpanloomError(timeout, 'timeout')];
    });
    expect(output).toEqual(['CardError', 'Declined', 51, { left: [1] }, true, true]);
  });

  test('Promise.any has the same winner', async () => {
    const book = vi.fn((_: string) => 'booked');
    const slowQuote = Promise.withResolvers<string>();
    const output = await runInterrupted(interruption, async (ctx, interrupt) => {
      const quotes = [ctx.once('first', () => slowQuote.promise), ctx.once('second', () => 'second')];
      const winner = await Promise.any(quotes);
      slowQuote.resolve('first');
      await Promise.all([...quotes, ctx.once(`book ${winner}`, () => book(winner))]);
      await interrupt();
      return winner;
    });
    expect([output, book.mock.calls]).toEqual(['second', [['second']]]);
  });

  test('a changed path does not wait for a recorded operation that it no longer starts', async () => {
    let attemptCount = 0;
    const output = await runInterrupted(interruption, async (ctx, interrupt) => {
      if (++attemptCount === 1) await ctx.once('removed', () => 0);
      const kept = await ctx.once('kept', () => attemptCount);
      await interrupt();
      return kept;
    });
    expect(output).toBe(1);
  });
});

describe('the failure that ended an attempt', () => {
  test.for([
    ['as it is', (error: unknown) => error],
    ['as a cause', (cause: unknown) => new Error('Payment failed', { cause })],
  ] as const)('is executed again if it was thrown %s, also after a compensating effect', async ([, wrap]) => {
    const [store, card, undo] = [createTestStore(), failOnce(), vi.fn()];
    const flow = createHandlerWorkflow('w', async (_, ctx) => {
      try {
        return await ctx.once('card', card);
      } catch (error) {
        await ctx.once('undo', undo);
        throw wrap(error);
      }
    });
    await expect(flow.run(0, { store, runId: 'r' })).rejects.toMatchObject({ code: 'executor_failed' });
    expect((await flow.resume('r', undefined, { store })).output).toBe('paid');
    expect(undo).toHaveBeenCalledTimes(1);
  });

  test('is executed again with the other rejections of its Promise.all, also after a clean-up', async () => {
    const [store, first, second] = [createTestStore(), failOnce(), failOnce()];
    const flow = createHandlerWorkflow('w', async (_, ctx) => {
      try {
        return await Promise.all([ctx.once('first', first), ctx.once('second', second)]);
      } finally {
        await ctx.once('unlock', () => 0);
        await ctx.once('audit', () => 0);
      }
    });
    await expect(flow.run(0, { store, runId: 'r' })).rejects.toThrow('Declined');
    expect((await flow.resume('r', undefined, { store })).output).toEqual(['paid', 'paid']);
  });

  test('does not cause a concurrent failure that was handled to be executed again', async () => {
    const [store, email, card] = [createTestStore(), failOnce(), failOnce()];
    const flow = createHandlerWorkflow('w', async (_, ctx) => {
      const sent = ctx.once('email', email);
      const paidBy = await ctx.once('card', card).catch(() => ctx.once('bank', () => 'bank'));
      return [await sent, paidBy];
    });
    await expect(flow.run(0, { store, runId: 'r' })).rejects.toThrow('Declined');
    expect((await flow.resume('r', undefined, { store })).output).toEqual(['paid', 'bank']);
  });

  test('stays recorded if a replay throws it', async () => {
    const [store, card] = [createTestStore(), failOnce()];
    const flow = createHandlerWorkflow('w', async (_, ctx) => {
      const error = await ctx.once('card', card).catch((caught) => caught);
      await ctx.request('give up?');
      throw error;
    });
    const paused = await flow.run(0, { store, runId: 'r' });
    await expect(flow.resume('r', createAnswers(paused, true), { store })).rejects.toThrow('Declined');
    await expect(flow.resume('r', undefined, { store })).rejects.toThrow('Declined');
    expect(card).toHaveBeenCalledTimes(1);
  });
});

test('a replayed error has its class if the store has a codec for it', async () => {
  class CardError extends Error {}
  const codec = { is: (value: unknown) => value instanceof CardError, encode: () => 0, decode: () => new CardError() };
  const store = createTestStore({ codecs: { CardError: codec } });
  const flow = createHandlerWorkflow('w', async (_, ctx) => {
    const error = await ctx.once('card', () => Promise.reject(new CardError())).catch((caught) => caught);
    await ctx.request('ok');
    return error instanceof CardError;
  });
  const paused = await flow.run(0, { store, runId: 'r' });
  expect((await flow.resume('r', createAnswers(paused, true), { store })).output).toBe(true);
});

test('an error that forEach collected is the same after a pause', async () => {
  const store = createTestStore();
  const failing = (index: number) =>
    index === 0 ? new Promise(() => {}) : Promise.reject(Object.assign(new Error('No'), { details: { a: 1 } }));
  const batch = forEach(executor('item', failing, { timeout: 20 }), { onError: 'collect' });
  const check = executor('check', async ([slow, rejected]: any[], ctx) => {
    await ctx.request('ok');
    return [isSpanloomError(slow.error, 'timeout'), rejected.error.details];
  });
  const flow = workflow('w', { start: batch, edges: [from(batch).to(check)], output: check });
  const paused = await flow.run([0, 1], { store, runId: 'r' });
  expect((await flow.resume('r', createAnswers(paused, true), { store })).output).toEqual([true, { a: 1 }]);
});

describe('a key', () => {
  const echo = executor('echo', (amount: number) => amount);

  test.for([
    ['once', (ctx: Context, charge: () => void) => ctx.once('charge', charge)],
    ['run', (ctx: Context, charge: () => void) => ctx.run('charge', echo, (charge(), 10))],
  ] as const)('of ctx.%s cannot be used again after it has succeeded, or while it is in flight', async ([, call]) => {
    const results: unknown[] = [];
    const flow = createHandlerWorkflow('w', async (isConcurrent, ctx) => {
      const first = call(ctx, () => {});
      if (!isConcurrent) await first;
      results.push(await call(ctx, () => {}).catch((error) => error.code));
    });
    for (const store of [undefined, createTestStore()])
      for (const isConcurrent of [false, true]) await flow.run(isConcurrent, { store });
    expect(results).toEqual(Array(4).fill('duplicate_key'));
  });

  test('of a request may be repeated with an equal payload, and each call is a new request', async () => {
    const [store, refund] = [createTestStore(), vi.fn()];
    const flow = createHandlerWorkflow('w', async (_, ctx) => {
      for (const index of [0, 1, 2])
        if (await ctx.request('ok', 40)) await ctx.once(`refund ${index}`, () => refund(index));
      return 'done';
    });
    const ids = new Set<string>();
    let result = await flow.run(0, { store, runId: 'r' });
    for (const answer of [true, false, true]) {
      expect(getPayloads(result)).toEqual([40]);
      ids.add(result.requests![0]!.id);
      result = await flow.resume('r', createAnswers(result, answer), { store });
    }
    expect([result.output, ids.size, refund.mock.calls]).toEqual(['done', 3, [[0], [2]]]);
  });
});

describe('a pause', () => {
  test.for(['once', 'run'])('is outranked by a concurrent failure in ctx.%s, and nobody is asked', async (method) => {
    const store = createTestStore();
    const detectFraud = () => new Promise((_, reject) => setImmediate(() => reject(new Error('Fraud'))));
    const flow = createHandlerWorkflow('w', (_, ctx) =>
      Promise.all([
        ctx.request('ok'),
        method === 'once' ? ctx.once('check', detectFraud) : ctx.run('check', executor('c', detectFraud), 0),
      ]),
    );
    await expect(flow.run(0, { store, runId: 'r' })).rejects.toThrow('Fraud');
    expect(await store.inspect('r')).toMatchObject({ status: 'failed', requests: [] });
  });

  const ask = executor('ask', (_: number, ctx) => ctx.request('ok'));

  test.for<[string, (ctx: Context) => Promise<unknown>]>([
    ['a request in an effect', (ctx) => ctx.once('outer', () => ctx.request('ok').catch(() => 'swallowed'))],
    ['a child in an effect', (ctx) => ctx.once('outer', () => ctx.run('inner', ask, 0))],
    [
      "a child's use of its caller's ctx",
      (ctx) =>
        ctx.run(
          'outer',
          executor('child', () => ctx.request('ok')),
          0,
        ),
    ],
  ])('does not wait for the operation that contains it: %s', async ([, handle]) => {
    const [store, flow] = [createTestStore(), createHandlerWorkflow('w', (_, ctx) => handle(ctx))];
    const paused = await flow.run(0, { store, runId: 'r' });
    expect((await flow.resume('r', createAnswers(paused, 'yes'), { store })).output).toBe('yes');
  });

  test('is not delivered for a request that lost a race, once the handler has returned', async () => {
    const store = createTestStore();
    const flow = createHandlerWorkflow('w', (_, ctx) => Promise.any([ctx.request('ann'), ctx.request('bob')]));
    const { requests } = await flow.run(0, { store, runId: 'r' });
    expect((await flow.resume('r', { [requests![1]!.id]: 'bob' }, { store })).output).toBe('bob');
  });

  test('waits for the other operations, and for those that they lead to', async () => {
    const [store, effects] = [createTestStore(), [] as string[]];
    const flow = createHandlerWorkflow('w', (_, ctx) => {
      const runEffect = (key: string) => ctx.once(key, () => effects.push(key));
      return Promise.all([ctx.request('ok'), runEffect('a').then(() => runEffect('b'))]);
    });
    expect([(await flow.run(0, { store })).status, effects]).toEqual(['paused', ['a', 'b']]);
  });
});

describe('a sibling fails', () => {
  function createStep(first: (_: unknown, ctx: Context) => unknown, second: (_: unknown, ctx: Context) => unknown) {
    const [start, a, b] = [executor('start', () => 0), executor('a', first), executor('b', second)];
    const end = executor('end', (joined: unknown) => joined);
    return workflow('w', { start, edges: [from(start).to(a, b), join({ a, b }).to(end)], output: end });
  }

  test('and a handler that observes the abort and returns has finished', async () => {
    const store = createTestStore();
    const finishing = vi.fn(
      (_, { signal }: Context) => new Promise((resolve) => signal.addEventListener('abort', () => resolve('a'))),
    );
    const flow = createStep(finishing, failOnce());
    await expect(flow.run(0, { store, runId: 'r' })).rejects.toThrow('Declined');
    expect((await flow.resume('r', undefined, { store })).output).toEqual({ a: 'a', b: 'paid' });
    expect(finishing).toHaveBeenCalledTimes(1);
  });

  test('and a handler that catches the abort of its effect has not finished', async () => {
    const store = createTestStore();
    let callCount = 0;
    const fetchPrice = ({ signal }: Context) =>
      ++callCount > 1
        ? 'price'
        : new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    const flow = createStep((_, ctx) => ctx.once('price', () => fetchPrice(ctx)).catch(() => 'fallback'), failOnce());
    await expect(flow.run(0, { store, runId: 'r' })).rejects.toThrow('Declined');
    expect((await flow.resume('r', undefined, { store })).output).toEqual({ a: 'price', b: 'paid' });
  });

  test("and the run's error is the first in graph order of those that failed on their own", async () => {
    const failLater = () => new Promise((_, reject) => setImmediate(() => reject(new Error('First'))));
    const flow = createStep(
      (_, ctx) => ctx.once('own', failLater),
      () => Promise.reject(new Error('Second')),
    );
    await expect(flow.run(0, { store: createTestStore() })).rejects.toMatchObject({
      executor: 'a',
      cause: { message: 'First' },
    });
  });
});
