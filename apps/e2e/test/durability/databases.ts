import { join } from 'node:path';
import type { Store } from '@spanloom/workflow';
import { onTestFinished, vi } from 'vitest';
import { getBackend, overrideBackend, setStoreFactory } from '../../../../packages/workflow/test/support/stores.ts';
import { createTempDirectory } from '../support/workspace.ts';
import { openStore } from './open-store.mjs';

let postgresUrl: string | undefined;

/** Switches the rest of the test file from SQLite to PostgreSQL. */
export function usePostgres() {
  postgresUrl = process.env.SPANLOOM_TEST_POSTGRES_URL;
  if (!postgresUrl) throw new Error('These tests need a server. Run them with scripts/run test:services.');
}

/** Returns the address of a new database, as plain data that another process can open. */
export function createDatabaseAddress() {
  return postgresUrl
    ? { url: postgresUrl, schema: `test_${crypto.randomUUID().replaceAll('-', '')}` }
    : { path: join(createTempDirectory(), 'runs.db') };
}

/** Opens the store at `address`, and closes it when the test finishes. */
export function openTestStore(address: ReturnType<typeof createDatabaseAddress>): Store {
  const store = openStore(address);
  onTestFinished(() => store.close());
  return store;
}

/** Makes `createTestStore` create its stores in a database, for the rest of the test file. */
export function useDatabaseStores() {
  setStoreFactory((options) => {
    const store = openStore(createDatabaseAddress(), options);
    // `advanceClock` also moves the database's clock.
    const now = async () => vi.getMockedSystemTime()?.getTime() ?? (await getBackend(store).now!());
    return overrideBackend(store, { now });
  });
}
