import type { LanguageModelV4FunctionTool, LanguageModelV4ProviderTool } from '@ai-sdk/provider';
import type { Rule } from '@spanloom/sink/util';
import type { Context } from '@spanloom/workflow';
import type { EngineAttempt, ExecutorDefinition } from '@spanloom/workflow/engine';
import { isValidToolName } from '../request/repair-message.ts';
import type { ToolBehavior } from './tool-executor.ts';

/** What a model is told about a tool. */
export type ToolDeclaration = LanguageModelV4FunctionTool | LanguageModelV4ProviderTool;

/** The progress of a call's input. `start` precedes any `delta`, and `available` follows them. */
export type ToolInputEvent =
  | { readonly type: 'start' }
  | { readonly type: 'delta'; readonly text: string }
  | { readonly type: 'available'; readonly input: unknown };

/** A tool as an agent uses it. */
export interface ToolSpec {
  readonly name: string;
  /** A function is called before each model call. */
  readonly declaration: ToolDeclaration | ((ctx: Context) => Promise<ToolDeclaration>);
  readonly behavior: ToolBehavior;
  readonly executor: ExecutorDefinition;
  /** The id of the agent to which a call hands off the conversation. */
  readonly handoff?: string | undefined;
  /** The provider runs it, and may deliver its result only after another request. */
  readonly hasDeferredResults?: boolean | undefined;
  readonly onInput?: ((event: ToolInputEvent, attempt: EngineAttempt, toolCallId: string) => Promise<void>) | undefined;
}

export const TOOL_NAME_RULE: Rule = {
  expected: '1 to 64 letters, digits, "_" and "-", which is all that providers accept',
  test: isValidToolName,
  isRequired: true,
};
