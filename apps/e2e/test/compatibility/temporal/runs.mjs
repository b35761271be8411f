// Starts and continues the scenarios on Temporal.
import { startCollector } from '@spanloom/collector';
import { createTelemetry, otlp } from '@spanloom/node';
import { temporalClient, temporalWorker } from '@spanloom/temporal';
import { Client, defaultPayloadConverter } from '@temporalio/client';
import { completeRun, SCENARIOS, toPlainData } from '../scenarios/scenarios.mjs';
import { codecs } from '../scenarios/workflows.mjs';

const TASK_QUEUE = 'spanloom';
const COMMAND_TYPE_FAIL_WORKFLOW_EXECUTION = 5;
const STATUSES = ['paused', 'failed'];

/** The statuses of each scenario's samples. A "running" one is the argument of a continue-as-new between two items. */
export const TEMPORAL_SAMPLES = {
  once: STATUSES,
  requests: STATUSES,
  children: STATUSES,
  'wide-step': STATUSES,
  'for-each': [...STATUSES, 'running'],
  nested: STATUSES,
  codecs: STATUSES,
  'agent-session': STATUSES,
  handoff: STATUSES,
};

/** Starts a collector and a worker for the scenarios and `extraWorkflows`, and returns them with their clients. */
export async function startDeployment(server, extraWorkflows = []) {
  const collector = await startCollector();
  const telemetry = createTelemetry({ to: [otlp({ url: collector.url, signals: ['traces'] })] });
  const workflows = [...Object.keys(TEMPORAL_SAMPLES).map((name) => SCENARIOS[name].flow), ...extraWorkflows];
  const connection = server.nativeConnection;
  const worker = await temporalWorker({ connection, identity: 'worker', workflows, codecs, telemetry });
  const client = new Client({ connection: server.connection, identity: 'client' });
  return {
    client,
    temporal: temporalClient({ client, codecs }),
    async getSpans() {
      await telemetry.flush();
      return collector.spans();
    },
    async close() {
      await worker.shutdown();
      await telemetry.shutdown();
      await collector.close();
    },
  };
}

/** Recreates the Temporal workflow of a sample: an open one with `state` as its argument, or a failed one. */
async function restoreExecution(client, { status, state }) {
  const { runId, workflow } = state.run;
  const taskQueue = status === 'failed' ? `restore-${runId}` : TASK_QUEUE;
  await client.workflow.start('spanloom', { workflowId: runId, taskQueue, args: [state], memo: { workflow } });
  if (status !== 'failed') return;

  // Takes the place of the released worker, and fails the workflow as it did.
  const { workflowService } = client;
  const { namespace } = client.options;
  const { taskToken } = await client.withDeadline(Date.now() + 60_000, () =>
    workflowService.pollWorkflowTaskQueue({ namespace, taskQueue: { name: taskQueue } }),
  );
  const details = { payloads: [defaultPayloadConverter.toPayload(state)] };
  const failure = {
    message: 'Failed',
    applicationFailureInfo: { type: 'SpanloomRunFailure', nonRetryable: true, details },
  };
  const command = {
    commandType: COMMAND_TYPE_FAIL_WORKFLOW_EXECUTION,
    failWorkflowExecutionCommandAttributes: { failure },
  };
  await workflowService.respondWorkflowTaskCompleted({ namespace, taskToken, commands: [command] });
}

/** Restores a sample and continues it to its end. Returns its status before, its results, effects and run spans. */
export async function continueSample({ client, temporal, getSpans }, { flow }, sample) {
  const { runId } = sample.state.run;
  const resume = (answers) => temporal.resume(flow, runId, answers);
  await restoreExecution(client, sample);
  const { status, requests, error } = sample.status === 'running' ? {} : await temporal.inspect(runId);

  const result = await (sample.status === 'failed' ? resume() : temporal.result(flow, runId));
  const run = await completeRun(result, resume);
  const runSpans = (await getSpans())
    .filter(({ attributes }) => attributes['spanloom.run.id'] === runId)
    .map(({ name, traceId, attributes }) => `${traceId} ${name} ${attributes['spanloom.outcome']}`);
  const before = toPlainData({ status, requests, code: error?.code, cause: error?.cause });
  return { before, ...run, runSpans: runSpans.sort() };
}
