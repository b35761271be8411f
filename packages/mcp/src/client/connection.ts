import { addAbortListener } from 'node:events';
import { ProtocolError, SdkError, SdkErrorCode } from '@modelcontextprotocol/client';
import type { Progress, RequestOptions } from '@modelcontextprotocol/client';
import { Attr } from '@spanloom/semconv';
import { SpanloomError, type Attributes, type Span } from '@spanloom/sink';
import { raceSignal } from '@spanloom/sink/util';
import { toTraceContext } from '../trace-context.ts';
import { createEndpoint, type Endpoint } from './endpoint.ts';
import {
  createConnectionLostError,
  createMaxTimeoutError,
  toSpanloomError,
  isSessionExpired,
  createTooLargeError,
} from './errors.ts';
import { Session, REQUEST_OBSERVER, type RequestObserver } from './session.ts';
import type { McpToolsOptions } from './options.ts';
import type { TolerantClient } from './tolerant-client.ts';

const DEFAULT_TIMEOUT_MS = 60_000;
const DEFAULT_MAX_TIMEOUT_MS = 3_600_000;

/** Sends one request with the SDK's client, with `_meta` in its params. */
export type SendRequest<Result> = (
  client: TolerantClient,
  _meta: Record<string, unknown>,
  options: RequestOptions,
) => Promise<Result>;

/** The span, abort signal and progress callback of a request. */
export interface RequestContext {
  readonly span: Span | undefined;
  readonly signal: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

/** The connection to one server. It has one session at a time, and may open another when that one is lost. */
export class Connection {
  readonly endpoint: Endpoint;
  readonly #options: McpToolsOptions;
  readonly #timeout: number;
  readonly #maxTimeout: number;
  readonly #restoreSession: SendRequest<unknown>;
  readonly #shouldReconnect: boolean;
  readonly #closeController = new AbortController();
  #session: Session | undefined;
  #pendingSession: Promise<Session> | undefined;
  #closePromise: Promise<void> | undefined;

  /** `restoreSession` is sent on each session but the first, before any other request. */
  constructor(options: McpToolsOptions, restoreSession: SendRequest<unknown>) {
    this.endpoint = createEndpoint(options);
    this.#options = options;
    this.#timeout = options.timeout ?? DEFAULT_TIMEOUT_MS;
    this.#maxTimeout = options.maxTimeout ?? Math.max(DEFAULT_MAX_TIMEOUT_MS, this.#timeout);
    this.#restoreSession = restoreSession;
    this.#shouldReconnect = options.reconnect ?? !this.endpoint.isProcess;
  }

  get instructions(): string | undefined {
    return this.#session?.client.getInstructions();
  }

  /** Returns the attributes that every request span has. */
  getAttributes(method: string): Attributes {
    return { [Attr.mcpMethod]: method, ...this.endpoint.attributes };
  }

  async request<Result>(send: SendRequest<Result>, context: RequestContext): Promise<Result> {
    const { span, signal } = context;
    try {
      const session = await raceSignal(this.#getSession(), signal);
      try {
        return await this.#send(session, send, context);
      } catch (error) {
        const isExpired = session.transport.sessionId !== undefined && isSessionExpired(error);
        if (!isExpired || !this.#shouldReconnect) throw error;
        session.drain();
        return await this.#send(await this.#getSession(), send, context);
      }
    } catch (error) {
      signal?.throwIfAborted();
      this.#closeController.signal.throwIfAborted();
      if (error instanceof ProtocolError) span?.set({ attributes: { [Attr.rpcStatusCode]: String(error.code) } });
      throw toSpanloomError(error, this.endpoint, this.#timeout);
    }
  }

  close(): Promise<void> {
    const message = `${this.endpoint.label} was closed with close(). Call mcpTools() again to use it.`;
    this.#closeController.abort(new SpanloomError('mcp_closed', message));
    return (this.#closePromise ??= Promise.allSettled([this.#pendingSession]).then(() => this.#session?.close()));
  }

  async #send<Result>(session: Session, send: SendRequest<Result>, context: RequestContext): Promise<Result> {
    const { span, signal, onProgress } = context;
    const { client, transport } = session;
    const controller = new AbortController();
    const observer: RequestObserver = {
      signal: controller.signal,
      onSend: (id) => span?.set({ attributes: { [Attr.jsonRpcRequestId]: String(id) } }),
      // Deferred by one event loop turn, so that a response that was in the stream settles the request first.
      onStreamEnd: () => void setImmediate(() => controller.abort(createConnectionLostError(this.endpoint))),
    };
    const version = client.getNegotiatedProtocolVersion();
    span?.set({ attributes: { [Attr.mcpProtocolVersion]: version, [Attr.mcpSessionId]: transport.sessionId } });
    const _meta = { ...this.#options.meta, ...(span && toTraceContext(span.ref)), [REQUEST_OBSERVER]: observer };
    const progressOptions = onProgress && { onprogress: onProgress, resetTimeoutOnProgress: true };
    signal?.throwIfAborted();
    // The abort reason is not forwarded, because the SDK would send it to the server.
    using _abortListener = signal && addAbortListener(signal, () => controller.abort());
    using _request = session.trackRequest();
    // The SDK checks its own limit only when a progress notification arrives.
    const timer = setTimeout(
      () => controller.abort(createMaxTimeoutError(this.endpoint, this.#maxTimeout)),
      this.#maxTimeout,
    );
    try {
      return await send(client, _meta, { signal: controller.signal, timeout: this.#timeout, ...progressOptions });
    } catch (error) {
      controller.signal.throwIfAborted();
      controller.abort();
      throw session.hasOverflowed ? createTooLargeError(this.endpoint) : error;
    } finally {
      clearTimeout(timer);
    }
  }

  async #getSession(): Promise<Session> {
    this.#closeController.signal.throwIfAborted();
    if (this.#session?.isOpen) return this.#session;
    if (this.#session && !this.#shouldReconnect) {
      const message = `${this.endpoint.label} is disconnected. Set reconnect: true to reconnect automatically.`;
      throw new SpanloomError('mcp_connection_lost', message);
    }
    return await (this.#pendingSession ??= this.#openSession().finally(() => (this.#pendingSession = undefined)));
  }

  async #openSession(): Promise<Session> {
    const session = await this.#negotiate();
    try {
      const context = { span: undefined, signal: this.#closeController.signal };
      if (this.#session) await this.#send(session, this.#restoreSession, context);
    } catch (error) {
      await session.close();
      throw error;
    }
    return (this.#session = session);
  }

  async #negotiate(): Promise<Session> {
    if (this.#options.negotiation === 'auto') return await this.#connect('auto');
    return await this.#connect('legacy').catch((error: unknown) => {
      if (!isInitializeRejected(error)) throw error;
      return this.#connect('auto');
    });
  }

  async #connect(mode: 'legacy' | 'auto'): Promise<Session> {
    const session = new Session(this.endpoint, mode);
    const deadline = AbortSignal.timeout(this.#timeout);
    try {
      await session.connect(this.#timeout, AbortSignal.any([deadline, this.#closeController.signal]));
      return session;
    } catch (error) {
      const reason = deadline.aborted ? new SdkError(SdkErrorCode.RequestTimeout, 'Timed out') : error;
      await session.close();
      throw reason;
    }
  }
}

/** Detects a server that supports only the revisions without a handshake. Over HTTP, the SDK exposes only its text. */
function isInitializeRejected(error: unknown): boolean {
  return error instanceof Error && /unsupported protocol version/i.test(error.message);
}
