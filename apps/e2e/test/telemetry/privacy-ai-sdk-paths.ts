// The paths by which text enters a plain AI SDK call. Each call is made in a step, so that a run's policy applies.
import { createTelemetryIntegration } from '@spanloom/ai-sdk';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, workflow } from '@spanloom/workflow';
import { embed, embedMany, generateObject, generateText, Output, rerank, stepCountIs, streamText, tool } from 'ai';
import { MockEmbeddingModelV4, MockRerankingModelV4 } from 'ai/test';
import { z } from 'zod';
import { startProviderModel } from './privacy-backends.ts';

globalThis.AI_SDK_LOG_WARNINGS = false;

function createPath(callFunction: (input: { secret: string; value: unknown }, options: any) => unknown) {
  return ({ secret, value, run, telemetry }: any) => {
    const options = { telemetry: { integrations: createTelemetryIntegration(telemetry) } };
    const step = executor('step', async () => {
      await callFunction({ secret, value }, options);
    });
    return run(workflow('flow', { start: step, output: step }), 0);
  };
}

/** Makes the call with `generateText` and with `streamText`. */
const createTextPath = (getOptions: (input: { secret: string; value: any }) => any) =>
  createPath(async (input, common) => {
    const options = {
      model: scriptedModel(() => says('Done.')),
      prompt: 'Hi',
      ...common,
      ...(await getOptions(input)),
    };
    await generateText(options).catch(() => {});
    await streamText({ ...options, onError() {} }).consumeStream();
  });

const createToolOptions = (call, execute: () => unknown = () => 'Found.', description = 'Looks') => ({
  model: scriptedModel(({ prompt }) => (prompt.at(-1)?.role === 'tool' ? says('Done.') : call)),
  tools: { look: tool({ description, inputSchema: z.object({ query: z.string() }), execute }) },
  stopWhen: stepCountIs(2),
});

const LOOK = calls('look', { query: 'q' });
const createEmbeddingModel = () =>
  new MockEmbeddingModelV4({ doEmbed: async () => ({ embeddings: [[1]], warnings: [] }) });
const createRerankingModel = () => new MockRerankingModelV4({ doRerank: async () => ({ ranking: [] }) });

export const AI_SDK_CONTENT_PATHS = {
  'AI SDK: the prompt': createTextPath(({ secret }) => ({ prompt: secret })),
  'AI SDK: instructions': createTextPath(({ secret }) => ({ instructions: { role: 'system', content: secret } })),
  'AI SDK: prepareStep': createTextPath(({ secret }) => ({ prepareStep: () => ({ instructions: secret }) })),
  'AI SDK: the reply': createTextPath(({ secret }) => ({ model: scriptedModel(() => says(secret)) })),
  'AI SDK: an invalid output': createTextPath(({ secret }) => ({
    model: scriptedModel(() => says(secret)),
    output: Output.object({ schema: z.object({}) }),
  })),
  'AI SDK: tool arguments': createTextPath(({ secret }) => createToolOptions(calls('look', { query: secret }))),
  'AI SDK: invalid tool arguments': createTextPath(({ secret }) => createToolOptions(calls('look', `{${secret}`))),
  'AI SDK: an unknown tool': createTextPath(({ secret }) => createToolOptions(calls(secret))),
  "AI SDK: a tool's result": createTextPath(({ value }) => createToolOptions(LOOK, () => value)),
  "AI SDK: a tool's error": createTextPath(({ secret }) =>
    createToolOptions(LOOK, () => Promise.reject(new Error(secret))),
  ),
  "AI SDK: a provider's error": createTextPath(async ({ secret }) => ({
    model: await startProviderModel({
      status: 500,
      headers: { 'retry-after-ms': '1' },
      body: { error: { message: secret } },
    }),
    maxRetries: 1,
  })),
  'AI SDK: an error in a stream': createTextPath(async ({ secret }) => ({
    model: await startProviderModel({
      body: `data: ${JSON.stringify({ error: { message: secret, code: secret } })}\n\n`,
    }),
  })),
  'AI SDK: generateObject': createPath(({ secret }, options) =>
    generateObject({ ...options, model: scriptedModel([says(secret)]), output: 'no-schema', prompt: secret }),
  ),
  'AI SDK: embed': createPath(({ secret }, options) =>
    embed({ ...options, model: createEmbeddingModel(), value: secret }),
  ),
  'AI SDK: embedMany': createPath(({ secret }, options) =>
    embedMany({ ...options, model: createEmbeddingModel(), values: [secret] }),
  ),
  'AI SDK: rerank': createPath(({ secret }, options) =>
    rerank({ ...options, model: createRerankingModel(), query: secret, documents: [{ text: secret }] }),
  ),
};

export const AI_SDK_NEVER_EXPORTED_PATHS = {
  'AI SDK: context, headers and provider options': createTextPath(({ secret }) => ({
    runtimeContext: { userId: secret },
    headers: { 'x-key': encodeURIComponent(secret) },
    providerOptions: { scripted: { secret } },
  })),
  "AI SDK: an abort's reason": createPath(({ secret }, options) =>
    streamText({
      ...options,
      model: scriptedModel([says('Done.')]),
      prompt: 'Hi',
      abortSignal: AbortSignal.abort(secret),
    }).consumeStream(),
  ),
};
