import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export type Responder = (response: ServerResponse, body: any) => unknown;

/** Starts a mock provider on loopback that handles the nth request with the nth responder. */
export async function startProviderServer(...responders: Responder[]) {
  const requests: { body: any; time: number; headers: object; closed: Promise<unknown> }[] = [];
  const server = createServer((request, response) => {
    const closed = once(response, 'close');
    void json(request).then((body) => {
      const requestCount = requests.push({ body, time: performance.now(), headers: request.headers, closed });
      return responders[requestCount - 1]!(response, body);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { requests, baseURL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, apiKey: 'test' };
}

export const respondWithJson =
  (body: object, status = 200, headers = {}): Responder =>
  (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

/** Sends server-sent events, followed by `[DONE]`, a clean close without it, a dropped socket, or nothing. */
export const respondWithStream =
  (chunks: object[], termination: 'done' | 'close' | 'drop' | 'hang' = 'done'): Responder =>
  (response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join(''), () => {
      if (termination === 'drop') response.destroy();
      else if (termination !== 'hang') response.end(termination === 'done' ? 'data: [DONE]\n\n' : '');
    });
  };

// OpenAI's chat protocol.
const RESPONSE_FIELDS = { id: 'chatcmpl-1', created: 1, model: 'gpt-5-2025-08-07' };
export const USAGE = { prompt_tokens: 100, completion_tokens: 7 };
export const createDeltaChunk = (fields: object) => ({ ...RESPONSE_FIELDS, choices: [{ index: 0, delta: fields }] });
export const createFinishChunk = (reason: string) => ({
  ...RESPONSE_FIELDS,
  choices: [{ index: 0, delta: {}, finish_reason: reason }],
});
export const createUsageChunk = (usage: object = USAGE) => ({ ...RESPONSE_FIELDS, choices: [], usage });
export const createToolCall = (name: string, input: string, id: string | undefined, index = 0) => ({
  index,
  id,
  type: 'function',
  function: { name, arguments: input },
});
export const respondWithCompletion = (message: object, usage: object = USAGE) =>
  respondWithJson({
    ...RESPONSE_FIELDS,
    usage,
    choices: [
      {
        index: 0,
        message: { role: 'assistant', ...message },
        finish_reason: 'tool_calls' in message ? 'tool_calls' : 'stop',
      },
    ],
  });
export const respondWithStreamedToolCall = respondWithStream([
  createDeltaChunk({ tool_calls: [createToolCall('find_order', '{"id":"A7"}', 'call_1')] }),
  createFinishChunk('tool_calls'),
  createUsageChunk(),
]);
