// Runs the packages' durability tests and the compatibility tests on SQLite.
import { describe } from 'vitest';
import { useDatabaseStores } from './databases.ts';

useDatabaseStores();

const testFiles = import.meta.glob([
  '../../../../packages/{workflow,agent,chat}/test/durability/*.test.ts',
  '../compatibility/*.test.ts',
]);

describe.for(Object.entries(testFiles))('%s', async ([, importTests]) => {
  await importTests();
});
