import { setTimeout as sleep } from 'node:timers/promises';
import { postgresStore, type PostgresPool, type PostgresStoreOptions } from '@spanloom/postgres';
import { executor, workflow } from '@spanloom/workflow';
import { expect, onTestFinished, test } from 'vitest';
import { createPool, createUniqueName, startProxy } from './server.ts';

function openStore(urlOrPool: string | PostgresPool, options?: PostgresStoreOptions) {
  const store = postgresStore(urlOrPool, { schema: createUniqueName(), ...options });
  onTestFinished(() => store.close());
  return store;
}

const pay = executor('pay', (amount: number, ctx) => ctx.once('pay', () => amount));
const payments = workflow('payments', { start: pay, output: pay });

test.for([
  ['a URL', (url: string) => url],
  [
    'a small pool with a timeout',
    (connectionString: string) => createPool({ connectionString, max: 2, connectionTimeoutMillis: 5000 }),
  ],
] as const)(
  '1,200 concurrent runs complete and keep their leases at a latency of 100 ms, given %s',
  async ([, getUrlOrPool]) => {
    const [proxy, schema] = [await startProxy(), createUniqueName()];
    proxy.latencyMs = 100;
    // One write for each round trip would take longer than this lease.
    const store = openStore(getUrlOrPool(proxy.url), { schema, lease: 10_000 });
    const otherReplica = openStore(createPool(), { schema });
    const amounts = Array.from({ length: 1200 }, (_, index) => index);

    const runs = Promise.all(amounts.map((amount) => payments.run(amount, { store })));
    do expect(await payments.sweep({ store: otherReplica })).toEqual([]);
    while (!(await Promise.race([runs, sleep(200)])));
    expect((await runs).map(({ output }) => output)).toEqual(amounts);
  },
);

test('a write does not wait for a backlog of reads', async () => {
  const store = openStore(createPool({ max: 1 }));
  let readCount = 0;
  const reads = Array.from({ length: 500 }, () => store.inspect('unknown').then(() => readCount++));
  await payments.run(1, { store });
  expect(readCount).toBeLessThan(50);
  await Promise.all(reads);
});

test('a run waits while the application holds every connection of its pool for longer than its timeout', async () => {
  const pool = createPool({ max: 1 });
  const client = await pool.connect();
  pool.options.connectionTimeoutMillis = 20;
  const running = payments.run(1, { store: openStore(pool) });
  await expect.poll(() => pool.waitingCount).toBe(1);
  await expect(pool.connect()).rejects.toThrow('timeout exceeded');
  client.release();
  expect((await running).output).toBe(1);
});

test('the queries that wait for a connection fail with the first that finds the server unresponsive', async () => {
  const proxy = await startProxy();
  const pool = createPool({ connectionString: proxy.url, max: 1 });
  const store = openStore(pool, { queryTimeout: 2000 });
  await store.list();
  proxy.dropsAllResponses = true;
  const results = await Promise.allSettled([store.list(), store.list(), payments.run(1, { store })]);
  expect(results.map((result) => result.status === 'rejected' && result.reason.code)).toEqual([
    'store_unavailable',
    'store_unavailable',
    'save_failed',
  ]);
  proxy.dropsAllResponses = false;
  expect((await payments.run(1, { store })).output).toBe(1);
});
