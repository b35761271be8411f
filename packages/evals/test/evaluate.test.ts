import { agent, tool } from '@spanloom/agent';
import { evaluate } from '@spanloom/evals';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, from, memoryStore, workflow } from '@spanloom/workflow';
import { describe, expect, test } from 'vitest';
import { createCases, createClockAgent, createReport, createTextCases } from './support.ts';

const isExpected = ({ output, expected }) => output === expected;
const toWorkflow = (step) => workflow('flow', { start: step, edges: [], output: step });
const double = (value: number) => value * 2;

test.each([
  ['function', double],
  ['workflow', toWorkflow(executor('double', double))],
])('a %s has one result for each case and trial, in order', async (_, target) => {
  const cases = [
    { id: 'right', input: 1, expected: 2 },
    { input: 2, expected: 5 },
  ];
  const report = await evaluate(target, { cases, scorers: { isExpected }, trials: 2 });
  expect(report).toMatchObject({
    status: 'completed',
    results: [
      { caseId: 'right', trial: 0, output: 2, scores: { isExpected: 1 } },
      { caseId: 'right', trial: 1, output: 2, scores: { isExpected: 1 } },
      { caseId: 1, trial: 0, output: 4, scores: { isExpected: 0 } },
      { caseId: 1, trial: 1, output: 4, scores: { isExpected: 0 } },
    ],
    scores: { isExpected: { mean: 0.5, count: 2 } },
    scorerErrors: { isExpected: 0 },
  });
});

test('a function receives the context, and may return nothing', async () => {
  const contexts: unknown[] = [];
  const report = await evaluate((_, ctx) => void contexts.push(ctx.context), {
    cases: createCases(1),
    scorers: { isExpected },
    context: { tenant: 'a' },
  });
  expect([contexts, report.results[0]]).toMatchObject([[{ tenant: 'a' }], { output: null, scores: { isExpected: 1 } }]);
});

test('the report is plain JSON, while scorers receive the original output', async () => {
  const cyclic: any = {};
  cyclic.self = cyclic;
  const outputs = [{ time: new Date(0), count: 1n, tags: new Set(['a']), absent: undefined }, cyclic, Number.NaN];
  const report = await evaluate((index: number) => outputs[index], {
    cases: createCases(3),
    scorers: { isOriginal: ({ input, output }) => Object.is(output, outputs[input]), zero: () => -0, none: () => null },
  });
  expect(JSON.parse(JSON.stringify(report))).toStrictEqual(report);
  expect(report.results[0]!.output).toEqual({ time: '1970-01-01T00:00:00.000Z', count: '1', tags: ['a'] });
  expect(report.scores.isOriginal.mean).toBe(1);
});

test.each([1, 3])('at most %i trials are in progress at once', async (concurrency) => {
  let [activeCount, maxActiveCount] = [0, 0];
  async function target() {
    maxActiveCount = Math.max(maxActiveCount, ++activeCount);
    await new Promise(setImmediate);
    activeCount--;
  }
  await evaluate(target, { cases: createCases(5), scorers: {}, trials: 2, concurrency });
  expect(maxActiveCount).toBe(concurrency);
});

test('a target that mutates its input changes no other trial, and not the case', async () => {
  const cases = [{ input: { count: 0 }, expected: 1 }];
  const report = await evaluate((input: { count: number }) => ++input.count, {
    cases,
    scorers: { isExpected },
    trials: 3,
  });
  expect([report.scores.isExpected.mean, cases[0]!.input]).toEqual([1, { count: 0 }]);
});

describe('a scorer', () => {
  const helper = agent('helper', { model: createClockAgent().model, tools: [tool('clock', { run: () => '12:00' })] });
  const lead = agent('lead', {
    model: scriptedModel(({ prompt }) =>
      prompt.at(-1)!.role === 'tool' ? says('Noon.') : calls('helper', { task: 'Time?' }),
    ),
    tools: [helper.asTool()],
  });

  test.each([
    ['an agent', lead],
    ['a workflow', toWorkflow(lead)],
    ['a function that uses ctx.run', (input, ctx) => ctx.run('lead', lead, input)],
    ['a function that starts a run', async (input) => (await lead.run(input)).output],
    [
      'a function that records a run',
      async (input) => (await lead.run(input, { store: memoryStore(), record: true })).output,
    ],
  ])('receives the tool calls and the usage of its own trial of %s', async (_, target: any) => {
    const received: any[] = [];
    const cases = createTextCases(3).map((item) => ({ ...item, expected: 'Noon.' }));
    const report = await evaluate(target, { cases, scorers: { spy: (trial) => received.push(trial) } });
    expect(received).toHaveLength(3);
    for (const { toolCalls, ...trial } of received) {
      expect(trial).toMatchObject({ output: 'Noon.', expected: 'Noon.', usage: { modelCalls: 4, totalTokens: 60 } });
      expect(toolCalls).toEqual([
        { tool: 'helper', input: { task: 'Time?' }, output: 'Noon.' },
        { tool: 'clock', input: {}, output: '12:00' },
      ]);
    }
    expect([report.results[0]!.usage.totalTokens, report.usage.totalTokens]).toEqual([60, 180]);
  });

  test('may return a number, a boolean or { score }, and skips a trial with null', async () => {
    const report = await createReport([
      0.5,
      true,
      { name: 'x', score: 0 },
      Promise.resolve(0.5),
      null,
      { score: null },
    ]);
    expect(report.results.map(({ scores }) => scores.quality)).toEqual([0.5, 1, 0, 0.5, undefined, undefined]);
    expect(report).toMatchObject({ scores: { quality: { mean: 0.5, count: 4 } }, scorerErrors: { quality: 0 } });
  });

  test('that throws or returns no score is counted as an error, and not as 0', async () => {
    const returned = [() => 1, () => Promise.reject(new Error('No judge')), () => Number.NaN, () => {}, () => '1'];
    const report = await evaluate(double, {
      cases: createCases(5),
      scorers: { toString: ({ input }) => returned[input]!() as number, other: () => true },
    });
    expect(report.scorerErrors).toEqual({ toString: 4, other: 0 });
    expect(report.scores).toMatchObject({ toString: { mean: 1, count: 1 }, other: { count: 5 } });
    expect(report.results[1]).toMatchObject({ scores: { other: 1 }, scorerErrors: { toString: 'No judge' } });
  });
});

describe('a trial scores 0, without a call of the scorers,', () => {
  const refund = tool('refund', { needsApproval: true, run: () => expect.unreachable() });
  const [first, second] = [executor('first', (text: string) => text), executor('second', (text: string) => text)];
  const filter = workflow('filter', {
    start: first,
    edges: [
      from(first)
        .when(() => false)
        .to(second),
    ],
    output: second,
  });

  test.each([
    ['throws', () => Promise.reject(new Error('Broken')), { code: 'executor_failed', message: 'Broken' }],
    ['needs an approval', agent('a', { model: scriptedModel([calls('refund')]), tools: [refund] }), { code: 'paused' }],
    ['catches its pause', (_, ctx) => ctx.request('review', {}).catch(() => 'Skipped'), { code: 'paused' }],
    ['has no output', filter, { code: 'no_output', message: expect.stringContaining('"second" got nothing') }],
    ['spends its own budget', createClockAgent({ budget: { tokens: 1 } }).target, { code: 'budget_exceeded' }],
  ])('if it %s', async (_, target: any, error) => {
    const scorers = { correct: () => expect.unreachable() };
    const report = await evaluate(target, { cases: createTextCases(1), scorers, budget: { tokens: 1000 } });
    expect(report).toMatchObject({
      status: 'completed',
      results: [{ error, scores: { correct: 0 } }],
      scores: { correct: { mean: 0, count: 1 } },
      scorerErrors: { correct: 0 },
    });
    expect(report.results[0]).not.toHaveProperty('output');
  });
});

test.each([
  [{ trails: 3 }, 'Unknown option "trails"'],
  [{ trials: Infinity }, '"trials"'],
  [{ concurrency: 0 }, '"concurrency"'],
  [{ budget: {} }, '"budget"'],
  [{ scorers: { correct: true } }, '"scorers.correct"'],
  [{ cases: Promise.resolve([]) }, '"cases"'],
  [{ cases: [{ input: 1 }, { question: 1 }] }, '"cases[1]"'],
  [{ cases: [{ id: {}, input: 1 }] }, '"cases[0].id"'],
  [{ cases: [{ id: '1', input: 1 }, { input: 2 }] }, 'expected a unique id, received that of cases[0]'],
])('%j is rejected', async (options: any, message) => {
  await expect(evaluate(double, { cases: [], scorers: {}, ...options })).rejects.toMatchObject({
    code: 'invalid_option',
    message: expect.stringContaining(message),
  });
});

test('an executor is not a target', async () => {
  await expect(evaluate(executor('double', double) as any, { cases: [], scorers: {} })).rejects.toThrow('"target"');
});
