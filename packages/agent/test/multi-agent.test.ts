import { agent, tool, type AnyAgent } from '@spanloom/agent';
import { calls, outline, recordingSink, says, scriptedModel } from '@spanloom/testing';
import { executor, forEach, from, memoryStore, workflow } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { collectEvents, rejectOnAbort } from '../../workflow/test/support/helpers.ts';
import { findOrder, formatPrompt, getAttributeValues } from './support/helpers.ts';

const createClerk = () =>
  agent('clerk', { model: scriptedModel([calls('find_order', { id: 'A7' }), says('Shipped')]), tools: [findOrder] });

test("a sub-agent's spans nest under its tool span, and its usage is added to the parent's", async () => {
  const model = scriptedModel([calls('clerk', { task: 'Find A7' }), says('Done')]);
  const telemetry = recordingSink();
  const lead = agent('lead', { model, tools: [createClerk().asTool({ description: 'Finds orders' })] });
  expect((await lead.run('Where?', { telemetry })).usage).toMatchObject({ inputTokens: 40, modelCalls: 4 });
  expect(formatPrompt(model.calls[1]!).at(-1)).toBe('tool: Shipped');
  expect(getAttributeValues(telemetry, 'invoke_agent', 'spanloom.usage.input_tokens')).toEqual([40, 20]);
  expect(outline(telemetry)).toMatchInlineSnapshot(`
    "create_agent lead
      invoke_agent lead
        strategy tool_loop
          node call_model
            chat scripted
          node run_tools
            execute_tool clerk
              invoke_agent clerk
                strategy tool_loop
                  node call_model
                    chat scripted
                  node run_tools
                    execute_tool find_order
                  node call_model
                    chat scripted
          node call_model
            chat scripted"
  `);
});

test("all spans of a sub-agent that a generator tool streams nest under that tool's span", async () => {
  const telemetry = recordingSink();
  const forward = tool('forward', {
    async *run() {
      for await (const event of createClerk().stream('Find A7', { telemetry }))
        if (event.type === 'text-delta') yield event.text;
    },
  });
  const model = scriptedModel([calls('forward'), says('Done')]);
  const events = await collectEvents(agent('lead', { model, tools: [forward] }).stream('Go', { telemetry }));
  expect(events.filter(({ type }) => type === 'custom')).toMatchObject([{ data: 'Shipped' }]);
  expect(outline(telemetry)).toMatchInlineSnapshot(`
    "create_agent lead
      invoke_agent lead
        strategy tool_loop
          node call_model
            chat scripted
          node run_tools
            execute_tool forward
              create_agent clerk
                invoke_agent clerk
                  strategy tool_loop
                    node call_model
                      chat scripted
                    node run_tools
                      execute_tool find_order
                    node call_model
                      chat scripted
          node call_model
            chat scripted"
  `);
});

test('a handoff transfers the conversation to the target agent, in one trace', async () => {
  const billingModel = scriptedModel([says('Refunded')]);
  const billing = agent('billing', { model: billingModel, instructions: 'Handle money.' });
  const model = scriptedModel([calls('transfer_to_billing'), says('Welcome')]);
  const front = agent('front', { model, instructions: 'Greet.', handoffs: [billing] });
  const options = { telemetry: recordingSink(), store: memoryStore(), sessionId: 's' };

  expect((await front.run('Refund me', options)).output).toBe('Refunded');
  expect(outline(options.telemetry)).toMatchInlineSnapshot(`
    "create_agent front
      invoke_agent front
        strategy tool_loop
          node call_model
            chat scripted
          node run_tools
            execute_tool transfer_to_billing
            invoke_agent billing
              strategy tool_loop
                node call_model
                  chat scripted"
  `);
  expect(formatPrompt(billingModel.calls[0]!).slice(0, 2)).toEqual(['system: Handle money.', 'user: Refund me']);
  await front.run('Thanks', options);
  expect(formatPrompt(model.calls[1]!).slice(-2)).toEqual(['assistant: Refunded', 'user: Thanks']);
});

test('agents that hand off to each other share one maxTurns limit', async () => {
  const createHandoffOptions = (to: string) => ({
    model: scriptedModel(() => calls(`transfer_to_${to}`)),
    maxTurns: 5,
  });
  const a: AnyAgent = agent('a', { ...createHandoffOptions('b'), handoffs: () => [b] });
  const b: AnyAgent = agent('b', { ...createHandoffOptions('a'), handoffs: [a] });
  const telemetry = recordingSink();
  await expect(a.run('Go' as never, { telemetry })).rejects.toMatchObject({ code: 'max_turns' });
  expect(telemetry.named('chat')).toHaveLength(5);
});

test('an agent is an executor', async () => {
  const [ask, reply] = [executor('ask', (id: number) => `Where is ${id}?`), createClerk()];
  const telemetry = recordingSink();
  const desk = workflow('desk', { start: ask, edges: [from(ask).to(reply)], output: reply });
  expect(await desk.run(7, { telemetry })).toMatchObject({ output: 'Shipped', usage: { inputTokens: 20 } });
  expect(outline(telemetry)).toMatchInlineSnapshot(`
    "workflow.build
    workflow.run
      executor.process ask
        message.send
      edge_group.process SingleEdgeGroup [delivered] <- ask
      executor.process clerk <- ask
        invoke_agent clerk
          strategy tool_loop
            node call_model
              chat scripted
            node run_tools
              execute_tool find_order
            node call_model
              chat scripted"
  `);
});

describe('a conversation', () => {
  test('persists for a session, under one create_agent span', async () => {
    const [model, telemetry] = [scriptedModel(() => says('Yes')), recordingSink()];
    const session = agent('chat', { model }).session({ telemetry, trace: 'nested' });
    await Promise.all([session.invoke('One'), session.invoke('Two')]);
    await session.close();
    expect(formatPrompt(model.calls[1]!)).toEqual(['user: One', 'assistant: Yes', 'user: Two']);
    expect(outline(telemetry)).toMatchInlineSnapshot(`
      "create_agent chat
        invoke_agent chat
          strategy tool_loop
            node call_model
              chat scripted
        invoke_agent chat
          strategy tool_loop
            node call_model
              chat scripted"
    `);
    expect(new Set(telemetry.spans.map(({ attributes }) => attributes['gen_ai.conversation.id']))).toEqual(
      new Set([session.id]),
    );
  });

  test('persists in a store by sessionId, also when the agent is an executor', async () => {
    const model = scriptedModel(() => says('Yes'));
    const chat = agent('chat', { model });
    const [desk, store] = [workflow('desk', { start: chat, output: chat }), memoryStore()];
    await desk.run('One', { store, sessionId: 'a' });
    await desk.run('Other', { store, sessionId: 'b' });
    await desk.run('Two', { store, sessionId: 'a' });
    expect(formatPrompt(model.calls[2]!)).toEqual(['user: One', 'assistant: Yes', 'user: Two']);
  });

  test.each([undefined, memoryStore()])('pairs each call with a result after an abort (%#)', async (store) => {
    const controller = new AbortController();
    const hanging = tool('hanging', {
      run: (_, { signal }) => (queueMicrotask(() => controller.abort()), rejectOnAbort(signal)),
    });
    const model = scriptedModel([calls('hanging'), says('Back')]);
    const session = agent('chat', { model, tools: [hanging] }).session({ store });
    await expect(session.invoke('One', { signal: controller.signal })).rejects.toMatchObject({ name: 'AbortError' });
    await session.invoke('Two');
    expect(formatPrompt(model.calls[1]!)).toEqual([
      'user: One',
      'assistant: hanging({})',
      'tool: The call was interrupted, and its outcome is not known.',
      'user: Two',
    ]);
  });
});

describe('a budget', () => {
  const createLoopingModel = (modelId = 'priced') =>
    scriptedModel(() => calls('find_order', { id: 'A7' }), { modelId });
  const prices = ({ model }: { model: string }) => (model === 'priced' ? 0.01 : undefined);

  test('is enforced across concurrent branches, to within one call', async () => {
    const model = scriptedModel(async () => says('Yes'));
    const each = forEach(agent('worker', { model }), { concurrency: 50 });
    const batch = workflow('batch', { start: each, output: each });
    const running = batch.run(Array(50).fill('Go'), { budget: { tokens: 100 } });
    await expect(running).rejects.toMatchObject({ code: 'budget_exceeded' });
    expect(model.calls).toHaveLength(7);
  });

  test("of the run fails a forEach that collects errors, while an item's budget fails only that item", async () => {
    const createBatch = (worker: AnyAgent) => {
      const each = forEach(worker, { onError: 'collect', concurrency: 1 });
      return workflow('batch', { start: each, output: each });
    };
    const items = ['a', 'b'] as never[];
    const options = { model: createLoopingModel(), tools: [findOrder] };
    const runBudgetResult = createBatch(agent('worker', options)).run(items, { budget: { tokens: 20 } });
    await expect(runBudgetResult).rejects.toMatchObject({ code: 'budget_exceeded' });
    const itemBudgetResult = await createBatch(agent('worker', { ...options, budget: { tokens: 20 } })).run(items, {
      budget: { tokens: 999 },
    });
    expect(itemBudgetResult.output).toMatchObject(Array(2).fill({ error: { code: 'budget_exceeded' } }));
  });

  test('is enforced across sub-agents, and the run can be resumed with a larger one', async () => {
    const inner = createLoopingModel();
    const helper = agent('helper', { model: inner, tools: [findOrder], prices, maxTurns: 6 });
    const model = scriptedModel([calls('helper', { task: 'Go' }), says('Gave up')], { modelId: 'priced' });
    const [lead, store] = [agent('lead', { model, prices, tools: [helper.asTool()] }), memoryStore()];
    const running = lead.run('Go', { store, runId: 'r', budget: { cost: 0.035 } });
    await expect(running).rejects.toMatchObject({ code: 'budget_exceeded' });
    expect(inner.calls).toHaveLength(3);
    expect((await lead.resume('r', {}, { store, budget: { cost: 1 } })).usage.cost).toBeCloseTo(0.08);
  });

  test('stops or warns after a fallback to a model without a price', async () => {
    const createAgent = (onUnknown: 'stop' | 'warn') =>
      agent('a', {
        model: scriptedModel([calls('find_order', { id: 'A7' }), new Error('Down'), says('Done')], {
          modelId: 'priced',
        }),
        fallback: [createLoopingModel('unpriced')],
        tools: [findOrder],
        prices,
        budget: { cost: 1, onUnknown },
      });
    await expect(createAgent('stop').run('Go')).rejects.toMatchObject({ code: 'budget_unknown' });
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    expect((await createAgent('warn').run('Go')).usage).toMatchObject({ cost: 0.02, costPartial: true });
    expect(warn).toHaveBeenCalledOnce();
    warn.mockRestore();
  });
});

test('an unread stream completes, and buffers a bounded number of events', async () => {
  const stream = agent('talker', { model: scriptedModel([says('word '.repeat(45_000))]) }).stream('Go');
  expect((await stream.result).status).toBe('completed');
  const events = await collectEvents(stream);
  expect(events.length).toBeLessThanOrEqual(20_000);
  expect(events[0]).toMatchObject({ type: 'overflow', lost: 45_008 - (events.length - 1) });
  expect(events.at(-1)!.type).toBe('run-end');
});
