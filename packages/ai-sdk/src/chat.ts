import { Attr, SpanEvent } from '@spanloom/semconv';
import { errorFields, SpanloomError, type Fields, type Span, type SpanSpec, type TelemetrySink } from '@spanloom/sink';
import {
  computeCost,
  getTokenCounts,
  getResponseAttributes,
  runInChat,
  toGenAiFinishReason,
} from '@spanloom/sink/genai';
import { createContent } from '@spanloom/sink/util';
import { toGenAiOutput, type EnclosingChat, type PriceSource, type TokenCounts } from '@spanloom/sink/genai';
import type { CallScope } from './call-scope.ts';
import type { Interruption } from './interruption.ts';
import { toReplyParts } from './messages.ts';
import type { Reply } from './reply.ts';

/** What one `chat` span adds to its call. */
export interface ChatSummary {
  readonly reply: Reply | undefined;
  readonly tokens: TokenCounts;
  readonly cost: number | undefined;
  readonly interruption: Interruption | undefined;
}

/** One model call and its retries, as one `chat` span. */
export class Chat implements EnclosingChat {
  readonly telemetry: TelemetrySink;
  prices: PriceSource | undefined;
  hasEnded = false;
  /** As much as has been received. */
  reply: Reply | undefined;
  /** The failure of the last attempt, while the AI SDK waits to retry it. */
  pendingRetry: { readonly error: unknown; readonly failedAt: number } | undefined;
  retryCount = 0;
  readonly #scope: CallScope;
  readonly #spec: SpanSpec;
  readonly #onEnd: (summary: ChatSummary) => void;
  #span: Span | undefined;

  constructor(scope: CallScope, spec: SpanSpec, onEnd: (summary: ChatSummary) => void) {
    this.telemetry = scope.telemetry;
    this.prices = scope.prices;
    this.#scope = scope;
    this.#spec = spec;
    this.#onEnd = onEnd;
    this.#span = scope.startSpan(spec);
  }

  /** Makes one attempt, in the span. */
  run<T>(execute: () => T): T {
    const span = (this.#span ??= this.#scope.startSpan(this.#spec));
    if (this.pendingRetry) this.#recordRetry(span, this.pendingRetry);
    return runInChat(this, () => span.run(execute));
  }

  /** Ends the span of a stream that nobody reads. If it is read after all, a new span records its tokens. */
  expire(interruption: Interruption): void {
    if (this.#span) this.#scope.endSpan(this.#span, interruption);
    this.#span = undefined;
  }

  /** Only the first call has an effect. Without `interruption`, the reply decides whether the span failed. */
  end(interruption: Interruption | undefined = this.#findFailure()): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    const { reply } = this;
    const span = this.#span ?? (reply?.usage && this.#scope.startSpan(this.#spec));
    if (!span) return;
    const tokens = getTokenCounts(reply?.usage);
    const cost = this.prices && this.#computeCost(tokens);
    const summary = { result: reply, tokens, cost, secondsToFirstChunk: reply?.secondsToFirstChunk };
    const finishReason = getFinishReason(reply);
    const content = describeOutput(this.#scope, reply, finishReason);
    span.set({ attributes: getResponseAttributes(summary, finishReason), content });
    if (Array.isArray(reply?.warnings)) for (const warning of reply.warnings) this.#recordWarning(span, warning);
    this.#scope.endSpan(span, interruption);
    this.#onEnd({ reply, tokens, cost, interruption });
  }

  #findFailure(): Interruption | undefined {
    if (this.pendingRetry) return { error: this.pendingRetry.error, isCancelled: false };
    const reason = this.reply?.finishReason?.unified;
    if (reason !== undefined && reason !== 'error') return undefined;
    const error = reason
      ? new SpanloomError('provider_error', 'The model stopped with an error.')
      : new SpanloomError('incomplete_stream', "The model's stream ended before the reply was complete.");
    return { error, isCancelled: false };
  }

  #computeCost(tokens: TokenCounts): number | undefined {
    const requestedModel = this.#spec.target!;
    const provider = this.#spec.attributes![Attr.providerName] as string;
    const model = this.reply?.response?.modelId || requestedModel;
    return computeCost(this.prices, { provider, model, requestedModel }, tokens);
  }

  /** It is not also a log record, because the AI SDK logs it. Its details may quote the prompt. */
  #recordWarning(
    span: Span,
    warning: Partial<Record<'type' | 'feature' | 'setting' | 'message' | 'details', string>>,
  ): void {
    const { type, feature, setting, message, details = message } = warning;
    span.event(SpanEvent.modelWarning, {
      attributes: { [Attr.warningType]: type, [Attr.warningFeature]: feature ?? setting },
      content: details && this.#scope.recordsAll ? { [Attr.warningMessage]: () => details } : undefined,
    });
  }

  #recordRetry(span: Span, { error, failedAt }: NonNullable<Chat['pendingRetry']>): void {
    this.pendingRetry = undefined;
    const { attributes, content } = errorFields(this.#scope.toRecordedError(error));
    const retry = {
      [Attr.retryAttempt]: ++this.retryCount,
      [Attr.retryDelay]: Math.round(performance.now() - failedAt),
    };
    span.event(SpanEvent.retry, { level: 'warn', attributes: { ...attributes, ...retry }, content });
  }
}

export function getFinishReason(reply: Reply | undefined): string {
  return toGenAiFinishReason(reply?.finishReason?.unified ?? 'error');
}

/** Describes a reply, which may be partial. */
export function describeOutput(scope: CallScope, reply: Reply | undefined, finishReason: string): Fields['content'] {
  const parts = reply?.content;
  if (!scope.recordsOutputs || !parts || (parts.length === 0 && !reply.finishReason)) return undefined;
  return createContent(Attr.outputMessages, () => toGenAiOutput(toReplyParts(parts, scope.recordsAll), finishReason));
}
