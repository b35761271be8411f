import type { Tool as ListedTool, RequestOptions } from '@modelcontextprotocol/client';
import { SpanloomError } from '@spanloom/sink';
import { escapeForTerminal, logWarning } from '@spanloom/sink/util';
import type { Connection } from './connection.ts';
import type { McpToolsOptions } from './options.ts';
import { createRemoteTools } from './remote-tools.ts';
import type { TolerantClient } from './tolerant-client.ts';

/** A server's tools, as its current session lists them. */
export class ToolCatalog {
  /** The tools that `allow` permits, by their name on the server. */
  allowed: ReadonlyMap<string, ListedTool> = new Map();
  tools: ReturnType<typeof createRemoteTools> = [];
  readonly #connection: Connection;
  readonly #options: McpToolsOptions;
  #listedNames: readonly string[] = [];
  readonly #skippedNames = new Set<string>();

  constructor(connection: Connection, options: McpToolsOptions) {
    this.#connection = connection;
    this.#options = options;
  }

  async load(client: TolerantClient, _meta: Record<string, unknown>, requestOptions: RequestOptions): Promise<void> {
    const { allow } = this.#options;
    const isAllowed = (name: string): boolean => allow?.includes(name) ?? true;
    const listed = client.getServerCapabilities()?.tools
      ? (await client.listTools({ _meta }, requestOptions)).tools
      : [];
    this.#listedNames = listed.map(({ name }) => name);
    this.allowed = new Map(listed.filter(({ name }) => isAllowed(name)).map((each) => [each.name, each]));
    this.tools = createRemoteTools(this.#connection, this.allowed, this.#options);

    for (const [name, reason] of client.skippedTools) {
      if (isAllowed(name) && !this.#skippedNames.has(name)) {
        const { label } = this.#connection.endpoint;
        logWarning(
          `${label} has a tool "${escapeForTerminal(name, 128)}" that is not offered, because ${escapeForTerminal(reason, 200)}.`,
        );
      }
      this.#skippedNames.add(name);
    }
  }

  /** Throws `invalid_option` if `allow` or `needsApproval` names a tool that the server does not have. */
  checkConfiguredNames(): void {
    const { allow = [], needsApproval } = this.#options;
    const missingName = [...allow, ...(typeof needsApproval === 'object' ? needsApproval : [])].find(
      (name) => !this.#listedNames.includes(name) && !this.#skippedNames.has(name),
    );
    if (missingName === undefined) return;
    const message = `${this.#connection.endpoint.label} has no tool "${missingName}". Available tools: ${this.#listedNames.join(', ') || 'none'}.`;
    throw new SpanloomError('invalid_option', message);
  }
}
