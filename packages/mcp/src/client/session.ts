import { addAbortListener } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  isJSONRPCRequest,
  SseError,
  StreamableHTTPClientTransport,
  type RequestId,
  type Transport,
} from '@modelcontextprotocol/client';
import { raceSignal } from '@spanloom/sink/util';
import type { Endpoint } from './endpoint.ts';
import { TolerantClient } from './tolerant-client.ts';

/** The key of a `RequestObserver` in a request's `_meta`. The SDK's copies keep a symbol, and JSON omits it. */
export const REQUEST_OBSERVER: unique symbol = Symbol('requestObserver');

/** Transport events that the SDK does not report to the caller of a request. */
export interface RequestObserver {
  readonly signal: AbortSignal;
  onSend(id: RequestId): void;
  /** The HTTP response has ended and will not be resumed, with or without the JSON-RPC response. */
  onStreamEnd(): void;
}

const CLIENT_INFO = { name: 'spanloom', version: '0.1.0' };

/** Stops the pagination of a server whose cursors form a cycle. */
const MAX_PAGES = 1000;
const TERMINATE_TIMEOUT_MS = 1000;
/** The SDK waits 2 s after closing a child's stdin and 2 s after SIGTERM, and does not wait after SIGKILL. */
const EXIT_TIMEOUT_MS = 5000;

/** One session with a server. */
export class Session {
  readonly client: TolerantClient;
  readonly transport: Transport;
  isOpen = true;
  /** The child process wrote a message over `MAX_MESSAGE_BYTES`, so the SDK terminates it. */
  hasOverflowed = false;
  readonly #transportClosed = Promise.withResolvers<void>();
  #pendingCount = 0;

  constructor(endpoint: Endpoint, mode: 'legacy' | 'auto') {
    this.client = new TolerantClient(CLIENT_INFO, { versionNegotiation: { mode }, listMaxPages: MAX_PAGES });
    this.transport = observeRequests(endpoint.createTransport());
    this.client.onclose = () => {
      this.isOpen = false;
      this.#transportClosed.resolve();
    };
  }

  async connect(timeout: number, signal: AbortSignal): Promise<void> {
    // The SDK has no timeout for the first event of an SSE stream.
    const closeTransport = (): void => void this.transport.close();
    using _abortListener = addAbortListener(signal, closeTransport);
    await raceSignal(this.client.connect(this.transport, { timeout, signal }), signal);
    // A reconnected SSE stream would be a new session, in which pending requests never get a response.
    this.client.onerror = (error) => {
      if (error instanceof SseError) queueMicrotask(closeTransport);
      if (/exceeded maximum size/.test(error.message)) this.hasOverflowed = true;
    };
  }

  /** Counts a request as pending until the result is disposed. */
  trackRequest(): Disposable {
    this.#pendingCount++;
    return {
      [Symbol.dispose]: () => {
        this.#pendingCount--;
        if (!this.isOpen) this.drain();
      },
    };
  }

  /** Accepts no new requests, and closes after the last pending one, which may still get a retryable error. */
  drain(): void {
    this.isOpen = false;
    if (this.#pendingCount === 0) void this.transport.close();
  }

  /** Terminates the session. For a child process, resolves after it has exited. */
  async close(): Promise<void> {
    const { transport, isOpen } = this;
    this.isOpen = false;
    if (isOpen && transport instanceof StreamableHTTPClientTransport) {
      const terminated = transport.terminateSession().catch(() => {});
      await waitWithTimeout(TERMINATE_TIMEOUT_MS, terminated);
    }
    const isAttached = this.client.transport !== undefined;
    await transport.close();
    if (isAttached) await waitWithTimeout(EXIT_TIMEOUT_MS, this.#transportClosed.promise);
  }
}

function observeRequests(transport: Transport): Transport {
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    if (!isJSONRPCRequest(message)) return send(message, options);
    const meta = message.params?._meta as { [REQUEST_OBSERVER]?: RequestObserver } | undefined;
    const observer = meta?.[REQUEST_OBSERVER];
    if (!observer) return send(message, options);
    observer.onSend(message.id);
    // A stateless server detects a cancellation only when the HTTP request is aborted.
    const requestSignal = options?.requestSignal ?? observer.signal;
    return send(message, { ...options, requestSignal, onRequestStreamEnd: () => observer.onStreamEnd() });
  };
  return transport;
}

async function waitWithTimeout(timeoutMs: number, promise: Promise<void>): Promise<void> {
  await Promise.race([promise, sleep(timeoutMs, undefined, { ref: false })]);
}
