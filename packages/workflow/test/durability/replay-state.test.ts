// What a handler observes of the state and of recorded values when it runs again.
import { executor, forEach, from, join, stateKey, workflow, type Context } from '@spanloom/workflow';
import { describe, expect, test } from 'vitest';
import { createHandlerWorkflow } from '../support/helpers.ts';
import { INTERRUPTIONS, runInterrupted } from '../support/interruptions.ts';
import { Money, MONEY_CODECS } from '../support/money.ts';
import { createAnswers } from '../support/requests.ts';
import { createTestStore, dumpStore } from '../support/stores.ts';

const BALANCE = stateKey('balance', 100);
const CART = stateKey<string[]>('cart', []);

describe.for(INTERRUPTIONS)('after a %s', (interruption) => {
  test('a read that follows each child returns what it returned before', async () => {
    const invoices: string[] = [];
    const debit = executor('debit', (amount: number, ctx) => ctx.state.update(BALANCE, (balance) => balance - amount));
    const output = await runInterrupted(interruption, async (ctx, interrupt) => {
      const balances: number[] = [];
      for (const amount of [10, 20, 30]) {
        await ctx.run(`debit ${amount}`, debit, amount);
        const balance = ctx.state.get(BALANCE);
        balances.push(balance);
        await ctx.once(`invoice ${amount} ${balance}`, () => invoices.push(`${amount}: ${balance}`));
      }
      await interrupt();
      return [...balances, ctx.state.get(BALANCE)];
    });
    expect([output, invoices]).toEqual([
      [90, 70, 40, 40],
      ['10: 90', '20: 70', '30: 40'],
    ]);
  });

  test("a recorded update remains if its caller's set is discarded with a failed caller", async () => {
    const output = await runInterrupted(interruption, async (ctx, interrupt) => {
      const add = executor('add', (_: number, inner) => inner.state.update(CART, (items) => [...items, 'tea']));
      const replace = executor('replace', async (_: number, inner) => {
        await inner.run('add', add, 0);
        inner.state.set(CART, ['coffee']);
      });
      const order = executor('order', async (_: number, inner) => {
        await inner.run('replace', replace, 0);
        throw new Error('Declined');
      });
      await ctx.run('order', order, 0).catch(() => ctx.once('notify', () => 0));
      const before = ctx.state.get(CART);
      await ctx.once('effect', () => 0);
      await interrupt();
      return [before, ctx.state.get(CART)];
    });
    expect(output).toEqual([['tea'], ['tea']]);
  });

  test('changing a result, or a value of the state, in place is not repeated', async () => {
    const list = executor('list', () => ['x', 'y']);
    const output = await runInterrupted(interruption, async (ctx, interrupt) => {
      const taken = [(await ctx.once('queue', () => ['a', 'b'])).shift(), (await ctx.run('list', list, 0)).shift()];
      ctx.state.get(CART).push('tea');
      await ctx.once('effect', () => 0);
      await interrupt();
      return [taken, ctx.state.get(CART)];
    });
    expect(output).toEqual([['a', 'x'], ['tea']]);
  });

  test('a random initial value is the same', async () => {
    const [key, values] = [stateKey('token', () => crypto.randomUUID()), new Set<string>()];
    await runInterrupted(interruption, async (ctx, interrupt) => {
      values.add(ctx.state.get(key));
      await ctx.once('send', () => 0);
      await interrupt();
    });
    expect(values.size).toBe(1);
  });
});

describe('another handler changes a key during a pause', () => {
  async function runBesideDeposit(handler: (ctx: Context) => unknown) {
    const store = createTestStore();
    const [start, later] = [executor('start', () => 0), executor('later', () => 0)];
    const main = executor('main', async (_: number, ctx) => (await handler(ctx)) ?? null);
    const deposit = executor('deposit', (_: number, ctx) => (ctx.state.update(BALANCE, (balance) => balance + 50), 0));
    const end = executor('end', (joined: { main: unknown; deposit: number }, ctx) => [
      joined.main,
      ctx.state.get(BALANCE),
    ]);
    const edges = [from(start).to(main, later), from(later).to(deposit), join({ main, deposit }).to(end)];
    const flow = workflow('w', { start, edges, output: end });
    const paused = await flow.run(0, { store, runId: 'r' });
    return (await flow.resume('r', createAnswers(paused, true), { store })).output;
  }

  async function readAndPause(ctx: Context) {
    const balance = ctx.state.get(BALANCE);
    await ctx.once('statement', () => balance);
    await ctx.request('ok');
    return balance;
  }

  test('a read that an effect followed is replayed, and a later read is current', async () => {
    const output = await runBesideDeposit(async (ctx) => [await readAndPause(ctx), ctx.state.get(BALANCE)]);
    expect(output).toEqual([[100, 150], 150]);
  });

  test('a read that only the request followed is current', async () => {
    const output = await runBesideDeposit(async (ctx) => [ctx.state.get(BALANCE), await ctx.request('ok')][0]);
    expect(output).toEqual([150, 150]);
  });

  test('a set after the replayed read is a conflict, also in a child that had finished', async () => {
    const conflict = { code: 'state_conflict', message: expect.stringContaining('"balance"') };
    await expect(
      runBesideDeposit(async (ctx) => ctx.state.set(BALANCE, (await readAndPause(ctx)) - 10)),
    ).rejects.toMatchObject(conflict);
    const debit = executor('debit', (_: number, ctx) => ctx.state.set(BALANCE, ctx.state.get(BALANCE) - 10));
    await expect(
      runBesideDeposit((ctx) => ctx.run('debit', debit, 0).then(() => ctx.request('ok'))),
    ).rejects.toMatchObject(conflict);
  });

  test('an update, or a set after a new read, keeps both changes', async () => {
    const afterPause = (write: (ctx: Context) => void) =>
      runBesideDeposit((ctx) => readAndPause(ctx).then(() => write(ctx)));
    expect(await afterPause(({ state }) => state.update(BALANCE, (balance) => balance - 10))).toEqual([null, 140]);
    expect(await afterPause(({ state }) => state.set(BALANCE, state.get(BALANCE) - 10))).toEqual([null, 140]);
  });
});

test('a read is not replayed if a migration has changed its key', async () => {
  const store = createTestStore();
  const step = executor('step', async (_: number, ctx) => {
    const balance = ctx.state.get(BALANCE);
    await ctx.once('statement', () => 0);
    await ctx.request('ok');
    return balance;
  });
  const flow = workflow('w', { start: step, output: step });
  const paused = await flow.run(0, { store, runId: 'r' });
  const migrate = ({ state }: { state: Map<string, unknown> }) => void state.set('balance', { cents: 10_000 });
  expect((await flow.resume('r', createAnswers(paused, true), { store, migrate })).output).toEqual({ cents: 10_000 });
});

test('a value that many paused items have read is stored once', async () => {
  const [store, config] = [createTestStore(), stateKey('config', { text: 'A long configuration' })];
  const item = executor('item', async (_: number, ctx) => {
    await ctx.once(
      'effect',
      (
        (text) => () =>
          text.length
      )(ctx.state.get(config).text),
    );
    return await ctx.request('ok');
  });
  const batch = forEach(item);
  await workflow('w', { start: batch, output: batch }).run([1, 2, 3, 4, 5], { store });
  // Once in the state, and once for the reads.
  expect((await dumpStore(store)).match(/A long configuration/g)).toHaveLength(2);
});

test('an instance with private fields is compared by its codec', async () => {
  const prices = stateKey('prices', () => [new Money(100)]);
  const halve = executor('halve', (_: number, { state }) =>
    state.update(prices, (all) => all.map(({ cents }) => new Money(cents / 2))),
  );
  for (const store of [undefined, createTestStore({ codecs: MONEY_CODECS })]) {
    const seen: number[] = [];
    async function handle(_: unknown, ctx: Context) {
      await ctx.run('halve', halve, 0);
      if (seen.push(ctx.state.get(prices)[0]!.cents) === 1) throw new Error('Again');
    }
    await createHandlerWorkflow('w', handle, { retry: { attempts: 2, delay: 0 } }).run(0, { store });
    expect(seen).toEqual([50, 50]);
  }
});

test('many items that only read a large value come to share one frozen copy', async () => {
  const table = stateKey('table', new Map(Array.from({ length: 5000 }, (_, index) => [index, { index }])));
  const copies = new Set<Map<number, object>>();
  const batch = forEach(executor('item', (_: number, { state }) => copies.add(state.get(table)).size));
  await workflow('w', { start: batch, output: batch }).run(Array(200).fill(0), { store: createTestStore() });
  expect(copies.size).toBeLessThan(40);
  expect(() => [...copies].at(-1)!.set(0, {})).toThrow('state.update');
});

test('a handler with retry gets the very message that was sent', async () => {
  const message = { id: 1 };
  const flow = createHandlerWorkflow('w', (received) => received === message, { retry: { attempts: 2 } });
  expect((await flow.run(message)).output).toBe(true);
});

test('a retry gets the message as it was sent', async () => {
  const taken: unknown[] = [];
  const flow = createHandlerWorkflow(
    'w',
    (queue: string[]) => (taken.push(queue.shift()) === 1 ? Promise.reject(new Error('No')) : 0),
    {
      retry: { attempts: 2, delay: 0 },
    },
  );
  await flow.run(['a', 'b'], { store: createTestStore() });
  expect(taken).toEqual(['a', 'a']);
});
