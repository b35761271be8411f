import { isSpanloomError, SpanloomError } from '@spanloom/sink';
import { checkOptions, is, isDeepEqual, type OptionRules } from '@spanloom/sink/util';
import type { EngineAttempt } from '@spanloom/workflow/engine';
import { addMissingToolResults, getContext, HISTORY, replaceContext, type History } from '../messages/history.ts';
import { toMessages, type AgentInput } from '../messages/input.ts';
import { getMessagesText } from '../messages/parts.ts';
import { detachSummary, insertSummary } from '../messages/summary.ts';
import type { Message, ToolCall } from '../messages/types.ts';
import { appendToolResults, callTools, type ToolResult } from '../tools/call-tools.ts';
import { AGENT_SCOPE, getAgentScope, type AgentScope } from './agent-run.ts';
import {
  COMPRESS_RULES,
  formatTranscript,
  reportCompaction,
  splitAtOverflow,
  splitAtThreshold,
  SUMMARY_INSTRUCTIONS,
  type CompressOptions,
  type SummarySplit,
} from './compress.ts';
import { Exchange } from './exchange.ts';
import type { AskOptions, StructuredReply } from './node-context.ts';
import { OptionEvaluator } from './option-evaluator.ts';
import { createOverride, MODEL_OPTION_RULES, TOOL_CHOICE_RULE, type Settings } from './settings.ts';

const ASK_RULES: OptionRules<AskOptions> = {
  ...MODEL_OPTION_RULES,
  toolChoice: TOOL_CHOICE_RULE,
  output: is.any,
  history: is.array,
};

const MAX_SUMMARY_ATTEMPTS = 3;

/** The model calls, tool calls and history of one attempt of a node. */
export class Conversation {
  readonly scope: AgentScope;
  readonly #attempt: EngineAttempt;
  readonly #evaluator: OptionEvaluator;
  /** Numbers the node's operations, so that each finds its own record when the node runs again. */
  #operationCount = 0;
  #isReplaying = false;

  constructor(attempt: EngineAttempt) {
    this.scope = getAgentScope(attempt);
    this.#attempt = attempt;
    this.#evaluator = new OptionEvaluator(attempt.ctx);
  }

  get #history(): History {
    return this.#attempt.ctx.state.get(HISTORY);
  }

  set #history(history: History) {
    this.#attempt.ctx.state.set(HISTORY, history);
  }

  get messages(): readonly Message[] {
    return getContext(this.#history);
  }

  append(input: AgentInput): void {
    const messages = toMessages(this.#attempt.id, input);
    const history = messages[0]?.role === 'tool' ? this.#history : addMissingToolResults(this.#history);
    this.#history = [...history, ...messages];
  }

  replace(messages: readonly Message[]): void {
    const current = this.messages;
    const isExtension = isDeepEqual(messages.slice(0, current.length), current);
    this.#history = isExtension
      ? [...this.#history, ...messages.slice(current.length)]
      : replaceContext(this.#history, messages);
  }

  async ask(
    input: AgentInput | undefined,
    options: AskOptions = {},
    key = `spanloom:ask:${this.#operationCount++}`,
  ): Promise<StructuredReply<unknown>> {
    const attempt = this.#attempt;
    const { agentRun } = this.scope;
    const settings = this.#resolveSettings(options);
    const isSideCall = options.history !== undefined;

    let history = addMissingToolResults(options.history ?? this.#history);
    if (input !== undefined && (isSideCall || !this.#isAgentInput(input)))
      history = [...history, ...toMessages(attempt.id, input)];

    const exchange = new Exchange(attempt, agentRun, history, {
      key,
      settings,
      evaluator: this.#evaluator,
      toolChoice: options.toolChoice,
      output: options.output,
      isSideCall,
      summarize:
        isSideCall || !agentRun.info.compress
          ? undefined
          : (summaryKey, context) => this.#summarizeOverflow(summaryKey, context, settings),
    });
    const result = await exchange.run();
    this.#isReplaying = exchange.isReplaying;

    const { text, toolCalls, finishReason } = result.reply;
    if (options.output && options.output === agentRun.info.output && toolCalls.length === 0)
      agentRun.addParsedOutput(result.output);
    if (!isSideCall) this.#history = result.history;
    return { text, toolCalls, finishReason, output: result.output };
  }

  async call(calls: readonly ToolCall[], options: AskOptions = {}): Promise<ToolResult[]> {
    if (calls.length === 0) return [];
    const attempt = this.#attempt;
    const { agentRun } = this.scope;
    const key = `call:${this.#operationCount++}`;
    // Read first, so that a subgraph that a tool runs cannot insert its messages between a call and its result.
    const toolUse = { history: this.#history, results: [] as ToolResult[] };
    let { tools } = this.#resolveSettings(options);
    if (typeof tools === 'function') tools = await this.#evaluator.getOfferedTools(tools);
    if (!attempt.isInsideChildGroup) agentRun.chain.toolUse = toolUse;
    const onResult = (result: ToolResult): void => void toolUse.results.push(result);
    toolUse.results = await callTools(attempt, { key, calls, tools, agentName: agentRun.identity.name, onResult });
    this.#history = appendToolResults(toolUse.history, toolUse.results);
    return toolUse.results;
  }

  async compress(options: CompressOptions = {}): Promise<boolean> {
    if (options !== this.scope.agentRun.info.compress) checkOptions(this.#attempt.id, options, COMPRESS_RULES);
    const before = this.messages;
    const split = splitAtThreshold(this.#history, before, options);
    const after = split && (await this.#summarize(`spanloom:ask:${this.#operationCount++}`, split, options));
    if (!after) return false;
    const { maxToolResultLength } = this.scope.settings;
    if (!this.#isReplaying)
      reportCompaction(
        this.#attempt.span,
        { method: 'summary', reason: 'threshold', before, after },
        maxToolResultLength,
      );
    this.#history = replaceContext(this.#history, after);
    return true;
  }

  async handOff(agentId: string): Promise<unknown> {
    const { agentRun } = this.scope;
    const definition = agentRun.handoffs?.get(agentId);
    if (!definition) {
      const message = `"${agentRun.info.id}" cannot hand off to "${agentId}". Add that agent to its "handoffs".`;
      throw new SpanloomError('unknown_target', message, { quotesData: true });
    }
    const handoffHistory = addMissingToolResults(this.#history);
    const lastUserText = getMessagesText(
      detachSummary(this.messages)
        .filter(({ role }) => role === 'user')
        .slice(-1),
    );
    const call = { key: `spanloom:handoff:${this.#operationCount++}`, definition, input: lastUserText };
    this.#attempt.emit({ type: 'handoff', to: agentId });
    return await this.#attempt.runChild(call, this.#attempt.withValue(AGENT_SCOPE, { ...this.scope, handoffHistory }));
  }

  async #summarizeOverflow(
    key: string,
    context: readonly Message[],
    { maxToolResultLength }: Settings,
  ): Promise<readonly Message[] | undefined> {
    const options = this.scope.agentRun.info.compress!;
    const split = splitAtOverflow(context, options, maxToolResultLength);
    return split && (await this.#summarize(key, split, options));
  }

  /** Returns the shortened context, or `undefined` if there is no complete summary. The conversation then continues. */
  async #summarize(
    key: string,
    { older, request, kept }: SummarySplit,
    options: CompressOptions,
  ): Promise<Message[] | undefined> {
    const attempt = this.#attempt;
    const { model, instructions = SUMMARY_INSTRUCTIONS } = options;
    const askOptions = { model, instructions, tools: [], history: [], allowTruncated: false };
    let maxPartLength = Math.max(this.scope.settings.maxToolResultLength, 1000);
    for (let count = 1; ; count++) {
      const transcript = formatTranscript(older, maxPartLength);
      try {
        const { text, finishReason } = await this.ask(
          transcript,
          askOptions,
          count === 1 ? key : `${key}:retry${count}`,
        );
        return text.trim() !== '' && finishReason === 'stop' ? insertSummary(text, request, kept) : undefined;
      } catch (error) {
        const endsRun = isSpanloomError(error, 'max_turns') || isSpanloomError(error, 'moderation_blocked');
        if (endsRun || attempt.scope.aborted || attempt.isRunLevelError(error)) throw error;
        if (!isSpanloomError(error, 'context_overflow') || count === MAX_SUMMARY_ATTEMPTS) return undefined;
        maxPartLength = Math.ceil(transcript.length / older.length / 2);
      }
    }
  }

  #resolveSettings(options: AskOptions): Settings {
    const { id } = this.#attempt;
    let hasOverride = false;
    for (const key in options) hasOverride ||= key !== 'output';
    if (!hasOverride) return this.scope.settings;
    checkOptions(id, options, ASK_RULES);
    return createOverride(id, options, true)(this.scope.settings);
  }

  /** A first node that passes its message to `ask` must not add the agent's input to the history a second time. */
  #isAgentInput(input: AgentInput): boolean {
    const { start } = this.scope.agentRun;
    return start?.historyLength === this.#history.length && isDeepEqual(input, start.input);
  }
}
