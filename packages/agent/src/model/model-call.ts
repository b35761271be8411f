import type { LanguageModelV4, LanguageModelV4CallOptions } from '@ai-sdk/provider';
import { isSpanloomError, type Span } from '@spanloom/sink';
import {
  describeChat,
  endSpanWithError,
  getConversationId,
  getTokenCounts,
  recordResponse,
  removeUrlSecrets,
  toUsage,
  type PriceSource,
} from '@spanloom/sink/genai';
import type { HandlerOptions, Retry, Usage } from '@spanloom/workflow';
import type { EngineAttempt, EngineContext } from '@spanloom/workflow/engine';
import type { AgentEvent } from '../messages/events.ts';
import { prepareRequest, type ModelRequest } from '../request/prepare-request.ts';
import { runCountedCall } from './counted-call.ts';
import { getFinishReason, type ModelResponse, type ProviderResult, type ReplyRules } from './interpret-reply.ts';
import { ModerationError, type Moderation } from './moderation.ts';
import { Moderator, type ModerationState } from './moderator.ts';
import { ProviderCall, type CallSummary } from './provider-call.ts';
import { getRetryAfter, isRetryable } from './provider-error.ts';
import { ReplyError } from './reply-error.ts';
import { ReplyEvents } from './reply-events.ts';
import { reportWarnings } from './warnings.ts';

/** A call fails if the provider requests a longer delay, because an earlier retry would only be rejected. */
const MAX_RETRY_AFTER_MS = 60_000;

const UNBILLED: Usage = Object.freeze({
  ...toUsage(getTokenCounts(undefined), undefined),
  modelCalls: 0,
  partial: false,
  costPartial: false,
});

export interface ModelSettings extends Pick<HandlerOptions, 'limit' | 'timeout'> {
  readonly retry: Retry;
  readonly moderation?: Moderation | undefined;
  readonly prices?: PriceSource | undefined;
}

/** What all the model calls of one agent share. */
export interface AgentIdentity {
  readonly id: string;
  readonly name: string;
  readonly loggedWarnings: Set<string>;
}

export interface ModelCallContext {
  readonly attempt: EngineAttempt;
  readonly agent: AgentIdentity;
  readonly settings: ModelSettings;
  /** The model, then its fallbacks. */
  readonly models: readonly LanguageModelV4[];
  readonly moderationState: ModerationState;
  /** The reply is not part of the conversation, so its content is not streamed. */
  readonly isSideCall: boolean;
  /** True for an error that the caller handles by changing the request, instead of a retry or a fallback. */
  readonly canRecover: (error: unknown) => boolean;
  /** Receives each fragment of a tool's input. An empty one starts the input. */
  readonly onToolInput: ((id: string, tool: string, text: string) => PromiseLike<void> | undefined) | undefined;
}

interface BilledResponse {
  readonly summary: CallSummary;
  readonly usage: Usage;
}

/** Gets one reply, with budget, moderation, retries and fallbacks. Each model that is tried gets one `chat` span. */
export class ModelCall {
  /** Of the requests that were billed, until `saveUsage`. */
  usages: Usage[] = [];
  readonly #context: ModelCallContext;
  readonly #request: ModelRequest & ReplyRules;
  readonly #moderator: Moderator | undefined;
  /** The events of the current request that wait for moderation. */
  #heldEvents: AgentEvent[] | undefined;
  #hasStreamedText = false;

  constructor(context: ModelCallContext, request: ModelRequest & ReplyRules) {
    const { settings, attempt, agent } = context;
    this.#context = context;
    this.#request = request;
    this.#moderator = settings.moderation && new Moderator(settings.moderation, attempt, agent.id);
  }

  /** Another request would stream its text after this one's, or bypass moderation. */
  get isFinal(): boolean {
    return this.#hasStreamedText || this.#moderator?.isBlocking === true || this.#context.attempt.scope.aborted;
  }

  /** The one entry to a provider: it is called only if the reply is not recorded. */
  getResponse(modelIndex = 0): Promise<ModelResponse> {
    const { attempt, models, canRecover } = this.#context;
    const response = this.#callModel(models[modelIndex]!);
    if (modelIndex + 1 === models.length) return response;
    return response.catch((error: unknown) => {
      const isAnswer = error instanceof ReplyError || (isSpanloomError(error) && error.code.startsWith('budget_'));
      if (this.isFinal || isAnswer || canRecover(error)) throw error;
      attempt.reportRetry({ attempt: modelIndex + 1, delay: 0, error });
      return this.getResponse(modelIndex + 1);
    });
  }

  /** Call it when the reply is recorded or the call has failed, so that a crash keeps both the reply and its usage or neither. */
  saveUsage(): void {
    for (const usage of this.usages) this.#context.attempt.usage.add(usage);
    this.usages = [];
  }

  /** Moderation runs outside the budget's limiter, because a hook may call a model that waits for the same limiter. */
  async #callModel(model: LanguageModelV4): Promise<ModelResponse> {
    const { attempt, moderationState } = this.#context;
    const moderator = this.#moderator;
    const prepared = prepareRequest(this.#request, model);
    const options = prepared instanceof Promise ? await prepared : (prepared as LanguageModelV4CallOptions);
    let span: Span | undefined;
    try {
      if (moderator) await moderator.checkInput(this.#request.messages, moderationState);
      const { summary, usage } = await attempt.usage.runWithinBudget(attempt, () =>
        this.#sendWithRetry(model, options, (span = this.#startSpan(model, options))),
      );
      const response = summary.response!;
      try {
        // The text before an `error` is a preamble to a failed tool call, which a fallback would not repeat as its answer.
        if (response.reply.finishReason === 'error') this.#hasStreamedText = false;
        if (summary.error) throw summary.error;
        if (moderator) await moderator.check('output', [response.message]);
        if (this.#heldEvents) for (const event of this.#heldEvents) this.#emitContent(event);
      } finally {
        this.#emitEnd(response, usage);
      }
      if (span) moderator?.recordVerdicts(span);
      span?.end();
      return response;
    } catch (error) {
      if (error instanceof ModerationError) span ??= this.#startSpan(model, options);
      if (span) moderator?.recordVerdicts(span);
      if (span) endSpanWithError(span, error, attempt.scope.aborted);
      throw error;
    }
  }

  #startSpan(model: LanguageModelV4, options: LanguageModelV4CallOptions): Span | undefined {
    const { attempt, agent } = this.#context;
    if (!attempt.isTraced) return undefined;
    const spec = describeChat(model, options, attempt.isStreaming, getConversationId(attempt.run), agent.name);
    return attempt.startSpan(spec);
  }

  #sendWithRetry(
    model: LanguageModelV4,
    options: LanguageModelV4CallOptions,
    span: Span | undefined,
  ): Promise<BilledResponse> {
    const { attempt, settings, canRecover } = this.#context;
    const { attempts, delay, when: isAllowed } = settings.retry;
    const when: Retry['when'] = (error) =>
      !this.isFinal &&
      isRetryable(error) &&
      (getRetryAfter(error) ?? 0) <= MAX_RETRY_AFTER_MS &&
      !canRecover(error) &&
      (isAllowed?.(error) ?? true);
    const send = (): Promise<BilledResponse> =>
      attempt.runWithLimits(model.modelId, settings, (scope) =>
        span ? span.run(() => this.#send(model, options, scope, span)) : this.#send(model, options, scope, span),
      );
    return attempt.withSpan(span).runWithRetry({ attempts, delay, when }, send, { getRequestedDelay: getRetryAfter });
  }

  /** An abort rejects immediately, even if the provider ignores its signal. */
  async #send(
    model: LanguageModelV4,
    prepared: LanguageModelV4CallOptions,
    scope: EngineContext['scope'],
    span: Span | undefined,
  ): Promise<BilledResponse> {
    const { attempt, settings } = this.#context;
    scope.throwIfAborted();
    const call = new ProviderCall(model);
    const options = { ...prepared, abortSignal: scope.signal };
    try {
      call.result = await scope.race(
        runCountedCall<Promise<ProviderResult>>(() =>
          attempt.isStreaming ? this.#stream(call, model, options) : Promise.resolve(model.doGenerate(options)),
        ),
      );
    } catch (error) {
      // A rejected request is not billed. An interrupted one is, although its token count may be unknown.
      const isBilled = call.result !== undefined || scope.aborted;
      this.#emitEnd(undefined, isBilled ? this.#bill(model, call.summarize(settings.prices), span) : UNBILLED);
      throw removeUrlSecrets(error);
    }
    const summary = call.summarize(settings.prices, this.#request);
    return { summary, usage: this.#bill(model, summary, span) };
  }

  #stream(call: ProviderCall, model: LanguageModelV4, options: LanguageModelV4CallOptions): Promise<ProviderResult> {
    const { attempt, agent, isSideCall, onToolInput } = this.#context;
    const forbidsCalls = options.toolChoice?.type === 'none';
    const heldEvents = (this.#heldEvents = this.#moderator && []) as AgentEvent[] | undefined;
    const onEvent = (event: AgentEvent): PromiseLike<void> | undefined => {
      const isToolInput = event.type === 'tool-input-delta';
      if (isSideCall || (isToolInput && forbidsCalls) || options.abortSignal!.aborted) return undefined;
      if (!isToolInput || event.text !== '') {
        if (heldEvents) heldEvents.push(event);
        else this.#emitContent(event);
      }
      return isToolInput ? onToolInput?.(event.id, event.tool, event.text) : undefined;
    };
    attempt.emit({ type: 'model-start', model: model.modelId, ...(isSideCall && { isSideCall }) });
    return call.stream(options, { events: new ReplyEvents(agent.id, this.#request.messages), onEvent }, attempt);
  }

  #emitContent(event: AgentEvent): void {
    this.#hasStreamedText ||= event.type === 'text-delta';
    this.#context.attempt.emit(event);
  }

  #emitEnd(response: ModelResponse | undefined, usage: Usage): void {
    const { attempt, isSideCall } = this.#context;
    if (!attempt.isStreaming) return;
    const finishReason = response ? getFinishReason(response.reply) : 'error';
    attempt.emit({ type: 'model-end', finishReason, usage, ...(isSideCall && { isSideCall }) });
  }

  #bill(model: LanguageModelV4, summary: CallSummary, span: Span | undefined): Usage {
    const { attempt, agent } = this.#context;
    const usage = toUsage(summary.tokens, summary.cost);
    attempt.usage.addUnsaved(usage);
    this.usages.push(usage);
    if (span) recordResponse(span, summary);
    const warnings = summary.result?.warnings;
    if (warnings?.length) reportWarnings(warnings, model.modelId, span, agent.loggedWarnings);
    return usage;
  }
}
