// The durability tests run on memoryStore here. apps/e2e/test/durability runs them again on SQLite and PostgreSQL.
import {
  createStore,
  memoryStore,
  SpanloomError,
  type RowWrite,
  type Store,
  type StoreBackend,
  type StoreOptions,
} from '@spanloom/workflow';
import { expect, onTestFinished } from 'vitest';

type StoreFactory = (options?: StoreOptions) => Store;

let createEmptyStore: StoreFactory = memoryStore;

/** Selects the store of `createTestStore` for the rest of the test file. */
export function setStoreFactory(factory: StoreFactory) {
  createEmptyStore = factory;
}

/** Creates an empty store, and closes it when the test finishes. */
export function createTestStore(options?: StoreOptions): Store {
  const store = createEmptyStore(options);
  onTestFinished(() => store.close());
  return store;
}

export const getBackend = (store: Store): StoreBackend => store['~backend'];

/** Returns a view of the store in which `overrides` replace methods of its backend. */
export const overrideBackend = (store: Store, overrides: Partial<StoreBackend>): Store =>
  createStore({ ...getBackend(store), ...overrides }, { codecs: store.codecs, lease: store.lease });

/** Calls `beforeWrite` before each write. It may wait or throw. */
export function interceptWrites(store: Store, beforeWrite: (write: RowWrite) => unknown): Store {
  return overrideBackend(store, { write: async (write) => (await beforeWrite(write), getBackend(store).write(write)) });
}

/** Returns a view of the store that writes expired leases, so that its running runs are orphans immediately. */
export function withExpiredLeases(store: Store): Store {
  const expireLease = ({ row }: RowWrite) => (row.status === 'running' ? { ...row, wakeAt: 1 } : row);
  return overrideBackend(store, { write: (write) => getBackend(store).write({ ...write, row: expireLease(write) }) });
}

/** Simulates a process that crashes after `writeCount` writes: all later writes fail, and its runs are orphans. */
export function crashAfterWrites(writeCount: number, store: Store) {
  const faultyStore = {
    hasFailed: false,
    store: interceptWrites(withExpiredLeases(store), () => {
      if ((faultyStore.hasFailed = writeCount-- <= 0))
        throw new SpanloomError('store_closed', 'The process has crashed');
    }),
  };
  return faultyStore;
}

/** Returns all rows and records of the store as text. */
export async function dumpStore(store: Store) {
  const backend = getBackend(store);
  const rows = await backend.find({}, { limit: 10_000 });
  const entries = await Promise.all(rows.map(({ kind, id }) => backend.read(kind, id)));
  return entries.map((entry) => JSON.stringify([entry!.row, [...entry!.records].map(String).sort()])).join('\n');
}

/** Asserts that `resume` rejects with an `incompatible_change` that mentions `difference`, and writes nothing. */
export async function expectIncompatible(store: Store, resume: () => Promise<unknown>, difference: string) {
  const before = await dumpStore(store);
  await expect(resume()).rejects.toMatchObject({
    code: 'incompatible_change',
    message: expect.stringContaining(difference),
  });
  expect(await dumpStore(store)).toBe(before);
}
