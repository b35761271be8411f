import { tool } from '@spanloom/agent';
import { calls, says } from '@spanloom/testing';
import { SpanloomError } from '@spanloom/workflow';
import { expect, test } from 'vitest';
import { createTestStore, dumpStore, getBackend, overrideBackend } from '../../../workflow/test/support/stores.ts';
import { formatMessages } from '../support/client.ts';
import { ManualReply } from '../support/models.ts';
import { createServer } from '../support/server.ts';

/** Returns a view of `store` with a short lease. After `crash`, it can write nothing. */
function createCrashingStore(store) {
  let hasCrashed = false;
  const write = async (change) => {
    if (hasCrashed) throw new SpanloomError('store_closed', 'The process has crashed');
    return await getBackend(store).write(change);
  };
  return { options: { store: overrideBackend(store, { write }), lease: 1000 }, crash: () => void (hasCrashed = true) };
}

test('a disconnect does not stop the run, and a reload on another replica shows the whole reply', async () => {
  const reply = new ManualReply('Once');
  const { client, createReplica, store } = createServer([reply]);
  void client.sendMessage({ text: 'A story' });
  await client.waitForText('Once');
  await client.stop();

  const reloaded = createReplica().client;
  expect(formatMessages(await reloaded.fetchMessages())).toEqual(['user: A story']);
  const reloading = reloaded.reload();
  await reloaded.waitForText('Once');
  // The long chunk does not fit the head, so the follower reads the records.
  const words = [' upon', ` ${'a'.repeat(10_000)}`, ' time'];
  for (const word of words) {
    reply.sendText(word);
    await reloaded.waitForText(word);
  }
  reply.sendText('.').finish();
  await reloading;
  expect(formatMessages(reloaded.messages)).toEqual(['user: A story', `assistant: Once${words.join('')}.`]);
  await reloaded.expectInSync();
  expect((await reloaded.request('/chat-1/stream')).status).toBe(204);
  expect(await dumpStore(store)).not.toContain('chunks:');
});

test('a reload after a pause replays the earlier parts, without calling a client tool again', async () => {
  const reply = new ManualReply('In Oslo');
  const { client, connect, store } = createServer([[says('Checking'), calls('locate')], reply]);
  await client.sendMessage({ text: 'Where?' });
  await client.addToolOutput({ tool: 'locate', toolCallId: 'call_1', output: { city: 'Oslo' } });
  await client.waitForText('In Oslo');
  await expect.poll(() => dumpStore(store)).toContain('In Oslo');

  const toolCalls: unknown[] = [];
  const reloaded = connect({ onToolCall: (call) => void toolCalls.push(call) });
  const reloading = reloaded.reload();
  await reloaded.waitForText('In Oslo');
  reply.finish();
  await reloading;
  expect(toolCalls).toEqual([]);
  await reloaded.expectInSync();
});

test('followers get an error when the lease lapses, and the chat continues', async () => {
  const { client, createReplica, store, getLastPrompt } = createServer([new ManualReply('Once'), says('Hello')]);
  const { options, crash } = createCrashingStore(store);
  const owner = createReplica(options).client;
  void owner.sendMessage({ text: 'a' });
  await owner.waitForText('Once');
  const reloading = client.reload();
  await client.waitForText('Once');
  crash();
  await reloading;
  expect(client.error?.message).toMatch(/^interrupted: /);
  await client.expectInSync();

  await client.sendMessage({ text: 'b' });
  expect(getLastPrompt()).toEqual(['user: a', 'assistant: Once', 'user: b']);
});

test('sweep finishes an interrupted reply, whose text replaces the partial one', async () => {
  const { client, createReplica, store, support } = createServer([new ManualReply('Onc'), says('Once upon a time')]);
  const { options, crash } = createCrashingStore(store);
  const owner = createReplica(options).client;
  void owner.sendMessage({ text: 'a' });
  await expect.poll(() => dumpStore(store)).toContain('Onc');
  crash();
  await expect.poll(async () => (await support.sweep({ store })).length).toBe(1);
  await client.reload();
  expect(formatMessages(client.messages)).toEqual(['user: a', 'assistant: Once upon a time']);
  expect(client.lastMessage!.metadata).not.toHaveProperty('error');
});

test('a verdict that is sent again finishes a payment that a crash interrupted, with the same key', async () => {
  const keys: string[] = [];
  const pay = tool('pay', {
    needsApproval: true,
    run: (_, { idempotencyKey }) => (keys.push(idempotencyKey) === 1 ? new Promise(() => {}) : 'Paid'),
  });
  const { client, createReplica, store } = createServer([calls('pay'), says('Done')], { tools: { pay } });
  await client.sendMessage({ text: 'Pay' });
  const { options, crash } = createCrashingStore(store);
  const owner = createReplica(options).client;
  await owner.reload();
  await owner.addToolApprovalResponse({ id: owner.toolParts[0]!.approval!.id, approved: true });
  await expect.poll(() => keys).toHaveLength(1);
  crash();
  await expect.poll(async () => (await client.request('/chat-1/stream')).status).toBe(204);

  await client.answerApproval(true);
  expect(formatMessages(client.messages)[1]).toBe('assistant: [tool-pay output-available "Paid"] | Done');
  expect(keys).toEqual([keys[0], keys[0]]);
  await client.expectInSync();
});

test('stop ends a reply whose owner has died, so that sweep does not resume it', async () => {
  const { client, createReplica, store } = createServer([new ManualReply('Once')]);
  const { options, crash } = createCrashingStore(store);
  void createReplica(options).client.sendMessage({ text: 'a' });
  await expect.poll(() => dumpStore(store)).toContain('Once');
  crash();
  await client.requestStop();
  const messages = await client.fetchMessages();
  expect([formatMessages(messages)[1], messages[1]!.metadata!.isStopped]).toEqual(['assistant: Once', true]);
  expect(await store.list()).toMatchObject([{ status: 'cancelled' }]);
});

test('a write that is committed but reported as failed loses and repeats no chunk', async () => {
  const store = createTestStore();
  let failureCount = 0;
  async function write(change) {
    const isWritten = await getBackend(store).write(change);
    const isBatch = [...change.records].some(([key, value]) => key.startsWith('chunks:') && value);
    if (isBatch && isWritten && ++failureCount <= 2) throw new Error('Connection reset');
    return isWritten;
  }
  const reply = new ManualReply('a');
  const { client, connect, errors } = createServer([reply], {}, { store: overrideBackend(store, { write }) });
  const sending = client.sendMessage({ text: 'Go' });
  await client.waitForText('assistant: a');
  const follower = connect();
  const reloading = follower.reload();
  for (const word of [' b', ' c', ' d']) {
    reply.sendText(word);
    await follower.waitForText(word);
  }
  reply.finish();
  await Promise.all([sending, reloading]);
  expect(formatMessages(follower.messages)[1]).toBe('assistant: a b c d');
  expect(errors[0]).toMatchObject({ message: 'Connection reset' });
  expect(await dumpStore(store)).not.toContain('chunks:');
});
