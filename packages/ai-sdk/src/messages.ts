// Converts the messages that an application writes, and the parts that a provider returns, to the provider's prompt format.
import { Attr } from '@spanloom/semconv';
import type { Fields } from '@spanloom/sink';
import { toGenAiMessages, toGenAiParts, type FileData, type Message, type Part } from '@spanloom/sink/genai';
import type { Instructions, ModelMessage } from 'ai';
import type { PromptPart, ReplyPart } from './part-types.ts';

/** The fields in which the forms of a file part hold their data. */
interface FileFields extends Partial<Record<'data' | 'image' | 'url' | 'fileId' | 'providerReference', unknown>> {
  readonly mediaType?: string;
}

/** `file`, `image`, and the deprecated parts of a tool's result, such as `image-url`. */
const FILE_PART_TYPE = /^(?:file|image)(?:-|$)/;
const URL_PREFIX = /^(?:[a-z][a-z\d+.-]*:\/\/|data:)/i;
const FILE_DATA_TYPES: ReadonlySet<unknown> = new Set(['data', 'url', 'reference', 'text']);

/** Describes the prompts of one call. It converts each message once, and only if a destination shows content. */
export class PromptConverter {
  readonly #recordsOutputs: boolean;
  /** For one call only, because an application may change its messages between calls. */
  #cache: WeakMap<ModelMessage, Message> | undefined;

  constructor(recordsOutputs: boolean) {
    this.#recordsOutputs = recordsOutputs;
  }

  describe(instructions: Instructions | undefined, messages: readonly ModelMessage[]): NonNullable<Fields['content']> {
    let systemCount = 0;
    while (messages[systemCount]?.role === 'system') systemCount++;
    const content: Record<string, () => unknown> = {};
    if (instructions || systemCount > 0) {
      content[Attr.systemInstructions] = () =>
        typeof instructions === 'string' && systemCount === 0
          ? toGenAiParts(instructions)
          : [instructions || [], messages.slice(0, systemCount)].flat().flatMap(toInstructionParts);
    }
    if (messages.length > systemCount) content[Attr.inputMessages] = () => this.#convert(messages.slice(systemCount));
    return content;
  }

  #convert(messages: readonly ModelMessage[]): object[] {
    const cache = (this.#cache ??= new WeakMap());
    // A prompt repeats the earlier outputs of the model and the tools.
    if (!this.#recordsOutputs) messages = messages.filter(({ role }) => role === 'user' || role === 'system');
    return toGenAiMessages(messages.map((message) => cache.getOrInsertComputed(message, toMessage)));
  }
}

function toInstructionParts(system: string | ModelMessage): object[] {
  return toGenAiParts(typeof system === 'string' ? system : (system.content as string));
}

function toMessage({ role, content }: ModelMessage): Message {
  return { role, content: typeof content === 'string' ? content : content.map(toPromptPart) };
}

function toPromptPart(part: PromptPart): Part {
  if (part.type === 'tool-result' && part.output.type === 'content') {
    const value = part.output.value.map(toPromptPart);
    return { type: 'tool-result', toolCallId: part.toolCallId, output: { type: 'content', value } };
  }
  if (!FILE_PART_TYPE.test(part.type)) return part as Part;
  const { data, image, url, fileId, providerReference, mediaType } = part as FileFields;
  const reference = typeof fileId === 'string' ? { id: fileId } : (fileId ?? providerReference);
  return {
    type: 'file',
    mediaType: mediaType ?? (part.type.startsWith('image') ? 'image/*' : 'application/octet-stream'),
    data: toFileData(data ?? image ?? url ?? reference),
  };
}

function toFileData(data: unknown): FileData {
  if (typeof data === 'string') {
    if (data.startsWith('data:')) return { type: 'data', data: data.slice(data.indexOf(',') + 1) };
    const url = URL_PREFIX.test(data) && URL.parse(data);
    return url ? { type: 'url', url } : { type: 'data', data };
  }
  if (data instanceof URL) return toFileData(data.href);
  if (data instanceof Uint8Array) return { type: 'data', data };
  if (data instanceof ArrayBuffer) return { type: 'data', data: new Uint8Array(data) };
  const fields = data as Readonly<Record<string, unknown>>;
  return FILE_DATA_TYPES.has(fields.type) ? (data as FileData) : { type: 'reference', reference: fields };
}

/** Converts a provider's reply. Without `recordsToolData`, tool calls keep only their names and ids. */
export function toReplyParts(content: readonly ReplyPart[], recordsToolData: boolean): Part[] {
  return content
    .filter((part) => part.type !== 'tool-result' || (recordsToolData && !part.preliminary))
    .map((part): Part => {
      if (part.type === 'tool-result')
        return { type: part.type, toolCallId: part.toolCallId, output: { type: 'json', value: part.result } };
      if (part.type !== 'tool-call') return part as Part;
      const { type, toolCallId, toolName, input } = part;
      return { type, toolCallId, toolName, input: recordsToolData ? parseArguments(input) : undefined };
    });
}

/** A provider returns a tool call's arguments as JSON text, which may be empty or malformed. */
export function parseArguments(input: unknown): unknown {
  if (typeof input !== 'string') return input;
  try {
    return JSON.parse(input.trim() || '{}');
  } catch {
    return input;
  }
}
