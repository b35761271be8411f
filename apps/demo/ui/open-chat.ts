import { Chat } from '@ai-sdk/react';
import type { ChatMessage } from '@spanloom/chat';
import { DefaultChatTransport, lastAssistantMessageIsCompleteWithApprovalResponses } from 'ai';

const getUrl = (chatId: string, route: string): string => `/api/chat/${encodeURIComponent(chatId)}/${route}`;

/** Loads a chat's messages, and follows its reply if one is in progress. */
export async function openChat(id: string): Promise<Chat<ChatMessage>> {
  const chat = new Chat<ChatMessage>({
    id,
    messages: await fetchMessages(id),
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
    transport: new DefaultChatTransport({
      // The server has the history, so only one message is posted.
      prepareSendMessagesRequest: ({ messages, messageId }) => ({
        body: { id, message: messages.find((message) => message.id === messageId) ?? messages.at(-1) },
      }),
    }),
  });
  if (chat.lastMessage?.role === 'user') followReply(chat).catch(reportError);
  return chat;
}

/** Aborts the run. The `stop` of `useChat` would only close the connection. */
export async function stopReply(chatId: string): Promise<void> {
  await fetch(getUrl(chatId, 'stop'), { method: 'POST' });
}

async function followReply(chat: Chat<ChatMessage>): Promise<void> {
  await chat.resumeStream();
  // The reply may have ended since the messages were loaded.
  if (chat.lastMessage?.role === 'user') chat.messages = await fetchMessages(chat.id);
}

async function fetchMessages(chatId: string): Promise<ChatMessage[]> {
  const response = await fetch(getUrl(chatId, 'messages'));
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as ChatMessage[];
}
