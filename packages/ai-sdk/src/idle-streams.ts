// Ends the spans of streams that nobody reads, for which the AI SDK calls no hook.
import { AsyncLocalStorage } from 'node:async_hooks';

export interface WatchedStream {
  /** `performance.now()` when the stream began to wait for its reader, or `undefined` if it is working. */
  readonly idleSince: number | undefined;
  /** Ends its spans. */
  expire(): void;
}

const CHECK_INTERVAL_MS = 1000;
/** Of the streams that have been idle for a whole interval, only the newest this many wait for their timeout. */
const MAX_IDLE_STREAMS = 1000;

/** In start order, with each one's timeout in milliseconds. */
const watchedStreams = new Map<WatchedStream, number>();
/** A timer would otherwise retain the async context of the call that started it. */
const runOutsideCalls = AsyncLocalStorage.snapshot();
let timer: NodeJS.Timeout | undefined;

export function watchStream(stream: WatchedStream, idleTimeoutMs: number): void {
  watchedStreams.set(stream, idleTimeoutMs);
  timer ??= runOutsideCalls(() => setInterval(expireIdleStreams, CHECK_INTERVAL_MS).unref());
}

export function unwatchStream(stream: object): void {
  if (!watchedStreams.delete(stream as WatchedStream) || watchedStreams.size > 0) return;
  clearInterval(timer);
  timer = undefined;
}

function expireIdleStreams(): void {
  const now = performance.now();
  let idleCount = 0;
  for (const [stream, idleTimeoutMs] of [...watchedStreams].reverse()) {
    const idleMs = now - (stream.idleSince ?? now);
    if (idleMs < idleTimeoutMs && (idleMs < CHECK_INTERVAL_MS || ++idleCount <= MAX_IDLE_STREAMS)) continue;
    unwatchStream(stream);
    stream.expire();
  }
}
