// The paths by which text enters the spans of other instrumentation, and scores.
import { LegacyOpenTelemetry, OpenTelemetry } from '@ai-sdk/otel';
import { SpanStatusCode } from '@opentelemetry/api';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, workflow } from '@spanloom/workflow';
import { embed, generateText, isStepCount, tool } from 'ai';
import { MockEmbeddingModelV4 } from 'ai/test';
import { z } from 'zod';

const createStep = (handler) => {
  const step = executor('step', handler);
  return workflow('flow', { start: step, edges: [], output: step });
};

/** Creates a path that writes to a span of `telemetry.tracer`, inside a step. */
const onForeignSpan =
  (write) =>
  ({ run, telemetry, secret }) =>
    run(
      createStep(() => {
        const span = telemetry.tracer.startSpan('foreign');
        write(span, secret);
        span.end();
      }),
      0,
    );

const withKeys = (...keys) =>
  onForeignSpan((span, secret) => {
    const values = [secret, JSON.stringify([{ content: secret }]), [secret]];
    keys.forEach((key, index) => span.setAttribute(key, values[index % values.length]));
  });

function createAiSdkPaths(name, Integration) {
  const inStep =
    (call) =>
    ({ run, telemetry, secret }) =>
      run(
        createStep(async () => {
          await call(secret, { integrations: [new Integration({ tracer: telemetry.tracer })] }).catch(() => {});
        }),
        0,
      );
  const callTool = (secret, telemetry, execute) =>
    generateText({
      model: scriptedModel([calls('look', { query: secret }), says(secret)]),
      instructions: secret,
      prompt: secret,
      headers: { 'x-note': secret },
      tools: { look: tool({ description: secret, inputSchema: z.object({ query: z.string() }), execute }) },
      stopWhen: isStepCount(2),
      telemetry,
    });
  return {
    [`${name}: prompts, replies and tool calls`]: inStep((secret, telemetry) =>
      callTool(secret, telemetry, () => secret),
    ),
    [`${name}: a tool's error`]: inStep((secret, telemetry) =>
      callTool('plain', telemetry, () => Promise.reject(new Error(secret))),
    ),
    [`${name}: a model's error`]: inStep((secret, telemetry) =>
      generateText({ model: scriptedModel([new Error(secret)]), prompt: 'Hi', maxRetries: 0, telemetry }),
    ),
  };
}

export const FOREIGN_PATHS = {
  ...createAiSdkPaths('@ai-sdk/otel', OpenTelemetry),
  ...createAiSdkPaths("@ai-sdk/otel's ai.* format", LegacyOpenTelemetry),
  "@ai-sdk/otel's ai.* format: an embedding": ({ run, telemetry, secret }) => {
    const model = new MockEmbeddingModelV4({ doEmbed: { embeddings: [[0.5]], warnings: [] } });
    const integrations = [new LegacyOpenTelemetry({ tracer: telemetry.tracer })];
    return run(
      createStep(async () => (await embed({ model, value: secret, telemetry: { integrations } })).embedding),
      0,
    );
  },
  'foreign GenAI attributes': withKeys(
    'gen_ai.input.messages',
    'gen_ai.output.messages',
    'gen_ai.system_instructions',
    'gen_ai.tool.definitions',
    'gen_ai.tool.call.arguments',
    'gen_ai.tool.call.result',
    'gen_ai.retrieval.query.text',
    'gen_ai.prompt.variables',
  ),
  'foreign GenAI events': onForeignSpan((span, secret) => {
    span.addEvent('gen_ai.user.message', { content: secret });
    span.addEvent('gen_ai.choice', { index: 0, message: JSON.stringify({ content: secret }) });
    span.addEvent('gen_ai.content.prompt', { 'gen_ai.prompt': secret });
    span.addEvent('gen_ai.client.inference.operation.details', { 'gen_ai.input.messages': secret });
  }),
  'OpenInference attributes': withKeys(
    'input.value',
    'output.value',
    'llm.input_messages.0.message.content',
    'llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments',
    'llm.prompt_template.variables',
    'llm.prompts',
    'llm.invocation_parameters',
    'embedding.embeddings.0.embedding.text',
    'retrieval.documents.0.document.content',
    'reranker.query',
    'tool.parameters',
  ),
  'OpenLLMetry attributes': withKeys(
    'gen_ai.prompt.0.content',
    'gen_ai.completion.0.content',
    'gen_ai.completion.0.tool_calls.0.arguments',
    'traceloop.entity.input',
    'traceloop.entity.output',
    'llm.request.functions.0.description',
  ),
  "a foreign model call's error": onForeignSpan((span, secret) => {
    span.setAttribute('openinference.span.kind', 'LLM').recordException(new Error(secret));
    span.setStatus({ code: SpanStatusCode.ERROR, message: secret });
  }),
  "a score's comment": async ({ run, telemetry, secret }) =>
    telemetry.score(
      await run(
        createStep(() => 0),
        0,
      ),
      { name: 'helpful', value: false, comment: secret },
    ),
  "the comment of a failed run's score": async ({ run, telemetry, secret }) => {
    const error = await run(
      createStep(() => Promise.reject(new Error('plain'))),
      0,
    );
    telemetry.score(error, { name: 'stars', value: 4, comment: secret });
  },
};
