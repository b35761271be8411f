import { agent, tool } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { lastAssistantMessageIsCompleteWithApprovalResponses, lastAssistantMessageIsCompleteWithToolCalls } from 'ai';
import { expect, test } from 'vitest';
import { formatMessages, readChunks } from '../support/client.ts';
import { ManualReply } from '../support/models.ts';
import { createServer } from '../support/server.ts';

const REFUND = calls('refund', { amount: 80 });
const PAID = 'assistant: [tool-refund output-available "Paid 80"] | Done';

test('an approval survives a reload, and approving runs the tool in the same message', async () => {
  const { client, createReplica, refunds } = createServer([REFUND, says('Done')]);
  await client.sendMessage({ text: 'Refund' });
  expect(client.toolParts).toMatchObject([{ state: 'approval-requested', input: { amount: 80 } }]);
  await client.expectInSync();
  expect([(await client.requestStop()).status, (await client.request('/chat-1/stream')).status]).toEqual([204, 204]);
  expect(refunds).toEqual([]);

  const reloaded = createReplica().client;
  await reloaded.reload();
  await reloaded.answerApproval(true);
  expect([formatMessages(reloaded.messages), refunds]).toEqual([['user: Refund', PAID], [80]]);
  await reloaded.expectInSync();
});

test('a refused tool does not run, and the model gets the reason', async () => {
  const { client, refunds, getLastPrompt } = createServer([REFUND, says('Sorry')]);
  await client.sendMessage({ text: 'Refund' });
  await client.answerApproval(false, 'Too much');
  expect(formatMessages(client.messages)[1]).toBe('assistant: [tool-refund output-denied] | Sorry');
  expect([refunds, getLastPrompt().at(-1)]).toEqual([[], 'tool: execution-denied The call was not approved: Too much']);
  await client.expectInSync();
});

test("a client cannot alter an approval's input, or give a server tool's output", async () => {
  const { client, refunds } = createServer([REFUND, says('Done')]);
  await client.sendMessage({ text: 'Refund' });
  const [part] = client.toolParts;
  const postPart = async (changes) =>
    readChunks(
      await client.post({ id: client.id, message: { ...client.lastMessage, parts: [{ ...part, ...changes }] } }),
    );
  const approval = { id: part!.approval!.id, approved: true, input: { amount: 9000 } };
  await postPart({ state: 'output-available', output: 'Paid 9000', approval });
  await client.expectInSync();

  await postPart({ state: 'approval-responded', input: { amount: 9000 }, approval });
  expect(refunds).toEqual([80]);
  expect(JSON.stringify(await client.fetchMessages())).not.toContain('9000');
});

test('a repeated or contrary verdict has no effect, and brings its page up to date', async () => {
  const { client, connect, refunds, model } = createServer([[says('Sure'), REFUND], says('Done')]);
  await client.sendMessage({ text: 'Refund' });
  const tabs = [connect(), connect()];
  for (const tab of tabs) await tab.reload();
  await client.answerApproval(true);
  for (const [index, tab] of tabs.entries()) {
    await tab.answerApproval(index === 0);
    await tab.expectInSync();
  }
  expect([refunds, model.calls.length]).toEqual([[80], 2]);
});

test('two tabs that approve at once pay once, and both show the rest of the reply', async () => {
  const reply = new ManualReply('Do');
  const { client, createReplica, refunds } = createServer([REFUND, reply]);
  await client.sendMessage({ text: 'Refund' });
  const tabs = [client, createReplica().client];
  await tabs[1]!.reload();
  const answering = Promise.all(tabs.map((tab) => tab.answerApproval(true)));
  for (const tab of tabs) await tab.waitForText('Do');
  reply.sendText('ne').finish();
  await answering;
  expect([refunds, ...tabs.map((tab) => formatMessages(tab.messages)[1])]).toEqual([[80], PAID, PAID]);
});

test('parallel approvals can be answered one at a time', async () => {
  const { client, refunds } = createServer([[REFUND, calls('refund', { amount: 5 })], says('Done')]);
  await client.sendMessage({ text: 'Refund' });
  await client.addToolApprovalResponse({ id: client.toolParts[1]!.approval!.id, approved: true });
  await client.sendMessage();
  expect(client.toolParts.map(({ state }) => state)).toEqual(['approval-requested', 'output-available']);
  await client.answerApproval(false);
  expect([refunds, client.toolParts[0]!.state]).toEqual([[5], 'output-denied']);
  await client.expectInSync();
});

test('a verdict that arrives while another approved tool runs is applied when the run pauses again', async () => {
  const shipping = Promise.withResolvers<string>();
  const ship = tool('ship', { needsApproval: true, run: () => shipping.promise });
  const { client, refunds } = createServer([[calls('ship'), REFUND], says('Done')], { tools: { ship } });
  await client.sendMessage({ text: 'Ship and refund' });
  const responses: Response[] = [];
  for (const part of client.toolParts) {
    const parts = [{ ...part, state: 'approval-responded', approval: { ...part.approval, approved: true } }];
    responses.push(await client.post({ id: client.id, message: { ...client.lastMessage, parts } }));
  }
  shipping.resolve('Shipped');
  await Promise.all(responses.map(readChunks));
  expect([formatMessages(await client.fetchMessages())[1], refunds]).toEqual([
    'assistant: [tool-ship output-available "Shipped"] | [tool-refund output-available "Paid 80"] | Done',
    [80],
  ]);
});

test('after an empty reply to a tool result, the client does not post the message again', async () => {
  const tools = { clock: tool('clock', { run: () => '12:00' }) };
  const client = createServer([calls('clock'), { parts: [] }], { tools }).connect({
    sendAutomaticallyWhen: () => false,
  });
  await client.sendMessage({ text: 'Time?' });
  expect([client.toolParts[0]!.state, lastAssistantMessageIsCompleteWithToolCalls(client)]).toEqual([
    'output-available',
    false,
  ]);
  await client.expectInSync();
});

test.for([
  [{ output: { city: 'Oslo' } }, 'json {"city":"Oslo"}'],
  [{ state: 'output-error', errorText: 'No GPS' }, 'error-text "No GPS"'],
] as const)('the result %j of a client tool reaches the model', async ([result, expected]) => {
  const { connect, getLastPrompt } = createServer([calls('locate'), says('OK')]);
  const client = connect({
    onToolCall: ({ toolCall }) => void client.addToolOutput({ tool: 'locate', ...toolCall, ...result } as never),
  });
  await client.sendMessage({ text: 'Where am I?' });
  await client.waitUntilIdle(2);
  expect(getLastPrompt().at(-1)).toBe(`tool: ${expected}`);
  await client.expectInSync();
});

test('a client tool may answer with undefined, which becomes null', async () => {
  const { client, getLastPrompt } = createServer([calls('scroll'), says('OK')], {
    tools: { scroll: tool('scroll', {}) },
  });
  await client.sendMessage({ text: 'Scroll down' });
  await client.addToolOutput({ tool: 'scroll', toolCallId: client.toolParts[0]!.toolCallId, output: undefined });
  await client.waitUntilIdle(2);
  expect([client.error, getLastPrompt().at(-1)]).toEqual([undefined, 'tool: json null']);
  await client.expectInSync();
});

test('an output that fails the schema of a client tool can be corrected', async () => {
  const { client, model } = createServer([calls('locate'), says('OK')]);
  await client.sendMessage({ text: 'Where am I?' });
  const { toolCallId } = client.toolParts[0]!;
  await client.addToolOutput({ tool: 'locate', toolCallId, output: { city: 1 } });
  await client.waitUntilIdle(2);
  expect([client.error?.message, model.calls.length]).toEqual(['invalid_answer', 1]);
  expect(formatMessages(await client.fetchMessages())[1]).toBe('assistant: [tool-locate input-available]');

  await client.addToolOutput({ tool: 'locate', toolCallId, output: { city: 'Oslo' } });
  await client.waitUntilIdle(3);
  await client.waitForText('OK');
  await client.expectInSync();
});

test('a new message refuses open approvals and fails open client tools', async () => {
  const { client, connect, store, refunds, getLastPrompt } = createServer([[REFUND, calls('locate')], says('OK')]);
  await client.sendMessage({ text: 'Refund' });
  const staleTab = connect({ sendAutomaticallyWhen: () => false });
  await staleTab.reload();
  await client.sendMessage({ text: 'Never mind' });
  expect(getLastPrompt().slice(3)).toEqual([
    expect.stringMatching(/^tool: execution-denied/),
    expect.stringMatching(/^tool: error-text/),
    'user: Never mind',
  ]);

  await staleTab.addToolApprovalResponse({ id: staleTab.toolParts[0]!.approval!.id, approved: true });
  await staleTab.sendMessage();
  const expected = 'assistant: [tool-refund output-denied] | [tool-locate output-error interrupted]';
  expect(formatMessages(staleTab.messages)[1]).toBe(expected);
  expect(formatMessages(await client.fetchMessages()).slice(1)).toEqual([
    expected,
    'user: Never mind',
    'assistant: OK',
  ]);
  expect([refunds, await store.requests()]).toEqual([[], []]);
});

test('approving in an earlier message runs nothing, and shows that it was refused', async () => {
  const { client, refunds } = createServer([REFUND, says('OK')]);
  await client.sendMessage({ text: 'Refund' });
  const { id } = client.toolParts[0]!.approval!;
  await client.sendMessage({ text: 'Never mind' });
  await client.addToolApprovalResponse({ id, approved: true });
  await client.sendMessage();
  expect([refunds, formatMessages(client.messages)[1]]).toEqual([[], 'assistant: [tool-refund output-denied]']);
  await client.expectInSync();
});

test('regenerate asks for a new approval, and the old one cannot be used', async () => {
  const { client, refunds, getLastPrompt } = createServer([REFUND, says('Done'), REFUND, REFUND]);
  await client.sendMessage({ text: 'Refund' });
  await client.answerApproval(true);
  const oldVerdict = client.postedBodies[1];
  for (let count = 0; count < 2; count++) await client.regenerate();
  expect((await client.post(oldVerdict)).status).toBe(400);
  expect([refunds, getLastPrompt(), client.toolParts[0]!.state]).toEqual([
    [80],
    ['user: Refund'],
    'approval-requested',
  ]);
  await client.expectInSync();
});

test("a sub-agent's approval has its own part, which the page answers like any other", async () => {
  const wire = tool('wire', { needsApproval: true, run: () => 'Wired' });
  const billing = agent('billing', { model: scriptedModel([calls('wire'), says('Sent')]), tools: [wire] });
  const script = [calls('billing', { task: 'Pay' }), says('Done')];
  const { client } = createServer(script, { tools: { billing: billing.asTool() } });
  await client.sendMessage({ text: 'Pay' });
  await client.answerApproval(true);
  expect(formatMessages(client.messages)[1]).toBe(
    'assistant: [tool-billing output-available "Sent"] | [data-subagent] | [tool-wire output-available "Wired"] | Done',
  );
  expect(client.lastMessage!.parts[2]).toMatchObject({ data: { text: 'Sent', tools: ['wire'] } });
  await client.expectInSync();
});

test("a tool's own request is not shown, and the messages catch up when the application answers it", async () => {
  const escalate = tool('escalate', { run: (_, ctx) => ctx.request('manager', { note: 'Internal' }) });
  const script = [calls('escalate'), calls('escalate'), says('Granted'), says('Bye')];
  const { client, support, store } = createServer(script, { tools: { escalate } });
  await client.sendMessage({ text: 'Help' });
  expect(JSON.stringify(client.messages)).not.toContain('Internal');
  for (const answer of ['Maybe', 'Yes']) {
    const [{ runId, id }] = await store.requests();
    await support.resume(runId, { [id]: answer }, { store });
  }
  await client.reload();
  expect(formatMessages(client.messages)[1]).toBe(
    'assistant: [tool-escalate output-available "Maybe"] | [tool-escalate output-available "Yes"] | Granted',
  );
  await client.sendMessage({ text: 'Thanks' });
  await client.expectInSync();
});

test('an approved tool that then waits for the application is not posted again', async () => {
  const escalate = tool('escalate', { needsApproval: true, run: (_, ctx) => ctx.request('manager', {}) });
  const { client } = createServer([calls('escalate')], { tools: { escalate } });
  await client.sendMessage({ text: 'Help' });
  await client.answerApproval(true);
  expect(lastAssistantMessageIsCompleteWithApprovalResponses(client)).toBe(false);
  await client.expectInSync();
});

test('an approval that the application answers or cancels is closed on the page', async () => {
  const { client, support, store } = createServer([REFUND, says('Done'), REFUND]);
  await client.sendMessage({ text: 'Refund' });
  const [{ runId, id }] = await store.requests();
  await support.resume(runId, { [id]: { approved: true } }, { store });
  await store.prune({ before: new Date(Date.now() + 1000) });
  await client.sendMessage({ text: 'Again' });
  await store.cancel(client.lastMessage!.metadata!.runId!);
  const expected = ['user: Refund', PAID, 'user: Again', 'assistant: [tool-refund output-denied]'];
  expect(formatMessages(await client.fetchMessages())).toEqual(expected);
});
