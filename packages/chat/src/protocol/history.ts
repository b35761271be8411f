// Converts the agent's history, for the parts of a conversation that ran outside the handler and so have no events.
import type { Message, Source } from '@spanloom/agent';
import { toGenAiResult } from '@spanloom/sink/genai';
import type { FileUIPart, UIMessage } from 'ai';
import type { ReplyBuilder } from './reply-builder.ts';

type Part = Exclude<Message['content'], string>[number];

export interface HistoryTurn {
  readonly messages: readonly Message[];
  readonly sources: readonly Source[];
}

/** Returns the input of a turn as a user message. */
export function toQuestion(id: string, { messages }: HistoryTurn): UIMessage {
  const content = messages.find((message) => message.role === 'user')?.content ?? [];
  const parts = content.flatMap((part): UIMessage['parts'] =>
    part.type === 'text' ? [{ type: 'text', text: part.text }] : toFileParts(part),
  );
  return { id, role: 'user', parts };
}

/** Settles the open calls of `reply` that succeeded or were denied. The text of an error is only for the model. */
export function addHistoryResults(reply: ReplyBuilder, messages: readonly Message[]): void {
  for (const part of messages.flatMap(getParts)) {
    if (part.type !== 'tool-result' || part.output.type.startsWith('error-')) continue;
    const isDenied = part.output.type === 'execution-denied';
    reply.settleCall(part.toolCallId, isDenied ? { isDenied } : { output: toGenAiResult(part.output) });
  }
}

/** Adds to `reply` the steps of `turn` that it lacks. */
export function addHistorySteps(reply: ReplyBuilder, { messages, sources }: HistoryTurn): void {
  const { state } = reply;
  const steps = messages.filter(({ role }) => role === 'assistant').map(getParts);
  const isShown = (parts: readonly Part[]): boolean =>
    parts.some((part) => part.type === 'tool-call' && state.calls.has(part.toolCallId)) ||
    (!state.isStepOpen && state.stepText !== '' && state.stepText === getText(parts));
  const missingSteps = steps.slice(steps.findLastIndex(isShown) + 1);
  for (const parts of missingSteps) {
    reply.startStep();
    for (const part of parts) addPart(reply, part);
    reply.finishStep();
  }
  if (missingSteps.length > 0) for (const source of sources) reply.addSource(source);
}

function addPart(reply: ReplyBuilder, part: Part): void {
  if (part.type === 'text' || part.type === 'reasoning') return reply.addText(part.type, part.text);
  reply.endText();
  if (part.type === 'file') for (const file of toFileParts(part)) reply.write(file);
  if (part.type !== 'tool-call') return;
  const { toolCallId, toolName, providerExecuted, input } = part;
  reply.addCall({ toolCallId, toolName, providerExecuted }, input);
}

function getParts({ content }: Message): readonly Part[] {
  return typeof content === 'string' ? [] : content;
}

function getText(parts: readonly Part[]): string {
  return parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

/** A file that only the provider has cannot be shown. */
function toFileParts({ data, mediaType, filename }: Extract<Part, { type: 'file' }>): FileUIPart[] {
  if (data.type === 'url') return [{ type: 'file', mediaType, filename, url: String(data.url) }];
  if (data.type !== 'data') return [];
  const base64 = typeof data.data === 'string' ? data.data : data.data.toBase64();
  return [{ type: 'file', mediaType, filename, url: `data:${mediaType};base64,${base64}` }];
}
