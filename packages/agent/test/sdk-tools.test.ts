import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { anthropic } from '@ai-sdk/anthropic';
import { openai } from '@ai-sdk/openai';
import { agent, tool } from '@spanloom/agent';
import { calls, outline, recordingSink, scriptedModel } from '@spanloom/testing';
import { memoryStore } from '@spanloom/workflow';
import { dynamicTool, jsonSchema, tool as sdkTool } from 'ai';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { z as z3 } from 'zod/v3';
import { collectEvents, rejectOnAbort } from '../../workflow/test/support/helpers.ts';
import { getAttributeValues } from './support/helpers.ts';
import { createToolCallingModel } from './support/support-desk.mjs';
import {
  ANTHROPIC,
  createAnthropicReply,
  createResponsesReply,
  MODES,
  RESPONSES,
  WEB_SEARCH_BLOCKS,
} from './support/wire-providers.ts';

const CITY = z.object({ city: z.string() });
const CITY_JSON = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] } as const;
const DONE = { texts: ['Done'] };
const CACHE = { anthropic: { cacheControl: { type: 'ephemeral' } } };

const createJsonSchema = () =>
  jsonSchema(Promise.resolve(CITY_JSON as never), {
    validate: (value: any) =>
      typeof value.city === 'string' ? { success: true, value } : { success: false, error: new Error('city is wrong') },
  });

test.each([
  ['zod 4', CITY],
  ['zod 3', z3.object({ city: z3.string() })],
  ['JSON Schema', createJsonSchema()],
  ['a lazy schema', createJsonSchema],
  ['Standard Schema', { '~standard': { ...CITY['~standard'], vendor: 'other' } }],
])('an input schema of %s is declared and enforced', async (_, inputSchema: any) => {
  const model = createToolCallingModel(calls('weather', { city: 'Oslo' }), calls('weather', { city: 1 }));
  const weather = dynamicTool({ inputSchema, execute: ({ city }: any) => `Rain in ${city}` });
  expect((await agent('a', { model, tools: { weather } }).run('Go')).output).toMatch(
    /^Rain in Oslo; The arguments of weather are invalid: .*city/,
  );
  expect(model.calls[0]!.tools).toMatchObject([{ name: 'weather', inputSchema: CITY_JSON }]);
});

test("a tool gets the call's id, the messages, the signal and the run's context", async () => {
  const [execute, needsApproval] = [vi.fn(() => 'Rain'), vi.fn(() => false)];
  const weather = sdkTool({
    description: ({ context }: any) => `Weather for ${context.tenant}`,
    inputSchema: CITY,
    execute,
    needsApproval,
  });
  const [model, context] = [createToolCallingModel(calls('weather', { city: 'Oslo' })), { tenant: 'acme' }];
  await agent('a', { model, instructions: 'Be brief.', tools: { weather } }).run('Go', { context });
  const options = {
    toolCallId: 'call_1',
    messages: [{ role: 'user', content: [{ type: 'text', text: 'Go' }] }],
    abortSignal: expect.any(AbortSignal),
    context,
  };
  expect([...execute.mock.calls, ...needsApproval.mock.calls]).toEqual(Array(2).fill([{ city: 'Oslo' }, options]));
  expect(model.calls[0]!.tools).toMatchObject([{ description: 'Weather for acme' }]);
});

test('a tool does not run with a context that is invalid against its contextSchema', async () => {
  const weather = sdkTool({
    inputSchema: z.object({}),
    contextSchema: z.object({ key: z.string() }),
    execute: (_, { context }) => context.key,
  });
  const forecaster = agent('a', { model: createToolCallingModel(calls('weather')), tools: { weather } });
  expect((await forecaster.run('Go', { context: { key: 'k' } })).output).toBe('k');
  expect((await forecaster.run('Go')).output).toBe('The tool failed with invalid_option.');
});

test('the values of an async iterable are progress events, and the last is the result', async () => {
  const count = sdkTool({ inputSchema: z.object({}), execute: () => ReadableStream.from(['one', 'two']) });
  const stream = agent('a', { model: createToolCallingModel(calls('count')), tools: { count } }).stream('Go');
  expect((await collectEvents(stream)).flatMap((event) => (event.type === 'custom' ? event.data : []))).toEqual([
    'one',
    'two',
  ]);
  expect((await stream.result).output).toBe('two');
});

test("a record's key renames one of our tools, for the model, the span and the request", async () => {
  const [model, telemetry] = [createToolCallingModel(calls('pay_back')), recordingSink()];
  const [desk, store] = [
    agent('a', { model, tools: { pay_back: tool('refund', { needsApproval: true, run: () => 'paid' }) } }),
    memoryStore(),
  ];
  const { runId, requests } = await desk.run('Go', { store, telemetry });
  expect(requests).toMatchObject([{ toolCallId: 'call_1', payload: { tool: 'pay_back', input: {} } }]);
  expect(outline(telemetry)).toContain('execute_tool pay_back');
  expect((await desk.resume(runId, { [requests![0]!.id]: { approved: true } }, { store })).output).toBe('paid');
});

const toModelOutput = ({ toolCallId, input, output }) =>
  ({ type: 'text', value: `${toolCallId} ${input.city} ${output.degrees}` }) as const;

describe.each([
  ['ours', (options) => tool('weather', { input: CITY, run: () => ({ degrees: 4 }), ...options })],
  ["the AI SDK's", (options) => sdkTool({ inputSchema: CITY, execute: () => ({ degrees: 4 }), ...options })],
])('%s', (_, createTool) => {
  test.each(MODES)(
    '$mode: strict, providerOptions, toModelOutput and cached instructions reach the provider',
    async ({ invoke }) => {
      const { model, getBody } = await ANTHROPIC.start({ calls: [{ name: 'weather', input: { city: 'Oslo' } }] }, DONE);
      const tools = { weather: createTool({ strict: true, providerOptions: CACHE, toModelOutput }) };
      await invoke(
        agent('a', { model, tools, instructions: { role: 'system', content: 'Be brief.', providerOptions: CACHE } }),
        'Go',
      );
      const cache_control = { type: 'ephemeral' };
      expect(getBody(1)).toMatchObject({
        system: [{ text: 'Be brief.', cache_control }],
        tools: [{ strict: true, cache_control }],
      });
      expect(getBody(1).messages[2].content).toMatchObject([{ content: 'id_0 Oslo 4' }]);
    },
  );

  test('the event has the result from before toModelOutput', async () => {
    const model = createToolCallingModel(calls('weather', { city: 'Oslo' }));
    const events = await collectEvents(
      agent('a', { model, tools: { weather: createTool({ toModelOutput }) } }).stream('Go'),
    );
    expect(events.find(({ type }) => type === 'tool-result')).toMatchObject({ output: { degrees: 4 }, isError: false });
  });

  test('a toModelOutput that fails tells the model that the tool ran', async () => {
    const model = createToolCallingModel(calls('weather', { city: 'Oslo' }));
    expect(
      (await agent('a', { model, tools: { weather: createTool({ toModelOutput: () => 'text' }) } }).run('Go')).output,
    ).toContain('"weather" ran');
  });

  test.each([
    [{ output: { degrees: 9 } }, 'call_1 Oslo 9', false],
    [{ error: 'Location denied' }, 'Location denied', true],
  ])('a client tool pauses, and takes the answer %j', async (answer, expected, isError) => {
    const tools = { weather: createTool({ run: undefined, execute: undefined, toModelOutput }) };
    const [model, store] = [createToolCallingModel(calls('weather', { city: 'Oslo' })), memoryStore()];
    const { runId, requests, finishReason } = await agent('a', { model, tools }).run('Go', { store });
    const expectedRequests = [
      { toolCallId: 'call_1', isClientTool: true, payload: { tool: 'weather', input: { city: 'Oslo' } } },
    ];
    expect({ requests, finishReason }).toMatchObject({ requests: expectedRequests, finishReason: 'tool-calls' });
    expect(await store.requests()).toMatchObject(expectedRequests);

    const resume = (value) => agent('a', { model, tools }).resume(runId, { [requests![0]!.id]: value }, { store });
    await expect(resume({ approved: true })).rejects.toMatchObject({ code: 'invalid_answer' });
    expect((await resume(answer)).output).toBe(expected);
    expect(model.calls[1]!.prompt.at(-1)!.content).toMatchObject([
      { output: { type: isError ? 'error-text' : 'text' } },
    ]);
  });
});

test.each([
  [undefined, 1, 'The call was interrupted, and its outcome is not known.'],
  ['safe', 2, 'sent'],
] as const)('with replay %s, an interrupted call runs %i times in all', async (replay, callCount, expected) => {
  const controller = new AbortController();
  const execute = vi.fn((_, { abortSignal }) =>
    controller.signal.aborted
      ? 'sent'
      : (void yieldToEventLoop().then(() => controller.abort()), rejectOnAbort(abortSignal)),
  );
  const tools = { send: sdkTool({ inputSchema: z.object({}), replay, execute }) };
  const [sender, store] = [agent('a', { model: createToolCallingModel(calls('send')), tools }), memoryStore()];
  await expect(sender.run('Go', { store, runId: 'r', signal: controller.signal })).rejects.toMatchObject({
    name: 'AbortError',
  });
  expect((await sender.resume('r', {}, { store })).output).toBe(expected);
  expect(execute).toHaveBeenCalledTimes(callCount);
});

describe.each(MODES)('$mode', ({ invoke, mode }) => {
  test('the input hooks are called as the AI SDK calls them', async () => {
    const seen: unknown[] = [];
    const weather = sdkTool({
      inputSchema: CITY,
      onInputStart: ({ toolCallId }) => void seen.push(toolCallId),
      onInputDelta: ({ inputTextDelta }) => void seen.push(inputTextDelta),
      onInputAvailable: ({ input }) => void seen.push(input),
      execute: () => seen.push('execute'),
    });
    const { model } = await ANTHROPIC.start({ calls: [{ name: 'weather', input: { city: 'Oslo' } }] }, DONE);
    await invoke(agent('a', { model, tools: { weather } }), 'Go');
    expect(seen).toEqual(['id_0', ...(mode === 'stream' ? ['{"city":"Oslo"}'] : []), { city: 'Oslo' }, 'execute']);
  });

  test("a provider's web search has a tool span, and the result has its sources", async () => {
    const { model, getBody } = await ANTHROPIC.start(
      createAnthropicReply([...WEB_SEARCH_BLOCKS, { type: 'text', text: 'At noon.' }], 'end_turn'),
    );
    const telemetry = recordingSink();
    const result = await invoke(
      agent('a', { model, tools: { search: anthropic.tools.webSearch_20250305({ maxUses: 2 }) } }),
      'Tides?',
      { telemetry },
    );
    expect(result).toMatchObject({
      output: 'At noon.',
      sources: [{ url: 'https://example.com/tides', title: 'Tides' }],
    });
    expect(getBody(0).tools).toMatchObject([{ type: 'web_search_20250305', max_uses: 2 }]);
    expect(outline(telemetry)).toMatch(/node call_model\n +chat claude-sonnet-4-5\n +execute_tool search$/);
    expect(getAttributeValues(telemetry, 'execute_tool', 'spanloom.tool.call.status')).toEqual(['success']);
    expect(telemetry.faults()).toEqual([]);
  });

  test('a tool that a provider defines runs here', async () => {
    const { model, getBody } = await ANTHROPIC.start({ calls: [{ name: 'bash', input: { command: 'date' } }] }, DONE);
    await invoke(
      agent('a', {
        model,
        tools: { bash: anthropic.tools.bash_20250124({ execute: async ({ command }) => `ran ${command}` }) },
      }),
      'Go',
    );
    expect(getBody(1)).toMatchObject({
      tools: [{ type: 'bash_20250124' }],
      messages: [{}, {}, { content: [{ content: 'ran date' }] }],
    });
  });

  test.each([true, false])("a provider's approval request pauses the run, and gets the answer %s", async (approved) => {
    const request = {
      type: 'mcp_approval_request',
      id: 'mcpr_1',
      server_label: 'shop',
      name: 'refund',
      arguments: '{"amount":5}',
    };
    const { model, getBody } = await RESPONSES.start(createResponsesReply([request]), DONE);
    const tools = {
      shop: openai.tools.mcp({ serverLabel: 'shop', serverUrl: 'https://example.com/mcp', requireApproval: 'always' }),
    };
    const [desk, store] = [agent('a', { model, tools }), memoryStore()];
    const { runId, requests } = await invoke(desk, 'Go', { store });
    expect(requests).toMatchObject([{ payload: { tool: 'mcp.refund', input: { amount: 5 } } }]);
    expect((await desk.resume(runId, { [requests[0].id]: { approved } }, { store })).output).toBe('Done');
    expect(getBody(1).input.slice(1)).toEqual([
      { type: 'item_reference', id: 'mcpr_1' },
      { type: 'mcp_approval_response', approval_request_id: 'mcpr_1', approve: approved },
    ]);
  });
});

test.each([undefined, () => undefined])(
  "a stream has the events of a provider's call in order (%#)",
  async (moderation) => {
    const { model } = await ANTHROPIC.start(
      createAnthropicReply([...WEB_SEARCH_BLOCKS, { type: 'text', text: 'At noon.' }], 'end_turn'),
    );
    const events = await collectEvents(
      agent('a', { model, moderation, tools: { search: anthropic.tools.webSearch_20250305() } }).stream('Tides?'),
    );
    const call = { id: 'srvtoolu_1', tool: 'search', providerExecuted: true };
    expect(events.filter(({ type }) => !/^(run|executor|output)/.test(type))).toMatchObject([
      { type: 'model-start', model: 'claude-sonnet-4-5' },
      { type: 'tool-input-delta', ...call, text: '{"query":"tides"}' },
      { type: 'tool-call', ...call, input: { query: 'tides' } },
      { type: 'tool-result', ...call, output: [{ title: 'Tides' }], isError: false },
      { type: 'source', id: expect.any(String), url: 'https://example.com/tides', title: 'Tides' },
      { type: 'text-delta', text: 'At noon.' },
      { type: 'model-end', finishReason: 'stop', usage: { inputTokens: 100, outputTokens: 7 } },
    ]);
  },
);

test('a generated file is an event with a data URL', async () => {
  const model = scriptedModel([
    { parts: [{ type: 'file', mediaType: 'image/png', data: { type: 'data', data: new Uint8Array([1, 2, 3]) } }] },
  ]);
  const events = await collectEvents(agent('a', { model }).stream('Draw'));
  expect(events.filter(({ type }) => type === 'file')).toMatchObject([
    { mediaType: 'image/png', url: 'data:image/png;base64,AQID' },
  ]);
});
