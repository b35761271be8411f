// Rebuilds the history of a turn that was cancelled, or whose process died, from what its run had saved.
import type { PendingRequest } from '@spanloom/workflow';
import type { SessionStrategy } from '@spanloom/workflow/engine';
import { findUnansweredCalls, getHistory, HISTORY, type History } from '../messages/history.ts';
import { isAgentInput, toMessages } from '../messages/input.ts';
import { createInterruptedResult } from '../messages/parts.ts';
import type { PartOfType } from '../messages/types.ts';
import type { ModelResponse } from '../model/interpret-reply.ts';
import { appendToolResults, type ToolResult } from '../tools/call-tools.ts';
import type { ApprovalRequest } from '../tools/tool-requests.ts';

type ToolCallPart = PartOfType<'tool-call'>;
type RecoverTurn = NonNullable<SessionStrategy['recoverTurn']>;

const NOT_APPROVED = {
  type: 'execution-denied',
  reason: 'The call did not run, because its turn ended before it was approved.',
} as const;

const isToolResult = (value: unknown): value is ToolResult => 'isError' in Object(value) && 'output' in Object(value);

const isToolRequest = (value: unknown): value is ModelResponse =>
  ((value as Partial<ModelResponse> | null | undefined)?.reply?.toolCalls?.length ?? 0) > 0;

/** Tools may have had effects that the next turn must know about, so the turn is kept if one ran or may have run. */
export const recoverTurn: RecoverTurn = (turn, sessionState) => {
  const { history, hasRunTool } = rebuildHistory(turn, sessionState);
  return hasRunTool ? new Map([[HISTORY.name, history]]) : undefined;
};

/** Keeps the turn even if no tool ran. */
export const recoverStoppedTurn: RecoverTurn = (turn, sessionState) =>
  new Map([[HISTORY.name, rebuildHistory(turn, sessionState).history]]);

function rebuildHistory(...[turn, sessionState]: Parameters<RecoverTurn>): { history: History; hasRunTool: boolean } {
  const { results, requests } = turn;
  const finished = new Map(results.filter(isToolResult).map((result) => [result.id, result]));
  let hasRunTool = false;

  function getResult(call: ToolCallPart): ToolResult {
    const { toolCallId: id, toolName: name } = call;
    const isWaiting = !finished.has(id) && requests.some((request) => isApprovalOf(request, call));
    hasRunTool ||= !isWaiting;
    const output = isWaiting ? NOT_APPROVED : createInterruptedResult(call).output;
    return finished.get(id) ?? { id, name, output, isError: true };
  }
  const closeCalls = (history: History): History =>
    appendToolResults(history, findUnansweredCalls(history).map(getResult));

  const previous = getHistory(sessionState);
  let saved = getHistory(turn.state);
  // The history is first saved when the first node has ended.
  if (saved.length <= previous.length)
    saved = [
      ...previous,
      { role: 'turn', runId: turn.runId },
      ...(isAgentInput(turn.input) ? toMessages('', turn.input) : []),
    ];
  hasRunTool = saved.slice(previous.length).some(({ role }) => role === 'tool');
  // A node that both asks and calls has saved its replies only as records.
  const history = results
    .filter(isToolRequest)
    .reduce((current, { message }) => closeCalls([...current, message]), closeCalls(saved));
  return { history, hasRunTool };
}

/** A request that version 0.1 stored has no `toolCallId`. */
function isApprovalOf({ toolCallId, isClientTool, payload }: PendingRequest, call: ToolCallPart): boolean {
  if (toolCallId !== undefined) return toolCallId === call.toolCallId && !isClientTool;
  return (payload as Partial<ApprovalRequest> | null | undefined)?.tool === call.toolName;
}
