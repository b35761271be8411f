import type { TelemetrySink } from '@spanloom/sink';
import { checkOption, checkOptions, createOptionError, is, type OptionRules } from '@spanloom/sink/util';
import type { Budget, Context, Runnable, RunContext, Usage } from '@spanloom/workflow';
import { OPTION_RULES } from '@spanloom/workflow/engine';
import { CASE_ID_RULE, findDuplicateId, type Case } from '../cases/case.ts';
import type { TrialResult } from '../report/report.ts';
import type { Scorer } from './scorer.ts';

/** A workflow, an agent, or a function. The function receives the `ctx` of an executor. */
export type Target<Input, Output> =
  | Runnable<Input, Output>
  | ((input: Input, ctx: Context) => Output | PromiseLike<Output>);

/** The argument of `onProgress`. */
export interface Progress<Name extends string = string> {
  /** The number of trials that have a result, failed ones included. */
  readonly completed: number;
  /** The number of cases multiplied by `trials`. */
  readonly total: number;
  /** The trial that just finished. */
  readonly result: TrialResult<Name>;
  /** The total so far. */
  readonly usage: Usage;
}

/** The options of `evaluate`. */
export interface EvaluateOptions<Input = unknown, Output = unknown, Expected = unknown, Name extends string = string> {
  /** The inputs on which to run the target. `loadCases` reads them from a file. */
  readonly cases: readonly Case<NoInfer<Input>, Expected>[];
  /** The keys are the names of the scores. */
  readonly scorers: Readonly<Record<Name, Scorer<NoInfer<Input>, NoInfer<Output>, NoInfer<Expected>>>>;
  /** The number of runs of each case. Default: 1. */
  readonly trials?: number | undefined;
  /** The maximum number of trials in progress. Default: 4. */
  readonly concurrency?: number | undefined;
  /** Each trial is a trace that carries its scores. Default: the target's sink, else the default sink. */
  readonly telemetry?: TelemetrySink | undefined;
  /** A limit on the target's model calls in all trials together. When it is spent, the evaluation stops. */
  readonly budget?: Budget | undefined;
  /** The value of `ctx.context` in every trial. */
  readonly context?: RunContext | undefined;
  /** Stops the evaluation, which then resolves with the trials that have finished. */
  readonly signal?: AbortSignal | undefined;
  /** Called after each trial. By default, progress is shown on stderr if that is a terminal. */
  readonly onProgress?: ((progress: Progress<NoInfer<Name>>) => unknown) | undefined;
}

const { telemetry, budget, context, signal } = OPTION_RULES.settings;

const EVALUATE_RULES: OptionRules<EvaluateOptions> = {
  cases: is.required(
    is.arrayOf({
      expected: 'an object with an "input"',
      test: (value) => is.object.test(value) && 'input' in (value as object),
    }),
  ),
  scorers: is.required(is.object),
  trials: { expected: 'an integer >= 1', test: (value) => Number.isInteger(value) && (value as number) >= 1 },
  concurrency: is.integer(1),
  telemetry,
  budget,
  context,
  signal,
  onProgress: is.function,
};

const TARGET_RULE = is.required({
  expected: 'a workflow, an agent or a function',
  test: (value) => typeof value === 'function' || '~runnable' in Object(value),
});

export function checkEvaluateArguments(target: unknown, options: EvaluateOptions): void {
  checkOption('evaluate', 'target', target, TARGET_RULE);
  checkOptions('evaluate', options, EVALUATE_RULES);
  for (const [name, scorer] of Object.entries(options.scorers)) {
    checkOption('evaluate', `scorers.${name}`, scorer, is.required(is.function));
  }
  for (const [index, { id }] of options.cases.entries())
    checkOption('evaluate', `cases[${index}].id`, id, CASE_ID_RULE);
  const duplicate = findDuplicateId(options.cases);
  if (duplicate) {
    const [first, second] = duplicate;
    throw createOptionError('evaluate', `cases[${second}].id`, 'a unique id', `that of cases[${first}]`);
  }
}
