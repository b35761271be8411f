import { replayRun, type Recording } from '@spanloom/evals';
import type { Store } from '@spanloom/workflow';
import type { Application } from './application.ts';
import { findRunByPrefix } from './approvals.ts';
import { shortenRunId } from './report.ts';
import { print, sanitizeText } from './terminal.ts';
import { UsageError } from './usage-error.ts';

/** Returns the recording of the run whose id starts with `idPrefix` or, without a prefix, of the newest run. */
export async function findRecording(store: Store, idPrefix: string | undefined): Promise<Recording> {
  const [run] = idPrefix === undefined ? await store.list({ limit: 1 }) : [await findRunByPrefix(store, idPrefix)];
  if (!run) throw new UsageError('There is no run to replay. Answer a ticket first.');
  const recording = await store.getRecording(run.runId);
  if (!recording) throw new UsageError(`Run ${shortenRunId(run.runId)} was not recorded.`);
  return recording;
}

/** Returns `false` if the replay diverges. */
export async function replayRecording(recording: Recording, { desk }: Application): Promise<boolean> {
  const { status, divergence, result, error } = await replayRun(desk, recording);
  print(`Run ${shortenRunId(recording.runId)}: ${status}. No model or tool was called.`);
  if (divergence) print(divergence.message);
  else if (result?.status === 'completed') print(`  Reply: ${sanitizeText(result.output)}`);
  else if (result?.status === 'paused') print('  It paused for the same approval.');
  else if (error instanceof Error) print(`  It failed in the same way: ${sanitizeText(error.message)}`);
  return !divergence;
}
