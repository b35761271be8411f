import { recordingSink } from '@spanloom/testing';
import { executor, from, workflow, type RowWrite } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { advanceClock, createHandlerWorkflow } from '../support/helpers.ts';
import { crashAfterWrites, createTestStore, getBackend, interceptWrites } from '../support/stores.ts';
import { overrideBackend, withExpiredLeases } from '../support/stores.ts';

/** Creates a workflow whose effect runs until it is released. */
function createBlockedWorkflow() {
  const [entered, released] = [Promise.withResolvers<void>(), Promise.withResolvers<string>()];
  const effect = vi.fn(() => (entered.resolve(), released.promise));
  const flow = createHandlerWorkflow('w', (_, ctx) => ctx.once('work', effect));
  return { flow, effect, entered: entered.promise, release: () => released.resolve('done') };
}

test('the default lease is 45 s, and an explicit one is exact', async () => {
  const [store, durations] = [overrideBackend(createTestStore(), { now: undefined }), [] as number[]];
  const observed = interceptWrites(
    store,
    ({ row, expected }) => expected ?? durations.push(row.wakeAt! - row.updatedAt),
  );
  advanceClock(0);
  for (const lease of [undefined, 1234]) await createHandlerWorkflow('w', () => 0).run(0, { store: observed, lease });
  expect(durations).toEqual([45_000, 1234]);
});

test('a process never takes over a run that it is still executing', async () => {
  const store = withExpiredLeases(createTestStore());
  const { flow, effect, entered, release } = createBlockedWorkflow();
  const running = flow.run(0, { store, runId: 'r' });
  await entered;
  expect(await flow.sweep({ store })).toEqual([]);
  await expect(flow.resume('r', undefined, { store })).rejects.toMatchObject({ code: 'conflict' });
  release();
  expect([(await running).output, effect.mock.calls.length]).toEqual(['done', 1]);
});

test.for([-3_600_000, 3_600_000])(
  "a replica whose clock is %i ms from the store's takes over no healthy run",
  async (skew) => {
    const store = overrideBackend(createTestStore(), { now: async () => performance.timeOrigin + performance.now() });
    const { flow, entered, release } = createBlockedWorkflow();
    advanceClock(-skew);
    const running = flow.run(0, { store, runId: 'r' });
    await entered;
    advanceClock(2 * skew);
    const replica = overrideBackend(store, {});
    expect([await flow.sweep({ store: replica }), (await replica.inspect('r'))!.status]).toEqual([[], 'running']);
    release();
    expect((await running).output).toBe('done');
  },
);

test('a process does not take over its own run through another store object, after its event loop was blocked', async () => {
  const store = createTestStore();
  let sweep: Promise<unknown> | undefined;
  const flow = createHandlerWorkflow('w', async () => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 400);
    await (sweep ??= flow.sweep({ store: overrideBackend(store, {}) }));
    return 'done';
  });
  expect([(await flow.run(0, { store, lease: 300 })).output, await sweep]).toEqual(['done', []]);
});

describe('an outage', () => {
  test.for(['before', 'after'])('that fails every write once, %s it is committed, fails no run', async (moment) => {
    const [store, failedRevisions] = [createTestStore(), new Set<string>()];
    const flakyStore = overrideBackend(store, {
      async write(write: RowWrite) {
        const shouldFail = write.expected !== undefined && !failedRevisions.has(write.row.revision);
        failedRevisions.add(write.row.revision);
        const isWritten = (!shouldFail || moment === 'after') && (await getBackend(store).write(write));
        if (shouldFail) throw new Error('Connection reset');
        return isWritten;
      },
    });
    const effect = vi.fn(() => 1);
    const first = executor('first', (_: number, ctx) => ctx.once('effect', effect));
    const second = executor('second', (count: number, ctx) => (ctx.state.set('count', count), count));
    const session = workflow('w', { start: first, edges: [from(first).to(second)], output: second }).session({
      store: flakyStore,
    });
    expect((await session.invoke(0, { runId: 'r' })).output).toBe(1);
    expect([(await store.inspect('r'))!.status, effect.mock.calls.length]).toEqual(['completed', 1]);
  });

  test('longer than the lease leaves an orphan, which sweep finishes without repeating its effect', async () => {
    let isDown = false;
    const store = interceptWrites(createTestStore(), () => {
      if (isDown) throw new Error('Connection refused');
    });
    const effect = vi.fn(() => ((isDown = true), 'paid'));
    const flow = createHandlerWorkflow('w', (_, ctx) => ctx.once('pay', effect));
    await expect(flow.run(0, { store, runId: 'r', lease: 50 })).rejects.toMatchObject({ code: 'save_failed' });
    isDown = false;
    await expect.poll(async () => (await store.inspect('r'))!.status).toBe('orphaned');
    expect(await flow.sweep({ store })).toMatchObject([{ output: 'paid' }]);
    expect(effect).toHaveBeenCalledTimes(1);
  });
});

describe('sweep', () => {
  const createCountingWorkflow = () =>
    createHandlerWorkflow('w', async (count: number, ctx) => {
      for (let index = 0; index < count; index++) await ctx.once(`effect ${index}`, () => index);
      return ctx.context;
    });

  test('stores a run as failed after 10 recoveries that saved nothing, and resume still continues it', async () => {
    const [store, flow] = [createTestStore(), createCountingWorkflow()];
    await flow.run(1, { store: crashAfterWrites(1, store).store, runId: 'r' }).catch(() => {});
    for (let count = 0; count < 10; count++) {
      expect(await flow.sweep({ store: crashAfterWrites(1, store).store })).toMatchObject([
        { error: { code: 'save_failed' } },
      ]);
    }
    expect(await flow.sweep({ store })).toMatchObject([{ status: 'failed', error: { code: 'too_many_recoveries' } }]);
    expect(await store.inspect('r')).toMatchObject({
      status: 'failed',
      recoveries: 10,
      error: { type: 'too_many_recoveries' },
    });
    expect(await flow.sweep({ store })).toEqual([]);
    expect((await flow.resume('r', undefined, { store })).status).toBe('completed');
  });

  test('recovers a run any number of times while it makes progress', async () => {
    const [store, flow] = [createTestStore(), createCountingWorkflow()];
    await flow.run(15, { store: crashAfterWrites(1, store).store, runId: 'r' }).catch(() => {});
    for (let count = 0; count < 12; count++) await flow.sweep({ store: crashAfterWrites(2, store).store });
    expect(await flow.sweep({ store })).toMatchObject([{ status: 'completed' }]);
  });

  test('gives each run its own context', async () => {
    const [store, flow] = [createTestStore(), createCountingWorkflow()];
    for (const userId of ['ann', 'bob', 'unknown']) {
      await flow.run(1, { store: crashAfterWrites(1, store).store, runId: userId, userId }).catch(() => {});
    }
    const results = await flow.sweep({
      store,
      getContext: async ({ userId }) =>
        userId === 'unknown' ? Promise.reject(new Error('No tenant')) : { tenant: userId },
    });
    expect(results.toSorted((a, b) => a.runId.localeCompare(b.runId))).toMatchObject([
      { runId: 'ann', output: { tenant: 'ann' } },
      { runId: 'bob', output: { tenant: 'bob' } },
      { runId: 'unknown', status: 'failed', error: { message: 'No tenant' } },
    ]);
  });
});

test('a run fails, and is not aborted, if a separate run that it awaits is cancelled', async () => {
  const [store, telemetry] = [createTestStore(), recordingSink()];
  const inner = createHandlerWorkflow('inner', (_, ctx) => ctx.once('cancel', () => store.cancel('inner')));
  const outer = createHandlerWorkflow('outer', () => inner.run(0, { store, runId: 'inner' }));
  await expect(outer.run(0, { store, telemetry, runId: 'outer' })).rejects.toMatchObject({
    name: 'RunError',
    code: 'cancelled',
  });
  expect(await store.inspect('outer')).toMatchObject({ status: 'failed', error: { type: 'cancelled' } });
  const span = telemetry.spans.find(({ attributes }) => attributes['spanloom.run.id'] === 'outer')!;
  expect([span.attributes['spanloom.outcome'], span.failure]).toMatchObject([
    'failed',
    { error: { code: 'cancelled' } },
  ]);
});
