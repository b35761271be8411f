import { copyFileSync, readFileSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { Trace, createTempPath, runCommand, startTestStudio } from './support.ts';

// Studio 0.1.0 wrote these files, and listed the runs in format-1-runs.json. format-2-runs.sqlite has the same runs.
const getFixture = (name: string) => new URL(`fixtures/${name}`, import.meta.url);
const LISTED_RUNS: { id: string }[] = JSON.parse(readFileSync(getFixture('format-1-runs.json'), 'utf8'));

function copyDatabase(name = 'format-1-runs.sqlite') {
  const db = createTempPath('old.db');
  copyFileSync(getFixture(name), db);
  return db;
}

const openOldDatabase = (db = copyDatabase()) => startTestStudio({ db, retainDays: 1e6 });

test.each([1, 2])('a database of format %i opens with all its runs, and again after the migration', async (format) => {
  const db = copyDatabase(`format-${format}-runs.sqlite`);
  const first = await openOldDatabase(db);
  expect(await first.listRuns()).toMatchObject(LISTED_RUNS);
  const trace = new Trace();
  trace.addSpan('chat new');
  await first.sendOtlp(trace);
  await first.close();
  const { listRuns, getApi } = await openOldDatabase(db);
  expect(await listRuns()).toMatchObject([...LISTED_RUNS, { name: 'chat new' }]);
  for (const { id } of LISTED_RUNS) expect((await getApi(`runs/${id}`)).summary.id).toBe(id);
});

test.each([1, 2])('each run of format %i has its own definition, even if its build span is gone', async (format) => {
  const { getApi } = await openOldDatabase(copyDatabase(`format-${format}-runs.sqlite`));
  const getReason = async (id: string) => (await getApi(`runs/${id}`)).graph.steps[1].why;
  expect(await getReason('spam')).toBe('The condition “isSpam” on the edge from “read” to “discard” was false.');
  expect(await getReason('old')).toContain('“isOld”');
  expect(await getReason('pruned-build')).toContain('“isGone”');
  expect(await getReason('selector')).toBe(
    'The selector “pickNone” after “read” did not choose “discard”, or a condition stopped the message: the trace does not say which.',
  );
  const single = await openOldDatabase(copyDatabase('format-1.sqlite'));
  const [{ id }] = await single.listRuns();
  expect((await single.getApi(`runs/${id}`)).graph.steps[1].why).toContain('“isReal”');
});

test('a migration leaves no unused space in the file', async () => {
  const path = copyDatabase();
  await (await openOldDatabase(path)).close();
  using db = new DatabaseSync(path);
  expect(db.prepare('PRAGMA freelist_count').get()).toEqual({ freelist_count: 0 });
});

test('migrated content and log records are searchable, and linked items belong to their batch', async () => {
  const { listRuns, getApi } = await openOldDatabase();
  const findRunIds = async (q: string) => (await listRuns(`q=${encodeURIComponent(q)}`)).map((run) => run.runId);
  expect(await findRunIds('C:\\temp\\new')).toEqual(['spam']);
  expect(await findRunIds('manager')).toEqual(['paused', 'resumed']);
  expect((await getApi('runs/batch')).linkedItems).toHaveLength(2);
});

test.each([1, 2])('a query reads a database of format %i without changing it', (format) => {
  const db = copyDatabase(`format-${format}-runs.sqlite`);
  const runs = JSON.parse(runCommand('runs', '--json', '--db', db).stdout);
  expect(runs.map((run: any) => run.id)).toEqual(LISTED_RUNS.map((run) => run.id));
  expect(readFileSync(db).equals(readFileSync(getFixture(`format-${format}-runs.sqlite`)))).toBe(true);
});

test('a database is not migrated if the port is in use, because an earlier release may be running on it', async () => {
  const db = copyDatabase();
  const port = Number(new URL((await startTestStudio()).url).port);
  await expect(startTestStudio({ db, port })).rejects.toMatchObject({ code: 'EADDRINUSE' });
  expect(readFileSync(db).equals(readFileSync(getFixture('format-1-runs.sqlite')))).toBe(true);
});
