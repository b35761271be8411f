import type { ModelMessage } from '@ai-sdk/provider-utils';
import type { TelemetrySink } from '@spanloom/sink';
import { checkOption, checkOptions, createOptionError, is, type OptionRules } from '@spanloom/sink/util';
import type { Budget, Migrate, Runnable } from '@spanloom/workflow';
import { OPTION_RULES } from '@spanloom/workflow/engine';
import type { AgentInput } from '../messages/input.ts';
import type { ModelSchema } from '../messages/json-schema.ts';
import { getResponseFormat } from '../messages/structured-output.ts';
import type { LanguageModel } from '../model/language-model.ts';
import { COMPRESS_RULES, type CompressOptions } from '../strategy/compress.ts';
import {
  MODEL_OPTION_RULES,
  TOOL_CHOICE_RULE,
  type Dynamic,
  type ModelOptions,
  type ToolChoice,
} from '../strategy/settings.ts';
import type { AnyStrategy } from '../strategy/strategy.ts';
import type { ToolOptions } from '../tools/tool-options.ts';
import type { Tool } from '../tools/tool.ts';
import type { ConversationOptions, RewindOptions } from './agent-session.ts';
import type { ConversationTurns } from './conversation-turns.ts';

/** An agent has a workflow's methods and results, and is also an executor. */
export interface Agent<Input = AgentInput, Output = string> extends Runnable<Input, Output, false> {
  /** For `@spanloom/chat`. */
  readonly '~turns': ConversationTurns;
  readonly name: string;
  readonly description: string | undefined;
  /** Returns a tool with the input `{ task }`, through which another agent can delegate work to this one. */
  readonly asTool: (options?: AsToolOptions) => Tool<{ task: string }, Promise<unknown>>;
  /**
   * Returns a stored conversation as the AI SDK's model messages, including those that a compaction has replaced, and
   * without a turn in progress. Returns `[]` for an unknown session.
   *
   * @throws `session_forbidden` if the session belongs to another user.
   */
  readonly getMessages: (options: ConversationOptions) => Promise<ModelMessage[]>;
  /**
   * Removes the last turns of a stored conversation. A turn is a run's input and all that followed. No effect is undone.
   *
   * @throws `conflict` during a running or paused turn; `session_forbidden` if the session belongs to another user.
   */
  readonly rewind: (options: RewindOptions) => Promise<void>;
}

/** The supertype of all agents. */
export type AnyAgent = Agent<never, unknown>;

/** The options of `asTool`. */
export interface AsToolOptions extends Omit<ToolOptions<{ task: string }>, 'run' | 'span'> {
  /** Default: the agent's id. */
  readonly name?: string | undefined;
  /** Default: the agent's description. */
  readonly description?: string | undefined;
}

/** The options of `agent`. */
export interface AgentOptions<
  Output extends ModelSchema | undefined = ModelSchema | undefined,
  Plan extends AnyStrategy | undefined = AnyStrategy | undefined,
  Peer extends AnyAgent = AnyAgent,
> extends ModelOptions {
  /** The language model, or a function of `ctx` that returns it before each model call. */
  readonly model: Dynamic<LanguageModel>;
  /** `'required'` and `{ tool }` apply to the first model call of a run, and `'none'` to every call. */
  readonly toolChoice?: ToolChoice | undefined;
  /** Exported as `gen_ai.agent.name`. Default: the id. */
  readonly name?: string | undefined;
  /** Tells the models of other agents what this one does. */
  readonly description?: string | undefined;
  /** Default: `toolLoop`. */
  readonly strategy?: Plan;
  /** The agent's output is a value of this schema instead of text. */
  readonly output?: Output;
  /** The maximum number of model replies in one run. Default: 25. */
  readonly maxTurns?: number | undefined;
  /** Agents that may take over the conversation for the rest of the run. Pass a function if they hand back to this one. */
  readonly handoffs?: readonly Peer[] | (() => readonly Peer[]) | undefined;
  /** A limit on each run of this agent, including its sub-agents. */
  readonly budget?: Budget | undefined;
  /** Summarises the older messages when the context overflows, and in the default strategy also at a threshold. */
  readonly compress?: CompressOptions | undefined;
  /** With `false`, every run starts with no history and keeps none, even in a session. Default: `true`. */
  readonly memory?: boolean | undefined;
  /** The sink for runs that pass none. */
  readonly telemetry?: TelemetrySink | undefined;
  /** Migrates the checkpoints of runs that an earlier version started. */
  readonly migrate?: Migrate | undefined;
}

const AGENT_RULES: OptionRules<AgentOptions> = {
  ...MODEL_OPTION_RULES,
  model: is.required(MODEL_OPTION_RULES.model),
  toolChoice: TOOL_CHOICE_RULE,
  name: is.string,
  description: is.string,
  strategy: { expected: 'the result of strategy()', test: (value) => '~strategy' in Object(value) },
  output: is.any,
  maxTurns: is.integer(1),
  handoffs: is.either(is.array, is.function),
  budget: OPTION_RULES.settings.budget,
  compress: is.options({ ...COMPRESS_RULES, after: is.integer(1) }),
  memory: is.boolean,
  telemetry: is.any,
  migrate: is.function,
};

export function checkAgentOptions(id: string, options: AgentOptions): void {
  checkOption('agent', 'id', id, OPTION_RULES.name);
  checkOptions(id, options, AGENT_RULES);
  if (options.output !== undefined) getResponseFormat(id, options.output);
  if (options.budget?.cost !== undefined && !options.prices)
    throw createOptionError(id, 'prices', 'a function, because the budget has a cost');
}
