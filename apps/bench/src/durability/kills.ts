import assert from 'node:assert/strict';
import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { openStore, type Address } from './stores.ts';
import type { LogEntry, Job } from './worker.ts';

/** Long enough for some recoveries to complete and new runs to start, and short enough to interrupt others. */
const MAX_LIFETIME_MS = 250;

async function runWorker(job: Job, signal: 'SIGKILL' | null, onReady?: (worker: ChildProcess) => void): Promise<void> {
  const worker = fork(new URL('worker.ts', import.meta.url), [JSON.stringify(job)]);
  worker.once('message', () => onReady?.(worker));
  assert.deepEqual(await once(worker, 'exit'), [signal ? null : 0, signal], 'a worker failed');
}

function readLog(logPath: string): LogEntry[] {
  const lines = readFileSync(logPath, 'utf8').split('\n').slice(0, -1);
  return lines.map((line) => JSON.parse(line) as LogEntry);
}

export interface KillReport {
  readonly runs: number;
  readonly recoveries: number;
  readonly effects: number;
  /** Effects that were in flight at a kill, and so were executed again with the same idempotency key. */
  readonly repeated: number;
}

/** Kills a busy worker at random times. Throws if a run is lost or ends wrongly, or a saved effect runs again. */
export async function killAtRandom(address: Address, logPath: string, kills: number): Promise<KillReport> {
  for (let kill = 0; kill < kills; kill++) {
    await runWorker({ address, logPath, task: 'work' }, 'SIGKILL', (worker) => {
      // Multiples of the golden ratio distribute the kill times evenly for any number of kills.
      setTimeout(() => worker.kill('SIGKILL'), (((kill + 1) * 0.618034) % 1) * MAX_LIFETIME_MS);
    });
  }
  await runWorker({ address, logPath, task: 'finish' }, null);

  const keys = new Map<string, string>();
  const saved = new Set<string>();
  let repeated = 0;
  for (const entry of readLog(logPath)) {
    if (entry[0] === 'saved') saved.add(entry[1]);
    if (entry[0] !== 'effect') continue;
    const [, name, key] = entry;
    assert.ok(!saved.has(name), `${name} ran again after it was saved`);
    assert.equal(keys.get(name) ?? key, key, `${name} got another idempotency key`);
    if (keys.has(name)) repeated++;
    keys.set(name, key);
  }

  const store = openStore(address);
  const runs = await store.list({ limit: Infinity }).finally(() => store.close());
  for (const { runId, status, output, usage } of runs) {
    assert.deepEqual(
      [runId, status, output, usage.modelCalls],
      [runId, 'completed', { lines: [1, 2, 3, 4], support: 'Done', total: 10 }, 2],
    );
  }
  const effects = ['open', 'line 1', 'line 2', 'line 3', 'line 4', 'refund'];
  assert.deepEqual(
    new Set(keys.keys()),
    new Set(runs.flatMap(({ runId }) => effects.map((name) => `${runId}/${name}`))),
  );
  const recoveries = runs.reduce((sum, run) => sum + run.recoveries, 0);
  return { runs: runs.length, recoveries, effects: keys.size, repeated };
}

export interface ItemsReport {
  readonly items: number;
  readonly ranTwice: number;
  readonly charactersPerItem: number;
  readonly seconds: number;
}

/** Kills a `forEach` half way, and resumes it in another process. */
export async function killForEach(address: Address, logPath: string, items: number): Promise<ItemsReport> {
  const start = performance.now();
  await runWorker({ address, logPath, task: { items, crashAt: Math.floor(items / 2) } }, 'SIGKILL');
  await runWorker({ address, logPath, task: { items } }, null);
  const seconds = (performance.now() - start) / 1000;
  let [executionCount, written] = [0, 0];
  for (const entry of readLog(logPath)) {
    if (entry[0] === 'item') executionCount++;
    if (entry[0] === 'wrote') written += entry[1];
  }
  return { items, ranTwice: executionCount - items, charactersPerItem: written / items, seconds };
}
