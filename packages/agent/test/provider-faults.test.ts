import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { agent, tool } from '@spanloom/agent';
import { outline, recordingSink } from '@spanloom/testing';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { collectEvents, TIMEOUT_MS, useFakeTimeouts } from '../../workflow/test/support/helpers.ts';
import { findOrder, getAttributeValues, joinTextDeltas } from './support/helpers.ts';
import {
  createDeltaChunk,
  createFinishChunk,
  createToolCall,
  createUsageChunk,
  respondWithCompletion,
  respondWithJson,
  respondWithStream,
  respondWithStreamedToolCall,
  startProviderServer,
  type Responder,
} from './support/provider-server.ts';

type Server = Awaited<ReturnType<typeof startProviderServer>>;

const textChunks = ['One', ' two', ' three'].map((content) => createDeltaChunk({ content }));
const respondWithError = (status: number, headers = {}) =>
  respondWithJson({ error: { message: 'No' } }, status, headers);
const respondWithHello = respondWithCompletion({ content: 'Hello' });

describe.each([
  ['OpenAI', (server: Server) => createOpenAI(server).chat('gpt-5')],
  ['OpenAI-compatible', (server: Server) => createOpenAICompatible({ ...server, name: 'local' })('gpt-5')],
])('%s', (_, createModel) => {
  async function setUp(...responders: Responder[]) {
    const server = await startProviderServer(...responders);
    const lookUp = vi.fn(({ id }: { id: string }) => id);
    const tools = [tool('find_order', { input: z.object({ id: z.string() }), run: lookUp })];
    const support = agent('support', { model: createModel(server), tools, retry: { attempts: 3, delay: 1 } });
    return { server, support, lookUp, telemetry: recordingSink() };
  }

  test('an abort during the second model call closes the request, is not an error, and marks the usage as partial', async () => {
    const { server, support, telemetry } = await setUp(
      respondWithStreamedToolCall,
      respondWithStream(textChunks, 'hang'),
    );
    const controller = new AbortController();
    const stream = support.stream('Where?', { telemetry, signal: controller.signal });
    const readStream = async () => {
      for await (const event of stream) if (event.type === 'text-delta' && event.text === ' three') controller.abort();
    };
    await expect(readStream()).rejects.toMatchObject({ name: 'AbortError' });
    await server.requests[1]!.closed;

    expect(outline(telemetry)).toBe(
      [
        'create_agent support [cancelled]',
        '  invoke_agent support [cancelled]',
        '    strategy tool_loop [cancelled]',
        '      node call_model',
        '        chat gpt-5',
        '      node run_tools',
        '        execute_tool find_order',
        '      node call_model [cancelled]',
        '        chat gpt-5 [cancelled]',
      ].join('\n'),
    );
    expect(telemetry.faults()).toEqual([]);
    expect(getAttributeValues(telemetry, 'chat', 'gen_ai.usage.input_tokens')).toEqual([100, undefined]);
    expect(telemetry.named('invoke_agent')[0]!.attributes).toMatchObject({
      'spanloom.usage.input_tokens': 100,
      'spanloom.usage.partial': true,
    });
  });

  test('breaking out of the stream cancels the request, and ends every span first', async () => {
    const { server, support, telemetry } = await setUp(respondWithStream(textChunks, 'hang'));
    for await (const event of support.stream('Hi', { telemetry })) if (event.type === 'text-delta') break;
    expect(telemetry.faults()).toEqual([]);
    expect(getAttributeValues(telemetry, 'chat', 'spanloom.outcome')).toEqual(['cancelled']);
    await server.requests[0]!.closed;
  });

  test('a dropped socket during the second model call fails the model, agent and root spans', async () => {
    const { server, support, telemetry } = await setUp(
      respondWithStreamedToolCall,
      respondWithStream(textChunks, 'drop'),
    );
    await expect(collectEvents(support.stream('Where?', { telemetry }))).rejects.toThrow(
      /"support" failed in "call_model"/,
    );
    expect(telemetry.faults()).toEqual([]);
    for (const name of ['chat', 'invoke_agent', 'create_agent']) {
      expect(getAttributeValues(telemetry, name, 'error.type').at(-1)).toEqual(expect.any(String));
    }
    // Text has already been streamed to the caller, so a retry would duplicate it.
    expect(server.requests).toHaveLength(2);
  });

  test('a stream that closes without a finish reason is incomplete, and its tool calls do not run', async () => {
    const calls = [createToolCall('find_order', '{"id":"A7"}', 'a'), createToolCall('find_order', '{"id":"B', 'b', 1)];
    const { support, lookUp, telemetry } = await setUp(
      respondWithStream([createDeltaChunk({ tool_calls: calls })], 'close'),
    );
    await expect(support.stream('Where?', { telemetry }).result).rejects.toMatchObject({ code: 'incomplete_stream' });
    expect(lookUp).not.toHaveBeenCalled();
    expect(getAttributeValues(telemetry, 'chat', 'error.type')).toEqual(['incomplete_stream']);
  });

  test("an error in a stream fails the run, and the provider's code is not exported", async () => {
    const { support, telemetry } = await setUp(
      respondWithStream([...textChunks, { error: { message: 'No', code: 'provider_defined' } }]),
    );
    await expect(support.stream('Hi', { telemetry }).result).rejects.toThrow('No');
    expect(JSON.stringify(telemetry.spans.map(({ attributes }) => attributes))).not.toContain('provider_defined');
  });

  test('usage is read from a stream whose first and last chunks have no choices', async () => {
    const { support } = await setUp(
      respondWithStream([{ choices: [] }, ...textChunks, createFinishChunk('stop'), createUsageChunk()]),
    );
    const stream = support.stream('Hi');
    expect(joinTextDeltas(await collectEvents(stream))).toBe('One two three');
    expect((await stream.result).usage).toMatchObject({ inputTokens: 100, outputTokens: 7, partial: false });
  });

  test.each(['same', ''])('two streamed calls with the id %j each get an id and a result', async (id) => {
    const calls = ['A', 'B'].map((order, index) => createToolCall('find_order', `{"id":"${order}"}`, id, index));
    const { server, support } = await setUp(
      respondWithStream([
        ...calls.map((call) => createDeltaChunk({ tool_calls: [call] })),
        createFinishChunk('tool_calls'),
      ]),
      respondWithStream([...textChunks, createFinishChunk('stop')]),
    );
    await support.stream('Where?').result;
    const [, assistantMessage, ...results] = server.requests[1]!.body.messages;
    const ids = assistantMessage.tool_calls.map((call: { id: string }) => call.id);
    expect(new Set(ids).size).toBe(2);
    expect(results).toMatchObject([
      { tool_call_id: ids[0], content: 'A' },
      { tool_call_id: ids[1], content: 'B' },
    ]);
  });

  test('a retry waits for the Retry-After delay, in the same chat span', async () => {
    const { support, telemetry } = await setUp(
      respondWithError(429, { 'retry-after-ms': '35' }),
      respondWithError(503),
      respondWithHello,
    );
    expect((await support.run('Hi', { telemetry })).usage).toMatchObject({ modelCalls: 1, partial: false });
    const [chat, ...others] = telemetry.named('chat');
    expect(others).toEqual([]);
    expect(chat!.events.map(({ attributes }) => attributes['spanloom.retry.delay_ms'])).toEqual([35, 2]);
  });

  test('an error that the provider does not mark retryable is not retried', async () => {
    const { server, support } = await setUp(respondWithError(400), respondWithHello);
    await expect(support.run('Hi')).rejects.toMatchObject({ cause: { statusCode: 400 } });
    expect(server.requests).toHaveLength(1);
  });

  test('the fallback model is called after a failure or a timeout', async () => {
    const server = await startProviderServer(respondWithError(401), useFakeTimeouts(), respondWithHello);
    const [model, telemetry] = [createModel(server), recordingSink()];
    const support = agent('support', { model, fallback: [model, model], timeout: TIMEOUT_MS, tools: [findOrder] });
    expect((await support.run('Hi', { telemetry })).output).toBe('Hello');
    expect(getAttributeValues(telemetry, 'chat', 'error.type')).toEqual(['APICallError', 'timeout', undefined]);
    await server.requests[1]!.closed;
  });

  test('no session id, user id or trace header is sent to the provider', async () => {
    const { server, support, telemetry } = await setUp(respondWithHello);
    await support.run('Hi', { telemetry, sessionId: 'session-9', userId: 'user-9' });
    expect(JSON.stringify(server.requests[0])).not.toMatch(/session-9|user-9|baggage|traceparent/);
  });
});

const item = { type: 'function_call', id: 'fc_1', call_id: 'a', name: 'pay', arguments: '{}', status: 'completed' };

test.each([
  [
    'OpenAI responses',
    (server: Server) => createOpenAI(server)('gpt-5'),
    [
      { type: 'response.output_item.added', output_index: 0, item },
      { type: 'response.output_item.done', output_index: 0, item },
    ],
  ],
  [
    'Anthropic',
    (server: Server) => createAnthropic(server)('claude-sonnet-4-5'),
    [
      { type: 'message_start', message: { id: 'msg_1', usage: { input_tokens: 10 } } },
      { type: 'content_block_start', index: 0, content_block: { type: 'tool_use', id: 'a', name: 'pay', input: {} } },
      { type: 'content_block_stop', index: 0 },
    ],
  ],
])('%s: a complete tool call in a truncated stream is not executed', async (_, createModel, chunks) => {
  const run = vi.fn();
  const model = createModel(await startProviderServer(respondWithStream(chunks, 'close')));
  const stream = agent('support', { model, tools: [tool('pay', { run })] }).stream('Pay');
  await expect(stream.result).rejects.toMatchObject({ code: 'incomplete_stream' });
  expect(run).not.toHaveBeenCalled();
});
