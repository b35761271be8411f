import { inspect } from 'node:util';
import { postgresStore } from '@spanloom/postgres';
import pg from 'pg';
import { expect, test } from 'vitest';

// These tests need no server, because a store connects on first use.
const DATABASE_URL = 'postgres://app:hunter2@127.0.0.1/shop';

const serialize = (value: unknown) => inspect(value, { depth: null, showHidden: true }) + JSON.stringify(value);

test.for([undefined, '', 'hunter2', 'mysql://app:hunter2@127.0.0.1/shop', {}, { connectionString: DATABASE_URL }])(
  'rejects %j without quoting it',
  (urlOrPool) => {
    expect(() => postgresStore(urlOrPool as never)).toThrow(
      /^Invalid option "urlOrPool" for "postgresStore": expected a postgres:\/\/ URL or a pg Pool, received (undefined|''|a string|an object)\.$/,
    );
  },
);

test('rejects a single client, which cannot reconnect', () => {
  expect(() => postgresStore(new pg.Client(DATABASE_URL) as never)).toThrow('a pg Pool');
});

test.for(['', 'a\0b', 'é'.repeat(32), 7])('rejects the schema %j', (schema) => {
  expect(() => postgresStore(DATABASE_URL, { schema: schema as never })).toThrow('"schema" for "postgresStore"');
});

test('rejects an unknown option', () => {
  expect(() => postgresStore(DATABASE_URL, { shema: 'a' } as never)).toThrow('Unknown option "shema"');
});

test('shows no password when printed', () => {
  expect(serialize(postgresStore(DATABASE_URL))).not.toContain('hunter2');
  expect(serialize(postgresStore(new pg.Pool({ connectionString: DATABASE_URL })))).not.toContain('hunter2');
});

test('shows no password in the error for a malformed URL', async () => {
  const error = await postgresStore('postgres://app:hunter2@127.0.0.1:port/shop')
    .list()
    .catch((thrown: unknown) => thrown);
  expect(error).toMatchObject({ code: 'store_unavailable', message: expect.stringContaining('Invalid URL') });
  expect(serialize(error)).not.toContain('hunter2');
});

test('adds one listener to a pool, however many stores share it', () => {
  const pool = new pg.Pool({ connectionString: DATABASE_URL });
  for (let tenant = 0; tenant < 20; tenant++) postgresStore(pool, { schema: `tenant_${tenant}` });
  expect(pool.listenerCount('error')).toBe(1);
});

test('close is idempotent, and later calls fail with store_closed', async () => {
  const store = postgresStore(DATABASE_URL);
  await store.close();
  await store.close();
  await expect(store.list()).rejects.toMatchObject({ code: 'store_closed' });
});
