import { isSpanloomError, SpanloomError, type TelemetrySink } from '@spanloom/sink';
import type { Runnable } from '../api/runnable.ts';
import { resumeRun } from '../api/resume-run.ts';
import { startRun } from '../api/start-run.ts';
import { isRunError, unwrapRunError } from '../common/errors.ts';
import type { RunContext } from '../common/options.ts';
import { isSameData } from '../common/plain-data.ts';
import type { RunResult } from '../common/result.ts';
import { loadCodec, type Codecs } from '../journal/codec.ts';
import { memoryStore } from '../persistence/memory-store.ts';
import type { Store } from '../persistence/store.ts';
import type { Recording } from '../recording/entries.ts';
import { describeStop } from '../recording/recorder.ts';
import type { Difference } from './divergence.ts';
import { decodeRecording, type RecordedRun } from './recorded-run.ts';
import { Replayer, type LiveMode } from './replayer.ts';

/** The options of a replay. */
export interface ReplayOptions {
  /**
   * `'model'` calls the real model, and answers its tool calls from the recording by name and input.
   * `'after-divergence'` forks the run: from the first difference on, everything is real, effects included.
   */
  readonly live?: LiveMode;
  /** The handlers' `ctx.context`. A recording does not have the original. */
  readonly context?: RunContext | undefined;
  /** Receives the replay's spans. Default: as for `run`. */
  readonly telemetry?: TelemetrySink | undefined;
  /** Holds the run, so that a fork that pauses can be resumed. It must not have the recorded run. Default: in memory. */
  readonly store?: Store | undefined;
  /** The codecs of the store that made the recording. Default: those of `store`. */
  readonly codecs?: Codecs | undefined;
}

export interface ReplayOutcome {
  readonly difference: Difference | undefined;
  /** Absent if the run failed, or was stopped at the difference. */
  readonly result: RunResult<unknown> | undefined;
  readonly error: unknown;
}

type Stop = Pick<ReplayOutcome, 'result' | 'error'>;

/** Runs today's code on a recording. It is an ordinary stored run, which pauses and resumes as the recorded one did. */
export async function replayRecording(
  { '~runnable': runnable }: Pick<Runnable<never, unknown>, '~runnable'>,
  recording: Recording,
  options: ReplayOptions = {},
): Promise<ReplayOutcome> {
  const { live, context, telemetry, codecs = options.store?.codecs, store = memoryStore({ codecs }) } = options;
  const recorded = decodeRecording(recording, await loadCodec(codecs));
  const { workflow, runId, sessionId, userId } = recording;
  const { id } = runnable.executor;
  if (workflow !== id) {
    const message = `The recording is of "${workflow}", not of "${id}". Replay it with that workflow or agent.`;
    throw new SpanloomError('invalid_recording', message, { quotesData: true });
  }

  if (await options.store?.inspect(runId)) {
    const message = `The "store" option already has run ${runId}, and a replay uses the recorded run id. Pass another store, such as memoryStore().`;
    throw new SpanloomError('conflict', message);
  }

  using interceptor = new Replayer(recorded, live);
  const { signal } = interceptor.controller;
  const shared = { store, context, telemetry, signal, budget: recorded.budget };
  async function waitForStop(run: Promise<RunResult<unknown>>): Promise<Stop> {
    try {
      return { result: await run, error: undefined };
    } catch (error) {
      if (signal.aborted) return { result: undefined, error: undefined };
      // The recorded caller also gave an invalid answer, and the run has paused again.
      if (isSpanloomError(error, 'invalid_answer') && !isRunError(error)) return await resume({});
      if (!isRunError(error) && isSpanloomError(error, 'conflict')) throw error;
      return { result: undefined, error };
    }
  }
  const resume = (answers: Record<string, unknown>): Promise<Stop> =>
    waitForStop(resumeRun(runnable, { runId, answers, options: shared, interceptor }));

  const session = recorded.start.inSession ? { isExplicitSession: true } : undefined;
  const settings = { ...shared, runId, sessionId, userId };
  let stop = await waitForStop(
    startRun(runnable, recorded.start.value, settings, { session, interceptor, isInputValid: true }),
  );
  for (let { recoveryCount } = recorded; !interceptor.difference;) {
    const openIds = new Set(stop.result?.requests?.map((request) => request.id));
    // The recorded resume may have followed a crash before this failure, so it is repeated only if more is recorded.
    const hasMore = (): boolean => !!(interceptor.findMissingOperation() ?? compareStops(id, recorded, stop));
    const answers =
      stop.error !== undefined && recoveryCount-- > 0 && hasMore() ? {} : interceptor.takeAnswers(openIds);
    if (!answers) break;
    stop = await resume(answers);
  }
  const changed = signal.aborted ? undefined : compareStops(id, recorded, stop);
  const missing = interceptor.findMissingOperation();
  // A new failure, or the other reply of a live model, explains the operations that did not occur.
  const last = stop.error !== undefined || live === 'model' ? (changed ?? missing) : (missing ?? changed);
  return { difference: interceptor.difference ?? last, ...stop };
}

/** A recorded run that was aborted, or had not stopped, has no outcome to compare. */
function compareStops(
  id: string,
  { stop: expected, codec }: RecordedRun,
  { result, error }: Stop,
): Difference | undefined {
  if (!expected || expected.status === 'aborted') return undefined;
  const outcome = result?.status === 'no-output' ? 'no_output' : (result?.status ?? 'failed');
  const actual = describeStop({ outcome, outputs: result?.outputs, error: unwrapRunError(error) });
  if (isSameData(expected, actual, codec)) return undefined;
  const path = isRunError(error) ? error.path : [id];
  if (!expected.outputs || !actual.outputs) return { kind: 'output', path, expected, actual };
  const isSingle = expected.outputs.length === 1 && actual.outputs.length === 1;
  const select = (outputs: readonly unknown[]): unknown => (isSingle ? outputs[0] : outputs);
  return { kind: 'output', path, expected: select(expected.outputs), actual: select(actual.outputs) };
}
