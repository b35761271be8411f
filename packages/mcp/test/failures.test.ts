import { once } from 'node:events';
import { createServer } from 'node:http';
import { inspect } from 'node:util';
import { startCollector } from '@spanloom/collector';
import { mcpTools } from '@spanloom/mcp';
import { createTelemetry, otlp } from '@spanloom/node';
import { recordingSink } from '@spanloom/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startRawServer } from './raw-server.ts';
import { callToolsViaAgent, connect } from './servers.ts';

const OK = { result: { content: [{ type: 'text', text: 'ok' }] } };

async function startHttpServer(listener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/mcp`;
}

test.each([
  ['an invalid params error', { error: { code: -32602, message: 'path is required' } }, '-32602', /path is required/],
  [
    'an internal error',
    { error: { code: -32603, message: 'pg: bad password' } },
    '-32603',
    /^The tool failed with -32603\.$/,
  ],
  ['an HTTP error', { status: 503, body: 'pg: bad password' }, '503', /responded with HTTP 503\. Check its log\.$/],
  [
    'a web page',
    { status: 200, headers: { 'content-type': 'text/html' }, body: '<html>' },
    'mcp_failed',
    /supports MCP/,
  ],
  [
    'a stream without the response',
    { status: 200, headers: { 'content-type': 'text/event-stream' } },
    'mcp_connection_lost',
    /closed the connection/,
  ],
])('a server that responds with %s', async (_, reply, errorType, expectedText) => {
  const server = await startRawServer({ 'tools/call': () => reply });
  const telemetry = recordingSink();
  const outputs = await callToolsViaAgent((await connect({ url: server.url })).tools, [['work']], { telemetry });

  expect(outputs).toEqual([{ type: 'error-text', value: expect.stringMatching(expectedText) }]);
  const [{ attributes }] = telemetry.named('tools/call');
  expect([attributes['error.type'], attributes['rpc.status_code']]).toEqual([errorType, reply.error && errorType]);
  expect(server.getRequests('tools/call')).toHaveLength(1);
});

test('a request without a response times out, and is cancelled on the server', async () => {
  const received = Promise.withResolvers();
  const server = await startRawServer({ 'tools/call': () => received.resolve() });
  const { callTool } = await connect({ url: server.url, timeout: 20_000 });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const call = callTool('work');
  await received.promise;
  vi.advanceTimersByTime(20_000).useRealTimers();

  await expect(call).rejects.toMatchObject({ code: 'timeout' });
  const [{ id }] = server.getRequests('tools/call');
  await vi.waitFor(
    () => expect(server.getRequests('notifications/cancelled')).toMatchObject([{ params: { requestId: id } }]),
    10_000,
  );
});

test.each(['http', 'sse'])('connecting over %s to an unresponsive server times out', async (transport) => {
  const url = await startHttpServer(() => {});
  await expect(mcpTools({ url, transport, timeout: 50 })).rejects.toMatchObject({ code: 'timeout' });
});

test('an abort rejects with its reason, which is not sent to the server', async () => {
  const controller = new AbortController();
  const reason = new Error('private reason');
  const server = await startRawServer({ 'tools/call': () => controller.abort(reason) });
  const telemetry = recordingSink();
  const { callTool } = await connect({ url: server.url });

  await expect(callTool('work', {}, { signal: controller.signal, telemetry })).rejects.toBe(reason);
  await vi.waitUntil(() => server.getRequests('notifications/cancelled').length > 0, 10_000);
  expect(JSON.stringify(server.requests)).not.toContain('private');
  expect(telemetry.spans).toMatchObject([
    { ends: 1, failure: undefined, attributes: { 'spanloom.outcome': 'cancelled' } },
  ]);
});

test.each([{ status: 404 }, { status: 400, body: 'Bad Request: No valid session ID provided' }])(
  'calls in an expired session ($status) are resent in one new session',
  async (rejection) => {
    const server = await startRawServer({
      'tools/call': ({ headers }) => (headers['mcp-session-id'] === 'session-1' ? rejection : OK),
    });
    const telemetry = recordingSink();
    const outputs = await callToolsViaAgent(
      (await connect({ url: server.url })).tools,
      [['work'], ['work'], ['work']],
      {
        telemetry,
      },
    );

    expect(outputs.map(({ value }) => value)).toEqual(['ok', 'ok', 'ok']);
    expect(server.getRequests('initialize')).toHaveLength(2);
    expect(telemetry.named('tools/call').map(({ attributes }) => attributes['mcp.session.id'])).toEqual(
      Array(3).fill('session-2'),
    );
  },
);

test('retry repeats a call inside its one span', async () => {
  const replies = [{ status: 503 }, OK];
  const { url } = await startRawServer({ 'tools/call': () => replies.shift() });
  const { tools } = await connect({ url, retry: { attempts: 2, delay: 0, when: (error) => error.code === '503' } });
  const telemetry = recordingSink();

  expect(await callToolsViaAgent(tools, [['work']], { telemetry })).toEqual([{ type: 'text', value: 'ok' }]);
  expect(telemetry.named('tools/call')).toMatchObject([{ failure: undefined, events: [{ name: 'retry' }] }]);
});

describe('a credential in the URL or the headers', () => {
  const SECRETS = /sk-in-query|hunter2|svc-user|in-path|tok-in-header/;
  const addCredentials = (url) => `${url.replace('//', '//svc-user:hunter2%40pass@')}/in-path?key=sk-in-query`;
  const headers = { 'x-api-key': 'tok-in-header' };
  const serialize = (value) => inspect(value, { depth: null, showHidden: true, getters: true }) + JSON.stringify(value);

  test('reaches the server, and telemetry has only the host and port, even with full content', async () => {
    const replies = [
      () => OK,
      ({ url }) => ({ status: 500, body: `Cannot POST ${url}` }),
      ({ url }) => ({ status: 307, headers: { location: `http://localhost:${server.port}${url}` } }),
      (received) => ({ error: { code: -32602, message: `Bad ${received.url} for ${received.headers['x-api-key']}` } }),
      () => server.close(),
    ];
    const server = await startRawServer({ 'tools/call': (received) => replies.shift()(received) });
    const collector = await startCollector();
    onTestFinished(() => collector.close());
    const telemetry = createTelemetry({ content: 'full', to: [otlp({ url: collector.url })] });
    const mcp = await connect({ url: addCredentials(server.url), headers, telemetry });
    const outputs = [];
    for (let turn = 0; turn < 6; turn++)
      outputs.push(...(await callToolsViaAgent(mcp.tools, [['work']], { telemetry })));
    await telemetry.shutdown();

    expect(server.requests[0]).toMatchObject({
      url: '/mcp/in-path?key=sk-in-query',
      headers: { ...headers, authorization: `Basic ${btoa('svc-user:hunter2@pass')}` },
    });
    const spans = collector.spans().filter(({ name }) => name === 'tools/call work');
    expect(spans.map(({ attributes }) => attributes['error.type'])).toEqual([
      undefined,
      '500',
      '307',
      '-32602',
      'mcp_connection_lost',
      'mcp_unreachable',
    ]);
    expect(spans[5].attributes).toMatchObject({ 'server.address': '127.0.0.1', 'server.port': server.port });
    expect(collector.rawBytes().toString('latin1')).not.toMatch(SECRETS);
    expect(serialize([outputs, mcp])).not.toMatch(SECRETS);
  });

  test.each([
    ['http', 401],
    ['sse', 401],
    ['http', 404],
    ['sse', 404],
  ])('is not in the error when %s responds with %i', async (transport, status) => {
    const url = await startHttpServer((request, response) => response.writeHead(status).end(`No ${request.url}`));
    const error = await mcpTools({ url: addCredentials(url), transport, headers }).catch((thrown) => thrown);

    expect(error).toMatchObject({ code: String(status), message: expect.stringContaining(new URL(url).host) });
    expect(serialize(error)).not.toMatch(SECRETS);
  });

  test.each(['http', 'sse'])('is not in the error when nothing listens for %s', async (transport) => {
    const server = await startRawServer();
    server.close();
    const error = await mcpTools({ url: addCredentials(server.url), transport }).catch((thrown) => thrown);

    expect(error).toMatchObject({ code: 'mcp_unreachable', message: expect.stringContaining('ECONNREFUSED') });
    expect(serialize(error)).not.toMatch(SECRETS);
  });

  test.each([
    { url: 'http://svc-user:hunter2@[bad/?key=sk-in-query' },
    { url: 'http://127.0.0.1', headers: { authorization: 'tok-in-header\nmore' } },
  ])('is not in the error for a malformed option', async (options) => {
    const error = await mcpTools(options).catch((thrown) => thrown);
    expect(error.code).toBe('invalid_option');
    expect(serialize(error)).not.toMatch(SECRETS);
  });
});
