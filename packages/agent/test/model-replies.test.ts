import { anthropic } from '@ai-sdk/anthropic';
import { agent, node, ReplyError, strategy, tool, traceModel } from '@spanloom/agent';
import { calls, recordingSink, says, scriptedModel } from '@spanloom/testing';
import { executor, memoryStore, workflow } from '@spanloom/workflow';
import { generateText, streamText, wrapLanguageModel } from 'ai';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { collectEvents } from '../../workflow/test/support/helpers.ts';
import { findOrder, formatPrompt, getAttributeValues, joinTextDeltas } from './support/helpers.ts';
import {
  ANTHROPIC,
  CHAT,
  COMPATIBLE,
  createAnthropicReply,
  createResponsesReply,
  GOOGLE,
  MODES,
  PROVIDER_MODES,
  RESPONSES,
  WEB_SEARCH_BLOCKS,
} from './support/wire-providers.ts';

const FINISH_ERRORS = [
  ['length', 'reply_truncated'],
  ['filter', 'reply_filtered'],
] as const;
const RATING = z.object({ stars: z.number() });

function createDeleteTool() {
  const run = vi.fn(() => 'deleted');
  return { run, tools: [tool('delete_rows', { input: z.object({ where: z.string().optional() }), run })] };
}

describe.each(PROVIDER_MODES)('$name, $mode', ({ start, invoke }) => {
  test.each(FINISH_ERRORS)('no tool runs after the finish reason %s', async (finish, code) => {
    const { model, requests } = await start({ calls: [{ name: 'delete_rows' }], finish });
    const { run, tools } = createDeleteTool();
    await expect(invoke(agent('a', { model, tools, allowTruncated: true }), 'Go')).rejects.toMatchObject({ code });
    expect(run).not.toHaveBeenCalled();
    expect(requests).toHaveLength(1);
  });

  test.each(FINISH_ERRORS)('a text that ends with %s fails the run, and resume asks again', async (finish, code) => {
    const { model } = await start({ texts: ['The answer is'], finish }, { texts: ['The answer is 4.'] });
    const [fallback, store] = [scriptedModel([]), memoryStore()];
    const writer = agent('writer', { model, fallback: [fallback] });
    const error = await invoke(writer, 'Go', { store, runId: 'r' }).catch((thrown) => thrown);
    expect(error).toMatchObject({ code, cause: { text: 'The answer is' } });
    expect(error.cause).toBeInstanceOf(ReplyError);
    expect(fallback.calls).toEqual([]);
    expect(await writer.resume('r', {}, { store })).toMatchObject({
      output: 'The answer is 4.',
      finishReason: 'stop',
      usage: { modelCalls: 2 },
    });
  });

  test('allowTruncated completes a truncated text, but not one under an output schema', async () => {
    const { model } = await start({ texts: ['{"stars":4}'], finish: 'length' });
    const telemetry = recordingSink();
    expect(await invoke(agent('a', { model, allowTruncated: true }), 'Go', { telemetry })).toMatchObject({
      output: '{"stars":4}',
      finishReason: 'length',
    });
    expect(getAttributeValues(telemetry, 'invoke_agent', 'gen_ai.response.finish_reasons')).toEqual([['length']]);
    await expect(invoke(agent('a', { model, allowTruncated: true, output: RATING }), 'Go')).rejects.toMatchObject({
      code: 'reply_truncated',
    });
  });

  test("a sub-agent's truncated reply is an error result for its parent", async () => {
    const clerk = agent('clerk', { model: (await start({ texts: ['Half a'], finish: 'length' })).model });
    const model = scriptedModel([calls('clerk', { task: 'Write' }), says('It failed.')]);
    await invoke(agent('lead', { model, tools: [clerk.asTool()] }), 'Go');
    expect(model.calls[1]!.prompt.at(-1)!.content).toMatchObject([
      { output: { type: 'error-text', value: expect.stringContaining('reply_truncated') } },
    ]);
  });

  test('a refusal under an output schema takes one request', async () => {
    const { model, requests } = await start({ texts: ['I cannot help.'], finish: 'filter' });
    const telemetry = recordingSink();
    await expect(invoke(agent('a', { model, output: RATING }), 'Go', { telemetry })).rejects.toMatchObject({
      code: 'reply_filtered',
    });
    expect(requests).toHaveLength(1);
    expect(telemetry.named('chat')[0]!.attributes).toMatchObject({
      'gen_ai.response.finish_reasons': ['content_filter'],
      'error.type': 'reply_filtered',
    });
  });

  test("a structured output may have one of the tool loop's own types", async () => {
    const { model } = await start({ texts: ['{"type":"spanloom.tool_calls"}'] });
    expect((await invoke(agent('a', { model, output: z.object({ type: z.string() }) }), 'Go')).outputs).toEqual([
      { type: 'spanloom.tool_calls' },
    ]);
  });
});

describe.each(MODES)('$mode', ({ invoke }) => {
  test.each([{ texts: ['Let me check.'] }, { reasoning: 'A call is due.' }, { calls: [{ name: 'delete_rows' }] }])(
    'the finish reason error after %j goes to the fallback',
    async (reply) => {
      const { model } = await GOOGLE.start({ ...reply, rawFinish: 'MALFORMED_FUNCTION_CALL' });
      const { run, tools } = createDeleteTool();
      await expect(invoke(agent('a', { model, tools }), 'Go')).rejects.toMatchObject({
        code: 'provider_error',
        message: expect.stringContaining('MALFORMED_FUNCTION_CALL'),
      });
      const fallback = scriptedModel([says('Done')]);
      expect((await invoke(agent('a', { model, tools, fallback: [fallback] }), 'Go')).output).toBe('Done');
      expect(formatPrompt(fallback.calls[0]!)).toEqual(['user: Go']);
      expect(run).not.toHaveBeenCalled();
    },
  );

  test.each([
    [CHAT, 'error', 'provider_error'],
    [COMPATIBLE, 'error', 'provider_error'],
    [COMPATIBLE, 'model_length', 'reply_truncated'],
    [GOOGLE, 'UNEXPECTED_TOOL_CALL', 'provider_error'],
    [GOOGLE, 'IMAGE_PROHIBITED_CONTENT', 'reply_filtered'],
  ])('a raw finish reason that its provider maps to other fails the run (%#)', async ({ start }, rawFinish, code) => {
    const { model } = await start({ texts: ['The answer is'], rawFinish });
    await expect(invoke(agent('a', { model }), 'Go')).rejects.toMatchObject({ code });
  });

  test('the finish reason error without a raw reason goes to the fallback', async () => {
    const model = scriptedModel([{ ...says('Let me check.'), finishReason: { unified: 'error', raw: undefined } }]);
    expect((await invoke(agent('a', { model, fallback: [scriptedModel([says('Done')])] }), 'Go')).output).toBe('Done');
  });

  test.each([CHAT, COMPATIBLE, RESPONSES])(
    '$name: a refusal that ends normally is reply_filtered, after one request',
    async ({ start }) => {
      const { model, requests } = await start({ refusal: 'I cannot help.' });
      await expect(invoke(agent('a', { model, output: RATING }), 'Go')).rejects.toMatchObject({
        code: 'reply_filtered',
        cause: { text: 'I cannot help.' },
      });
      expect(requests).toHaveLength(1);
    },
  );

  test("a handoff target's truncated reply fails the run, and resume asks only the target again", async () => {
    const billing = agent('billing', {
      model: scriptedModel([{ ...says('It is'), finishReason: 'length' }, says('It is paid.')]),
    });
    const triage = agent('triage', { model: scriptedModel([calls('transfer_to_billing')]), handoffs: [billing] });
    const store = memoryStore();
    await expect(invoke(triage, 'Go', { store, runId: 'r' })).rejects.toMatchObject({
      code: 'reply_truncated',
      cause: { text: 'It is' },
    });
    expect(await triage.resume('r', {}, { store })).toMatchObject({ output: 'It is paid.', finishReason: 'stop' });
  });

  test('after pause_turn the model is asked again, with the paused message', async () => {
    const [search, result] = WEB_SEARCH_BLOCKS;
    const preamble = { type: 'text', text: 'Searching.' };
    const { model, getBody } = await ANTHROPIC.start(
      createAnthropicReply([preamble, search], 'pause_turn'),
      createAnthropicReply([result, { type: 'text', text: 'At noon.' }], 'end_turn'),
    );
    const telemetry = recordingSink();
    const tools = { web_search: anthropic.tools.webSearch_20250305() };
    expect((await invoke(agent('a', { model, tools }), 'Tides?', { telemetry })).output).toBe('At noon.');
    expect(getBody(1).messages.at(-1)).toMatchObject({ role: 'assistant', content: [preamble, search] });
    expect(telemetry.named('execute_tool').map(({ content }) => content['gen_ai.tool.call.arguments'])).toEqual([
      { query: 'tides' },
    ]);
  });

  test('a model that pauses for ever reaches maxTurns', async () => {
    const { model, requests } = await ANTHROPIC.start({ texts: ['Wait.'], rawFinish: 'pause_turn' });
    await expect(invoke(agent('a', { model, maxTurns: 3 }), 'Go')).rejects.toMatchObject({ code: 'max_turns' });
    expect(requests).toHaveLength(3);
  });

  test.each([RESPONSES, ANTHROPIC])('$name: the JSON may follow commentary in another text part', async ({ start }) => {
    const { model, requests } = await start({ texts: ['I will rate it {carefully}.', '{"stars":4}'] });
    expect((await invoke(agent('a', { model, output: RATING }), 'Go')).output).toEqual({ stars: 4 });
    expect(requests).toHaveLength(1);
  });

  test("a provider's warning is an event of each chat span, and is logged and printed once", async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const server = await RESPONSES.start({ calls: [{ name: 'find_order', input: { id: 'A7' } }] }, { texts: ['Done'] });
    const model = wrapLanguageModel({ model: server.model, middleware: {}, modelId: crypto.randomUUID() });
    const telemetry = recordingSink();
    await invoke(agent('a', { model, tools: [findOrder], temperature: 0.2 }), 'Go', { telemetry });
    await invoke(agent('a', { model, temperature: 0.2 }), 'Go');
    const attributes = { 'spanloom.warning.type': 'unsupported', 'spanloom.warning.feature': 'temperature' };
    expect(telemetry.named('chat').flatMap(({ events }) => events)).toMatchObject([
      { name: 'model.warning', level: 'warn', attributes },
      { name: 'model.warning', level: undefined, attributes },
    ]);
    expect(warn.mock.calls).toEqual([[expect.stringContaining('unsupported temperature')]]);
  });
});

test('allowTruncated does not complete a stream that ends inside the input of a tool call', async () => {
  const call = { type: 'function_call', id: 'fc_0', call_id: 'id_0', name: 'delete_rows', arguments: '{"whe' };
  const preamble = { type: 'message', role: 'assistant', id: 'msg_0', content: [{ text: 'Deleting.' }] };
  const { json, chunks } = createResponsesReply([preamble, call], 'max_output_tokens');
  const { model } = await RESPONSES.start({
    json,
    chunks: chunks.filter(({ type, item }: any) => type !== 'response.output_item.done' || item !== call),
  });
  const { tools } = createDeleteTool();
  await expect(agent('a', { model, tools, allowTruncated: true }).stream('Go').result).rejects.toMatchObject({
    code: 'reply_truncated',
  });
});

test('a warning that quotes the prompt is printed without the quote', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const warnings = [{ type: 'other', message: 'Skipping reasoning part: {"text":"private"}' }] as const;
  await agent('a', { model: scriptedModel([{ ...says('Hi'), warnings }]) }).run('Go');
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/Skipping reasoning part: $/)]]);
});

test.each([
  [
    ANTHROPIC,
    [
      { type: 'message_start', message: { id: 'msg_0', usage: { input_tokens: 1 } } },
      { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } },
    ],
  ],
  [
    RESPONSES,
    [
      { type: 'response.output_item.added', output_index: 0, item: { type: 'reasoning', id: 'rs_0' } },
      {
        type: 'error',
        sequence_number: 1,
        error: { type: 'server_error', code: 'server_error', message: 'Try again' },
      },
    ],
  ],
  [
    COMPATIBLE,
    [{ choices: [{ index: 0, delta: { reasoning_content: 'Hm.' } }] }, { error: { message: 'Overloaded', code: 503 } }],
  ],
  [
    CHAT,
    [
      { choices: [{ index: 0, delta: { tool_calls: [{ index: 0, id: 'id_0', function: { name: 'get' } }] } }] },
      { error: { type: 'server_error', message: 'Try again' } },
    ],
  ],
  [
    GOOGLE,
    [
      { candidates: [{ content: { role: 'model', parts: [{ text: 'Hm.', thought: true }] } }] },
      { error: { code: 503, message: 'The model is overloaded.', status: 'UNAVAILABLE' } },
    ],
  ],
])('a retryable error chunk before any text is retried (%#)', async ({ start }, chunks) => {
  const { model, requests } = await start({ json: {}, chunks }, { texts: ['Hello'] });
  const events = await collectEvents(agent('a', { model, retry: { attempts: 2, delay: 1 } }).stream('Hi'));
  expect(requests).toHaveLength(2);
  expect(joinTextDeltas(events)).toBe('Hello');
  expect(events.filter(({ type }) => /^(model|retry)/.test(type))).toMatchObject([
    { type: 'model-start' },
    { type: 'model-end', finishReason: 'error' },
    { type: 'retry' },
    { type: 'model-start' },
    { type: 'model-end', finishReason: 'stop', usage: { inputTokens: 100 } },
  ]);
});

test("a custom strategy's ask applies the same rules, in the spelling of the GenAI conventions", async () => {
  const draft = node('draft', async (_: unknown, ctx) => [
    await ctx.ask().catch((error) => error.text),
    (await ctx.ask(undefined, { allowTruncated: true })).finishReason,
    (await ctx.ask()).finishReason,
  ]);
  const truncated = { ...says('Half'), finishReason: 'length' } as const;
  const model = scriptedModel([truncated, truncated, calls('find_order')]);
  const result = await agent('a', { model, strategy: strategy('s', { start: draft, output: draft }) }).run('Go');
  expect(result).toMatchObject({ output: ['Half', 'length', 'tool_call'], finishReason: 'tool-calls' });
});

test('the fragments of a tool input have the id of their call, even if the provider repeats one', async () => {
  const reply = { calls: [{ name: 'find_order', input: { id: 'A7' }, id: 'same' }] };
  const { model } = await ANTHROPIC.start(reply, reply, { texts: ['Done'] });
  const events = await collectEvents(agent('a', { model, tools: [findOrder] }).stream('Go'));
  const ids = events.flatMap((event) => (event.type === 'tool-call' ? event.id : []));
  expect(new Set(ids).size).toBe(2);
  expect(events.filter(({ type }) => type === 'tool-input-delta')).toMatchObject(
    ids.map((id) => ({ id, tool: 'find_order', text: '{"id":"A7"}' })),
  );
});

describe('traceModel', () => {
  const prices = () => 1;
  const callers = [
    { name: 'generateText', call: async (model) => (await generateText({ model, prompt: 'Hi', maxRetries: 0 })).text },
    {
      name: 'streamText',
      call: async (model) => {
        for await (const part of streamText({ model, prompt: 'Hi', onError() {} }).fullStream)
          if (part.type === 'error') throw part.error;
      },
    },
  ];

  describe.each(callers)('$name', ({ call }) => {
    test.each([true, false])('calls in a step count against its budget (traced: %s)', async (isTraced) => {
      const [inner, telemetry] = [scriptedModel(() => says('Hello')), isTraced ? recordingSink() : undefined];
      const model = traceModel(inner, telemetry, { prices });
      const step = executor(
        'step',
        async (count: number) => (await Promise.all(Array.from({ length: count }, () => call(model)))).length,
      );
      const flow = workflow('flow', { start: step, output: step });
      expect((await flow.run(2, { telemetry })).usage).toMatchObject({ modelCalls: 2, totalTokens: 30, cost: 2 });
      await expect(flow.run(5, { telemetry, budget: { cost: 1 } })).rejects.toMatchObject({ code: 'budget_exceeded' });
      expect(inner.calls).toHaveLength(3);
    });
  });

  test('a stream that is never read does not block the next call', async () => {
    const model = traceModel(
      scriptedModel(() => says('Hello to you')),
      undefined,
    );
    const step = executor('step', async () => (await model.doStream({ prompt: [] }), await callers[0]!.call(model)));
    expect(
      (await workflow('flow', { start: step, output: step }).run(1, { budget: { tokens: 100 } })).usage.modelCalls,
    ).toBe(2);
  });

  test("under a middleware, an agent's call is counted and traced once", async () => {
    const telemetry = recordingSink();
    const model = wrapLanguageModel({ model: traceModel(scriptedModel([says('Hi')]), telemetry), middleware: {} });
    expect((await agent('a', { model, budget: { tokens: 100 } }).run('Go', { telemetry })).usage.modelCalls).toBe(1);
    expect(telemetry.named('chat')).toHaveLength(1);
  });

  test('an error reaches the caller unchanged, and the span without the query of its URL', async () => {
    const url = 'https://example.com/v1/chat?key=secret';
    const error = Object.assign(new Error(`Cannot connect to ${url}`), { url });
    const telemetry = recordingSink();
    await expect(traceModel(scriptedModel([error]), telemetry).doGenerate({ prompt: [] })).rejects.toBe(error);
    expect(error).toMatchObject({ url, message: `Cannot connect to ${url}` });
    expect(String(telemetry.named('chat')[0]!.failure!.error)).toBe('Error: Cannot connect to https://example.com');
  });

  test("a real provider's error keeps its URL", async () => {
    const { model } = await CHAT.start('No');
    await expect(callers[0]!.call(traceModel(model, recordingSink()))).rejects.toMatchObject({
      url: expect.stringMatching(/\/v1\/chat\/completions$/),
    });
  });
});

test('chat and tool spans name their own agent', async () => {
  const clerk = agent('clerk', {
    name: 'Clerk',
    model: scriptedModel([calls('find_order', { id: 'A7' }), says('Found')]),
    tools: [findOrder],
  });
  const telemetry = recordingSink();
  await agent('lead', {
    model: scriptedModel([calls('clerk', { task: 'Find' }), says('Done')]),
    tools: [clerk.asTool()],
  }).run('Go', { telemetry });
  expect(getAttributeValues(telemetry, 'chat', 'gen_ai.agent.name')).toEqual(['lead', 'Clerk', 'Clerk', 'lead']);
  expect(getAttributeValues(telemetry, 'execute_tool', 'gen_ai.agent.name')).toEqual(['lead', 'Clerk']);
});

test.each([
  [undefined, false, 'output'],
  ['input', true, 'input'],
  ['output', true, 'output'],
])("moderation's verdict and stage are plain attributes (flagging %s)", async (flaggedStage, flagged, stage) => {
  const telemetry = recordingSink();
  const moderation = (input) => ({ flagged: input.stage === flaggedStage, reason: 'private' });
  await Promise.allSettled([agent('a', { model: scriptedModel([says('Hi')]), moderation }).run('Go', { telemetry })]);
  const { attributes } = telemetry.named('chat')[0]!;
  expect(attributes).toMatchObject({ 'spanloom.moderation.flagged': flagged, 'spanloom.moderation.stage': stage });
  expect(JSON.stringify(attributes)).not.toContain('private');
});
