import { Attr, Operation, SpanEvent } from '@spanloom/semconv';
import type { Fields, Span } from '@spanloom/sink';
import { computeCost, getProviderName, getTokenCounts, toGenAiOutput, toGenAiParts } from '@spanloom/sink/genai';
import type { CallScope, StartEvent } from './call-scope.ts';
import { fromError, type Interruption } from './interruption.ts';

/** The inputs of the functions that {@link ModelCall} records. Each function has only some of them. */
interface InputFields {
  readonly value?: string | readonly string[];
  readonly query?: string;
  readonly documents?: readonly unknown[];
  readonly text?: string;
}

interface OutputFields {
  readonly ranking?: readonly { readonly originalIndex: number; readonly score: number }[];
  readonly text?: string;
  readonly response?: { readonly id?: string; readonly modelId?: string };
}

/** The span operation of each AI SDK function that only calls a model. */
export const MODEL_OPERATIONS: ReadonlyMap<string, string> = new Map([
  ['ai.embed', Operation.embeddings],
  ['ai.embedMany', Operation.embeddings],
  ['ai.rerank', Operation.rerank],
  ['ai.generateSpeech', 'generate_speech'],
  ['ai.transcribe', 'transcribe'],
]);

/** Records a call that is not a generation, such as `embed`, as one client span for all its requests. */
export class ModelCall {
  readonly #scope: CallScope;
  readonly #span: Span;
  readonly #provider: string;
  readonly #modelId: string;
  readonly #isBatched: boolean;
  readonly #isTranscription: boolean;
  /** The number of attempts so far for each batch. */
  readonly #attemptCounts = new Map<unknown, number>();
  #inputTokens: number | undefined;
  #dimensionCount: number | undefined;

  constructor(scope: CallScope, event: StartEvent & InputFields & { readonly dimensions?: number }) {
    const operation = MODEL_OPERATIONS.get(event.operationId)!;
    this.#scope = scope;
    this.#provider = getProviderName(event.provider);
    this.#modelId = event.modelId;
    this.#isBatched = event.operationId === 'ai.embedMany';
    this.#isTranscription = event.operationId === 'ai.transcribe';
    this.#dimensionCount = event.dimensions;
    this.#span = scope.startSpan({
      operation,
      target: event.modelId,
      kind: 'client',
      attributes: {
        [Attr.operationName]: operation,
        [Attr.providerName]: this.#provider,
        [Attr.requestModel]: event.modelId,
        [Attr.agentName]: event.functionId,
      },
      content: this.#isTranscription ? undefined : { [Attr.inputMessages]: () => toInputMessages(event) },
    });
  }

  /** The AI SDK reports no failed attempt, so a retry is a second request for the same `values`. */
  startRequest(values?: readonly string[]): void {
    const batch = this.#isBatched ? values : undefined;
    const attemptCount = this.#attemptCounts.get(batch) ?? 0;
    this.#attemptCounts.set(batch, attemptCount + 1);
    if (attemptCount > 0)
      this.#span.event(SpanEvent.retry, { level: 'warn', attributes: { [Attr.retryAttempt]: attemptCount } });
  }

  /** Tokens are added for each request, because the batches that succeeded are billed even if a later one fails. */
  addEmbeddings(embeddings: readonly (readonly number[])[], tokens: number): void {
    const { input } = getTokenCounts({ inputTokens: { total: tokens } });
    if (input !== undefined) this.#inputTokens = (this.#inputTokens ?? 0) + input;
    this.#dimensionCount = embeddings[0]?.length ?? this.#dimensionCount;
  }

  complete({ ranking, text, response }: OutputFields): void {
    const getText = ranking
      ? () => JSON.stringify(ranking.map(({ originalIndex, score }) => ({ index: originalIndex, score })))
      : this.#isTranscription && (() => text ?? '');
    const content: Fields['content'] =
      getText && this.#scope.recordsOutputs
        ? { [Attr.outputMessages]: () => toGenAiOutput(getText(), 'stop') }
        : undefined;
    this.#span.set({
      attributes: { [Attr.responseId]: response?.id, [Attr.responseModel]: response?.modelId },
      content,
    });
    this.#end(undefined);
  }

  fail(error: unknown): void {
    this.#end(fromError(error));
  }

  #end(interruption: Interruption | undefined): void {
    const names = { provider: this.#provider, model: this.#modelId, requestedModel: this.#modelId };
    const tokens = getTokenCounts({ inputTokens: { total: this.#inputTokens }, outputTokens: { total: 0 } });
    this.#span.set({
      attributes: {
        [Attr.inputTokens]: this.#inputTokens,
        [Attr.embeddingDimensions]: this.#dimensionCount,
        [Attr.cost]: computeCost(this.#scope.prices, names, tokens),
      },
    });
    this.#scope.endSpan(this.#span, interruption);
  }
}

/** One message, because a long array of messages loses its first items, and the first item here is the query. */
function toInputMessages({ value, query, documents = [], text }: InputFields): object[] {
  const items = [value ?? query ?? text ?? [], documents].flat();
  const parts = items.flatMap((item) => toGenAiParts(typeof item === 'string' ? item : JSON.stringify(item)));
  return [{ role: 'user', parts }];
}
