import { recordingSink } from '@spanloom/testing';
import { executor, forEach, from, memoryStore, stateKey, workflow, type Context } from '@spanloom/workflow';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { createParameters, graphSeeds } from './support/arbitraries.ts';
import { createHandlerWorkflow, createIdentityExecutor } from './support/helpers.ts';
import { MemoryScheduler } from './support/memory-scheduler.ts';
import { createAnswer, createRandomGraph, FIRST_TOKEN } from './support/random-graph.ts';
import { createAnswers } from './support/requests.ts';

/** Answers every request until the run ends, and returns each stop. */
async function runToEnd(start: () => Promise<any>, resume: (answers: any) => Promise<any>) {
  const stops: unknown[] = [];
  try {
    for (let result = await start(); ; result = await resume(createAnswers(result, createAnswer))) {
      stops.push({
        status: result.status,
        outputs: result.outputs,
        dropped: result.dropped,
        requests: result.requests?.map(({ id, payload }: any) => ({ id, payload })),
      });
      if (result.status !== 'paused') return stops;
    }
  } catch (error: any) {
    return [...stops, { code: error.code, message: error.message }];
  }
}

function runInProcess(seed: number, options: object) {
  const [flow, store] = [createRandomGraph(seed, options), memoryStore()];
  return runToEnd(
    () => flow.run(FIRST_TOKEN, { store, runId: 'run' }),
    (answers) => flow.resume('run', answers, { store }),
  );
}

test('a random graph has the same results, requests and effects as in one process, and ends every span', async () => {
  await fc.assert(
    fc.asyncProperty(graphSeeds, async (seed) => {
      const [expectedKeys, keys, telemetry] = [[] as string[], [] as string[], recordingSink()];
      const expected = await runInProcess(seed, {
        failures: true,
        pauses: true,
        onEffect: (key) => expectedKeys.push(key),
      });
      const flow = createRandomGraph(seed, { failures: true, pauses: true, onEffect: (key) => keys.push(key) });
      const scheduler = new MemoryScheduler(flow, { telemetry });
      expect(
        await runToEnd(
          () => scheduler.run(FIRST_TOKEN),
          (answers) => scheduler.resume(answers),
        ),
      ).toEqual(expected);
      expect(telemetry.faults()).toEqual([]);
      // How far the siblings of a failed executor get depends on where they run.
      if ('code' in (expected.at(-1) as object)) return;
      expect(keys.sort()).toEqual(expectedKeys.sort());
    }),
    createParameters(120),
  );
});

test('a worker that loses its activity at any checkpoint changes no result, and repeats no recorded effect', async () => {
  let lossCount = 0;
  await fc.assert(
    fc.asyncProperty(graphSeeds, fc.integer({ min: 3, max: 9 }), async (seed, interval) => {
      const recordedKeys = new Set<string>();
      const onEffect = (key: string) => expect(recordedKeys).not.toContain(key);
      const flow = createRandomGraph(seed, { pauses: true, onEffect, onRecorded: (key) => recordedKeys.add(key) });
      let checkpointCount = 0;
      function beforeCheckpoint() {
        if (++checkpointCount % interval === 0) throw new Error(`Loss ${++lossCount}`);
      }
      const scheduler = new MemoryScheduler(flow, { beforeCheckpoint });
      const stops = await runToEnd(
        () => scheduler.run(FIRST_TOKEN),
        (answers) => scheduler.resume(answers),
      );
      expect(stops).toEqual(await runInProcess(seed, { pauses: true }));
    }),
    createParameters(80),
  );
  expect(lossCount).toBeGreaterThan(50);
});

test('a step of one executor costs one activity, and a wider step one for each executor and one that routes', async () => {
  const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((id) => createIdentityExecutor(id));
  const scheduler = new MemoryScheduler(
    workflow('w', { start: a, edges: [from(a).to(b), from(b).to(c, d)], output: [c, d] }),
  );
  expect((await scheduler.run(1)).outputs).toEqual([1, 1]);
  expect(scheduler.log).toEqual(['orchestration', 'orchestration', 'orchestration', 'job', 'job', 'orchestration']);
});

test('the scheduler waits out the delay of a retry, and the next attempt keeps the recorded effects', async () => {
  const effect = vi.fn();
  let attemptCount = 0;
  const flow = createHandlerWorkflow(
    'w',
    async (_, ctx) => (await ctx.once('effect', effect), ++attemptCount < 3 ? Promise.reject(new Error('No')) : 'done'),
    { retry: { attempts: 3, delay: (attempt) => attempt * 60_000 } },
  );
  const scheduler = new MemoryScheduler(flow);
  expect((await scheduler.run(1)).output).toBe('done');
  expect(scheduler.log.filter(Number.isFinite)).toEqual([60_000, 120_000]);
  expect(effect).toHaveBeenCalledOnce();
});

test('a failed item fails the run with its error, and a resume runs only that item again', async () => {
  const handled: number[] = [];
  const item = executor('item', (n: number) => {
    if (handled.push(n) === 2) throw Object.assign(new RangeError('No'), { details: { n } });
    return n;
  });
  const each = forEach(item);
  const scheduler = new MemoryScheduler(workflow('w', { start: each, output: each }));
  const error = await scheduler.run([1, 2, 3]).catch((thrown) => thrown);
  expect(error).toMatchObject({ path: ['w', 'forEach(item)', 'item[1]'], cause: { details: { n: 2 } } });
  expect(error.cause).toBeInstanceOf(RangeError);
  expect((await scheduler.resume()).output).toEqual([1, 2, 3]);
  expect(handled).toEqual([1, 2, 3, 2]);
});

test('an invalid answer is rejected, and leaves the request open', async () => {
  const scheduler = new MemoryScheduler(
    createHandlerWorkflow('w', (_, ctx) => ctx.request('ok', 1, { schema: z.boolean() })),
  );
  const paused = await scheduler.run(1);
  await expect(scheduler.resume(createAnswers(paused, 'yes'))).rejects.toMatchObject({ code: 'invalid_answer' });
  expect((await scheduler.resume(createAnswers(paused, true))).output).toBe(true);
});

test('more items than a payload can list fail the run, and the error names the executor', async () => {
  const each = forEach(createIdentityExecutor('item'));
  const scheduler = new MemoryScheduler(workflow('w', { start: each, output: each }), { maxPayload: 10_000 });
  await expect(scheduler.run(Array(500).fill(1))).rejects.toMatchObject({
    code: 'payload_too_large',
    executor: 'item',
  });
});

test('an effect that outlives its activity is awaited by the next attempt', async () => {
  const charged = Promise.withResolvers<string>();
  const charge = vi.fn(() => charged.promise);
  let attemptCount = 0;
  function pay(_: unknown, ctx: Context) {
    if (++attemptCount === 3) charged.resolve('receipt');
    return ctx.once('charge', charge);
  }
  const flow = createHandlerWorkflow('w', pay, { timeout: 10, retry: { attempts: Infinity } });
  expect((await new MemoryScheduler(flow).run(1)).output).toBe('receipt');
  expect(charge).toHaveBeenCalledOnce();
});

test.for([
  ['an item', 'pause'],
  ['an item', 'failure'],
  ['a task', 'pause'],
  ['a task', 'failure'],
])('%s keeps the writes that follow a %s, after a child has built on an earlier one', async ([kind, interruption]) => {
  let attemptCount = 0;
  const addOne = executor('add-one', (_: unknown, ctx) => ctx.state.update('sum', (sum: number) => sum + 1));
  const sum = executor('sum', async (_: unknown, ctx) => {
    ctx.state.set('sum', 10);
    await ctx.run('before', addOne, 0);
    if (interruption === 'pause') await ctx.request('check');
    else if (attemptCount++ === 0) throw new Error('Broken');
    await ctx.run('after', addOne, 0);
    ctx.state.update('sum', (value: number) => value * 2);
    return 'done';
  });
  const start = executor('start', () => [0]);
  const step = kind === 'an item' ? forEach(sum) : sum;
  const read = executor('read', (_: unknown, ctx) => ctx.state.get('sum'));
  const edges = [from(start).to(step as any, createIdentityExecutor('sibling')), from(step as any).to(read)];
  const scheduler = new MemoryScheduler(workflow('w', { start, edges, output: read }));

  const stopped = await scheduler.run(0).catch(() => undefined);
  expect((await scheduler.resume(stopped && createAnswers(stopped, true))).output).toBe(24);
});

test('a retry replays the update of a child that initialised its key', async () => {
  const LOG = stateKey('log', ['first']);
  const inner = executor('inner', (_: number, ctx) => ctx.state.update(LOG, (items) => [...items, 'second']));
  const check = vi.fn().mockRejectedValueOnce(new Error('Interrupted'));
  const middle = executor('middle', (_: number, ctx) => ctx.run('inner', inner, 0).then(check));
  const retry = { attempts: 2, delay: 0 };
  const main = executor('main', (_: number, ctx) => ctx.run('middle', middle, 0).then(() => ctx.state.get(LOG)), {
    retry,
  });
  const [start, sibling] = [executor('start', () => 0), executor('sibling', () => 0)];
  const flow = workflow('w', { start, edges: [from(start).to(main, sibling)], output: main });
  expect((await new MemoryScheduler(flow).run(0)).output).toEqual(['first', 'second']);
});
