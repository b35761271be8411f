import { agent, node, parallel, strategy, tool, ToolError } from '@spanloom/agent';
import { calls, recordingSink, says, scriptedModel } from '@spanloom/testing';
import { safeToShow } from '@spanloom/workflow';
import { APICallError } from 'ai';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { formatMessages, readChunks } from './support/client.ts';
import { createModel, ManualReply } from './support/models.ts';
import { createQuestion, createServer } from './support/server.ts';

async function getReplyParts(...args: Parameters<typeof createServer>) {
  const { client } = createServer(...args);
  await client.sendMessage({ text: 'Hi' });
  expect([client.error, client.postedBodies.length]).toEqual([undefined, 1]);
  await client.expectInSync();
  return client.lastMessage!.parts.filter(({ type }) => type !== 'step-start');
}

test('reasoning, text, sources and files arrive in order', async () => {
  const parts = [
    { type: 'reasoning', text: 'Let me think' },
    { type: 'text', text: 'A chart' },
    { type: 'source', sourceType: 'url', id: 's1', url: 'https://example.com/', title: 'Example' },
    { type: 'source', sourceType: 'document', id: 's2', mediaType: 'application/pdf', title: 'Terms' },
    { type: 'file', mediaType: 'image/png', data: { type: 'data', data: 'AAAA' } },
    { type: 'text', text: 'Above' },
  ] as const;
  expect(await getReplyParts([{ parts }])).toMatchObject([
    { type: 'reasoning', text: 'Let me think', state: 'done' },
    { type: 'text', text: 'A chart', state: 'done' },
    { type: 'source-url', url: 'https://example.com/', title: 'Example' },
    { type: 'source-document', title: 'Terms' },
    { type: 'file', url: 'data:image/png;base64,AAAA' },
    { type: 'text', text: 'Above' },
  ]);
});

test("a tool's input is shown as it streams", async () => {
  const reply = new ManualReply().send(
    { type: 'tool-input-start', id: 'c', toolName: 'refund' },
    { type: 'tool-input-delta', id: 'c', delta: '{"amount":8' },
  );
  const { client } = createServer([reply]);
  const sending = client.sendMessage({ text: 'Refund' });
  await expect.poll(() => client.toolParts).toMatchObject([{ state: 'input-streaming', input: { amount: 8 } }]);
  reply.send({ type: 'tool-call', toolCallId: 'c', toolName: 'refund', input: '{"amount":80}' }).finish('tool-calls');
  await sending;
  expect(client.toolParts).toMatchObject([{ state: 'approval-requested', input: { amount: 80 } }]);
});

test("a provider's own tool is marked as such", async () => {
  const call = { toolCallId: 'p', toolName: 'web_search', providerExecuted: true } as const;
  const parts = [
    { type: 'tool-call', ...call, input: '{}' },
    { type: 'tool-result', ...call, result: ['a page'] },
  ] as const;
  expect(await getReplyParts([[{ parts }, says('Found')]])).toMatchObject([
    { type: 'tool-web_search', providerExecuted: true, output: ['a page'] },
    { text: 'Found' },
  ]);
});

test('emitted values become data parts, and the values of a generator are preliminary outputs', async () => {
  const circular: Record<string, unknown> = {};
  circular.self = circular;
  const index = tool('index', {
    async *run(_, ctx) {
      for (const value of [{ count: 1n }, circular, { type: 'data-toast', data: 'Hi', transient: true }])
        ctx.emit(value);
      for (const data of [50, 100]) ctx.emit({ type: 'data-percent', id: 'bar', data });
      yield 'Half';
      yield 'All';
    },
  });
  const { client, errors } = createServer([calls('index'), says('Done')], { tools: { index } });
  const chunks = await readChunks(await client.post({ id: client.id, message: createQuestion('m', 'Go') }));
  expect(chunks).toContainEqual({ type: 'data-toast', data: 'Hi', transient: true });
  expect(chunks).toContainEqual(expect.objectContaining({ output: 'Half', preliminary: true }));
  expect((await client.fetchMessages())[1]!.parts.slice(1, -2)).toEqual([
    { type: 'tool-index', toolCallId: 'call_1', state: 'output-available', input: {}, output: 'All' },
    { type: 'data-custom', data: { count: '1' } },
    { type: 'data-percent', id: 'bar', data: 100 },
  ]);
  expect(errors).toEqual([expect.any(TypeError)]);
});

test.for([
  [new Error('Row 7 of secrets'), 'Error'],
  [new ToolError('Only for the model'), 'tool_error'],
  [safeToShow(new RangeError('Too many')), 'RangeError: Too many'],
] as const)("the tool's error %s is shown as %s", async ([thrown, errorText]) => {
  const tools = { fail: tool('fail', { run: () => Promise.reject(thrown) }) };
  const [part] = await getReplyParts([calls('fail'), says('Sorry')], { tools });
  expect(part).toMatchObject({ state: 'output-error', errorText });
});

test("concurrent sub-agents each have a progress part, and their text is not the agent's", async () => {
  const replies = [new ManualReply('Reading'), new ManualReply('Counting')];
  const helper = agent('helper', { model: createModel(replies) });
  const script = [[calls('helper', { task: 'a' }), calls('helper', { task: 'b' })], says('Done')];
  const { client } = createServer(script, { tools: { helper: helper.asTool() } });
  const sending = client.sendMessage({ text: 'Go' });
  const getProgress = () =>
    client.lastMessage!.parts.flatMap((part) => (part.type === 'data-subagent' ? part.data : []));
  await expect.poll(getProgress).toEqual([
    { toolCallId: 'call_1', text: 'Reading', tools: [] },
    { toolCallId: 'call_2', text: 'Counting', tools: [] },
  ]);
  for (const reply of replies) reply.finish();
  await sending;
  expect(client.lastMessage!.parts.filter(({ type }) => type === 'text')).toMatchObject([{ text: 'Done' }]);
});

test("the size of a sub-agent's progress is linear in its text, and the last update is complete", async () => {
  const text = 'word '.repeat(5000).trim();
  const helper = agent('helper', { model: scriptedModel([says(text)]) });
  const { client } = createServer([calls('helper', { task: 'a' }), says('OK')], { tools: { helper: helper.asTool() } });
  const chunks = await readChunks(await client.post({ id: client.id, message: createQuestion('m', 'Go') }));
  const updates = chunks.filter(({ type }) => type === 'data-subagent').map(({ data }) => data.text);
  expect(updates.at(-1)).toBe(text);
  expect(updates.join('').length).toBeLessThan(13 * text.length);
});

test('the target of a handoff writes the rest of the message', async () => {
  const billing = agent('billing', { model: scriptedModel([says('Billing here')]) });
  expect(await getReplyParts([calls('transfer_to_billing')], { handoffs: [billing] })).toMatchObject([
    { type: 'tool-transfer_to_billing' },
    { type: 'data-handoff', data: { to: 'billing' } },
    { text: 'Billing here' },
  ]);
});

test('a retry replaces what the failed model call had streamed', async () => {
  const error = new APICallError({ message: 'Overloaded', url: '', requestBodyValues: {}, statusCode: 529 });
  const failed = new ManualReply().send({ type: 'reasoning-delta', id: 'r', delta: 'Hm' }, { type: 'error', error });
  const parts = await getReplyParts([failed.finish('error'), says('Hello')], { retry: { attempts: 2, delay: 0 } });
  expect(parts).toMatchObject([{ text: 'Hello' }]);
});

test('parallel branches stream into separate parts', async () => {
  const replies = [new ManualReply('For'), new ManualReply('Against')];
  const createBranch = (id: string) => node(id, async (text: string, ctx) => (await ctx.ask(text)).text);
  const debate = parallel('debate', { pro: createBranch('pro'), contra: createBranch('contra') });
  const { client } = createServer(replies, { strategy: strategy('plan', { start: debate, output: debate }) });
  const sending = client.sendMessage({ text: 'Tea?' });
  await client.waitForText('For | Against');
  for (const reply of replies) reply.sendText(' tea').finish();
  await sending;
  expect(formatMessages(client.messages)[1]).toBe('assistant: For tea | Against tea | [data-output]');
  await client.expectInSync();
});

test('a reply that moderation blocks reaches neither the page nor the transcript', async () => {
  const moderation = ({ stage }) => ({ flagged: stage === 'output' });
  const { client } = createServer([says('Forbidden')], { moderation });
  await client.sendMessage({ text: 'Hi' });
  expect(client.error?.message).toMatch(/^moderation_blocked/);
  expect(JSON.stringify([client.messages, await client.fetchMessages()])).not.toContain('Forbidden');
});

test("a provider's own approval is answered like any other", async () => {
  const call = { toolCallId: 'p', toolName: 'mcp.send', providerExecuted: true } as const;
  const request = { type: 'tool-approval-request', approvalId: 'a', toolCallId: 'p' } as const;
  const { client } = createServer([
    { parts: [{ type: 'tool-call', ...call, input: '{}' }, request] },
    [{ parts: [{ type: 'tool-result', ...call, result: 'Sent' }] }, says('Done')],
  ]);
  await client.sendMessage({ text: 'Send it' });
  await client.answerApproval(true);
  expect(formatMessages(client.messages)[1]).toBe('assistant: [tool-mcp.send output-available "Sent"] | Done');
  await client.expectInSync();
});

test('an output that no model streamed is shown, and a structured one is a data part', async () => {
  const shout = node('shout', (text: string) => text.toUpperCase());
  const shouting = strategy('shouting', { start: shout, output: shout });
  expect(await getReplyParts([], { strategy: shouting })).toMatchObject([{ text: 'HI' }]);
  const parts = await getReplyParts([says('{"score":3}')], { output: z.object({ score: z.number() }) });
  expect(parts.at(-1)).toEqual({ type: 'data-output', data: { score: 3 } });
});

test("a message's metadata names its run and its span, after an approval or a failure too", async () => {
  const telemetry = recordingSink();
  const { client } = createServer([calls('refund', { amount: 1 }), says('Done'), new Error('Down')], {}, { telemetry });
  await client.sendMessage({ text: 'a' });
  await client.answerApproval(true);
  await client.sendMessage({ text: 'b' });
  const [first, resumed, failed] = telemetry.spans.filter(({ operation }) => operation === 'invoke_agent');
  const getIds = (span) => ({ runId: span.attributes['spanloom.run.id'], traceId: span.traceId, spanId: span.spanId });
  expect(client.messages[1]!.metadata).toEqual(getIds(first));
  expect(client.messages[3]!.metadata).toMatchObject(getIds(failed));
  expect(resumed!.attributes['spanloom.request.answered_by']).toBe('ada');
  expect(formatMessages(client.messages)).toHaveLength(4);
});
