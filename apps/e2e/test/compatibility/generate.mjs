// Writes the store samples. See README.md.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { mock } from 'node:test';
import { startCollector } from '@spanloom/collector';
import { createTelemetry, otlp } from '@spanloom/node';
import { sqliteStore } from '@spanloom/sqlite';
import { memoryStore } from '@spanloom/workflow';
import { exportEntries, getSamplePath, importEntries, WRITE_TIME, writeSample } from './samples.mjs';
import { setInterruption, takeEffects } from './scenarios/effects.mjs';
import { getRunId, SCENARIOS } from './scenarios/scenarios.mjs';
import { continueRun, inspectRun, runEarlierTurns, SQLITE_SAMPLES, startRun } from './scenarios/stored-runs.mjs';
import { codecs } from './scenarios/workflows.mjs';

/** In the release that wrote format 1, a store was its own backend. */
const getBackend = (store) => store['~backend'] ?? store;

const [sampleDirectory] = process.argv.slice(2);
const collector = await startCollector();
const telemetry = createTelemetry({ to: [otlp({ url: collector.url, signals: ['traces'] })] });

/** Leaves a run with `status` in the store, and returns its effects so far. An orphan's handler never returns. */
async function writeRun(name, status, store) {
  const runId = getRunId(name, status);
  const controller = new AbortController();
  const orphaned = Promise.withResolvers();
  mock.timers.enable({ apis: ['Date'], now: WRITE_TIME });
  await runEarlierTurns(SCENARIOS[name], runId, { store, telemetry });
  setInterruption(status, async () => {
    if (status === 'orphaned') await new Promise(() => orphaned.resolve());
    if (status === 'aborted') controller.abort();
  });
  const running = startRun(SCENARIOS[name], runId, status, { store, telemetry, signal: controller.signal });
  await Promise.race([running.catch(() => {}), orphaned.promise]);
  setInterruption(undefined);
  const entries = await exportEntries(getBackend(store));
  mock.timers.reset();
  return { effectsBefore: takeEffects(), entries };
}

for (const [name, scenario] of Object.entries(SCENARIOS)) {
  const samples = {};
  for (const status of scenario.statuses) {
    const runId = getRunId(name, status);
    const { effectsBefore, entries } = await writeRun(name, status, memoryStore({ codecs }));
    const store = memoryStore({ codecs });
    await importEntries(getBackend(store), entries);
    const info = await inspectRun(store, runId);
    assert.equal(info.status, status, runId);
    const { traceId } = await store.inspect(runId);
    const expected = await continueRun(scenario, runId, { store, telemetry });
    samples[status] = { entries, traceId, info, effectsBefore, expected };
  }
  writeSample(`${sampleDirectory}/${name}.json`, samples);
}

const databasePath = getSamplePath(`${sampleDirectory}/runs.sqlite`);
rmSync(databasePath, { force: true });
const database = sqliteStore(databasePath, { codecs });
for (const [name, status] of SQLITE_SAMPLES) await writeRun(name, status, database);
await database.close();

await telemetry.shutdown();

// The orphans are still running.
process.exit();
