import type { UIMessage } from 'ai';
import { toMessage } from '../protocol/chunks.ts';
import { addHistoryResults, addHistorySteps, toQuestion, type HistoryTurn } from '../protocol/history.ts';
import { ReplyBuilder } from '../protocol/reply-builder.ts';
import type { Chunk } from '../protocol/types.ts';
import type { Turn } from '../storage/transcript.ts';
import type { Chat } from './chat.ts';
import { loadChat, type LoadedChat } from './load-chat.ts';

export type ListedTurn = Omit<Turn, 'index'>;

/** Returns the conversation. The assistant message of a running reply is left to its stream. */
export async function listMessages(chat: Chat): Promise<UIMessage[]> {
  const loaded = await loadChat(chat);
  const messages: UIMessage[] = [];
  for (const { question, reply } of loaded ? await listTurns(chat, loaded) : []) {
    messages.push(question);
    if (reply.status !== 'running') messages.push(await toMessage(reply.chunks));
  }
  return messages;
}

/** Returns the turns of the transcript, less those that `agent.rewind` removed, plus those that `agent.run` added. */
export async function listTurns({ agent, session }: Chat, { turns, resumable }: LoadedChat): Promise<ListedTurn[]> {
  const history = await agent['~turns'].list(session);
  if (!history) return [...turns];
  const historyIndexes = new Map(history.map(({ runId }, index) => [runId, index]));
  const knownIds = new Set<string | undefined>(turns.map(({ runId }) => runId));
  const listed: ListedTurn[] = [];
  let nextIndex = 0;

  function addExternalTurns(endIndex: number): void {
    for (; nextIndex < endIndex; nextIndex++) {
      const { runId, ...turn } = history![nextIndex]!;
      if (runId !== undefined && !knownIds.has(runId)) listed.push(toListedTurn(runId, turn));
    }
  }

  for (const turn of turns) {
    const historyIndex = historyIndexes.get(turn.runId);
    const holdsSession = turn.reply.status === 'running' || turn.runId === resumable?.turn.runId;
    addExternalTurns(historyIndex ?? (holdsSession ? history.length : 0));
    if (historyIndex !== undefined || !turn.reply.isInHistory) listed.push(turn);
  }
  addExternalTurns(history.length);
  return listed;
}

function toListedTurn(runId: string, turn: HistoryTurn): ListedTurn {
  const chunks: Chunk[] = [];
  const builder = new ReplyBuilder([], (chunk) => chunks.push(chunk));
  builder.start(runId);
  addHistorySteps(builder, turn);
  addHistoryResults(builder, turn.messages);
  builder.close('tool_error');
  return {
    runId,
    question: toQuestion(`${runId}:question`, turn),
    reply: { status: 'completed', chunks, requests: [] },
  };
}
