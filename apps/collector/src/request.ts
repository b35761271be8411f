import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { gunzipSync } from 'node:zlib';
import { decode } from './decode.ts';
import type { Decoded, Signal } from './records.ts';

/** One export request. Its records are decoded when they are first read. */
export class ReceivedRequest implements Decoded {
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  /** From the end of the path; traces unless it ends in `/metrics` or `/logs`. */
  readonly signal: Signal;
  readonly format: 'protobuf' | 'json';
  /** Uncompressed. */
  readonly body: Buffer;
  /** `performance.now()` when the body had been received. */
  readonly time: number = performance.now();
  /** The response's status code, or `undefined` before the response. */
  status: number | undefined;
  #decoded: Decoded | undefined;

  constructor(message: IncomingMessage, body: Buffer) {
    this.path = message.url ?? '/';
    this.headers = message.headers;
    this.signal = (/\/(metrics|logs)\/?(?:\?|$)/.exec(this.path)?.[1] as Signal | undefined) ?? 'traces';
    this.format = this.headers['content-type']?.includes('json') ? 'json' : 'protobuf';
    this.body = this.headers['content-encoding'] === 'gzip' ? gunzipSync(body) : body;
  }

  get spans(): Decoded['spans'] {
    return this.#decode().spans;
  }

  get metrics(): Decoded['metrics'] {
    return this.#decode().metrics;
  }

  get logs(): Decoded['logs'] {
    return this.#decode().logs;
  }

  #decode(): Decoded {
    return (this.#decoded ??= decode(this.signal, this.body, this.format));
  }
}
