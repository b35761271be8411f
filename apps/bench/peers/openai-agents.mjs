import { Agent, Runner, setTraceProcessors, setTracingDisabled, tool, Usage, withGenerationSpan } from '@openai/agents';
import { ROOT_CONTEXT, trace } from '@opentelemetry/api';
import { z } from 'zod';

const USAGE = { requests: 1, inputTokens: 20, outputTokens: 5, totalTokens: 25 };

const increment = tool({
  name: 'increment',
  description: 'Adds one',
  parameters: z.object({ value: z.number() }),
  execute: async ({ value }) => value + 1,
});

const createMessage = (text) => ({
  type: 'message',
  role: 'assistant',
  status: 'completed',
  content: [{ type: 'output_text', text }],
});

/** The library has no OTLP exporter, so this is a minimal bridge: one span per span, with its data as JSON. */
function createOtelBridge() {
  const tracer = trace.getTracer('openai-agents');
  const openSpans = new Map();
  function startSpan(id, name, parentId) {
    const parent = openSpans.get(parentId);
    openSpans.set(id, tracer.startSpan(name, {}, parent ? trace.setSpan(ROOT_CONTEXT, parent) : ROOT_CONTEXT));
  }
  function endSpan(id, data) {
    openSpans.get(id).setAttribute('data', JSON.stringify(data)).end();
    openSpans.delete(id);
  }
  return {
    onTraceStart: async ({ traceId, name }) => startSpan(traceId, name),
    onTraceEnd: async ({ traceId, metadata }) => endSpan(traceId, metadata ?? {}),
    onSpanStart: async ({ spanId, spanData, parentId, traceId }) =>
      startSpan(spanId, spanData.type, parentId ?? traceId),
    onSpanEnd: async ({ spanId, spanData }) => endSpan(spanId, spanData),
    async forceFlush() {},
    async shutdown() {},
  };
}

function createCountingReply(input, calls) {
  const last = input.at(-1);
  const value = last.type === 'function_call_result' ? Number(last.output.text) : 0;
  if (!(value < calls)) return createMessage(`Counted to ${value}.`);
  return { type: 'function_call', callId: `call_${value}`, name: 'increment', arguments: `{"value":${value}}` };
}

export function open(isTraced) {
  // This replaces the default processor, which posts to OpenAI.
  setTraceProcessors(isTraced ? [createOtelBridge()] : []);
  setTracingDisabled(!isTraced);
  const createRunner = new Runner({ tracingDisabled: !isTraced });
  const createAgent = (model, tools) => new Agent({ name: 'assistant', instructions: 'Be brief.', model, tools });

  // In this library the model creates its own span.
  async function recordGeneration(input, output) {
    if (isTraced) await withGenerationSpan(async ({ spanData }) => Object.assign(spanData, { input, output }));
  }

  return {
    turn(_model, calls) {
      async function getResponse({ input }) {
        const output = [createCountingReply(input, calls)];
        await recordGeneration(input, output);
        return { output, usage: new Usage(USAGE) };
      }
      const agent = createAgent({ getResponse }, [increment]);
      return async () => (await createRunner.run(agent, 'Count.', { maxTurns: calls + 1 })).finalOutput;
    },
    chunk(_model, replyText) {
      const deltas = replyText.split(/(?<= )/).map((delta) => ({ type: 'output_text_delta', delta }));
      async function* getStreamedResponse({ input }) {
        yield { type: 'response_started' };
        for (const delta of deltas) yield delta;
        const output = [createMessage(replyText)];
        await recordGeneration(input, output);
        yield { type: 'response_done', response: { id: 'response', output, usage: USAGE } };
      }
      const agent = createAgent({ getStreamedResponse }, []);
      return async () => {
        let text = '';
        const result = await createRunner.run(agent, 'Talk.', { stream: true });
        for await (const { data } of result) if (data?.type === 'output_text_delta') text += data.delta;
        await result.completed;
        return text;
      };
    },
  };
}
