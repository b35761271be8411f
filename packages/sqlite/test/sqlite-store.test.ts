import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { sqliteStore, type SqliteStoreOptions } from '@spanloom/sqlite';
import { storeConformance } from '@spanloom/testing';
import { executor, workflow, type Row } from '@spanloom/workflow';
import * as fc from 'fast-check';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';

const rootDirectory = mkdtempSync(join(tmpdir(), 'spanloom-sqlite-'));
afterAll(() => rmSync(rootDirectory, { recursive: true }));

const createTempPath = () => join(mkdtempSync(join(rootDirectory, 'case-')), 'runs.db');
const matchErrorCode = (code: string) => expect.objectContaining({ code });

function openStore(path = createTempPath(), options?: SqliteStoreOptions) {
  const store = sqliteStore(path, { synchronous: 'normal', ...options });
  onTestFinished(() => store.close());
  return store;
}

function openRawConnection(path: string) {
  const db = new DatabaseSync(path);
  onTestFinished(() => db.close());
  return db;
}

const step = executor('step', (text: string) => text);
const echo = workflow('echo', { start: step, output: step });

describe('conformance', () => {
  const cases = storeConformance((options) => sqliteStore(createTempPath(), options));
  test.for(cases)('$name', ({ run }) => expect(run()).resolves.toBeUndefined());
});

describe('opening', () => {
  test('creates the directory, and files that only their owner can read', async () => {
    const path = join(dirname(createTempPath()), 'data', 'new', 'runs.db');
    await echo.run('hello', { store: openStore(path) });
    const modes = readdirSync(dirname(path)).map((file) => [file, statSync(join(dirname(path), file)).mode & 0o777]);
    expect(Object.fromEntries(modes)).toEqual({ 'runs.db': 0o600, 'runs.db-shm': 0o600, 'runs.db-wal': 0o600 });
  });

  test('accepts :memory:', async () => {
    const store = openStore(':memory:');
    await echo.run('hello', { store, sessionId: 'ada' });
    expect(await store.deleteSession('ada')).toBe(1);
    expect(readdirSync('.')).not.toContain(':memory:');
  });

  test('supports several processes that open and write to a new file concurrently', async () => {
    const writers = Array.from({ length: 5 }, () => fork(new URL('fixtures/writer.mjs', import.meta.url)));
    onTestFinished(() => writers.forEach((writer) => writer.kill()));
    const exits = writers.map((writer) => once(writer, 'exit'));
    const waitForReplies = () =>
      Promise.all(
        writers.map(async (writer, index) => (await Promise.race([once(writer, 'message'), exits[index]!]))[0]),
      );
    await waitForReplies();
    for (let round = 0; round < 10; round++) {
      const path = createTempPath();
      for (const writer of writers) writer.send(path);
      expect(await waitForReplies()).toEqual(writers.map(() => 'done'));
      expect((await openStore(path).list()).map(({ output }) => output)).toEqual(writers.map(() => 20));
    }
  });

  test.for([
    ['a text file', (path: string) => writeFileSync(path, 'Not a database.\n'.repeat(100))],
    ["another program's database", (path: string) => openRawConnection(path).exec('CREATE TABLE orders (id)')],
    [
      'a database with another application_id',
      (path: string) => openRawConnection(path).exec('PRAGMA application_id = 7'),
    ],
  ] as const)('rejects %s without modifying it', ([, createFile]) => {
    const path = createTempPath();
    createFile(path);
    const before = readFileSync(path);
    expect(() => sqliteStore(path)).toThrow(matchErrorCode('not_a_store'));
    expect(readFileSync(path).equals(before)).toBe(true);
  });

  test('rejects a file with a newer schema version', async () => {
    const path = createTempPath();
    await sqliteStore(path).close();
    openRawConnection(path).exec('PRAGMA user_version = 3');
    expect(() => sqliteStore(path)).toThrow(matchErrorCode('unsupported_format'));
  });

  test('names a path that cannot be opened', () => {
    expect(() => sqliteStore(rootDirectory)).toThrow(`Cannot open ${rootDirectory}`);
  });

  test.for([
    [undefined, {}],
    ['', {}],
    [':memory:', { synchronous: 'off; DROP TABLE x' }],
    [':memory:', { busyTimeout: -1 }],
    [':memory:', { lease: 0 }],
    [':memory:', { busyTimeOut: 1 }],
  ])('rejects the arguments %j', ([path, options]) => {
    expect(() => sqliteStore(path as never, options as never)).toThrow(matchErrorCode('invalid_option'));
  });

  test('close is idempotent, and later calls fail with store_closed', async () => {
    const store = openStore();
    await store.close();
    await store.close();
    await expect(store.list()).rejects.toMatchObject({ code: 'store_closed' });
  });
});

describe("another connection's lock", () => {
  test('is awaited without blocking the event loop or reads', async () => {
    const path = createTempPath();
    const store = openStore(path);
    const otherConnection = openRawConnection(path);
    otherConnection.exec('BEGIN IMMEDIATE');
    const write = vi.spyOn(store['~backend'], 'write');
    const running = echo.run('hello', { store });
    await vi.waitUntil(() => write.mock.calls.length > 0, 10_000);
    expect(await store.list()).toEqual([]);
    otherConnection.exec('COMMIT');
    expect((await running).output).toBe('hello');
  });

  test('fails the run after busyTimeout', async () => {
    const path = createTempPath();
    const store = openStore(path, { busyTimeout: 20 });
    openRawConnection(path).exec('BEGIN IMMEDIATE');
    await expect(echo.run('hello', { store })).rejects.toMatchObject({
      code: 'save_failed',
      message: expect.stringContaining('busyTimeout'),
    });
  });
});

test.for(['inspect', 'deleteRun', 'deleteSession'] as const)(
  '%s rejects with store_unavailable if the file is damaged',
  async (method) => {
    const path = createTempPath();
    const store = openStore(path);
    openRawConnection(path).exec('DROP TABLE spanloom_rows');
    await expect(store[method]('one')).rejects.toMatchObject({
      code: 'store_unavailable',
      cause: { code: 'ERR_SQLITE_ERROR' },
    });
  },
);

describe('deleting', () => {
  const readDatabaseFiles = (path: string) =>
    readdirSync(dirname(path)).map((file) => readFileSync(join(dirname(path), file), 'latin1'));

  function createRow(session: number, revision: string): Row {
    const id = `<session ${session}>`;
    const fields = { id, sessionId: id, owner: 'desk', status: 'completed', summary: id.repeat(Number(revision) % 90) };
    return { kind: 'run', ...fields, revision, createdAt: 0, updatedAt: 0, wakeAt: undefined };
  }

  test.for([
    ['deleteSession', false],
    ['deleteSession', true],
    ['deleteRun', false],
  ] as const)('%s leaves no text in a much rewritten file or its WAL, with vacuum %s', async ([method, vacuum]) => {
    const path = createTempPath();
    const store = openStore(path, { vacuum });
    const revisions = new Map<number, string>();
    const change = fc.tuple(fc.nat(29), fc.nat(150), fc.nat(2));
    const writes = await fc.sample(fc.noBias(fc.tuple(fc.nat(99), fc.array(change))), { seed: 1, numRuns: 3000 });
    for (const [index, [session, changes]] of writes.entries()) {
      const records = new Map(
        changes.map(([key, size, shouldSet]) => [
          `<session ${session}>${key}`,
          shouldSet ? `<session ${session}>`.repeat(size) : undefined,
        ]),
      );
      await store['~backend'].write({
        row: createRow(session, `${index}`),
        expected: revisions.get(session),
        clear: false,
        records,
      });
      revisions.set(session, `${index}`);
    }
    const ids = [...revisions.keys()].map((session) => `<session ${session}>`);
    for (const deletedIds of [ids.splice(50), ids.splice(10)]) {
      await Promise.all(deletedIds.map((id) => store[method](id)));
      const text = readDatabaseFiles(path).join();
      expect([...ids, ...deletedIds].filter((id) => text.includes(id))).toEqual(ids);
    }
  });

  test.for([
    ['deleteSession', 'ada'],
    ['deleteSession', 'unknown'],
    ['deleteRun', 'small'],
  ] as const)('%s(%s) writes only a few pages of a large file', async ([method, id]) => {
    const path = createTempPath();
    const store = openStore(path);
    for (let run = 0; run < 500; run++) await echo.run('x'.repeat(10_000), { store });
    await echo.run('a secret', { store, sessionId: 'ada', runId: 'small' });
    const walSizes: number[] = [];
    const prepare = Reflect.get(DatabaseSync.prototype, 'prepare');
    await store.deleteSession('to empty the WAL');
    using _ = vi.spyOn(DatabaseSync.prototype, 'prepare').mockImplementation(function (this: DatabaseSync, sql) {
      if (sql.includes('wal_checkpoint')) walSizes.push(statSync(`${path}-wal`).size);
      return prepare.call(this, sql);
    });
    await store[method](id);
    expect(walSizes).toHaveLength(1);
    expect(walSizes[0]).toBeLessThan(statSync(path).size / 50);
  });

  test('fails with store_busy while a reader keeps deleted bytes in the WAL, and erases them on a retry', async () => {
    const path = createTempPath();
    const store = openStore(path, { busyTimeout: 20 });
    await echo.run('a secret', { store, sessionId: 'ada' });
    const reader = openRawConnection(path);
    reader.exec('BEGIN; SELECT * FROM spanloom_rows');
    await expect(store.deleteSession('ada')).rejects.toMatchObject({ code: 'store_busy' });
    reader.exec('COMMIT');
    await store.deleteSession('ada');
    expect(readDatabaseFiles(path).join()).not.toContain('a secret');
  });

  test.for([undefined, false, true])('shrinks the file only if vacuum is true, given %s', async (vacuum) => {
    const path = createTempPath();
    const store = openStore(path, { vacuum });
    await echo.run('a secret '.repeat(100_000), { store, sessionId: 'ada' });
    await echo.run('kept', { store });
    expect(await store.deleteSession('ada')).toBe(1);
    expect(statSync(path).size < 200_000).toBe(vacuum === true);
    expect(readDatabaseFiles(path).join()).not.toContain('a secret');
    await echo.run('added '.repeat(100_000), { store });
    expect((await store.list()).map(({ output }) => (output as string).slice(0, 5)).sort()).toEqual(['added', 'kept']);
  });

  test('prunes more runs than fit in one batch, and reuses their pages', async () => {
    const path = createTempPath();
    const store = openStore(path);
    const pageCountQuery = openRawConnection(path).prepare('PRAGMA page_count');
    const pageCounts: number[] = [];
    for (let round = 0; round < 3; round++) {
      for (let run = 0; run < 600; run++) await echo.run('hello', { store });
      pageCounts.push(pageCountQuery.get()!.page_count as number);
      expect(await store.prune({ before: new Date(Date.now() + 1000) })).toBe(600);
    }
    expect(pageCounts[2]).toBeLessThan(pageCounts[0]! * 1.2);
  });
});
