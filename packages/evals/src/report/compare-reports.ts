import { checkOption } from '@spanloom/sink/util';
import type { CaseId } from '../cases/case.ts';
import { getCaseScores, REPORT_RULE, type Report } from './report.ts';
import { getMean, getTInterval, type Interval } from './statistics.ts';

/** With 5 pairs, even a unanimous result occurs by chance in more than 5% of comparisons. */
const MIN_PAIR_COUNT = 6;
/** A smaller relative difference is a rounding error, such as that of summing trials in another order. */
const RELATIVE_TOLERANCE = 1e-12;

/** The change in one scorer, with its 95% paired t interval. */
export interface ScoreComparison extends Interval {
  /** The mean of candidate minus baseline. `null` if no case has this score in both. */
  readonly difference: number | null;
  /** A higher score is better. It is `'inconclusive'` if the interval includes 0, or with fewer than 6 pairs. */
  readonly verdict: 'better' | 'worse' | 'inconclusive';
}

/** A case with a score that differs between the reports. */
export interface ChangedCase<Name extends string = string> {
  readonly caseId: CaseId;
  /** The scores that differ, each averaged over the trials. */
  readonly scores: Readonly<Partial<Record<Name, { readonly baseline: number; readonly candidate: number }>>>;
}

/** The result of `compareReports`, as plain JSON. */
export interface Comparison<Name extends string = string> {
  readonly scores: Readonly<Record<Name, ScoreComparison>>;
  /** For each scorer, the number of cases that it scored in both reports. */
  readonly pairCounts: Readonly<Record<Name, number>>;
  readonly changedCases: readonly ChangedCase<Name>[];
  /** The ids of the cases that only one report has. */
  readonly unpairedIds: readonly CaseId[];
}

/**
 * Tells, for each scorer, whether `candidate` differs from `baseline` by more than noise. It pairs the cases by id,
 * after averaging their trials.
 *
 * @throws `invalid_option` if an argument is not a report.
 */
export function compareReports<BaselineName extends string, CandidateName extends string>(
  baseline: Report<BaselineName>,
  candidate: Report<CandidateName>,
): Comparison<BaselineName | CandidateName>;
export function compareReports(baseline: Report, candidate: Report): Comparison {
  checkOption('compareReports', 'baseline', baseline, REPORT_RULE);
  checkOption('compareReports', 'candidate', candidate, REPORT_RULE);
  const names = Object.keys({ ...baseline.scores, ...candidate.scores });
  const pairsByName = names.map((name) => [name, pairScores(baseline, candidate, name)] as const);
  const [baselineIds, candidateIds] = [getCaseIds(baseline), getCaseIds(candidate)];

  const changedCases = [...baselineIds].flatMap(([key, caseId]) => {
    const changes = pairsByName.flatMap(([name, pairs]) => {
      const pair = pairs.get(key);
      return pair && getDifference(pair) !== 0 ? [[name, pair] as const] : [];
    });
    return changes.length > 0 ? [{ caseId, scores: Object.fromEntries(changes) }] : [];
  });
  const unpairedKeys = new Set(baselineIds.keys()).symmetricDifference(candidateIds);
  return {
    scores: Object.fromEntries(pairsByName.map(([name, pairs]) => [name, comparePairs([...pairs.values()])])),
    pairCounts: Object.fromEntries(pairsByName.map(([name, pairs]) => [name, pairs.size])),
    changedCases,
    unpairedIds: [...unpairedKeys].map((key) => baselineIds.get(key) ?? candidateIds.get(key)!),
  };
}

interface Pair {
  readonly baseline: number;
  readonly candidate: number;
}

const getCaseIds = ({ results }: Report): Map<string, CaseId> =>
  new Map(results.map(({ caseId }) => [String(caseId), caseId]));

function pairScores(baselineReport: Report, candidateReport: Report, name: string): Map<string, Pair> {
  const candidateScores = getCaseScores(candidateReport.results, name);
  const pairs = new Map<string, Pair>();
  for (const [key, baseline] of getCaseScores(baselineReport.results, name)) {
    const candidate = candidateScores.get(key);
    if (candidate !== undefined) pairs.set(key, { baseline, candidate });
  }
  return pairs;
}

function getDifference({ baseline, candidate }: Pair): number {
  const difference = candidate - baseline;
  return Math.abs(difference) <= RELATIVE_TOLERANCE * Math.abs(baseline) ? 0 : difference;
}

function comparePairs(pairs: readonly Pair[]): ScoreComparison {
  const differences = pairs.map(getDifference);
  const { low, high } = getTInterval(differences);
  const hasEnoughPairs = pairs.length >= MIN_PAIR_COUNT;
  const verdict = hasEnoughPairs && low! > 0 ? 'better' : hasEnoughPairs && high! < 0 ? 'worse' : 'inconclusive';
  return { difference: getMean(differences), low, high, verdict };
}
