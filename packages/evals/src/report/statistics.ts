import { normal, stdev, studentt, sum } from 'jstat';

/** The upper quantile of a two-sided 95% interval. */
const QUANTILE = 0.975;

/** A 95% confidence interval. */
export interface Interval {
  /** `null`, like `high`, if there are too few cases for an interval. */
  readonly low: number | null;
  readonly high: number | null;
}

const NO_INTERVAL: Interval = { low: null, high: null };

export function getMean(values: number[]): number | null {
  return values.length === 0 ? null : sum(values) / values.length;
}

/** Student's t interval for the mean of `values`. */
export function getTInterval(values: number[]): Interval {
  const count = values.length;
  if (count < 2) return NO_INTERVAL;
  const mean = getMean(values)!;
  const margin = (studentt.inv(QUANTILE, count - 1) * stdev(values, true)) / Math.sqrt(count);
  return { low: mean - margin, high: mean + margin };
}

/** Wilson's interval for the mean of `values`, which are from 0 to 1. It is conservative for fractional values. */
export function getWilsonInterval(values: number[]): Interval {
  const count = values.length;
  if (count === 0) return NO_INTERVAL;
  const mean = getMean(values)!;
  const weight = normal.inv(QUANTILE, 0, 1) ** 2 / count;
  const center = (mean + weight / 2) / (1 + weight);
  const margin = Math.sqrt(weight * mean * (1 - mean) + weight ** 2 / 4) / (1 + weight);
  // At a mean of 0 or 1, rounding would put the bound on either side of it.
  return { low: mean === 0 ? 0 : center - margin, high: mean === 1 ? 1 : center + margin };
}
