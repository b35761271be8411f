// Functions that read and rewrite the parts of messages. Messages are immutable.
import type { Message, Part, PartOfType, ToolOutput } from './types.ts';

export const createTextPart = (text: string): PartOfType<'text'> => ({ type: 'text', text });

export const isBlank = (text: string): boolean => text.trimStart() === '';

export function getPartsText(parts: readonly Part[]): string {
  return parts.flatMap((part) => getPartText(part) ?? []).join('\n');
}

function getPartText(part: Part): string | undefined {
  if (part.type === 'text') return part.text;
  return part.type === 'tool-result' ? getOutputText(part.output) : undefined;
}

export function getOutputText(output: ToolOutput): string {
  if (output.type === 'execution-denied') return output.reason ?? '';
  if (output.type === 'content') return getPartsText(output.value);
  return typeof output.value === 'string' ? output.value : (JSON.stringify(output.value) ?? '');
}

/** Returns the text and the tool results of `messages`, without reasoning or files. */
export function getMessagesText(messages: readonly Message[]): string {
  return messages.map(({ content }) => (typeof content === 'string' ? content : getPartsText(content))).join('\n');
}

export function getToolCalls(message: Message | undefined): PartOfType<'tool-call'>[] {
  return message?.role === 'assistant' ? message.content.filter((part) => part.type === 'tool-call') : [];
}

export function isErrorOutput({ type }: ToolOutput): boolean {
  return type === 'error-text' || type === 'error-json' || type === 'execution-denied';
}

/** True for a user message whose first part is a text that starts with `prefix`. */
export function startsWithText({ role, content }: Message, prefix: string): boolean {
  return role === 'user' && content[0]?.type === 'text' && content[0].text.startsWith(prefix);
}

/** Like `items.map`, but omits an item for which `change` returns `undefined`, and returns `items` if none changed. */
export function mapItems<Item>(
  items: readonly Item[],
  change: (item: Item, index: number) => Item | undefined,
): readonly Item[] {
  let changed: Item[] | undefined;
  for (let index = 0; index < items.length; index++) {
    const item = change(items[index]!, index);
    if (item !== items[index]) changed ??= items.slice(0, index);
    if (item !== undefined) changed?.push(item);
  }
  return changed ?? items;
}

/** Applies `mapItems` to a message's parts. Returns `message` if none changed. */
export function mapParts(message: Message, change: (part: Part, index: number) => Part | undefined): Message {
  if (message.role === 'system') return message;
  const content = mapItems<Part>(message.content, change);
  return content === message.content ? message : ({ ...message, content } as Message);
}

/** Applies `change` to each file of a message, including those in tool results. */
export function mapFiles(message: Message, change: (file: PartOfType<'file'>) => Part): Message {
  function visit(part: Part): Part {
    if (part.type === 'file') return change(part);
    if (part.type !== 'tool-result' || part.output.type !== 'content') return part;
    const value = mapItems<Part>(part.output.value, visit);
    return value === part.output.value ? part : { ...part, output: { ...part.output, value } as ToolOutput };
  }
  return mapParts(message, visit);
}

/** Returns the text that a model gets in place of `file`. */
export function createFilePlaceholder({ mediaType, filename }: PartOfType<'file'>, reason: string): PartOfType<'text'> {
  return createTextPart(`[The file ${filename ? `${JSON.stringify(filename)} ` : ''}(${mediaType}) ${reason}]`);
}

/** Converts a tool call or a result to text, for a request in which it cannot be a tool part. */
export function formatToolPart(part: PartOfType<'tool-call' | 'tool-result'>): string {
  return part.type === 'tool-call'
    ? `(calls ${part.toolName} with ${JSON.stringify(part.input)})`
    : `(${part.toolName} ${isErrorOutput(part.output) ? 'failed' : 'returned'}: ${getOutputText(part.output)})`;
}

/** Providers reject a call without a result, so it gets this one. */
export function createInterruptedResult({ toolCallId, toolName }: PartOfType<'tool-call'>): PartOfType<'tool-result'> {
  return { type: 'tool-result', toolCallId, toolName, output: { type: 'error-text', value: INTERRUPTED_TEXT } };
}

export const INTERRUPTED_TEXT = 'The call was interrupted, and its outcome is not known.';
