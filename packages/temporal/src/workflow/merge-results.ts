import type { JobResult, RecordPatch, SavedRun, EncodedState } from '@spanloom/workflow/scheduler';
import { proxyActivities } from '@temporalio/workflow';
import type { RebaseActivities, OpenBatch, RunState } from '../contract.ts';

export function applyChanges({ records }: SavedRun, changes: RecordPatch | undefined): void {
  for (const [key, value] of Object.entries(changes ?? {})) {
    if (value === null) delete records[key];
    else records[key] = value;
  }
}

/** Returns the values that earlier jobs of the batch wrote to the keys that this job updated concurrently. */
export function findOverlap({ values }: OpenBatch, { updated = [] }: JobResult): EncodedState {
  const keys = new Set(updated.map(([key]) => key));
  return values.filter(([key]) => keys.has(key));
}

export function mergeState(older: EncodedState, newer: EncodedState = []): EncodedState {
  return newer.length === 0 ? older : [...new Map([...older, ...newer])];
}

/** Asks the worker that holds a job's updates to apply them to `before`. Resolves with `undefined` if they are lost. */
export async function rebase(
  { lease, run }: RunState,
  result: JobResult,
  before: EncodedState,
  lostWorkers: Set<string>,
): Promise<JobResult | undefined> {
  const { holder } = result;
  if (!holder || lostWorkers.has(holder.worker)) return undefined;
  const { spanloomRebase } = proxyActivities<RebaseActivities>({
    taskQueue: holder.worker,
    scheduleToCloseTimeout: lease,
  });
  const applied = await spanloomRebase(holder.token, before, run).catch(() => void lostWorkers.add(holder.worker));
  if (!applied) return undefined;
  const { usage, hasStartedEffect, changes } = result;
  if (applied.error) return { outcome: 'failed', error: applied.error, usage, hasStartedEffect, changes };
  return { ...result, updated: mergeState(result.updated!, applied.updated) };
}

/** Merges the result of the batch's next job. */
export function mergeResult(state: RunState, batch: OpenBatch, result: JobResult): void {
  const index = batch.outcomes.length;
  const { lane, name } = batch.jobs[index]!;
  const { outcome, sends, waitingFor, error, usage, hasStartedEffect, set, updated } = result;
  const getKeys = (values: EncodedState | undefined): string[] | undefined => values?.map(([key]) => key);
  batch.outcomes.push({
    lane,
    name,
    outcome,
    sends,
    waitingFor,
    error,
    usage,
    hasStartedEffect,
    set: getKeys(set),
    updated: getKeys(updated),
  });
  batch.values = mergeState(mergeState(batch.values, set), updated);
  batch.touched = mergeState(batch.touched, result.touched);
  batch.jobs[index] = batch.results[index] = null;

  if (outcome !== 'completed') applyChanges(state.saved, result.changes);
  state.saved.refusal ??= result.refusal;
  // The last orchestration ends these spans.
  if (outcome !== 'completed') Object.assign(state.saved.spans, result.spans);
}
