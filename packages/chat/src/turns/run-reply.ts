import { onAbort } from '@spanloom/sink/util';
import type { RunEvent, RunResult, RunStream } from '@spanloom/workflow';
import { toErrorText } from '../protocol/error-text.ts';
import { EventTranslator } from '../protocol/event-translator.ts';
import { ReplyBuilder } from '../protocol/reply-builder.ts';
import type { Chunk } from '../protocol/types.ts';
import { ReplyWriter } from '../storage/reply-writer.ts';
import { toReplyRecords, type Snapshot, type Turn } from '../storage/transcript.ts';
import type { Chat, ChunkSink } from './chat.ts';
import { completeReply, failReply, pauseReply, stopReply, type Ending, type OpenTurn } from './end-reply.ts';

type AgentStream = RunStream<RunResult<unknown>>;

/** A turn whose reply this process has the lease of. */
export interface OwnedTurn {
  readonly chat: Chat;
  readonly turn: Turn;
  readonly writer: ReplyWriter;
}

/** Takes the lease of the last turn. Returns `undefined` if the chat has changed since `snapshot`. */
export async function reopenTurn(chat: Chat, snapshot: Snapshot, turn: Turn): Promise<OwnedTurn | undefined> {
  const { chunks, requests } = turn.reply;
  const records = toReplyRecords(turn.runId, { status: 'running', chunks, requests }, snapshot.batchKeys);
  const writer = await ReplyWriter.acquire(chat, turn, snapshot.revision, records);
  return writer && { chat, turn, writer };
}

/**
 * Calls `build` to extend the reply, then stores its ending and releases the lease. Returns the final chunk only then,
 * so that the client's next request finds the chat free.
 */
export async function writeReply(
  { chat, turn, writer }: OwnedTurn,
  sink: ChunkSink | undefined,
  build: (open: OpenTurn) => Promise<Ending>,
): Promise<Chunk> {
  const builder = new ReplyBuilder(turn.reply.chunks, (chunk) => {
    writer.append(chunk);
    sink?.write(chunk);
  });
  // After an error the reply is stored as running, so that `loadChat` derives its ending from the run.
  let ending: Ending = { status: 'running', requests: turn.reply.requests };
  try {
    ending = await build({ chat, turn, builder });
    return ending.finalChunk!;
  } finally {
    await writer.release(ending);
  }
}

/** Streams the run that `startRun` starts or resumes into the reply. Only a stop request aborts it, not a disconnect. */
export function runReply(
  owned: OwnedTurn,
  sink: ChunkSink,
  startRun: (signal: AbortSignal) => AgentStream | Promise<AgentStream>,
): Promise<Chunk> {
  const { chat, turn, writer } = owned;
  const findRun = () => chat.session.store.inspect(turn.runId);
  const controller = new AbortController();

  return writeReply(owned, sink, async (open) => {
    const translator = new EventTranslator(open.builder, turn.reply.chunks);
    let result: RunResult<unknown>;
    try {
      const stream = await startRun(controller.signal);
      let isAdmitted = false;
      for await (const event of stream) {
        // Any event after the first shows that the run is stored, with the ids of its span, and has joined its session.
        if (!isAdmitted && (isAdmitted = event.type !== 'run-start')) {
          open.builder.start(turn.runId, await findRun().catch(() => undefined));
          onAbort(writer.signal, () => controller.abort());
        }
        addEvent(chat, translator, event);
      }
      result = await stream.result;
    } catch (error) {
      writer.throwIfLost();
      open.builder.start(turn.runId);
      if (controller.signal.aborted && error === controller.signal.reason) return await stopReply(open);
      const run = await findRun();
      // Another process has taken the run over, or will.
      if (run?.status === 'running' || run?.status === 'orphaned' || run?.status === 'completed') throw error;
      chat.reportError(error);
      const errorText = toErrorText(error);
      if (run?.status !== 'paused') return failReply(open, errorText);
      // The run refused an answer, and still waits for one.
      return { ...pauseReply(open, run.requests, translator.requestCallIds), finalChunk: { type: 'error', errorText } };
    }
    if (result.status === 'paused') return pauseReply(open, result.requests, translator.requestCallIds);
    return await completeReply(open, result.output, result.finishReason);
  });
}

/** An event whose data cannot be written as JSON is reported and skipped, so that it does not end the run. */
function addEvent(chat: Chat, translator: EventTranslator, event: RunEvent): void {
  try {
    translator.addEvent(event);
  } catch (error) {
    chat.reportError(error);
  }
}
