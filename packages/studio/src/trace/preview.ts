import { HIDDEN } from '@spanloom/semconv';
import { CONTENT_KEYS } from './conventions.ts';
import { readInputMessages } from './messages.ts';
import type { SpanRecord, Value } from './types.ts';
import { asRecord, parseContent, readFirst } from './values.ts';

const MAX_PREVIEW_LENGTH = 140;

/** Returns the start of the longest string in a span's input, which identifies its run in the list. */
export function extractPreview({ attributes }: SpanRecord): string | undefined {
  const lastMessage = readInputMessages(attributes).at(-1);
  const pending: (Value | undefined)[] = lastMessage
    ? lastMessage.parts.map((part) => (typeof part === 'string' ? part : asRecord(part)['content']))
    : [readFirst(attributes, CONTENT_KEYS.Input, parseContent)];
  let longest = '';
  for (const value of pending) {
    if (typeof value === 'string' && value.length > longest.length && value !== HIDDEN) longest = value;
    else if (typeof value === 'object' && value !== null) for (const item of Object.values(value)) pending.push(item);
  }
  return longest.slice(0, MAX_PREVIEW_LENGTH).toWellFormed() || undefined;
}
