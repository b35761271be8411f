import { Attr, Operation, type Outcome } from '@spanloom/semconv';
import type { Span } from '@spanloom/sink';
import { describeChat, getProviderName } from '@spanloom/sink/genai';
import type { Instructions, ModelMessage } from 'ai';
import type { CallScope, MutableAttributes, StartEvent } from './call-scope.ts';
import { Chat, describeOutput, getFinishReason, type ChatSummary } from './chat.ts';
import { CANCELLED, fromError, type Interruption } from './interruption.ts';
import { PromptConverter } from './messages.ts';
import type { Reply } from './reply.ts';
import { UsageTotals } from './usage-totals.ts';

type ChatRequest = Parameters<typeof describeChat>[1];

/** A prompt, the model that receives it, and its settings. */
export interface PromptEvent extends Omit<ChatRequest, 'prompt'> {
  readonly provider: string;
  readonly modelId: string;
  readonly instructions?: Instructions | undefined;
  readonly messages?: readonly ModelMessage[] | undefined;
}

const NO_MESSAGES: readonly never[] = [];

/** The `invoke_agent` span of a call that generates text or an object, and the `chat` spans under it. */
export class Generation {
  readonly isStreaming: boolean;
  /** The latest model call. */
  chat: Chat | undefined;
  /** How the latest model call was interrupted, if it was. */
  chatInterruption: Interruption | undefined;
  readonly #scope: CallScope;
  readonly #isJson: boolean;
  readonly #prompts: PromptConverter;
  readonly #totals = new UsageTotals();
  readonly #span: Span;
  readonly #onReply: ((reply: Reply) => void) | undefined;
  #lastReply: Reply | undefined;

  constructor(
    scope: CallScope,
    event: StartEvent,
    { instructions, messages = NO_MESSAGES }: Pick<PromptEvent, 'instructions' | 'messages'>,
    isJson: boolean,
    onReply?: (reply: Reply) => void,
  ) {
    const name = event.functionId || event.operationId.replace('ai.', '');
    this.isStreaming = event.operationId.includes('stream');
    this.#scope = scope;
    this.#isJson = isJson;
    this.#onReply = onReply;
    this.#prompts = new PromptConverter(scope.recordsOutputs);
    const attributes: MutableAttributes = {};
    attributes[Attr.operationName] = Operation.invokeAgent;
    attributes[Attr.agentId] = attributes[Attr.agentName] = name;
    attributes[Attr.providerName] = getProviderName(event.provider);
    attributes[Attr.requestModel] = event.modelId;
    attributes[Attr.outputType] = isJson ? 'json' : 'text';
    const content = this.#prompts.describe(instructions, messages);
    this.#span = scope.startSpan({ operation: Operation.invokeAgent, target: name, attributes, content });
  }

  startChat(event: PromptEvent): Chat {
    // A steering message interrupts a model call, which is then made again.
    this.chat?.end(CANCELLED);
    this.chatInterruption = undefined;
    const responseFormat = this.#isJson ? { type: 'json' } : undefined;
    const spec = describeChat(event, { ...event, prompt: NO_MESSAGES, responseFormat }, this.isStreaming);
    Object.assign(spec.content!, this.#prompts.describe(event.instructions, event.messages ?? NO_MESSAGES));
    return (this.chat = new Chat(this.#scope, spec, (summary) => this.#addChat(summary)));
  }

  /** Without both recording options the AI SDK replaces `error`, so the model's own error is recorded if there is one. */
  classifyError(error: unknown): Interruption {
    return (this.#scope.recordsAll ? undefined : this.chatInterruption) ?? fromError(error);
  }

  /** Ends the spans of a stream that nobody reads. */
  expire(): void {
    const interruption = this.chatInterruption ?? CANCELLED;
    if (this.chat?.hasEnded === false) {
      this.chat.expire(interruption);
      this.#totals.add({ input: undefined, output: undefined }, undefined);
    }
    this.#endSpan(interruption, 'completed');
  }

  end(interruption: Interruption | undefined, outcome: Outcome = 'completed'): void {
    this.chat?.end(interruption);
    this.#endSpan(interruption ?? this.chatInterruption, outcome);
  }

  #addChat({ reply, tokens, cost, interruption }: ChatSummary): void {
    this.chatInterruption = interruption;
    this.#lastReply = reply;
    // A rejected request is not billed. An interrupted one is, although its token count may be unknown.
    if (reply || interruption?.isCancelled) this.#totals.add(tokens, cost);
    if (reply) this.#onReply?.(reply);
  }

  #endSpan(interruption: Interruption | undefined, outcome: Outcome): void {
    const finishReason = getFinishReason(interruption ? undefined : this.#lastReply);
    const attributes = this.#totals.toAttributes();
    attributes[Attr.outcome] = interruption ? 'failed' : outcome;
    attributes[Attr.finishReasons] = [finishReason];
    this.#span.set({ attributes, content: describeOutput(this.#scope, this.#lastReply, finishReason) });
    this.#scope.endSpan(this.#span, interruption);
  }
}
