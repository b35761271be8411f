// A run can go on without the handler: its process dies, `sweep` finishes it, or the application resumes or cancels it.
// So the last turn of a transcript is compared with its run whenever it is loaded.
import type { RunInfo } from '@spanloom/workflow';
import { addHistorySteps } from '../protocol/history.ts';
import { ReplyBuilder } from '../protocol/reply-builder.ts';
import type { HeadVersion, Reply, Snapshot, Turn } from '../storage/transcript.ts';
import type { Chat } from './chat.ts';
import { completeReply, failReply, findHistoryTurn, pauseReply, type Ending, type OpenTurn } from './end-reply.ts';

const INTERRUPTED_TEXT = 'interrupted: The server stopped before the reply was complete.';

export interface LoadedChat extends Snapshot {
  /** The last of `turns`, with the reply that it has now. */
  readonly lastTurn: Turn;
  /** Present if the run of the last turn is paused or orphaned, so that it can be resumed from `turn`. */
  readonly resumable?: { readonly turn: Turn; readonly run: RunInfo } | undefined;
}

/** Returns `undefined` if the chat has had no message. It writes nothing. */
export async function loadChat(chat: Chat): Promise<LoadedChat | undefined> {
  const snapshot = await chat.transcript.read();
  if (!snapshot) return undefined;
  const stored = snapshot.turns.at(-1)!;
  const hasEnded = stored.reply.status !== 'running' && stored.reply.status !== 'paused';
  if (hasEnded || (await chat.transcript.isLeased(snapshot.head))) return { ...snapshot, lastTurn: stored };

  const run = await chat.session.store.inspect(stored.runId);
  const lastTurn = { ...stored, reply: await reconcileReply(chat, stored, run) };
  const isResumable = run?.status === 'paused' || run?.status === 'orphaned';
  const resumable = isResumable ? { run, turn: run.status === 'paused' ? lastTurn : stored } : undefined;
  return { ...snapshot, turns: snapshot.turns.with(-1, lastTurn), lastTurn, resumable };
}

/** True if a process is executing the last turn, inside or outside the handler. It loads no records. */
export async function isReplyRunning({ transcript, session }: Chat, { head }: HeadVersion): Promise<boolean> {
  return (await transcript.isLeased(head)) || (await session.store.inspect(head.runId))?.status === 'running';
}

async function reconcileReply(chat: Chat, turn: Turn, run: RunInfo | undefined): Promise<Reply> {
  const { requests } = turn.reply;
  const chunks = [...turn.reply.chunks];
  if (run?.status === 'running') return { status: 'running', chunks, requests };
  const builder = new ReplyBuilder(chunks, (chunk) => chunks.push(chunk));
  builder.start(turn.runId, run);
  return { ...(await endLikeRun({ chat, turn, builder }, run)), chunks };
}

async function endLikeRun(open: OpenTurn, run: RunInfo | undefined): Promise<Ending> {
  if (run?.status === 'paused') return pauseReply(open, run.requests);
  if (run?.status === 'cancelled') return failReply(open, 'cancelled');
  if (run && run.status !== 'completed' && run.status !== 'no-output')
    return failReply(open, run.error?.type ?? INTERRUPTED_TEXT);
  // A completed run may have been pruned, and then only the history has it.
  const historyTurn = await findHistoryTurn(open);
  if (!run && !historyTurn) return failReply(open, INTERRUPTED_TEXT);
  if (historyTurn) addHistorySteps(open.builder, historyTurn);
  return await completeReply(open, run?.output);
}
