import { createTelemetryIntegration, withTraceIds } from '@spanloom/ai-sdk';
import { consoleTree, otlp } from '@spanloom/node';
import { startStudio } from '@spanloom/studio';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { embed, generateText, stepCountIs, streamText, tool } from 'ai';
import { MockEmbeddingModelV4 } from 'ai/test';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { ANSWER, collectSpans, createTestTelemetry, findOrphans, QUESTION, vendors } from './support.ts';

/** Streams two steps of 10 input tokens each, with a tool that embeds 3. */
async function streamAnswer(sink) {
  const telemetry = { integrations: createTelemetryIntegration(sink, { prices: () => 0.25 }) };
  const embeddingModel = new MockEmbeddingModelV4({
    modelId: 'embedder',
    doEmbed: async () => ({ embeddings: [[1, 2]], usage: { tokens: 3 }, warnings: [] }),
  });
  const execute = () => embed({ model: embeddingModel, value: 'A7', telemetry }).then(() => 'Sent');
  await streamText({
    model: scriptedModel([calls('search'), says(ANSWER)], { provider: 'openai.chat', modelId: 'gpt-5' }),
    prompt: QUESTION,
    tools: { search: tool({ inputSchema: z.object({}), execute }) },
    stopWhen: stepCountIs(2),
    telemetry: { ...telemetry, functionId: 'support' },
  }).consumeStream();
}

test('Langfuse gets each type, the usage of both models, and the input and output of the trace', async () => {
  const { spans, findSpan } = await collectSpans(vendors.langfuse, streamAnswer, { content: 'full' });
  expect(findOrphans(spans)).toEqual([]);
  expect(
    spans.map(({ attributes }) => ['type', 'usage_details'].map((key) => attributes[`langfuse.observation.${key}`])),
  ).toEqual([
    ['generation', '{"input":10,"output":5}'],
    ['embedding', '{"input":3}'],
    ['tool', undefined],
    ['generation', '{"input":10,"output":5}'],
    ['agent', undefined],
  ]);
  expect(findSpan('invoke_agent support').attributes).toMatchObject({
    'langfuse.trace.name': expect.stringContaining('support'),
    'langfuse.observation.input': expect.stringContaining(QUESTION),
    'langfuse.observation.output': expect.stringContaining(ANSWER),
  });
});

test("Weave gets a conversation, and the agent's name on its model calls", async () => {
  const { findSpan } = await collectSpans(vendors.weave, streamAnswer);
  const root = findSpan('invoke_agent support');
  expect(root.attributes['gen_ai.conversation.id']).toBe(root.traceId);
  expect(findSpan('chat gpt-5').attributes).toMatchObject({
    'gen_ai.agent.name': 'support',
    'gen_ai.usage.input_tokens': 10,
  });
});

test('Datadog gets the cost of each model call, and none on the agent', async () => {
  const { spans } = await collectSpans(vendors.datadog, streamAnswer);
  expect(
    spans.map(({ attributes }) => [attributes['gen_ai.operation.name'], attributes['gen_ai.cost.estimated_total']]),
  ).toEqual([
    ['chat', 0.25],
    ['embeddings', 0.25],
    ['execute_tool', undefined],
    ['chat', 0.25],
    ['invoke_agent', undefined],
  ]);
});

test('the console and Studio show one run, with the tokens counted once', async () => {
  const studio = await startStudio({ port: 0 });
  onTestFinished(() => studio.close());
  let printed = '';
  const telemetry = createTestTelemetry({
    to: [otlp({ url: studio.url }), consoleTree({ write: (text) => void (printed += text) })],
  });
  await streamAnswer(telemetry);
  await telemetry.shutdown();
  expect(printed).toMatch(/^invoke_agent support .* tokens 23 in, 10 out/m);
  expect(printed).toMatch(/embeddings embedder .* tokens 3 in {2}\$0\.25/);
  const { runs }: any = await (await fetch(`${studio.url}/api/runs`)).json();
  expect(runs).toMatchObject([
    { name: 'support', outcome: 'completed', inputTokens: 23, outputTokens: 10, cost: 0.75 },
  ]);
});

test("a score reaches the call's span, under the call's content limit", async () => {
  const { collector, findSpan } = await collectSpans(
    (url) => otlp({ url, content: 'full' }),
    async (sink) => {
      const telemetry = { integrations: createTelemetryIntegration(sink), recordInputs: false, recordOutputs: false };
      const traced = await withTraceIds(() =>
        generateText({ model: scriptedModel([says(ANSWER)]), prompt: QUESTION, telemetry }),
      );
      sink.score(traced, { name: 'helpful', value: true, comment: ANSWER });
    },
  );
  const { traceId, spanId } = findSpan('invoke_agent generateText');
  expect(collector.logs()).toMatchObject([{ eventName: 'gen_ai.evaluation.result', traceId, spanId }]);
  expect(collector.rawBytes().toString()).not.toContain(ANSWER);
});
