import { mcpTools } from '@spanloom/mcp';
import { recordingSink } from '@spanloom/testing';
import { memoryStore } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { createListedTool, startRawServer } from './raw-server.ts';
import { callToolsViaAgent, createCallingAgent, connect } from './servers.ts';

const createListHandler = (...names) => ({ 'tools/list': () => ({ result: { tools: names.map(createListedTool) } }) });
const toTextBlock = (value) => ({ type: 'text', text: value });
const getToolNames = ({ tools }) => tools.map(({ name }) => name);

describe('requests', () => {
  test('carry the trace context in _meta and in headers, and no other data of the run', async () => {
    const server = await startRawServer();
    const { tools } = await connect({ url: server.url });
    const recorded = recordingSink();
    const telemetry = {
      start(spec) {
        const span = recorded.start(spec);
        return { ...span, ref: { ...span.ref, traceState: 'vendor=7' } };
      },
    };
    await callToolsViaAgent(tools, [['work'], ['work']], {
      telemetry,
      sessionId: 'private-s',
      userId: 'private-u',
      attributes: { plan: 'private-p' },
    });

    for (const { traceId, spanId, attributes } of recorded.named('tools/call work')) {
      const { params, headers } = server
        .getRequests('tools/call')
        .find(({ id }) => String(id) === attributes['jsonrpc.request.id']);
      const context = { traceparent: `00-${traceId}-${spanId}-01`, tracestate: 'vendor=7' };
      expect(params._meta).toEqual({ ...context, progressToken: expect.any(Number) });
      expect(headers).toMatchObject(context);
      expect(attributes).toMatchObject({ 'mcp.protocol.version': '2025-06-18', 'mcp.session.id': 'session-1' });
    }
    expect(server.getRequests('tools/call')).toHaveLength(2);
    expect(JSON.stringify(server.requests)).not.toMatch(/private-|baggage/);
  });

  test.each([
    ['off', undefined],
    ['broken', { start: () => JSON.parse('{') }],
  ])('with telemetry %s, calls work and carry no trace context', async (_, telemetry) => {
    vi.spyOn(console, 'warn').mockImplementation(() => {});
    const server = await startRawServer();
    const { tools, callTool } = await connect({ url: server.url, telemetry });

    expect(await callToolsViaAgent(tools, [['work']], { telemetry })).toEqual([{ type: 'text', value: 'ok' }]);
    expect((await callTool('work')).content).toEqual([toTextBlock('ok')]);
    expect(JSON.stringify(server.requests)).not.toContain('traceparent');
    vi.restoreAllMocks();
  });

  test('an argument named traceparent does not become a header', async () => {
    const server = await startRawServer();
    await (await connect({ url: server.url })).callTool('work', { traceparent: 'made up' });
    expect(server.getRequests('tools/call')[0].headers).not.toHaveProperty('traceparent');
  });

  test('close ends the session', async () => {
    const server = await startRawServer();
    await (await mcpTools({ url: server.url })).close();
    expect(server.getRequests('DELETE')).toMatchObject([{ headers: { 'mcp-session-id': 'session-1' } }]);
  });
});

describe('tools/list', () => {
  test('is read to its last page', async () => {
    const { url } = await startRawServer({
      'tools/list'({ params }) {
        const page = Number(params?.cursor ?? 0);
        return {
          result: { tools: [createListedTool(`t${page}`)], nextCursor: page < 99 ? String(page + 1) : undefined },
        };
      },
    });
    expect(getToolNames(await connect({ url }))).toHaveLength(100);
    expect(getToolNames(await connect({ url, allow: ['t99', 't0'] }))).toEqual(['t0', 't99']);
  });

  test.each(['allow', 'needsApproval'])('an unknown tool name in %s is rejected', async (option) => {
    const server = await startRawServer(createListHandler('read', 'write'));
    await expect(mcpTools({ url: server.url, [option]: ['wirte'] })).rejects.toThrow(
      'no tool "wirte". Available tools: read, write.',
    );
    expect(server.getRequests('DELETE')).toHaveLength(1);
  });

  test('a model receives names that providers accept, while the request and the span keep the original', async () => {
    const long = 'x'.repeat(70);
    const server = await startRawServer(createListHandler('files.read', 'files_read', `${long}a`, `${long}b`));
    const mcp = await connect({ url: server.url, prefix: 'fs_' });
    const telemetry = recordingSink();
    await callToolsViaAgent(mcp.tools, [['fs_files_read_2']], { telemetry });

    expect(getToolNames(mcp)).toEqual([
      'fs_files_read_2',
      'fs_files_read',
      `fs_${'x'.repeat(61)}`,
      `fs_${'x'.repeat(59)}_2`,
    ]);
    expect(mcp.tools[0].inputSchema).toEqual({ type: 'object', properties: {} });
    expect(server.getRequests('tools/call')[0].params.name).toBe('files.read');
    expect(telemetry.named('tools/call files.read')[0].attributes['gen_ai.tool.name']).toBe('files.read');
  });

  test.each([
    ['an array', ['write']],
    ['a function', (name, input) => name === 'write' && input.path === 'a'],
  ])('needsApproval as %s defers a call until it is approved', async (_, needsApproval) => {
    const server = await startRawServer(createListHandler('read', 'write'));
    const { tools } = await connect({ url: server.url, needsApproval });
    const { run, resume } = createCallingAgent(tools, ['read'], ['write', { path: 'a' }]);
    const getCalledNames = () => server.getRequests('tools/call').map(({ params }) => params.name);
    const store = memoryStore();
    const { runId, requests } = await run('go', { store });

    expect(requests).toMatchObject([{ payload: { tool: 'write', input: { path: 'a' } } }]);
    expect(getCalledNames()).toEqual(['read']);
    await resume(runId, { [requests[0].id]: { approved: true } }, { store });
    expect(getCalledNames()).toEqual(['read', 'write']);
  });
});

test.each([
  ['several text blocks', { content: [toTextBlock('a'), toTextBlock('b')] }, { type: 'text', value: 'a\nb' }],
  [
    'structured content and its text copy',
    { content: [toTextBlock('{ "n": 1 }')], structuredContent: { n: 1 } },
    { type: 'json', value: { n: 1 } },
  ],
  [
    'structured content and other text',
    { content: [toTextBlock('Stale.')], structuredContent: { n: 1 } },
    { type: 'text', value: 'Stale.\n{"n":1}' },
  ],
  [
    'an embedded text',
    { content: [{ type: 'resource', resource: { uri: 'a:b', text: 'inside' } }] },
    { type: 'text', value: 'inside' },
  ],
  [
    'a text as bytes',
    { content: [{ type: 'resource', resource: { uri: 'a:b', mimeType: 'text/csv', blob: btoa('a,b') } }] },
    { type: 'text', value: 'a,b' },
  ],
  [
    'a link',
    { content: [{ type: 'resource_link', uri: 'a:b', name: 'b' }] },
    { type: 'text', value: expect.stringContaining('"uri":"a:b"') },
  ],
  [
    'a media type that providers reject',
    { content: [{ type: 'audio', mimeType: 'audio/wav', data: btoa('abc') }] },
    { type: 'text', value: '[audio/wav, 3 bytes, not shown]' },
  ],
  [
    'an error without a message',
    { content: [], isError: true },
    { type: 'error-text', value: 'The tool failed without an error message.' },
  ],
])('converts %s for the model', async (_, result, output) => {
  const { url } = await startRawServer({ 'tools/call': () => ({ result }) });
  expect(await callToolsViaAgent((await connect({ url })).tools, [['work']])).toEqual([output]);
});

test.each([
  [undefined, 'either { command, args } or { url }'],
  [{ command: 'a', url: 'http://127.0.0.1' }, 'either { command, args } or { url }'],
  [{ command: 'a', alow: [] }, 'Unknown option "alow"'],
  [{ command: 'a', headers: {} }, 'Unknown option "headers"'],
  [{ command: 'a', args: 'b c' }, 'Invalid option "args" for "mcpTools": expected an array of strings'],
  [{ command: 'a', allow: 'read' }, 'Invalid option "allow" for "mcpTools": expected an array of strings'],
  [{ command: 'a', timeout: 0 }, 'milliseconds'],
  [{ url: 'localhost:3000' }, 'an http or https URL'],
  [{ url: 'http://127.0.0.1', transport: 'ws' }, `one of 'http', 'sse'`],
])('rejects the options %j', async (options, message) => {
  await expect(mcpTools(options)).rejects.toMatchObject({
    code: 'invalid_option',
    message: expect.stringContaining(message),
  });
});
