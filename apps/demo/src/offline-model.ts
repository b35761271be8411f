import type { LanguageModel, Message, ToolOutput } from '@spanloom/agent';
import { calls, says, scriptedModel, type ModelCall, type ScriptedModel, type ScriptedReply } from '@spanloom/testing';
import type { Parcel } from './desk/shop.ts';
import type { Brief } from './desk/support-desk.ts';

export const ASKS_FOR_REFUND = /refund|money back|reimburs/i;
const DECLINES_REFUND =
  /\b(?:not|no|never|don['’]?t|instead of|rather than)(?: (?:want|need|after|for|a|any|my))* (?:refund|money back)/i;

const CHARACTERS_PER_TOKEN = 4;

/**
 * Creates a rule-based model, so that the demo needs no API key. It replies from the brief and the tool results, and
 * tracks a parcel or reads an article only if the instructions have the word "track" or "read".
 */
export function createOfflineModel(): LanguageModel {
  return createRuleModel(({ instructions, questions, results }) =>
    selectReply(instructions, JSON.parse(questions[0] ?? '') as Brief, results),
  );
}

/** What the rules know of a prompt. */
export interface Situation {
  readonly instructions: string;
  /** The text of each user message. */
  readonly questions: readonly string[];
  /** The tool results since the last user message, by tool name. */
  readonly results: ReadonlyMap<string, ToolOutput>;
}

export function createRuleModel(applyRules: (situation: Situation) => ScriptedReply): ScriptedModel {
  // A scripted model retains its calls, so each call uses a new one to keep memory constant over a large file.
  const createScriptedModel = (): ScriptedModel =>
    scriptedModel((call) => createReply(call, applyRules), { provider: 'offline', modelId: 'stand-in' });
  return {
    ...createScriptedModel(),
    doGenerate: (call) => createScriptedModel().doGenerate(call),
    doStream: (call) => createScriptedModel().doStream(call),
  };
}

function createReply({ prompt }: ModelCall, applyRules: (situation: Situation) => ScriptedReply): ScriptedReply {
  const messages = prompt as readonly Message[];
  const userMessages = messages.filter((message) => message.role === 'user');
  const results = messages
    .slice(messages.indexOf(userMessages.at(-1)!))
    .flatMap((message) => (message.role === 'tool' ? message.content : []))
    .filter((part) => part.type === 'tool-result');
  const { parts } = applyRules({
    instructions: messages.flatMap((message) => (message.role === 'system' ? message.content : [])).join('\n'),
    questions: userMessages.map(({ content }) => content.find((part) => part.type === 'text')?.text ?? ''),
    results: new Map(results.map(({ toolName, output }) => [toolName, output])),
  });
  const estimateTokens = (value: unknown): number => Math.ceil(JSON.stringify(value).length / CHARACTERS_PER_TOKEN);
  return {
    parts: parts.map((part) =>
      part.type === 'tool-call' ? { ...part, toolCallId: `call_${results.length + 1}` } : part,
    ),
    usage: { inputTokens: estimateTokens(prompt), outputTokens: estimateTokens(parts) },
  };
}

export function selectReply(
  instructions: string,
  { ticket, order, articles }: Brief,
  results: ReadonlyMap<string, ToolOutput>,
): ScriptedReply {
  if (order && ASKS_FOR_REFUND.test(ticket.text) && !DECLINES_REFUND.test(ticket.text)) {
    const refund = results.get('refund');
    return refund
      ? says(describeRefundResult(order.item, refund))
      : calls('refund', { orderId: order.id, amount: order.total });
  }
  const parcel = results.get('track_parcel');
  if (order?.status === 'shipped' && !parcel && /\btrack/i.test(instructions))
    return calls('track_parcel', { orderId: order.id });
  const article = results.get('read_article');
  if (articles[0] && !article && /\bread\b/i.test(instructions)) return calls('read_article', { id: articles[0].id });

  const sentences = [
    order === null && `We have no order ${ticket.orderId}, so please check the number.`,
    order &&
      `Your ${order.item} ${parcel?.type === 'json' ? describeParcel(parcel.value as unknown as Parcel) : STATUS_PHRASES[order.status]}.`,
    article?.type === 'text' ? article.value : 'A colleague will look into this and write to you.',
  ];
  return says(sentences.filter(Boolean).join(' '));
}

const STATUS_PHRASES = { packing: 'is being packed', shipped: 'is on its way', delivered: 'was delivered' };

function describeParcel({ place, daysLeft }: Parcel): string {
  return `is at ${place}, and should arrive ${daysLeft === 1 ? 'tomorrow' : `in ${daysLeft} days`}`;
}

function describeRefundResult(item: string, result: ToolOutput): string {
  if (result.type === 'json') {
    const { refunded } = result.value as { refunded: number };
    return `We are sorry about your ${item}, and have refunded €${refunded.toFixed(2)}.`;
  }
  if (result.type !== 'execution-denied')
    return `We could not refund your ${item} just now. A colleague will see to it.`;
  const reason = /: (.*)/s.exec(result.reason ?? '')?.[1];
  return `We are sorry, but we cannot refund your ${item}${reason ? `: ${reason}` : '.'}`;
}
