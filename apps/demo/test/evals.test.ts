import { expect, test } from 'vitest';
import { createDemo, parsePausedRunId, parseReplies, startTestCollector } from './demo.ts';

const parseReplayRunId = (stdout) => /demo replay (\w+)/.exec(stdout)![1];

test.each([
  ['Where is order A1001?', 'Reply: Your steel kettle is at the Leipzig depot'],
  ['Where is order A17?', 'It failed in the same way'],
  ['Refund order A1002, please.', 'It paused for the same approval'],
])('the run of %j replays with no model', async (ticket, outcome) => {
  const { runDemo } = createDemo();
  const runId = parseReplayRunId((await runDemo([ticket])).stdout);
  const { code, stdout } = await runDemo(['replay', runId]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(`^Run ${runId}: matched.*\n.*${outcome}`)]);
});

test('the replay of an approved refund pays nothing', async () => {
  const { runDemo, readRefunds } = createDemo();
  await runDemo(['approve', parsePausedRunId((await runDemo(['Refund order A1002, please.'])).stdout)]);
  const { collector, env } = await startTestCollector();
  expect(parseReplies((await runDemo(['replay'], env)).stdout)).toEqual([expect.stringContaining('refunded €34.50')]);
  expect(readRefunds()).toHaveLength(1);
  expect(collector.spans().filter(({ name }) => /^(chat|tools\/call)/.test(name))).toEqual([]);
});

test('replay with no run is a usage error', async () => {
  expect(await createDemo().runDemo(['replay'])).toMatchObject({ code: 2, stderr: expect.stringContaining('no run') });
});

test('eval finds the better instructions, and exports a scored trace for each trial', async () => {
  const { collector, env } = await startTestCollector();
  const { code, stdout } = await createDemo().runDemo(['eval'], env);
  expect(code).toBe(0);
  expect(stdout).toMatch(/\| has_fact .*\| better +\|\n\| is_short .*\| inconclusive \|/);
  const scores = collector.logs().filter(({ attributes }) => attributes['gen_ai.evaluation.name'] === 'has_fact');
  expect(new Set(scores.map(({ traceId }) => traceId)).size).toBe(24);
});
