import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { startStudio } from '@spanloom/studio';
import { afterEach, expect, test, vi } from 'vitest';
import { Trace, createExportRequest, createTempPath, startTestStudio } from './support.ts';

const DAY_MS = 86_400_000;

afterEach(() => void vi.useRealTimers());

function createBuildTrace(id: string, signature: string, step: string) {
  const trace = new Trace();
  const definition = JSON.stringify({ executors: { [step]: {} }, edge_groups: [] });
  trace.addSpan('workflow.build', {
    'workflow.id': id,
    'spanloom.workflow.signature': signature,
    'workflow.definition': definition,
  });
  return trace;
}

function createRunTrace(id: string, signature = 'a', attributes = {}) {
  const trace = new Trace();
  trace.addSpan('workflow.run', { 'workflow.id': id, 'spanloom.workflow.signature': signature, ...attributes });
  return trace;
}

test('runs persist across a restart, in a file that only its owner can read', async () => {
  const db = createTempPath('new/studio.db');
  const first = await startTestStudio({ db });
  await first.sendOtlp(createRunTrace('intake'));
  await first.close();
  expect(await (await startTestStudio({ db })).listRuns()).toMatchObject([{ name: 'intake' }]);
  expect(process.platform === 'win32' || (statSync(db).mode & 0o777) === 0o600).toBe(true);
});

test('each run uses the definition with its own signature', async () => {
  const { sendOtlp, getApi } = await startTestStudio();
  const [before, after] = [createRunTrace('intake', 'a'), createRunTrace('intake', 'b')];
  await sendOtlp(createBuildTrace('intake', 'a', 'old'), before, after, createBuildTrace('intake', 'b', 'new'));
  expect((await getApi(`runs/${before.id}`)).graph.steps).toMatchObject([{ id: 'old' }]);
  expect((await getApi(`runs/${after.id}`)).graph.steps).toMatchObject([{ id: 'new' }]);
});

test('a definition from other code with the same signature gives its structure, and none of its names', async () => {
  const { sendOtlp, getApi } = await startTestStudio();
  const build = new Trace();
  const edges = [{ source_id: 'read', target_id: 'file', condition_name: 'isOld' }];
  build.addSpan('workflow.build', {
    'workflow.id': 'intake',
    'spanloom.workflow.signature': 'a',
    'spanloom.workflow.definition_hash': 'second',
    'workflow.definition': JSON.stringify({ executors: { read: {}, file: {} }, edge_groups: [{ edges }] }),
  });
  const [first, second] = ['first', 'second'].map((hash) =>
    createRunTrace('intake', 'a', { 'spanloom.workflow.definition_hash': hash }),
  );
  await sendOtlp(build, first!, second!);
  expect((await getApi(`runs/${first!.id}`)).graph.edges).toMatchObject([{ target: 'file', condition: '' }]);
  expect((await getApi(`runs/${second!.id}`)).graph.edges).toMatchObject([{ target: 'file', condition: 'isOld' }]);
});

test('expired runs are removed, and their definition is kept for future runs', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { sendOtlp, listRuns, getApi } = await startTestStudio();
  await sendOtlp(createBuildTrace('intake', 'a', 'read'), createRunTrace('intake'));
  vi.advanceTimersByTime(6.9 * DAY_MS);
  expect(await listRuns()).toHaveLength(1);
  vi.advanceTimersByTime(0.2 * DAY_MS);
  expect(await listRuns()).toHaveLength(0);
  const next = createRunTrace('intake');
  await sendOtlp(next);
  expect((await getApi(`runs/${next.id}`)).graph.steps).toMatchObject([{ id: 'read' }]);
});

test('above the limit on definitions, only unused ones are removed', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { sendOtlp, getApi } = await startTestStudio();
  const [usedRun, unusedRun] = [createRunTrace('used'), createRunTrace('unused')];
  await sendOtlp(createBuildTrace('used', 'a', 'read'), createBuildTrace('unused', 'a', 'read'), usedRun);
  vi.advanceTimersByTime(DAY_MS);
  await sendOtlp(
    createExportRequest(
      Array.from({ length: 1001 }, (_, index) => createBuildTrace(`w${index}`, 'a', 'read').spans[0]),
    ),
    unusedRun,
  );
  expect((await getApi(`runs/${usedRun.id}`)).graph.source).toBe('definition');
  expect((await getApi(`runs/${unusedRun.id}`)).graph.source).toBe('observed');
});

test('above the size limit, the oldest runs are removed', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { sendOtlp, listRuns } = await startTestStudio({ maxMegabytes: 1 });
  for (let index = 0; index < 20; index++)
    await sendOtlp(createRunTrace(`w${index}`, 'a', { filler: randomBytes(200_000).toString('hex') }));
  vi.advanceTimersByTime(61_000);
  const names = (await listRuns()).map((summary) => summary.name).sort((a, b) => a.localeCompare(b));
  expect(names).toEqual(['w16', 'w17', 'w18', 'w19']);
});

test.each([
  ['CREATE TABLE orders (id)', 'belongs to another program'],
  ['CREATE TABLE traces (id); PRAGMA application_id = 0x53504c53; PRAGMA user_version = 4', 'has format 4'],
])('rejects another application’s database and a newer format', async (sql, reason) => {
  const db = createTempPath('other.db');
  const other = new DatabaseSync(db);
  other.exec(sql);
  other.close();
  await expect(startStudio({ port: 0, db })).rejects.toMatchObject({
    code: 'unusable_database',
    message: expect.stringContaining(reason),
  });
});
