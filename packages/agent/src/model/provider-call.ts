import type { LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4StreamPart } from '@ai-sdk/provider';
import { computeCost, getProviderName, getTokenCounts, type PriceSource, type TokenCounts } from '@spanloom/sink/genai';
import { onAbort } from '@spanloom/sink/util';
import type { EngineContext } from '@spanloom/workflow/engine';
import type { AgentEvent } from '../messages/events.ts';
import { interpretReply, type ModelResponse, type ProviderResult, type ReplyRules } from './interpret-reply.ts';
import type { ReplyEvents } from './reply-events.ts';
import { StreamAccumulator } from './stream-accumulator.ts';

const CHUNKS_PER_YIELD_CHECK = 256;

export interface StreamObserver {
  readonly events: ReplyEvents;
  /** The stream is not read while a promise that it returns is pending. */
  readonly onEvent: (event: AgentEvent) => PromiseLike<void> | undefined;
}

export interface CallSummary {
  /** As much as was received. */
  readonly result: ProviderResult | undefined;
  /** Absent if the provider did not end its reply. */
  readonly response: ModelResponse | undefined;
  /** Why `response` must not be used. */
  readonly error: Error | undefined;
  readonly tokens: TokenCounts;
  readonly cost: number | undefined;
  readonly secondsToFirstChunk: number | undefined;
}

/** One request to a provider, and what has been received for it. */
export class ProviderCall {
  result: ProviderResult | undefined;
  readonly #model: LanguageModelV4;
  #streamStartTime = 0;

  constructor(model: LanguageModelV4) {
    this.#model = model;
  }

  /** Call it before the request of a stream. The accumulator becomes `result` when the stream opens. */
  createAccumulator(): StreamAccumulator {
    this.#streamStartTime = performance.now();
    return new StreamAccumulator();
  }

  async stream(
    options: LanguageModelV4CallOptions,
    observer: StreamObserver,
    context: EngineContext,
  ): Promise<ProviderResult> {
    const signal = options.abortSignal!;
    const accumulator = this.createAccumulator();
    const reader: ReadableStreamDefaultReader<LanguageModelV4StreamPart> = (
      await this.#model.doStream(options)
    ).stream.getReader();
    this.result = accumulator;
    const cancel = (reason: unknown): void => void reader.cancel(reason).catch(() => {});
    const removeAbortListener = onAbort(signal, () => cancel(signal.reason));
    try {
      for (let chunkCount = 1; ; chunkCount++) {
        const { done, value } = await reader.read();
        if (done) break;
        const chunk = observer.events.assignCallId(value);
        accumulator.add(chunk);
        const event = observer.events.toEvent(chunk);
        const pending = event && observer.onEvent(event);
        if (pending) await pending;
        if (chunkCount % CHUNKS_PER_YIELD_CHECK === 0) await context.yieldIfNeeded();
      }
    } catch (error) {
      cancel(error);
      throw error;
    } finally {
      removeAbortListener();
    }
    const { error } = accumulator;
    if (error) throw error;
    return accumulator;
  }

  /** Pass `rules` only if the provider has ended its reply. */
  summarize(prices: PriceSource | undefined, rules?: ReplyRules): CallSummary {
    const { result } = this;
    const { provider, modelId } = this.#model;
    const tokens = getTokenCounts(result?.usage);
    const names = prices && {
      provider: getProviderName(provider),
      model: result?.response?.modelId || modelId,
      requestedModel: modelId,
    };
    const firstChunkTime = result instanceof StreamAccumulator ? result.firstChunkTime : undefined;
    const interpretation = rules && interpretReply(result!, this.#model, rules, tokens.input);
    return {
      result,
      response: interpretation?.response,
      error: interpretation?.error,
      tokens,
      cost: names && computeCost(prices, names, tokens),
      secondsToFirstChunk: firstChunkTime === undefined ? undefined : (firstChunkTime - this.#streamStartTime) / 1000,
    };
  }
}
