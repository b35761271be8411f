// A Temporal dev server, a collector and worker processes, all on loopback.
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startCollector } from '@spanloom/collector';
import { temporalClient } from '@spanloom/temporal';
import { TestWorkflowEnvironment } from '@temporalio/testing';
import { DefaultLogger, Runtime } from '@temporalio/worker';
import { readEffectLog } from './effects.ts';

/** By default the server's one shard reads its tasks 20 times a second, which makes each step take 100 ms. */
const SERVER_SETTINGS = ['frontend.enableServerVersionCheck=false', 'history.transferProcessorMaxPollRPS=1000'];

export async function startServer() {
  process.env.TEMPORAL_VERSION_CHECK_DISABLED = '1';
  Runtime.install({ logger: new DefaultLogger('ERROR') });
  const path = execFileSync(join(import.meta.dirname, '../../../../scripts/temporal-cli'), { encoding: 'utf8' }).trim();
  return await TestWorkflowEnvironment.createLocal({
    server: {
      executable: { type: 'existing-path', path },
      ip: '127.0.0.1',
      log: { format: 'pretty', level: 'never' },
      extraArgs: SERVER_SETTINGS.flatMap((setting) => ['--dynamic-config-value', setting]),
    },
  });
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

export async function startCluster() {
  const [server, collector] = await Promise.all([startServer(), startCollector()]);
  const sharedDirectory = mkdtempSync(join(tmpdir(), 'spanloom-temporal-'));
  writeFileSync(join(sharedDirectory, 'effects'), '');
  const workers = new Map<number, ReturnType<typeof fork>>();

  async function addWorker(env: Record<string, string> = {}) {
    const worker = fork(join(import.meta.dirname, 'worker.ts'), {
      env: { ADDRESS: server.address, COLLECTOR: collector.url, SHARED_DIRECTORY: sharedDirectory, ...env },
    });
    workers.set(worker.pid!, worker);
    await Promise.race([
      once(worker, 'message'),
      once(worker, 'exit').then(() => Promise.reject(new Error('The worker exited before it was ready'))),
    ]);
  }

  async function stopWorker(pid: number, signal: NodeJS.Signals) {
    const worker = workers.get(pid)!;
    workers.delete(pid);
    if (worker.kill(signal)) await once(worker, 'exit');
  }

  const readEffects = (runId: string, effectName?: string) => readEffectLog(sharedDirectory, runId, effectName);

  const flush = () =>
    Promise.all([...workers.values()].map((worker) => (worker.send('flush'), once(worker, 'message'))));

  return {
    temporal: temporalClient({ client: server.client }),
    client: server.client,
    collector,
    addWorker,
    stopWorker,
    readEffects,
    flush,
    getWorkerPids: () => [...workers.keys()],
    /** Waits until the run has recorded the effect, and returns its first occurrence. */
    async waitForEffect(runId: string, effectName: string) {
      while (readEffects(runId, effectName).length === 0) await sleep(20);
      return readEffects(runId, effectName)[0]!;
    },
    /** Releases the run's handlers from `waitForRelease`. */
    release: (runId: string) => writeFileSync(join(sharedDirectory, runId), ''),
    async getSpans(runId: string) {
      await flush();
      const spans = collector.spans();
      const { traceId } = spans.find(({ attributes }) => attributes['spanloom.run.id'] === runId)!;
      return spans.filter((span) => span.traceId === traceId);
    },
    async getHistory(runId: string) {
      return (await server.client.workflow.getHandle(runId).fetchHistory()).events!;
    },
    async close() {
      await Promise.all([...workers.keys()].map((pid) => stopWorker(pid, 'SIGKILL')));
      await Promise.all([server.teardown(), collector.close()]);
      rmSync(sharedDirectory, { recursive: true });
    },
  };
}
