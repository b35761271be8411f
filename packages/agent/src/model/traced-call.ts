import type {
  LanguageModelV4,
  LanguageModelV4CallOptions,
  LanguageModelV4GenerateResult,
  LanguageModelV4StreamPart,
  LanguageModelV4StreamResult,
} from '@ai-sdk/provider';
import type { Span } from '@spanloom/sink';
import { endSpanWithError, recordResponse, toUsage, withoutUrlSecrets, type PriceSource } from '@spanloom/sink/genai';
import { onAbort } from '@spanloom/sink/util';
import type { Usage } from '@spanloom/workflow';
import type { EngineContext } from '@spanloom/workflow/engine';
import { runCountedCall } from './counted-call.ts';
import type { ReplyRules } from './interpret-reply.ts';
import { ProviderCall } from './provider-call.ts';
import type { StreamAccumulator } from './stream-accumulator.ts';

/** The caller judges the reply. It is interpreted only for the span. */
const NO_RULES: ReplyRules = { messages: [], responseFormat: undefined, allowTruncated: true };

/** One call of a model that `traceModel` wraps. It passes on results, chunks and errors unchanged. */
export class TracedCall {
  /** Resolves with what the call used, or rejects if the provider rejected it. */
  readonly ended: Promise<{ readonly usage: Usage }>;
  readonly #ending = Promise.withResolvers<{ readonly usage: Usage }>();
  readonly #call: ProviderCall;
  readonly #model: LanguageModelV4;
  readonly #span: Span | undefined;
  readonly #signal: AbortSignal | undefined;
  readonly #prices: PriceSource | undefined;
  readonly #tracker: EngineContext['usage'] | undefined;
  readonly #removeAbortListener: (() => void) | undefined;
  #hasEnded = false;

  constructor(
    span: Span | undefined,
    model: LanguageModelV4,
    signal: AbortSignal | undefined,
    prices: PriceSource | undefined,
    tracker: EngineContext['usage'] | undefined,
  ) {
    this.ended = this.#ending.promise;
    this.#call = new ProviderCall(model);
    this.#model = model;
    this.#span = span;
    this.#signal = signal;
    this.#prices = prices;
    this.#tracker = tracker;
    // An aborted stream may never end.
    this.#removeAbortListener = signal && onAbort(signal, () => this.#end({ error: undefined }));
  }

  async generate(options: LanguageModelV4CallOptions): Promise<LanguageModelV4GenerateResult> {
    const result = (this.#call.result = await this.#send(() => this.#model.doGenerate(options)));
    this.#end();
    return result;
  }

  async stream(options: LanguageModelV4CallOptions): Promise<LanguageModelV4StreamResult> {
    const accumulator = this.#call.createAccumulator();
    const result = await this.#send(() => this.#model.doStream(options));
    this.#call.result = accumulator;
    return { ...result, stream: this.#observeStream(result.stream, accumulator) };
  }

  async #send<T>(request: () => PromiseLike<T>): Promise<T> {
    try {
      return await runCountedCall(() => (this.#span ? this.#span.run(request) : request()));
    } catch (error) {
      this.#end({ error });
      throw error;
    }
  }

  /** Reads ahead to the end, so that a stream that its caller abandons holds neither its span nor the budget. */
  #observeStream(source: ReadableStream<LanguageModelV4StreamPart>, accumulator: StreamAccumulator): typeof source {
    const reader = source.getReader();
    const readChunk = async (): Promise<LanguageModelV4StreamPart | undefined> => {
      try {
        const { done, value } = await reader.read();
        if (value) accumulator.add(value);
        if (done || value.type === 'finish') this.#end(accumulator.error && { error: accumulator.error });
        return value;
      } catch (error) {
        this.#end({ error });
        throw error;
      }
    };
    const chunks = readAhead(readChunk);
    return new ReadableStream({
      async pull(controller) {
        const chunk = await chunks();
        if (chunk) controller.enqueue(chunk);
        else controller.close();
      },
      cancel: (reason) => {
        this.#end({ error: reason }, true);
        return reader.cancel(reason);
      },
    });
  }

  #end(failure?: { readonly error: unknown }, isAborted = this.#signal?.aborted ?? false): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.#removeAbortListener?.();
    const span = this.#span;
    const summary = this.#call.summarize(this.#prices, failure || !span ? undefined : NO_RULES);
    // A rejected request is not billed. An interrupted one is, although its token count may be unknown.
    if (summary.result || isAborted) {
      const usage = toUsage(summary.tokens, summary.cost);
      this.#tracker?.add(usage);
      this.#ending.resolve({ usage });
    } else if (this.#tracker) this.#ending.reject(failure?.error);

    if (!span) return;
    recordResponse(span, summary);
    if (failure) endSpanWithError(span, withoutUrlSecrets(failure.error), isAborted);
    else span.end();
  }
}

interface Link<Item> {
  readonly item: Item | undefined;
  readonly next: Promise<Link<Item>> | undefined;
}

/** Calls `read` until it returns `undefined` or throws. Returns a function that gives those outcomes in order. */
function readAhead<Item>(read: () => Promise<Item | undefined>): () => Promise<Item | undefined> {
  function readLink(): Promise<Link<Item>> {
    const link = read().then((item) => ({ item, next: item === undefined ? undefined : readLink() }));
    link.catch(() => {});
    return link;
  }
  let head: Promise<Link<Item>> | undefined = readLink();
  return async () => {
    const link = await head;
    head = link?.next;
    return link?.item;
  };
}
