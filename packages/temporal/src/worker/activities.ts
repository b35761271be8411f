import { runJob, runOrchestration, saveCancelledTurns } from '@spanloom/workflow/scheduler';
import type { JobResult, OrchestrationCheckpoint, RunSpec, WorkerContext } from '@spanloom/workflow/scheduler';
import type { OrchestrationResult } from '@spanloom/workflow/scheduler';
import { Context } from '@temporalio/activity';
import { ChunkStore, decodePayloads } from '../client/chunk-store.ts';
import { ignoreNotFound } from '../client/executions.ts';
import { getCheckpointLimit, getMessageLimit, WORKFLOW_TYPE, type Activities } from '../contract.ts';
import type { CheckpointDetails } from '../contract.ts';
import { runWithLease } from './activity-lease.ts';
import { BudgetClient } from './budget-client.ts';
import { CheckpointLog } from './checkpoint-log.ts';
import { RunPayloads } from './run-payloads.ts';

/** A job's result goes to the history, which has more room than the mutable state that holds its checkpoints. */
const RESULT_TO_CHECKPOINT_RATIO = 4;

/** The statuses of a workflow whose run may still continue. */
const LIVE_STATUSES = new Set<string>(['RUNNING', 'PAUSED', 'CONTINUED_AS_NEW', 'FAILED']);

/** Returns a function to call in an activity. All activities of the worker share one cache of chunks. */
export function createPayloadOpener(taskQueue: string): (run: RunSpec) => RunPayloads {
  let chunks: ChunkStore | undefined;
  return (run) => new RunPayloads((chunks ??= new ChunkStore(Context.current().client)), run, taskQueue);
}

export function createActivities(worker: WorkerContext, openPayloads: (run: RunSpec) => RunPayloads): Activities {
  return {
    spanloomTurn(input) {
      const payloads = openPayloads(input.run);
      return runWithLease<OrchestrationCheckpoint, OrchestrationResult>(
        { payloads, maxCheckpointBytes: getCheckpointLimit(input.run, 1), maxResultBytes: getMessageLimit(input.run) },
        async (lease) => await runOrchestration(worker, await payloads.expand(input), lease),
      );
    },

    spanloomJob({ concurrency = 1, budgetAccount, ...input }) {
      const { client, info } = Context.current();
      const { workflowId, runId } = info.workflowExecution!;
      const handle = client.workflow.getHandle(workflowId, runId);
      const budget = budgetAccount === undefined ? undefined : new BudgetClient(handle, budgetAccount, info.attempt);
      const payloads = openPayloads(input.run);
      const maxCheckpointBytes = getCheckpointLimit(input.run, concurrency);
      const maxResultBytes = Math.min(maxCheckpointBytes * RESULT_TO_CHECKPOINT_RATIO, getMessageLimit(input.run));
      return runWithLease<JobResult, JobResult>(
        { payloads, maxCheckpointBytes, maxResultBytes },
        async (lease) => await runJob(worker, await payloads.expand(input), { ...lease, budget }),
      );
    },

    spanloomCheckpoints: (run) => fetchWaitingCheckpoints(run && openPayloads(run)),

    async spanloomLoadCheckpoint(run, details) {
      const payloads = openPayloads(run);
      const checkpoint = await new CheckpointLog<JobResult | OrchestrationCheckpoint>(payloads, 0).decode(details);
      return await payloads.shrink(checkpoint, getCheckpointLimit(run, Infinity));
    },

    spanloomStoreTexts: (run, texts) => openPayloads(run).write(texts),

    async spanloomSaveTurns(run, saved) {
      if (worker.sessionStore) await saveCancelledTurns(worker, await openPayloads(run).expand(saved));
    },

    async spanloomIsRunLive(runId) {
      const description = await ignoreNotFound(Context.current().client.workflow.getHandle(runId).describe());
      return description?.type === WORKFLOW_TYPE && LIVE_STATUSES.has(description.status.name);
    },
  };
}

/** Temporal's code for an activity that is scheduled, but not started. */
const SCHEDULED = 1;

async function fetchWaitingCheckpoints(
  payloads: RunPayloads | undefined,
): ReturnType<Activities['spanloomCheckpoints']> {
  const { client, info } = Context.current();
  const { workflowId, runId } = info.workflowExecution!;
  const { raw } = await client.workflow.getHandle(workflowId, runId).describe();
  const checkpoints: [string, CheckpointDetails][] = [];
  for (const { activityId, state, heartbeatDetails } of raw.pendingActivities ?? []) {
    if (Number(state) !== SCHEDULED || !heartbeatDetails?.payloads?.length) continue;
    const [details] = await decodePayloads(client, workflowId, heartbeatDetails.payloads);
    if (details) checkpoints.push([activityId!, details as CheckpointDetails]);
  }
  const texts = checkpoints.map(([, details]) => JSON.stringify(details));
  if (!payloads || Buffer.byteLength(texts.join()) <= getMessageLimit(payloads.run)) return checkpoints;
  return (await payloads.write(texts)).map((base, index) => [checkpoints[index]![0], { base }]);
}
