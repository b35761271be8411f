import type { RunDirectory } from '@spanloom/workflow/scheduler';
import type { Client } from '@temporalio/client';
import { fetchRun } from '../client/executions.ts';
import { poll } from './poll.ts';
import type { RunPayloads } from './run-payloads.ts';

/** Longer than a cancelled handler's grace period. The run may be waiting for the activity slot of the caller. */
const MAX_END_WAIT_MS = 15_000;

export function createRunDirectory(client: Client, payloads: RunPayloads): RunDirectory {
  const isEnding = async (runId: string): Promise<boolean> => (await fetchRun(client, runId))?.report.isEnding ?? false;
  return {
    async findRun(runId) {
      const { report } = (await fetchRun(client, runId)) ?? {};
      // A run keeps its session until its workflow has closed.
      return report?.isEnding ? { workflow: report.workflow } : await payloads.expand(report);
    },

    readRun: async (runId) => await payloads.expand((await fetchRun(client, runId))?.state?.saved),

    async waitIfEnding(runId) {
      if (runId === payloads.run.runId) return false;
      const { report } = (await fetchRun(client, runId)) ?? {};
      if (!report?.isEnding) return report?.stop?.status === 'cancelled';
      const checkEnded = async (): Promise<true | undefined> => !(await isEnding(runId)) || undefined;
      return await poll(checkEnded, AbortSignal.timeout(MAX_END_WAIT_MS)).catch(() => false);
    },
  };
}
