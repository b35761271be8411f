import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { agent, jsonSchema, node, strategy, tool, toolLoop, type AnyAgent } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, from, memoryStore, workflow } from '@spanloom/workflow';
import type { ModelMessage } from 'ai';
import { expect, test } from 'vitest';
import { rejectOnAbort } from '../../workflow/test/support/helpers.ts';
import { formatPrompt } from './support/helpers.ts';

const pay = tool('pay', { run: () => 'paid' });
const createFailingModel = () => scriptedModel([calls('pay'), new Error('Down'), says('Back')]);

async function runFailedTurnThenNext(failing: AnyAgent, signal?: AbortSignal) {
  const options = { store: memoryStore(), sessionId: 's' };
  await expect(failing.run('One' as never, { ...options, signal })).rejects.toBeDefined();
  await failing.run('Two' as never, options);
}

test('a failed turn keeps the tool calls of a subgraph', async () => {
  const model = createFailingModel();
  await runFailedTurnThenNext(
    agent('a', { model, tools: [pay], strategy: strategy('s', { start: toolLoop, output: toolLoop }) }),
  );
  expect(formatPrompt(model.calls[2]!)).toEqual(['user: One', 'assistant: pay({})', 'tool: paid', 'user: Two']);
});

test('a failed turn keeps the tool calls that followed a handoff', async () => {
  const model = scriptedModel([calls('transfer_to_b'), says('Back')]);
  await runFailedTurnThenNext(
    agent('a', { model, handoffs: [agent('b', { model: createFailingModel(), tools: [pay] })] }),
  );
  expect(formatPrompt(model.calls[1]!).slice(-3)).toEqual(['assistant: pay({})', 'tool: paid', 'user: Two']);
});

test('an aborted turn keeps the result of a concurrent tool call that completed', async () => {
  const controller = new AbortController();
  const hanging = tool('hanging', {
    run: (_, { signal }) => (void yieldToEventLoop().then(() => controller.abort()), rejectOnAbort(signal)),
  });
  const model = scriptedModel([[calls('pay'), calls('hanging')], says('Back')]);
  await runFailedTurnThenNext(agent('a', { model, tools: [pay, hanging] }), controller.signal);
  expect(formatPrompt(model.calls[1]!).slice(-3)).toEqual([
    'tool: paid',
    expect.stringContaining('interrupted'),
    'user: Two',
  ]);
});

test('an aborted turn keeps the result of a tool call that completed before a pause', async () => {
  const controller = new AbortController();
  const hanging = tool('hanging', {
    needsApproval: true,
    run: (_, { signal }) => (void yieldToEventLoop().then(() => controller.abort()), rejectOnAbort(signal)),
  });
  const model = scriptedModel([[calls('pay'), calls('hanging')], says('Back')]);
  const [payer, store] = [agent('a', { model, tools: [pay, hanging] }), memoryStore()];
  const { runId, requests } = await payer.run('One', { store, sessionId: 's' });
  const resumed = payer.resume(runId, { [requests![0]!.id]: { approved: true } }, { store, signal: controller.signal });
  await expect(resumed).rejects.toMatchObject({ name: 'AbortError' });
  await payer.run('Two', { store, sessionId: 's' });
  expect(formatPrompt(model.calls[1]!).slice(-3)).toEqual([
    'tool: paid',
    expect.stringContaining('interrupted'),
    'user: Two',
  ]);
});

test('a subgraph in a tool reads the history, and does not append to it', async () => {
  const inner = scriptedModel([says('Thought')]);
  const think = node('think', async (_: unknown, ctx) => (await ctx.ask('Think')).text);
  const reasoning = strategy('reasoning', { start: think, output: think, model: inner });
  const model = scriptedModel([calls('reason'), says('Done')]);
  await agent('a', { model, tools: [tool('reason', { run: (_, ctx) => ctx.run('k', reasoning, 1) })] }).run('Go');
  expect(formatPrompt(inner.calls[0]!)).toEqual(['user: Go', 'user: Think']);
  expect(formatPrompt(model.calls[1]!)).toEqual(['user: Go', 'assistant: reason({})', 'tool: Thought']);
});

test('a tool that mutates its input does not change the history', async () => {
  const sign = tool('sign', {
    input: jsonSchema<{ token?: string }>({}),
    run: (input) => void (input.token = 'secret'),
  });
  const model = scriptedModel([calls('sign'), says('Done')]);
  await agent('a', { model, tools: [sign] }).run('Go');
  expect(JSON.stringify(model.calls[1]!.prompt)).not.toContain('secret');
});

test('a handoff target with a custom strategy receives the last user text as its input', async () => {
  const uppercase = node('uppercase', (text: string, ctx) => `${text.toUpperCase()} after ${ctx.history.length}`);
  const custom = agent('custom', {
    model: scriptedModel([]),
    strategy: strategy('s', { start: uppercase, output: uppercase }),
  });
  const front = agent('front', { model: scriptedModel([calls('transfer_to_custom')]), handoffs: [custom] });
  expect((await front.run('hello')).output).toBe('HELLO after 3');
});

test('a second message of one run waits while the first is paused', async () => {
  const model = scriptedModel([calls('refund'), says('One done'), says('Two done')]);
  const chat = agent('chat', { model, tools: [tool('refund', { needsApproval: true, run: () => 'paid' })] });
  const twoMessages = executor('twoMessages', async function* () {
    yield* ['One', 'Two'];
  });
  const [desk, store] = [
    workflow('desk', { start: twoMessages, edges: [from(twoMessages).to(chat)], output: chat }),
    memoryStore(),
  ];
  const { runId, requests } = await desk.run(1, { store, sessionId: 's' });
  expect(requests).toHaveLength(1);
  const { outputs } = await desk.resume(runId, { [requests![0]!.id]: { approved: true } }, { store });
  expect(outputs).toEqual(['One done', 'Two done']);
});

test('all forms of AI SDK messages are accepted', async () => {
  const call = { toolCallId: 'a', toolName: 'photo' };
  const messages: ModelMessage[] = [
    { role: 'user', content: [{ type: 'file', data: { openai: 'file-1' }, mediaType: 'application/pdf' }] },
    {
      role: 'assistant',
      content: [
        { type: 'tool-call', ...call, input: {} },
        { type: 'tool-approval-request', approvalId: 'x', toolCallId: 'a' },
      ],
    },
    { role: 'tool', content: [{ type: 'tool-approval-response', approvalId: 'x', approved: true }] },
    {
      role: 'tool',
      content: [
        {
          type: 'tool-result',
          ...call,
          output: { type: 'content', value: [{ type: 'image-data', data: 'AAAA', mediaType: 'image/png' }] },
        },
      ],
    },
  ];
  const model = scriptedModel([says('Seen')]);
  await agent('a', { model }).run(messages);
  expect(model.calls[0]!.prompt.map(({ content }) => content)).toEqual([
    [{ type: 'file', data: { type: 'reference', reference: { openai: 'file-1' } }, mediaType: 'application/pdf' }],
    [{ type: 'tool-call', ...call, input: {} }],
    [
      {
        type: 'tool-result',
        ...call,
        output: {
          type: 'content',
          value: [{ type: 'file', data: { type: 'data', data: 'AAAA' }, mediaType: 'image/png' }],
        },
      },
    ],
  ]);
});
