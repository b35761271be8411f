import { setTimeout as sleep } from 'node:timers/promises';
import { agent, tool, type AgentOptions } from '@spanloom/agent';
import { replayRun } from '@spanloom/evals';
import { calls, says, scriptedModel, type ScriptedTurn } from '@spanloom/testing';
import { executor, forEach, from, memoryStore, workflow, type Context } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { createHandlerWorkflow } from '../../../workflow/test/support/helpers.ts';
import { MATCHED, recordRun } from './support.ts';

const LIVE_MODEL = { live: 'model' } as const;

function createClerk(script: ScriptedTurn[], options: Partial<AgentOptions> = {}) {
  const tools = ['find', 'refund'].map((name) => tool(name, { run: () => Math.random() }));
  return agent('clerk', { model: scriptedModel(script), tools, ...options });
}

describe("with live: 'model'", () => {
  const [find, refund, done] = [calls('find'), calls('refund'), says('Refunded.')];
  const instructions = (ctx: Context) => ctx.once('now', () => `It is ${performance.now()}.`);

  test.for([
    ['in another order', [refund, find, find, done]],
    ['in fewer turns', [[find, refund], done]],
    ['in more turns', [find, find, find, refund, done]],
  ] as const)('the same calls match %s, with an effect in the instructions', async ([, script]) => {
    const recording = await recordRun(createClerk([find, find, refund, done], { instructions }), 'Refund');
    expect(await replayRun(createClerk([...script], { instructions }), recording, LIVE_MODEL)).toMatchObject(MATCHED);
  });

  test('a call that the model no longer makes is a divergence, unless the output has changed', async () => {
    const recording = await recordRun(createClerk([find, refund, done]), 'Refund');
    expect(await replayRun(createClerk([find, done]), recording, LIVE_MODEL)).toMatchObject({
      divergence: { kind: 'tool-call', expected: { tool: 'refund' }, actual: undefined },
      result: { output: 'Refunded.' },
    });
    const { divergence } = await replayRun(createClerk([says('No.')]), recording, LIVE_MODEL);
    expect(divergence).toMatchObject({ kind: 'output', actual: 'No.' });
  });

  test('each item gets the result of its own effect, tool call and request', async () => {
    const item = executor('item', async (delay: number, ctx) => {
      const lookUp = tool('look_up', { run: () => delay });
      const model = scriptedModel(({ prompt }) =>
        prompt.length === 1 ? calls('look_up') : says(JSON.stringify(prompt.at(-1))),
      );
      return [
        await ctx.once('wait', () => sleep(delay, delay)),
        await ctx.run('clerk', agent('clerk', { model, tools: [lookUp] }), 'Go'),
        await ctx.request('confirm'),
      ];
    });
    const batch = forEach(item);
    const flow = workflow('w', { start: batch, edges: [], output: batch });
    const recording = await recordRun(flow, [40, 20, 0], { answer: () => Math.random() });
    expect(await replayRun(flow, recording, LIVE_MODEL)).toMatchObject(MATCHED);
  });

  test('a race between effects has its recorded winner', async () => {
    const { promise: hasWinner, resolve } = Promise.withResolvers();
    const flow = createHandlerWorkflow('w', (_, { once }) =>
      Promise.race([once('slow', () => hasWinner), once('fast', () => 'fast')]).finally(() => resolve('slow')),
    );
    expect(await replayRun(flow, await recordRun(flow, 0), LIVE_MODEL)).toMatchObject({
      ...MATCHED,
      result: { output: 'fast' },
    });
  });

  test('a failure of the model is in the message', async () => {
    const recording = await recordRun(createClerk([done]), 'Refund');
    const { divergence } = await replayRun(createClerk([new Error('Invalid key')]), recording, LIVE_MODEL);
    expect(divergence!.message).toContain('Invalid key');
  });
});

describe('an effect that a step no longer has', () => {
  function createFlow(hasDiscount: boolean, charge: () => unknown) {
    const price = executor('price', async (amount: number, ctx) =>
      hasDiscount ? amount - (await ctx.once('discount', () => 1)) : amount,
    );
    const pay = executor('pay', async (amount: number, ctx) => {
      await ctx.once('charge', charge);
      return await ctx.request('confirm', amount);
    });
    return workflow('w', { start: price, edges: [from(price).to(pay)], output: pay });
  }

  test.for([
    [undefined, 0],
    ['after-divergence', 1],
  ] as const)('is the first difference, with live: %s and %i real effects after it', async ([live, callCount]) => {
    const recording = await recordRun(createFlow(true, vi.fn()), 10);
    const charge = vi.fn();
    const { divergence } = await replayRun(createFlow(false, charge), recording, { live });
    expect(divergence).toMatchObject({ kind: 'effect', path: ['w', 'price'], expected: 'discount', actual: undefined });
    expect(charge).toHaveBeenCalledTimes(callCount);
  });
});

test('a store that has the recorded run is refused, and keeps that run', async () => {
  const [store, flow] = [memoryStore(), createHandlerWorkflow('w', () => 1)];
  const recording = await recordRun(flow, 0, { store });
  await expect(replayRun(flow, recording, { live: 'after-divergence', store })).rejects.toMatchObject({
    code: 'conflict',
    message: expect.stringContaining('Pass another store'),
  });
  expect(await store.getRecording('recorded')).toEqual(recording);
});
