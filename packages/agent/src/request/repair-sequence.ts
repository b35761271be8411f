// The repairs that depend on the order of the messages.
import { createInterruptedResult, createTextPart, formatToolPart, mapParts } from '../messages/parts.ts';
import type { Message, Part, PartOfType, ToolMessage } from '../messages/types.ts';

type ToolCallPart = PartOfType<'tool-call'>;

/**
 * Omits empty messages, and follows each reply's calls with one tool message that has exactly one result for each.
 * A result without a call becomes a user's text.
 */
export function pairCallsWithResults(messages: readonly Message[]): Message[] {
  const paired: Message[] = [];
  const openCalls: ToolCallPart[] = [];
  let orphans: PartOfType<'text'>[] | undefined;

  function addResults(message: ToolMessage): void {
    const last = paired.at(-1);
    if (last?.role === 'tool')
      paired[paired.length - 1] = { ...message, content: [...last.content, ...message.content] };
    else if (message.content.length > 0) paired.push(message);
  }
  function takeResult(part: Part): Part | undefined {
    if (part.type !== 'tool-result') return part;
    const index = openCalls.findIndex(({ toolCallId }) => toolCallId === part.toolCallId);
    if (index < 0) return void (orphans ??= []).push(createTextPart(formatToolPart(part)));
    openCalls[index] = openCalls.at(-1)!;
    openCalls.pop();
    return part;
  }
  function closeCalls(): void {
    if (openCalls.length > 0) {
      const localCalls = openCalls.splice(0).filter((call) => !call.providerExecuted);
      addResults({ role: 'tool', content: localCalls.map(createInterruptedResult) });
    }
    if (orphans) paired.push({ role: 'user', content: orphans });
    orphans = undefined;
  }

  for (const message of messages) {
    if (message.content.length === 0) continue;
    if (message.role === 'tool') {
      addResults(mapParts(message, takeResult) as ToolMessage);
      continue;
    }
    closeCalls();
    paired.push(message);
    if (message.role !== 'assistant') continue;
    for (const part of message.content) if (part.type === 'tool-call') openCalls.push(part);
  }
  closeCalls();
  return paired;
}

/** Omits a system message that repeats an earlier one. If `movesToFront`, the others precede the conversation. */
export function repairSystemMessages(messages: readonly Message[], movesToFront: boolean): Message[] {
  const texts = new Set<string>();
  const unique = messages.filter(
    ({ role, content }) => role !== 'system' || (!texts.has(content) && texts.add(content)),
  );
  if (!movesToFront) return unique;
  return [...unique.filter(({ role }) => role === 'system'), ...unique.filter(({ role }) => role !== 'system')];
}

/** Converts tool calls and results to text. A result's files stay files. */
export function convertToolPartsToText(messages: readonly Message[]): Message[] {
  function convertPart(part: Part): Part[] {
    if (part.type === 'tool-approval-response') return [];
    if (part.type !== 'tool-call' && part.type !== 'tool-result') return [part];
    const parts = part.type === 'tool-result' && part.output.type === 'content' ? part.output.value : [];
    return [createTextPart(formatToolPart(part)), ...parts.filter(({ type }) => type === 'file')];
  }
  return messages.map((message) => {
    if (message.role === 'system' || message.role === 'user') return message;
    const content = (message.content as Part[]).flatMap(convertPart);
    return { ...message, role: message.role === 'tool' ? 'user' : 'assistant', content } as Message;
  });
}

export function separateUserFromTool(messages: readonly Message[]): Message[] {
  return messages.flatMap((message, index): Message[] =>
    message.role === 'user' && messages[index - 1]?.role === 'tool'
      ? [{ role: 'assistant', content: [createTextPart('(continues)')] }, message]
      : [message],
  );
}
