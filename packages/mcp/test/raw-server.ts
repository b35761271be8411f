import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const createListedTool = (name) => ({ name, inputSchema: { type: 'object' } });

/**
 * Starts a Streamable HTTP server that does not use the SDK and records its requests. A handler returns `{ result }`,
 * `{ error }` or `{ status, body }`, or nothing to leave the response open.
 */
export async function startRawServer(handlers = {}) {
  const requests = [];
  let sessionCount = 0;
  const defaultHandlers = {
    initialize: () => ({
      result: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'raw', version: '1' } },
    }),
    'tools/list': () => ({ result: { tools: [createListedTool('work')] } }),
    'tools/call': () => ({ result: { content: [{ type: 'text', text: 'ok' }] } }),
  };

  async function handleRequest(request, response) {
    const { url, headers } = request;
    const { id, method, params } = request.method === 'POST' ? await json(request) : { method: request.method };
    const received = { id, method, params, url, headers };
    requests.push(received);
    if (id === undefined) return response.writeHead(method === 'GET' ? 405 : 202).end();
    const reply = await (handlers[method] ?? defaultHandlers[method])(received, response);
    if (reply?.status) return response.writeHead(reply.status, reply.headers).end(reply.body);
    if (!reply) return undefined;
    if (method === 'initialize') response.setHeader('mcp-session-id', `session-${++sessionCount}`);
    return response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
  }

  const server = createServer((request, response) => void handleRequest(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const { port } = server.address();
  const getRequests = (method) => requests.filter((request) => request.method === method);
  return { url: `http://127.0.0.1:${port}/mcp`, port, requests, getRequests, close };
}
