// Writes the Temporal samples, and three of the histories that @spanloom/temporal replays. See ../README.md.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { executor, forEach, from, workflow } from '@spanloom/workflow';
import { defaultPayloadConverter } from '@temporalio/client';
import { TestWorkflowEnvironment } from '@temporalio/testing';
import { DefaultLogger, Runtime } from '@temporalio/worker';
import { writeSample } from '../samples.mjs';
import { setInterruption, takeEffects } from '../scenarios/effects.mjs';
import { answerUntil, getIdentity, getRunId, SCENARIOS } from '../scenarios/scenarios.mjs';
import { continueSample, startDeployment, TEMPORAL_SAMPLES } from './runs.mjs';

const repositoryRoot = join(import.meta.dirname, '../../../../..');
const cliPath = execFileSync(join(repositoryRoot, 'scripts/temporal-cli'), { encoding: 'utf8' }).trim();
const [formatName] = process.argv.slice(2);

/** Makes a workflow continue as new after every activity, so that its state appears as an argument. */
const ALWAYS_CONTINUE_AS_NEW = 'limit.historyCount.suggestContinueAsNew=8';

const blocked = Promise.withResolvers();
const start = executor('start', (input) => input);
const block = executor('block', (_, { signal }) => (blocked.resolve(), sleep(600_000, undefined, { signal })));
const cancelled = workflow('cancelled', {
  start,
  edges: [
    from(start).to(
      block,
      executor('other', () => 1),
    ),
  ],
  output: block,
});
const invert = executor('invert', (n) => (n === 0 ? Promise.reject(new RangeError('Zero')) : 1 / n));
const invertAll = forEach(invert, { concurrency: 2, onError: 'collect' });
const inversions = workflow('inversions', { start: invertAll, output: invertAll });

async function withDeployment(settings, useDeployment) {
  const extraArgs = ['frontend.enableServerVersionCheck=false', ...settings].flatMap((setting) => [
    '--dynamic-config-value',
    setting,
  ]);
  const executable = { type: 'existing-path', path: cliPath };
  const log = { format: 'pretty', level: 'never' };
  const server = await TestWorkflowEnvironment.createLocal({ server: { executable, ip: '127.0.0.1', log, extraArgs } });
  const deployment = await startDeployment(server, [cancelled, inversions]);
  try {
    await useDeployment({ ...deployment, address: server.address });
  } finally {
    await deployment.close();
    await server.teardown();
  }
}

/** Returns the id and the argument of each execution of a run, newest first. */
async function readExecutions(client, runId) {
  const executions = [];
  let executionId = (await client.workflow.getHandle(runId).describe()).runId;
  while (executionId) {
    const { events } = await client.workflow.getHandle(runId, executionId).fetchHistory();
    const { input, continuedExecutionRunId } = events[0].workflowExecutionStartedEventAttributes;
    executions.push({ executionId, state: defaultPayloadConverter.fromPayload(input.payloads[0]) });
    executionId = continuedExecutionRunId;
  }
  return executions;
}

const isBetweenItems = ({ state }) => state.batches[0]?.outcomes.length === 2;

async function readState(client, runId, status) {
  if (status === 'failed')
    return await client.workflow
      .getHandle(runId)
      .result()
      .catch(({ cause }) => cause.details[0]);
  if (status === 'running') return (await readExecutions(client, runId)).findLast(isBetweenItems).state;
  // The client learns of the pause before the workflow continues as new.
  await sleep(1000);
  const [{ state }] = await readExecutions(client, runId);
  assert.equal(state.leg, state.endedLeg, runId);
  return state;
}

function writeHistory(address, name, runId, executionId) {
  const args = ['workflow', 'show', '--address', address, '--workflow-id', runId, '--output', 'json'];
  const { events } = JSON.parse(execFileSync(cliPath, executionId ? [...args, '--run-id', executionId] : args));
  const path = join(repositoryRoot, `packages/temporal/test/histories/${formatName}-${name}.jsonl`);
  writeFileSync(path, events.map((event) => `${JSON.stringify(event)}\n`).join(''));
}

process.env.TEMPORAL_VERSION_CHECK_DISABLED = '1';
Runtime.install({ logger: new DefaultLogger('ERROR') });
const samplesByName = {};

await withDeployment([ALWAYS_CONTINUE_AS_NEW], async ({ client, temporal, address }) => {
  for (const [name, statuses] of Object.entries(TEMPORAL_SAMPLES)) {
    const { flow, input } = SCENARIOS[name];
    samplesByName[name] = [];
    for (const status of statuses) {
      const runId = getRunId(name, status);
      setInterruption(status);
      await temporal
        .run(flow, input, getIdentity(runId))
        .then((result) => answerUntil(status, result, (answers) => temporal.resume(flow, runId, answers)))
        .catch((error) => assert.equal(status, 'failed', error));
      samplesByName[name].push({ status, state: await readState(client, runId, status) });
    }
  }
  setInterruption(undefined);
  const { runId } = await temporal.run(inversions, [1, 0, 2, 4, 5], { runId: 'continue-as-new' });
  const { executionId } = (await readExecutions(client, runId)).findLast(
    ({ state }) => state.batches[0]?.outcomes.length,
  );
  writeHistory(address, 'continue-as-new', runId, executionId);
});
takeEffects();

await withDeployment([], async (deployment) => {
  for (const [name, samples] of Object.entries(samplesByName)) {
    for (const sample of samples) sample.expected = await continueSample(deployment, SCENARIOS[name], sample);
    writeSample(`${formatName}/temporal/${name}.json`, samples);
  }

  const { client, temporal, address } = deployment;
  await temporal.run(inversions, [1, 0, 2], { runId: 'for-each' });
  await temporal.start(cancelled, 0, { runId: 'cancel' });
  await blocked.promise;
  await temporal.cancel('cancel');
  for (const runId of ['for-each', 'cancel']) {
    await Promise.allSettled([client.workflow.getHandle(runId).result()]);
    writeHistory(address, runId, runId);
  }
});
