import { checkOption, checkOptions, is, type OptionRules } from '@spanloom/sink/util';
import type { Recording, Runnable, RunResult } from '@spanloom/workflow';
import { replayRecording, type Difference, type ReplayOptions } from '@spanloom/workflow/replay';
import { describeDifference } from './describe-difference.ts';

/** The first difference between a replay and its recording. */
export interface Divergence extends Difference {
  /** Says where it occurred, and shows the changed text in context. It contains your users' data. */
  readonly message: string;
}

interface ReplayFields<Output> {
  /** The replayed run's result. It is `undefined` if the run failed, or was stopped at the divergence. */
  readonly result: RunResult<Output> | undefined;
  /** The replayed run's error. If `status` is `'matched'`, the recorded run failed in the same way. */
  readonly error: unknown;
}

/** The outcome of `replayRun`, discriminated by `status`. */
export type ReplayResult<Output> = ReplayFields<Output> &
  (
    | { readonly status: 'matched'; readonly divergence: undefined }
    | { readonly status: 'diverged'; readonly divergence: Divergence }
  );

const REPLAY_RULES: OptionRules<ReplayOptions> = {
  live: is.oneOf('model', 'after-divergence'),
  context: is.any,
  telemetry: is.any,
  store: is.withMethod('inspect', 'a store, such as memoryStore()'),
  codecs: is.object,
};

/**
 * Runs today's code on a recording, and reports the first difference. No model, tool body or `once` function is called,
 * unless `live` says so. All other handler code runs.
 *
 * @param recording From `store.getRecording(runId)`, or its parsed JSON.
 * @throws `invalid_recording`, `unsupported_format`, `invalid_option`, or `conflict` if `store` has the recorded run.
 * A failure of the run is returned as `error`.
 */
export async function replayRun<Output>(
  runnable: Runnable<never, Output>,
  recording: Recording | undefined,
  options: ReplayOptions = {},
): Promise<ReplayResult<Output>> {
  checkOption('replayRun', 'runnable', runnable, is.required(is.withMethod('resume', 'a workflow or an agent')));
  checkOptions('replayRun', options, REPLAY_RULES);
  const { difference, result, error } = await replayRecording(runnable, recording!, options);
  const fields = { result: result as RunResult<Output> | undefined, error };
  if (!difference) return { status: 'matched', divergence: undefined, ...fields };
  return {
    status: 'diverged',
    divergence: { ...difference, message: describeDifference(difference, error) },
    ...fields,
  };
}
