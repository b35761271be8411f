import assert from 'node:assert/strict';
import type { Row } from '@spanloom/workflow';
import { assertStored, createRandomText, createRow, EDGE_CASE_IDS, insertRow, writeRow } from './fixtures.ts';
import type { Checks } from './fixtures.ts';

const CONCURRENT_WRITER_COUNT = 8;

export const writeChecks: Checks = {
  async 'reads back a row with its records'(store) {
    assert.equal(await store['~backend'].read('run', 'one'), undefined);
    const full = await insertRow(store, { sessionId: 'ada', wakeAt: 8_640_000_000_000_000 }, { a: '1', b: '' });
    await assertStored(store, full, { a: '1', b: '' });
    await assertStored(store, await insertRow(store, { id: 'bare', summary: '' }), {});
    await assertStored(store, await insertRow(store, { id: 'fraction', wakeAt: 1_800_000_000_000.5 }), {});
  },

  async 'distinguishes a run from a session with the same id'(store) {
    const run = await insertRow(store, { kind: 'run' }, { a: 'run' });
    const session = await insertRow(store, { kind: 'session' }, { a: 'session' });
    await assertStored(store, run, { a: 'run' });
    await assertStored(store, session, { a: 'session' });
  },

  async 'sets and deletes records, and leaves the others unchanged'(store) {
    const first = await insertRow(store, { wakeAt: 5 }, { kept: '1', changed: '2', deleted: '3', never: undefined });
    const second = createRow({ status: 'running', updatedAt: 1_900_000_000_000, summary: 'other' });
    const changes = { changed: '4', deleted: undefined, added: '5', absent: undefined };
    assert.ok(await writeRow(store, second, first, changes));
    await assertStored(store, second, { kept: '1', changed: '4', added: '5' });
    const third = { ...second, revision: 'third', wakeAt: 7, summary: 'last' };
    assert.ok(await writeRow(store, third, second));
    await assertStored(store, third, { kept: '1', changed: '4', added: '5' });
  },

  async 'checks the revision of a step, and saves its records'(store) {
    const first = await insertRow(store, { wakeAt: 5 }, { a: '1', b: '2' });
    const writeStep = (revision: string): Promise<boolean> => {
      const records = new Map(Object.entries({ a: revision, b: undefined }));
      const next = { ...first, revision, updatedAt: 7 };
      return store['~backend'].write({ row: next, expected: first.revision, isStep: true, clear: false, records });
    };
    assert.deepEqual([await writeStep('second'), await writeStep('stale')], [true, false]);
    await assertStored(store, { ...first, revision: 'second', updatedAt: 7 }, { a: 'second' });
  },

  async 'writes despite a stale revision if the row has the status in orStatus'(store) {
    await insertRow(store, { status: 'running' }, { a: '1' });
    const cancelled = createRow({ status: 'cancelled' });
    const cancelIfStatus = (orStatus: string): Promise<boolean> =>
      store['~backend'].write({ row: cancelled, expected: 'stale', orStatus, clear: true, records: new Map() });
    assert.deepEqual([await cancelIfStatus('paused'), await cancelIfStatus('running')], [false, true]);
    await assertStored(store, cancelled, {});
  },

  async "clears one row's records before it sets the new ones"(store) {
    const other = await insertRow(store, { id: 'other' }, { a: '1' });
    const first = await insertRow(store, {}, { a: '1', b: '2' });
    const second = createRow();
    assert.ok(await writeRow(store, second, first, { b: '3', c: '4' }, true));
    await assertStored(store, second, { b: '3', c: '4' });
    await assertStored(store, other, { a: '1' });
  },

  async 'writes nothing unless the revision is the expected one'(store) {
    assert.equal(await writeRow(store, createRow(), createRow(), { a: 'ghost' }), false, 'an update inserted a row');
    assert.equal(await store['~backend'].read('run', 'one'), undefined);
    const first = await insertRow(store, {}, { a: '1', b: '2' });
    const second = createRow();
    assert.ok(await writeRow(store, second, first));
    for (const stale of [undefined, first]) {
      assert.equal(await writeRow(store, createRow({ status: 'failed' }), stale, { a: 'lost', b: undefined }), false);
      assert.equal(await writeRow(store, createRow(), stale, {}, true), false);
    }
    await assertStored(store, second, { a: '1', b: '2' });
  },

  async 'accepts exactly one of several concurrent writes'(store) {
    let current: Row | undefined;
    for (let round = 0; round < 5; round++) {
      const candidates = Array.from({ length: CONCURRENT_WRITER_COUNT }, () => createRow());
      const results = await Promise.all(
        candidates.map((candidate) => writeRow(store, candidate, current, { [candidate.revision]: '' }, true)),
      );
      assert.equal(results.filter(Boolean).length, 1);
      current = candidates[results.indexOf(true)]!;
      await assertStored(store, current, { [current.revision]: '' });
    }
  },

  async 'applies or rejects each of many concurrent writes to different rows'(store) {
    const ids = Array.from({ length: 100 }, (_, index) => String(index));
    const rows = await Promise.all(ids.map((id) => insertRow(store, { id }, { kept: id, deleted: id })));
    const updates = rows.map((row, index) => ({
      row: createRow({ id: row.id }),
      isStale: index % 3 === 0,
      clear: index % 2 === 0,
    }));
    const writes = updates.map(({ row, isStale, clear }, index) =>
      writeRow(store, row, isStale ? createRow() : rows[index], { added: row.id, deleted: undefined }, clear),
    );
    for (const [index, isWritten] of (await Promise.all(writes)).entries()) {
      const { row, isStale, clear } = updates[index]!;
      assert.equal(isWritten, !isStale);
      if (isStale) await assertStored(store, rows[index]!, { kept: row.id, deleted: row.id });
      else await assertStored(store, row, { added: row.id, ...(!clear && { kept: row.id }) });
    }
  },

  async 'never exposes a partial write'(store) {
    const createRecords = ({ revision }: Row): Record<string, string> => ({ a: revision, b: revision });
    let current = await insertRow(store, { revision: 'first' }, { a: 'first', b: 'first' });
    for (let round = 0; round < 30; round++) {
      const next = createRow();
      const earlyRead = store['~backend'].read('run', 'one');
      const pendingWrite = writeRow(store, next, current, createRecords(next));
      const reads = await Promise.all([
        earlyRead,
        store['~backend'].read('run', 'one'),
        store['~backend'].read('run', 'one'),
      ]);
      assert.ok(await pendingWrite);
      for (const read of reads) assert.deepEqual(Object.fromEntries(read!.records), createRecords(read!.row));
      current = next;
    }
  },

  async 'returns a snapshot that later writes do not change'(store) {
    const first = await insertRow(store, {}, { a: '1' });
    const snapshot = await store['~backend'].read('run', 'one');
    await writeRow(store, createRow(), first, { a: '2' });
    assert.deepEqual([snapshot!.row.revision, snapshot!.records.get('a')], [first.revision, '1']);
  },

  async 'preserves ids exactly: NUL, lone surrogates, case and length'(store) {
    const rows = [];
    for (const id of EDGE_CASE_IDS) rows.push(await insertRow(store, { id, owner: id, sessionId: id }));
    for (const expected of rows) {
      const { id } = expected;
      await assertStored(store, expected, {});
      for (const query of [{ id }, { owner: id }, { sessionId: id }]) {
        const found = await store['~backend'].find(query, { limit: 10 });
        const revisions = found.map(({ revision }) => revision);
        assert.deepEqual(revisions, [expected.revision]);
      }
    }
  },

  async 'preserves keys and values of any content and length'(store) {
    const texts = [...EDGE_CASE_IDS.filter((id) => id.isWellFormed() && !id.includes('\0')), '', 'NULL', '{a,"b"}\\\n'];
    const records = { ...Object.fromEntries(texts.map((text) => [text, text])), large: createRandomText(2_000_000) };
    const first = await insertRow(store, { summary: createRandomText(200_000) }, records);
    await assertStored(store, first, records);
    const second = createRow();
    await writeRow(store, second, first, Object.fromEntries(texts.map((text) => [text, undefined])));
    await assertStored(store, second, { large: records.large });
  },

  async 'accepts more records in one write than the parameter limit of a statement'(store) {
    const keys = Array.from({ length: 35_000 }, (_, index) => `item:${index}`);
    const first = await insertRow(store, {}, Object.fromEntries(keys.map((key) => [key, key])));
    assert.equal((await store['~backend'].read('run', 'one'))?.records.size, keys.length);
    const second = createRow();
    await writeRow(store, second, first, Object.fromEntries(keys.slice(1).map((key) => [key, undefined])));
    await assertStored(store, second, { 'item:0': 'item:0' });
  },
};
