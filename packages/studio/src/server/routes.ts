import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { fileURLToPath } from 'node:url';
import { errorMessage, isSpanloomError } from '@spanloom/sink';
import sirv from 'sirv';
import { HttpError } from '../http-error.ts';
import { encodeStatus, type Signal } from '../otlp/protobuf.ts';
import type { Store } from '../store/store.ts';
import { getMediaType, MAX_BODY_BYTES, readBody } from './body.ts';
import { SECURITY_HEADERS, checkHostAndOrigin } from './guard.ts';
import { importFile } from './import-file.ts';
import { runQuery } from './query.ts';
import type { RequestDecoder } from './request-decoder.ts';

const PROTOBUF_TYPE = 'application/x-protobuf';
const JSON_TYPE = 'application/json';

const SIGNALS_BY_PATH = new Map<string, Signal>([
  ['/v1/traces', 'traces'],
  ['/v1/logs', 'logs'],
  ['/v1/metrics', 'metrics'],
]);

function sendJson(response: ServerResponse, status: number, body: unknown): void {
  const json = JSON.stringify(body);
  response.writeHead(status, { 'content-type': JSON_TYPE }).end(json);
}

export function createRequestListener(store: Store, decoder: RequestDecoder): RequestListener {
  const serveStatic = sirv(fileURLToPath(new URL('../ui', import.meta.url)), { dev: true, etag: true });

  async function handleRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
    checkHostAndOrigin(request);
    const url = URL.parse(`http://localhost${request.url}`);
    if (!url) throw new HttpError(400, 'The request path is invalid.');
    const signal = SIGNALS_BY_PATH.get(url.pathname);
    const method = signal || url.pathname === '/api/files' ? 'POST' : 'GET';
    if ((request.method === 'HEAD' ? 'GET' : request.method) !== method) {
      response.setHeader('allow', method);
      const otlpPaths = [...SIGNALS_BY_PATH.keys()].join(', ');
      throw new HttpError(405, `This path accepts only ${method}. OTLP is posted to ${otlpPaths}.`);
    }
    if (signal) return handleExport(store, decoder, signal, request, response);
    if (method === 'POST') return sendJson(response, 200, importFile(store, await readBody(request), MAX_BODY_BYTES));
    if (url.pathname.startsWith('/api/')) return handleQuery(store, url, request, response);
    if (url.pathname.startsWith('/runs/')) request.url = '/';
    serveStatic(request, response, () => sendJson(response, 404, { message: 'Page not found.' }));
  }

  return (request, response) => {
    for (const [name, value] of SECURITY_HEADERS) response.setHeader(name, value);
    handleRequest(request, response).catch((error: unknown) => sendError(error, request, response));
  };
}

async function handleExport(
  store: Store,
  decoder: RequestDecoder,
  signal: Signal,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const type = getMediaType(request);
  if (type !== PROTOBUF_TYPE && type !== JSON_TYPE)
    throw new HttpError(415, `Content-Type must be ${PROTOBUF_TYPE} or ${JSON_TYPE}.`);
  const encoding = type === PROTOBUF_TYPE ? 'protobuf' : 'json';
  // Metrics are accepted and yield no rows, so that an exporter of all three signals gets no errors.
  await store.addChunks(decoder.decode({ signal, encoding, body: await readBody(request) }));
  response.writeHead(200, { 'content-type': type }).end(type === PROTOBUF_TYPE ? '' : '{}');
}

/** The UI polls, so respond with 304 if the store's revision is unchanged. */
function handleQuery(store: Store, url: URL, request: IncomingMessage, response: ServerResponse): void {
  store.pruneIfDue();
  const etag = `"${store.revision}"`;
  response.setHeader('cache-control', 'no-store');
  if (request.headers['if-none-match'] === etag) return void response.writeHead(304).end();
  const body = runQuery(store, url);
  sendJson(response.setHeader('etag', etag), 200, body);
}

function sendError(error: unknown, request: IncomingMessage, response: ServerResponse): void {
  request.resume();
  if (response.headersSent) return void response.destroy();
  const status = error instanceof HttpError ? error.status : isSpanloomError(error, 'invalid_option') ? 400 : 500;
  const message = status === 500 ? `Internal error in Studio: ${errorMessage(error)}` : errorMessage(error);
  if (getMediaType(request) !== PROTOBUF_TYPE) return sendJson(response, status, { message });
  response.writeHead(status, { 'content-type': PROTOBUF_TYPE }).end(encodeStatus(message));
}
