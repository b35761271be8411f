import { createHash } from 'node:crypto';
import { compareReports, evaluate } from '@spanloom/evals';
import { describe, expect, test } from 'vitest';
import { createCases, createReport } from './support.ts';

const closeTo = (value) => expect.closeTo(value, 4);
const repeat = (value, count) => Array(count).fill(value);

// The expected bounds are those of SciPy's binomtest(...).proportion_ci(method='wilson') and ttest_1samp(...).
describe('the interval of a score', () => {
  test.each([
    [8, 10, closeTo(0.49016), closeTo(0.94332)],
    [10, 10, closeTo(0.72247), 1],
    [0, 3, 0, closeTo(0.5615)],
  ])('is Wilson’s for %i true of %i', async (trueCount, count, low, high) => {
    const { scores } = await createReport([...repeat(true, trueCount), ...repeat(false, count - trueCount)]);
    expect(scores.quality).toEqual({ mean: trueCount / count, low, high, count });
  });

  test('is Student’s for numbers, and absent for one number', async () => {
    const { scores } = await createReport([1, 2, 3, 4, 10]);
    expect(scores.quality).toEqual({ mean: 4, low: closeTo(-0.38995), high: closeTo(8.38995), count: 5 });
    expect((await createReport([3])).scores.quality).toEqual({ mean: 3, low: null, high: null, count: 1 });
  });

  test('does not narrow with trials that repeat the same result', async () => {
    const options = {
      cases: createCases(8),
      scorers: { isEven: ({ input }) => input % 2 === 0, size: ({ input }) => input },
    };
    expect((await evaluate(String, { ...options, trials: 5 })).scores).toEqual(
      (await evaluate(String, options)).scores,
    );
  });
});

describe('a comparison', () => {
  const compare = async (baseline, candidate) =>
    compareReports(await createReport(baseline), await createReport(candidate));

  test('has the paired t interval, which the spread between cases does not widen', async () => {
    const [baseline, candidate] = [
      [10, 20, 30, 40, 50, 60],
      [11, 22, 33, 41, 52, 63],
    ];
    expect((await compare(baseline, candidate)).scores.quality).toEqual({
      difference: 2,
      low: closeTo(1.06136),
      high: closeTo(2.93864),
      verdict: 'better',
    });
    expect((await compare(candidate, baseline)).scores.quality).toMatchObject({ difference: -2, verdict: 'worse' });
  });

  test.each([
    [0, 'inconclusive'],
    [1, 'inconclusive'],
    [5, 'inconclusive'],
    [6, 'better'],
  ])('of %i cases that all improve is %s', async (count, verdict) => {
    const comparison = await compare(repeat(false, count), repeat(true, count));
    expect(comparison.scores.quality!.verdict).toBe(verdict);
    expect(JSON.parse(JSON.stringify(comparison))).toStrictEqual(comparison);
  });

  test('ignores rounding errors', async () => {
    expect(await compare(repeat(0.3, 9), repeat(0.1 + 0.2, 9))).toMatchObject({
      scores: { quality: { difference: 0, verdict: 'inconclusive' } },
      changedCases: [],
    });
  });

  test('pairs by id after averaging the trials, and omits a case that one side skipped', async () => {
    const toCases = (entries) => entries.map(([id, input]) => ({ id, input }));
    const scorers = { quality: ({ input }) => input.shift() };
    const baseline = await evaluate(String, {
      cases: toCases([
        [1, [1, 0]],
        ['same', [1, 1]],
        ['skipped', [null, null]],
        ['removed', [0, 0]],
      ]),
      scorers,
      trials: 2,
    });
    const candidate = await evaluate(String, {
      cases: toCases([
        ['added', [1]],
        ['skipped', [1]],
        ['same', [1]],
        ['1', [1]],
      ]),
      scorers: { ...scorers, extra: () => 1 },
    });
    expect(compareReports(JSON.parse(JSON.stringify(baseline)), candidate)).toMatchObject({
      scores: { quality: { difference: 0.25 }, extra: { difference: null, verdict: 'inconclusive' } },
      pairCounts: { quality: 2, extra: 0 },
      changedCases: [{ caseId: 1, scores: { quality: { baseline: 0.5, candidate: 1 } } }],
      unpairedIds: ['removed', 'added'],
    });
  });

  test.each([undefined, {}, { format: 2, results: [], scores: {} }])('rejects %j as a report', async (value: any) => {
    const report = await createReport([1]);
    expect(() => compareReports(report, value)).toThrow('Invalid option "candidate"');
  });
});

describe('in seeded simulations', () => {
  /** Returns a generator of uniform numbers from 0 to 1. */
  function createRandom(seed, count) {
    const bytes = createHash('shake128', { outputLength: 4 * count })
      .update(seed)
      .digest();
    let index = 0;
    return () => bytes.readUInt32LE(4 * index++) / 2 ** 32;
  }

  const SCORERS = {
    boolean: (quality, random) => random() < quality,
    numeric: (quality, random) => quality + (random() + random() - 1) / 2,
  };

  /** Each scorer is an independent experiment with 3 trials, in which the cases differ in difficulty. */
  async function simulateVerdicts(kind, caseCount, gap, experimentCount) {
    const random = createRandom(`${kind} ${caseCount} ${gap}`, 13 * caseCount * experimentCount);
    const qualities = Array.from({ length: experimentCount }, () =>
      Array.from({ length: caseCount }, () => 0.2 + 0.5 * random()),
    );
    const runVariant = (offset) =>
      evaluate(String, {
        cases: createCases(caseCount),
        trials: 3,
        scorers: Object.fromEntries(
          qualities.map((values, index) => [index, ({ input }) => SCORERS[kind](values[input]! + offset, random)]),
        ),
      });
    const verdicts = Object.values(compareReports(await runVariant(0), await runVariant(gap)).scores);
    return (verdict) => verdicts.filter((score) => score.verdict === verdict).length / experimentCount;
  }

  describe.each(['boolean', 'numeric'])('with %s scores', (kind) => {
    test.each([6, 20, 200])(
      'at %i cases, equal variants get a verdict in about 1 of 20 experiments',
      async (caseCount) => {
        const getRate = await simulateVerdicts(kind, caseCount, 0, 1000);
        // 5% ± 3 standard errors of 1,000 experiments.
        expect(1 - getRate('inconclusive')).toBeGreaterThan(0.029);
        expect(1 - getRate('inconclusive')).toBeLessThan(0.071);
      },
    );

    test.each([
      [20, 0.3, 'better'],
      [200, -0.1, 'worse'],
    ])('%i cases find a gap of %f', async (caseCount, gap, verdict) => {
      const getRate = await simulateVerdicts(kind, caseCount, gap, 200);
      expect(getRate(verdict)).toBeGreaterThan(0.8);
    });
  });
});
