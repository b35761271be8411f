import { Attr, Operation, UNKNOWN_TOOL, type ToolCallStatus } from '@spanloom/semconv';
import { isSpanloomError, type Attributes } from '@spanloom/sink';
import { getConversationId, toGenAiResult } from '@spanloom/sink/genai';
import { createContent } from '@spanloom/sink/util';
import type { ExecutorTracing } from '@spanloom/workflow/engine';
import { isErrorOutput } from '../messages/parts.ts';
import type { ToolCall } from '../messages/types.ts';
import type { ToolOptions } from './tool-options.ts';
import type { ToolOutcome } from './tool-output.ts';

/** The message of a tool's executor. */
export interface ToolInvocation {
  readonly call: ToolCall;
  /** `undefined` outside an agent. */
  readonly agentName: string | undefined;
}

const toStatusAttributes = (status: ToolCallStatus): Attributes => ({ [Attr.toolCallStatus]: status });

/** `name` is `undefined` for an unknown tool, whose model-generated name is content. */
export function createToolTracing(
  name: string | undefined,
  { description, span }: Pick<ToolOptions<never>, 'description' | 'span'> = {},
): ExecutorTracing {
  const target = span?.target ?? name ?? UNKNOWN_TOOL;
  const toolAttributes: Attributes = {
    [Attr.operationName]: Operation.executeTool,
    [Attr.toolName]: target,
    [Attr.toolType]: 'function',
    ...(description !== undefined && { [Attr.toolDescription]: description }),
    ...span?.attributes,
  };
  return {
    describeStart({ message, run, parentSpan }) {
      const { call, agentName } = message as ToolInvocation;
      const content = createContent(Attr.toolCallArguments, () => call.input);
      if (name === undefined) content[Attr.requestedToolName] = () => call.name;
      const attributes = { ...toolAttributes };
      attributes[Attr.toolCallId] = call.id;
      attributes[Attr.conversationId] = getConversationId(run);
      if (agentName !== undefined) attributes[Attr.agentName] = agentName;
      return {
        operation: span?.operation ?? Operation.executeTool,
        target,
        kind: span?.kind,
        parent: parentSpan,
        attributes,
        content,
      };
    },
    describeOutput(outcome) {
      const { output, edit } = outcome as ToolOutcome;
      if (output.type === 'execution-denied') return { attributes: toStatusAttributes('denied') };
      const content = createContent(Attr.toolCallResult, () => toGenAiResult(output));
      if (edit !== undefined) content[Attr.toolCallArguments] = () => edit;
      return { attributes: toStatusAttributes(isErrorOutput(output) ? 'error' : 'success'), content };
    },
    describeError: (error) => ({
      attributes: toStatusAttributes(isSpanloomError(error, 'invalid_arguments') ? 'validation_failed' : 'error'),
    }),
  };
}
