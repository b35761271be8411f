import { agent, tool, type Agent, type AnyTool, type LanguageModel } from '@spanloom/agent';
import { z } from 'zod';
import type { Shop } from './shop.ts';
import { createShopTools } from './writer.ts';

const INSTRUCTIONS = `You chat with a customer of a tea shop, in plain text and three sentences at most.
Find an order before you speak of it, track a shipped parcel, and read a help article before you rely on it.
Refund only if the customer asks for it. Promise nothing that a tool has not confirmed.`;

/** Creates the agent behind the chat page. No workflow prepares a brief for it, so it finds orders itself. */
export function createChatAgent(model: LanguageModel, shop: Shop, helpTools: readonly AnyTool[]): Agent {
  const findOrder = tool('find_order', {
    description: 'Returns an order, or null if the shop has no such order',
    input: z.object({ orderId: z.string() }),
    run: ({ orderId }) => shop.findOrder(orderId),
  });
  const tools = [findOrder, ...createShopTools(shop), ...helpTools];
  return agent('support_chat', { model, instructions: INSTRUCTIONS, tools, maxTurns: 8 });
}
