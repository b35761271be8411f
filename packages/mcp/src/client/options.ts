import type { AuthProvider, FetchLike, OAuthClientProvider } from '@modelcontextprotocol/client';
import type { TelemetrySink } from '@spanloom/sink';
import { checkOptions, createOptionError, is, type OptionRules } from '@spanloom/sink/util';
import type { Context, HandlerOptions, MaybePromise } from '@spanloom/workflow';
import { OPTION_RULES } from '@spanloom/workflow/engine';
import { STRING_ARRAY } from '../option-rules.ts';

/** An MCP server that the client starts as a child process, and connects to over stdio. */
export interface StdioServer {
  /** The program's name or path, without arguments. */
  readonly command: string;
  readonly args?: readonly string[] | undefined;
  /** The child's environment. It inherits only a few variables of this process, such as `PATH` and `HOME`. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  /** The child's working directory. */
  readonly cwd?: string | undefined;
  /** What happens to the child's stderr. Default: `'inherit'`. */
  readonly stderr?: 'inherit' | 'ignore' | undefined;
  readonly url?: undefined;
}

/** An MCP server that the client connects to over HTTP. */
export interface HttpServer {
  /** An http or https URL. A username and password in it are sent as Basic authentication. */
  readonly url: string | URL;
  /** `'http'` (default) is Streamable HTTP. `'sse'` is the legacy HTTP+SSE transport. */
  readonly transport?: 'http' | 'sse' | undefined;
  /** Sent with every request. */
  readonly headers?: Readonly<Record<string, string>> | undefined;
  /** The SDK's bearer token provider or OAuth client. */
  readonly authProvider?: AuthProvider | OAuthClientProvider | undefined;
  /** Replaces the global `fetch`. */
  readonly fetch?: FetchLike | undefined;
  readonly command?: undefined;
}

interface SharedOptions extends Pick<HandlerOptions, 'retry' | 'limit'> {
  /** The tools to expose, by their name on the server. Default: all. */
  readonly allow?: readonly string[] | undefined;
  /** Prepended to each tool name that a model sees, to distinguish the tools of two servers. */
  readonly prefix?: string | undefined;
  /**
   * Which of a model's calls pause for approval: all (`true`), those of the named tools, or those for which the
   * function returns `true`. Default: none.
   */
  readonly needsApproval?:
    | boolean
    | readonly string[]
    | ((name: string, input: Record<string, unknown>, ctx: Context) => MaybePromise<boolean>)
    | undefined;
  /** Timeout in ms for each request. A progress notification resets it. Default: 60,000. */
  readonly timeout?: number | undefined;
  /** Timeout in ms for each request, whatever progress it reports. Default: 3,600,000, or `timeout` if that is longer. */
  readonly maxTimeout?: number | undefined;
  /** Added to the `_meta` of each request. */
  readonly meta?: Readonly<Record<string, unknown>> | undefined;
  /** Reconnects at the next request after the connection is lost. Default: `true` for a URL, `false` for a command. */
  readonly reconnect?: boolean | undefined;
  /**
   * `'initialize'` (default) tries the handshake first. `'auto'` tries the newest protocol revision first, which costs
   * one more request or one more start of the command.
   */
  readonly negotiation?: 'initialize' | 'auto' | undefined;
  /** The sink for requests outside a run. A request in a run uses the run's sink. */
  readonly telemetry?: TelemetrySink | undefined;
  /** Aborts the initial connection. */
  readonly signal?: AbortSignal | undefined;
}

/** Options of `mcpTools`: either `command` or `url`, and the options that both share. */
export type McpToolsOptions = (StdioServer | HttpServer) & SharedOptions;

/** The sink and abort signal of a request outside a run. In a handler or a tool, pass its `ctx` instead. */
export interface CallOptions {
  /** Receives the request's span. Default: the `telemetry` option of `mcpTools`. */
  readonly telemetry?: TelemetrySink | undefined;
  /** Cancels the request. */
  readonly signal?: AbortSignal | undefined;
}

/** With a handler's `ctx`, a request joins that run's trace and is aborted with the run. */
export type RequestScope = Context | CallOptions;

const STDIO_RULES: OptionRules<Omit<StdioServer, 'url'>> = {
  command: is.nonEmptyString,
  args: STRING_ARRAY,
  env: is.object,
  cwd: is.string,
  stderr: is.oneOf('inherit', 'ignore'),
};

const HTTP_RULES: OptionRules<Omit<HttpServer, 'command'>> = {
  url: { expected: 'an http or https URL', test: (url) => /^https?:$/.test(URL.parse(String(url))?.protocol ?? '') },
  transport: is.oneOf('http', 'sse'),
  headers: is.any,
  authProvider: is.object,
  fetch: is.function,
};

const SHARED_RULES: OptionRules<SharedOptions> = {
  allow: STRING_ARRAY,
  prefix: { expected: 'up to 32 letters, digits, "_" and "-"', test: (value) => /^[\w-]{0,32}$/.test(String(value)) },
  needsApproval: is.either(is.boolean, is.either(STRING_ARRAY, is.function)),
  ...OPTION_RULES.handler,
  maxTimeout: is.duration(),
  meta: is.object,
  reconnect: is.boolean,
  negotiation: is.oneOf('initialize', 'auto'),
  telemetry: is.any,
  signal: is.any,
};

export function checkClientOptions(options: McpToolsOptions): void {
  if ((options?.command === undefined) === (options?.url === undefined)) {
    throw createOptionError('mcpTools', 'options', 'either { command, args } or { url }');
  }
  const transportRules = options.url === undefined ? STDIO_RULES : HTTP_RULES;
  checkOptions<object>('mcpTools', options, { ...transportRules, ...SHARED_RULES });
}
