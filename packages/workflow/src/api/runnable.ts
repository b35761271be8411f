import { createOptionError } from '@spanloom/sink/util';
import { suppressAbortRejection } from '../common/errors.ts';
import type { Answers } from '../common/options.ts';
import type { RunResult } from '../common/result.ts';
import { getAttachedStats } from '../graph/execution-stats.ts';
import type { Executor } from '../graph/executor.ts';
import { toMermaid } from '../graph/mermaid.ts';
import type { RunnableDefinition } from '../runtime/runnable.ts';
import type { ResumeOptions, RunOptions, StreamOptions, SweepOptions } from './run-options.ts';
import { openSession, type Session, type SessionOptions } from './session.ts';
import { resumeRun, sweepRuns, type SweepFailure } from './resume-run.ts';
import { startRun } from './start-run.ts';
import { streamRun, type RunStream } from './stream.ts';

/** The methods that workflows and agents share. A runnable is also an executor. */
export interface Runnable<Input, Output, Checked extends boolean = boolean> extends Executor<Input, Output, Checked> {
  readonly '~runnable': RunnableDefinition;
  /** Runs until it completes or pauses. Rejects with a `RunError` on a failure, or with the signal's reason on an abort. */
  readonly run: (input: Input, options?: RunOptions) => Promise<RunResult<Output>>;
  /** Starts a run immediately, and returns its events. Leaving the loop over them aborts the run, unless it is detached. */
  readonly stream: (input: Input, options?: RunOptions & StreamOptions) => RunStream<RunResult<Output>>;
  /** Opens a series of runs that share state, or a conversation. */
  readonly session: (options?: SessionOptions) => Session<Input, Output>;
  /** Continues a paused, failed, aborted or orphaned run. It does no authorisation, so check the caller first. */
  readonly resume: (runId: string, answers: Answers | undefined, options: ResumeOptions) => Promise<RunResult<Output>>;
  /** Like `resume`, with the run's events. */
  readonly resumeStream: (
    runId: string,
    answers: Answers | undefined,
    options: ResumeOptions & StreamOptions,
  ) => RunStream<RunResult<Output>>;
  /** Resumes the orphans, and the runs that are past a deadline. Call it on a timer: nothing does so in the background. */
  readonly sweep: (options: SweepOptions) => Promise<(RunResult<Output> | SweepFailure)[]>;
  /** Renders the graph as a Mermaid flowchart. Given a run's result or error, it shows the path that the run took. */
  readonly toMermaid: (run?: RunResult<unknown> | Error) => string;
}

export function createRunnable(runnable: RunnableDefinition): Runnable<unknown, unknown> {
  const { id, graph } = runnable.executor;
  return {
    id,
    '~definition': runnable.executor,
    '~runnable': runnable,
    run: (input, options = {}) => suppressAbortRejection(startRun(runnable, input, options), options?.signal),
    stream: (input, options = {}) =>
      streamRun(options, (signal, listener) => startRun(runnable, input, { ...options, signal }, { listener })),
    session: (options = {}) => openSession(runnable, options),
    resume: (runId, answers, options) =>
      suppressAbortRejection(resumeRun(runnable, { runId, answers, options }), options?.signal),
    resumeStream: (runId, answers, options) =>
      streamRun(options ?? {}, (signal, listener) =>
        resumeRun(runnable, { runId, answers, options: { ...options, signal }, listener }),
      ),
    sweep: (options) => suppressAbortRejection(sweepRuns(runnable, options), options?.signal),
    toMermaid(run) {
      const stats = run && getAttachedStats(run);
      if (run && !stats) throw createOptionError('toMermaid', 'run', 'the result or error object of a run, not a copy');
      return toMermaid(graph, stats);
    },
  };
}
