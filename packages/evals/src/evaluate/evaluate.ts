import type { ScoreTarget } from '@spanloom/sink';
import { getDefaultSink, raceSignal } from '@spanloom/sink/util';
import type { Usage } from '@spanloom/workflow';
import { copyData, createUsageTracker, type UsageTracker } from '@spanloom/workflow/replay';
import { getCaseScores, type Report, type ScoreSummary, type TrialResult } from '../report/report.ts';
import { getMean, getTInterval, getWilsonInterval } from '../report/statistics.ts';
import { checkEvaluateArguments, type EvaluateOptions, type Target } from './options.ts';
import { createProgressReporter } from './progress.ts';
import { TrialRunner, type TrialOutcome } from './run-trial.ts';
import { callScorers, type Scoring } from './scorer.ts';
import { toJson } from './to-json.ts';
import { TrialTracer } from './trial-tracer.ts';

const DEFAULT_CONCURRENCY = 4;

/**
 * Runs a workflow, an agent or a function on each case, and scores its outputs. A run that fails, pauses or has no
 * output scores 0. After an abort, or when the budget is spent, it resolves with the finished trials and says so in
 * `status`.
 *
 * @throws `invalid_option` for an invalid target, case or option.
 */
export function evaluate<Input, Output, Expected, Name extends string>(
  target: Target<Input, Output>,
  options: EvaluateOptions<Input, Output, Expected, Name>,
): Promise<Report<Name>>;
export async function evaluate(target: Target<unknown, unknown>, options: EvaluateOptions): Promise<Report> {
  checkEvaluateArguments(target, options);
  return await new Evaluation(target, options).run();
}

class Evaluation {
  readonly #options: EvaluateOptions;
  readonly #runner: TrialRunner;
  readonly #tracer: TrialTracer | undefined;
  readonly #usage: UsageTracker;
  /** The scorers that have returned a number. The others are treated as boolean. */
  readonly #numericScorers = new Set<string>();
  readonly #failedSpans: ScoreTarget[] = [];
  #status: Report['status'] = 'completed';

  constructor(target: Target<unknown, unknown>, options: EvaluateOptions) {
    this.#options = options;
    this.#runner = new TrialRunner(target);
    const sink = options.telemetry ?? this.#runner.runnable['~runnable'].telemetry ?? getDefaultSink();
    this.#tracer = sink && new TrialTracer(sink);
    this.#usage = createUsageTracker({ budget: options.budget });
  }

  async run(): Promise<Report> {
    const { cases, trials = 1, concurrency = DEFAULT_CONCURRENCY, onProgress } = this.#options;
    const total = cases.length * trials;
    const results = Array.from<TrialResult | undefined>({ length: total });
    using progress = createProgressReporter(total, onProgress);
    let startedCount = 0;
    let completed = 0;

    const runWorker = async (): Promise<void> => {
      while (startedCount < total && !this.#shouldStop()) {
        // Every case runs once before any runs twice, so that an early stop covers as many cases as possible.
        const [caseIndex, trial] = [startedCount % cases.length, Math.floor(startedCount / cases.length)];
        startedCount++;
        const result = await this.#runTrial(caseIndex, trial);
        if (!result) return;
        results[caseIndex * trials + trial] = result;
        progress.report({ completed: ++completed, total, result, usage: this.#usage.total });
      }
    };
    await Promise.all(Array.from({ length: Math.min(concurrency, total) }, runWorker));
    this.#addFailureScores();
    return this.#buildReport(results.filter((result) => result !== undefined));
  }

  /** Call it only if a trial is unfinished, because it also sets the status. */
  #shouldStop(): boolean {
    if (this.#status !== 'completed') return true;
    if (this.#options.signal?.aborted) this.#status = 'aborted';
    const error = this.#usage.limiter?.getSpentError();
    if (error) this.#status = error.code === 'budget_unknown' ? 'budget-unknown' : 'budget-exceeded';
    return this.#status !== 'completed';
  }

  /** Returns `undefined` if the abort or the budget interrupted the trial, which says nothing about the target. */
  async #runTrial(caseIndex: number, trial: number): Promise<TrialResult | undefined> {
    const { cases, context, signal } = this.#options;
    const { id: caseId = caseIndex, input, expected } = cases[caseIndex]!;
    const tracker = createUsageTracker({ parent: this.#usage });
    const attributes = this.#tracer?.getAttributes(caseId, trial);
    const runOptions = { context, signal, telemetry: this.#tracer?.sink, attributes };
    // A copy, because a target that mutates its input would change the case for later trials.
    const outcome = await this.#runner.runTrial(copyData(input), runOptions, tracker);
    const usage = tracker.total;
    // A target may catch the budget's error, and return a degraded output.
    const isInterrupted = tracker.hasRejectedCall || (outcome.error && signal?.aborted);
    if (isInterrupted && this.#shouldStop()) return undefined;

    // Copied first, because a scorer may mutate the output.
    const outputOrError = outcome.error ? { error: outcome.error } : { output: toJson(outcome.output) };
    const scoring = await this.#scoreTrial(outcome, { input, expected, usage });
    if (!scoring) return undefined;
    const { traceId } = outcome.span;
    return {
      caseId,
      trial,
      ...outputOrError,
      scores: Object.fromEntries(scoring.scores.map(([name, value]) => [name, Number(value)])),
      ...(scoring.errors.length > 0 && { scorerErrors: Object.fromEntries(scoring.errors) }),
      usage: toJson(usage) as Usage,
      ...(traceId !== undefined && { traceId }),
    };
  }

  async #scoreTrial(
    outcome: TrialOutcome,
    fields: { input: unknown; expected: unknown; usage: Usage },
  ): Promise<Scoring | undefined> {
    const { scorers, signal } = this.#options;
    if (outcome.error) {
      this.#failedSpans.push(outcome.span);
      return { scores: Object.keys(scorers).map((name) => [name, 0]), errors: [] };
    }
    const { output, toolCalls } = outcome;
    const scoring = await raceSignal(callScorers(scorers, { ...fields, output, toolCalls }), signal).catch(() => {
      this.#status = 'aborted';
    });
    for (const [name, value] of scoring?.scores ?? []) {
      if (typeof value === 'number') this.#numericScorers.add(name);
      this.#tracer?.addScore(outcome.span, name, value);
    }
    return scoring ?? undefined;
  }

  /** A backend expects one type for each score name, which is known only after the scorers have run. */
  #addFailureScores(): void {
    for (const span of this.#failedSpans) {
      for (const name of Object.keys(this.#options.scorers)) {
        this.#tracer?.addScore(span, name, this.#numericScorers.has(name) ? 0 : false);
      }
    }
  }

  #buildReport(results: readonly TrialResult[]): Report {
    const mapScorers = <Value>(getValue: (name: string) => Value): Record<string, Value> =>
      Object.fromEntries(Object.keys(this.#options.scorers).map((name) => [name, getValue(name)]));
    const summarizeScores = (name: string): ScoreSummary => {
      const values = [...getCaseScores(results, name).values()];
      const getInterval = this.#numericScorers.has(name) ? getTInterval : getWilsonInterval;
      return { mean: getMean(values), ...getInterval(values), count: values.length };
    };
    const countErrors = (name: string): number =>
      results.filter(({ scorerErrors = {} }) => Object.hasOwn(scorerErrors, name)).length;
    return {
      format: 1,
      status: this.#status,
      results,
      scores: mapScorers(summarizeScores),
      scorerErrors: mapScorers(countErrors),
      usage: toJson(this.#usage.total) as Usage,
    };
  }
}
