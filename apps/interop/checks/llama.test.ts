import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { agent, tool, type AgentInput } from '@spanloom/agent';
import { startCollector, type ReceivedSpan } from '@spanloom/collector';
import { createTelemetry, otlp, type Telemetry } from '@spanloom/node';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { createDemoRunner } from '../harness/demo.ts';
import { findOrphans } from '../harness/receiver.ts';
import { startLlamaServer, type LlamaServer } from '../harness/llama.ts';

let llama: LlamaServer;
beforeAll(async () => void (llama = await startLlamaServer()));
afterAll(() => llama?.stop());

const sumUsage = (spans: ReceivedSpan[], key: string) =>
  spans.reduce((total, { attributes }) => total + Number(attributes[`gen_ai.usage.${key}`] ?? 0), 0);

/** Returns the spans that `work` exports, after asserting that their token counts equal the server's. */
async function runAndCheckUsage<Result>(work: (url: string) => Promise<Result>) {
  await using collector = await startCollector();
  const before = await llama.getTokenCounts();
  const result = await work(collector.url);
  const after = await llama.getTokenCounts();
  const spans = collector.spans();
  expect(findOrphans(spans)).toEqual([]);
  expect(after.output).toBeGreaterThan(before.output);
  expect(sumUsage(spans, 'output_tokens')).toBe(after.output - before.output);
  expect(sumUsage(spans, 'input_tokens') - sumUsage(spans, 'cache_read.input_tokens')).toBe(
    after.uncached - before.uncached,
  );
  return { result, spans };
}

const runTraced = <Result>(work: (telemetry: Telemetry) => Promise<Result>) =>
  runAndCheckUsage(async (url) => {
    await using telemetry = createTelemetry({ to: [otlp({ url })] });
    return await work(telemetry);
  });

test('the demo answers its tickets', async () => {
  const { result, spans } = await runAndCheckUsage((url) =>
    createDemoRunner({ OTEL_EXPORTER_OTLP_ENDPOINT: url })('--model', 'smollm2', '--base-url', llama.url),
  );
  expect(result.stderr).not.toContain('spanloom:');
  const runs = spans.filter((span) => span.name === 'workflow.run');
  // The fourth fails on purpose, before any model call.
  expect(runs.map((span) => span.attributes['spanloom.outcome'])).toEqual([
    'completed',
    'completed',
    'completed',
    'failed',
    'completed',
  ]);
  expect(spans.find((span) => span.name === 'chat smollm2')?.attributes).toMatchObject({
    'gen_ai.response.model': 'smollm2',
    'gen_ai.input.messages': 'HIDDEN:non-empty',
  });
});

const MODELS = {
  'openai-compatible': () =>
    createOpenAICompatible({ name: 'llama', baseURL: llama.url, includeUsage: true, supportsStructuredOutputs: true })(
      'smollm2',
    ),
  openai: () => createOpenAI({ baseURL: llama.url, apiKey: 'none' }).chat('smollm2'),
  anthropic: () => createAnthropic({ baseURL: llama.url, apiKey: 'none' })('smollm2'),
};

// A model this small calls a tool only by imitation.
const createExampleMessages = (id: string) => [
  { role: 'user', content: `Where is order ${id}?` },
  { role: 'assistant', content: [{ type: 'tool-call', toolCallId: id, toolName: 'find_order', input: { id } }] },
  {
    role: 'tool',
    content: [
      { type: 'tool-result', toolCallId: id, toolName: 'find_order', output: { type: 'text', value: 'shipped' } },
    ],
  },
  { role: 'assistant', content: 'It has shipped.' },
];
const QUESTION = [
  ...createExampleMessages('B2'),
  ...createExampleMessages('C5'),
  { role: 'user', content: 'Where is order A7?' },
] as AgentInput;

describe.each(Object.entries(MODELS))('through %s', (_, createModel) => {
  test.each(['run', 'stream'] as const)('%s calls a tool', async (method) => {
    const requestedIds: string[] = [];
    const findOrder = tool('find_order', {
      input: z.object({ id: z.string() }),
      run: ({ id }) => requestedIds.push(id) && 'shipped',
    });
    const support = agent('support', { model: createModel(), tools: [findOrder], maxOutputTokens: 64 });
    const { result, spans } = await runTraced((telemetry) =>
      method === 'run' ? support.run(QUESTION, { telemetry }) : support.stream(QUESTION, { telemetry }).result,
    );
    expect(requestedIds).toEqual(['A7']);
    expect(result).toMatchObject({
      status: 'completed',
      usage: { inputTokens: sumUsage(spans, 'input_tokens'), outputTokens: sumUsage(spans, 'output_tokens') },
    });
    const chats = spans.filter((span) => span.name === 'chat smollm2');
    expect(chats.map((span) => span.attributes['gen_ai.response.finish_reasons'])).toEqual([['tool_call'], ['stop']]);
    expect(sumUsage(chats.slice(1), 'cache_read.input_tokens')).toBeGreaterThan(0);
  });
});

test('structured output is valid against its schema', async () => {
  const output = z.object({ capital: z.enum(['Paris', 'Rome']) });
  const geographer = agent('geographer', { model: MODELS['openai-compatible'](), output });
  const { result } = await runTraced((telemetry) => geographer.run('What is the capital of France?', { telemetry }));
  expect(output.safeParse(result.output).success).toBe(true);
});

test('a prompt that the server rejects as too long is one failed call, and its text is not exported', async () => {
  await using collector = await startCollector();
  const telemetry = createTelemetry({ to: [otlp({ url: collector.url })] });
  const running = agent('reader', { model: MODELS.openai() }).run('Read this. '.repeat(3000), { telemetry });
  await expect(running).rejects.toMatchObject({
    code: 'context_overflow',
    cause: { cause: { statusCode: 400, message: expect.stringContaining('context size') } },
  });
  await telemetry.shutdown();
  const chats = collector.spans().filter((span) => span.name === 'chat smollm2');
  expect(chats).toMatchObject([
    { status: { code: 'error' }, attributes: { 'error.type': expect.any(String) }, events: [] },
  ]);
  expect(collector.rawBytes().toString()).not.toMatch(/Read this|context size/);
});

test('breaking out of a stream cancels the generation on the server', async () => {
  const logOffset = llama.getLog().length;
  const assistant = agent('assistant', { model: MODELS.openai() });
  for await (const event of assistant.stream('What is the capital of France?')) if (event.type === 'text-delta') break;
  await expect.poll(() => llama.getLog().slice(logOffset), { timeout: 60_000 }).toContain('cancel task');
});
