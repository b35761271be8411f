import { recordingSink } from '@spanloom/testing';
import { executor, forEach, from, stateKey, workflow, type Context, type Store } from '@spanloom/workflow';
import { describe, expect, test } from 'vitest';
import { createHandlerWorkflow } from '../support/helpers.ts';
import { createAnswers, getPayloads } from '../support/requests.ts';
import { createTestStore, dumpStore, interceptWrites } from '../support/stores.ts';

const approval = createHandlerWorkflow('approval', (input, ctx) => ctx.request('ok', input));

test('deleteRun deletes one run, whatever its status', async () => {
  const store = createTestStore();
  for (const runId of ['r1', 'r2']) await approval.run(`secret of ${runId}`, { store, runId });
  expect([await store.deleteRun('r1'), await store.deleteRun('r1')]).toEqual([true, false]);
  await expect(store.deleteRun(undefined as never)).rejects.toMatchObject({ code: 'invalid_option' });
  expect((await store.list()).map(({ runId }) => runId)).toEqual(['r2']);
  expect(await dumpStore(store)).not.toContain('secret of r1');
  expect(store).not.toHaveProperty('remove');
});

test('list and requests filter by userId, and reject an unknown filter', async () => {
  const [store, startTime] = [createTestStore(), Date.now()];
  for (const userId of ['ann', 'bob', undefined]) await approval.run(userId, { store, userId });
  expect(await store.list({ userId: 'ann' })).toMatchObject([{ userId: 'ann' }]);
  expect(await store.list({ userId: 'nobody' })).toEqual([]);
  const requests = await store.requests({ userId: 'bob' });
  expect(requests).toMatchObject([{ userId: 'bob', payload: 'bob' }]);
  expect(requests[0]!.createdAt.getTime()).toBeGreaterThanOrEqual(startTime);
  for (const call of [store.list({ user: 'ann' } as never), store.requests({ status: 'failed' } as never)]) {
    await expect(call).rejects.toMatchObject({ code: 'invalid_option' });
  }
});

test("a resume's span has answeredBy, and results and errors have the ids of the run's span", async () => {
  const [store, telemetry] = [createTestStore(), recordingSink()];
  const flow = createHandlerWorkflow('w', (_, ctx) => ctx.request('ok').then(() => Promise.reject(new Error('No'))));
  const paused = await flow.run(0, { store, telemetry, runId: 'r' });
  const error = await flow
    .resume('r', createAnswers(paused, true), { store, telemetry, answeredBy: 'ann' })
    .catch((caught) => caught);
  const [first, second] = telemetry.named('workflow.run');
  expect(paused).toMatchObject({ traceId: first!.traceId, spanId: first!.spanId });
  expect(error).toMatchObject({ traceId: first!.traceId, spanId: second!.spanId, usage: { modelCalls: 0 } });
  expect(second!.attributes).toMatchObject({ 'spanloom.request.answered_by': 'ann', 'spanloom.run.resumed': true });
});

test("cancel adds a span to the run's trace", async () => {
  const [store, telemetry] = [createTestStore(), recordingSink()];
  const { traceId } = await approval.run(0, { store, telemetry, runId: 'r', userId: 'ann' });
  expect([await store.cancel('r', { telemetry }), await store.cancel('r', { telemetry })]).toEqual([true, false]);
  expect(telemetry.named('workflow.cancel')).toMatchObject([
    { traceId, attributes: { 'spanloom.run.id': 'r', 'spanloom.outcome': 'cancelled', 'user.id': 'ann' } },
  ]);
});

describe('many open requests', () => {
  const ask = executor('ask', (index: number, ctx) => ctx.request('ok', index));
  const batch = forEach(ask);
  const spread = executor('spread', async function* (indexes: number[]) {
    yield* indexes;
  });
  const askAll = (indexes: number[], ctx: Context) => Promise.all(indexes.map((index) => ctx.request('ok', index)));
  const flows = {
    'forEach items': workflow('w', { start: batch, output: batch }),
    tasks: workflow('w', { start: spread, edges: [from(spread).to(ask)], output: ask }),
    'one handler': createHandlerWorkflow('w', askAll),
    'a child': createHandlerWorkflow('w', (indexes, ctx) => ctx.run('batch', batch, indexes)),
  };
  const range = (count: number) => Array.from({ length: count }, (_, index) => index);

  test.for(Object.entries(flows))(
    'of %s are listed in order, and each answer writes the same amount',
    async ([, flow]) => {
      async function measureAnswer(count: number) {
        let byteCount = 0;
        const store = interceptWrites(
          createTestStore(),
          ({ row, records }) => (byteCount += row.summary.length + [...records].join().length),
        );
        const paused = await flow.run(range(count), { store, runId: 'r' });
        expect((await store.inspect('r'))!.requests).toEqual(paused.requests);
        expect(getPayloads({ requests: await store.requests() })).toEqual(range(count));
        byteCount = 0;
        const next = await flow.resume('r', { [paused.requests![1]!.id]: true }, { store });
        expect(getPayloads(next)).toEqual(range(count).toSpliced(1, 1));
        return byteCount;
      }
      expect((await measureAnswer(200)) / (await measureAnswer(20))).toBeLessThan(1.1);
    },
  );
});

describe('a session', () => {
  const TURNS = stateKey('turns', 0);
  const createCounter = (id: string) =>
    createHandlerWorkflow(id, async (shouldPause, ctx) => {
      if (shouldPause) await ctx.request('ok');
      ctx.state.update(TURNS, (count) => count + 1);
      return ctx.state.get(TURNS);
    });
  const takeTurn = (store: Store, options: object, id = 'counter') =>
    createCounter(id)
      .session({ store, sessionId: 's', ...options })
      .invoke(false)
      .then(
        ({ output }) => output,
        (error) => error.code,
      );

  test('belongs to the user of its first turn, across workflows, and a rejected turn stores nothing', async () => {
    const store = createTestStore();
    expect(await takeTurn(store, { userId: 'ann' })).toBe(1);
    const before = await dumpStore(store);
    for (const options of [{ userId: 'bob' }, {}, { userId: 'bob', sharedSession: true }]) {
      expect([await takeTurn(store, options), await takeTurn(store, options, 'other')]).toEqual([
        'session_forbidden',
        'session_forbidden',
      ]);
    }
    expect(await dumpStore(store)).toBe(before);
    expect([await takeTurn(store, { userId: 'ann' }), await takeTurn(store, { userId: 'ann' }, 'other')]).toEqual([
      2, 1,
    ]);
  });

  test.for([{ userId: 'ann', sharedSession: true }, {}])('has no owner if its first turn had %o', async (options) => {
    const store = createTestStore();
    await takeTurn(store, options);
    expect([
      await takeTurn(store, { userId: 'bob' }),
      await takeTurn(store, { userId: 'eve' }, 'other'),
      await takeTurn(store, {}),
    ]).toEqual([2, 1, 3]);
  });

  test('gets one owner if two users start it at once with different workflows', async () => {
    const store = createTestStore();
    const outcomes = await Promise.all([
      takeTurn(store, { userId: 'ann' }),
      takeTurn(store, { userId: 'bob' }, 'other'),
    ]);
    expect(new Set(outcomes)).toEqual(new Set([1, 'session_forbidden']));
  });

  test("is resumed as the run's own user, and is free again after it is deleted", async () => {
    const [store, flow] = [createTestStore(), createCounter('counter')];
    const paused = await flow.session({ store, sessionId: 's', userId: 'ann' }).invoke(true, { runId: 'r' });
    expect((await flow.resume('r', createAnswers(paused, true), { store, userId: 'approver' })).output).toBe(1);
    expect(await store.deleteSession('s')).toBe(2);
    expect(await takeTurn(store, { userId: 'bob' })).toBe(1);
  });

  test('that rejects a separate run does not delete the run that awaits it', async () => {
    const [store, session] = [createTestStore(), { sessionId: 's' }];
    await createCounter('counter')
      .session({ store, ...session })
      .invoke(true);
    const outer = createHandlerWorkflow('outer', () =>
      createCounter('counter')
        .session({ store, ...session })
        .invoke(false),
    );
    await expect(outer.run(0, { store, runId: 'outer' })).rejects.toMatchObject({ code: 'conflict' });
    expect((await store.inspect('outer'))!.status).toBe('failed');
  });

  test('that is busy rejects a message without storing it, so that its runId can be sent again', async () => {
    const [store, flow] = [createTestStore(), createCounter('counter')];
    const session = flow.session({ store, sessionId: 's' });
    const paused = await session.invoke(true, { runId: 'first' });
    await expect(session.invoke(false, { runId: 'second' })).rejects.toMatchObject({
      code: 'conflict',
      runId: 'first',
    });
    expect(await store.inspect('second')).toBeUndefined();
    await flow.resume('first', createAnswers(paused, true), { store });
    expect((await session.invoke(false, { runId: 'second' })).output).toBe(2);
  });
});
