// Workflows that keep data for a run, outside its history. Each stays open for as long as the run may need it, because
// Temporal deletes a closed workflow after the retention period.
import { condition, continueAsNew, defineQuery, defineSignal, proxyActivities } from '@temporalio/workflow';
import { setHandler, sleep, workflowInfo } from '@temporalio/workflow';
import { MessageNames, type Activities, type LateResultStatus } from '../contract.ts';

const CHECK_INTERVAL = '1 day';

const { spanloomIsRunLive } = proxyActivities<Activities>({ startToCloseTimeout: '1 minute' });

/** Holds `bytes`, which workers and clients read from its first event. */
export async function spanloomChunk(runId: string, bytes: Uint8Array): Promise<void> {
  await waitForRunEnd(runId, () => continueAsNew(runId, bytes));
}

/** Receives the result of an effect that has outlived its activity, from a worker that reports within each `leaseMs`. */
export async function spanloomLateResult(
  runId: string,
  leaseMs: number,
  status: LateResultStatus = { isPending: true },
): Promise<void> {
  setHandler(defineQuery<LateResultStatus>(MessageNames.inspect), () => status);
  setHandler(defineSignal<[LateResultStatus]>(MessageNames.reportLateResult), (report) => {
    if (status.isPending) status = report;
  });
  const restart = (): Promise<never> => continueAsNew(runId, leaseMs, status);

  while (status.isPending) {
    const previous = status;
    if (!(await condition(() => status !== previous, leaseMs))) status = {};
    else if (workflowInfo().continueAsNewSuggested)
      return (await spanloomIsRunLive(runId)) ? await restart() : undefined;
  }
  if (status.result !== undefined) await waitForRunEnd(runId, restart);
}

async function waitForRunEnd(runId: string, restart: () => Promise<never>): Promise<void> {
  while (await spanloomIsRunLive(runId)) {
    await sleep(CHECK_INTERVAL);
    if (workflowInfo().continueAsNewSuggested) await restart();
  }
}
