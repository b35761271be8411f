import type { Context } from '@spanloom/workflow';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { AgentInput } from '../messages/input.ts';
import type { ModelSchema } from '../messages/json-schema.ts';
import type { Message, Reply, ToolCall } from '../messages/types.ts';
import type { ToolResult } from '../tools/call-tools.ts';
import type { AgentInfo } from './agent-run.ts';
import type { CompressOptions } from './compress.ts';
import type { ModelOptions, ToolChoice } from './settings.ts';

/** The options of `ctx.ask`. */
export interface AskOptions extends ModelOptions {
  /** Default: the agent's. */
  readonly toolChoice?: ToolChoice | undefined;
  /** A schema for the reply's text. The model is asked to repair an invalid reply at most twice. */
  readonly output?: ModelSchema | undefined;
  /** Sends these messages instead of the history, which is then left unchanged. */
  readonly history?: readonly Message[] | undefined;
}

/** A reply, with its text parsed by the `output` schema. */
export interface StructuredReply<Output> extends Reply {
  /** `undefined` only if the model called tools instead. */
  readonly output: Output | undefined;
}

/** The `ctx` of a node. Replies and tool results are recorded, so a retry or a resume does not repeat a model call or a tool call. */
export interface NodeContext extends Context {
  readonly agent: AgentInfo;
  /** The conversation so far, without the instructions. The agent's input is in it from the start. */
  readonly history: readonly Message[];
  /** Adds messages to the history, without calling the model. */
  readonly append: (messages: AgentInput) => void;
  /** Replaces the history that the model sees. `getMessages` still returns the earlier messages. */
  readonly replaceHistory: (messages: AgentInput) => void;
  /** Adds `input` to the history if there is one, calls the model, and adds its reply. */
  readonly ask: {
    <S extends ModelSchema>(
      input: AgentInput | undefined,
      options: AskOptions & { readonly output: S },
    ): Promise<StructuredReply<StandardSchemaV1.InferOutput<S>>>;
    (input?: AgentInput, options?: AskOptions): Promise<StructuredReply<unknown>>;
  };
  /** Runs a reply's tool calls concurrently, and adds their results to the history. Pass `tools` if `ask` had its own. */
  readonly call: (
    calls: readonly ToolCall[] | Pick<Reply, 'toolCalls'>,
    options?: Pick<ModelOptions, 'tools'>,
  ) => Promise<ToolResult[]>;
  /** Replaces the older part of the history with a summary. Returns `false` if none is due, or if its call fails. */
  readonly compress: (options?: CompressOptions) => Promise<boolean>;
  /** Lets one of the agent's `handoffs` continue the conversation, and returns that agent's output. */
  readonly handOff: (agentId: string) => Promise<unknown>;
}
