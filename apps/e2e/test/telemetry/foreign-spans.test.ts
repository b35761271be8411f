import { OpenTelemetry } from '@ai-sdk/otel';
import { context, ROOT_CONTEXT, SpanStatusCode, trace } from '@opentelemetry/api';
import { otlp } from '@spanloom/node';
import { says, scriptedModel } from '@spanloom/testing';
import { executor, workflow } from '@spanloom/workflow';
import { generateText } from 'ai';
import { expect, onTestFinished, test } from 'vitest';
import { collectSpans, findOrphans, QUESTION } from './support.ts';

const HIDDEN = 'HIDDEN:non-empty';
const createOtlp = (url) => otlp({ url });

function runInStep(handler, options) {
  const step = executor('step', handler);
  return workflow('flow', { start: step, edges: [], output: step }).run(0, options);
}

const createMessagesJson = (content) => JSON.stringify([{ role: 'user', parts: [{ type: 'text', content }] }]);

test.each([
  ['hidden', HIDDEN],
  ['redacted', createMessagesJson('Where is order A7? I am [REDACTED:email]')],
  ['full', createMessagesJson(QUESTION)],
])('@ai-sdk/otel on telemetry.tracer keeps its structure under %s', async (content, messages) => {
  const callModel = (telemetry) =>
    generateText({
      model: scriptedModel([says('Soon.')], { modelId: 'small' }),
      prompt: QUESTION,
      telemetry: { integrations: [new OpenTelemetry({ tracer: telemetry.tracer })] },
    });
  const { findSpan, spans } = await collectSpans(createOtlp, callModel, { content });
  expect(findSpan('chat small').attributes).toMatchObject({
    'gen_ai.input.messages': messages,
    'gen_ai.request.model': 'small',
    'gen_ai.usage.input_tokens': 10,
    'gen_ai.response.finish_reasons': ['stop'],
  });
  expect(findOrphans(spans)).toEqual([]);
});

test('structure beside hidden content is kept, and a span that is unrelated to models is unchanged', async () => {
  const structure = {
    'ai.operationId': 'ai.toolCall',
    'ai.toolCall.name': 'look',
    'ai.response.finishReason': 'stop',
    'ai.response.msToFinish': 12,
    'ai.telemetry.metadata.plan': 'pro',
    'gen_ai.prompt.name': 'greeting',
    'gen_ai.prompt.0.role': 'user',
    'llm.token_count.prompt': 7,
  };
  const { findSpan } = await collectSpans(createOtlp, ({ tracer }) => {
    const llmSpan = tracer.startSpan('llm', { attributes: { ...structure, 'ai.embedding': [0.5] } });
    const plainSpan = tracer.startSpan('plain', { attributes: { 'db.query.text': 'SELECT 1', 'ai.team': 'search' } });
    for (const span of [llmSpan, plainSpan]) {
      span.recordException(new TypeError('refused'));
      span.setStatus({ code: SpanStatusCode.ERROR, message: 'refused' }).end();
    }
  });
  expect(findSpan('llm').attributes).toEqual({ ...structure, 'ai.embedding': HIDDEN });
  expect([findSpan('llm').status, findSpan('llm').events[0].attributes]).toEqual([
    { code: 'error' },
    { 'exception.type': 'TypeError', 'exception.message': HIDDEN },
  ]);
  expect(findSpan('plain')).toMatchObject({
    attributes: { 'db.query.text': 'SELECT 1', 'ai.team': 'search' },
    status: { message: 'refused' },
    events: [{ attributes: { 'exception.message': 'refused', 'exception.stacktrace': expect.any(String) } }],
  });
});

test('redacted foreign content stays valid JSON when it is truncated, and a secret header is masked by its name', async () => {
  const messages = JSON.stringify(Array(2_000).fill(JSON.parse(createMessagesJson(QUESTION))[0]));
  const attributes = { 'gen_ai.input.messages': messages, 'ai.request.headers.x-api-key': 'plain-looking' };
  const { findSpan } = await collectSpans(createOtlp, ({ tracer }) => tracer.startSpan('llm', { attributes }).end(), {
    content: 'redacted',
  });
  const exported = findSpan('llm').attributes;
  expect(JSON.parse(exported['gen_ai.input.messages']).at(-1).parts[0].content).toContain('[REDACTED:email]');
  expect(exported['ai.request.headers.x-api-key']).toBe('[REDACTED]');
});

test('what other instrumentation writes to a step through the active span follows the policy', async () => {
  onTestFinished(() => context.disable());
  const annotate = () => void trace.getActiveSpan()!.setAttributes({ 'input.value': QUESTION, 'cache.hit': true });
  const { findSpan } = await collectSpans(createOtlp, (telemetry) => runInStep(annotate, { telemetry }), {
    register: true,
  });
  expect(findSpan('executor.process step').attributes).toMatchObject({ 'input.value': HIDDEN, 'cache.hit': true });
});

test("descendants with an explicit context have the run's user, session, attributes and content limit", async () => {
  const runOptions = { userId: 'ann', sessionId: 'chat-1', attributes: { tenant: 'acme' }, content: 'hidden' };
  const attributes = { 'input.value': QUESTION };
  const { findSpan } = await collectSpans(
    createOtlp,
    async (telemetry) => {
      const { tracer } = telemetry;
      let parent;
      await runInStep(
        () => {
          parent = tracer.startSpan('parent');
          tracer.startSpan('by ids', { attributes }, trace.setSpanContext(ROOT_CONTEXT, parent.spanContext())).end();
        },
        { telemetry, ...runOptions },
      );
      // Outside the step, only the parent leads back to the run.
      const child = tracer.startSpan('child', { attributes }, trace.setSpan(ROOT_CONTEXT, parent));
      const grandchild = tracer.startSpan('grandchild', { attributes }, trace.setSpan(ROOT_CONTEXT, child));
      for (const span of [grandchild, child, parent]) span.end();
    },
    { content: 'full' },
  );
  for (const name of ['by ids', 'child', 'grandchild']) {
    expect(findSpan(name).attributes).toEqual({
      'user.id': 'ann',
      'session.id': 'chat-1',
      tenant: 'acme',
      'input.value': HIDDEN,
    });
  }
});
