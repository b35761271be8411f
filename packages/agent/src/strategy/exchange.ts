import type { LanguageModelV4, LanguageModelV4ToolChoice } from '@ai-sdk/provider';
import { createOptionError } from '@spanloom/sink/util';
import type { EngineAttempt } from '@spanloom/workflow/engine';
import { getContext, getCurrentTurn, isMessage, replaceContext, type History } from '../messages/history.ts';
import { toMessages } from '../messages/input.ts';
import type { ModelSchema } from '../messages/json-schema.ts';
import { getToolCalls } from '../messages/parts.ts';
import {
  createInvalidOutputError,
  createRepairPrompt,
  getResponseFormat,
  MAX_REPAIRS,
  parseOutput,
} from '../messages/structured-output.ts';
import type { Message, Reply } from '../messages/types.ts';
import { getFinishReason, type ModelResponse, type ReplyRules } from '../model/interpret-reply.ts';
import { ModelCall } from '../model/model-call.ts';
import { ModerationError } from '../model/moderation.ts';
import { ReplyError } from '../model/reply-error.ts';
import { ValidatedMessages, type ModelRequest } from '../request/prepare-request.ts';
import { awaitsDeferredResult, traceProviderCalls } from '../tools/provider-tools.ts';
import type { ToolSet } from '../tools/tool-set.ts';
import type { ToolDeclaration } from '../tools/tool-spec.ts';
import type { AgentRun } from './agent-run.ts';
import { reportCompaction } from './compress.ts';
import type { OptionEvaluator } from './option-evaluator.ts';
import { classifyRejection, createOverflowError, reduceContext, type Reduction, type Rejection } from './recovery.ts';
import type { Settings, ToolChoice } from './settings.ts';

/** The arguments of one `ask`. */
export interface ExchangeOptions {
  /** The prefix of the keys under which its model calls are recorded. */
  readonly key: string;
  readonly settings: Settings;
  readonly evaluator: OptionEvaluator;
  /** Default: the agent's. */
  readonly toolChoice: ToolChoice | undefined;
  readonly output: ModelSchema | undefined;
  /** The reply is not part of the conversation. */
  readonly isSideCall: boolean;
  /** Returns a context that a summary has shortened, if it can. */
  readonly summarize:
    | ((key: string, context: readonly Message[]) => Promise<readonly Message[] | undefined>)
    | undefined;
}

export interface ExchangeResult {
  readonly history: History;
  readonly reply: Reply;
  readonly output: unknown;
}

/** The input of one model call, with every function option evaluated. */
interface CallInput {
  readonly key: string;
  readonly model: LanguageModelV4;
  readonly instructions: readonly Message[];
  readonly context: readonly Message[];
  readonly tools: ToolSet;
  readonly declarations: ToolDeclaration[] | undefined;
}

/** The stored result of a model call. */
type CallRecord = ModelResponse | { readonly rejection: Rejection };

/**
 * One `ask`. It calls the model until there is a usable reply: again after a rejection that a smaller context may
 * avoid, after a provider's pause, and after an invalid structured output.
 */
export class Exchange {
  /** Its last model call was answered from a record, so telemetry has already seen what follows from it. */
  isReplaying = false;
  readonly #attempt: EngineAttempt;
  readonly #agentRun: AgentRun;
  readonly #options: ExchangeOptions;
  readonly #initialHistory: History;
  #history: History;
  #toolChoice: ToolChoice | undefined;
  #hasTriedSummary = false;
  /** The context before it was first trimmed for the current reply. */
  #untrimmed: readonly Message[] | undefined;

  constructor(attempt: EngineAttempt, agentRun: AgentRun, history: History, options: ExchangeOptions) {
    this.#attempt = attempt;
    this.#agentRun = agentRun;
    this.#options = options;
    this.#history = this.#initialHistory = history;
    this.#toolChoice = options.toolChoice;
  }

  async run(): Promise<ExchangeResult> {
    const { settings, evaluator, output } = this.#options;
    let repairCount = 0;
    for (let index = 0; ; index++) {
      let { instructions, model, tools } = settings;
      if (typeof instructions === 'function') instructions = await evaluator.evaluate(instructions);
      if (typeof model === 'function') model = await evaluator.evaluate(model);
      if (typeof tools === 'function') tools = await evaluator.evaluateTools(tools);
      let declarations = tools.getDeclarations(this.#attempt.ctx);
      if (declarations instanceof Promise) declarations = await declarations;

      const key = `${this.#options.key}:${index}`;
      const context = getContext(this.#history);
      const record = await this.#callModel({ key, model, instructions, context, tools, declarations });
      if ('rejection' in record) {
        await this.#recover(key, record.rejection, context);
        continue;
      }
      const { reply } = record;
      this.#untrimmed = undefined;
      this.#addResponse(record);
      if (reply.toolCalls.length > 0) return { history: this.#history, reply, output: undefined };
      if (isUnfinished(record, context, tools)) {
        // The provider's own call has satisfied a forced choice.
        if (this.#toolChoice && this.#toolChoice !== 'none') this.#toolChoice = 'auto';
        continue;
      }

      const parsed = output ? await parseOutput(output, reply.text) : { value: undefined };
      if (parsed.problem === undefined) return { history: this.#history, reply, output: parsed.value };
      const { id } = this.#agentRun.info;
      if (repairCount++ === MAX_REPAIRS) throw createInvalidOutputError(id, parsed.problem);
      const repairPrompt = createRepairPrompt(parsed.problem, getResponseFormat(id, output!));
      this.#history = [...this.#history, ...toMessages(id, repairPrompt)];
    }
  }

  #addResponse({ reply, message, inputTokens, sources }: ModelResponse): void {
    const entry = { role: 'reply', finishReason: getFinishReason(reply), inputTokens, sources } as const;
    this.#history = message.content.length > 0 ? [...this.#history, entry, message] : [...this.#history, entry];
  }

  /** Makes a model call as a recorded effect. Its usage and the turn count are saved atomically with the reply. */
  #callModel(input: CallInput): Promise<CallRecord> {
    const { key } = input;
    const agentRun = this.#agentRun;
    let call: ModelCall;
    let hasReply = false;
    this.isReplaying = true;
    function endCall(): void {
      call.saveUsage();
      agentRun.endModelCall(hasReply);
    }
    function onRecord(record: CallRecord): CallRecord {
      hasReply = !('rejection' in record);
      return record;
    }
    function onError(error: unknown): never {
      endCall();
      throw error;
    }
    const getRecord = (): Promise<CallRecord> => {
      this.isReplaying = false;
      const request = this.#createRequest(input);
      call = this.#createCall(input, request);
      agentRun.startModelCall();
      const getInput = (): Record<string, unknown> => describeRequest(input, request);
      return this.#attempt
        .intercept({ kind: 'model', key, getInput, getUsage: () => call.usages }, () => this.#sendRequest(call, input))
        .then(onRecord, onError);
    };
    return this.#attempt.runEffect(key, getRecord, () => {
      endCall();
      if (hasReply && !this.#options.isSideCall) agentRun.noteReply();
    });
  }

  async #sendRequest(call: ModelCall, input: CallInput): Promise<CallRecord> {
    try {
      const response = await call.getResponse();
      const pending = this.#observeResponse(response, input);
      if (pending) await pending;
      return response;
    } catch (error) {
      const rejection = classifyRejection(error);
      const isReducible = rejection !== undefined && this.#reduce(rejection, input.context) !== undefined;
      const isRecovering = isReducible && !call.isFinal;
      this.#noteFailure(error, !isReducible || (isRecovering && rejection === 'overflow') ? undefined : rejection);
      if (isRecovering) return { rejection };
      const isOverflow = rejection === 'overflow' && !isReducible && !(error instanceof ReplyError);
      throw isOverflow ? createOverflowError(this.#agentRun.info.id, error) : error;
    }
  }

  #createRequest({ instructions, context, tools, declarations }: CallInput): ModelRequest & ReplyRules {
    const { settings, output, isSideCall } = this.#options;
    const toolChoice = this.#toolChoice ?? (isSideCall || !declarations ? undefined : this.#agentRun.getToolChoice());
    return {
      messages: instructions.length > 0 ? [...instructions, ...context] : context,
      getTurnLength: () => getCurrentTurn(this.#history).filter(isMessage).length,
      tools: declarations,
      toolChoice: toSdkToolChoice(this.#agentRun.info.id, toolChoice, tools),
      responseFormat: output && getResponseFormat(this.#attempt.id, output),
      sampling: settings.sampling,
      allowTruncated: settings.allowTruncated,
      maxToolResultLength: settings.maxToolResultLength,
      validated: isSideCall ? new ValidatedMessages() : this.#agentRun.validated,
    };
  }

  #createCall({ model, context, tools }: CallInput, request: ModelRequest & ReplyRules): ModelCall {
    const attempt = this.#attempt;
    const agentRun = this.#agentRun;
    const { settings, isSideCall } = this.#options;
    const onToolInput = (id: string, tool: string, text: string): Promise<void> | undefined =>
      tools.specs.get(tool)?.onInput?.(text === '' ? { type: 'start' } : { type: 'delta', text }, attempt, id);
    return new ModelCall(
      {
        attempt,
        agent: agentRun.identity,
        settings,
        models: [model, ...settings.fallback],
        moderationState: agentRun,
        isSideCall,
        canRecover: (error) => this.#reduce(classifyRejection(error), context)?.isSpeculative === false,
        onToolInput: tools.hasInputHooks ? onToolInput : undefined,
      },
      request,
    );
  }

  /** Emits the spans of the provider's own tools, and calls the input hooks of the AI SDK's tools. */
  #observeResponse(response: ModelResponse, { context, tools }: CallInput): Promise<void> | undefined {
    const attempt = this.#attempt;
    const { message, reply } = response;
    // Only a message that is marked with its origin can have a provider's calls or results.
    if (attempt.isTraced && message.providerOptions) {
      const isLastReply = reply.toolCalls.length === 0 && !isUnfinished(response, context, tools);
      traceProviderCalls(attempt, this.#agentRun.identity.name, [...context, message], isLastReply);
    }
    return tools.hasInputHooks ? notifyInputHooks(attempt, tools, message) : undefined;
  }

  /** If the turn fails, its session needs to know what the next turn must avoid. */
  #noteFailure(error: unknown, rejection: Rejection | undefined): void {
    const { isSideCall, settings } = this.#options;
    const { chain, firstUnmoderated } = this.#agentRun;
    if (error instanceof ModerationError && error.stage === 'input')
      chain.lastFailure = { cause: 'blocked_input', isWholeInput: firstUnmoderated !== undefined };
    else if (rejection && !isSideCall)
      chain.lastFailure = { cause: rejection, maxResultLength: settings.maxToolResultLength };
  }

  #reduce(rejection: Rejection | undefined, context: readonly Message[]): Reduction | undefined {
    const { maxToolResultLength } = this.#options.settings;
    return rejection && reduceContext(rejection, context, maxToolResultLength, this.#untrimmed);
  }

  async #recover(key: string, reason: Rejection, before: readonly Message[]): Promise<void> {
    const { summarize, settings } = this.#options;
    const triesSummary = reason === 'overflow' && !this.#hasTriedSummary;
    this.#hasTriedSummary ||= triesSummary;
    const summarized = triesSummary ? await summarize?.(`${key}:summary`, before) : undefined;
    const reduction = summarized ? ({ method: 'summary', context: summarized } as const) : this.#reduce(reason, before);
    // A recorded rejection may leave nothing to reduce, if a deploy has changed the context.
    if (!reduction) return;
    const { method, context: after } = reduction;
    if (!this.isReplaying)
      reportCompaction(this.#attempt.span, { method, reason, before, after }, settings.maxToolResultLength);
    this.#untrimmed = method === 'trim' ? (this.#untrimmed ?? before) : undefined;
    // Only the last of several rounds is kept.
    const isRepeat = this.#history.at(-1)?.role === 'compaction' && this.#history !== this.#initialHistory;
    this.#history = replaceContext(isRepeat ? this.#history.slice(0, -1) : this.#history, after);
  }
}

/** What a replay compares. It omits the model, so that a test needs no provider, and the headers, which may be secret. */
function describeRequest({ instructions, context }: CallInput, request: ModelRequest): Record<string, unknown> {
  const { tools, toolChoice, responseFormat, sampling } = request;
  const { headers: _, ...settings } = sampling;
  // Through JSON, as a provider receives them.
  const options = JSON.parse(JSON.stringify({ tools, toolChoice, responseFormat, ...settings })) as object;
  return { instructions, messages: context, ...options };
}

/** True if the provider's own tools are still running, and it needs another request to continue. */
function isUnfinished({ isPaused, message }: ModelResponse, context: readonly Message[], tools: ToolSet): boolean {
  return isPaused === true || (tools.hasDeferredResults && awaitsDeferredResult([...context, message], tools));
}

async function notifyInputHooks(attempt: EngineAttempt, tools: ToolSet, message: Message): Promise<void> {
  for (const { toolName, toolCallId, input } of getToolCalls(message)) {
    const onInput = tools.specs.get(toolName)?.onInput;
    if (!attempt.isStreaming) await onInput?.({ type: 'start' }, attempt, toolCallId);
    await onInput?.({ type: 'available', input }, attempt, toolCallId);
  }
}

function toSdkToolChoice(
  agentId: string,
  choice: ToolChoice | undefined,
  { specs }: ToolSet,
): LanguageModelV4ToolChoice | undefined {
  if (typeof choice !== 'object') return choice && { type: choice };
  if (specs.has(choice.tool)) return { type: 'tool', toolName: choice.tool };
  throw createOptionError(
    agentId,
    'toolChoice',
    `the name of one of its tools (${[...specs.keys()].join(', ') || 'none'})`,
  );
}
