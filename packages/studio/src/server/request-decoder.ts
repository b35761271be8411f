import { Readable } from 'node:stream';
import type { Worker } from 'node:worker_threads';
import { HttpError } from '../http-error.ts';
import type { Signal } from '../otlp/protobuf.ts';
import { startWorker } from '../start-worker.ts';
import type { Rows } from '../store/rows.ts';

export interface ExportRequest {
  readonly signal: Signal;
  readonly encoding: 'protobuf' | 'json';
  readonly body: Uint8Array;
}

/** A request gets any number of `rows` replies, and then `end` or `error`. */
export type DecoderReply =
  | { readonly type: 'rows'; readonly rows: Rows }
  | { readonly type: 'end' }
  | { readonly type: 'error'; readonly status: number; readonly message: string };

/** Converts OTLP requests to rows on a worker thread. That is half the work of ingest, and the rest is in SQLite. */
export class RequestDecoder {
  /** Started on first use, and again after a failure. */
  #worker: Worker | undefined;
  /** The outputs of the requests that the worker has not finished, oldest first. */
  readonly #outputs: Readable[] = [];
  #isClosed = false;

  /** Starts at once. The result rejects with an `HttpError`, before its first chunk, if `request` is invalid. */
  decode(request: ExportRequest): AsyncIterable<Rows> {
    if (this.#isClosed) throw new HttpError(503, 'Studio is stopping.');
    (this.#worker ??= this.#startWorker()).postMessage(request);
    // Without a listener, an error would be uncaught if the caller has failed before it iterates.
    const output = new Readable({ objectMode: true, read() {} }).on('error', () => {});
    this.#outputs.push(output);
    return output;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#worker?.terminate();
  }

  #startWorker(): Worker {
    const worker = startWorker(new URL('./decoder-worker.js', import.meta.url));
    let failure = new Error('The decoder thread has stopped.');
    worker.on('message', (reply: DecoderReply) => this.#handleReply(reply));
    worker.on('error', (error: Error) => (failure = error));
    worker.on('exit', () => {
      this.#worker = undefined;
      for (const output of this.#outputs.splice(0)) output.destroy(failure);
    });
    return worker;
  }

  #handleReply(reply: DecoderReply): void {
    if (reply.type === 'rows') this.#outputs[0]!.push(reply.rows);
    else if (reply.type === 'end') this.#outputs.shift()!.push(null);
    else this.#outputs.shift()!.destroy(new HttpError(reply.status, reply.message));
  }
}
