import { once } from 'node:events';
import { request } from 'node:http';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import { agent, tool, toolContent, ToolError } from '@spanloom/agent';
import { mcpServer } from '@spanloom/mcp';
import { recordingSink, says, scriptedModel } from '@spanloom/testing';
import { executor, workflow } from '@spanloom/workflow';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { connect } from './servers.ts';

const hello = tool('hello', { run: () => 'hi' });
const createSingleStepWorkflow = (id, handler, options) => {
  const step = executor('only', handler, options);
  return workflow(id, { start: step, output: step });
};

async function startServer(options, listenOptions) {
  const telemetry = recordingSink();
  const server = mcpServer({ name: 'ours', tools: [hello], telemetry, ...options });
  onTestFinished(server.close);
  return { ...server, telemetry, url: (await server.listen(listenOptions)).url };
}

/** Sends `tools/call` with a plain HTTP client. */
async function postToolCall(url, params, headers = {}, id = 1) {
  const accept = 'application/json, text/event-stream';
  const httpRequest = request(url, {
    method: 'POST',
    headers: { accept, 'content-type': 'application/json', ...headers },
  });
  const [response] = await once(
    httpRequest.end(JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params })),
    'response',
  );
  return { status: response.statusCode, body: (await response.toArray()).join('') };
}

describe("the caller's trace", () => {
  const [A, B, SPAN] = ['a'.repeat(32), 'b'.repeat(32), 'c'.repeat(16)];
  const createTraceContext = (traceId) => ({ traceparent: `00-${traceId}-${SPAN}-01` });

  test.each([
    ['_meta before headers', createTraceContext(A), createTraceContext(B), A],
    ['headers without _meta', undefined, createTraceContext(B), B],
    ['headers when _meta is malformed', { traceparent: 'nonsense' }, createTraceContext(B), B],
    ['a later version', { traceparent: `01-${A}-${SPAN}-01-more` }, {}, A],
  ])('is read from %s', async (_, _meta, headers, traceId) => {
    const { url, telemetry } = await startServer();
    await postToolCall(url, { name: 'hello', _meta }, headers);
    expect(telemetry.spans).toMatchObject([{ name: 'tools/call hello', kind: 'server', traceId, parentSpanId: SPAN }]);
  });

  test.each([`00-${'0'.repeat(32)}-${SPAN}-01`, `ff-${A}-${SPAN}-01`, `00-${A}-${SPAN}-01-more`, 7])(
    'is not taken from %s',
    async (traceparent) => {
      const { url, telemetry } = await startServer();
      expect((await postToolCall(url, { name: 'hello', _meta: { traceparent } })).body).toContain('"hi"');
      expect(telemetry.spans).toMatchObject([{ parentSpanId: undefined }]);
    },
  );
});

test("a client's tool name and request id do not become a span name or an attribute", async () => {
  const { url, telemetry } = await startServer();
  const { body } = await postToolCall(url, { name: 'ann@example.com' }, {}, 'ann@example.com');

  expect(body).toContain('-32602');
  expect(telemetry.spans).toMatchObject([
    {
      name: 'tools/call unknown',
      failure: undefined,
      attributes: { 'rpc.status_code': '-32602' },
      content: { 'spanloom.tool.requested_name': 'ann@example.com' },
    },
  ]);
  expect(JSON.stringify(telemetry.spans[0].attributes)).not.toContain('ann@');
});

test('listen rejects unknown hosts, origins and paths', async () => {
  const { url } = await startServer({}, { allowedHosts: ['mcp.example'] });
  const getStatus = async (headers, targetUrl = url) =>
    (await postToolCall(targetUrl, { name: 'hello' }, headers)).status;

  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  expect(await getStatus({ host: 'other.example' })).toBe(403);
  expect(await getStatus({ origin: 'https://other.example' })).toBe(403);
  expect(await getStatus({ host: 'mcp.example' })).toBe(200);
  expect(await getStatus({}, `${url}/more`)).toBe(404);
  await expect(startServer({}, { port: Number(new URL(url).port) })).rejects.toMatchObject({
    code: 'mcp_listen_failed',
  });
});

test("fetch serves an application's route, and context can reject a caller", async () => {
  const run = vi.fn((_, ctx) => ctx.context.user);
  const server = mcpServer({
    name: 'ours',
    tools: [tool('whoami', { run })],
    context({ headers }) {
      if (headers.get('authorization') !== 'Bearer good') throw new ToolError('Sign in first.');
      return { user: 'ann' };
    },
  });
  onTestFinished(server.close);
  const fetch = (url, init) => server.fetch(new Request(url, init));
  const connectWithToken = (token) =>
    connect({ url: 'http://localhost/any', fetch, headers: { authorization: `Bearer ${token}` } });

  await expect((await connectWithToken('bad')).callTool('whoami')).rejects.toThrow('Sign in first.');
  expect(run).not.toHaveBeenCalled();
  expect((await (await connectWithToken('good')).callTool('whoami')).content).toEqual([{ type: 'text', text: 'ann' }]);
});

test('the client connects to a server that supports only the revision without a handshake', async () => {
  const handler = createMcpHandler(
    () => {
      const server = new Server({ name: 'new', version: '1' }, { capabilities: { tools: {} } });
      server.setRequestHandler('tools/list', () => ({ tools: [{ name: 'fresh', inputSchema: { type: 'object' } }] }));
      return server;
    },
    { legacy: 'reject' },
  );
  const { tools } = await connect({
    url: 'http://localhost/mcp',
    fetch: (url, init) => handler.fetch(new Request(url, init)),
  });
  expect(tools.map(({ name }) => name)).toEqual(['fresh']);
});

test('a tool that needs approval does not run', async () => {
  const run = vi.fn();
  const { url, telemetry } = await startServer({ tools: [tool('pay', { needsApproval: true, run })] });

  await expect((await connect({ url })).callTool('pay')).rejects.toThrow('needs an approval');
  expect(run).not.toHaveBeenCalled();
  expect(telemetry.faults()).toEqual([]);
});

test('calls to a served agent share no history, and each has the budget', async () => {
  const model = scriptedModel(() => says('hi'));
  const { url } = await startServer({ tools: [agent('greeter', { model })], budget: { tokens: 20 } });
  const { callTool } = await connect({ url });
  for (const task of ['one', 'two', 'three']) await callTool('greeter', { task });
  expect(model.calls.map(({ prompt }) => prompt.length)).toEqual([1, 1, 1]);
});

test('a workflow receives a non-object value as { input }, validated once', async () => {
  const double = createSingleStepWorkflow('double', (n) => n * 2, { input: z.string().transform(Number) });
  const { tools, callTool } = await connect({ url: (await startServer({ tools: [double] })).url });

  expect(tools[0].inputSchema).toMatchObject({ type: 'object', properties: { input: { type: 'string' } } });
  expect((await callTool('double', { input: '21' })).content).toEqual([{ type: 'text', text: '42' }]);
  await expect(callTool('double', { input: 21 })).rejects.toThrow('expected string');
});

test("a served workflow's custom events are not sent to the client", async () => {
  const emitter = createSingleStepWorkflow('chatty', (_, ctx) => (ctx.emit('private note'), 'ok'), {
    input: z.object({}),
  });
  const { url } = await startServer({ tools: [emitter] });
  const { body } = await postToolCall(url, { name: 'chatty', _meta: { progressToken: 1 } });
  expect(body).toContain('"ok"');
  expect(body).not.toContain('private');
});

test('images and files become content blocks', async () => {
  const bytes = new Uint8Array([1, 2, 3]);
  const parts = [
    { type: 'image', image: bytes, mediaType: 'image/png' },
    { type: 'file', data: bytes, mediaType: 'application/pdf', filename: 'a b.pdf' },
    { type: 'file', data: new URL('https://example.com/c.pdf'), mediaType: 'application/pdf' },
  ];
  const { url } = await startServer({ tools: [tool('files', { run: () => toolContent(parts) })] });

  expect((await (await connect({ url })).callTool('files')).content).toEqual([
    { type: 'image', mimeType: 'image/png', data: 'AQID' },
    { type: 'resource', resource: { uri: 'attachment:a%20b.pdf', mimeType: 'application/pdf', blob: 'AQID' } },
    { type: 'resource_link', uri: 'https://example.com/c.pdf', name: 'file', mimeType: 'application/pdf' },
  ]);
});

test('close aborts the pending calls, and ends their spans', async () => {
  const started = Promise.withResolvers();
  const wait = tool('wait', {
    run: (_, { signal }) => (started.resolve(), once(signal, 'abort').then(() => signal.throwIfAborted())),
  });
  const { url, telemetry, close, listen: listenAgain } = await startServer({ tools: [wait] });
  const call = (await connect({ url })).callTool('wait').catch((error) => error.code);
  await started.promise;
  await close();

  expect(telemetry.spans).toMatchObject([
    { ends: 1, failure: undefined, attributes: { 'spanloom.outcome': 'cancelled' } },
  ]);
  expect(await call).toMatch(/tool_error|mcp_connection_lost/);
  await expect(listenAgain()).rejects.toMatchObject({ code: 'mcp_closed' });
});

test.each([
  [{ tools: [] }, '"name"'],
  [{ name: 'a' }, 'an array of tools, agents and workflows'],
  [{ name: 'a', tools: [() => {}] }, 'an array of tools, agents and workflows'],
  [{ name: 'a', tools: [hello, hello] }, 'two tools named "hello"'],
  [{ name: 'a', tools: [createSingleStepWorkflow('loose', String)] }, 'expected an input schema on its first executor'],
  [{ name: 'a', tools: [], store: {} }, 'Unknown option "store"'],
])('rejects invalid options (%#)', (options, message) => {
  expect(() => mcpServer(options)).toThrow(message);
});
