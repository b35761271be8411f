// Approvals and client tool calls: how a paused run's requests reach the page, and how its answers return.
import type { ApprovalAnswer, ApprovalRequest, ClientToolAnswer } from '@spanloom/agent';
import type { PendingRequest } from '@spanloom/workflow';
import { isToolUIPart, type DynamicToolUIPart, type ToolUIPart, type UIMessage } from 'ai';
import { toJson } from './chunks.ts';
import type { ReplyBuilder } from './reply-builder.ts';
import type { ReplyState } from './reply-state.ts';
import type { ClientRequest } from './types.ts';

export interface ClientAnswer {
  readonly request: ClientRequest;
  readonly value: ApprovalAnswer | ClientToolAnswer;
}

/**
 * Shows the open `requests` of tool calls in `reply`, and returns `known` followed by the new ones. Any other request
 * is for the application, so it does not reach the page. `callIds` has the part ids that the run's events gave.
 */
export function addRequests(
  reply: ReplyBuilder,
  requests: readonly PendingRequest[],
  known: readonly ClientRequest[],
  callIds: ReadonlyMap<string, string> = new Map(),
): ClientRequest[] {
  const { state } = reply;
  const allRequests = new Map(known.map((request) => [request.id, request]));
  let hasOwnStep = false;
  for (const { id, toolCallId: modelCallId, payload, isClientTool = false } of requests) {
    if (modelCallId === undefined) continue;
    const { tool: toolName, input } = payload as ApprovalRequest;
    const { toolCallId } = allRequests.getOrInsertComputed(id, () => {
      const isShown = state.findOpenCall(modelCallId)?.toolName === toolName;
      return { id, toolCallId: callIds.get(id) ?? (isShown ? modelCallId : id), isClientTool };
    });
    // A sub-agent's calls get their own step, because `sendAutomaticallyWhen` waits for all calls of the last step.
    if (!state.calls.has(toolCallId) && !hasOwnStep) {
      reply.startStep();
      hasOwnStep = true;
    }
    reply.addCall({ toolCallId, toolName }, toJson(input));
    if (!isClientTool && state.calls.get(toolCallId)!.status !== 'approval-requested')
      reply.write({ type: 'tool-approval-request', approvalId: id, toolCallId });
  }
  reply.finishResponse();
  return [...allRequests.values()];
}

/** Returns the `requests` for which `state` shows no answer yet. */
export function findUnanswered(state: ReplyState, requests: readonly ClientRequest[]): ClientRequest[] {
  return requests.filter(
    ({ toolCallId, isClientTool }) =>
      state.calls.get(toolCallId)?.status === (isClientTool ? 'input-available' : 'approval-requested'),
  );
}

/** Returns the answers that a client's copy of the message has for `requests`. Nothing else in it is trusted. */
export function findAnswers(message: UIMessage, requests: readonly ClientRequest[]): ClientAnswer[] {
  const parts = message.parts.filter(isToolUIPart);
  return requests.flatMap((request) => {
    const value = parts.map((part) => toAnswer(part, request)).findLast(Boolean);
    return value ? [{ request, value }] : [];
  });
}

function toAnswer(part: ToolUIPart | DynamicToolUIPart, request: ClientRequest): ClientAnswer['value'] | undefined {
  if (!request.isClientTool) {
    if (part.state !== 'approval-responded' || part.approval.id !== request.id) return undefined;
    return { approved: part.approval.approved, reason: part.approval.reason };
  }
  if (part.toolCallId !== request.toolCallId) return undefined;
  if (part.state === 'output-error') return { error: part.errorText };
  return part.state === 'output-available' && !part.preliminary ? { output: part.output } : undefined;
}

/** Shows the answers in `reply`. An output is shown later, when the tool's schema has accepted it. */
export function addAnswers(reply: ReplyBuilder, answers: readonly ClientAnswer[]): void {
  for (const { request, value } of answers) {
    if ('approved' in value) reply.write({ type: 'tool-approval-response', approvalId: request.id, ...value });
    else if ('error' in value) reply.settleCall(request.toolCallId, { errorText: value.error });
  }
}
