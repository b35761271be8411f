import type { McpHandlerRequestOptions, McpHttpHandler, Transport } from '@modelcontextprotocol/server';
import { SpanloomError } from '@spanloom/sink';
import { checkOptions } from '@spanloom/sink/util';
import type { ServerState } from './sdk-server.ts';
import { checkServerOptions, LISTEN_RULES, type ListenOptions, type McpServerOptions } from './options.ts';
import { createServedTools } from './served-tools.ts';
import type { Listener } from './listeners.ts';

/** An MCP server. Its methods may be destructured, and it may serve on several transports concurrently. */
export interface McpServer extends AsyncDisposable {
  /** Serves on this process's stdin and stdout. Resolves after the client has disconnected and all calls have ended. */
  readonly stdio: () => Promise<void>;
  /** Serves Streamable HTTP at the path `/mcp`, without authentication. Rejects with `mcp_listen_failed`. */
  readonly listen: (options?: ListenOptions) => Promise<{ readonly url: string }>;
  /**
   * Handles a Streamable HTTP request in the application's own server, which must authenticate the client and validate
   * the `Host` and `Origin` headers.
   */
  readonly fetch: (request: Request, options?: McpHandlerRequestOptions) => Promise<Response>;
  /** Serves one connection on any transport of the SDK. */
  readonly connect: (transport: Transport) => Promise<void>;
  /** Stops serving and aborts the pending calls. Resolves after their spans have ended. */
  readonly close: () => Promise<void>;
}

type ListenersModule = typeof import('./listeners.ts');

/**
 * Creates a server that exposes tools, agents and workflows over MCP. Each call continues its caller's trace. Call
 * `stdio`, `listen`, `fetch` or `connect` to start serving.
 *
 * @throws `invalid_option`, or `duplicate_tool` if two tools have the same name.
 */
export function mcpServer(options: McpServerOptions): McpServer {
  checkServerOptions(options);
  const closeController = new AbortController();
  const tools = createServedTools(options.name, options.tools);
  const state: ServerState = { options, tools, pendingCalls: new Set(), closeSignal: closeController.signal };
  const listeners = new Set<Promise<Listener>>();
  let handler: Promise<McpHttpHandler> | undefined;
  let closePromise: Promise<void> | undefined;

  function openListener<T extends Listener>(create: (module: ListenersModule) => T | Promise<T>): Promise<T> {
    if (closeController.signal.aborted) return Promise.reject(closeController.signal.reason);
    // Imported on first use, because the SDK is slow to load and adds a global.
    const listener = import('./listeners.ts').then(create);
    listeners.add(listener);
    return listener;
  }

  function close(): Promise<void> {
    closeController.abort(new SpanloomError('mcp_closed', `The MCP server "${options.name}" is closed.`));
    return (closePromise ??= (async () => {
      await Promise.allSettled(state.pendingCalls);
      await Promise.allSettled(Array.from(listeners, async (listener) => (await listener).close()));
    })());
  }

  return {
    async stdio() {
      const { ended } = await openListener(({ listenOnStdio }) => listenOnStdio(state));
      await ended;
      await Promise.allSettled(state.pendingCalls);
    },
    async listen(listenOptions = {}) {
      checkOptions('listen', listenOptions, LISTEN_RULES);
      const { url } = await openListener(({ listenOnHttp }) => listenOnHttp(state, listenOptions));
      return { url };
    },
    async fetch(request, requestOptions) {
      if (closePromise) return new Response('This MCP server is closed.', { status: 503 });
      handler ??= openListener(({ createFetchHandler }) => createFetchHandler(state));
      return await (await handler).fetch(request, requestOptions);
    },
    async connect(transport) {
      const listener = openListener(({ connectTransport }) => connectTransport(state, transport));
      (await listener).onclose = () => listeners.delete(listener);
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}
