import { SpanloomError } from '@spanloom/sink';
import type { GenerateTextEndEvent, GenerateTextStartEvent, GenerateTextStepEndEvent } from 'ai';
import type { CallScope, StartEvent } from './call-scope.ts';
import type { Chat } from './chat.ts';
import { Generation, type PromptEvent } from './generation.ts';
import { fromAbortReason, fromError, type Interruption } from './interruption.ts';
import { observeStream, type ReadState } from './observe-stream.ts';
import type { ReplyPart, StepPart, StreamChunk } from './part-types.ts';
import { StreamedReply, toReply, type Reply } from './reply.ts';
import { ToolSpans } from './tool-spans.ts';

/** Records one `generateText` or `streamText` call, which may be an agent's. */
export class TextCall {
  readonly tools: ToolSpans;
  readonly isStreaming: boolean;
  readonly isJson: boolean;
  readonly #generation: Generation;
  readonly #maxRetries: number;
  #readState: ReadState | undefined;
  #stepHasChat = false;
  #awaitsApproval = false;

  constructor(scope: CallScope, event: StartEvent & GenerateTextStartEvent) {
    this.tools = new ToolSpans(scope);
    this.isJson = (event.output?.name ?? 'text') !== 'text';
    this.#generation = new Generation(scope, event, event, this.isJson, ({ content }) => {
      if (Array.isArray(content)) this.tools.recordProviderTools(content);
    });
    this.isStreaming = this.#generation.isStreaming;
    this.#maxRetries = event.maxRetries;
    this.tools.recordDeniedApprovals(event.messages ?? []);
  }

  /** `performance.now()` when the call began to wait for its reader, or `undefined` if it is working. */
  get idleSince(): number | undefined {
    return this.tools.isRunning ? undefined : this.#readState?.idleSince;
  }

  async callModel<T>(event: PromptEvent, execute: () => PromiseLike<T>): Promise<T> {
    const previous = this.#generation.chat;
    const chat = previous?.pendingRetry && !previous.hasEnded ? previous : this.#generation.startChat(event);
    const startTime = performance.now();
    this.tools.definitions = event.tools;
    this.#stepHasChat = true;
    this.#readState = undefined;
    let result: T;
    try {
      result = await chat.run(execute);
    } catch (error) {
      this.#handleModelError(chat, error);
      throw error;
    }
    const { stream } = result as { stream?: ReadableStream<StreamChunk> };
    if (stream) {
      const reply = (chat.reply = new StreamedReply(startTime));
      // Assigned in place, because the AI SDK recognises the result by identity and restores the fields that it redacted.
      (result as { stream: unknown }).stream = observeStream(stream, chat, reply, (this.#readState = { idleSince: 0 }));
    } else {
      chat.reply = result as Reply;
      chat.end();
    }
    return result;
  }

  endStep(step: GenerateTextStepEndEvent): void {
    const { content } = step;
    if (!this.#stepHasChat) {
      // Some agents call their model in another process, and report only the step.
      const chat = this.#generation.startChat(step.model);
      chat.reply = toReply(step, content.flatMap(toReplyPart), step.performance?.timeToFirstOutputMs);
      chat.end();
    }
    this.#stepHasChat = false;
    this.#readState = undefined;
    this.#awaitsApproval = content.some((part) => part.type === 'tool-approval-request' && !part.isAutomatic);
    this.tools.recordRejectedCalls(content);
  }

  complete(event: Pick<GenerateTextEndEvent, 'finishReason' | 'stoppedBy'> | undefined): void {
    this.tools.endAll();
    this.#generation.chat?.end();
    const failure = this.#generation.chatInterruption ?? (event && findStreamFailure(event));
    this.#generation.end(failure, this.#awaitsApproval ? 'paused' : 'completed');
  }

  fail(error: unknown): void {
    this.tools.endAll();
    this.#generation.end(this.#generation.classifyError(error));
  }

  /** A reader often stops because of an error in the stream. The call has then failed, and was not cancelled. */
  abort(reason: unknown): void {
    const previous = this.#generation.chatInterruption;
    const hasFailed = previous && !previous.isCancelled && previous.error !== reason;
    this.tools.endAll();
    this.#generation.end(hasFailed ? previous : fromAbortReason(reason));
  }

  expire(): void {
    this.#readState = undefined;
    this.#generation.expire();
  }

  #handleModelError(chat: Chat, error: unknown): void {
    const isRetried = (error as { isRetryable?: unknown } | null)?.isRetryable && chat.retryCount < this.#maxRetries;
    if (isRetried) return void (chat.pendingRetry = { error, failedAt: performance.now() });
    chat.end(fromError(error));
    // The error of a later step reaches the hooks only if the stream is read.
    this.#readState = { idleSince: performance.now() };
  }
}

function toReplyPart(part: StepPart): ReplyPart | [] {
  if (part.type === 'text' || part.type === 'reasoning') return part;
  if (part.type !== 'tool-call') return [];
  return { type: part.type, toolCallId: part.toolCallId, toolName: part.toolName, input: JSON.stringify(part.input) };
}

/** `streamText` passes some errors only to its reader, such as one that `prepareStep` throws after the first step. */
function findStreamFailure(event: Pick<GenerateTextEndEvent, 'finishReason' | 'stoppedBy'>): Interruption | undefined {
  const isInterrupted = event.finishReason === 'tool-calls' && 'stoppedBy' in event && event.stoppedBy === undefined;
  if (!isInterrupted && event.finishReason !== 'error') return undefined;
  return fromError(
    new SpanloomError('incomplete_stream', 'The stream ended with an error, which only its reader received.'),
  );
}
