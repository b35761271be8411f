import type { LanguageModelV4File, LanguageModelV4StreamPart } from '@ai-sdk/provider';
import { toGenAiResult } from '@spanloom/sink/genai';
import type { AgentEvent } from '../messages/events.ts';
import { isErrorOutput } from '../messages/parts.ts';
import type { Message } from '../messages/types.ts';
import { CallIdAllocator } from './call-ids.ts';
import { toHistoryPart, toSource } from './interpret-reply.ts';

interface StreamedCall {
  /** The id that the call has in the history. */
  readonly id: string;
  readonly tool: string;
  readonly providerExecuted?: true;
}

/** Converts the chunks of one reply to stream events. The calls that the agent runs itself get their events later. */
export class ReplyEvents {
  readonly #agentId: string;
  readonly #callIds: CallIdAllocator;
  /** The calls whose input has started and that are not complete, by the provider's id. */
  readonly #openCalls = new Map<string, StreamedCall[]>();

  constructor(agentId: string, history: readonly Message[]) {
    this.#agentId = agentId;
    this.#callIds = new CallIdAllocator(history);
  }

  /** Gives a complete call the id that the events of its input had. Returns any other chunk as it is. */
  assignCallId(chunk: LanguageModelV4StreamPart): LanguageModelV4StreamPart {
    if (chunk.type !== 'tool-call' || chunk.providerExecuted) return chunk;
    const givenId = chunk.toolCallId ?? '';
    return { ...chunk, toolCallId: this.#openCalls.get(givenId)?.shift()?.id ?? this.#callIds.allocate(givenId) };
  }

  toEvent(chunk: LanguageModelV4StreamPart): AgentEvent | undefined {
    switch (chunk.type) {
      case 'text-delta':
      case 'reasoning-delta':
        return chunk.delta ? { type: chunk.type, text: chunk.delta, agent: this.#agentId } : undefined;
      case 'tool-input-start': {
        const { toolName: tool, providerExecuted } = chunk;
        const id = chunk.id ?? '';
        const call = providerExecuted ? { id, tool, providerExecuted } : { id: this.#callIds.allocate(id), tool };
        this.#openCalls.getOrInsert(id, []).push(call);
        return { type: 'tool-input-delta', ...call, text: '' };
      }
      case 'tool-input-delta': {
        const call = this.#openCalls.get(chunk.id ?? '')?.at(-1);
        return call && chunk.delta ? { type: 'tool-input-delta', ...call, text: chunk.delta } : undefined;
      }
      case 'source':
        return { type: 'source', ...toSource(chunk) };
      case 'file':
        return { type: 'file', mediaType: chunk.mediaType, url: toFileUrl(chunk) };
      case 'tool-call':
      case 'tool-result':
        return toProviderToolEvent(toHistoryPart(chunk));
      default:
        return undefined;
    }
  }
}

function toProviderToolEvent(part: ReturnType<typeof toHistoryPart>): AgentEvent | undefined {
  if (part?.type !== 'tool-result' && !(part?.type === 'tool-call' && part.providerExecuted)) return undefined;
  const call = { id: part.toolCallId, tool: part.toolName, providerExecuted: true } as const;
  return part.type === 'tool-call'
    ? { type: part.type, ...call, input: part.input }
    : { type: part.type, ...call, output: toGenAiResult(part.output), isError: isErrorOutput(part.output) };
}

function toFileUrl({ data, mediaType }: LanguageModelV4File): string {
  if (data.type === 'url') return String(data.url);
  return `data:${mediaType};base64,${typeof data.data === 'string' ? data.data : data.data.toBase64()}`;
}
