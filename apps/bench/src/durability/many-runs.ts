import assert from 'node:assert/strict';
import { executor, workflow, type Store } from '@spanloom/workflow';

const step = executor('step', (number: number, ctx) =>
  number % 10 === 0 ? ctx.request<number>('ok', number) : number,
);
const common = workflow('common', { start: step, output: step });
const rare = workflow('rare', { start: step, output: step });

/** Stores `runs` runs, a tenth of them paused, and returns the duration in ms of each store operation. */
export async function timeOperations(store: Store, runs: number): Promise<Record<string, number>> {
  await rare.run(1, { store, runId: 'oldest' });
  let next = 0;
  async function storeRuns(): Promise<void> {
    for (let number; (number = next++) < runs;) await common.run(number, { store, sessionId: `user ${number % 1000}` });
  }
  await Promise.all(Array.from({ length: 8 }, storeRuns));

  const times: Record<string, number> = {};
  async function timeOperation<T>(name: string, operation: () => Promise<T>): Promise<T> {
    const start = performance.now();
    const result = await operation();
    times[name] = performance.now() - start;
    return result;
  }
  assert.equal((await timeOperation('inspect', () => store.inspect('oldest')))?.output, 1);
  const page = await timeOperation('list', () => store.list());
  await timeOperation('list, the next page', () => store.list({ after: page.at(-1) }));
  await timeOperation('list by status', () => store.list({ workflow: 'common', status: 'paused' }));
  await timeOperation('list by two statuses', () => store.list({ status: ['failed', 'aborted'] }));
  await timeOperation('list by session', () => store.list({ sessionId: 'user 7' }));
  assert.equal((await timeOperation('list by a rare workflow', () => store.list({ workflow: 'rare' }))).length, 1);
  assert.equal((await timeOperation('all open requests', () => store.requests())).length, runs / 10);
  assert.deepEqual(await timeOperation('sweep', () => common.sweep({ store })), []);
  assert.equal(await timeOperation('prune, with nothing old enough', () => store.prune({ before: new Date(0) })), 0);
  const deleted = await timeOperation('deleteSession', () => store.deleteSession('user 7'));
  const pruned = await timeOperation('prune all', () => store.prune({ before: new Date(Date.now() + 1000) }));
  assert.equal(deleted + pruned, runs * 0.9 + 1);
  return times;
}
