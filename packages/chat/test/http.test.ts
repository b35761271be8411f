import { tool } from '@spanloom/agent';
import { createChatHandler } from '@spanloom/chat';
import { calls, recordingSink, says } from '@spanloom/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { dumpStore } from '../../workflow/test/support/stores.ts';
import { formatMessages, readChunks, type ChatClient } from './support/client.ts';
import { ManualReply } from './support/models.ts';
import { createQuestion, createServer } from './support/server.ts';

const QUESTION = createQuestion('m', 'Hi');

async function getStatusOfEachRoute(client: ChatClient) {
  const responses = [
    await client.request('/chat-1/messages'),
    await client.request('/chat-1/stream'),
    await client.requestStop(),
    await client.post({ id: 'chat-1', message: { ...QUESTION, role: 'assistant' } }),
    await client.post({ id: 'chat-1', message: QUESTION }),
  ];
  return responses.map(({ status }) => status);
}

test.for([undefined, { userId: undefined }, { userId: '' }])('authorize returning %j answers 401', async (identity) => {
  const { client, store } = createServer([], {}, { authorize: () => identity });
  expect(await getStatusOfEachRoute(client)).toEqual([401, 401, 401, 401, 401]);
  expect(await dumpStore(store)).toBe('');
});

test("another user's chat answers 403, and is not changed", async () => {
  const { client, connect, store } = createServer([calls('refund', { amount: 1 })]);
  await client.sendMessage({ text: 'Refund' });
  const before = await dumpStore(store);
  expect(await getStatusOfEachRoute(connect({ userId: 'eve' }))).toEqual([403, 403, 403, 403, 403]);
  expect(await dumpStore(store)).toBe(before);
});

test.for(['ada', undefined])('a session that agent.run created for the user %s answers 403', async (userId) => {
  const { client, support, session } = createServer([says('Private')]);
  await support.run('Hi', { ...session, userId });
  expect(await getStatusOfEachRoute(client)).toEqual([403, 403, 403, 403, 403]);
});

test('an unknown chat has no messages and no reply, and reading it stores nothing', async () => {
  const { client, store } = createServer([]);
  expect(await client.fetchMessages()).toEqual([]);
  expect([(await client.request('/chat-1/stream')).status, (await client.requestStop()).status]).toEqual([204, 204]);
  expect(await dumpStore(store)).toBe('');
});

const withParts = (...parts) => ({ id: 'c', message: { ...QUESTION, parts } });

test.for([
  '{',
  null,
  { message: QUESTION },
  { id: 7, message: QUESTION },
  { id: 'c'.repeat(513), message: QUESTION },
  { id: 'c', messages: [] },
  { id: 'c', messages: 'Hi' },
  { id: 'c', message: { ...QUESTION, id: '' } },
  { id: 'c', message: { ...QUESTION, role: 'system' } },
  { id: 'c', message: { ...QUESTION, role: 'assistant' } },
  withParts(),
  withParts({ type: 'text', text: ' ' }),
  withParts({ type: 'text', text: 7 }),
  withParts({ type: 'file', mediaType: 'text/plain', url: 'javascript:void 0' }),
  withParts({ type: 'file', mediaType: 'text/plain', url: 'notes.txt' }),
  withParts({ type: 'file', mediaType: 'image/png', url: 'data:image/png' }),
  withParts({ type: 'file', mediaType: 'image/png', url: 'data:image/png;base64,<html>' }),
])('the malformed body %# answers 400, and stores nothing', async (body) => {
  const { client, store } = createServer([]);
  const response = await client.request('', { method: 'POST', body: body === '{' ? body : JSON.stringify(body) });
  expect([response.status, await response.text()]).toEqual([400, expect.stringMatching(/^invalid_request: /)]);
  expect(await dumpStore(store)).toBe('');
});

test('a body over maxBodyBytes answers 413, and an endless one is not read to its end', async () => {
  const body = JSON.stringify({ id: 'c', message: QUESTION });
  const { client } = createServer([says('Hi')], {}, { maxBodyBytes: body.length });
  const endless = new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(10)) });
  const post = async (init) => (await client.request('', { method: 'POST', duplex: 'half', ...init })).status;
  expect([await post({ body: `${body} ` }), await post({ body: endless }), await post({ body })]).toEqual([
    413, 413, 200,
  ]);
});

test('a post from another origin needs the JSON content type, which forces a CORS preflight', async () => {
  const { client } = createServer([says('Hi')]);
  const post = async (type) => {
    const headers = { 'sec-fetch-site': 'cross-site', 'content-type': type };
    return (await client.request('', { method: 'POST', headers, body: JSON.stringify({ id: 'c', message: QUESTION }) }))
      .status;
  };
  expect([await post('text/plain; x=application/json'), await post('application/json')]).toEqual([400, 200]);
});

test('routes are matched under basePath, by method', async () => {
  const { handler } = createServer([], {}, { basePath: '/v1/talk/' });
  const getStatus = async (path, method = 'GET') =>
    (await handler(new Request(`http://localhost${path}`, { method, headers: { 'x-user': 'ada' } }))).status;
  const paths = ['/v1/talk/c/messages?a=1', '/v1/talkc/messages', '/v1/talk/c/constructor', '/v1/talk/%E0/messages'];
  expect(await Promise.all(paths.map((path) => getStatus(path)))).toEqual([200, 404, 404, 400]);
  expect([await getStatus('/v1/talk/c/stop'), await getStatus('/v1/talk', 'PUT')]).toEqual([405, 405]);
});

test('the chat id is URL-decoded, and is the session id', async () => {
  const id = 'a/b c%é?';
  const { connect, support, session } = createServer([says('Hello')]);
  const client = connect({ id });
  await client.sendMessage({ text: 'Hi' });
  expect(formatMessages(await client.fetchMessages())).toEqual(['user: Hi', 'assistant: Hello']);
  expect(await support.getMessages({ ...session, sessionId: id })).toHaveLength(2);
});

test('the context and attributes of authorize reach the run, and each resume', async () => {
  const telemetry = recordingSink();
  let requestCount = 0;
  const authorize = () => ({ userId: 'ada', context: { number: ++requestCount }, attributes: { tenant: 'acme' } });
  const tools = { count: tool('count', { needsApproval: true, run: (_, ctx) => ctx.context }) };
  const { client } = createServer([calls('count'), says('OK')], { tools }, { authorize, telemetry });
  await client.sendMessage({ text: 'Hi' });
  await client.answerApproval(true);
  expect(client.toolParts[0]!.output).toEqual({ number: 2 });
  expect(new Set(telemetry.spans.map(({ attributes }) => attributes.tenant))).toEqual(new Set(['acme']));
});

test('an unexpected error answers 500, and neither the page nor the default log gets its text', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const authorize = () => Promise.reject(new Error('Password hunter2'));
  const response = await createServer([], {}, { authorize, onError: undefined }).client.request('/c/messages');
  expect([response.status, await response.text()]).toEqual([500, 'internal_error']);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('failed (internal_error)')]]);
});

test('waitUntil gets the end of a reply whose client has disconnected', async () => {
  const reply = new ManualReply('Hello');
  const work: Promise<void>[] = [];
  const { client } = createServer([reply], {}, { waitUntil: (promise) => work.push(promise) });
  await (await client.post({ id: client.id, message: QUESTION })).body!.cancel();
  reply.finish();
  await Promise.all(work);
  expect(formatMessages(await client.fetchMessages())).toEqual(['user: Hi', 'assistant: Hello']);
});

test('an idle stream gets keep-alive comments', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const reply = new ManualReply('Hello');
  const response = await createServer([reply]).client.post({ id: 'c', message: QUESTION });
  vi.advanceTimersByTime(15_000);
  reply.finish();
  expect(response.headers.get('x-vercel-ai-ui-message-stream')).toBe('v1');
  expect(await response.clone().text()).toMatch(/^: keep-alive\n\n[^]*data: \[DONE\]\n\n$/);
  expect((await readChunks(response)).at(-1)).toEqual({ type: 'finish', finishReason: 'stop' });
});

test.for([{ authorize: undefined }, { store: undefined }, { basePath: 'chat' }, { maxBodyBytes: 0 }, { path: '/' }])(
  'the option %o is rejected',
  (option) => {
    const { support, store } = createServer([]);
    const create = () => createChatHandler(support, { store, authorize: () => undefined, ...option } as never);
    expect(create).toThrow(expect.objectContaining({ code: 'invalid_option' }));
  },
);
