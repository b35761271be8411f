import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sqliteStore } from '@spanloom/sqlite';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../support/workspace.ts';
import { FORMATS, getSamplePath, readSample } from '../samples.mjs';
import { getRunId, SCENARIOS } from '../scenarios/scenarios.mjs';
import { continueRun, inspectRun, SQLITE_SAMPLES } from '../scenarios/stored-runs.mjs';
import { codecs } from '../scenarios/workflows.mjs';

test.for(FORMATS.flatMap((format) => SQLITE_SAMPLES.map((sample) => [format, ...sample])))(
  'a SQLite file of %s opens, and its %s run that is %s continues',
  async ([format, name, status]) => {
    const path = join(createTempDirectory(), 'runs.db');
    copyFileSync(getSamplePath(`${format}/runs.sqlite`), path);
    await using store = sqliteStore(path, { codecs });
    const { info, expected } = readSample(`${format}/${name}.json`)[status];
    const runId = getRunId(name, status);

    expect(await inspectRun(store, runId)).toEqual(info);
    expect(await continueRun(SCENARIOS[name], runId, { store })).toEqual(expected);
  },
);

test('a SQLite file of format 1 keeps no text of its runs after they are deleted', async () => {
  const path = join(createTempDirectory(), 'runs.db');
  copyFileSync(getSamplePath('format-1/runs.sqlite'), path);
  const runIds = SQLITE_SAMPLES.map(([name, status]) => getRunId(name, status));
  const findStoredIds = () => runIds.filter((runId) => readFileSync(path).includes(runId));
  expect(findStoredIds()).toEqual(runIds);
  await using store = sqliteStore(path, { codecs });
  for (const { runId, sessionId } of await store.list()) {
    await (sessionId === undefined ? store.deleteRun(runId) : store.deleteSession(sessionId));
  }
  expect(findStoredIds()).toEqual([]);
});
