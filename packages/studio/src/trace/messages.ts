// Reads a model call's messages in any supported convention, and returns them in the shape of the GenAI conventions.
import { Attr } from '@spanloom/semconv';
import type { Attributes, SpanDetail, Value } from './types.ts';
import { asRecord, asString, isHidden, parseContent } from './values.ts';

export interface Message {
  role: string;
  parts: Value[];
  isReply: boolean;
}

/** OpenLLMetry and OpenInference flatten messages to keys such as `gen_ai.prompt.0.role`. */
const INDEXED_INPUT_KEY = /^(?:gen_ai\.prompt|llm\.input_messages)\.(\d+)\.(?:message\.)?(.+)$/;
const INDEXED_OUTPUT_KEY = /^(?:gen_ai\.completion|llm\.output_messages)\.(\d+)\.(?:message\.)?(.+)$/;
const INDEXED_TOOL_CALL_KEY = /^tool_calls\.(\d+)\.(?:tool_call\.)?(?:function\.)?(.+)$/;
const INDEXED_CONTENT_KEY = /^contents\.(\d+)\.message_content\.(.+)$/;

const INPUT_KEYS = [Attr.inputMessages, 'ai.prompt.messages'];
const [AI_TEXT_KEY, AI_TOOL_CALLS_KEY] = ['ai.response.text', 'ai.response.toolCalls'];

const MESSAGE_KEYS: ReadonlySet<string> = new Set([
  ...INPUT_KEYS,
  Attr.systemInstructions,
  Attr.outputMessages,
  AI_TEXT_KEY,
  AI_TOOL_CALLS_KEY,
]);

/** True for the key of an attribute that `readMessages` reads. */
export const isMessageKey = (key: string): boolean =>
  MESSAGE_KEYS.has(key) || INDEXED_INPUT_KEY.test(key) || INDEXED_OUTPUT_KEY.test(key);

/** Reads the messages from the span's attributes, events or log records. The conventions allow all three. */
export function readMessages({ attributes, events, logs }: SpanDetail): Message[] {
  const merged: Attributes = {};
  for (const source of [...logs, ...events, { attributes }]) Object.assign(merged, source.attributes);
  const instructions = toArray(merged[Attr.systemInstructions]);
  return [
    ...(instructions.length > 0 ? [{ role: 'system', parts: instructions, isReply: false }] : []),
    ...readInputMessages(merged),
    ...readOutputMessages(merged),
  ];
}

export function readInputMessages(attributes: Attributes): Message[] {
  const key = INPUT_KEYS.find((candidate) => candidate in attributes);
  const items = key ? toArray(attributes[key]) : readIndexedMessages(attributes, INDEXED_INPUT_KEY);
  return items.map((item) => toMessage(item, false));
}

function readOutputMessages(attributes: Attributes): Message[] {
  const text = attributes[AI_TEXT_KEY];
  const aiSdkParts = [
    ...(text && !isHidden(text) ? [text] : []),
    ...toArray(attributes[AI_TOOL_CALLS_KEY]).map((call) => ({ ...asRecord(call), type: 'tool-call' })),
  ];
  const items =
    Attr.outputMessages in attributes
      ? toArray(attributes[Attr.outputMessages])
      : aiSdkParts.length > 0
        ? [{ parts: aiSdkParts }]
        : readIndexedMessages(attributes, INDEXED_OUTPUT_KEY);
  return items.map((item) => toMessage(item, true));
}

function toArray(value: Value | undefined): Value[] {
  const content = parseContent(value);
  if (content === undefined || content === '' || isHidden(content)) return [];
  return Array.isArray(content) ? content : [content];
}

function toMessage(item: Value, isReply: boolean): Message {
  const { role, parts, content } = asRecord(parseContent(item));
  const body = parts ?? content ?? item;
  return {
    role: asString(role) ?? (isReply ? 'assistant' : 'input'),
    parts: (Array.isArray(body) ? body : [body]).map(convertAiSdkPart),
    isReply,
  };
}

function convertAiSdkPart(part: Value): Value {
  const {
    type,
    text = null,
    toolCallId: id = null,
    toolName: name = null,
    input,
    args,
    output,
    result,
  } = asRecord(part);
  if (type === 'tool-call') return { type: 'tool_call', id, name, arguments: input ?? args ?? null };
  if (type === 'tool-result')
    return { type: 'tool_call_response', id, response: asRecord(output)['value'] ?? output ?? result ?? null };
  return (type === 'text' || type === 'reasoning') && text !== null ? { type, content: text } : part;
}

/** Groups the attributes whose key matches `pattern` by its first capture, an index, under its second capture. */
function groupByIndex(attributes: Attributes, pattern: RegExp): Attributes[] {
  const groups = new Map<number, [string, Value][]>();
  for (const key in attributes) {
    const match = pattern.exec(key);
    if (!match || isHidden(attributes[key])) continue;
    groups.set(Number(match[1]), [...(groups.get(Number(match[1])) ?? []), [match[2]!, attributes[key]!]]);
  }
  return [...groups].sort(([a], [b]) => a - b).map(([, entries]) => Object.fromEntries(entries));
}

function readIndexedMessages(attributes: Attributes, pattern: RegExp): Value[] {
  return groupByIndex(attributes, pattern).flatMap((fields) => {
    const { role = null, content, tool_call_id: id = null } = fields;
    const parts: Value[] = [
      ...groupByIndex(fields, INDEXED_CONTENT_KEY).map(convertAiSdkPart),
      ...groupByIndex(fields, INDEXED_TOOL_CALL_KEY).map((call) => ({ ...call, type: 'tool_call' })),
    ];
    if (content) parts.unshift(role === 'tool' ? { type: 'tool_call_response', id, response: content } : content);
    return parts.length > 0 ? [{ role, parts }] : [];
  });
}

/**
 * Joins the messages of an agent's model calls into one conversation. A call repeats the history, which may have been
 * truncated or compacted, so each later call adds only what follows the last reply in its input.
 */
export function mergeConversation(calls: readonly Message[][]): Message[] {
  // A call without a reply failed, and the next call repeats its input.
  const answered = calls.filter((messages, index) => index === calls.length - 1 || messages.at(-1)?.isReply);
  return answered.flatMap((messages, index) => {
    const newMessages =
      index === 0
        ? messages
        : messages
            .slice(messages.findLastIndex(({ role, isReply }) => role === 'assistant' && !isReply) + 1)
            .filter(({ role }) => role !== 'system');
    return index === answered.length - 1 ? newMessages : newMessages.map((each) => ({ ...each, isReply: false }));
  });
}
