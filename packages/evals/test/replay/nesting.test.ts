import { agent, runTool, tool } from '@spanloom/agent';
import { replayRun } from '@spanloom/evals';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, memoryStore, type Context } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { createHandlerWorkflow } from '../../../workflow/test/support/helpers.ts';
import { MATCHED, readRecording, recordRun } from './support.ts';

function createClerk(onCall: () => unknown, instructions = 'Be brief.') {
  const refund = tool('refund', { run: () => (onCall(), Math.random()) });
  const model = scriptedModel(({ prompt }) => {
    onCall();
    return prompt.length === 2 ? calls('refund') : says(JSON.stringify(prompt.slice(1)));
  });
  return { refund, clerk: agent('clerk', { model, instructions, tools: [refund] }) };
}

type Handler = (parts: ReturnType<typeof createClerk>, ctx: Context) => Promise<unknown>;

const createFlow = (handler: Handler, onCall = () => {}, instructions?: string) =>
  createHandlerWorkflow('w', (_, ctx) => handler(createClerk(onCall, instructions), ctx));

const askClerk: Handler = async ({ clerk }) => (await clerk.run('Refund')).output;
const child = executor('child', (_: unknown, ctx) => ctx.once('random', () => Math.random()));

test.for<[string, Handler]>([
  ['an agent’s run', askClerk],
  [
    'two concurrent runs of one agent',
    ({ clerk }) => Promise.all(['A', 'B'].map(async (input) => (await clerk.run(input)).output)),
  ],
  ['a run before a pause', async (parts, ctx) => [await askClerk(parts, ctx), await ctx.request('confirm')]],
  [
    'a run inside a run',
    async (parts, ctx) => (await createHandlerWorkflow('inner', () => askClerk(parts, ctx)).run(0)).output,
  ],
  ['runTool', async ({ refund }) => (await runTool(refund, {})).output],
  ['a run inside an effect', (parts, ctx) => ctx.once('outer', () => askClerk(parts, ctx))],
  ['an effect inside an effect', (_, ctx) => ctx.once('outer', () => ctx.once('inner', () => Math.random()))],
  ['a child inside an effect', (_, ctx) => ctx.once('outer', () => ctx.run('child', child, 0))],
  ['a request inside an effect', (_, ctx) => ctx.once('outer', () => ctx.request('confirm'))],
])('a handler with %s replays as matched, and calls no model or tool', async ([, handler]) => {
  const recording = await recordRun(createFlow(handler), 0);
  const onCall = vi.fn();
  expect(await replayRun(createFlow(handler, onCall), recording)).toMatchObject({
    ...MATCHED,
    result: { status: 'completed' },
  });
  expect(onCall).not.toHaveBeenCalled();
});

test('a change in a run that a handler starts is reported under that handler', async () => {
  const recording = await recordRun(createFlow(askClerk), 0);
  const onCall = vi.fn();
  const { divergence } = await replayRun(createFlow(askClerk, onCall, 'Be polite.'), recording);
  expect(divergence).toMatchObject({ kind: 'model-request', path: ['w', 'step', 'clerk', 'call_model'] });
  expect(onCall).not.toHaveBeenCalled();
});

test('a run that an effect starts with record: true has a whole recording of its own', async () => {
  const { clerk } = createClerk(() => {});
  const flow = createHandlerWorkflow('w', (_, ctx) => ctx.once('inner', () => recordRun(clerk, 'Refund')));
  const { output } = await flow.run(0, { store: memoryStore(), record: true });
  const { divergence } = await replayRun(createClerk(() => {}, 'Be polite.').clerk, output);
  expect(divergence?.expected).toMatchObject({ instructions: [{ content: 'Be brief.' }] });
});

test('a run that a handler starts with record: true is a divergence, and not a real call', async () => {
  const handler: Handler = async ({ clerk }) => (await recordRun(clerk, 'Refund')).status;
  const recording = await recordRun(createFlow(handler), 0);
  const onCall = vi.fn();
  const { divergence } = await replayRun(createFlow(handler, onCall), recording);
  expect([divergence?.kind, onCall.mock.calls]).toEqual(['model-request', []]);
});

describe('a run that is paused inside the body of a tool', () => {
  const createAgent = (onBody = () => {}) =>
    agent('clerk', {
      model: scriptedModel([[calls('ask'), calls('refund')]]),
      tools: [
        tool('ask', { run: (_, ctx) => (onBody(), ctx.request('address', 'Where to?')) }),
        tool('refund', { needsApproval: true, run: onBody }),
      ],
    });

  test.for([false, true])('replays to the same request (after another was answered: %s)', async (isResumed) => {
    const store = memoryStore();
    let result = await createAgent().run('Refund', { store, runId: 'r', record: true });
    if (isResumed)
      result = await createAgent().resume('r', { [result.requests![1]!.id]: { approved: true } }, { store });
    const onBody = vi.fn();
    const replay = await replayRun(createAgent(onBody), await readRecording(store, 'r'));
    expect(replay).toMatchObject(MATCHED);
    expect(replay.result?.requests?.map(({ payload }) => payload)).toEqual(
      result.requests!.map(({ payload }) => payload),
    );
    expect(onBody).not.toHaveBeenCalled();
  });
});
