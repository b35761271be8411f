import { agent } from '@spanloom/agent';
import { evaluate } from '@spanloom/evals';
import { describe, expect, test } from 'vitest';
import { createCases, createClockAgent, createTextCases } from './support.ts';

const scorers = { correct: () => true };
const neverSettle = () => new Promise<never>(() => {});

describe('a budget', () => {
  test.each([
    ['an agent', 1, (target) => target],
    ['an agent', 4, (target) => target],
    ['a function', 4, (target) => async (input) => (await target.run(input)).output],
  ])('limits all trials of %s at a concurrency of %i, and fails none', async (_, concurrency, wrap) => {
    const { model, target } = createClockAgent();
    const options = { cases: createTextCases(50), scorers, concurrency, budget: { tokens: 310 } };
    const report = await evaluate(wrap(target), options);
    expect(model.calls).toHaveLength(21);
    expect(report).toMatchObject({ status: 'budget-exceeded', usage: { totalTokens: 315 } });
    expect(report.results.length).toBeGreaterThanOrEqual(11 - concurrency);
    expect(report.scores.correct).toMatchObject({ mean: 1, count: report.results.length });
  });

  test('drops a trial whose target catches the rejection', async () => {
    const { target } = createClockAgent();
    const apologizeOnError = (input) =>
      target.run(input).then(
        () => 'answer',
        () => 'apology',
      );
    const options = { cases: createTextCases(5), scorers, concurrency: 1, budget: { tokens: 40 } };
    const report = await evaluate(apologizeOnError, options);
    expect(report).toMatchObject({ status: 'budget-exceeded', results: [{ output: 'answer' }] });
  });

  test('that the last trial spends leaves the evaluation completed', async () => {
    const options = { cases: createTextCases(2), scorers, budget: { tokens: 60 } };
    expect(await evaluate(createClockAgent().target, options)).toMatchObject({
      status: 'completed',
      results: [{}, {}],
    });
  });

  test('is spent on every case before any second trial', async () => {
    const options = { cases: createTextCases(3), scorers, trials: 3, concurrency: 1, budget: { tokens: 120 } };
    const { results } = await evaluate(createClockAgent().target, options);
    expect(results.map(({ caseId, trial }) => `${caseId}/${trial}`)).toEqual(['0/0', '0/1', '1/0', '2/0']);
  });

  test('in dollars stops at the first call without a price', async () => {
    const { model } = createClockAgent();
    const report = await evaluate(agent('a', { model }), { cases: createTextCases(9), scorers, budget: { cost: 1 } });
    expect([report.status, model.calls.length]).toEqual(['budget-unknown', 1]);
  });
});

describe('an abort', () => {
  test.each(['target', 'scorer'])('interrupts a %s that hangs, and keeps the finished trials', async (hanging) => {
    const controller = new AbortController();
    const hangAtThird = (name, index) => name === hanging && index === 2 && (controller.abort(), neverSettle());
    const started: number[] = [];
    const report = await evaluate((index: number) => (started.push(index), hangAtThird('target', index)), {
      cases: createCases(5),
      scorers: { correct: ({ input }) => hangAtThird('scorer', input) || true },
      concurrency: 1,
      signal: controller.signal,
    });
    expect(started).toEqual([0, 1, 2]);
    expect(report).toMatchObject({ status: 'aborted', results: [{}, {}], scores: { correct: { mean: 1, count: 2 } } });
  });

  test('before the start runs nothing', async () => {
    const options = { cases: createCases(2), scorers, signal: AbortSignal.abort() };
    expect(await evaluate(() => expect.unreachable(), options)).toMatchObject({
      status: 'aborted',
      results: [],
      scores: { correct: { mean: null, low: null, high: null, count: 0 } },
    });
  });

  test('from a timer reaches an evaluation that does no I/O', async () => {
    const controller = new AbortController();
    const target = (index: number) => index === 0 && void setTimeout(() => controller.abort());
    const options = { cases: createCases(1000), trials: 1000, scorers, signal: controller.signal };
    expect((await evaluate(target, options)).status).toBe('aborted');
  });
});
