import { basename } from 'node:path';
import { unescape } from 'node:querystring';
import {
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type FetchLike,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Attr } from '@spanloom/semconv';
import type { Attributes } from '@spanloom/sink';
import { createOptionError } from '@spanloom/sink/util';
import { MAX_MESSAGE_BYTES } from '../limits.ts';
import type { TraceContext } from '../trace-context.ts';
import type { HttpServer, StdioServer } from './options.ts';

/** A server's address. Its credentials are held in closures, so that printing or exporting it cannot reveal them. */
export interface Endpoint {
  /** Identifies the server in error messages, by host and port or by program name only. */
  readonly label: string;
  readonly isProcess: boolean;
  readonly attributes: Attributes;
  createTransport(): Transport;
  /** Replaces the credentials in text that the server sent. */
  redactSecrets(text: string): string;
}

/** A shorter value is probably not a credential, and replacing it would corrupt unrelated text. */
const MIN_SECRET_LENGTH = 8;

export function createEndpoint(server: StdioServer | HttpServer): Endpoint {
  return server.url === undefined ? createProcessEndpoint(server) : createHttpEndpoint(server);
}

function createProcessEndpoint({ command, args = [], env = {}, cwd, stderr }: StdioServer): Endpoint {
  const definedEnv = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
  return {
    label: `The MCP server run by "${basename(command.split(/\s+-|\s+\S+=/)[0]!)}"`,
    isProcess: true,
    attributes: { [Attr.networkTransport]: 'pipe' },
    createTransport: () =>
      new StdioClientTransport({
        command,
        args: [...args],
        env: definedEnv as Record<string, string>,
        cwd,
        stderr,
        maxBufferSize: MAX_MESSAGE_BYTES,
      }),
    redactSecrets: (text) => text,
  };
}

function createHttpEndpoint(server: HttpServer): Endpoint {
  const url = new URL(server.url);
  const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  const headers = parseHeaders(server);
  const userInfo = [url.username, url.password].map((part) => unescape(part));
  if (userInfo.some(Boolean) && !headers.has('authorization')) {
    headers.set('authorization', `Basic ${Buffer.from(userInfo.join(':')).toString('base64')}`);
  }
  url.username = url.password = '';

  const tokens = [...headers.values()].map((value) => value.split(' ').at(-1)!);
  const urlParts = [url.pathname, ...url.pathname.split('/'), url.search, ...url.searchParams.values()];
  const secrets = [...urlParts, ...userInfo, ...tokens].filter(({ length }) => length >= MIN_SECRET_LENGTH);
  const settings = {
    requestInit: { headers },
    authProvider: server.authProvider,
    fetch: withTraceHeaders(server.fetch),
  };
  return {
    label: `The MCP server at ${url.hostname}:${port}`,
    isProcess: false,
    attributes: {
      [Attr.networkTransport]: 'tcp',
      [Attr.serverAddress]: url.hostname.replace(/^\[|\]$/g, ''),
      [Attr.serverPort]: port,
    },
    createTransport: () =>
      new (server.transport === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(url, settings),
    redactSecrets: (text) => secrets.reduce((redacted, secret) => redacted.replaceAll(secret, '[hidden]'), text),
  };
}

function parseHeaders({ headers }: HttpServer): Headers {
  try {
    return new Headers(headers);
  } catch {
    // The original error contains the header value.
    throw createOptionError('mcpTools', 'headers', 'valid HTTP headers, without line breaks');
  }
}

/** Copies a request's trace context to HTTP headers, for servers and proxies that do not read `_meta`. */
function withTraceHeaders(customFetch: FetchLike | undefined): FetchLike {
  return (url, init) => {
    const headers = new Headers(init?.headers);
    if (typeof init?.body === 'string' && init.body.includes('"traceparent":')) {
      const { params } = JSON.parse(init.body) as { params?: { _meta?: TraceContext } };
      const { traceparent, tracestate } = params?._meta ?? {};
      if (traceparent) headers.set('traceparent', traceparent);
      if (tracestate) headers.set('tracestate', tracestate);
    }
    return (customFetch ?? fetch)(url, { ...init, headers });
  };
}
