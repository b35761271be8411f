import type { SharedV4ProviderOptions } from '@ai-sdk/provider';
import type { Attributes, SpanKind } from '@spanloom/sink';
import type { Context, HandlerOptions, MaybePromise } from '@spanloom/workflow';
import type { ToolOutputInput } from '../messages/input.ts';

type ResultValue<Result> = Result extends AsyncIterable<infer Value> ? Value : Awaited<Result>;

/** The options of `tool`. */
export interface ToolOptions<Input, Result = unknown> extends HandlerOptions {
  /** Tells the model when to use the tool. */
  readonly description?: string | undefined;
  /**
   * The model receives a string as text, and any other value as JSON. Of an async generator it receives the last value.
   * Without `run` it is a client tool: a call pauses the run, and its answer is `{ output }` or `{ error }`.
   */
  readonly run?: ((input: Input, ctx: Context) => Result) | undefined;
  /** Converts the result to what the model receives, such as `{ type: 'text', value }`. Events keep the result. */
  readonly toModelOutput?:
    | ((call: {
        readonly toolCallId: string;
        readonly input: Input;
        readonly output: ResultValue<Result>;
      }) => MaybePromise<ToolOutputInput>)
    | undefined;
  /** Makes a provider that supports it generate only inputs that are valid against the schema. */
  readonly strict?: boolean | undefined;
  /** Passed to the provider with the tool's definition, for example to set a cache breakpoint. */
  readonly providerOptions?: SharedV4ProviderOptions | undefined;
  /** Pauses the run with a request `{ tool, input }`, whose answer is `{ approved, reason? }`. */
  readonly needsApproval?: boolean | ((input: Input, ctx: Context) => MaybePromise<boolean>) | undefined;
  /** Allows the answer to an approval to replace `input`, which is validated again. */
  readonly allowEdit?: boolean | undefined;
  /** For a tool whose protocol defines its own span, as MCP does. The call still gets only one span. */
  readonly span?: ToolSpan | undefined;
}

/** Overrides fields of a tool call's span. */
export interface ToolSpan {
  /** Default: `execute_tool`. */
  readonly operation?: string | undefined;
  /** The second part of the span's name, and its tool name. Default: the name that the model sees. */
  readonly target?: string | undefined;
  readonly kind?: SpanKind | undefined;
  readonly attributes?: Attributes | undefined;
}
