import type { RunEvent } from '@spanloom/workflow';
import { toJson } from './chunks.ts';
import { formatErrorText } from './error-text.ts';
import type { CallResult, ReplyBuilder, ToolCallHeader } from './reply-builder.ts';
import { SubAgentTracker } from './subagent-progress.ts';
import type { Chunk } from './types.ts';

type EventOfType<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;

/** Adds the events of a run to its reply. */
export class EventTranslator {
  /** For each new request of a tool call, by its id: the id of the call's part. */
  readonly requestCallIds: Map<string, string> = new Map();
  readonly #reply: ReplyBuilder;
  readonly #subAgents: SubAgentTracker;
  #activeModelCallCount = 0;
  /** A model call of the current step has succeeded without tool calls. */
  #hasAnswer = false;

  constructor(reply: ReplyBuilder, previousChunks: readonly Chunk[]) {
    this.#reply = reply;
    this.#subAgents = new SubAgentTracker(previousChunks);
  }

  addEvent(event: RunEvent): void {
    const { type, callIds } = event;
    if (type === 'custom') this.#addData(event);
    else if (type === 'tool-result') this.#reply.settleCall(toPartId(event, event.id), toCallResult(event));
    else if (type === 'request' && event.toolCallId !== undefined) this.requestCallIds.set(event.id, toPartId(event));
    else if (callIds) this.#addSubAgentEvent(callIds, event);
    else this.#addAgentEvent(event);
  }

  #addAgentEvent(event: RunEvent): void {
    const reply = this.#reply;
    switch (event.type) {
      case 'text-delta':
        return reply.addText('text', event.text, getAuthor(event));
      case 'reasoning-delta':
        return reply.addText('reasoning', event.text, getAuthor(event));
      case 'tool-input-delta':
        reply.endText(getAuthor(event));
        return reply.addCallInput(toCallHeader(event), event.text);
      case 'tool-call':
        reply.endText(getAuthor(event));
        return reply.addCall(toCallHeader(event), toJson(event.input));
      case 'file':
        reply.endText(getAuthor(event));
        return reply.write({ type: 'file', mediaType: event.mediaType, url: event.url });
      case 'source':
        return reply.addSource(event);
      case 'handoff':
        return reply.write({ type: 'data-handoff', data: { to: event.to } });
      case 'model-start':
        return event.isSideCall ? undefined : this.#startModelCall();
      case 'model-end':
        return event.isSideCall ? undefined : this.#endModelCall(event);
      default:
    }
  }

  /** Concurrent model calls share a step. */
  #startModelCall(): void {
    if (this.#activeModelCallCount++ > 0) return;
    this.#hasAnswer = false;
    this.#reply.startStep();
  }

  /** The step stays open for the results of its tool calls, or for a retry to replace it. */
  #endModelCall(event: EventOfType<'model-end'>): void {
    this.#reply.endText(getAuthor(event));
    this.#hasAnswer ||= event.finishReason !== 'error' && event.finishReason !== 'tool-calls';
    if (--this.#activeModelCallCount === 0 && this.#hasAnswer) this.#reply.finishStep();
  }

  #addSubAgentEvent([toolCallId]: readonly string[], event: RunEvent): void {
    // A resumed run starts the call again for which it paused.
    if (event.type === 'tool-call' && this.#reply.state.calls.has(toPartId(event, event.id))) return;
    const update = this.#subAgents.addEvent(toolCallId!, event);
    if (update) this.#reply.write(update);
  }

  #addData(event: EventOfType<'custom'>): void {
    const data = toJson(event.data);
    if (!event.isPreliminary) return this.#reply.write(toDataChunk(data));
    const toolCallId = toPartId(event);
    if (this.#reply.state.findOpenCall(toolCallId))
      this.#reply.write({ type: 'tool-output-available', toolCallId, output: data, preliminary: true });
  }
}

function getAuthor({ path, itemIndex }: RunEvent): string {
  return `${path.join()}:${itemIndex}`;
}

/** A sub-agent's call ids are unique only within the call that runs it. */
function toPartId({ callIds = [] }: RunEvent, ...ownId: [string?]): string {
  return [...callIds, ...ownId].join('/');
}

function toCallHeader(event: EventOfType<'tool-call' | 'tool-input-delta'>): ToolCallHeader {
  return { toolCallId: event.id, toolName: event.tool, providerExecuted: event.providerExecuted };
}

/** The output of a failed call is meant for the model, and may have private text. */
function toCallResult({ output, isError, isDenied, error }: EventOfType<'tool-result'>): CallResult {
  if (isDenied) return { isDenied };
  if (!isError) return { output: toJson(output) };
  return { errorText: formatErrorText(error?.code ?? 'tool_error', error?.safeMessage) };
}

function toDataChunk(value: unknown): Chunk {
  const { type, id, data = null, transient } = Object(value) as Record<string, unknown>;
  if (typeof type !== 'string' || !type.startsWith('data-')) return { type: 'data-custom', data: value };
  const partId = typeof id === 'string' || typeof id === 'number' ? String(id) : undefined;
  return { type: type as `data-${string}`, id: partId, data, transient: transient === true || undefined };
}
