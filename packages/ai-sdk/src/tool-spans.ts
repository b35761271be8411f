import { Attr, Operation, UNKNOWN_TOOL, type ToolCallStatus } from '@spanloom/semconv';
import { errorMessage, SpanloomError, type Span } from '@spanloom/sink';
import type { ToolDefinition } from '@spanloom/sink/genai';
import { createContent } from '@spanloom/sink/util';
import type { ModelMessage } from 'ai';
import type { CallScope, MutableAttributes } from './call-scope.ts';
import { CANCELLED, fromError, type Interruption } from './interruption.ts';
import { parseArguments } from './messages.ts';
import type { PromptPart, ReplyPart, StepPart } from './part-types.ts';

interface ToolCall {
  readonly toolCallId: string;
  readonly toolName: string;
  readonly input: unknown;
}

const SUCCESS_ATTRIBUTES = { [Attr.toolCallStatus]: 'success' };

/** The `execute_tool` spans of one call. */
export class ToolSpans {
  /** The tools that the model was last given. `undefined` if there are none, or `recordInputs` is false. */
  definitions: readonly ToolDefinition[] | undefined;
  readonly #scope: CallScope;
  readonly #runningSpans = new Set<Span>();
  /** The spans of tools that have returned, by call id. Some providers give several calls one id. */
  readonly #settledSpans = new Map<string, Span[]>();
  /** The provider may return the result of its own tool in a later step. */
  #providerCalls: Map<string, { readonly input: string; readonly dynamic?: boolean }> | undefined;

  constructor(scope: CallScope) {
    this.#scope = scope;
  }

  get isRunning(): boolean {
    return this.#runningSpans.size > 0;
  }

  async execute<T>(call: ToolCall, execute: () => PromiseLike<T>): Promise<T> {
    const span = this.#startSpan(call);
    this.#runningSpans.add(span);
    try {
      const result = await span.run(execute);
      this.#settledSpans.getOrInsert(call.toolCallId, []).push(span);
      return result;
    } catch (error) {
      this.#endSpan(span, 'error', fromError(error));
      throw error;
    } finally {
      this.#runningSpans.delete(span);
    }
  }

  /** Ends the span of a tool that returned. The AI SDK reports the output only after `execute`. */
  recordOutput(toolCallId: string, output: unknown): void {
    const spans = this.#settledSpans.get(toolCallId);
    if (!spans) return;
    if (spans.length === 1) this.#settledSpans.delete(toolCallId);
    this.#endWithOutput(spans.shift()!, output);
  }

  /** Records the tools that the provider executed, from its reply. */
  recordProviderTools(content: readonly ReplyPart[]): void {
    for (const part of content) {
      if (part.type === 'tool-call' && part.providerExecuted)
        (this.#providerCalls ??= new Map()).set(part.toolCallId, part);
      if (part.type !== 'tool-result' || part.preliminary) continue;
      const { toolCallId, toolName } = part;
      const { input, dynamic = part.dynamic } = this.#providerCalls?.get(toolCallId) ?? {};
      this.#providerCalls?.delete(toolCallId);
      const isKnown = !dynamic || this.#findDefinition(toolName) !== undefined;
      const span = this.#startSpan({ toolCallId, toolName, input: parseArguments(input) }, isKnown, 'extension');
      if (part.isError) this.#endSpan(span, 'error', { error: toProviderToolError(part.result), isCancelled: false });
      else this.#endWithOutput(span, part.result);
    }
  }

  /** Records the calls of a step that were not executed, because they were invalid or a policy denied them. */
  recordRejectedCalls(content: readonly StepPart[]): void {
    for (const part of content) {
      if (part.type === 'tool-approval-response' && !part.approved)
        this.#endSpan(this.#startSpan(part.toolCall), 'denied');
      if (part.type !== 'tool-call' || !part.invalid || part.providerExecuted) continue;
      const isKnown =
        (part.error as Error | undefined)?.name === 'AI_InvalidToolInputError' || !!this.#findDefinition(part.toolName);
      const span = this.#startSpan(part, isKnown);
      this.#endSpan(span, isKnown ? 'validation_failed' : 'error', { error: part.error, isCancelled: false });
    }
  }

  /** Records the calls that a user denied, if the prompt ends with the answers to approval requests. */
  recordDeniedApprovals(messages: readonly ModelMessage[]): void {
    const last = messages.at(-1);
    if (last?.role !== 'tool') return;
    const deniedIds = new Set(
      last.content.flatMap((part) => (part.type === 'tool-approval-response' && !part.approved ? part.approvalId : [])),
    );
    if (deniedIds.size === 0) return;
    const parts = messages.flatMap(({ content }): readonly PromptPart[] =>
      typeof content === 'string' ? [] : content,
    );
    const callIds = new Set(
      parts.flatMap((part) =>
        part.type === 'tool-approval-request' && deniedIds.has(part.approvalId) ? part.toolCallId : [],
      ),
    );
    for (const part of parts.toReversed()) {
      if (part.type === 'tool-call' && callIds.delete(part.toolCallId)) this.#endSpan(this.#startSpan(part), 'denied');
    }
  }

  /** Ends every open span, because the call has ended. */
  endAll(): void {
    for (const span of this.#runningSpans) this.#scope.endSpan(span, CANCELLED);
    for (const spans of this.#settledSpans.values()) for (const span of spans) this.#endSpan(span, 'success');
    this.#runningSpans.clear();
    this.#settledSpans.clear();
  }

  #findDefinition(toolName: string): ToolDefinition | undefined {
    return this.definitions?.find(({ name }) => name === toolName);
  }

  /** The name of a tool that the call does not have is model-generated, so it is content. */
  #startSpan({ toolCallId, toolName, input }: ToolCall, isKnown = true, toolType = 'function'): Span {
    const { recordsAll } = this.#scope;
    const target = isKnown ? toolName : UNKNOWN_TOOL;
    const attributes: MutableAttributes = {};
    attributes[Attr.operationName] = Operation.executeTool;
    attributes[Attr.toolName] = target;
    attributes[Attr.toolType] = toolType;
    attributes[Attr.toolDescription] = this.#findDefinition(toolName)?.description;
    attributes[Attr.toolCallId] = toolCallId;
    const content = createContent(Attr.toolCallArguments, () => input);
    if (!isKnown) content[Attr.requestedToolName] = () => toolName;
    return this.#scope.startSpan({
      operation: Operation.executeTool,
      target,
      attributes,
      content: recordsAll ? content : undefined,
      // The spans of the work that the tool does would repeat its arguments and its result.
      maxContent: recordsAll ? undefined : 'hidden',
    });
  }

  #endWithOutput(span: Span, output: unknown): void {
    const content: Record<string, () => unknown> = {};
    if (this.#scope.recordsAll) content[Attr.toolCallResult] = () => output;
    span.set({ attributes: SUCCESS_ATTRIBUTES, content });
    span.end();
  }

  #endSpan(span: Span, status: ToolCallStatus, interruption?: Interruption): void {
    if (!interruption?.isCancelled) span.set({ attributes: { [Attr.toolCallStatus]: status } });
    this.#scope.endSpan(span, interruption);
  }
}

function toProviderToolError(result: unknown): Error {
  const message = typeof result === 'object' ? JSON.stringify(result) : errorMessage(result);
  return new SpanloomError('provider_error', message, { quotesData: true });
}
