import { errorMessage, isSpanloomError, type ScoreTarget } from '@spanloom/sink';
import { executor, workflow, type Runnable, type RunOptions, type RunResult } from '@spanloom/workflow';
import { unwrapRunError } from '@spanloom/workflow/engine';
import { observeToolCalls, type UsageTracker } from '@spanloom/workflow/replay';
import type { TrialError } from '../report/report.ts';
import type { Target } from './options.ts';
import type { ScoredToolCall } from './scorer.ts';

const PAUSED_ERROR: TrialError = { code: 'paused', message: 'The run paused for an approval or an answer.' };

export type TrialOutcome = {
  /** The run's result or `RunError`, which identifies its span. */
  readonly span: ScoreTarget;
} & (
  | { readonly error?: undefined; readonly output: unknown; readonly toolCalls: readonly ScoredToolCall[] }
  | { readonly error: TrialError }
);

/** Runs a target once. A function runs as a workflow of one step, which gives it a trace, an abort and a budget. */
export class TrialRunner {
  readonly runnable: Runnable<unknown, unknown>;
  readonly #isFunction: boolean;

  constructor(target: Target<unknown, unknown>) {
    this.#isFunction = typeof target === 'function';
    if (typeof target === 'function') {
      const step = executor(target.name || 'target', target);
      this.runnable = workflow(step.id, { start: step, edges: [], output: step });
    } else this.runnable = target;
  }

  /** Never rejects. */
  async runTrial(input: unknown, options: RunOptions, tracker: UsageTracker): Promise<TrialOutcome> {
    const { run, listToolCalls } = observeToolCalls(this.runnable, tracker);
    let result: RunResult<unknown>;
    try {
      result = await run(input, options);
    } catch (thrown) {
      return { span: isSpanloomError(thrown) ? (thrown as ScoreTarget) : {}, error: toTrialError(thrown) };
    }
    if (result.status === 'paused') return { span: result, error: PAUSED_ERROR };
    if (result.status === 'no-output' && !this.#isFunction) {
      return { span: result, error: { code: 'no_output', message: result.why } };
    }
    return { span: result, output: result.output, toolCalls: listToolCalls() };
  }
}

function toTrialError(thrown: unknown): TrialError {
  // A trial has no store, so a request fails the run instead of pausing it.
  if (isSpanloomError(thrown, 'store_required')) return PAUSED_ERROR;
  return {
    code: isSpanloomError(thrown) ? thrown.code : 'executor_failed',
    message: errorMessage(unwrapRunError(thrown)),
  };
}
