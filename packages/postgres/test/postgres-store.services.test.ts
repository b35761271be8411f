import { execFile } from 'node:child_process';
import { inspect, promisify } from 'node:util';
import { postgresStore, type PostgresPool, type PostgresStoreOptions } from '@spanloom/postgres';
import { storeConformance } from '@spanloom/testing';
import { executor, workflow } from '@spanloom/workflow';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createUniqueName, createPool, startProxy, url, buildUrl } from './server.ts';

function openStore(
  urlOrPool: string | PostgresPool = url,
  options: PostgresStoreOptions = { schema: createUniqueName() },
) {
  const store = postgresStore(urlOrPool, options);
  onTestFinished(() => store.close());
  return store;
}

const step = executor('step', (text: string) => text);
const echo = workflow('echo', { start: step, output: step });

describe.for([
  ['a URL', () => url, false],
  ['a URL and prepare', () => url, true],
  [
    'a pool whose transactions are serializable',
    () => createPool({ options: '-c default_transaction_isolation=serializable' }),
    false,
  ],
] as const)('conformance, given %s', ([, getUrlOrPool, prepare]) => {
  const cases = storeConformance((options) =>
    postgresStore(getUrlOrPool(), { ...options, prepare, schema: createUniqueName() }),
  );
  test.for(cases)('$name', ({ run }) => expect(run()).resolves.toBeUndefined());
});

describe('the tables', () => {
  test.for(['a new schema', 'a schema that exists'])(
    'are created once by concurrent replicas, in %s',
    async (scenario) => {
      const pools = Array.from({ length: 8 }, () => createPool());
      for (let round = 0; round < 10; round++) {
        const schema = createUniqueName();
        if (scenario !== 'a new schema') await pools[0]!.query(`CREATE SCHEMA ${schema}`);
        await Promise.all(pools.map((pool) => echo.run('hello', { store: openStore(pool, { schema }) })));
        expect(await openStore(pools[0], { schema }).list()).toHaveLength(pools.length);
      }
    },
  );

  test("follow the connection's search path by default", async () => {
    const schema = createUniqueName();
    const pool = createPool({ options: `-c search_path=${schema}` });
    await pool.query(`CREATE SCHEMA ${schema}`);
    await echo.run('hello', { store: openStore(pool, {}), runId: 'one' });
    expect((await pool.query(`SELECT id, status FROM ${schema}.spanloom_rows`)).rows).toEqual([
      { id: 'one', status: 'completed' },
    ]);
  });

  test('can be created in a schema of any name', async () => {
    const store = openStore(url, { schema: `A "b"; $1.${createUniqueName()}` });
    expect((await echo.run('hello', { store })).output).toBe('hello');
  });

  test('can be used by a role that cannot create them', async () => {
    const [schema, role] = [createUniqueName(), createUniqueName()];
    const admin = createPool();
    await admin.query(`CREATE ROLE ${role} LOGIN PASSWORD 'limited'`);
    const restrictedStore = openStore(buildUrl({ username: role, password: 'limited' }), { schema });
    await expect(restrictedStore.list()).rejects.toThrow('permission denied');
    await openStore(admin, { schema }).list();
    await admin.query(`GRANT USAGE ON SCHEMA ${schema} TO ${role};
      GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA ${schema} TO ${role}`);
    expect((await echo.run('hello', { store: restrictedStore })).output).toBe('hello');
  });

  test('are rejected if they have a newer schema version', async () => {
    const [pool, schema] = [createPool(), createUniqueName()];
    await openStore(pool, { schema }).list();
    await pool.query(`INSERT INTO ${schema}.spanloom_version VALUES (2)`);
    await expect(openStore(pool, { schema }).list()).rejects.toMatchObject({ code: 'unsupported_format' });
  });

  test('are not created in a database whose encoding is not Unicode', async () => {
    const database = createUniqueName();
    await createPool().query(`CREATE DATABASE ${database} ENCODING LATIN1 TEMPLATE template0`);
    await expect(openStore(buildUrl({ pathname: database })).list()).rejects.toMatchObject({ code: 'not_a_store' });
  });

  test('contain no records of a deleted session', async () => {
    const [pool, schema] = [createPool(), createUniqueName()];
    const store = openStore(pool, { schema });
    const ask = executor('ask', (text: string, ctx) => ctx.request('approve', text));
    await workflow('ask', { start: ask, output: ask }).run('a secret', { store, sessionId: 'ada' });
    const countRecords = async () => (await pool.query(`SELECT FROM ${schema}.spanloom_records`)).rowCount;
    expect(await countRecords()).toBeGreaterThan(0);
    await store.deleteSession('ada');
    expect(await countRecords()).toBe(0);
  });
});

describe('connections', () => {
  test('a write is one round trip', async () => {
    const pool = createPool();
    const store = openStore(pool);
    await echo.run('hello', { store });
    const [queries, writes] = [vi.spyOn(pool, 'query'), vi.spyOn(store['~backend'], 'write')];
    await echo.run('hello', { store });
    expect([queries.mock.calls.length, writes.mock.calls.length]).toEqual([2, 2]);
  });

  test("close leaves the application's pool open", async () => {
    const pool = createPool();
    const store = openStore(pool);
    await store.list();
    await store.close();
    expect((await pool.query('SELECT 1 AS one')).rows).toEqual([{ one: 1 }]);
  });

  test.for(['url', 'new pg.Pool({ connectionString: url, allowExitOnIdle: true })'])(
    'a process survives the termination of its idle connections, and exits without close(), given %s',
    async (urlOrPool) => {
      const name = createUniqueName();
      const script = `
        import { postgresStore } from '@spanloom/postgres';
        import pg from 'pg';
        const url = '${buildUrl({ search: `application_name=${name}` })}';
        const store = postgresStore(${urlOrPool}, { schema: '${name}' });
        await store.list();
        const admin = new pg.Pool({ connectionString: '${url}' });
        const { rowCount } = await admin.query(
          "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = '${name}'");
        await admin.end();
        console.log(JSON.stringify([rowCount, await store.list()]));`;
      const options = { cwd: import.meta.dirname };
      const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], options);
      expect(stdout).toBe('[1,[]]\n');
    },
  );

  test('a write whose response is lost is applied once, and the run continues', async () => {
    const proxy = await startProxy();
    const store = openStore(proxy.url);
    await store.list();
    let paymentCount = 0;
    const pay = executor('pay', (_: null, ctx) =>
      ctx.once('pay', () => {
        proxy.dropsNextResponse = true;
        return ++paymentCount;
      }),
    );
    proxy.dropsNextResponse = true;
    const { runId } = await workflow('pay', { start: pay, output: pay }).run(null, { store });
    expect(proxy.dropsNextResponse).toBe(false);
    expect(await store.inspect(runId)).toMatchObject({ status: 'completed', output: 1 });
  });

  test('a store whose server was down at first use recovers when the server is up', async () => {
    const proxy = await startProxy();
    const store = openStore(proxy.url);
    proxy.isDown = true;
    await expect(store.list()).rejects.toMatchObject({ code: 'store_unavailable' });
    proxy.isDown = false;
    expect(await store.list()).toEqual([]);
  });

  test('an unresponsive connection fails after queryTimeout, and is not reused', async () => {
    const [proxy, schema] = [await startProxy(), createUniqueName()];
    await openStore(url, { schema }).list();
    const store = openStore(proxy.url, { schema, queryTimeout: 2000 });
    await store.list();
    proxy.dropsAllResponses = true;
    await expect(echo.run('hello', { store })).rejects.toMatchObject({ code: 'save_failed' });
    proxy.dropsAllResponses = false;
    expect((await echo.run('hello', { store })).output).toBe('hello');
  });

  test('an outage that outlasts the lease rejects the run, and sweep finishes it without repeating an effect', async () => {
    const proxy = await startProxy();
    const store = openStore(proxy.url);
    const effects: string[] = [];
    const work = executor('work', async (_: null, ctx) => {
      await ctx.once('before', () => effects.push('before'));
      return await ctx.once('during', () => {
        proxy.isDown = effects.push('during') === 2;
        proxy.destroySockets();
        return 'done';
      });
    });
    const flow = workflow('work', { start: work, output: work });
    await expect(flow.run(null, { store, runId: 'one', lease: 1000 })).rejects.toMatchObject({ code: 'save_failed' });
    proxy.isDown = false;
    await expect.poll(() => flow.sweep({ store }), { timeout: 20_000 }).toMatchObject([{ output: 'done' }]);
    expect(effects).toEqual(['before', 'during']);
  });

  test('a wrong password is reported as the cause, without its value', async () => {
    const error = await openStore(buildUrl({ password: 'hunter2' }))
      .list()
      .catch((thrown: unknown) => thrown);
    expect(error).toMatchObject({ message: expect.stringContaining('password authentication failed') });
    expect(inspect(error, { depth: null, showHidden: true })).not.toContain('hunter2');
  });
});
