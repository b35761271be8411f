// Converts messages to the shapes of the GenAI conventions. Provider data is omitted, and files are only described.
import type { FilePart, Message, Part, ToolOutput } from './model-types.ts';

const FINISH_REASONS: Readonly<Record<string, string>> = {
  'tool-calls': 'tool_call',
  'content-filter': 'content_filter',
};

const messageCache = new WeakMap<Message, object>();

/** A conversation is traced again at every turn, so each message is converted once, and frozen so that its JSON is cached. */
export function toGenAiMessages(messages: readonly Message[]): object[] {
  return messages.map((message) => messageCache.getOrInsertComputed(message, toGenAiMessage));
}

function toGenAiMessage({ role, content }: Message): object {
  return Object.freeze({ role, parts: toGenAiParts(content) });
}

/** Converts a finish reason from the AI SDK's spelling. */
export function toGenAiFinishReason(reason: string): string {
  return FINISH_REASONS[reason] ?? reason;
}

export function toGenAiOutput(content: readonly Part[] | string, finishReason: string): object[] {
  return [{ role: 'assistant', parts: toGenAiParts(content), finish_reason: finishReason }];
}

export function toGenAiParts(content: readonly Part[] | string): object[] {
  if (typeof content === 'string') return [{ type: 'text', content }];
  return content.map(toGenAiPart).filter((part) => part !== undefined);
}

function toGenAiPart(part: Part): object | undefined {
  switch (part.type) {
    case 'text':
    case 'reasoning':
      return { type: part.type, content: part.text };
    case 'file':
      return describeFile(part);
    case 'tool-call':
      return { type: 'tool_call', id: part.toolCallId, name: part.toolName, arguments: part.input };
    case 'tool-result':
      return { type: 'tool_call_response', id: part.toolCallId, response: toGenAiResult(part.output) };
    default:
      return undefined;
  }
}

export function toGenAiResult(output: ToolOutput): unknown {
  if (output.type === 'execution-denied') return output.reason;
  return output.type === 'content' ? toGenAiParts(output.value) : output.value;
}

function describeFile({ data, mediaType }: FilePart): object {
  const kind = mediaType.split('/', 1)[0]!;
  const format = { modality: ['image', 'audio', 'video'].includes(kind) ? kind : 'document', mime_type: mediaType };
  switch (data.type) {
    case 'url': {
      // The query of a signed URL is a credential.
      const { protocol, host, pathname } = data.url;
      return { type: 'uri', ...format, uri: `${protocol}//${host}${protocol === 'data:' ? '' : pathname}` };
    }
    case 'reference':
      return { type: 'file', ...format, file_id: Object.values(data.reference)[0] };
    case 'text':
      return { type: 'text', content: data.text };
    default:
      return { type: 'blob', ...format, size: Buffer.byteLength(data.data, 'base64') };
  }
}
