import { agent, tool, type AgentOptions } from '@spanloom/agent';
import { createChatHandler, type ChatHandlerOptions } from '@spanloom/chat';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { createTestStore } from '../../../workflow/test/support/stores.ts';
import { ChatClient, type ClientOptions } from './client.ts';
import { createModel, formatPrompt, type Script } from './models.ts';

/** Serves an agent that has a `refund` tool, which needs approval, and the client tool `locate`. */
export function createServer(
  script: Script,
  { tools = {}, ...agentOptions }: Partial<Omit<AgentOptions, 'tools'>> & { tools?: object } = {},
  handlerOptions: Partial<ChatHandlerOptions> = {},
) {
  const model = createModel(script);
  const refunds: number[] = [];
  const errors: unknown[] = [];
  const refund = tool('refund', {
    input: z.object({ amount: z.number() }),
    needsApproval: true,
    allowEdit: true,
    run: ({ amount }) => (refunds.push(amount), `Paid ${amount}`),
  });
  const locate = { inputSchema: z.object({}), outputSchema: z.object({ city: z.string() }) };
  const support = agent('support', { model, ...agentOptions, tools: { refund, locate, ...tools } });
  const { store = createTestStore() } = handlerOptions;

  /** Creates another handler for the same agent and store. */
  function createReplica(overrides: Partial<ChatHandlerOptions> = {}) {
    const handler = createChatHandler(support, {
      store,
      authorize: ({ headers }) => (headers.get('x-user') ? { userId: headers.get('x-user')! } : undefined),
      onError: (error) => errors.push(error),
      ...handlerOptions,
      ...overrides,
    });
    function connect(options: ClientOptions = {}) {
      const client = new ChatClient({ send: handler, ...options });
      onTestFinished(() => client.stop());
      return client;
    }
    return { handler, connect, client: connect() };
  }

  const session = { store, sessionId: 'chat-1', userId: 'ada' };
  const getLastPrompt = () => formatPrompt(model.calls.at(-1)!);
  return { ...createReplica(), createReplica, support, model, store, session, refunds, errors, getLastPrompt };
}

export const createQuestion = (id: string, text: string) => ({ id, role: 'user', parts: [{ type: 'text', text }] });
