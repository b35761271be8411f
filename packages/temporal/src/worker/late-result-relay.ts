import { setTimeout as sleep } from 'node:timers/promises';
import type { LateResultRelay } from '@spanloom/workflow/scheduler';
import { WorkflowNotFoundError, type Client, type WorkflowHandle } from '@temporalio/client';
import { ignoreNotFound } from '../client/executions.ts';
import { getMessageLimit, HEARTBEATS_PER_LEASE, LATE_RESULT_WORKFLOW_TYPE, MessageNames } from '../contract.ts';
import type { LateResultStatus } from '../contract.ts';
import { poll } from './poll.ts';
import type { RunPayloads } from './run-payloads.ts';

/** After this many failed reports in a row, such as on a closed connection, the lease has long expired. */
const MAX_FAILED_REPORTS = 10 * HEARTBEATS_PER_LEASE;

/** Relays each late result through a workflow of its own. `ended` is aborted when the activity ends. */
export function createLateResultRelay(
  client: Client,
  payloads: RunPayloads,
  leaseMs: number,
  ended: AbortSignal,
): LateResultRelay {
  /** Its timers do not keep the process alive. */
  async function reportUntilSettled(handle: WorkflowHandle, result: Promise<string | undefined>): Promise<void> {
    const waitInterval = (): Promise<undefined> => sleep(leaseMs / HEARTBEATS_PER_LEASE, undefined, { ref: false });
    const settled = result.then((text) => ({ result: text }));
    for (let failureCount = 0; failureCount < MAX_FAILED_REPORTS;) {
      const status = await Promise.race([settled, waitInterval()]);
      try {
        const report = status && (await payloads.shrink(status, getMessageLimit(payloads.run)));
        await handle.signal<[LateResultStatus]>(MessageNames.reportLateResult, report ?? { isPending: true });
        if (status) return;
        failureCount = 0;
      } catch (error) {
        if (error instanceof WorkflowNotFoundError) return;
        failureCount++;
        if (status) await waitInterval();
      }
    }
  }

  async function fetchIfSettled(workflowId: string): Promise<LateResultStatus | undefined> {
    const query = client.workflow.getHandle(workflowId).query<LateResultStatus>(MessageNames.inspect);
    const status = (await ignoreNotFound(query)) ?? {};
    return status.isPending ? undefined : await payloads.expand(status);
  }

  return {
    async publish(result) {
      const handle = await client.workflow.start(LATE_RESULT_WORKFLOW_TYPE, {
        workflowId: `spanloom-late-result:${crypto.randomUUID()}`,
        taskQueue: payloads.taskQueue,
        args: [payloads.run.runId, leaseMs],
      });
      void reportUntilSettled(handle, result);
      return handle.workflowId;
    },

    async subscribe(workflowId) {
      // The first query does not count towards the handler's timeout.
      const status =
        (await fetchIfSettled(workflowId).catch(() => undefined)) ?? poll(() => fetchIfSettled(workflowId), ended);
      return { result: Promise.resolve(status).then(({ result }) => result) };
    },
  };
}
