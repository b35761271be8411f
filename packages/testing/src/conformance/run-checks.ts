import assert from 'node:assert/strict';
import {
  createStore,
  executor,
  forEach,
  from,
  join,
  workflow,
  type SpanloomError,
  type Store,
} from '@spanloom/workflow';
import { Money, createSingleStepWorkflow, type Checks } from './fixtures.ts';

function createSampleValue(): Record<string, unknown> {
  return {
    date: new Date('2027-01-02T03:04:05.678Z'),
    map: new Map<unknown, unknown>([[{ id: 1 }, new Set([1n, undefined])]]),
    big: -(2n ** 80n),
    bytes: new Uint8Array([0, 255, 128]),
    buffer: Buffer.from('bytes'),
    absent: undefined,
    numbers: [NaN, -0, Infinity, 0.1 + 0.2],
    falsy: [false, null, '', 0],
    text: 'NUL \0, a lone surrogate \ud83d, a surrogate pair \u{1f600}, an escape \\u0000',
    money: new Money(1250n),
  };
}

/**
 * Writes each lease as expired, as if its owner were suspended. The revision is unchanged, so the owner cannot detect
 * it.
 */
function withExpiredLeases(store: Store): Store {
  const writeExpired: Store['~backend']['write'] = (write) =>
    store['~backend'].write(write.row.status === 'running' ? { ...write, row: { ...write.row, wakeAt: 1 } } : write);
  return createStore({ ...store['~backend'], write: writeExpired }, { codecs: store.codecs });
}

export const runChecks: Checks = {
  async 'preserves every supported value type across a pause'(store) {
    const flow = createSingleStepWorkflow('values', async (input, ctx) => {
      const effect = await ctx.once('make', createSampleValue);
      return { input, effect, answer: await ctx.request('check', createSampleValue()) };
    });
    const value = createSampleValue();
    const { runId } = await flow.run(value, { store, runId: 'half \ud83d and \0' });
    const [request] = (await store.inspect(runId))!.requests;
    assert.deepEqual(request!.payload, value);
    const expected = { input: value, effect: value, answer: value };
    assert.deepEqual((await flow.resume(runId, { [request!.id]: value }, { store })).output, expected);
    assert.deepEqual((await store.inspect(runId))!.output, expected);
  },

  async "persists a join's buffered inputs, and accepts answers one at a time"(store) {
    let callCount = 0;
    const start = executor('start', (amount: number) => amount);
    const count = executor('count', () => ++callCount);
    const ask = forEach(executor('ask', (who: string, ctx) => ctx.request<string>('sign', who)));
    const signers = executor('signers', () => ['legal', 'finance']);
    const end = executor('end', (all: { count: number; ask: string[] }) => all);
    const edges = [from(start).to(count, signers), from(signers).to(ask), join({ count, ask }).to(end)];
    const flow = workflow('sign', { start, edges, output: end });

    const { runId, requests } = await flow.run(1, { store });
    const [legal, finance] = requests!;
    assert.deepEqual((await flow.resume(runId, { [finance!.id]: 'F' }, { store })).requests, [legal]);
    const { output } = await flow.resume(runId, { [legal!.id]: 'L' }, { store });
    assert.deepEqual([output, callCount], [{ count: 1, ask: ['L', 'F'] }, 1]);
  },

  async 'accepts exactly one of several concurrent resumes'(store) {
    let paymentCount = 0;
    const flow = createSingleStepWorkflow('refund', async (_, ctx) => (await ctx.request('approve')) && ++paymentCount);
    const { runId, requests } = await flow.run(1, { store });
    const resumes = Array.from({ length: 6 }, () =>
      flow.resume(runId, { [requests![0]!.id]: true }, { store }).then(
        ({ status }) => status,
        ({ code }: SpanloomError) => code,
      ),
    );
    assert.deepEqual((await Promise.all(resumes)).sort(), ['completed', ...Array<string>(5).fill('conflict')]);
    assert.equal(paymentCount, 1);
  },

  async 'recovers an orphaned run, and rejects further writes by its previous owner'(store) {
    const suspended = Promise.withResolvers<void>();
    const resumed = Promise.withResolvers<void>();
    let effectCount = 0;
    let ownerCount = 0;
    const flow = createSingleStepWorkflow('orphan', async (_, ctx) => {
      const owner = ++ownerCount;
      await ctx.once('effect', () => ++effectCount);
      suspended.resolve();
      if (owner === 1) await resumed.promise;
      return owner;
    });
    const staleRun = flow.run(1, { store: withExpiredLeases(store), runId: 'one' });
    await Promise.race([suspended.promise, staleRun]);
    assert.equal((await store.inspect('one'))?.status, 'orphaned');
    assert.equal((await flow.sweep({ store })).length, 1);
    resumed.resolve();
    await assert.rejects(staleRun, { code: 'conflict' });
    const { output, recoveries } = (await store.inspect('one'))!;
    assert.deepEqual({ output, recoveries, effectCount }, { output: 2, recoveries: 1, effectCount: 1 });
  },

  async 'rejects a duplicate run id'(store) {
    const flow = createSingleStepWorkflow('echo', (input) => input);
    await flow.run('first', { store, runId: 'one' });
    await assert.rejects(flow.run('second', { store, runId: 'one' }), { code: 'conflict' });
    assert.equal((await store.inspect('one'))?.output, 'first');
  },
};
