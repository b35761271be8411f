import { MAX_ATTRIBUTE_BYTES } from '@spanloom/semconv';
import { errorMessage, SpanloomError } from '@spanloom/sink';
import type { ProviderUsage } from '@spanloom/sink/genai';
import type { LanguageModelUsage, Warning } from 'ai';
import type { ReplyPart, StreamChunk } from './part-types.ts';

/** More than an attribute holds, so that a secret at the attribute's limit is still complete when it is masked. */
const MAX_TEXT_LENGTH = 2 * MAX_ATTRIBUTE_BYTES;

/** A provider's result, or as much of it as has been streamed. */
export interface Reply {
  readonly content?: readonly ReplyPart[] | undefined;
  readonly finishReason?: { readonly unified: string } | undefined;
  readonly usage?: ProviderUsage | undefined;
  readonly response?: { readonly id?: string; readonly modelId?: string } | undefined;
  readonly warnings?: readonly Warning[] | undefined;
  readonly secondsToFirstChunk?: number | undefined;
}

/** The fields in which the AI SDK reports a step of any function. */
interface StepSummary extends Pick<Reply, 'response' | 'warnings'> {
  readonly finishReason: string;
  readonly usage: LanguageModelUsage;
}

/** Creates a reply for a model call that did not pass through the integration. */
export function toReply(step: StepSummary, content: readonly ReplyPart[], msToFirstChunk: number | undefined): Reply {
  const { inputTokens, outputTokens, inputTokenDetails, outputTokenDetails } = step.usage;
  return {
    content,
    finishReason: { unified: step.finishReason },
    usage: {
      inputTokens: {
        total: inputTokens,
        cacheRead: inputTokenDetails?.cacheReadTokens,
        cacheWrite: inputTokenDetails?.cacheWriteTokens,
      },
      outputTokens: { total: outputTokens, reasoning: outputTokenDetails?.reasoningTokens },
    },
    response: step.response,
    warnings: step.warnings,
    secondsToFirstChunk: msToFirstChunk === undefined ? undefined : msToFirstChunk / 1000,
  };
}

/** Collects a provider's stream. Its text is bounded, however long the stream is. */
export class StreamedReply implements Reply {
  readonly content: ReplyPart[] = [];
  finishReason: Reply['finishReason'];
  usage: Reply['usage'];
  response: Reply['response'];
  warnings: Reply['warnings'];
  secondsToFirstChunk: number | undefined;
  /** The first error in the stream. */
  error: Error | undefined;
  readonly #startTime: number;
  #lastBlock: { type: 'text' | 'reasoning'; text: string } | undefined;

  constructor(startTime: number) {
    this.#startTime = startTime;
  }

  add(chunk: StreamChunk): void {
    switch (chunk.type) {
      case 'text-delta':
        return this.#addText('text', chunk.delta);
      case 'reasoning-delta':
        return this.#addText('reasoning', chunk.delta);
      case 'tool-input-start':
        return this.#markOutput();
      case 'tool-call':
      case 'tool-result':
      case 'file':
        this.#markOutput();
        if (chunk.type !== 'tool-result' || !chunk.preliminary) this.content.push(chunk);
        return;
      case 'stream-start':
        this.warnings = chunk.warnings;
        return;
      case 'response-metadata':
        this.response = { id: chunk.id ?? this.response?.id, modelId: chunk.modelId ?? this.response?.modelId };
        return;
      case 'finish':
        this.usage = chunk.usage;
        if (!isInterrupted(chunk.finishReason)) this.finishReason = chunk.finishReason;
        return;
      case 'error':
        this.error ??= toStreamError(chunk.error);
    }
  }

  #addText(type: 'text' | 'reasoning', delta: string | undefined): void {
    if (!delta) return;
    this.#markOutput();
    if (this.#lastBlock?.type !== type || this.content.at(-1) !== this.#lastBlock)
      this.content.push((this.#lastBlock = { type, text: '' }));
    if (this.#lastBlock.text.length < MAX_TEXT_LENGTH) this.#lastBlock.text += delta;
  }

  #markOutput(): void {
    this.secondsToFirstChunk ??= (performance.now() - this.#startTime) / 1000;
  }
}

/** Some providers end an interrupted stream with `other`, and no reason from the model. */
function isInterrupted(reason: { readonly unified: string; readonly raw?: string | undefined } | undefined): boolean {
  return reason?.unified === 'interrupted' || (reason?.unified === 'other' && !reason.raw);
}

/** An error chunk is often the provider's raw body, whose `code` would otherwise be exported as the error's type. */
function toStreamError(cause: unknown): Error {
  if (cause instanceof Error) return cause;
  return new SpanloomError('provider_error', errorMessage(cause), { quotesData: true });
}
