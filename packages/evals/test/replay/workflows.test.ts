import { setTimeout as sleep } from 'node:timers/promises';
import { replayRun } from '@spanloom/evals';
import { executor, forEach, from, memoryStore, stateKey, workflow, type Context } from '@spanloom/workflow';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import {
  createDelay,
  createParameters,
  delayPatterns,
  graphSeeds,
} from '../../../workflow/test/support/arbitraries.ts';
import { createProgramWorkflow, generateProgram, Service } from '../../../workflow/test/support/handler-programs.ts';
import { advanceClock, createHandlerWorkflow } from '../../../workflow/test/support/helpers.ts';
import { createAnswer, createRandomGraph, FIRST_TOKEN } from '../../../workflow/test/support/random-graph.ts';
import { crashAfterWrites } from '../../../workflow/test/support/stores.ts';
import { MATCHED, plantChange, readRecording, recordRun } from './support.ts';

test('a random graph with parallel work, pauses and failures replays as matched with no effect, and a planted change is found', async () => {
  const statuses = new Set<string>();
  await fc.assert(
    fc.asyncProperty(graphSeeds, delayPatterns, async (seed, pattern) => {
      const options = { failures: true, pauses: true };
      const flow = createRandomGraph(seed, { ...options, delay: createDelay(pattern) });
      const recording = await recordRun(flow, FIRST_TOKEN, { answer: createAnswer });
      statuses.add(recording.status);
      const onEffect = vi.fn();
      expect(await replayRun(createRandomGraph(seed, { ...options, onEffect }), recording)).toMatchObject(MATCHED);
      expect(onEffect).not.toHaveBeenCalled();
      const planted = plantChange(recording, seed);
      if (!planted) return;
      const { divergence } = await replayRun(createRandomGraph(seed, { ...options, onEffect }), planted.recording);
      expect([divergence, onEffect.mock.calls]).toMatchObject([planted.divergence, []]);
    }),
    createParameters(60),
  );
  expect([...statuses]).toEqual(expect.arrayContaining(['completed', 'failed']));
});

test('a random handler program replays as matched, also if its run crashed and was resumed', async () => {
  await fc.assert(
    fc.asyncProperty(graphSeeds, fc.integer({ min: 1, max: 12 }), async (seed, writeCount) => {
      // A recording has the change that an effect's update made, and some generated updates depend on other items.
      const program = generateProgram(seed, { hasRequests: true, hasConcurrency: true, hasStateInEffects: false });
      const [store, service] = [memoryStore(), new Service()];
      const flow = createProgramWorkflow(program, { service, hasSibling: true });
      await service.completeInOrder(async () => {
        await recordRun(flow, 0, { store: crashAfterWrites(writeCount, store).store });
        for (
          let run = (await store.inspect('recorded'))!;
          run.status !== 'completed';
          run = (await store.inspect('recorded'))!
        ) {
          await flow.resume('recorded', run.requests[0] && { [run.requests[0].id]: 1 }, { store });
        }
      });
      const unused = new Service();
      const replay = await replayRun(
        createProgramWorkflow(program, { service: unused, hasSibling: true }),
        await readRecording(store, 'recorded'),
      );
      expect([replay.divergence, unused.calls]).toEqual([undefined, []]);
    }),
    createParameters(40),
  );
});

describe('a change', () => {
  const createOrders = (handle: (amount: number, ctx: Context) => unknown) => {
    const [start, batch] = [
      executor('start', (amounts: number[]) => amounts),
      forEach(executor('pay', handle), { id: 'batch' }),
    ];
    return workflow('orders', { start, edges: [from(start).to(batch)], output: batch });
  };
  const pay = async (amount: number, ctx: Context) => {
    const fee = await ctx.once('fee', () => 1);
    await ctx.request('approve', { total: amount + fee });
    return await ctx.once('charge', () => `Charged ${amount + fee}`);
  };
  const path = ['orders', 'batch', 'pay'];

  test.for<[string, (amount: number, ctx: Context) => unknown, object]>([
    [
      'a new effect',
      (amount, ctx) => ctx.once('audit', () => 0).then(() => pay(amount, ctx)),
      { kind: 'effect', path, actual: 'audit' },
    ],
    [
      'a removed effect',
      async (amount, ctx) => (await ctx.request('approve', { total: amount + 1 }), ctx.once('charge', () => 0)),
      { kind: 'effect', path, expected: 'fee', actual: undefined },
    ],
    [
      'a new request',
      (amount, ctx) => pay(amount, ctx).then(() => ctx.request('rate')),
      { kind: 'request', path, expected: undefined, actual: { key: 'rate' } },
    ],
    [
      "a request's payload",
      (amount, ctx) => pay(amount * 2, ctx),
      { kind: 'request', path, message: expect.stringMatching(/at payload.total:\n- recorded: 11\n\+ actual: {3}21$/) },
    ],
    [
      'the output',
      (amount, ctx) => pay(amount, ctx).then((text) => `${text}!`),
      {
        kind: 'output',
        path: ['orders'],
        expected: ['Charged 11', 'Charged 21'],
        actual: ['Charged 11!', 'Charged 21!'],
      },
    ],
    [
      'a new failure',
      () => Promise.reject(new Error('Bug')),
      { kind: 'output', path: ['orders', 'batch', 'pay[0]'], actual: { status: 'failed', error: { message: 'Bug' } } },
    ],
  ])('is reported at its path: %s', async ([, changed, divergence]) => {
    const recording = await recordRun(createOrders(pay), [10, 20]);
    expect(await replayRun(createOrders(changed), recording)).toMatchObject({ status: 'diverged', divergence });
  });

  test('of the graph that adds a pure step, or lowers the concurrency, still matches', async () => {
    const item = executor('item', (delay: number, ctx) => ctx.once('wait', () => sleep(delay, delay)));
    const createFlow = (concurrency: number, hasExtraStep: boolean) => {
      const [start, extra] = [
        executor('start', (delays: number[]) => delays),
        executor('extra', (delays: number[]) => delays),
      ];
      const batch = forEach(item, { concurrency });
      const edges = hasExtraStep ? [from(start).to(extra), from(extra).to(batch)] : [from(start).to(batch)];
      return workflow('w', { start, edges, output: batch });
    };
    const recording = await recordRun(createFlow(8, false), [30, 15, 0]);
    expect(await replayRun(createFlow(1, true), recording)).toMatchObject({
      ...MATCHED,
      result: { output: [30, 15, 0] },
    });
  });

  test("forks the run with 'after-divergence', and the fork can pause and be resumed", async () => {
    const recording = await recordRun(createOrders(pay), [10]);
    const [store, effects] = [memoryStore(), [] as string[]];
    const changed = createOrders(async (amount, ctx) => {
      await ctx.once('fee', () => effects.push('fee'));
      await ctx.once('audit', () => effects.push('audit'));
      await ctx.request('approve', { total: amount + 1 });
      return await ctx.once('charge', () => (effects.push('charge'), 'Charged again'));
    });
    const { divergence, result } = await replayRun(changed, recording, { live: 'after-divergence', store });
    expect([divergence?.actual, result?.status, effects]).toEqual(['audit', 'paused', ['audit']]);
    expect((await changed.resume('recorded', { [result!.requests![0]!.id]: true }, { store })).output).toEqual([
      'Charged again',
    ]);
  });
});

describe('a recorded run that', () => {
  test('failed replays the same error, and one that was then resumed replays to its end', async () => {
    const store = memoryStore();
    const card = vi
      .fn(async () => 'paid')
      .mockRejectedValueOnce(Object.assign(new Error('Declined'), { code: 'card' }));
    const flow = createHandlerWorkflow('w', (_, ctx) => ctx.once('card', card));
    const failed = await recordRun(flow, 0, { store });
    await flow.resume('recorded', undefined, { store });
    expect(await replayRun(flow, failed)).toMatchObject({
      ...MATCHED,
      error: { name: 'RunError', cause: { code: 'card' } },
    });
    expect(await replayRun(flow, await readRecording(store, 'recorded'))).toMatchObject({
      ...MATCHED,
      result: { output: 'paid' },
    });
    expect(card).toHaveBeenCalledTimes(2);
  });

  test('failed while a parallel item was ahead replays that item’s effects before the failure', async () => {
    const { promise: isAhead, resolve } = Promise.withResolvers<void>();
    const batch = forEach(
      executor('item', async (isFailing: boolean, { once }) => {
        if (isFailing) throw await isAhead.then(() => new Error('Bug'));
        for (const key of ['a', 'b', 'c']) await once(key, () => key);
        resolve();
      }),
    );
    const flow = workflow('w', { start: batch, output: batch });
    expect(await replayRun(flow, await recordRun(flow, [true, false]))).toMatchObject({
      ...MATCHED,
      error: { cause: { message: 'Bug' } },
    });
  });

  test('failed before a parallel item made its request, or failed too, replays the same failure', async () => {
    const createFlow = (isRecording: boolean) => {
      const item = executor('item', async (mode: string, { once, request, signal }) => {
        if (mode === 'first') throw new Error(await once('message', () => 'First'));
        if (isRecording) await sleep(60_000, undefined, { signal });
        if (mode === 'second') throw new Error('Second');
        await request('confirm');
      });
      const batch = forEach(item);
      return workflow('w', { start: batch, output: batch });
    };
    expect(
      await replayRun(createFlow(false), await recordRun(createFlow(true), ['second', 'request', 'first'])),
    ).toMatchObject({
      ...MATCHED,
      error: { cause: { message: 'First' } },
    });
  });

  test('timed out and was retried replays without waiting for the timeout or the delay', async () => {
    const createFlow = (milliseconds: number) => {
      let attemptCount = 0;
      const handler = (_: unknown, { once, signal }: Context) =>
        once('fetch', () => (attemptCount++ === 0 ? sleep(60_000, 'late', { signal }) : 'in time'));
      return createHandlerWorkflow('w', handler, {
        timeout: milliseconds,
        retry: { attempts: 5, delay: milliseconds },
      });
    };
    const recording = await recordRun(createFlow(50), 0);
    expect(await replayRun(createFlow(3_600_000), recording)).toMatchObject({
      ...MATCHED,
      result: { output: 'in time' },
    });
  });

  test('had one request answered and one expire replays both, long after their deadline', async () => {
    const store = memoryStore();
    const flow = createHandlerWorkflow('w', async (_, ctx) => {
      const deadline = new Date(await ctx.once('deadline', () => Date.now() + 60_000));
      return [
        await ctx.request('a', 0, { deadline }),
        await ctx.request('b', 0, { deadline }).catch((error) => error.code),
      ];
    });
    const { requests } = await flow.run(0, { store, runId: 'r', record: true });
    await flow.resume('r', { [requests![0]!.id]: 'yes' }, { store });
    advanceClock(120_000);
    await flow.sweep({ store });
    expect(await replayRun(flow, await readRecording(store, 'r'))).toMatchObject({
      ...MATCHED,
      result: { output: ['yes', 'deadline_passed'] },
    });
  });

  test('was aborted, is paused or was cancelled replays as far as it went', async () => {
    const [store, controller] = [memoryStore(), new AbortController()];
    const flow = createHandlerWorkflow('w', async (mode, ctx) => {
      await ctx.once('first', () => 1);
      if (mode === 'pause') return await ctx.request('ok');
      return await ctx.once('second', () => (controller.abort(), ctx.signal.throwIfAborted()));
    });
    const aborted = await recordRun(flow, 'abort', { store, signal: controller.signal });
    expect([aborted.status, await replayRun(flow, aborted)]).toMatchObject([
      'aborted',
      { ...MATCHED, result: undefined },
    ]);
    await flow.run('pause', { store, runId: 'paused', record: true });
    await store.cancel('paused');
    expect(await replayRun(flow, await readRecording(store, 'paused'))).toMatchObject({
      ...MATCHED,
      result: { status: 'paused' },
    });
  });

  test("was a turn of a session starts from that session's state, under its ids", async () => {
    const [store, total] = [memoryStore(), stateKey('total', 0n)];
    const flow = createHandlerWorkflow('w', (amount, { state, runId, sessionId, userId, context }) => {
      state.update(total, (sum) => sum + amount);
      return [state.get(total), runId, sessionId, userId, Object.keys(context)];
    });
    const session = flow.session({ store, sessionId: 's', userId: 'ann', record: true, context: { token: 'secret' } });
    await session.invoke(5n);
    await session.invoke(7n, { runId: 'second' });
    const recording = await readRecording(store, 'second');
    expect(JSON.stringify(recording)).not.toContain('secret');
    expect(await replayRun(flow, recording, { context: { token: 'test' } })).toMatchObject({
      ...MATCHED,
      result: { output: [12n, 'second', 's', 'ann', ['token']] },
    });
  });
});

test('a recording that is missing, damaged, newer or of another workflow is rejected with the cause', async () => {
  const flow = createHandlerWorkflow('w', () => 1);
  const recording = await recordRun(flow, 0);
  const getCode = (...args: Parameters<typeof replayRun>) => replayRun(...args).catch((error) => error.code);
  expect([
    await getCode(flow, undefined),
    await getCode(flow, { ...recording, entries: [] }),
    await getCode(flow, { ...recording, format: 2 }),
    await getCode(
      createHandlerWorkflow('other', () => 1),
      recording,
    ),
    await getCode(flow, recording, { live: true as never }),
  ]).toEqual(['invalid_recording', 'invalid_recording', 'unsupported_format', 'invalid_recording', 'invalid_option']);
});

test('concurrent tasks of one executor keep their positions when a crashed run is resumed', async () => {
  const start = executor('start', (_: number) => 0);
  const [a, b] = [executor('a', (_: number) => 'a'), executor('b', (_: number) => 'b')];
  const work = executor('work', async (item: string, ctx) => {
    await ctx.once('first', () => item);
    return await ctx.once('second', () => `${item}!`);
  });
  const flow = workflow('fan', {
    start,
    edges: [from(start).to(a), from(start).to(b), from(a).to(work), from(b).to(work)],
    output: work,
  });
  for (let writeCount = 1, hasCrashed = true; hasCrashed; writeCount++) {
    const store = memoryStore();
    const faulty = crashAfterWrites(writeCount, store);
    await flow.run(0, { store: faulty.store, runId: 'run', record: true }).catch(() => {});
    hasCrashed = faulty.hasFailed;
    if (hasCrashed) await flow.resume('run', {}, { store });
    expect(await replayRun(flow, await readRecording(store, 'run'))).toMatchObject(MATCHED);
  }
});

test('what the function of a once writes to the state is replayed, also after a pause', async () => {
  const [LOG, LAST] = [stateKey<string[]>('log', []), stateKey('last', '')];
  const save = vi.fn((ctx: Context, item: string) => {
    ctx.state.update(LOG, (items) => [...items, item]);
    ctx.state.set(LAST, item);
  });
  const flow = createHandlerWorkflow('w', async (_, ctx) => {
    ctx.state.get(LOG).push('start');
    await Promise.all(['a', 'b'].map((item) => ctx.once(item, () => save(ctx, item))));
    await ctx.once('c', () => (save(ctx, 'c'), Promise.reject(new Error('Declined')))).catch(() => {});
    await ctx.request('continue');
    return [ctx.state.get(LOG), ctx.state.get(LAST)];
  });
  const replay = await replayRun(flow, await recordRun(flow, 0));
  expect(replay).toMatchObject({ ...MATCHED, result: { output: [['start', 'a', 'b', 'c'], 'c'] } });
  expect(save).toHaveBeenCalledTimes(3);
});
