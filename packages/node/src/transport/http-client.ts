import type { Agent, ClientRequest, IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { AgentOptions } from 'node:https';
import { errorType } from '@spanloom/sink';

export const MAX_RESPONSE_BYTES: number = 64 * 1024;

/** A POST request as plain data, so that it can be passed to a worker thread. */
export interface HttpRequest {
  readonly url: string;
  readonly headers: Record<string, string>;
  readonly body: Uint8Array;
  readonly gzip: boolean;
  readonly timeout: number;
  readonly agentOptions: AgentOptions;
}

export interface HttpResponse {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Uint8Array;
}

export type HttpOutcome = HttpResponse | { readonly errorCode: string };

/** Posts to one origin, on the event loop. Its sockets never keep the process alive. */
export class HttpClient {
  #agent: Agent | undefined;

  /** Returns a function that cancels the request. */
  post(request: HttpRequest, onOutcome: (outcome: HttpOutcome) => void): () => void {
    let clientRequest: ClientRequest | undefined;
    let isSettled = false;
    const settle = (outcome?: HttpOutcome): void => {
      if (isSettled) return;
      isSettled = true;
      clearTimeout(timer);
      if (!outcome || 'errorCode' in outcome) clientRequest?.destroy();
      if (outcome) onOutcome(outcome);
    };
    const fail = (error: unknown): void => settle({ errorCode: errorType(error) });
    // If this process was frozen, a response that arrived meanwhile is read before the timeout is reported.
    const timer = setTimeout(() => setImmediate(settle, { errorCode: 'ETIMEDOUT' }), request.timeout).unref();

    const sendBody = (error: Error | null, body: Uint8Array): void => {
      if (error) fail(error);
      if (isSettled) return;
      try {
        // An `import` of `node:http` would also load `fetch`, which is slow and adds a global.
        const http = process.getBuiltinModule(request.url.startsWith('https:') ? 'node:https' : 'node:http');
        const agent = (this.#agent ??= new http.Agent({ ...request.agentOptions, keepAlive: true }));
        clientRequest = http.request(request.url, { method: 'POST', headers: request.headers, agent });
        clientRequest.on('socket', (socket) => socket.unref()).on('error', fail);
        clientRequest.on('response', (response) => readResponse(response, settle)).end(body);
      } catch (cause) {
        fail(cause);
      }
    };
    if (request.gzip) process.getBuiltinModule('node:zlib').gzip(request.body, { level: 1 }, sendBody);
    else sendBody(null, request.body);
    return () => settle();
  }

  close(): void {
    this.#agent?.destroy();
  }
}

function readResponse(message: IncomingMessage, onResponse: (response: HttpResponse) => void): void {
  const chunks: Buffer[] = [];
  let length = 0;
  // The status decides the result, even if the body is incomplete.
  const finish = (): void =>
    onResponse({ status: message.statusCode!, headers: message.headers, body: Buffer.concat(chunks) });
  message.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    if ((length += chunk.length) <= MAX_RESPONSE_BYTES) return;
    finish();
    message.destroy();
  });
  message.on('end', finish).on('error', finish);
}
