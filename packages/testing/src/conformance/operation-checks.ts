import assert from 'node:assert/strict';
import type { RunFilter, Store, Workflow } from '@spanloom/workflow';
import { findIds, createSingleStepWorkflow, type Checks } from './fixtures.ts';

const createDesk = (): Workflow<string, unknown> =>
  createSingleStepWorkflow('desk', (task: string, ctx): unknown => {
    if (task === 'fail') throw new Error('Out of stock');
    if (task === 'pause') return ctx.request('approve', { task });
    const turnCount = Number(ctx.state.get('turns') ?? 0) + 1;
    ctx.state.set('turns', turnCount);
    return turnCount;
  });

async function seedStore(store: Store): Promise<void> {
  await createDesk().run('finish', { store, runId: 'done', sessionId: 'ada' });
  await createDesk().run('pause', { store, runId: 'waiting', sessionId: 'bob' });
  await assert.rejects(createDesk().run('fail', { store, runId: 'broken' }), { code: 'executor_failed' });
  await createSingleStepWorkflow('other', () => 1).run(1, { store, runId: 'elsewhere' });
}

async function listRunIds(store: Store, filter?: RunFilter): Promise<string[]> {
  return (await store.list(filter)).map(({ runId }) => runId).sort();
}

/** Runs one turn in each session, sequentially, and returns the outputs. */
function runTurns(store: Store, ...sessionIds: string[]): Promise<unknown[]> {
  return Array.fromAsync(sessionIds, async (sessionId) => {
    await using session = createDesk().session({ store, sessionId });
    return (await session.invoke('finish')).output;
  });
}

export const operationChecks: Checks = {
  async 'lists runs and open requests'(store) {
    await seedStore(store);
    assert.deepEqual(await listRunIds(store), ['broken', 'done', 'elsewhere', 'waiting']);
    const finishedIds = await listRunIds(store, { workflow: 'desk', status: ['completed', 'failed'] });
    assert.deepEqual(finishedIds, ['broken', 'done']);
    assert.deepEqual(await listRunIds(store, { sessionId: 'bob' }), ['waiting']);
    const [first, ...rest] = await store.list();
    assert.deepEqual(await store.list({ after: first }), rest);
    assert.deepEqual(
      (await store.requests()).map(({ runId, sessionId, payload }) => [runId, sessionId, payload]),
      [['waiting', 'bob', { task: 'pause' }]],
    );
    assert.deepEqual((await store.inspect('broken'))?.error, { type: 'Error', message: 'Out of stock' });
    assert.equal(await store.inspect('unknown'), undefined);
  },

  async 'cancels a run permanently'(store) {
    await seedStore(store);
    assert.equal(await store.cancel('waiting'), true);
    for (const runId of ['waiting', 'done', 'unknown']) assert.equal(await store.cancel(runId), false);
    assert.deepEqual(await store.requests(), []);
    await assert.rejects(createDesk().resume('waiting', {}, { store }), { code: 'conflict' });
  },

  async 'deletes one run, whatever its status'(store) {
    await seedStore(store);
    for (const runId of ['waiting', 'done']) assert.equal(await store.deleteRun(runId), true);
    for (const runId of ['waiting', 'unknown']) assert.equal(await store.deleteRun(runId), false);
    assert.deepEqual(await listRunIds(store), ['broken', 'elsewhere']);
  },

  async 'prunes finished runs, and never paused ones'(store) {
    await seedStore(store);
    const before = new Date(Date.now() + 1000);
    assert.equal(await store.prune({ before: new Date(0) }), 0);
    assert.equal(await store.prune({ before }), 2);
    assert.deepEqual(await listRunIds(store), ['broken', 'waiting']);
    assert.equal(await store.prune({ before, include: ['failed', 'aborted', 'sessions'] }), 1);
    assert.deepEqual(await listRunIds(store), ['waiting']);
  },

  async "persists a session's state, and deletes all rows of one session"(store) {
    assert.deepEqual(await runTurns(store, 'ada', 'ada', 'bob'), [1, 2, 1]);
    assert.equal(await store.deleteSession('ada'), 3);
    assert.deepEqual(await findIds(store, { sessionId: 'ada' }), []);
    assert.deepEqual(await runTurns(store, 'ada', 'bob'), [1, 2]);
  },
};
