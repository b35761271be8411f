import { errorType, isSafeToShow, isSpanloomError } from '@spanloom/sink';
import { toGenAiResult } from '@spanloom/sink/genai';
import { unwrapRunError, type ChildCall, type EngineAttempt, type ExecutorDefinition } from '@spanloom/workflow/engine';
import type { AgentEventMap } from '../messages/events.ts';
import { getContext, replaceContext, type History } from '../messages/history.ts';
import { getToolCalls, isErrorOutput, mapParts } from '../messages/parts.ts';
import type { Message, ToolCall, ToolMessage } from '../messages/types.ts';
import { createRejectingExecutor, PROVIDER_APPROVAL } from './tool-executor.ts';
import { toErrorOutput, ToolError, type ToolOutcome } from './tool-output.ts';
import type { ToolSet } from './tool-set.ts';
import type { ToolInvocation } from './tool-span.ts';

const MAX_CONCURRENT_CALLS = 32;

type ToolFailure = Pick<AgentEventMap['tool-result'], 'error'>;

/** The result of one tool call. */
export interface ToolResult extends Omit<ToolOutcome, 'original'> {
  readonly id: string;
  readonly name: string;
  /** The call failed, or was not approved. */
  readonly isError: boolean;
  /** The id of the agent to which the model wants to hand off. */
  readonly handoff?: string | undefined;
}

export interface ToolCallBatch {
  /** Distinguishes these calls from the handler's other operations. */
  readonly key: string;
  readonly calls: readonly ToolCall[];
  readonly tools: ToolSet;
  readonly agentName?: string | undefined;
  readonly onResult?: ((result: ToolResult) => void) | undefined;
}

/** Runs the calls of one reply concurrently, each as a child. */
export function callTools(attempt: EngineAttempt, batch: ToolCallBatch): Promise<ToolResult[]> {
  return attempt.runChildren(batch.key, {
    count: batch.calls.length,
    concurrency: MAX_CONCURRENT_CALLS,
    getCall: (index) => createChildCall(attempt, batch, index),
    onResult: batch.onResult as (result: unknown) => void,
  }) as Promise<ToolResult[]>;
}

function createChildCall(attempt: EngineAttempt, batch: ToolCallBatch, index: number): ChildCall {
  const call = batch.calls[index]!;
  const { id, name, input, approvalId } = call;
  function toResult({ output, edit, original = output, approval }: ToolOutcome, failure?: ToolFailure): ToolResult {
    const isError = isErrorOutput(output);
    if (attempt.isStreaming && !approval?.approved) {
      const event = { type: 'tool-result', id, tool: name, output: toGenAiResult(original), isError } as const;
      attempt.emit(output.type === 'execution-denied' ? { ...event, isDenied: true } : { ...event, ...failure });
    }
    const result = {
      id,
      name,
      output,
      isError,
      edit,
      handoff: isError ? undefined : batch.tools.specs.get(name)?.handoff,
    };
    return approval ? { ...result, approval } : result;
  }
  return {
    key: `${batch.key}:${index}`,
    callId: id,
    definition: selectExecutor(batch, call),
    input: { call, agentName: batch.agentName } satisfies ToolInvocation,
    // A provider's own call had its event in the model's stream.
    onStart: approvalId === undefined ? () => attempt.emit({ type: 'tool-call', id, tool: name, input }) : undefined,
    mapOutput: (outcome) => toResult(outcome as ToolOutcome),
    mapError(thrown) {
      const error = unwrapRunError(thrown);
      if (attempt.isRunLevelError(error) || isSpanloomError(error, 'moderation_blocked')) throw thrown;
      const safeMessage = isSafeToShow(error) ? error.message : undefined;
      return toResult({ output: toErrorOutput(error) }, { error: { code: errorType(error), safeMessage } });
    },
  };
}

function selectExecutor({ calls, tools: { specs } }: ToolCallBatch, call: ToolCall): ExecutorDefinition {
  if (call.approvalId !== undefined) return PROVIDER_APPROVAL;
  const spec = specs.get(call.name);
  if (!spec) {
    const message = `There is no tool named ${JSON.stringify(call.name.slice(0, 100))}. The tools are: ${[...specs.keys()].join(', ') || 'none'}.`;
    return createRejectingExecutor(undefined, new ToolError(message, { code: 'unknown_tool' }));
  }
  const firstHandoff = spec.handoff && calls.find(({ name, malformed }) => specs.get(name)?.handoff && !malformed);
  if (!firstHandoff || firstHandoff === call) return spec.executor;
  const message = `This handoff did not happen, because the same reply also called ${firstHandoff.name}.`;
  return createRejectingExecutor(spec.name, new ToolError(message, { code: 'duplicate_handoff' }));
}

/** Appends `results` to `history`. A call whose input an approver replaced then shows the input that it ran with. */
export function appendToolResults(history: History, results: readonly ToolResult[]): History {
  if (results.length === 0) return history;
  const replyIndex = history.findLastIndex(({ role }) => role === 'assistant');
  const reply = history[replyIndex] as Message | undefined;
  const calls = getToolCalls(reply);
  const content: ToolMessage['content'] = [];
  for (const { id, name, output, approval } of results) {
    if (approval) content.push(approval);
    if (approval?.approved) continue;
    // Some providers need the data of a call with its result, as the AI SDK passes it.
    const providerOptions = calls.find(({ toolCallId }) => toolCallId === id)?.providerOptions;
    const part = { type: 'tool-result', toolCallId: id, toolName: name, output } as const;
    content.push(providerOptions ? { ...part, providerOptions } : part);
  }
  const hasEdits = reply && results.some(({ edit }) => edit !== undefined);
  return [...(hasEdits ? applyEdits(history, replyIndex, results) : history), { role: 'tool', content }];
}

function applyEdits(history: History, replyIndex: number, results: readonly ToolResult[]): History {
  const editCalls = (message: Message): Message =>
    mapParts(message, (part) => {
      const edit = part.type === 'tool-call' ? results.find(({ id }) => id === part.toolCallId)?.edit : undefined;
      return edit === undefined ? part : { ...part, input: edit };
    });
  const edited = history.with(replyIndex, editCalls(history[replyIndex] as Message));
  // A node may have compacted the history between the reply and its calls.
  const isCompacted = history.findLastIndex(({ role }) => role === 'compaction') > replyIndex;
  return isCompacted ? replaceContext(edited, getContext(edited).map(editCalls)) : edited;
}
