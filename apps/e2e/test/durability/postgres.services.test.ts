// Runs the packages' durability tests, the compatibility tests and the replica tests on a PostgreSQL server.
import { describe } from 'vitest';
import { useDatabaseStores, usePostgres } from './databases.ts';

usePostgres();
useDatabaseStores();

const testFiles = import.meta.glob([
  '../../../../packages/{workflow,agent,chat}/test/durability/*.test.ts',
  '../compatibility/*.test.ts',
  './{chat-replicas,clock-skew,replicas}.test.ts',
]);

describe.for(Object.entries(testFiles))('%s', async ([, importTests]) => {
  await importTests();
});
