import type { SharedV4ProviderOptions } from '@ai-sdk/provider';
import { SpanloomError } from '@spanloom/sink';
import { toFile, type FileInput } from './file-data.ts';
import { getPartsText } from './parts.ts';
import type { Message, Part, PartOfType, ToolOutput } from './types.ts';

/** A part of an input message. */
export type PartInput =
  | { readonly type: 'image'; readonly image: FileInput; readonly mediaType?: string | undefined }
  | {
      readonly type: 'file' | 'reasoning-file';
      readonly data: FileInput;
      readonly mediaType: string;
      readonly filename?: string | undefined;
    }
  | (Omit<PartOfType<'tool-result'>, 'output'> & { readonly output: ToolOutputInput })
  | { readonly type: 'tool-approval-request'; readonly approvalId: string; readonly toolCallId: string }
  | (PartOfType<'tool-approval-response'> & { readonly providerExecuted?: boolean | undefined })
  | Part;

/** A tool's result for a model: the AI SDK's `ToolResultOutput`. */
export type ToolOutputInput = ToolOutput | { readonly type: 'content'; readonly value: readonly ResultPartInput[] };

/** A part of a tool's result, in any of the forms that the AI SDK has used. */
interface ResultPartInput {
  readonly type: string;
  readonly mediaType?: string | undefined;
  readonly data?: FileInput;
  readonly url?: string;
  readonly providerReference?: Record<string, string>;
  readonly fileId?: string | Record<string, string>;
}

/** The AI SDK's `ModelMessage`, or a message of a history. */
export interface MessageInput {
  readonly role: Message['role'];
  readonly content: string | readonly PartInput[];
  readonly providerOptions?: SharedV4ProviderOptions | undefined;
}

/** The input of an agent. A string is one user message. */
export type AgentInput = string | MessageInput | readonly MessageInput[];

const ROLES: readonly unknown[] = ['system', 'user', 'assistant', 'tool'];

export function isAgentInput(input: unknown): input is AgentInput {
  if (typeof input === 'string') return true;
  const messages = (Array.isArray(input) ? input : [input]) as (Partial<MessageInput> | null | undefined)[];
  return (
    messages.length > 0 && messages.every((message) => ROLES.includes(message?.role) && isContent(message!.content))
  );
}

function isContent(content: unknown): boolean {
  if (typeof content === 'string') return true;
  return Array.isArray(content) && content.every((part: Partial<PartInput> | null) => typeof part?.type === 'string');
}

/** Converts an input to provider messages. Throws `invalid_input`, naming `agentId`, if it is not an `AgentInput`. */
export function toMessages(agentId: string, input: unknown): Message[] {
  if (typeof input === 'string') return [{ role: 'user', content: [{ type: 'text', text: input }] }];
  if (!isAgentInput(input)) {
    const message = `"${agentId}" takes a string, or messages such as [{ role: 'user', content: 'Hello' }]. On an edge, use .map() to convert it.`;
    throw new SpanloomError('invalid_input', message);
  }
  const messages = [input as Exclude<AgentInput, string>].flat();
  throwIfAnswersApproval(agentId, messages);
  return messages.map(toMessage).filter(({ role, content }) => role !== 'tool' || content.length > 0);
}

/** The AI SDK runs a tool when an input approves it. Ignoring that would report a call as done that never ran. */
function throwIfAnswersApproval(agentId: string, messages: readonly MessageInput[]): void {
  const parts = messages.flatMap(({ content }) => (typeof content === 'string' ? [] : content));
  for (const response of parts) {
    if (response.type !== 'tool-approval-response') continue;
    const request = parts.find(
      (part) => part.type === 'tool-approval-request' && part.approvalId === response.approvalId,
    ) as { readonly toolCallId: string } | undefined;
    const isSettled = request
      ? parts.some((part) => part.type === 'tool-result' && part.toolCallId === request.toolCallId)
      : isForProvider(response);
    if (isSettled) continue;
    const message = `The input of "${agentId}" has a tool-approval-response whose call has no result. Answer an approval with resume(runId, { [request.id]: { approved } }, { store }).`;
    throw new SpanloomError('invalid_input', message);
  }
}

const isForProvider = (part: PartInput): boolean => 'providerExecuted' in part && part.providerExecuted === true;

function toMessage({ role, content, providerOptions }: MessageInput): Message {
  const parts: Part[] = typeof content === 'string' ? [{ type: 'text', text: content }] : content.flatMap(toPart);
  return {
    role,
    content: role === 'system' ? getPartsText(parts) : parts,
    ...(providerOptions && { providerOptions }),
  } as Message;
}

function toPart(part: PartInput): Part | [] {
  switch (part.type) {
    case 'file':
    case 'reasoning-file':
      return { ...part, ...toFile(part.data, part.mediaType) } as Part;
    case 'image': {
      const { image, ...rest } = part;
      return { ...rest, type: 'file', ...toFile(image, part.mediaType ?? 'image/*') };
    }
    case 'tool-result':
      return { ...part, output: normalizeToolOutput(part.output) };
    // The AI SDK's record of its own approvals, which a model must not receive.
    case 'tool-approval-request':
      return [];
    case 'tool-approval-response':
      return isForProvider(part) ? part : [];
    default:
      return part;
  }
}

export function normalizeToolOutput(output: ToolOutputInput): ToolOutput {
  return (output.type === 'content' ? { ...output, value: output.value.map(toResultPart) } : output) as ToolOutput;
}

function toResultPart(part: ResultPartInput): unknown {
  const { type, data, url, providerReference, fileId, mediaType, ...rest } = part;
  if (typeof fileId === 'string') {
    throw new SpanloomError('invalid_input', "A file's id needs its provider. Write it as { openai: 'file-id' }.");
  }
  const file = data ?? url ?? providerReference ?? fileId;
  if (file === undefined) return part;
  return {
    ...rest,
    type: 'file',
    ...toFile(file, mediaType ?? (type.startsWith('image') ? 'image/*' : 'application/octet-stream')),
  };
}
