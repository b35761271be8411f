import type { Rule } from '@spanloom/sink/util';
import { is } from '@spanloom/sink/util';
import type { Usage } from '@spanloom/workflow';
import type { CaseId } from '../cases/case.ts';
import { getMean, type Interval } from './statistics.ts';

/** Why a trial has no output. */
export interface TrialError {
  /** The code of the `RunError`, or `paused`, or `no_output`. */
  readonly code: string;
  readonly message: string;
}

/** One run of the target on one case. */
export interface TrialResult<Name extends string = string> {
  readonly caseId: CaseId;
  /** From 0. */
  readonly trial: number;
  /** A JSON copy of the output. Absent if there is an `error`. */
  readonly output?: unknown;
  readonly error?: TrialError;
  /** A boolean is 1 or 0. A scorer that returned `null` or threw is absent. */
  readonly scores: Readonly<Partial<Record<Name, number>>>;
  /** The message of each scorer that threw. Absent if none did. */
  readonly scorerErrors?: Readonly<Partial<Record<Name, string>>>;
  readonly usage: Usage;
  /** Absent if telemetry is off. */
  readonly traceId?: string;
}

/** The mean of one scorer over the cases, with its 95% interval. */
export interface ScoreSummary extends Interval {
  /** `null` if `count` is 0. */
  readonly mean: number | null;
  /** The number of scored cases. The trials of a case are averaged first. */
  readonly count: number;
}

/** The result of `evaluate`, as plain JSON. */
export interface Report<Name extends string = string> {
  readonly format: 1;
  /** Unless it is `'completed'`, `results` lacks the trials that had not finished. */
  readonly status: 'completed' | 'aborted' | 'budget-exceeded' | 'budget-unknown';
  /** In the order of the cases, then of the trials. */
  readonly results: readonly TrialResult<Name>[];
  readonly scores: Readonly<Record<Name, ScoreSummary>>;
  /** For each scorer, the number of trials on which it threw. */
  readonly scorerErrors: Readonly<Record<Name, number>>;
  /** The total of the target's model calls, including those of unfinished trials. */
  readonly usage: Usage;
}

export const REPORT_RULE: Rule = is.required({
  expected: 'a report from evaluate, with format 1',
  test(value) {
    const { format = 1, results, scores } = Object(value) as Partial<Report>;
    return format === 1 && Array.isArray(results) && is.object.test(scores);
  },
});

/** Returns each scored case's mean over its trials, by the case's id as a string. */
export function getCaseScores(results: readonly TrialResult[], name: string): Map<string, number> {
  const scored = results.filter(({ scores }) => typeof scores[name] === 'number');
  const trialsByCase = Map.groupBy(scored, ({ caseId }) => String(caseId));
  return new Map(
    trialsByCase.entries().map(([id, trials]) => [id, getMean(trials.map(({ scores }) => scores[name]!))!]),
  );
}
