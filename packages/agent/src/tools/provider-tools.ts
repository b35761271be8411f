// The tools that a provider runs itself. Their calls and results arrive in the model's replies.
import { Attr } from '@spanloom/semconv';
import type { EngineAttempt } from '@spanloom/workflow/engine';
import { getOutputText, getToolCalls, isErrorOutput } from '../messages/parts.ts';
import type { Message, Part, PartOfType } from '../messages/types.ts';
import { ToolError } from './tool-output.ts';
import type { ToolSet } from './tool-set.ts';
import { createToolTracing, type ToolInvocation } from './tool-span.ts';

type ToolCallPart = PartOfType<'tool-call'>;

/** Returns the provider's calls since the last user message that have no result yet. */
export function findPendingProviderCalls(messages: readonly Message[]): ToolCallPart[] {
  const pending = new Map<string, ToolCallPart>();
  for (const { content } of messages.slice(messages.findLastIndex(({ role }) => role === 'user') + 1)) {
    for (const part of typeof content === 'string' ? [] : (content as Part[])) {
      if (part.type === 'tool-call' && part.providerExecuted) pending.set(part.toolCallId, part);
      if (part.type === 'tool-result') pending.delete(part.toolCallId);
    }
  }
  return [...pending.values()];
}

/** True if the provider delivers a result only in reply to another request. */
export function awaitsDeferredResult(messages: readonly Message[], tools: ToolSet): boolean {
  return (
    tools.hasDeferredResults &&
    findPendingProviderCalls(messages).some(({ toolName }) => tools.specs.get(toolName)?.hasDeferredResults)
  );
}

/**
 * Emits a tool span for each result in the last of `messages`. If that reply ends the turn, a call that has no result
 * gets one too. The provider does not report how long a call took.
 */
export function traceProviderCalls(
  attempt: EngineAttempt,
  agentName: string,
  messages: readonly Message[],
  isLastReply: boolean,
): void {
  function traceCall(part: ToolCallPart | PartOfType<'tool-result'>): void {
    const { toolCallId: id, toolName: name } = part;
    const input = messages.flatMap(getToolCalls).findLast(({ toolCallId }) => toolCallId === id)?.input;
    const tracing = createToolTracing(name, { span: { attributes: { [Attr.toolType]: 'extension' } } });
    const message: ToolInvocation = { call: { id, name, input }, agentName };
    const execution = { id: name, message, run: attempt.run, stepNumber: 0, parentSpan: attempt.span?.ref };
    const span = attempt.startSpan(tracing.describeStart(execution)!)!;
    if (part.type === 'tool-call') return span.end();
    span.set(tracing.describeOutput!({ output: part.output })!);
    span.end(isErrorOutput(part.output) ? { error: new ToolError(getOutputText(part.output)) } : undefined);
  }
  for (const part of messages.at(-1)!.content as Part[]) if (part.type === 'tool-result') traceCall(part);
  if (isLastReply) for (const call of findPendingProviderCalls(messages)) traceCall(call);
}
