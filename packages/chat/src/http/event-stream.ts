import { UI_MESSAGE_STREAM_HEADERS } from 'ai';
import type { Chunk } from '../protocol/types.ts';
import type { ChunkSink } from '../turns/chat.ts';

/** Proxies close a connection that is idle for 30 s or more, as it is during a slow tool. */
const KEEP_ALIVE_INTERVAL_MS = 15_000;

/**
 * A response of server-sent events. The writer never waits for the client. Frames that the client is not ready for are
 * joined, so a chunk costs one string concatenation, where each stage of a stream pipeline costs several promises.
 */
export class EventStream implements ChunkSink {
  readonly response: Response;
  isClosed = false;
  readonly #keepAliveTimer = setInterval(() => this.#send(': keep-alive\n\n'), KEEP_ALIVE_INTERVAL_MS).unref();
  #unsentText = '';
  #wakeReader: (() => void) | undefined;

  constructor() {
    const body = new ReadableStream<Uint8Array>(
      { pull: (controller) => this.#pull(controller), cancel: () => this.#close() },
      { highWaterMark: 0 },
    );
    // `no-transform` keeps compression middleware from buffering the stream.
    const headers = { ...UI_MESSAGE_STREAM_HEADERS, 'cache-control': 'no-store, no-transform' };
    this.response = new Response(body, { headers });
  }

  write(chunk: Chunk): void {
    if (!this.isClosed) this.#send(`data: ${JSON.stringify(chunk)}\n\n`);
  }

  end(finalChunk: Chunk): void {
    if (!this.isClosed) this.#send(`data: ${JSON.stringify(finalChunk)}\n\ndata: [DONE]\n\n`);
    this.#close();
  }

  #send(text: string): void {
    this.#unsentText += text;
    this.#wakeReader?.();
    this.#wakeReader = undefined;
  }

  #close(): void {
    this.isClosed = true;
    clearInterval(this.#keepAliveTimer);
  }

  async #pull(controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    if (this.#unsentText === '' && !this.isClosed) await new Promise<void>((resolve) => (this.#wakeReader = resolve));
    if (this.#unsentText === '') return controller.close();
    controller.enqueue(Buffer.from(this.#unsentText));
    this.#unsentText = '';
  }
}
