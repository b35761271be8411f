// The repairs that depend on one message only, and on no provider.
import { createTextPart, isBlank, mapItems, mapParts } from '../messages/parts.ts';
import { truncateOutput } from '../messages/truncate.ts';
import type { Message, Part, ToolOutput } from '../messages/types.ts';
import { toWellFormed } from '../messages/well-formed.ts';

const TOOL_NAME = /^[\w-]{1,64}$/;
const EMPTY_TEXT = '(empty)';

export function isValidToolName(name: unknown): boolean {
  return typeof name === 'string' && TOOL_NAME.test(name);
}

/** Returns a name that providers accept. */
export function toToolName(text: string): string {
  return text.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed';
}

export function hasFiles(message: Message): boolean {
  return message.role !== 'system' && message.content.some(hasFile);
}

function hasFile(part: Part): boolean {
  return part.type === 'tool-result' && part.output.type === 'content'
    ? part.output.value.some(hasFile)
    : part.type === 'file';
}

/** Returns `part` itself if the field that a user, a model or a tool wrote has no lone surrogate. */
function toWellFormedPart(part: Part): Part {
  if (part.type === 'text') return part.text.isWellFormed() ? part : toWellFormed(part);
  if (part.type === 'tool-call') return toWellFormed(part.input) === part.input ? part : toWellFormed(part);
  if (part.type !== 'tool-result' || !('value' in part.output)) return toWellFormed(part);
  return toWellFormed(part.output.value) === part.output.value ? part : toWellFormed(part);
}

/** Returns `source` itself if it is valid. The result's content is empty if nothing in it can be sent. */
export function repairMessage(source: Message, maxResultLength: number): Message {
  if (source.role === 'system') return isBlank(source.content) ? { ...source, content: '' } : toWellFormed(source);
  const message = mapParts(source, (part) => repairPart(toWellFormedPart(part), source.role, maxResultLength));
  if (message.role === 'user' && message.content.length === 0)
    return { ...message, content: [createTextPart(EMPTY_TEXT)] };
  if (message.role !== 'assistant' || message.content.at(-1)?.type !== 'reasoning') return message;
  // OpenAI rejects a reasoning item that nothing follows, and Anthropic a message that ends with one.
  const length = message.content.findLastIndex(({ type }) => type !== 'reasoning') + 1;
  return { ...message, content: message.content.slice(0, length) };
}

function repairPart(part: Part, role: Message['role'], maxResultLength: number): Part | undefined {
  // The provider data of a reply's blank text may be a signature that the provider requires.
  if (part.type === 'text')
    return isBlank(part.text) && !(role === 'assistant' && part.providerOptions) ? undefined : part;
  if (part.type === 'tool-call' && !part.providerExecuted) {
    const isObject = typeof part.input === 'object' && part.input !== null && !Array.isArray(part.input);
    if (isObject && isValidToolName(part.toolName)) return part;
    return { ...part, toolName: toToolName(part.toolName), input: isObject ? part.input : {} };
  }
  // A provider parses the results of its own tools, which are in assistant messages, so they must stay as they are.
  if (part.type !== 'tool-result' || role !== 'tool') return part;
  const output = truncateOutput(removeBlankText(part.output), maxResultLength);
  if (output === part.output && isValidToolName(part.toolName)) return part;
  return { ...part, toolName: toToolName(part.toolName), output };
}

function removeBlankText(output: ToolOutput): ToolOutput {
  if (output.type === 'error-text' && isBlank(output.value)) return { ...output, value: EMPTY_TEXT };
  if (output.type !== 'content') return output;
  const value = mapItems(output.value, (part) => (part.type === 'text' && isBlank(part.text) ? undefined : part));
  if (value.length === 0) return { type: 'text', value: '' };
  return value === output.value ? output : { ...output, value: [...value] };
}
