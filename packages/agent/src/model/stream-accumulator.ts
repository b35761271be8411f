import type { LanguageModelV4Reasoning, LanguageModelV4StreamPart, LanguageModelV4Text } from '@ai-sdk/provider';
import { SpanloomError } from '@spanloom/sink';
import type { ProviderResult } from './interpret-reply.ts';
import { toStreamError } from './provider-error.ts';

type TextBlock = LanguageModelV4Text | LanguageModelV4Reasoning;
type TextChunk = Extract<LanguageModelV4StreamPart, { type: `${TextBlock['type']}-${'start' | 'delta' | 'end'}` }>;

/** This is how the OpenAI-compatible provider reports an interrupted stream. */
function isMissingFinishError(error: Error): boolean {
  return error.message.includes('ended without a finish reason');
}

/** Builds from a stream's chunks the result that the same call would have returned without streaming. */
export class StreamAccumulator implements ProviderResult {
  readonly content: ProviderResult['content'] = [];
  finishReason: ProviderResult['finishReason'];
  usage: ProviderResult['usage'];
  response: ProviderResult['response'];
  warnings: ProviderResult['warnings'];
  /** `performance.now()` at the first chunk that the model generated. */
  firstChunkTime: number | undefined;
  hasStartedToolCall = false;
  readonly #openBlocks = { text: new Map<string, TextBlock>(), reasoning: new Map<string, TextBlock>() };
  #error: Error | undefined;

  add(chunk: LanguageModelV4StreamPart): void {
    switch (chunk.type) {
      case 'text-delta':
      case 'text-start':
      case 'text-end':
        return this.#addText('text', chunk);
      case 'reasoning-delta':
      case 'reasoning-start':
      case 'reasoning-end':
        return this.#addText('reasoning', chunk);
      case 'tool-input-start':
        this.hasStartedToolCall ||= !chunk.providerExecuted;
        this.firstChunkTime ??= performance.now();
        return;
      case 'stream-start':
        this.warnings = chunk.warnings;
        return;
      case 'response-metadata':
        this.response = { id: chunk.id ?? this.response?.id, modelId: chunk.modelId ?? this.response?.modelId };
        return;
      case 'finish':
        ({ finishReason: this.finishReason, usage: this.usage } = chunk);
        return;
      case 'error':
        this.#error ??= toStreamError(chunk.error);
        return;
      case 'tool-call':
      case 'tool-result':
      case 'tool-approval-request':
      case 'source':
      case 'file':
      case 'reasoning-file':
      case 'custom':
        this.firstChunkTime ??= performance.now();
        this.content.push(chunk);
    }
  }

  /** After the stream has ended: why it is not a complete reply, if it is not. */
  get error(): Error | undefined {
    const { unified = 'interrupted', raw } = this.finishReason ?? {};
    if (this.#error && !isMissingFinishError(this.#error)) return this.#error;
    // A provider ends an interrupted stream with no reason from the model, and with `other` or an error chunk.
    const isInterrupted = unified === 'interrupted' || (raw === undefined && (unified === 'other' || this.#error));
    if (!isInterrupted) return undefined;
    const message =
      "The model's stream ended before the reply was complete, so none of it was used. Run or resume it again.";
    return new SpanloomError('incomplete_stream', message);
  }

  #addText(type: TextBlock['type'], chunk: TextChunk): void {
    const openBlocks = this.#openBlocks[type];
    let block = openBlocks.get(chunk.id);
    if (!block) {
      this.firstChunkTime ??= performance.now();
      block = { type, text: '' } as TextBlock;
      openBlocks.set(chunk.id, block);
      this.content.push(block);
    }
    if (chunk.providerMetadata) block.providerMetadata = chunk.providerMetadata;
    if ('delta' in chunk) block.text += chunk.delta;
    else if (chunk.type.endsWith('-end')) openBlocks.delete(chunk.id);
  }
}
