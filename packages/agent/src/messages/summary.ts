import { createTextPart, startsWithText } from './parts.ts';
import type { Message } from './types.ts';

const SUMMARY_PREFIX = 'Summary of the conversation so far:\n';

export function isSummary(message: Message): boolean {
  return startsWithText(message, SUMMARY_PREFIX);
}

/** Inserts a summary after the leading system messages of `kept`. It starts `request`, a user's message, if there is one. */
export function insertSummary(summary: string, request: Message | undefined, kept: readonly Message[]): Message[] {
  const index = kept.findIndex(({ role }) => role !== 'system');
  const content = [createTextPart(SUMMARY_PREFIX + summary), ...(request?.role === 'user' ? request.content : [])];
  return kept.toSpliced(index === -1 ? kept.length : index, 0, { ...request, role: 'user', content });
}

/** Makes a summary and the user's message that it starts two messages, so that one can be kept without the other. */
export function detachSummary(messages: readonly Message[]): readonly Message[] {
  return messages.flatMap((message): Message[] =>
    message.role === 'user' && message.content.length > 1 && isSummary(message)
      ? [
          { role: 'user', content: message.content.slice(0, 1) },
          { ...message, content: message.content.slice(1) },
        ]
      : [message],
  );
}
