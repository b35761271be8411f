// The outage is another connection that holds the write lock for longer than `busyTimeout`.
import { DatabaseSync } from 'node:sqlite';
import { onTestFinished } from 'vitest';
import { createDatabaseAddress } from './databases.ts';
import { openStore } from './open-store.mjs';
import { defineOutageTests } from './outage-tests.ts';

defineOutageTests(() => {
  const address = createDatabaseAddress();
  return {
    openStore: (options) => openStore(address, { ...options, busyTimeout: 100 }),
    async startOutage() {
      const connection = new DatabaseSync(address.path!);
      onTestFinished(() => connection.close());
      connection.exec('BEGIN IMMEDIATE');
      return () => connection.exec('COMMIT');
    },
  };
});
