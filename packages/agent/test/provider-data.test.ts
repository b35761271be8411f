import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { calcPrice } from '@pydantic/genai-prices';
import { agent, genaiPrices, tool, toolContent } from '@spanloom/agent';
import { recordingSink } from '@spanloom/testing';
import { memoryStore } from '@spanloom/workflow';
import { expect, test } from 'vitest';
import { respondWithCompletion, respondWithJson, startProviderServer } from './support/provider-server.ts';

const respondAsAnthropic = (content: object[], usage: object = { input_tokens: 10, output_tokens: 5 }) =>
  respondWithJson({
    type: 'message',
    id: 'msg_1',
    model: 'claude-sonnet-4-5',
    content,
    stop_reason: 'end_turn',
    usage,
  });
const DONE_PART = { type: 'text', text: 'Done' };

test('cached tokens are part of the input, and each part is priced once', async () => {
  const usage = { input_tokens: 10, cache_read_input_tokens: 900, cache_creation_input_tokens: 90, output_tokens: 20 };
  const model = createAnthropic(await startProviderServer(respondAsAnthropic([DONE_PART], usage)))('claude-sonnet-4-5');
  const telemetry = recordingSink();
  const result = await agent('a', { model, prices: genaiPrices(calcPrice) }).run('Hi', { telemetry });

  expect(result.usage).toMatchObject({ inputTokens: 1000, cacheReadTokens: 900, cacheWriteTokens: 90 });
  expect(result.usage.cost).toBeCloseTo((10 * 3 + 900 * 0.3 + 90 * 3.75 + 20 * 15) / 1e6, 10);
  expect(telemetry.named('chat')[0]!.attributes).toMatchObject({
    'gen_ai.usage.input_tokens': 1000,
    'gen_ai.usage.cache_read.input_tokens': 900,
    'gen_ai.usage.cache_creation.input_tokens': 90,
  });
  expect(telemetry.named('invoke_agent')[0]!.attributes['spanloom.usage.input_tokens']).toBe(1000);
});

test('reasoning tokens are part of the output, counted once', async () => {
  const usage = { prompt_tokens: 5, completion_tokens: 50, completion_tokens_details: { reasoning_tokens: 40 } };
  const model = createOpenAI(await startProviderServer(respondWithCompletion({ content: 'Done' }, usage))).chat(
    'gpt-5',
  );
  const telemetry = recordingSink();
  const result = await agent('a', { model }).run('Hi', { telemetry });
  expect(result.usage).toMatchObject({ outputTokens: 50, reasoningTokens: 40, totalTokens: 55 });
  expect(telemetry.named('chat')[0]!.attributes).toMatchObject({
    'gen_ai.usage.output_tokens': 50,
    'gen_ai.usage.reasoning.output_tokens': 40,
  });
});

test('a reasoning signature is sent back unchanged after a pause, and appears in no span', async () => {
  const thinking = { type: 'thinking', thinking: 'A refund is due.', signature: 'opaque-signature' };
  const call = { type: 'tool_use', id: 'toolu_1', name: 'refund', input: {} };
  const server = await startProviderServer(respondAsAnthropic([thinking, call]), respondAsAnthropic([DONE_PART]));
  const createAgent = () =>
    agent('support', {
      model: createAnthropic(server)('claude-sonnet-4-5'),
      tools: [tool('refund', { needsApproval: true, run: () => 'paid' })],
    });
  const options = { store: memoryStore(), telemetry: recordingSink() };
  const { runId, requests } = await createAgent().run('Refund me', options);
  const { output } = await createAgent().resume(runId, { [requests![0]!.id]: { approved: true } }, options);

  expect(output).toBe('Done');
  expect(server.requests[1]!.body.messages[1].content).toMatchObject([thinking, call]);
  expect(JSON.stringify(options.telemetry.spans)).not.toContain('opaque-signature');
});

test('a reasoning signature appears in no span after a handoff', async () => {
  const thinking = { type: 'thinking', thinking: 'Billing knows.', signature: 'opaque-signature' };
  const call = { type: 'tool_use', id: 'toolu_1', name: 'transfer_to_billing', input: {} };
  const server = await startProviderServer(respondAsAnthropic([thinking, call]), respondAsAnthropic([DONE_PART]));
  const [model, telemetry] = [createAnthropic(server)('claude-sonnet-4-5'), recordingSink()];
  await agent('front', { model, handoffs: [agent('billing', { model })] }).run('Refund me', { telemetry });
  expect(server.requests[1]!.body.messages[1].content).toMatchObject([thinking, call]);
  expect(JSON.stringify(telemetry.spans)).not.toContain('opaque-signature');
});

test('images from the user and from a tool reach the model, and the trace has only their type and size', async () => {
  const image = new Uint8Array([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 1, 2, 3, 4]);
  const base64 = Buffer.from(image).toString('base64');
  const call = { type: 'tool_use', id: 'toolu_1', name: 'photo', input: {} };
  const server = await startProviderServer(respondAsAnthropic([call]), respondAsAnthropic([DONE_PART]));
  const photo = tool('photo', { run: () => toolContent([{ type: 'image', image, mediaType: 'image/png' }]) });
  const telemetry = recordingSink();
  await agent('viewer', { model: createAnthropic(server)('claude-sonnet-4-5'), tools: [photo] }).run(
    [{ role: 'user', content: [{ type: 'image', image }] }],
    { telemetry, store: memoryStore() },
  );

  const expectedImage = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: base64 } };
  expect(server.requests[1]!.body.messages).toMatchObject([
    { content: [expectedImage] },
    {},
    { content: [{ content: [expectedImage] }] },
  ]);
  expect(telemetry.named('execute_tool')[0]!.content['gen_ai.tool.call.result']).toEqual([
    { type: 'blob', modality: 'image', mime_type: 'image/png', size: 12 },
  ]);
  expect(JSON.stringify(telemetry.spans)).not.toMatch(new RegExp(`${base64}|"0":137`));
});

test('sampling settings reach the provider and the span', async () => {
  const server = await startProviderServer(respondWithCompletion({ content: 'Done' }));
  const telemetry = recordingSink();
  const model = createOpenAI(server).chat('gpt-4o');
  await agent('a', { model, temperature: 0.2, maxOutputTokens: 64, seed: 3 }).run('Hi', { telemetry });
  expect(server.requests[0]!.body).toMatchObject({ temperature: 0.2, max_tokens: 64, seed: 3 });
  expect(telemetry.named('chat')[0]!.attributes).toMatchObject({
    'gen_ai.request.temperature': 0.2,
    'gen_ai.request.max_tokens': 64,
    'gen_ai.request.seed': 3,
    'gen_ai.response.id': 'chatcmpl-1',
    'gen_ai.response.model': 'gpt-5-2025-08-07',
  });
});
