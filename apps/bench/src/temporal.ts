// Starts a Temporal dev server, and compares a step with a plain activity (`step`) and one worker with two on idle
// activities (`workers`). Arguments select the parts. Exits with 1 if a step costs more than its target.
import { execFileSync, fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { startCollector } from '@spanloom/collector';
import { temporalClient, type TemporalClient } from '@spanloom/temporal';
import { TestWorkflowEnvironment } from '@temporalio/testing';
import { DefaultLogger, Runtime } from '@temporalio/worker';
import { formatNumber, describeHardware, getMedian, formatTable, formatVerdict } from './harness/report.ts';
import { measureElapsed } from './harness/timing.ts';
import { items, loop, SLOTS, waiting } from './temporal/flows.ts';
import type { plainLoop } from './temporal/plain.ts';

const STEPS = 100;
const ROUNDS = 5;
const MAX_COST_RATIO = 1.5;
const WAIT_MS = 1000;
const WAIT_COUNT = 20 * SLOTS;

/** By default the server's one shard reads its tasks 20 times a second, a wait that would hide what a step costs. */
const SERVER_SETTINGS = ['frontend.enableServerVersionCheck=false', 'history.transferProcessorMaxPollRPS=1000'];

process.env['TEMPORAL_VERSION_CHECK_DISABLED'] = '1';
Runtime.install({ logger: new DefaultLogger('ERROR') });
const cliPath = execFileSync(join(import.meta.dirname, '../../../scripts/temporal-cli'), { encoding: 'utf8' }).trim();
const server = await TestWorkflowEnvironment.createLocal({
  server: {
    executable: { type: 'existing-path', path: cliPath },
    ip: '127.0.0.1',
    log: { format: 'pretty', level: 'never' },
    extraArgs: SERVER_SETTINGS.flatMap((context) => ['--dynamic-config-value', context]),
  },
});
const collector = await startCollector({ keep: false });
const workers: ChildProcess[] = [];

async function addWorker(taskQueue: string, ...rest: string[]): Promise<TemporalClient> {
  const worker = fork(join(import.meta.dirname, 'temporal/worker.ts'), [server.address, taskQueue, ...rest]);
  workers.push(worker);
  const [firstMessage] = await Promise.race([once(worker, 'message'), once(worker, 'exit')]);
  if (firstMessage !== 'ready') throw new Error(`The worker of "${taskQueue}" did not start.`);
  return temporalClient({ client: server.client, taskQueue });
}

async function measureStep(): Promise<void> {
  const [, off, traced] = await Promise.all([addWorker('plain'), addWorker('off'), addWorker('traced', collector.url)]);
  const { workflow } = server.client;
  const variants = Object.entries({
    'a plain Temporal activity': () =>
      workflow.execute<typeof plainLoop>('plainLoop', {
        taskQueue: 'plain',
        workflowId: crypto.randomUUID(),
        args: [STEPS],
      }),
    'a step': () => off.run(loop, STEPS - 1),
    'a step, traced': () => traced.run(loop, STEPS - 1),
    'an item of forEach, traced': () =>
      traced.run(
        items,
        Array.from({ length: STEPS }, () => 1),
      ),
  });
  const times = variants.map((): number[] => []);
  // The rounds are interleaved, so that a slow period affects all variants equally. The first round is warm-up.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, [, run]] of variants.entries()) times[index]!.push((await measureElapsed(run)) / STEPS);
  }
  const costs = times.map((variantTimes) => getMedian(variantTimes.slice(1)));
  const rows = variants.map(([name], index) => {
    const ratio = costs[index]! / costs[0]!;
    if (ratio > MAX_COST_RATIO) process.exitCode = 1;
    return [
      name,
      `${formatNumber(costs[index]!)} ms`,
      formatNumber(ratio),
      index === 0 ? '' : formatVerdict(ratio <= MAX_COST_RATIO),
    ];
  });
  console.log(`\nRuns of ${STEPS} in a row, start and end included. The median of ${ROUNDS}.\n`);
  console.log(formatTable(['', 'Each', 'Times plain', `At most ${MAX_COST_RATIO}`], rows));
}

async function measureWorkerScaling(): Promise<void> {
  const rates: number[] = [];
  while (rates.length < 2) {
    const temporal = await addWorker('waits');
    await temporal.run(
      waiting,
      Array.from({ length: 4 * SLOTS }, () => 10),
    );
    rates.push(
      (WAIT_COUNT * 1000) /
        (await measureElapsed(() =>
          temporal.run(
            waiting,
            Array.from({ length: WAIT_COUNT }, () => WAIT_MS),
          ),
        )),
    );
  }
  const rows = rates.map((rate, index) => [String(index + 1), formatNumber(rate), formatNumber(rate / rates[0]!)]);
  console.log(`\n${WAIT_COUNT} items that each wait ${WAIT_MS} ms, on workers of ${SLOTS} slots.\n`);
  console.log(formatTable(['Workers', 'Items a second', 'Times one worker'], rows));
}

const selectedParts = process.argv.slice(2);
try {
  console.log(describeHardware());
  for (const [name, part] of Object.entries({ step: measureStep, workers: measureWorkerScaling }))
    if (selectedParts.length === 0 || selectedParts.includes(name)) await part();
} finally {
  for (const worker of workers) worker.kill('SIGKILL');
  await Promise.all([server.teardown(), collector.close()]);
}
