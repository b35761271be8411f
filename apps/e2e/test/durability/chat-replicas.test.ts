// Two server processes on one database, and the AI SDK's client over HTTP.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ChatClient, formatMessages } from '../../../../packages/chat/test/support/client.ts';
import { createTempDirectory } from '../support/workspace.ts';
import { createDatabaseAddress } from './databases.ts';
import { startReplicaProcess } from './replica-process.ts';

function createCluster(lease?: number) {
  const refundsPath = join(createTempDirectory({ 'refunds.log': '' }), 'refunds.log');
  const settings = { address: createDatabaseAddress(), refundsPath, lease };
  async function startServer() {
    const replica = await startReplicaProcess('chat-replica.mjs', settings);
    const origin = await replica.send('origin');
    return { ...replica, connect: () => new ChatClient({ origin }) };
  }
  return {
    startServers: () => Promise.all([startServer(), startServer()]),
    readRefunds: () => readFileSync(refundsPath, 'utf8'),
  };
}

/** Starts a reply on the first server, and follows it on the second. */
async function startFollowedStory(lease?: number) {
  const [owner, other] = await createCluster(lease).startServers();
  const [sender, follower] = [owner.connect(), other.connect()];
  const sending = sender.sendMessage({ text: 'Story' });
  await sender.waitForText('Once');
  const following = follower.reload();
  await follower.waitForText('Once');
  return { owner, sender, follower, ended: Promise.all([sending, following]) };
}

test('a reload in mid-stream on the other process shows the whole reply', async () => {
  const { owner, sender, follower, ended } = await startFollowedStory();
  await sender.stop();
  await owner.send('write', ' upon');
  await follower.waitForText('Once upon');
  await owner.send('write', ' a time');
  await owner.send('finish');
  await ended;
  expect(formatMessages(follower.messages)).toEqual(['user: Story', 'assistant: Once upon a time']);
  await follower.expectInSync();
});

test.for(['sender', 'follower'] as const)("stop works from the %s's process", async (name) => {
  const story = await startFollowedStory();
  const { sender, follower } = story;
  expect((await story[name].requestStop()).status).toBe(204);
  await story.ended;
  expect([sender.status, follower.status]).toEqual(['ready', 'ready']);
  await sender.expectInSync();
  await follower.sendMessage({ text: 'Recap' });
  expect(formatMessages(follower.messages).at(-1)).toBe('assistant: Story / Once / Recap');
});

test('a kill in mid-stream gives followers an error, and the chat continues', async () => {
  const { owner, follower, ended } = await startFollowedStory(2000);
  await owner.kill();
  await ended;
  expect(follower.error?.message).toMatch(/^interrupted: /);
  await follower.sendMessage({ text: 'Recap' });
  expect(formatMessages(follower.messages).at(-1)).toBe('assistant: Story / Once / Recap');
});

test('a kill during an open approval loses nothing, and approvals on two processes pay once', async () => {
  const { startServers, readRefunds } = createCluster();
  const servers = await startServers();
  const sender = servers[0].connect();
  await sender.sendMessage({ text: 'Refund' });
  for (const server of servers) await server.kill();

  const tabs = (await startServers()).map((server) => server.connect());
  for (const tab of tabs) {
    await tab.reload();
    expect(tab.messages).toEqual(sender.messages);
  }
  expect(readRefunds()).toBe('');
  await Promise.all(tabs.map((tab) => tab.answerApproval(true)));
  expect(readRefunds()).toBe('paid\n');
  for (const tab of tabs) {
    expect(formatMessages(tab.messages)[1]).toBe('assistant: [tool-refund output-available null] | Refunded');
    await tab.expectInSync();
  }
});
