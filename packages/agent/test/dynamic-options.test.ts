import { agent, node, strategy, tool } from '@spanloom/agent';
import { calls, recordingSink, says, scriptedModel } from '@spanloom/testing';
import { memoryStore } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { findOrder, formatPrompt } from './support/helpers.ts';
import { createToolCallingModel } from './support/support-desk.mjs';

const getToolNames = (model) => model.calls.map(({ tools = [] }) => tools.map(({ name }) => name).join());

describe('functions of ctx', () => {
  const refund = tool('refund', { needsApproval: true, run: () => 'paid' });

  test('the model and the tools follow the context, beside the handoffs', async () => {
    const models = { free: scriptedModel([says('Free')]), paid: scriptedModel([says('Paid')]) };
    const desk = agent('a', {
      model: async ({ context }: any) => models[context.plan],
      tools: async ({ context }: any) => (context.plan === 'paid' ? { refund } : []),
      handoffs: [agent('b', { model: models.free })],
    });
    expect((await desk.run('Go', { context: { plan: 'free' } })).output).toBe('Free');
    expect((await desk.run('Go', { context: { plan: 'paid' }, telemetry: recordingSink() })).output).toBe('Paid');
    expect([...getToolNames(models.free), ...getToolNames(models.paid)]).toEqual([
      'transfer_to_b',
      'refund,transfer_to_b',
    ]);
  });

  test('they are evaluated again for the call that repairs an output', async () => {
    const models = [scriptedModel([says('Four')]), scriptedModel([says('{"stars":4}')])];
    const rater = agent('a', { model: () => models.shift()!, output: z.object({ stars: z.number() }) });
    expect((await rater.run('Rate it')).output).toEqual({ stars: 4 });
  });

  test('each evaluation in a node has its own record for a key of ctx.once', async () => {
    const askTwice = node('ask_twice', async (_: unknown, ctx) => {
      await ctx.ask();
      await ctx.request('continue');
      return (await ctx.ask('Again')).text;
    });
    let time = 0;
    const [model, store] = [scriptedModel(({ prompt }) => says(String(prompt[0]!.content))), memoryStore()];
    const clock = agent('a', {
      model,
      instructions: async (ctx) => `${ctx.userId} at ${await ctx.once('time', () => ++time)}`,
      strategy: strategy('s', { start: askTwice, output: askTwice }),
    });
    const { runId, requests } = await clock.run('Go', { store, userId: 'ann' });
    expect((await clock.resume(runId, { [requests![0]!.id]: true }, { store })).output).toBe('ann at 2');
    expect(model.calls.map(({ prompt }) => prompt[0]!.content)).toEqual(['ann at 1', 'ann at 2']);
  });

  test('a tool can unlock another for the next model call', async () => {
    const logIn = tool('log_in', { run: (_, { state }) => state.set('isKnown', true) });
    const model = scriptedModel([calls('log_in'), says('Done')]);
    await agent('a', { model, tools: ({ state }) => (state.get('isKnown') ? [findOrder] : [logIn]) }).run('Go');
    expect(getToolNames(model)).toEqual(['log_in', 'find_order']);
  });

  test.each([
    [[refund], 'paid'],
    [[], expect.stringContaining('There is no tool named "refund"')],
  ])('a resume evaluates the tools again, and does not check them (%#)', async (laterTools, expected) => {
    const [model, store] = [createToolCallingModel(calls('refund')), memoryStore()];
    const desk = agent('a', { model, tools: ({ context }: any) => context.tools });
    const { runId, requests } = await desk.run('Go', { store, context: { tools: [refund] } });
    const result = await desk.resume(
      runId,
      { [requests![0]!.id]: { approved: true } },
      { store, context: { tools: laterTools } },
    );
    expect(result.output).toEqual(expected);
  });

  test("a paused call of a node's own tool can be resumed", async () => {
    const step = node(
      'step',
      async (_: unknown, ctx) =>
        (await ctx.call(await ctx.ask(undefined, { tools: [refund] }), { tools: [refund] }))[0]!.output,
    );
    const [desk, store] = [
      agent('a', { model: scriptedModel([calls('refund')]), strategy: strategy('s', { start: step, output: step }) }),
      memoryStore(),
    ];
    const { runId, requests } = await desk.run('Go', { store });
    expect((await desk.resume(runId, { [requests![0]!.id]: { approved: true } }, { store })).output).toMatchObject({
      value: 'paid',
    });
  });
});

describe('toolChoice', () => {
  test.each([
    ['required', { type: 'required' }],
    [{ tool: 'pay' }, { type: 'tool', toolName: 'pay' }],
  ] as const)('%j applies to the first call of each run, and not after a resume', async (toolChoice, expected) => {
    const [model, session] = [createToolCallingModel(calls('pay')), { store: memoryStore(), sessionId: 's' }];
    const desk = agent('a', { model, toolChoice, tools: [tool('pay', { needsApproval: true, run: () => 'paid' })] });
    const { runId, requests } = await desk.run('One', session);
    await desk.resume(runId, { [requests![0]!.id]: { approved: true } }, { store: session.store });
    await desk.run('Two', session);
    expect(model.calls.map((call) => call.toolChoice)).toEqual([expected, undefined, expected]);
  });

  test("'required' does not apply to the call that repairs an output", async () => {
    const model = scriptedModel([says('Four'), says('{"stars":4}')]);
    const output = z.object({ stars: z.number() });
    await agent('a', { model, tools: [findOrder], toolChoice: 'required', output }).run('Rate it');
    expect(model.calls.map(({ toolChoice }) => toolChoice)).toEqual([{ type: 'required' }, undefined]);
  });

  test("'none' applies to every call, and a call that the model makes anyway does not run", async () => {
    const run = vi.fn();
    const model = scriptedModel([[says('Not JSON'), calls('pay')], says('{}')]);
    await agent('a', { model, toolChoice: 'none', output: z.object({}), tools: [tool('pay', { run })] }).run('Go');
    expect(model.calls.map((call) => call.toolChoice)).toEqual([{ type: 'none' }, { type: 'none' }]);
    expect(formatPrompt(model.calls[1]!)).not.toContain('assistant: pay({})');
    expect(run).not.toHaveBeenCalled();
  });
});
