import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { createOpenAI } from '@ai-sdk/openai';
import { createTelemetryIntegration } from '@spanloom/ai-sdk';
import { startCollector } from '@spanloom/collector';
import { createTelemetry, otlp } from '@spanloom/node';
import { outline } from '@spanloom/testing';
import { registerTelemetry, stepCountIs, tool } from 'ai';
import { onTestFinished } from 'vitest';
import { z } from 'zod';

globalThis.AI_SDK_LOG_WARNINGS = false;

/** Registers the integration for one test. `read` flushes, so it returns only the spans that have ended by themselves. */
export async function startTracing({ content = 'full', ...options }: any = {}) {
  const collector = await startCollector();
  const telemetry = createTelemetry({ to: [otlp({ url: collector.url })], content, flushOnExit: false });
  registerTelemetry(createTelemetryIntegration(telemetry, options));
  onTestFinished(async () => {
    globalThis.AI_SDK_TELEMETRY_INTEGRATIONS = undefined;
    await telemetry.shutdown();
    await collector.close();
  });
  async function read() {
    await telemetry.flush();
    const spans: any[] = collector.spans().toSorted((a, b) => Number(a.start - b.start));
    const filter = (prefix) => spans.filter(({ name }) => name.startsWith(prefix));
    return {
      spans,
      filter,
      find: (prefix) => filter(prefix)[0],
      tree: outline(spans),
      traceCount: new Set(spans.map(({ traceId }) => traceId)).size,
      inputTokens: spans.reduce((sum, { attributes }) => sum + (attributes['gen_ai.usage.input_tokens'] ?? 0), 0),
      wireText: collector.rawBytes().toString(),
    };
  }
  return { telemetry, collector, read, getTree: async () => (await read()).tree };
}

export interface Reply {
  text?: string;
  toolCalls?: [name: string, input: string][];
  /** An HTTP error in place of the reply. */
  status?: number;
  /** What a stream does after its text, in place of finishing. An unstreamed request gets no response. */
  interruption?: 'hang' | 'drop' | 'close' | 'error';
}

const RESPONSE = { id: 'chatcmpl-1', created: 1, model: 'gpt-5-2025-08-07' };
const USAGE = { prompt_tokens: 100, completion_tokens: 7, prompt_tokens_details: { cached_tokens: 40 } };

function sendReply(response: ServerResponse, body, { text, toolCalls, status, interruption }: Reply) {
  const sendJson = (value) =>
    response
      .writeHead(status ?? 200, { 'content-type': 'application/json', 'retry-after-ms': '1' })
      .end(JSON.stringify(value));
  if (status) return sendJson({ error: { message: text ?? 'Try later' } });
  if (body.input) {
    const data = body.input.map((_, index) => ({ index, embedding: [0.125, 0.25, 0.5] }));
    return sendJson({ data, usage: { prompt_tokens: 3 * data.length } });
  }
  const tool_calls = toolCalls?.map(([name, input], index) => ({
    index,
    id: `call_${index}`,
    type: 'function',
    function: { name, arguments: input },
  }));
  const finish_reason = toolCalls ? 'tool_calls' : 'stop';
  if (!body.stream) {
    const message = { role: 'assistant', content: text, tool_calls };
    return interruption ?? sendJson({ ...RESPONSE, usage: USAGE, choices: [{ index: 0, message, finish_reason }] });
  }
  const toEvent = (value) => `data: ${JSON.stringify(value)}\n\n`;
  const toDelta = (delta, fields?) => toEvent({ ...RESPONSE, choices: [{ index: 0, delta, ...fields }] });
  const deltas = tool_calls ? [{ tool_calls }] : text!.split(/(?<= )/).map((content) => ({ content }));
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  return response.write(deltas.map((delta) => toDelta(delta)).join(''), () => {
    if (interruption === 'drop') response.destroy();
    if (interruption === 'close') response.end();
    if (interruption === 'error') response.end(toEvent({ error: { message: 'The model crashed' } }));
    if (!interruption)
      response.end(toDelta({}, { finish_reason }) + toEvent({ ...RESPONSE, choices: [], usage: USAGE }));
  });
}

/** Starts a server of OpenAI's protocol. The nth request gets the nth reply, and `{}` answers an embedding request. */
export async function startProvider(...replies: Reply[]) {
  const requests: any[] = [];
  const server = createServer((request, response) => {
    void json(request).then((body) => sendReply(response, body, replies[requests.push(body) - 1]!));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const openai = createOpenAI({
    baseURL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    apiKey: 'test',
  });
  return { requests, model: openai.chat('gpt-5'), embeddingModel: openai.embedding('text-embedding-3-small') };
}

export const SEARCH_CALL: Reply = { toolCalls: [['search', '{"query":"order A7"}']] };
export const ANSWER: Reply = { text: 'It left on Monday.' };

/** Returns the options of a call that has one tool, `search`. */
export function createCallOptions(model, execute: (...args: any[]) => unknown = () => 'In transit', toolOptions = {}) {
  const inputSchema = z.object({ query: z.string() });
  return {
    model,
    instructions: 'Be brief.',
    prompt: 'Where is my parcel?',
    tools: { search: tool({ description: 'Searches orders', inputSchema, execute, ...toolOptions }) },
    stopWhen: stepCountIs(5),
    onError() {},
  } as any;
}

export const parseContent = (span, key) => JSON.parse(span.attributes[`gen_ai.${key}`]);
