import type { Chat } from './chat.ts';
import { CANCELLED, fromError } from './interruption.ts';
import type { StreamChunk } from './part-types.ts';
import type { StreamedReply } from './reply.ts';

/** Tells a stream that waits for its provider from one that waits for its reader. */
export interface ReadState {
  /** `performance.now()` when the stream began to wait for its reader, or `undefined` if it does not. */
  idleSince: number | undefined;
}

/** Returns a stream of the same chunks, which it adds to `reply`. It reads nothing ahead, and ends `chat` with the stream. */
export function observeStream(
  source: ReadableStream<StreamChunk>,
  chat: Chat,
  reply: StreamedReply,
  state: ReadState,
): ReadableStream<StreamChunk> {
  const reader = source.getReader();
  const getFailure = () => reply.error && { error: reply.error, isCancelled: false };
  let isCancelled = false;
  state.idleSince = performance.now();
  return new ReadableStream(
    {
      async pull(controller) {
        state.idleSince = undefined;
        try {
          const { done, value } = await reader.read();
          if (isCancelled) return;
          if (value) reply.add(value);
          // At `finish` too, because the AI SDK then runs the tools, whether or not the stream has closed.
          if (done || value?.type === 'finish') chat.end(getFailure());
          if (done) controller.close();
          else controller.enqueue(value);
        } catch (error) {
          chat.end(fromError(error));
          throw error;
        } finally {
          state.idleSince = performance.now();
        }
      },
      cancel(reason) {
        isCancelled = true;
        chat.end(getFailure() ?? CANCELLED);
        return reader.cancel(reason);
      },
    },
    { highWaterMark: 0 },
  );
}
