import type {
  LanguageModelV4FinishReason,
  LanguageModelV4Message,
  LanguageModelV4ToolResultOutput,
} from '@ai-sdk/provider';

/** A message of a conversation, in the AI SDK's provider format. */
export type Message = LanguageModelV4Message;

/** A tool's result as the model receives it. */
export type ToolOutput = LanguageModelV4ToolResultOutput;

/** Why a model stopped, in the AI SDK's spelling. */
export type FinishReason = LanguageModelV4FinishReason['unified'];

export type AssistantMessage = Extract<Message, { role: 'assistant' }>;

export type ToolMessage = Extract<Message, { role: 'tool' }>;

/** A part of any message, or of a tool's result. */
export type Part =
  | Exclude<Message['content'], string>[number]
  | Extract<ToolOutput, { type: 'content' }>['value'][number];

export type PartOfType<Type extends Part['type']> = Extract<Part, { type: Type }>;

/** A model's request to run a tool. */
export interface ToolCall {
  readonly id: string;
  readonly name: string;
  /** The parsed arguments, not yet validated. */
  readonly input: unknown;
  /** The arguments were not valid JSON, and `input` is their text. */
  readonly malformed?: true;
  /** The provider runs the tool itself, when it gets an approval with this id. */
  readonly approvalId?: string;
}

/** A web page or a document that a reply cites. */
export interface Source {
  readonly id: string;
  /** `undefined` for a document. */
  readonly url: string | undefined;
  readonly title: string | undefined;
  /** Only for a document. */
  readonly mediaType?: string;
  readonly filename?: string | undefined;
}

/** A model's reply, as `ctx.ask` returns it. */
export interface Reply {
  readonly text: string;
  readonly toolCalls: readonly ToolCall[];
  /** In the spelling of the GenAI conventions: `stop`, `tool_call`, `length`, `content_filter` and so on. */
  readonly finishReason: string;
}
