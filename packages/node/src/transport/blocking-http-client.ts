// Posts from a worker thread, for the final flush, during which the main thread's event loop does not run.
// All transports share the one thread, which is started by the first request and ends with the process.
import type { MessagePort } from 'node:worker_threads';
import { errorType } from '@spanloom/sink';
import { MAX_RESPONSE_BYTES, type HttpOutcome, type HttpRequest } from './http-client.ts';

// Source text, because a bundler would drop a separate file and rewrite a function's source.
const WORKER_SOURCE = `
const { port } = process.getBuiltinModule('node:worker_threads').workerData;
port.on('message', ({ id, request }) => {
  const reply = (outcome) => port.postMessage({ id, outcome });
  const fail = (error) => reply({ errorCode: String(error.code ?? error.name) });
  try {
    const http = process.getBuiltinModule(request.url.startsWith('https:') ? 'node:https' : 'node:http');
    const options = { method: 'POST', headers: request.headers, agent: new http.Agent(request.agentOptions) };
    const clientRequest = http.request(request.url, options, (response) => {
      const chunks = [];
      let length = 0;
      const finish = () => reply({ status: response.statusCode, headers: response.headers, body: Buffer.concat(chunks) });
      response.on('data', (chunk) => (length += chunk.length) <= ${MAX_RESPONSE_BYTES} && chunks.push(chunk));
      response.on('end', finish).on('error', finish);
    });
    clientRequest.on('error', fail);
    clientRequest.end(request.gzip ? process.getBuiltinModule('node:zlib').gzipSync(request.body, { level: 1 }) : request.body);
  } catch (error) {
    fail(error);
  }
});`;

const callbacks = new Map<number, (outcome: HttpOutcome) => void>();
let workerPort: MessagePort | undefined;
let lastRequestId = 0;

/** Starts `request` in the worker thread, and returns a function that cancels it. `pollWorker` calls `onOutcome`. */
export function postFromWorker(request: HttpRequest, onOutcome: (outcome: HttpOutcome) => void): () => void {
  const id = ++lastRequestId;
  try {
    (workerPort ??= startWorker()).postMessage({ id, request });
    callbacks.set(id, onOutcome);
  } catch (error) {
    onOutcome({ errorCode: errorType(error) });
  }
  return () => callbacks.delete(id);
}

/** Synchronously delivers the outcomes that the worker thread has sent. */
export function pollWorker(): void {
  const { receiveMessageOnPort } = process.getBuiltinModule('node:worker_threads');
  for (let received; (received = workerPort && receiveMessageOnPort(workerPort));) {
    const { id, outcome } = received.message as { id: number; outcome: HttpOutcome };
    const onOutcome = callbacks.get(id);
    callbacks.delete(id);
    onOutcome?.(outcome);
  }
}

function startWorker(): MessagePort {
  const { MessageChannel, Worker } = process.getBuiltinModule('node:worker_threads');
  const { port1, port2: port } = new MessageChannel();
  // The application's preloads and loaders would only delay the thread's start.
  const { NODE_OPTIONS: _preloads, ...env } = process.env;
  const worker = new Worker(WORKER_SOURCE, {
    eval: true,
    execArgv: [],
    env,
    workerData: { port },
    transferList: [port],
  });
  worker.on('error', () => {}).unref();
  return port1;
}
