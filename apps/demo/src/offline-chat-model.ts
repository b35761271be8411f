import { setTimeout as sleep } from 'node:timers/promises';
import type { LanguageModel, ToolOutput } from '@spanloom/agent';
import { calls, says, type ScriptedReply } from '@spanloom/testing';
import type { Order } from './desk/shop.ts';
import type { Brief } from './desk/support-desk.ts';
import { findOrderId } from './desk/triage.ts';
import { ASKS_FOR_REFUND, createRuleModel, selectReply, type Situation } from './offline-model.ts';

/** Slow enough that a user can stop or reload a reply. */
const CHUNK_DELAY_MS = 60;

const REFERS_TO_ORDER = /\b(?:it|that|order|parcel)\b/i;

/** Creates the chat's stand-in. It collects with tools what the workflow puts in a brief, and applies the same rules. */
export function createOfflineChatModel(): LanguageModel {
  const model = createRuleModel(selectChatReply);
  async function doStream(call: Parameters<typeof model.doStream>[0]): ReturnType<typeof model.doStream> {
    const { stream } = await model.doStream(call);
    const delay = new TransformStream({
      transform: async (chunk, controller) => controller.enqueue(await sleep(CHUNK_DELAY_MS, chunk)),
    });
    return { stream: stream.pipeThrough(delay) };
  }
  return { ...model, doStream };
}

function selectChatReply({ instructions, questions, results }: Situation): ScriptedReply {
  const text = questions.at(-1)!;
  const isFollowUp = REFERS_TO_ORDER.test(text) || ASKS_FOR_REFUND.test(text);
  const orderId = findOrderId(text) ?? (isFollowUp ? questions.map(findOrderId).findLast(Boolean) : undefined);
  if (orderId) {
    const found = results.get('find_order');
    if (!found) return calls('find_order', { orderId });
    if (found.type === 'error-text') return says(`I cannot look up order ${orderId} just now. Please try again later.`);
  }
  const search = results.get('search_articles');
  if (!search) return calls('search_articles', { query: text });

  const order = orderId ? parseOutput<Order | null>(results.get('find_order')!) : undefined;
  const { articles } = parseOutput<Pick<Brief, 'articles'>>(search);
  if (order === undefined && articles.length === 0)
    return says('I can track an order, refund it, or answer questions about the shop. Try "Where is order A1001?"');
  return selectReply(instructions, { ticket: { text, orderId }, order, articles }, results);
}

function parseOutput<Value>(output: ToolOutput): Value {
  return (output.type === 'text' ? JSON.parse(output.value) : 'value' in output && output.value) as Value;
}
