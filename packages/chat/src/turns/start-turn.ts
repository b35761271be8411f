import { SpanloomError } from '@spanloom/sink';
import type { UIMessage } from 'ai';
import { toAgentInput } from '../protocol/question.ts';
import { ReplyWriter } from '../storage/reply-writer.ts';
import { getQuestionKey, getReplyKey, toReplyRecords, toTurnRecords } from '../storage/transcript.ts';
import type { RecordChanges, Turn } from '../storage/transcript.ts';
import type { Chat, ReplySource } from './chat.ts';
import { listTurns } from './list-turns.ts';
import { loadChat, type LoadedChat } from './load-chat.ts';
import { runReply } from './run-reply.ts';
import { cancelLastTurn, stopRunningReply } from './stop-turn.ts';

/**
 * Stores a turn for `question`, in place of the turn that has its id and all later ones, and returns its reply.
 * Rejects with `conflict` during a running reply.
 */
export async function startTurn(chat: Chat, question: UIMessage): Promise<ReplySource> {
  for (;;) {
    const loaded = await loadChat(chat);
    if (loaded?.lastTurn.reply.status === 'running') {
      if (!loaded.head.isStopRequested)
        throw new SpanloomError('conflict', 'A reply is in progress. Wait for it, or stop it.');
      await stopRunningReply(chat);
    } else if (loaded?.resumable) {
      await cancelLastTurn(chat, loaded);
    } else {
      const source = await tryStartTurn(chat, question, loaded);
      if (source) return source;
    }
  }
}

/** Returns `undefined` if the chat has changed since `loaded`. */
async function tryStartTurn(
  chat: Chat,
  question: UIMessage,
  loaded: LoadedChat | undefined,
): Promise<ReplySource | undefined> {
  const { agent, session, runOptions } = chat;
  const listed = loaded ? await listTurns(chat, loaded) : [];
  const replacedIndex = listed.findIndex((turn) => turn.question.id === question.id);
  const replacedIds = replacedIndex < 0 ? [] : listed.splice(replacedIndex).map(({ runId }) => runId);

  const runId = crypto.randomUUID();
  const index = (loaded?.lastTurn.index ?? -1) + 1;
  const turn: Turn = { runId, index, question, reply: { status: 'running', chunks: [], requests: [] } };
  const keptIds = new Set(listed.map((kept) => kept.runId));
  const records = new Map([...(loaded ? updateEarlierTurns(loaded, keptIds) : []), ...toTurnRecords(turn)]);
  const writer = await ReplyWriter.acquire(chat, turn, loaded?.revision, records);
  if (!writer) return undefined;

  return (sink) =>
    runReply({ chat, turn, writer }, sink, async (signal) => {
      if (replacedIds.length > 0) await agent['~turns'].removeFrom(session, replacedIds);
      return agent.stream(toAgentInput(question), { ...runOptions, runId, signal });
    });
}

/** Stores the ending that `loadChat` may have derived for the last turn, and deletes the turns that are not kept. */
function updateEarlierTurns({ turns, lastTurn, batchKeys }: LoadedChat, keptIds: ReadonlySet<string>): RecordChanges {
  const records = toReplyRecords(lastTurn.runId, lastTurn.reply, batchKeys);
  for (const { runId } of turns) {
    if (!keptIds.has(runId)) records.set(getQuestionKey(runId), undefined).set(getReplyKey(runId), undefined);
  }
  return records;
}
