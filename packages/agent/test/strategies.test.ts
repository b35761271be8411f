import { agent, node, parallel, strategy, tool, toolLoop } from '@spanloom/agent';
import { calls, outline, recordingSink, says, scriptedModel } from '@spanloom/testing';
import { from, memoryStore } from '@spanloom/workflow';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { collectEvents } from '../../workflow/test/support/helpers.ts';
import { findOrder, formatPrompt, joinTextDeltas } from './support/helpers.ts';

const createAskNode = (id: string, prompt?: string) =>
  node(id, async (_: unknown, ctx) => (await ctx.ask(prompt)).text);
const createEchoModel = () => scriptedModel((call) => says(`re ${formatPrompt(call).at(-1)!.slice('user: '.length)}`));

test('the first matching edge wins, and no match is an error except at an output', async () => {
  const classify = node('classify', (text: string) => text);
  const [short, any] = [node('short', () => 'short'), node('any', () => 'any')];
  const plan = strategy('plan', {
    start: classify,
    edges: [
      from(classify)
        .when((text) => text.length === 1)
        .to(short),
      from(classify)
        .when((text) => text.length < 3)
        .to(any),
    ],
    output: [short, any],
  });
  const router = agent('router', { model: scriptedModel([]), strategy: plan });
  expect((await router.run('a')).outputs).toEqual(['short']);
  expect((await router.run('ab')).outputs).toEqual(['any']);
  await expect(router.run('abc')).rejects.toMatchObject({ code: 'no_matching_edge', executor: 'classify' });
});

test("a subgraph has its own model and tools, and its messages are merged into the parent's history", async () => {
  const small = scriptedModel([calls('find_order', { id: 'A7' }), says('Shipped')], { modelId: 'small' });
  const large = scriptedModel([says('Dear customer')], { modelId: 'large' });
  const research = strategy('research', { start: toolLoop, output: toolLoop, model: small, tools: [findOrder] });
  const write = createAskNode('write', 'Write the reply');
  const plan = strategy('plan', { start: research, edges: [from(research).to(write)], output: write });
  const telemetry = recordingSink();

  expect((await agent('desk', { model: large, strategy: plan }).run('Where?', { telemetry })).output).toBe(
    'Dear customer',
  );
  expect(large.calls[0]!.tools).toBeUndefined();
  expect(formatPrompt(large.calls[0]!)).toMatchInlineSnapshot(`
    [
      "user: Where?",
      "assistant: find_order({"id":"A7"})",
      "tool: {"id":"A7","status":"shipped"}",
      "assistant: Shipped",
      "user: Write the reply",
    ]
  `);
  expect(outline(telemetry)).toMatchInlineSnapshot(`
    "create_agent desk
      invoke_agent desk
        strategy plan
          subgraph research
            subgraph tool_loop
              node call_model
                chat small
              node run_tools
                execute_tool find_order
              node call_model
                chat small
          node write
            chat large"
  `);
});

test("a first node that passes its message to ask does not repeat the agent's input", async () => {
  const model = createEchoModel();
  const first = node('first', async (text: string, ctx) => (await ctx.ask(text)).text);
  await agent('a', { model, strategy: strategy('s', { start: first, output: first }) }).run('Hi');
  expect(formatPrompt(model.calls[0]!)).toEqual(['user: Hi']);
});

test('parallel nodes each fork the history, and one fork can be kept', async () => {
  const model = createEchoModel();
  const drafts = parallel('drafts', { a: createAskNode('a', 'A'), b: createAskNode('b', 'B') }, { keep: () => 'b' });
  const last = createAskNode('last', 'End');
  const plan = strategy('plan', { start: drafts, edges: [from(drafts).to(last)], output: last });
  await agent('writer', { model, strategy: plan }).run('Hi');
  expect(model.calls.map(formatPrompt)).toEqual([
    ['user: Hi', 'user: A'],
    ['user: Hi', 'user: B'],
    ['user: Hi', 'user: B', 'assistant: re B', 'user: End'],
  ]);
});

test('two calls of a tool that runs a subgraph produce sibling subtrees, and the same output without tracing', async () => {
  const think = node('think', async (topic: string, ctx) => (await ctx.ask(topic, { history: [] })).text);
  const research = strategy('research', { start: think, output: think, model: createEchoModel() });
  const investigate = tool('investigate', {
    input: z.object({ topic: z.string() }),
    run: ({ topic }, ctx) => ctx.run('r', research, topic),
  });
  const model = scriptedModel((call) =>
    call.prompt.length === 1
      ? [calls('investigate', { topic: 'x' }), calls('investigate', { topic: 'y' })]
      : says(formatPrompt(call).slice(-2).join()),
  );
  const [researcher, telemetry] = [agent('researcher', { model, tools: [investigate] }), recordingSink()];
  expect((await researcher.run('Go', { telemetry })).output).toBe('tool: re x,tool: re y');
  expect((await researcher.run('Go')).output).toBe('tool: re x,tool: re y');
  expect(outline(telemetry)).toMatchInlineSnapshot(`
    "create_agent researcher
      invoke_agent researcher
        strategy tool_loop
          node call_model
            chat scripted
          node run_tools
            execute_tool investigate
              subgraph research
                node think
                  chat scripted
            execute_tool investigate
              subgraph research
                node think
                  chat scripted
          node call_model
            chat scripted"
  `);
});

test.each([1, 2, 3, 4])(
  'compression that keeps %i messages never separates a tool call from its result',
  async (keep) => {
    let callCount = 0;
    const model = scriptedModel(() =>
      callCount++ < 8 ? calls('find_order', { id: String(callCount) }) : says('Done'),
    );
    const summariser = scriptedModel(() => says('Several orders shipped.'));
    const support = agent('a', { model, tools: [findOrder], compress: { after: 6, keep, model: summariser } });
    const stream = support.stream('Check all');
    expect(joinTextDeltas(await collectEvents(stream))).toBe('Done');

    expect(formatPrompt(model.calls.at(-1)!)[0]).toContain('Several orders shipped.');
    expect((await stream.result).usage.modelCalls).toBe(model.calls.length + summariser.calls.length);
    for (const { prompt } of model.calls) {
      expect(prompt.map(({ role }) => role[0]).join('')).toMatch(/^u(at){0,3}$/);
    }
  },
);

test('concurrent ask calls respect maxTurns', async () => {
  const model = createEchoModel();
  const many = node('many', (_: string, ctx) =>
    Promise.all(['a', 'b', 'c'].map((text) => ctx.ask(text, { history: [] }))),
  );
  const running = agent('a', { model, maxTurns: 2, strategy: strategy('s', { start: many, output: many }) }).run('Go');
  await expect(running).rejects.toMatchObject({ code: 'max_turns' });
  expect(model.calls.length).toBeLessThanOrEqual(2);
});

test('a retried node does not repeat its model call', async () => {
  const model = scriptedModel([says('Once')]);
  let attempts = 0;
  const flaky = node(
    'flaky',
    async (_: string, ctx) => {
      const { text } = await ctx.ask();
      if (++attempts === 1) throw new Error('Flaky');
      return `${text} of ${ctx.history.length}`;
    },
    { retry: { attempts: 2, delay: 0 } },
  );
  const result = await agent('a', { model, strategy: strategy('s', { start: flaky, output: flaky }) }).run('Hi');
  expect(result).toMatchObject({ output: 'Once of 2', usage: { modelCalls: 1 } });
});

describe('structured output', () => {
  const output = z.object({ stars: z.number() });

  test('is repaired up to twice, with the validation error in the prompt', async () => {
    const model = scriptedModel([says('Four!'), says('{"stars":"4"}'), says('```json\n{"stars":4}\n```')]);
    expect((await agent('rater', { model, output }).run('Rate')).output).toEqual({ stars: 4 });
    expect(formatPrompt(model.calls[2]!).at(-1)).toMatch(/stars: .*expected number/);
  });

  test('is requested only from the final subgraph, and its schema runs once', async () => {
    const model = scriptedModel([says('Some notes'), says('{"euros":5}')]);
    const research = strategy('research', { start: toolLoop, output: toolLoop });
    const plan = strategy('plan', { start: research, edges: [from(research).to(toolLoop)], output: toolLoop });
    const cents = z.object({ euros: z.number().transform((euros) => euros * 100) });
    expect((await agent('a', { model, strategy: plan, output: cents }).run('Price')).output).toEqual({ euros: 500 });
    expect(model.calls.map(({ responseFormat }) => responseFormat !== undefined)).toEqual([false, true]);
  });

  test('fails the run after two repairs', async () => {
    const model = scriptedModel(() => says('Four!'));
    await expect(agent('rater', { model, output }).run('Rate')).rejects.toMatchObject({ code: 'invalid_output' });
    expect(model.calls).toHaveLength(3);
  });
});

describe('moderation', () => {
  const createModeratedAgent = () => {
    const model = createEchoModel();
    const moderation = ({ stage, text }: { stage: string; text: string }) => ({
      flagged: text.includes(`bad ${stage}`),
    });
    return { model, support: agent('support', { model, moderation }), telemetry: recordingSink() };
  };

  test('blocks an input before the model call', async () => {
    const { model, support, telemetry } = createModeratedAgent();
    await expect(support.run('bad input', { telemetry })).rejects.toMatchObject({ code: 'moderation_blocked' });
    expect(model.calls).toEqual([]);
    expect(telemetry.named('chat')[0]!.content['spanloom.moderation.result']).toEqual({ input: { flagged: true } });
  });

  test('checks an input that ends in an assistant message, and one from a handoff', async () => {
    const { model, support } = createModeratedAgent();
    const prefilled = [
      { role: 'user', content: 'bad input' },
      { role: 'assistant', content: 'Sure,' },
    ] as const;
    await expect(support.run(prefilled)).rejects.toMatchObject({ code: 'moderation_blocked' });
    const front = agent('front', { model: scriptedModel([calls('transfer_to_support')]), handoffs: [support] });
    await expect(front.run('bad input')).rejects.toMatchObject({ code: 'moderation_blocked' });
    expect(model.calls).toEqual([]);
  });

  test('can run another agent under the same budget', async () => {
    const judge = agent('judge', { model: scriptedModel(() => says('fine')) });
    const support = agent('support', {
      model: createEchoModel(),
      budget: { tokens: 1000 },
      moderation: async ({ stage, text }, ctx) => ({ flagged: (await ctx.run(stage, judge, text)) !== 'fine' }),
    });
    expect(await support.run('Hi')).toMatchObject({ output: 're Hi', usage: { modelCalls: 3 } });
  });

  test('buffers a streamed reply, and excludes a blocked turn from the history', async () => {
    const { model, support, telemetry } = createModeratedAgent();
    const options = { telemetry, store: memoryStore(), sessionId: 's' };
    const eventTypes: string[] = [];
    const readStream = async () => {
      for await (const { type } of support.stream('bad output', options)) eventTypes.push(type);
    };
    await expect(readStream()).rejects.toMatchObject({ cause: { stage: 'output' } });
    expect(eventTypes).not.toContain('text-delta');
    expect(telemetry.faults()).toEqual([]);
    expect(telemetry.named('invoke_agent')[0]!.attributes['spanloom.outcome']).toBe('failed');

    expect(joinTextDeltas(await collectEvents(support.stream('Hi', options)))).toBe('re Hi');
    expect(formatPrompt(model.calls[1]!)).toEqual(['user: Hi']);
  });
});
