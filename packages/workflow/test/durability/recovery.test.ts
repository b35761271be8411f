import { setImmediate as yieldToEventLoop, setTimeout as sleep } from 'node:timers/promises';
import { recordingSink } from '@spanloom/testing';
import { createStore, executor, forEach, from, join, workflow } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { advanceClock, createHandlerWorkflow } from '../support/helpers.ts';
import { createAnswers } from '../support/requests.ts';
import {
  crashAfterWrites,
  createTestStore,
  dumpStore,
  getBackend,
  interceptWrites,
  overrideBackend,
  withExpiredLeases,
} from '../support/stores.ts';

const start = executor('start', (input: unknown) => input);
const end = executor('end', (input: any) => input);

function createFailOnce() {
  return vi.fn<() => void>().mockImplementationOnce(() => {
    throw new Error('Down');
  });
}

describe('a failed run', () => {
  test('resumes at the step that threw, in the same trace', async () => {
    const [store, telemetry] = [createTestStore(), recordingSink()];
    const [executed, failOnce] = [[] as number[], createFailOnce()];
    const steps = [1, 2, 3, 4, 5].map((number) =>
      executor(`step${number}`, (sum: number) => {
        executed.push(number);
        if (number === 3) failOnce();
        return sum + number;
      }),
    );
    const edges = steps.slice(1).map((step, index) => from(steps[index]!).to(step));
    const flow = workflow('five', { start: steps[0]!, edges, output: steps[4]! });
    await expect(flow.run(0, { store, telemetry, runId: 'one' })).rejects.toThrow('Down');
    expect((await flow.resume('one', undefined, { store, telemetry })).output).toBe(15);
    expect(executed).toEqual([1, 2, 3, 3, 4, 5]);
    expect(new Set(telemetry.named('executor.process').map(({ traceId }) => traceId)).size).toBe(1);
    expect(telemetry.faults()).toEqual([]);
  });

  test('keeps the messages and state writes of a completed sibling', async () => {
    const store = createTestStore();
    const [executed, failOnce] = [vi.fn(), createFailOnce()];
    const quick = executor(
      'quick',
      (_: unknown, ctx) => (executed(), ctx.state.update('sum', (n: any) => (n ?? 0) + 1), 'q'),
    );
    const slow = executor('slow', async (_: unknown, ctx) => {
      await yieldToEventLoop();
      ctx.state.update('sum', (n: any) => (n ?? 0) + 10);
      return (failOnce(), 's');
    });
    const total = executor('total', (all: { quick: string; slow: string }, ctx) => [all, ctx.state.get('sum')]);
    const edges = [from(start).to(quick, slow), join({ quick, slow }).to(total)];
    const flow = workflow('pair', { start, edges, output: total });
    await expect(flow.run(0, { store, runId: 'one' })).rejects.toThrow('Down');
    expect((await flow.resume('one', undefined, { store })).output).toEqual([{ quick: 'q', slow: 's' }, 11]);
    expect(executed).toHaveBeenCalledTimes(1);
  });

  test('does not run a handler again because the condition after it threw', async () => {
    const store = createTestStore();
    const [send, failOnce] = [vi.fn(() => 'sent'), createFailOnce()];
    const email = executor('email', send);
    const edges = [
      from(email)
        .when(() => (failOnce(), true))
        .to(end),
    ];
    const flow = workflow('email', { start: email, edges, output: end });
    await expect(flow.run(0, { store, runId: 'one' })).rejects.toThrow('Down');
    expect((await flow.resume('one', undefined, { store })).output).toBe('sent');
    expect(send).toHaveBeenCalledTimes(1);
  });

  test('records an effect that was in flight when its sibling threw', async () => {
    const store = createTestStore();
    const [pay, failOnce] = [vi.fn(() => sleep(20, 'paid')), createFailOnce()];
    const payer = executor('payer', (_: unknown, ctx) => ctx.once('pay', pay));
    const broken = executor('broken', failOnce);
    const flow = workflow('pay', { start, edges: [from(start).to(payer, broken)], output: payer });
    await expect(flow.run(0, { store, runId: 'one' })).rejects.toThrow('Down');
    expect((await flow.resume('one', undefined, { store })).output).toBe('paid');
    expect(pay).toHaveBeenCalledTimes(1);
  });

  test('runs only the unfinished items of a forEach', async () => {
    const store = createTestStore();
    const [executed, failOnce] = [[] as number[], createFailOnce()];
    const item = executor('item', (n: number) => (executed.push(n), n === 2 && failOnce(), n * 2));
    const each = forEach(item, { concurrency: 1 });
    const flow = workflow('batch', { start: each, output: each });
    await expect(flow.run([0, 1, 2, 3], { store, runId: 'one' })).rejects.toThrow('Down');
    expect((await flow.resume('one', undefined, { store })).output).toEqual([0, 2, 4, 6]);
    expect(executed).toEqual([0, 1, 2, 2, 3]);
  });
});

describe('an effect', () => {
  test('that throws is not recorded, and keeps its idempotency key across retries and resumes', async () => {
    const store = createTestStore();
    const keys: string[] = [];
    const pay = ({ idempotencyKey }: { idempotencyKey: string }) => {
      if (keys.push(idempotencyKey) < 3) throw new Error('Down');
      return 'paid';
    };
    const flow = createHandlerWorkflow('pay', (_, ctx) => ctx.once('pay', pay), { retry: { attempts: 2, delay: 0 } });
    await expect(flow.run(0, { store, runId: 'one' })).rejects.toThrow('Down');
    await flow.resume('one', undefined, { store });
    await flow.run(0, { store, runId: 'two' });
    expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 0, 3]);
  });

  test('that is in flight at an abort is recorded', async () => {
    const store = createTestStore();
    const controller = new AbortController();
    const pay = vi.fn(() => (controller.abort(new Error('Shutting down')), sleep(20, 'paid')));
    const flow = createHandlerWorkflow('pay', async (_, ctx) => [
      await ctx.once('pay', pay),
      await ctx.once('mail', () => 'mailed'),
    ]);
    await expect(flow.run(0, { store, runId: 'one', signal: controller.signal })).rejects.toThrow('Shutting down');
    expect((await store.inspect('one'))?.status).toBe('aborted');
    expect((await flow.resume('one', undefined, { store })).output).toEqual(['paid', 'mailed']);
    expect(pay).toHaveBeenCalledTimes(1);
  });

  test('that is in flight at a pause is recorded', async () => {
    const store = createTestStore();
    const mail = vi.fn(() => sleep(20, 'mailed'));
    const flow = createHandlerWorkflow('both', (_, ctx) => Promise.all([ctx.once('mail', mail), ctx.request('ok')]));
    const paused = await flow.run(0, { store });
    expect((await flow.resume(paused.runId, createAnswers(paused, 'yes'), { store })).output).toEqual([
      'mailed',
      'yes',
    ]);
    expect(mail).toHaveBeenCalledTimes(1);
  });
});

describe('a failed save', () => {
  test('fails the run even if the handler catches it, and no further effect starts', async () => {
    const store = createTestStore();
    const effects: string[] = [];
    let isDown = false;
    const faultyStore = interceptWrites(store, () => {
      if (isDown) throw new Error('Disk full');
    });
    const flow = createHandlerWorkflow(
      'work',
      async (_, ctx) => {
        await ctx.once('first', () => (isDown = effects.push('first') === 1)).catch(() => {});
        isDown = false;
        await ctx.once('second', () => effects.push('second')).catch(() => {});
        return 'done';
      },
      { retry: { attempts: 3, delay: 0 } },
    );
    await expect(flow.run(0, { store: faultyStore, runId: 'one', lease: 50 })).rejects.toMatchObject({
      code: 'save_failed',
      message: expect.stringContaining('Disk full'),
    });
    expect(effects).toEqual(['first']);
    await expect.poll(() => flow.sweep({ store: faultyStore })).toMatchObject([{ output: 'done' }]);
    expect(effects).toEqual(['first', 'second']);
  });

  test('of the result fails the run, which then resumes without running anything', async () => {
    const store = createTestStore();
    const handler = vi.fn(() => 'done');
    const flow = createHandlerWorkflow('work', handler);
    const faultyStore = interceptWrites(store, ({ row }) => {
      if (row.status === 'completed') throw new Error('Disk full');
    });
    await expect(flow.run(0, { store: faultyStore, runId: 'one', lease: 50 })).rejects.toMatchObject({
      code: 'save_failed',
    });
    await expect.poll(async () => (await dumpStore(store)).includes('output:0')).toBe(true);
    await expect.poll(() => flow.sweep({ store })).toMatchObject([{ output: 'done' }]);
    expect(handler).toHaveBeenCalledTimes(1);
  });

  test('of a lease renewal alone does not fail the run', async () => {
    const store = createTestStore();
    const renewed = Promise.withResolvers<void>();
    let writeCount = 0;
    const faultyStore = interceptWrites(store, () => {
      if (++writeCount === 2) throw new Error('Transient');
      if (writeCount === 3) renewed.resolve();
    });
    const flow = createHandlerWorkflow('slow', () => renewed.promise.then(() => 'done'));
    expect((await flow.run(0, { store: faultyStore, lease: 60 })).output).toBe('done');
  });
});

describe('ownership', () => {
  function createBlockedWorkflow() {
    const [entered, unblocked] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const effects: string[] = [];
    let isFirst = true;
    const flow = createHandlerWorkflow('slow', async (_, ctx) => {
      if (isFirst) {
        isFirst = false;
        entered.resolve();
        ctx.signal.addEventListener('abort', () => unblocked.resolve());
        await unblocked.promise;
      }
      return await ctx.once('pay', () => effects.push('pay'));
    });
    return { flow, effects, entered: entered.promise, unblock: unblocked.resolve };
  }

  test('a running run cannot be resumed or swept, and its lease is renewed', async () => {
    const store = createTestStore();
    const { flow, entered, unblock } = createBlockedWorkflow();
    // The clock is frozen, so the lease cannot expire on a slow machine.
    advanceClock(0);
    const running = flow.run(0, { store, runId: 'one', lease: 3000 });
    await entered;
    const getLeaseEnd = async () => (await getBackend(store).read('run', 'one'))!.row.wakeAt!;
    const firstLeaseEnd = await getLeaseEnd();
    advanceClock(1000);
    await expect.poll(getLeaseEnd).toBeGreaterThan(firstLeaseEnd);
    await expect(flow.resume('one', undefined, { store })).rejects.toMatchObject({ code: 'conflict' });
    expect(await flow.sweep({ store })).toEqual([]);
    unblock();
    await running;
  });

  test('an owner that was replaced is stopped at its next renewal', async () => {
    const store = createTestStore();
    const { flow, effects, entered } = createBlockedWorkflow();
    const previousOwner = flow
      .run(0, { store: withExpiredLeases(store), runId: 'one', lease: 300 })
      .catch((error) => error);
    await entered;
    await expect.poll(() => flow.sweep({ store })).toMatchObject([{ output: 1 }]);
    expect(await previousOwner).toMatchObject({ code: 'conflict' });
    expect(effects).toEqual(['pay']);
  });

  test('an owner whose lease has expired confirms its ownership before it starts an effect', async () => {
    const store = overrideBackend(createTestStore(), { now: undefined });
    const { flow, effects, entered, unblock } = createBlockedWorkflow();
    const previousOwner = flow.run(0, { store, runId: 'one' }).catch((error) => error);
    await entered;
    advanceClock(60_000);
    expect(await flow.sweep({ store: overrideBackend(store, {}) })).toMatchObject([{ output: 1 }]);
    unblock();
    expect(await previousOwner).toMatchObject({ code: 'conflict' });
    expect(effects).toEqual(['pay']);
  });

  test('sweep skips a run that another process has resumed and ended in the meantime', async () => {
    const store = createTestStore();
    const handler = vi.fn(() => {
      throw new Error('Down');
    });
    const flow = createHandlerWorkflow('work', handler);
    await flow.run(0, { store: crashAfterWrites(1, store).store, runId: 'one' }).catch(() => {});
    const slowSweeper = overrideBackend(store, {
      async read(kind, id) {
        await flow.sweep({ store });
        return getBackend(store).read(kind, id);
      },
    });
    expect(await flow.sweep({ store: slowSweeper })).toEqual([]);
    expect(handler).toHaveBeenCalledTimes(2);
  });

  test('a run is resumed only by its own workflow', async () => {
    const store = createTestStore();
    const { runId } = await createHandlerWorkflow('a', (_, ctx) => ctx.request('ok')).run(0, { store });
    for (const id of [runId, 'unknown']) {
      await expect(createHandlerWorkflow('b', () => 1).resume(id, {}, { store })).rejects.toMatchObject({
        code: 'run_not_found',
      });
    }
  });

  test.for([
    ['while it is idle', false],
    ['while it writes continuously', true],
  ] as const)('a running run can be cancelled %s', async ([, isBusy]) => {
    const store = createTestStore();
    const entered = Promise.withResolvers<void>();
    let steps = 0;
    const flow = createHandlerWorkflow('long', async (_, ctx) => {
      entered.resolve();
      for (; isBusy && steps < 3000; steps++) await ctx.once(`${steps}`, () => sleep(1));
      await sleep(20_000, undefined, { signal: ctx.signal });
    });
    const running = flow.run(0, { store, runId: 'one', lease: 300 }).catch((error) => error);
    await entered.promise;
    // Forces the owner to write between the canceller's read and its write.
    const waitForOwnerWrite = async () => {
      if ((await store.inspect('one'))!.status === 'cancelled') return;
      for (const seen = steps; isBusy && steps < Math.min(seen + 2, 3000);) await sleep(1);
    };
    expect(await createStore(getBackend(interceptWrites(store, waitForOwnerWrite))).cancel('one')).toBe(true);
    expect(steps).toBeLessThan(3000);
    expect(await running).toMatchObject({ code: 'cancelled' });
    expect(await getBackend(store).read('run', 'one')).toMatchObject({
      row: { status: 'cancelled' },
      records: new Map(),
    });
  });
});
