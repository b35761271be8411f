import { setTimeout as sleep } from 'node:timers/promises';
import { toReplay } from '../protocol/replay.ts';
import type { Chunk } from '../protocol/types.ts';
import type { Turn } from '../storage/transcript.ts';
import { POLL_INTERVAL_MS, type Chat, type ReplySource } from './chat.ts';
import { isReplyRunning, loadChat } from './load-chat.ts';

/** Ends the stream of a reply that an edit has replaced, or whose chat was deleted. */
const REMOVED: Chunk = { type: 'abort' };

interface Update {
  readonly chunks: readonly Chunk[];
  /** Present unless the reply is still running. */
  readonly finalChunk?: Chunk | undefined;
}

/** Returns the whole reply in progress, or `undefined` if there is none. */
export async function followRunningReply(chat: Chat): Promise<ReplySource | undefined> {
  const version = await chat.transcript.findHead();
  const loaded = version && (await isReplyRunning(chat, version)) ? await loadChat(chat) : undefined;
  return loaded && followReply(chat, loaded.lastTurn, loaded.lastTurn.reply.chunks);
}

/** Sends `firstChunks`, which stand for those that `turn` has, and then all that any process adds to its reply. */
export function followReply(chat: Chat, { runId, reply }: Turn, firstChunks: readonly Chunk[]): ReplySource {
  return async (sink) => {
    let update: Update = { chunks: toReplay(firstChunks, reply.requests), finalChunk: reply.finalChunk };
    for (let offset = reply.chunks.length; ; offset += update.chunks.length) {
      for (const chunk of update.chunks) sink.write(chunk);
      if (update.finalChunk || sink.isClosed) return update.finalChunk ?? REMOVED;
      await sleep(POLL_INTERVAL_MS);
      update = await readUpdate(chat, runId, offset);
    }
  };
}

async function readUpdate(chat: Chat, runId: string, offset: number): Promise<Update> {
  const version = await chat.transcript.findHead();
  if (version?.head.runId === runId && (await isReplyRunning(chat, version))) {
    const { tail, chunkCount } = version.head;
    const tailOffset = chunkCount - tail.length;
    if (offset >= tailOffset) return { chunks: tail.slice(offset - tailOffset) };
  }
  const reply = (await loadChat(chat))?.turns.find((turn) => turn.runId === runId)?.reply;
  return reply ? { ...reply, chunks: reply.chunks.slice(offset) } : { chunks: [], finalChunk: REMOVED };
}
