import { setTimeout as sleep } from 'node:timers/promises';
import { POLL_INTERVAL_MS, type Chat } from './chat.ts';
import { stopReply } from './end-reply.ts';
import { loadChat, type LoadedChat } from './load-chat.ts';
import { reopenTurn, writeReply } from './run-reply.ts';

/** An aborted run waits up to 5 s for its tools. An owner that has not stopped well after that is presumed dead. */
const OWNER_TIMEOUT_MS = 8000;

/** Stops the reply in progress, if there is one, and resolves when the chat is free. A paused reply is not changed. */
export async function stopRunningReply(chat: Chat): Promise<void> {
  const runId = (await chat.transcript.findHead())?.head.runId;
  if (runId === undefined) return;
  const deadline = performance.now() + OWNER_TIMEOUT_MS;
  for (;;) {
    const version = await chat.transcript.findHead();
    if (version?.head.runId !== runId) return;
    const { revision, head } = version;
    if (performance.now() < deadline && (await chat.transcript.isLeased(head))) {
      if (head.isStopRequested) await sleep(POLL_INTERVAL_MS);
      else await chat.transcript.write(revision, { ...head, isStopRequested: true });
      continue;
    }
    const loaded = await loadChat(chat);
    if (loaded?.revision !== revision) continue;
    const isInProgress = loaded.lastTurn.reply.status === 'running' || loaded.resumable?.run.status === 'orphaned';
    if (!isInProgress || (await cancelLastTurn(chat, loaded))) return;
  }
}

/** Ends the last turn in place of its owner, as a stopped one. Returns `false` if the chat has changed since `loaded`. */
export async function cancelLastTurn(chat: Chat, loaded: LoadedChat): Promise<boolean> {
  const turn = loaded.resumable?.turn ?? loaded.lastTurn;
  const owned = await reopenTurn(chat, loaded, turn);
  if (!owned) return false;
  await writeReply(owned, undefined, async (open) => {
    const { store, telemetry } = chat.runOptions;
    open.builder.start(turn.runId, loaded.resumable?.run);
    await store.cancel(turn.runId, { telemetry });
    return await stopReply(open);
  });
  return true;
}
