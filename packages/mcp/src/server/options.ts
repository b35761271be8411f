import type { AuthInfo } from '@modelcontextprotocol/server';
import type { AnyTool } from '@spanloom/agent';
import { checkOptions, is, type OptionRules } from '@spanloom/sink/util';
import type { MaybePromise, RunContext, Runnable, RunOptions } from '@spanloom/workflow';
import { OPTION_RULES } from '@spanloom/workflow/engine';
import { STRING_ARRAY } from '../option-rules.ts';

/** A tool, an agent, or a workflow whose first executor has an `input` schema. */
export type Servable = AnyTool | Runnable<never, unknown>;

/** Information about the client that makes a call. Over stdio, only `meta` is set. */
export interface Caller {
  /** The HTTP request's headers. */
  readonly headers: Headers | undefined;
  /** The value that the application passed to `fetch` after verifying a token. */
  readonly authInfo: AuthInfo | undefined;
  /** The request's `_meta`. */
  readonly meta: Readonly<Record<string, unknown>>;
}

/** Options of `mcpServer`. `content`, `attributes` and `budget` apply to each call separately. */
export interface McpServerOptions extends Pick<RunOptions, 'telemetry' | 'content' | 'attributes' | 'budget'> {
  /** The server name that clients see. */
  readonly name: string;
  /** Default: `'0.0.0'`. */
  readonly version?: string | undefined;
  /** Instructions for the clients' models on how to use the tools. */
  readonly instructions?: string | undefined;
  /** Each is exposed as one MCP tool. Their names must be unique. */
  readonly tools: readonly Servable[];
  /** Returns `ctx.context` for a call. If it throws, the tool does not run. */
  readonly context?: ((caller: Caller) => MaybePromise<RunContext>) | undefined;
}

/** Options of `McpServer.listen`. */
export interface ListenOptions {
  /** Default: a free port. */
  readonly port?: number | undefined;
  /** Default: `127.0.0.1`. */
  readonly host?: string | undefined;
  /** Hostnames that the `Host` and `Origin` headers may contain, in addition to `host` and the loopback names. */
  readonly allowedHosts?: readonly string[] | undefined;
}

export const LISTEN_RULES: OptionRules<ListenOptions> = { port: is.any, host: is.string, allowedHosts: STRING_ARRAY };

const SERVER_RULES: OptionRules<McpServerOptions> = {
  name: is.required(is.nonEmptyString),
  version: is.string,
  instructions: is.string,
  tools: is.required({
    expected: 'an array of tools, agents and workflows',
    test: (value) => Array.isArray(value) && value.every(isServable),
  }),
  context: is.function,
  telemetry: is.any,
  content: OPTION_RULES.settings.content,
  attributes: is.object,
  budget: OPTION_RULES.settings.budget,
};

function isServable(value: unknown): boolean {
  return ['~tool', 'asTool', '~runnable'].some((key) => key in Object(value));
}

export function checkServerOptions(options: McpServerOptions): void {
  checkOptions('mcpServer', options, SERVER_RULES);
}
