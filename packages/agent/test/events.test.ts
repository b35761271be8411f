import { agent, tool, ToolError } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { safeToShow } from '@spanloom/workflow';
import { expect, test } from 'vitest';

test.for([
  [new TypeError('Secret'), { code: 'TypeError' }],
  [new ToolError('For the model'), { code: 'tool_error' }],
  [safeToShow(new RangeError('Too many')), { code: 'RangeError', safeMessage: 'Too many' }],
] as const)('the tool-result event of %s has its code, and only a safe message', async ([thrown, expected]) => {
  const tools = [tool('fail', { run: () => Promise.reject(thrown) })];
  const model = scriptedModel([calls('fail'), says('Sorry')]);
  const events = await Array.fromAsync(agent('a', { model, tools }).stream('Hi'));
  expect(events.find((event) => event.type === 'tool-result')!.error).toEqual(expected);
});

test("a generator tool's values are preliminary, and what it emits is not", async () => {
  const count = tool('count', {
    async *run(_, ctx) {
      ctx.emit('note');
      yield 1;
    },
  });
  const model = scriptedModel([calls('count'), says('Done')]);
  const events = await Array.fromAsync(agent('a', { model, tools: [count] }).stream('Hi'));
  const customEvents = events.filter((event) => event.type === 'custom');
  expect(customEvents.map((event) => [event.data, 'isPreliminary' in event])).toEqual([
    ['note', false],
    [1, true],
  ]);
});

test("a handoff event precedes the target's run-start", async () => {
  const billing = agent('billing', { model: scriptedModel([says('Refunded')]) });
  const front = agent('front', { model: scriptedModel([calls('transfer_to_billing')]), handoffs: [billing] });
  const events = await Array.fromAsync(front.stream('Hi'));
  expect(events.filter(({ type }) => type === 'handoff' || type === 'run-start').slice(1)).toMatchObject([
    { type: 'handoff', to: 'billing', path: ['front', 'run_tools'] },
    { type: 'run-start', path: ['front', 'run_tools', 'billing'] },
  ]);
});

test('callIds distinguishes the events of two concurrent calls of one sub-agent', async () => {
  const helper = agent('helper', { model: scriptedModel([says('One'), says('Two')]) });
  const model = scriptedModel([[calls('helper', { task: 'a' }), calls('helper', { task: 'b' })], says('Done')]);
  const events = await Array.fromAsync(agent('a', { model, tools: [helper.asTool()] }).stream('Hi'));
  const deltas = events.filter((event) => event.type === 'text-delta');
  expect(deltas.map(({ text, callIds }) => [text, callIds])).toEqual([
    ['One', ['call_1']],
    ['Two', ['call_2']],
    ['Done', undefined],
  ]);
});
