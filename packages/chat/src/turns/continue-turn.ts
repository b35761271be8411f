import { setTimeout as sleep } from 'node:timers/promises';
import { SpanloomError } from '@spanloom/sink';
import type { UIMessage } from 'ai';
import { findMissingChunks, findMissingResults, hasNewSteps, toReplay } from '../protocol/replay.ts';
import { ReplyBuilder } from '../protocol/reply-builder.ts';
import { ReplyState } from '../protocol/reply-state.ts';
import { addAnswers, findAnswers, findUnanswered, type ClientAnswer } from '../protocol/requests.ts';
import type { Chunk } from '../protocol/types.ts';
import type { Reply } from '../storage/transcript.ts';
import { POLL_INTERVAL_MS, type Chat, type ChunkSink, type ReplySource } from './chat.ts';
import { followReply } from './follow-reply.ts';
import { isReplyRunning, loadChat } from './load-chat.ts';
import { reopenTurn, runReply, type OwnedTurn } from './run-reply.ts';
import { startTurn } from './start-turn.ts';

/**
 * Takes the answers in a client's copy of an assistant message, and returns the rest of that message. If they have all
 * been given before, nothing runs again. If the chat has no such message, it starts a turn for `question`, and without
 * one rejects with `invalid_request`.
 */
export async function continueTurn(chat: Chat, message: UIMessage, question?: UIMessage): Promise<ReplySource> {
  for (;;) {
    const loaded = await loadChat(chat);
    const turn = loaded?.turns.find(({ runId }) => runId === message.id);
    if (!turn && question) return await startTurn(chat, question);
    if (!loaded || !turn)
      throw new SpanloomError('invalid_request', 'This chat has no assistant message with the posted id.');

    if (isAnswerDeferred(message, turn.reply))
      return async (sink) => {
        await waitForChange(chat, loaded.revision);
        return (await continueTurn(chat, message))(sink);
      };

    const resumable = turn === loaded.lastTurn ? loaded.resumable : undefined;
    const openRequests = turn.reply.requests.filter(({ id }) => resumable?.run.requests.some((open) => open.id === id));
    const answers = findAnswers(message, openRequests);
    const isOrphan = resumable?.run.status === 'orphaned';
    if (!resumable || (answers.length === 0 && !isOrphan))
      return followReply(chat, turn, findMissingChunks(turn.reply.chunks, message));

    const { reply } = resumable.turn;
    const chunks = [...reply.chunks];
    addAnswers(new ReplyBuilder(chunks, (chunk) => chunks.push(chunk)), answers);
    const owned = await reopenTurn(chat, loaded, { ...turn, reply: { ...reply, chunks } });
    if (!owned) continue;
    // A client that lost its server may have more chunks than were stored, or fewer.
    const isOutdated = isOrphan || hasNewSteps(chunks, message);
    const missingChunks = isOutdated ? findMissingChunks(chunks, message) : findMissingResults(reply.chunks, message);
    return (sink) => {
      for (const chunk of toReplay(missingChunks, reply.requests)) sink.write(chunk);
      return resumeRun(owned, sink, answers);
    };
  }
}

/** A run takes answers only while it is paused, so a new answer waits while the run works on an earlier one. */
function isAnswerDeferred(message: UIMessage, { status, chunks, requests }: Reply): boolean {
  return status === 'running' && findAnswers(message, findUnanswered(new ReplyState(chunks), requests)).length > 0;
}

/** Resolves when the transcript's revision is no longer `revision`, or its reply has stopped running. */
async function waitForChange(chat: Chat, revision: string): Promise<void> {
  for (;;) {
    await sleep(POLL_INTERVAL_MS);
    const version = await chat.transcript.findHead();
    if (version?.revision !== revision || !(await isReplyRunning(chat, version))) return;
  }
}

function resumeRun(owned: OwnedTurn, sink: ChunkSink, answers: readonly ClientAnswer[]): Promise<Chunk> {
  const { agent, runOptions, session } = owned.chat;
  const values = Object.fromEntries(answers.map(({ request, value }) => [request.id, value]));
  const options = { ...runOptions, answeredBy: answers.length > 0 ? session.userId : undefined };
  return runReply(owned, sink, (signal) => agent.resumeStream(owned.turn.runId, values, { ...options, signal }));
}
