// The function of a `once` reads and writes the state, and does not run on replay.
import { setTimeout as sleep } from 'node:timers/promises';
import { executor, forEach, from, join, stateKey, workflow, type Context } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { createHandlerWorkflow, TIMEOUT_MS, useFakeTimeouts } from '../support/helpers.ts';
import { INTERRUPTIONS, runInterrupted } from '../support/interruptions.ts';
import { MemoryScheduler } from '../support/memory-scheduler.ts';
import { createAnswers } from '../support/requests.ts';
import { crashAfterWrites, createTestStore } from '../support/stores.ts';

const LOG = stateKey<string[]>('log', []);
const append = (ctx: Context, item: string) => ctx.state.update(LOG, (items) => [...items, item]);

const WRITERS: Record<string, (ctx: Context, item: string) => unknown> = {
  update: append,
  set: (ctx, item) => ctx.state.set(LOG, [...ctx.state.get(LOG), item]),
  'nested once': (ctx, item) => ctx.once(`inner ${item}`, () => append(ctx, item)),
  'nested child': (ctx, item) =>
    ctx.run(
      `child ${item}`,
      executor('child', (_, inner) => append(inner, item)),
      0,
    ),
};

describe.for(Object.entries(WRITERS))('a write by %s', ([, write]) => {
  test.for(INTERRUPTIONS)('keeps its order among the writes of the handler after a %s', async (interruption) => {
    const effect = vi.fn(write);
    const output = await runInterrupted(interruption, async (ctx, interrupt) => {
      append(ctx, 'a');
      await ctx.once('first', () => effect(ctx, 'b'));
      append(ctx, 'c');
      await Promise.all(['d', 'e'].map((item) => ctx.once(item, () => effect(ctx, item))));
      await interrupt();
      append(ctx, 'f');
      return ctx.state.get(LOG).join('');
    });
    expect([output, effect.mock.calls.length]).toEqual(['abcdef', 3]);
  });

  test.for(INTERRUPTIONS)('before a caught failure remains after a %s', async (interruption) => {
    const output = await runInterrupted(interruption, async (ctx, interrupt) => {
      async function writeAndFail() {
        await write(ctx, 'a');
        throw new Error('Declined');
      }
      await ctx.once('card', writeAndFail).catch(() => ctx.once('bank', () => append(ctx, 'b')));
      await interrupt();
      return ctx.state.get(LOG).join('');
    });
    expect(output).toBe('ab');
  });
});

describe.for(INTERRUPTIONS)('after a %s', (interruption) => {
  test("a function that reads a key leaves the handler's changes in place to the handler", async () => {
    const output = await runInterrupted(interruption, async (ctx, interrupt) => {
      const items = ctx.state.get(LOG);
      const reading = ctx.once('read', () => sleep(1).then(() => ctx.state.get(LOG).length));
      items.push('a');
      await reading;
      await interrupt();
      items.push('b');
      return ctx.state.get(LOG);
    });
    expect(output).toEqual(['a', 'b']);
  });

  test('the write of an unfinished function counts once, although a concurrent one was recorded', async () => {
    const output = await runInterrupted(interruption, async (ctx, interrupt) => {
      const [hasWritten, isRecorded] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
      async function writeAndWait() {
        await sleep(1);
        append(ctx, 'a');
        hasWritten.resolve();
        await isRecorded.promise;
        await interrupt();
      }
      const finishing = ctx.once('b', () => hasWritten.promise.then(() => append(ctx, 'b')));
      await Promise.all([ctx.once('a', writeAndWait), finishing.then(isRecorded.resolve)]);
      return ctx.state.get(LOG).toSorted();
    });
    expect(output).toEqual(['a', 'b']);
  });
});

test('an effect is not repeated if its update throws', async () => {
  const pay = vi.fn((ctx: Context) => ctx.state.update('missing', (items: any) => [...items]));
  async function handle(_: unknown, ctx: Context) {
    await ctx.once('pay', () => pay(ctx));
    throw new Error('Declined');
  }
  const flow = createHandlerWorkflow('w', handle, { retry: { attempts: 3, delay: 0 } });
  await expect(flow.run(0, { store: createTestStore() })).rejects.toThrow('Declined');
  expect(pay).toHaveBeenCalledTimes(1);
});

test('a function that outlives its attempt runs once, and its write remains', async () => {
  const expireTimeouts = useFakeTimeouts();
  const charged = Promise.withResolvers<void>();
  const charge = vi.fn(async (ctx: Context) => {
    setImmediate(expireTimeouts);
    await charged.promise;
    append(ctx, 'charged');
  });
  async function pay(_: unknown, ctx: Context) {
    if (charge.mock.calls.length > 0) setImmediate(() => charged.resolve());
    await ctx.once('charge', () => charge(ctx));
    return ctx.state.get(LOG);
  }
  const flow = createHandlerWorkflow('w', pay, { timeout: TIMEOUT_MS, retry: { attempts: 2, delay: 0 } });
  expect((await flow.run(0, { store: createTestStore() })).output).toEqual(['charged']);
  expect(charge).toHaveBeenCalledTimes(1);
});

test('a read inside the function does not make a read after the pause stale', async () => {
  const start = executor('start', () => 0);
  const reader = executor('reader', async (_: number, ctx) => {
    await ctx.once('read', () => ctx.state.get(LOG));
    await ctx.request('continue');
    return ctx.state.get(LOG);
  });
  const writer = executor('writer', (_: number, ctx) => append(ctx, 'new'));
  const flow = workflow('w', { start, edges: [from(start).to(reader, writer)], output: reader });
  const store = createTestStore();
  const answers = createAnswers(await flow.run(0, { store, runId: 'r' }), true);
  expect((await flow.resume('r', answers, { store })).output).toEqual(['new']);
});

describe('updates of concurrent items and tasks combine', () => {
  const MAX = stateKey('max', 0);
  const SUM = stateKey('sum', 0);
  const measure = executor('measure', async (size: number, ctx) => {
    await ctx.once('measure', () => {
      ctx.state.update(MAX, (max) => Math.max(max, size));
      ctx.state.update(SUM, (sum) => sum + size);
    });
    return await ctx.once('next', () => size);
  });
  const [start, items] = [executor('start', () => [3, 9, 5]), forEach(measure)];
  const sibling = executor('sibling', (_: unknown, ctx) => (ctx.state.update(SUM, (sum) => sum + 100), 0));
  const report = executor('report', (_: unknown, ctx) => [ctx.state.get(MAX), ctx.state.get(SUM)]);
  const edges = [from(start).to(items, sibling), join({ items, sibling }).to(report)];
  const flow = workflow('w', { start, edges, output: report });

  test('after a crash at any write', async () => {
    for (let writeCount = 1, hasCrashed = true; hasCrashed; writeCount++) {
      const store = createTestStore();
      const crashing = crashAfterWrites(writeCount, store);
      const result = await flow.run(0, { store: crashing.store, runId: 'r' }).catch(() => undefined);
      hasCrashed = crashing.hasFailed;
      const { output } = result ?? (await flow.resume('r', undefined, { store }));
      expect({ writeCount, output }).toEqual({ writeCount, output: [9, 117] });
    }
  });

  test('under a scheduler', async () => {
    expect((await new MemoryScheduler(flow).run(0)).output).toEqual([9, 117]);
  });
});

test('a read inside the function does not keep the earlier change of a child that fails', async () => {
  const child = executor('child', async (_: number, ctx) => {
    ctx.state.get(LOG).push('discarded');
    await ctx.once('read', () => ctx.state.get(LOG).length);
    throw new Error('Declined');
  });
  const flow = createHandlerWorkflow('w', (_, ctx) => ctx.run('child', child, 0).catch(() => ctx.state.get(LOG)));
  expect((await flow.run(0, { store: createTestStore() })).output).toEqual([]);
});

describe('an update whose function is gone', () => {
  const TOTAL = stateKey('total', 0.5);

  /** The second of three items is retried after its effect, or after the failure of that effect. */
  function createBatch(combine: (total: number, size: number) => number, effectFails: boolean) {
    const check = vi.fn().mockRejectedValueOnce(new Error('Interrupted'));
    const effect = vi.fn((ctx: Context, size: number) => {
      ctx.state.update(TOTAL, (total) => combine(total, size));
      if (effectFails) throw new Error('Declined');
    });
    async function measure(size: number, ctx: Context) {
      await ctx.once('measure', () => effect(ctx, size)).catch(() => ctx.once('fallback', () => 0));
      return size === 2 && (await check());
    }
    const items = forEach(executor('measure', measure, { retry: { attempts: 2, delay: 0 } }));
    const report = executor('report', (_: unknown, ctx) => [ctx.state.get(TOTAL), effect.mock.calls.length]);
    return workflow('w', { start: items, edges: [from(items).to(report)], output: report });
  }

  const RUNNERS = {
    'under a scheduler': (combine: any) => new MemoryScheduler(createBatch(combine, false)).run([1, 2, 4]),
    'after its effect failed': (combine: any) => createBatch(combine, true).run([1, 2, 4]),
  };

  test.for(Object.entries(RUNNERS))('adds to a sum, and conflicts on a maximum: %s', async ([, run]) => {
    expect((await run((total: number, size: number) => total + size)).output).toEqual([7.5, 3]);
    await expect(run(Math.max)).rejects.toMatchObject({ code: 'state_conflict' });
  });
});
