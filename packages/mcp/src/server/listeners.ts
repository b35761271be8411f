import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  hostHeaderValidationResponse,
  localhostAllowedHostnames,
  originValidationResponse,
  type McpHttpHandler,
  type Server,
  type Transport,
} from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { Attr } from '@spanloom/semconv';
import { errorType, SpanloomError, type Attributes } from '@spanloom/sink';
import { MAX_MESSAGE_BYTES } from '../limits.ts';
import { createSdkServer, type ServerState } from './sdk-server.ts';
import type { ListenOptions } from './options.ts';

/** An open endpoint of the server: stdio, an HTTP listener, a fetch handler or a transport. */
export interface Listener {
  close(): Promise<void>;
}

const PATH = '/mcp';
const STDIO_ATTRIBUTES = { [Attr.networkTransport]: 'pipe' };

export function listenOnStdio(state: ServerState): Listener & { readonly ended: Promise<void> } {
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES });
  const handle = serveStdio(() => createSdkServer(state, STDIO_ATTRIBUTES), { transport });
  const { promise: ended, resolve } = Promise.withResolvers<void>();
  const { onclose } = transport;
  transport.onclose = () => {
    onclose?.();
    resolve();
  };
  return { ended, close: () => handle.close() };
}

export async function connectTransport(state: ServerState, transport: Transport): Promise<Server> {
  const server = createSdkServer(state, transport instanceof StdioServerTransport ? STDIO_ATTRIBUTES : {});
  await server.connect(transport);
  return server;
}

export function createFetchHandler(state: ServerState, address: Attributes = {}): McpHttpHandler {
  return createMcpHandler(() => createSdkServer(state, address), { maxRequestBodySize: MAX_MESSAGE_BYTES });
}

export async function listenOnHttp(
  state: ServerState,
  options: ListenOptions,
): Promise<Listener & { readonly url: string }> {
  const { port: requestedPort = 0, host = '127.0.0.1', allowedHosts = [] } = options;
  const server = createServer();
  try {
    await once(server.listen(requestedPort, host), 'listening');
  } catch (cause) {
    const message = `"${state.options.name}" cannot listen on ${host}:${requestedPort} (${errorType(cause)}). Choose another port or host.`;
    throw new SpanloomError('mcp_listen_failed', message, { cause });
  }
  const { port } = server.address() as AddressInfo;
  const hostname = host.includes(':') ? `[${host}]` : host;
  const allowedHostnames = [...localhostAllowedHostnames(), hostname, ...allowedHosts];
  const handler = createFetchHandler(state, { [Attr.serverAddress]: host, [Attr.serverPort]: port });

  // Without these checks, any web page could reach a loopback server through DNS rebinding.
  const fetch = async (request: Request): Promise<Response> =>
    hostHeaderValidationResponse(request, allowedHostnames) ??
    originValidationResponse(request, allowedHostnames) ??
    (new URL(request.url).pathname === PATH
      ? await handler.fetch(request)
      : new Response(`MCP is at ${PATH}.`, { status: 404 }));
  const handle = toNodeHandler({ fetch }, { maxRequestBodySize: MAX_MESSAGE_BYTES });
  server.on('request', (request, response) => void handle(request, response));
  return {
    url: `http://${hostname}:${port}${PATH}`,
    async close() {
      server.close().closeAllConnections();
      await Promise.all([once(server, 'close'), handler.close()]);
    },
  };
}
