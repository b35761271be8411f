import assert from 'node:assert/strict';
import type { Row, RowQuery, Store } from '@spanloom/workflow';
import { assertStored, EDGE_CASE_IDS, findIds, insertRow, createRow, writeRow, type Checks } from './fixtures.ts';

async function seedStore(store: Store): Promise<void> {
  await insertRow(store, { id: 'a', status: 'running', wakeAt: 100, updatedAt: 10, sessionId: 'ada' }, { of: 'a' });
  await insertRow(store, { id: 'b', status: 'paused', wakeAt: 200, updatedAt: 20, owner: 'refunds' }, { of: 'b' });
  await insertRow(store, { id: 'c', status: 'completed', updatedAt: 30, sessionId: 'bob' }, { of: 'c' });
  await insertRow(store, { id: 'd', status: 'idle', updatedAt: 40, sessionId: 'ada', kind: 'session' }, { of: 'd' });
}

/** Each query, with the ids that it matches. */
const QUERIES: readonly (readonly [RowQuery, string])[] = [
  [{}, 'abcd'],
  [{ kind: undefined, id: undefined, sessionId: undefined, statuses: undefined }, 'abcd'],
  [{ kind: 'run' }, 'abc'],
  [{ id: 'd' }, 'd'],
  [{ id: 'd', kind: 'run' }, ''],
  [{ owner: 'refunds' }, 'b'],
  [{ sessionId: 'ada' }, 'ad'],
  [{ sessionId: '' }, ''],
  [{ statuses: ['paused', 'completed'] }, 'bc'],
  [{ statuses: [] }, ''],
  [{ dueBy: 0 }, ''],
  [{ dueBy: 100 }, 'a'],
  [{ dueBy: 1e15 }, 'ab'],
  [{ updatedBefore: 0 }, ''],
  [{ updatedBefore: 30 }, 'ab'],
  [{ kind: 'run', owner: 'orders', sessionId: 'ada', statuses: ['running'], dueBy: 100, updatedBefore: 11 }, 'a'],
];

export const queryChecks: Checks = {
  async 'finds the rows that match every field of a query'(store) {
    await seedStore(store);
    for (const [query, expectedIds] of QUERIES) {
      assert.deepEqual([query, (await findIds(store, query)).join('')], [query, expectedIds]);
    }
  },

  async 'removes and counts the rows that match a query'(store) {
    for (const [query, expectedIds] of QUERIES) {
      await seedStore(store);
      assert.deepEqual([query, await store['~backend'].remove(query)], [query, expectedIds.length]);
      const remainingIds = ['a', 'b', 'c', 'd'].filter((id) => !expectedIds.includes(id));
      assert.deepEqual(await findIds(store, {}), remainingIds);
      await store['~backend'].remove({});
    }
  },

  async 'finds a row by its latest values'(store) {
    const first = await insertRow(store, { status: 'running', wakeAt: 100 });
    await writeRow(store, createRow({ status: 'paused' }), first);
    assert.deepEqual(await findIds(store, { statuses: ['running'] }), []);
    assert.deepEqual(await findIds(store, { dueBy: 100 }), []);
    assert.deepEqual(await findIds(store, { statuses: ['paused'] }), ['one']);
  },

  async 'paginates newest first, and skips no row created in the same millisecond'(store) {
    for (const [index, id] of EDGE_CASE_IDS.entries()) await insertRow(store, { id, createdAt: 998 + (index % 4) });
    const rows: Row[] = [];
    for (let pageIndex = 0; pageIndex <= EDGE_CASE_IDS.length / 3; pageIndex++) {
      const page = await store['~backend'].find({ kind: 'run' }, { limit: 3, after: rows.at(-1) });
      assert.ok(page.length <= 3, 'a page exceeds its limit');
      rows.push(...page);
    }
    assert.deepEqual(rows.map(({ id }) => id).sort(), EDGE_CASE_IDS.toSorted());
    const timestamps = rows.map(({ createdAt }) => createdAt);
    const newestFirst = timestamps.toSorted((a, b) => b - a);
    assert.deepEqual(timestamps, newestFirst);
  },

  async 'paginates from a cursor whose row has been removed'(store) {
    for (const id of ['a', 'b', 'c']) await insertRow(store, { id });
    const [first, ...rest] = await store['~backend'].find({}, { limit: 3 });
    await store['~backend'].remove({ id: first!.id });
    assert.deepEqual(await store['~backend'].find({}, { limit: 3, after: first }), rest);
  },

  async "removes a row's records with it, and rejects a write by its previous owner"(store) {
    const removed = await insertRow(store, {}, { secret: 'old' });
    await store['~backend'].remove({ id: 'one' });
    assert.equal(await writeRow(store, createRow(), removed, { late: '1' }), false);
    await assertStored(store, await insertRow(store), {});
  },
};
