import { agent, tool } from '@spanloom/agent';
import { calls, recordingSink, says, scriptedModel } from '@spanloom/testing';
import { executor, from, memoryStore, workflow } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { rejectOnAbort } from '../../workflow/test/support/helpers.ts';
import { createAnswers } from '../../workflow/test/support/requests.ts';
import { getRejection, PLACEMENTS, useLocalWorker } from './support/local-worker.ts';

const [store, telemetry] = [memoryStore(), recordingSink()];
const deployment = useLocalWorker({ store, telemetry });

const blockedSessionIds = new Set<string | undefined>();
const tools = [
  tool('charge', { run: () => 'receipt 7' }),
  tool('refund', { needsApproval: true, run: () => 'refunded' }),
  tool('wait', { run: (_, ctx) => (blockedSessionIds.add(ctx.sessionId), rejectOnAbort(ctx.signal)) }),
];

/** A message that starts with "Call" names the tools to call. Any other is answered with the prompt. */
const model = scriptedModel(({ prompt }) => {
  const [command, ...names] = (prompt.at(-1)!.content as { text?: string }[])[0]!.text?.split(' ') ?? [];
  if (command === 'Fail') return new Error('Unavailable');
  return command === 'Call' ? names.map((name) => calls(name)) : says(JSON.stringify(prompt));
});
const desk = agent('desk', { model, tools });

describe.for([
  ['at the root', deployment.register(desk)],
  ...PLACEMENTS.map((placement) => [placement, deployment.registerStep(placement, desk)] as const),
] as const)('an agent %s', ([placement, flow]) => {
  const send = (text: string, options: object) => deployment.temporal.run<any, any>(flow, text, options);

  test("rejects another user, or none, unless the session's first turn shared it", async () => {
    const [sessionId, sharedId] = [crypto.randomUUID(), crypto.randomUUID()];
    await send('Private', { sessionId, userId: 'ann' });
    for (const userId of ['bob', undefined]) {
      const runId = crypto.randomUUID();
      const { code } = await getRejection(send('Hello', { sessionId, userId, runId }));
      expect([code, await deployment.temporal.inspect(runId)]).toEqual(['session_forbidden', undefined]);
    }
    await send('Public', { sessionId: sharedId, userId: 'ann', sharedSession: true });
    expect((await send('Hello', { sessionId: sharedId, userId: 'bob' })).output).toContain('Public');
  });

  test('keeps nothing of a message to a busy session, which can be sent again with its run id', async () => {
    const { temporal } = deployment;
    const options = { sessionId: crypto.randomUUID(), userId: 'ann' };
    const runId = crypto.randomUUID();
    const paused = await send('Call refund', options);
    await expect(send('Hello', { ...options, runId })).rejects.toMatchObject({ code: 'conflict' });
    expect(await temporal.inspect(runId)).toBeUndefined();
    await expect(temporal.resume<any, any>(flow, runId)).rejects.toMatchObject({ code: 'run_not_found' });

    await temporal.resume<any, any>(flow, paused.runId, createAnswers(paused, { approved: true }));
    expect((await send('Hello', { ...options, runId })).output).toContain('refunded');
    await expect(send('Hello', { ...options, runId })).rejects.toMatchObject({ code: 'conflict' });
  });

  test('keeps a finished tool call in the history when its paused turn is cancelled', async () => {
    const sessionId = crypto.randomUUID();
    await deployment.temporal.cancel((await send('Call charge refund', { sessionId })).runId);
    expect((await send('Hello', { sessionId })).output).toContain('receipt 7');
  });

  test('keeps a finished tool call in the history when its running turn is cancelled', async () => {
    const sessionId = crypto.randomUUID();
    const runId = await deployment.temporal.start<any, any>(flow, 'Call charge wait', { sessionId });
    await expect.poll(() => blockedSessionIds).toContain(sessionId);
    await deployment.temporal.cancel(runId);
    expect((await send('Hello', { sessionId })).output).toContain('receipt 7');
  });

  test("writes a cancelled turn to the store, which outlives the run's history", async () => {
    const sessionId = crypto.randomUUID();
    await deployment.temporal.cancel((await send('Call charge refund', { sessionId })).runId);
    await expect.poll(async () => JSON.stringify(await desk.getMessages({ store, sessionId }))).toContain('receipt 7');
  });

  test('has the span and the usage on its results and errors, and who answered on the span', async () => {
    const findSpan = ({ spanId }: { spanId?: string | undefined }) =>
      telemetry.spans.find((span) => span.spanId === spanId)!;
    const name = placement === 'at the root' ? 'invoke_agent desk' : 'workflow.run';
    const paused = await send('Call refund', {});
    const answers = createAnswers(paused, { approved: true });
    const resumed = await deployment.temporal.resume<any, any>(flow, paused.runId, answers, { answeredBy: 'cleo' });
    expect(findSpan(resumed)).toMatchObject({ name, attributes: { 'spanloom.request.answered_by': 'cleo' } });
    expect(resumed.usage.modelCalls).toBe(2);

    const error = await getRejection(send('Fail', {}));
    expect(findSpan(error)).toMatchObject({ name, traceId: error.traceId });
    expect(error.usage).toMatchObject({ modelCalls: 0, cost: undefined });
    // A score takes the run's content limit from it.
    for (const outcome of [resumed, error])
      expect(Reflect.get(outcome, Symbol.for('spanloom.span'))).toMatchObject({ spanId: outcome.spanId });
  });
});

describe.for(PLACEMENTS)('a run with an effect %s before its turn', (placement) => {
  const record = deployment.registerHandler(placement, (ctx, text) => ctx.once('record', () => text));
  const flow = deployment.register(
    workflow(`records ${placement}`, { start: record, edges: [from(record).to(desk)], output: desk }),
  );

  test('is kept when the session rejects it, and can be resumed', async () => {
    const { temporal } = deployment;
    const sessionId = crypto.randomUUID();
    const paused = await temporal.run(desk, 'Call refund', { sessionId });
    const { code, runId } = await getRejection(temporal.run(flow, 'Hello', { sessionId }));
    expect([code, (await temporal.inspect(runId))!.status]).toEqual(['conflict', 'failed']);
    await temporal.cancel(paused.runId);
    expect((await temporal.resume(flow, runId)).output).toContain('Hello');
  });
});

describe('a turn that is paused when a sibling fails its run', () => {
  const start = executor('start', (text: string) => text);
  const broken = executor('broken', async (_: string, { sessionId }) => {
    const hasPaused = ({ attributes }: (typeof telemetry.spans)[number]) =>
      attributes['session.id'] === sessionId && attributes['spanloom.outcome'] === 'paused';
    await vi.waitUntil(() => telemetry.spans.some(hasPaused), 60_000);
    throw new Error('Broken');
  });
  const flow = deployment.register(workflow('breaks', { start, edges: [from(start).to(desk, broken)], output: desk }));

  test('keeps its finished tool call in the history', async () => {
    const sessionId = crypto.randomUUID();
    const { cause } = await getRejection(deployment.temporal.run(flow, 'Call charge refund', { sessionId }));
    expect(cause).toMatchObject({ message: 'Broken' });
    expect((await deployment.temporal.run(desk, 'Hello', { sessionId })).output).toContain('receipt 7');
  });
});
