import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { partialSuccess } from './decode.ts';
import type { ReceivedLog, ReceivedMetric, ReceivedSpan } from './records.ts';
import { ReceivedRequest } from './request.ts';

export interface ReplyOptions {
  readonly status?: number;
  readonly headers?: Record<string, string>;
  readonly body?: string | Uint8Array;
  /** Responds with a partial success that rejects this many records, with `message` as the reason. */
  readonly rejected?: number;
  readonly message?: string;
}

/**
 * A status code or a full response. `'hang'` never responds, `'reset'` drops the connection, and `undefined` is a 200.
 */
export type Reply = number | ReplyOptions | 'hang' | 'reset' | undefined | void;

export interface CollectorOptions {
  readonly respond?: (request: ReceivedRequest) => Reply | Promise<Reply>;
  /** Delay in ms before each response. */
  readonly latency?: number;
  /** A free port by default. Pass the port of a closed collector to restart it. */
  readonly port?: number;
  /** `false` keeps no request, for long runs that count in `respond`. */
  readonly keep?: boolean;
}

export interface Collector extends AsyncDisposable {
  readonly url: string;
  readonly port: number;
  /** Every request, regardless of its response. */
  readonly requests: readonly ReceivedRequest[];
  /** The spans of the requests that received a 2xx response. */
  spans(): ReceivedSpan[];
  logs(): ReceivedLog[];
  /** Each metric once for each export that contained it. */
  metrics(): ReceivedMetric[];
  /** The last export of one metric. */
  metric(name: string): ReceivedMetric | undefined;
  /** All uncompressed bodies, concatenated, to search for data that must not be exported. */
  rawBytes(): Buffer;
  close(): Promise<void>;
}

/** Starts an OTLP/HTTP receiver on 127.0.0.1. */
export async function startCollector(options: CollectorOptions = {}): Promise<Collector> {
  const requests: ReceivedRequest[] = [];

  async function handleRequest(message: IncomingMessage, response: ServerResponse): Promise<void> {
    const request = new ReceivedRequest(message, await buffer(message));
    if (options.keep !== false) requests.push(request);
    if (options.latency) await sleep(options.latency);
    const reply = (await options.respond?.(request)) ?? 200;
    if (reply === 'reset') response.destroy();
    else if (reply !== 'hang') sendReply(request, response, typeof reply === 'number' ? { status: reply } : reply);
  }

  const server = createServer((message, response) => {
    handleRequest(message, response).catch((error: unknown) => response.writeHead(400).end(String(error)));
  });
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;

  const getAcceptedRequests = (): ReceivedRequest[] =>
    requests.filter(({ status }) => status !== undefined && status < 300);
  const metrics = (): ReceivedMetric[] => getAcceptedRequests().flatMap((request) => request.metrics);
  const close = (): Promise<void> =>
    new Promise((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return {
    url: `http://127.0.0.1:${port}`,
    port,
    requests,
    spans: () => getAcceptedRequests().flatMap((request) => request.spans),
    logs: () => getAcceptedRequests().flatMap((request) => request.logs),
    metrics,
    metric: (name) => metrics().findLast((metric) => metric.name === name),
    rawBytes: () => Buffer.concat(requests.map((request) => request.body)),
    close,
    [Symbol.asyncDispose]: close,
  };
}

function sendReply(request: ReceivedRequest, response: ServerResponse, reply: ReplyOptions): void {
  const { status = 200, rejected, message = '' } = reply;
  const isJson = request.format === 'json';
  const emptyBody = isJson ? '{}' : '';
  request.status = status;
  response.writeHead(status, {
    'content-type': isJson ? 'application/json' : 'application/x-protobuf',
    ...reply.headers,
  });
  response.end(
    rejected === undefined
      ? (reply.body ?? emptyBody)
      : partialSuccess(request.signal, rejected, message, request.format),
  );
}
