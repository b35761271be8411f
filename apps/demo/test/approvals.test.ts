import { expect, test } from 'vitest';
import { startTestCollector, createDemo, parsePausedRunId, parseReplies } from './demo.ts';

const TICKET = 'The cups of order #a1003 are hideous. Money back, please.';

test('two concurrent approvals pay one refund, in the trace of the first process', async () => {
  const { collector, env } = await startTestCollector();
  const { runDemo, readRefunds } = createDemo();
  const runId = parsePausedRunId((await runDemo([TICKET], env)).stdout);

  expect(readRefunds()).toEqual([]);
  expect((await runDemo(['pending'])).stdout).toMatch(new RegExp(`^${runId} .* €28.00 for order A1003\n$`));
  const approvals = await Promise.all([runDemo(['approve', runId], env), runDemo(['approve', runId], env)]);

  expect(approvals.filter(({ code }) => code === 0).map(({ stdout }) => parseReplies(stdout))).toEqual([
    [expect.stringContaining('refunded €28.00')],
  ]);
  expect(readRefunds()).toEqual([{ orderId: 'A1003', amount: 28 }]);
  const spans = collector.spans().filter(({ name }) => name !== 'workflow.build');
  const findSpans = (name) => spans.filter((span) => span.name === name);
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
  expect(findSpans('workflow.run').map(({ attributes }) => attributes['spanloom.outcome'])).toEqual([
    'paused',
    'completed',
  ]);
  expect(findSpans('chat stand-in')).toHaveLength(2);
  expect(findSpans('executor.process search_help')).toHaveLength(1);
  expect(collector.rawBytes().toString('latin1')).not.toMatch(/hideous|A1003|four cups/);
});

test('a refusal pays nothing, and its reason reaches the reply', async () => {
  const { runDemo, readRefunds } = createDemo();
  const runId = parsePausedRunId((await runDemo([TICKET])).stdout);
  const { code, stdout } = await runDemo(['refuse', '--reason', 'they were on sale.']);

  expect([code, parseReplies(stdout)]).toEqual([
    0,
    ['We are sorry, but we cannot refund your set of four cups: they were on sale.'],
  ]);
  expect(await runDemo(['approve', runId])).toMatchObject({
    code: 2,
    stderr: `Run ${runId} is completed, so it waits for nothing.\n`,
  });
  expect(readRefunds()).toEqual([]);
});

test.each([
  [['approve'], 'No refund waits'],
  [['approve', 'feedface'], 'There is no run "feedface"'],
])('%j with nothing to approve exits with a usage error', async (args, message) => {
  expect(await createDemo().runDemo(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
