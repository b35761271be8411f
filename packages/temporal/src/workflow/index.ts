// Runs in Temporal's sandbox, and is replayed. It moves encoded values, and never runs or imports the application's code.
import { ApplicationFailure, CancellationScope, CancelledFailure } from '@temporalio/workflow';
import { FORMAT, createReport, RUN_FAILURE, type SegmentReport, type RunState } from '../contract.ts';
import { Scheduler } from './scheduler.ts';

export { spanloomChunk, spanloomLateResult } from './run-data.ts';

/** Runs any Spanloom workflow or agent. */
export async function spanloom(state: RunState): Promise<SegmentReport> {
  // A plain error fails only this task, so the run waits for a newer worker.
  if (state.format > FORMAT)
    throw new Error(`This run has format ${state.format}. Upgrade @spanloom/temporal on this worker.`);
  const scheduler = new Scheduler(state);
  CancellationScope.current().cancelRequested.catch(() => scheduler.cancel());
  await CancellationScope.nonCancellable(() => scheduler.run());

  const { status } = state.stop!;
  if (status === 'cancelled') throw new CancelledFailure('The run was cancelled.');
  if (status !== 'failed' && status !== 'aborted') return createReport(state);
  // A payload codec encrypts the details, and not the message.
  const message = `The run of "${state.run.workflow}" ${status === 'failed' ? 'failed' : 'was aborted'}. It can be ${state.saved.row ? 'resumed' : 'started again'}.`;
  throw ApplicationFailure.nonRetryable(message, RUN_FAILURE, state);
}
