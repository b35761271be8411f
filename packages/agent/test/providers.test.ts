import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { LLMock } from '@copilotkit/aimock';
import { agent, traceModel } from '@spanloom/agent';
import { outline, recordingSink } from '@spanloom/testing';
import { generateText, streamText } from 'ai';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { collectEvents } from '../../workflow/test/support/helpers.ts';
import { findOrder, getAttributeValues, joinTextDeltas } from './support/helpers.ts';

const mock = new LLMock({ port: 0, host: '127.0.0.1' });
const usage = { prompt_tokens: 100, completion_tokens: 7, input_tokens: 100, output_tokens: 7 };

beforeAll(async () => {
  mock.on({ toolResultContains: 'shipped' }, { content: 'Order A7 has shipped.', usage });
  mock.on({ userMessage: 'Where' }, { toolCalls: [{ name: 'find_order', arguments: '{"id":"A7"}' }], usage });
  mock.on({ userMessage: 'Rate' }, { content: '{"stars":4}', usage });
  mock.on({ userMessage: 'Hello' }, { content: 'Hello to you.', usage });
  await mock.start();
});
afterAll(() => mock.stop());

const getProviderSettings = () => ({ baseURL: `${mock.url}/v1`, apiKey: 'test' });

describe.each([
  ['OpenAI responses', 'openai', () => createOpenAI(getProviderSettings())('gpt-5')],
  ['OpenAI chat', 'openai', () => createOpenAI(getProviderSettings()).chat('gpt-5')],
  ['Anthropic', 'anthropic', () => createAnthropic(getProviderSettings())('claude-sonnet-4-5')],
  [
    'OpenAI-compatible',
    'local',
    () => createOpenAICompatible({ ...getProviderSettings(), name: 'local', includeUsage: true })('m'),
  ],
])('%s', (_, provider, createModel) => {
  test('run and stream produce the same span tree and usage for a tool conversation', async () => {
    const support = agent('support', { model: createModel(), instructions: 'Be brief.', tools: [findOrder] });
    const [plain, streamed] = [recordingSink(), recordingSink()];
    const result = await support.run('Where is order A7?', { telemetry: plain });
    const stream = support.stream('Where is order A7?', { telemetry: streamed });

    expect(result).toMatchObject({ status: 'completed', output: 'Order A7 has shipped.' });
    expect(result.usage).toMatchObject({ inputTokens: 200, outputTokens: 14, modelCalls: 2, partial: false });
    expect(joinTextDeltas(await collectEvents(stream))).toBe(result.output);
    expect((await stream.result).usage).toEqual(result.usage);
    expect(outline(streamed)).toBe(outline(plain));
    for (const telemetry of [plain, streamed]) {
      expect(telemetry.faults()).toEqual([]);
      expect(getAttributeValues(telemetry, 'chat', 'gen_ai.provider.name')).toEqual([provider, provider]);
      expect(getAttributeValues(telemetry, 'chat', 'gen_ai.response.finish_reasons')).toEqual([
        ['tool_call'],
        ['stop'],
      ]);
      const inputTokenCounts = telemetry.spans.map(({ attributes }) =>
        Number(attributes['gen_ai.usage.input_tokens'] ?? 0),
      );
      expect(inputTokenCounts.reduce((a, b) => a + b)).toBe(200);
    }
    expect(getAttributeValues(streamed, 'chat', 'gen_ai.response.time_to_first_chunk')[1]).toBeGreaterThan(0);
  });

  test('structured output is read from the reply', async () => {
    const rater = agent('rater', { model: createModel(), output: z.object({ stars: z.number() }) });
    expect((await rater.run('Rate it')).output).toEqual({ stars: 4 });
    expect((await rater.stream('Rate it').result).output).toEqual({ stars: 4 });
  });

  test('traceModel emits one chat span for each plain AI SDK call', async () => {
    const telemetry = recordingSink();
    const traced = traceModel(createModel(), telemetry);
    expect((await generateText({ model: traced, prompt: 'Hello' })).text).toBe('Hello to you.');
    expect(await streamText({ model: traced, prompt: 'Hello' }).text).toBe('Hello to you.');
    expect(telemetry.faults()).toEqual([]);
    expect(getAttributeValues(telemetry, 'chat', 'gen_ai.usage.input_tokens')).toEqual([100, 100]);
    expect(telemetry.spans[1]!.content['gen_ai.output.messages']).toEqual([
      { role: 'assistant', parts: [{ type: 'text', content: 'Hello to you.' }], finish_reason: 'stop' },
    ]);
  });

  test('an agent whose model traceModel wraps has one chat span for each call', async () => {
    const telemetry = recordingSink();
    await agent('greeter', { model: traceModel(createModel(), telemetry) }).run('Hello', { telemetry });
    expect(telemetry.named('chat')).toHaveLength(1);
  });
});
