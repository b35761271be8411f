import { expect, onTestFinished, test, vi } from 'vitest';
import { createListedTool, startRawServer } from './raw-server.ts';
import { callToolsViaAgent, connect } from './servers.ts';

const outputSchema = { type: 'object', properties: { id: { type: 'number' } }, required: ['id'] };
const content = [{ type: 'text', text: 'Ticket created' }];
const listTools =
  (...tools) =>
  () => ({ result: { tools } });
const RAN_OUTPUT = { type: 'text', value: expect.stringMatching(/^Ticket created\nThe tool ran/) };

function captureWarnings() {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  return warn;
}

test.each([undefined, { id: 'one' }, [1], null])(
  'a result whose structured value is %j is not a failure for a model',
  async (structuredContent) => {
    const server = await startRawServer({
      'tools/list': listTools({ ...createListedTool('work'), outputSchema }),
      'tools/call': () => ({ result: { content, structuredContent } }),
    });
    const { tools, callTool } = await connect({ url: server.url, retry: { attempts: 3, delay: 1 } });
    expect(await callToolsViaAgent(tools, [['work']])).toEqual([RAN_OUTPUT]);
    expect(server.getRequests('tools/call')).toHaveLength(1);
    await expect(callTool('work')).rejects.toMatchObject({ code: 'mcp_invalid_output', cause: { content } });
  },
);

test.each([
  [[...content, { type: 'video' }], 'Ticket created\n[malformed content, not shown]'],
  [[{ type: 'image', data: '%', mimeType: 'image/png' }], '[malformed content, not shown]'],
  [null, ''],
])('a result with the content %j is not a failure for a model', async (blocks, expected) => {
  const server = await startRawServer({ 'tools/call': () => ({ result: { content: blocks } }) });
  const { tools } = await connect({ url: server.url });
  expect(await callToolsViaAgent(tools, [['work']])).toEqual([{ type: 'text', value: expected }]);
});

test('an outputSchema that does not compile is not checked', async () => {
  const server = await startRawServer({
    'tools/list': listTools({ ...createListedTool('work'), outputSchema: { type: 'object', $ref: '#/missing' } }),
    'tools/call': () => ({ result: { content: [], structuredContent: { id: 1 } } }),
  });
  expect(await callToolsViaAgent((await connect({ url: server.url })).tools, [['work']])).toEqual([
    { type: 'json', value: { id: 1 } },
  ]);
});

test.each([
  [{ name: 'broken' }, /"broken".*inputSchema is malformed/],
  [{ name: 'broken', inputSchema: { type: 'string' } }, /"broken".*inputSchema\.type is malformed/],
  [{ ...createListedTool('broken'), description: 1 }, /"broken".*description is malformed/],
  [{ name: 'broken', inputSchema: { type: 'object', anyOf: [null] } }, /"broken".*inputSchema is malformed/],
  [null, /\(unnamed\)/],
  [{ ...createListedTool('broken'), execution: { taskSupport: 'required' } }, /"broken".*needs task support/],
])('the tool %j is left out with a warning, and the others load', async (definition, expected) => {
  const warn = captureWarnings();
  const optionalTask = { ...createListedTool('last'), execution: { taskSupport: 'optional' } };
  const server = await startRawServer({ 'tools/list': listTools(createListedTool('first'), definition, optionalTask) });
  const { tools } = await connect({ url: server.url, needsApproval: definition ? ['broken'] : [] });
  expect(tools.map(({ name }) => name)).toEqual(['first', 'last']);
  expect(warn.mock.calls).toEqual([[expect.stringMatching(expected)]]);
});

test.each([
  [undefined, 3_600_000],
  [150_000, 150_000],
])('with maxTimeout %s, a call that reports progress for ever times out after %i ms', async (maxTimeout, expected) => {
  const received = Promise.withResolvers();
  const server = await startRawServer({
    'tools/call'({ params }, response) {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      const message = {
        jsonrpc: '2.0',
        method: 'notifications/progress',
        params: { progressToken: params._meta.progressToken, progress: 1 },
      };
      received.resolve(() => response.write(`data: ${JSON.stringify(message)}\n\n`));
    },
  });
  const { tools } = await connect({ url: server.url, maxTimeout });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  let progress = Promise.withResolvers();
  const call = tools[0].run({}, { emit: () => progress.resolve() }).catch((error) => error);
  const sendProgress = await received.promise;
  for (let elapsed = 0; elapsed < expected; elapsed += 50_000) {
    progress = Promise.withResolvers();
    sendProgress();
    await progress.promise;
    vi.advanceTimersByTime(50_000);
  }
  vi.useRealTimers();
  expect(await call).toMatchObject({ code: 'timeout', message: expect.stringContaining(`${expected} ms`) });
});

test('after a session expires, the tools are listed again and a result is checked against the new list', async () => {
  const isFirstSession = ({ headers }) => headers['mcp-session-id'] === 'session-1';
  const server = await startRawServer({
    'tools/list': (request) =>
      (isFirstSession(request)
        ? listTools(createListedTool('work'))
        : listTools({ ...createListedTool('work'), outputSchema }, createListedTool('new')))(),
    'tools/call': (request) => (isFirstSession(request) ? { status: 404 } : { result: { content } }),
  });
  const connection = await connect({ url: server.url });
  expect(await callToolsViaAgent(connection.tools, [['work']])).toEqual([RAN_OUTPUT]);
  expect(connection.tools.map(({ name }) => name)).toEqual(['work', 'new']);
});

test('a model receives the message and the URL of a URL elicitation', async () => {
  const elicitations = [
    { mode: 'url', elicitationId: '1', message: 'Connect your calendar', url: 'https://example.com/connect?id=1' },
  ];
  const server = await startRawServer({
    'tools/call': () => ({ error: { code: -32042, message: 'Authorization required', data: { elicitations } } }),
  });
  expect(await callToolsViaAgent((await connect({ url: server.url })).tools, [['work']])).toEqual([
    {
      type: 'error-text',
      value: expect.stringMatching(
        /^Authorization required\n.*\nConnect your calendar: https:\/\/example.com\/connect\?id=1$/,
      ),
    },
  ]);
});
