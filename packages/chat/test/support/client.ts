// The AI SDK's real client, without React.
import type { ChatMessage } from '@spanloom/chat';
import {
  AbstractChat,
  DefaultChatTransport,
  isToolUIPart,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  lastAssistantMessageIsCompleteWithToolCalls,
  validateUIMessages,
  type ChatInit,
  type UIMessage,
} from 'ai';
import { assert, expect } from 'vitest';

function waitUntil(isDone: () => boolean) {
  return expect.poll(isDone, { interval: 5 }).toBe(true);
}

function waitUntilContains(getText: () => string | undefined, expected: string) {
  return expect.poll(getText, { interval: 5 }).toContain(expected);
}

export interface ClientOptions extends Omit<ChatInit<ChatMessage>, 'transport'> {
  /** Default: `http://localhost`. */
  origin?: string;
  userId?: string;
  /** Sends a request. Default: `fetch`. */
  send?: (request: Request) => Promise<Response>;
}

export class ChatClient extends AbstractChat<ChatMessage> {
  /** The parsed bodies of the requests that the transport has posted. */
  readonly postedBodies: any[];
  readonly request: (path: string, init?: RequestInit) => Promise<Response>;

  constructor({ origin = 'http://localhost', userId = 'ada', send = fetch, messages = [], ...init }: ClientOptions) {
    const postedBodies: any[] = [];
    const request = (path, options = {} as any) =>
      send(new Request(`${origin}/api/chat${path}`, { ...options, headers: { 'x-user': userId, ...options.headers } }));
    const transport = new DefaultChatTransport<ChatMessage>({
      api: '',
      async fetch(path, options) {
        if (options?.body) postedBodies.push(JSON.parse(options.body as string));
        return await request(path, options);
      },
    });
    const state = {
      status: 'ready' as const,
      error: undefined,
      messages,
      pushMessage: (message) => void (state.messages = [...state.messages, structuredClone(message)]),
      popMessage: () => void (state.messages = state.messages.slice(0, -1)),
      replaceMessage: (index, message) => void (state.messages = state.messages.with(index, structuredClone(message))),
      snapshot: (value) => structuredClone(value),
    };
    const sendAutomaticallyWhen = (chat) =>
      lastAssistantMessageIsCompleteWithApprovalResponses(chat) || lastAssistantMessageIsCompleteWithToolCalls(chat);
    super({ id: 'chat-1', sendAutomaticallyWhen, ...init, transport, state });
    this.postedBodies = postedBodies;
    this.request = request;
  }

  get toolParts() {
    return this.lastMessage!.parts.filter(isToolUIPart);
  }

  post(body: unknown) {
    return this.request('', { method: 'POST', body: JSON.stringify(body) });
  }

  requestStop() {
    return this.request(`/${encodeURIComponent(this.id)}/stop`, { method: 'POST' });
  }

  /** Also asserts that the AI SDK accepts the messages. */
  async fetchMessages(): Promise<ChatMessage[]> {
    const response = await this.request(`/${encodeURIComponent(this.id)}/messages`);
    assert.equal(response.status, 200);
    const messages = (await response.json()) as ChatMessage[];
    if (messages.length > 0) await validateUIMessages({ messages });
    return messages;
  }

  /** Loads the messages and follows the reply in progress, as a page does when it opens. */
  async reload() {
    this.messages = await this.fetchMessages();
    await this.resumeStream();
  }

  /** Answers the first open approval, and waits for the request that the client then sends. */
  async answerApproval(approved: boolean, reason?: string) {
    const { id } = this.toolParts.find(({ state }) => state === 'approval-requested')!.approval!;
    const requestCount = this.postedBodies.length;
    await this.addToolApprovalResponse({ id, approved, reason });
    await this.waitUntilIdle(requestCount + 1);
  }

  async waitUntilIdle(requestCount: number) {
    const isIdle = () => this.postedBodies.length >= requestCount && ['ready', 'error'].includes(this.status);
    await waitUntil(isIdle);
  }

  async waitForText(text: string) {
    await waitUntilContains(() => formatMessages(this.messages).at(-1), text);
  }

  /** Asserts that a reload would show exactly what this client shows. */
  async expectInSync() {
    assert.deepEqual(await this.fetchMessages(), JSON.parse(JSON.stringify(this.messages)));
  }
}

/** Returns one line for each message, with its parts in order. */
export function formatMessages(messages: readonly UIMessage[]) {
  return messages.map(({ role, parts }) => `${role}: ${parts.flatMap(formatPart).join(' | ')}`.trim());
}

function formatPart(part: UIMessage['parts'][number]) {
  if (part.type === 'step-start') return [];
  if (part.type === 'text') return part.text;
  if (!isToolUIPart(part)) return `[${part.type}]`;
  return `[${[part.type, part.state, part.errorText ?? JSON.stringify(part.output)].filter(Boolean).join(' ')}]`;
}

/** Decodes the chunks of a UI message stream. */
export async function readChunks(response: Response) {
  return [...(await response.text()).matchAll(/^data: (\{.*)$/gm)].map(([, json]) => JSON.parse(json!));
}
