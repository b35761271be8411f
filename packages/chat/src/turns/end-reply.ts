// The ways in which a reply stops running. Each completes the message, and returns the other fields of the reply.
import type { FinishReason } from '@spanloom/agent';
import type { PendingRequest } from '@spanloom/workflow';
import { toJson } from '../protocol/chunks.ts';
import { addHistoryResults, type HistoryTurn } from '../protocol/history.ts';
import { toAgentInput } from '../protocol/question.ts';
import type { ReplyBuilder } from '../protocol/reply-builder.ts';
import { addRequests } from '../protocol/requests.ts';
import type { Reply, Turn } from '../storage/transcript.ts';
import type { Chat } from './chat.ts';

export type Ending = Omit<Reply, 'chunks'>;

/** A turn whose message is being extended. */
export interface OpenTurn {
  readonly chat: Chat;
  readonly turn: Turn;
  readonly builder: ReplyBuilder;
}

export function pauseReply(
  { turn, builder }: OpenTurn,
  openRequests: readonly PendingRequest[],
  callIds?: ReadonlyMap<string, string>,
): Ending {
  const requests = addRequests(builder, openRequests, turn.reply.requests, callIds);
  return { status: 'paused', finalChunk: { type: 'finish', finishReason: 'tool-calls' }, requests };
}

export async function completeReply(open: OpenTurn, output: unknown, finishReason?: FinishReason): Promise<Ending> {
  const { turn, builder } = open;
  await addRecordedResults(open);
  if (typeof output !== 'string') {
    if (output !== undefined) builder.write({ type: 'data-output', data: toJson(output) });
  } else if (output !== '' && (!builder.state.hasText || builder.isStepIncomplete)) {
    // No model streamed this text to the page.
    builder.startStep();
    builder.addText('text', output);
  }
  builder.close('tool_error');
  const finalChunk = { type: 'finish', finishReason } as const;
  return { status: 'completed', finalChunk, requests: turn.reply.requests, isInHistory: true };
}

/** Call it when the run has been aborted or cancelled. */
export async function stopReply(open: OpenTurn): Promise<Ending> {
  const { chat, turn, builder } = open;
  const isInHistory = await chat.agent['~turns'].keep(chat.session, {
    runId: turn.runId,
    input: toAgentInput(turn.question),
    hasReachedModel: builder.state.stepCount > 0,
    text: builder.state.stepText,
  });
  await addRecordedResults(open);
  builder.close('interrupted', { isStopped: true });
  return { status: 'stopped', finalChunk: { type: 'abort' }, requests: turn.reply.requests, isInHistory };
}

export function failReply({ turn, builder }: OpenTurn, errorText: string): Ending {
  builder.close('interrupted', { error: errorText });
  return { status: 'failed', finalChunk: { type: 'error', errorText }, requests: turn.reply.requests };
}

export async function findHistoryTurn({ chat, turn }: OpenTurn): Promise<HistoryTurn | undefined> {
  return (await chat.agent['~turns'].list(chat.session))?.findLast(({ runId }) => runId === turn.runId);
}

/** A call has no result event if it ended after an abort, or in a resume outside the handler. */
async function addRecordedResults(open: OpenTurn): Promise<void> {
  if (open.builder.state.listOpenCalls().length === 0) return;
  addHistoryResults(open.builder, (await findHistoryTurn(open))?.messages ?? []);
}
