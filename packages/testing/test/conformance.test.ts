import { storeConformance } from '@spanloom/testing';
import { createStore, memoryStore, type StoreBackend } from '@spanloom/workflow';
import { describe, expect, test } from 'vitest';

describe('memoryStore', () => {
  test.for(storeConformance(memoryStore))('$name', ({ run }) => expect(run()).resolves.toBeUndefined());
});

const FAULTS: [string, string, (inner: StoreBackend) => Partial<StoreBackend>][] = [
  ['has a clock in seconds', 'has a clock', () => ({ now: async () => Date.now() / 1000 })],
  ['has a clock that does not advance', 'has a clock', (_, time = Date.now()) => ({ now: async () => time })],
  [
    'ignores revisions',
    'writes nothing unless',
    (inner) => ({
      write: async (write) =>
        inner.write({ ...write, expected: (await inner.read(write.row.kind, write.row.id))?.row.revision }),
    }),
  ],
  ['never clears', 'clears', (inner) => ({ write: (write) => inner.write({ ...write, clear: false }) })],
  [
    'replaces lone surrogates',
    'preserves ids exactly',
    (inner) => ({
      write: (write) => inner.write({ ...write, row: { ...write.row, id: write.row.id.toWellFormed() } }),
    }),
  ],
  [
    'reads a row and its records non-atomically',
    'never exposes a partial write',
    (inner) => ({
      async read(kind, id) {
        const first = await inner.read(kind, id);
        return first && { row: first.row, records: (await inner.read(kind, id))!.records };
      },
    }),
  ],
  [
    'paginates by timestamp alone',
    'paginates newest first',
    (inner) => ({
      find: (query, { limit, after }) => inner.find(query, { limit, after: after && { ...after, id: '' } }),
    }),
  ],
  [
    'treats an empty statuses array as no filter',
    'removes and counts',
    (inner) => ({
      remove: (query) => inner.remove({ ...query, statuses: query.statuses?.length ? query.statuses : undefined }),
    }),
  ],
];

test.for(FAULTS)('the suite detects a store that %s', async ([, caseName, createOverrides]) => {
  const cases = storeConformance((options) => {
    const inner = memoryStore()['~backend'];
    return createStore({ ...inner, ...createOverrides(inner) }, options);
  });
  await expect(cases.find(({ name }) => name.startsWith(caseName))!.run()).rejects.toMatchObject({
    code: 'ERR_ASSERTION',
  });
});
