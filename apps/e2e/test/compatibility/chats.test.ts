// Opens and continues the chats that each transcript format stored. See README.md.
import { describe, expect, test } from 'vitest';
import { ChatClient, formatMessages } from '../../../../packages/chat/test/support/client.ts';
import { formatPrompt } from '../../../../packages/chat/test/support/models.ts';
import { createTestStore, getBackend } from '../../../../packages/workflow/test/support/stores.ts';
import { createSupportChat, USER_ID } from './chat/support-chat.mjs';
import { CHAT_FORMATS, importEntries, readSample } from './samples.mjs';

describe.for(CHAT_FORMATS)('a chat in %s', (format) => {
  const samples = readSample(`chat/${format}.json`);

  /** Also asserts that the chat has the messages that the writing version returned. */
  async function openSample(name: string) {
    const store = createTestStore();
    await importEntries(getBackend(store), samples[name].entries);
    const { handler, model, ...rest } = createSupportChat(store);
    const client = new ChatClient({ send: handler, userId: USER_ID });
    await client.reload();
    expect(client.messages).toEqual(samples[name].messages);
    return { ...rest, store, handler, client, getLastPrompt: () => formatPrompt(model.calls.at(-1)!) };
  }

  test('keeps its completed, stopped and failed turns, and accepts an edit', async () => {
    const { client, getLastPrompt } = await openSample('ended');
    await client.sendMessage({ text: 'Bye', messageId: 'question-3' });
    expect(getLastPrompt()).toEqual([
      'user: Hello',
      'user: text/plain',
      'assistant: Done',
      'user: Hang',
      'assistant: Partial',
      'user: Bye',
    ]);
    expect(client.messages).toHaveLength(8);
    await client.expectInSync();
  });

  test('keeps its owner', async () => {
    const { handler } = await openSample('ended');
    const response = await new ChatClient({ send: handler, userId: 'eve' }).request('/chat-1/messages');
    expect(response.status).toBe(403);
  });

  test('accepts the verdict for its open approval', async () => {
    const { client, refunds } = await openSample('approval');
    await client.answerApproval(true);
    expect([refunds, formatMessages(client.messages)[1]]).toEqual([
      [80],
      'assistant: One moment | [tool-refund output-available "Paid 80"] | Done',
    ]);
    await client.expectInSync();
  });

  test('accepts the output of its open client tool', async () => {
    const { client, getLastPrompt } = await openSample('client-tool');
    await client.addToolOutput({ tool: 'locate', toolCallId: client.toolParts[0]!.toolCallId, output: 'Oslo' });
    await client.waitUntilIdle(1);
    expect(getLastPrompt().at(-1)).toBe('tool: text "Oslo"');
    await client.expectInSync();
  });

  test('shows the partial text of an interrupted reply, until sweep finishes it', async () => {
    const { client, support, store } = await openSample('interrupted');
    expect(formatMessages(client.messages)).toEqual(['user: Hang', 'assistant: Partial']);
    await support.sweep({ store });
    expect(formatMessages(await client.fetchMessages())).toEqual(['user: Hang', 'assistant: Done']);
  });
});
