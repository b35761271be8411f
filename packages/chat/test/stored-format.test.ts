// A chat as format 1 stores it: one completed turn, and one whose process died after its first batch.
import { says } from '@spanloom/testing';
import { getStoredSession } from '@spanloom/workflow/engine';
import { expect, test } from 'vitest';
import { formatMessages } from './support/client.ts';
import { createServer } from './support/server.ts';

const HEAD = { format: 1, runId: 'r1', lease: { id: 'l', expiresAt: 1 }, chunkCount: 4, tail: [] };

const RECORDS = new Map([
  ['question:r0', '{"runId":"r0","index":0,"question":{"id":"a","role":"user","parts":[{"type":"text","text":"Hi"}]}}'],
  [
    'reply:r0',
    '{"status":"completed","finalChunk":{"type":"finish"},"requests":[],"isInHistory":true,"chunks":[{"type":"start","messageId":"r0"},{"type":"start-step"},{"type":"text-start","id":"0"},{"type":"text-delta","id":"0","delta":"Hello"},{"type":"text-end","id":"0"},{"type":"finish-step"}]}',
  ],
  ['question:r1', '{"runId":"r1","index":1,"question":{"id":"b","role":"user","parts":[{"type":"text","text":"Go"}]}}'],
  ['reply:r1', '{"status":"running","chunks":[],"requests":[]}'],
  [
    'chunks:0',
    '[{"type":"start","messageId":"r1"},{"type":"start-step"},{"type":"text-start","id":"0"},{"type":"text-delta","id":"0","delta":"Once"}]',
  ],
]);

async function openStoredChat(head: object) {
  const { client, support, session } = createServer([says('Bye')], { memory: false });
  const attachment = getStoredSession(support, session).attachments.get('chat');
  await attachment.compareAndSet(undefined, { value: head, records: RECORDS });
  return client;
}

test('a chat of format 1 opens and continues', async () => {
  const client = await openStoredChat(HEAD);
  await client.reload();
  expect(formatMessages(client.messages)).toEqual(['user: Hi', 'assistant: Hello', 'user: Go', 'assistant: Once']);
  await client.sendMessage({ text: 'Thanks' });
  await client.expectInSync();
});

test('a chat of a newer format is refused', async () => {
  const response = await (await openStoredChat({ ...HEAD, format: 2 })).request('/chat-1/messages');
  expect([response.status, await response.text()]).toEqual([500, expect.stringMatching(/^unsupported_format: /)]);
});
