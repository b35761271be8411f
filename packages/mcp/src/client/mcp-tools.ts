import type { McpConnection } from './mcp-connection.ts';
import { checkClientOptions, type McpToolsOptions } from './options.ts';

/**
 * Connects to an MCP server and lists its tools. Call `close()` on the result, because an open connection keeps the
 * process alive.
 *
 * @throws `invalid_option`; `mcp_unreachable`, `mcp_connection_lost`, `mcp_failed`, `timeout` or an HTTP status code if
 * the connection fails.
 */
export async function mcpTools(options: McpToolsOptions): Promise<McpConnection> {
  checkClientOptions(options);
  // Imported on first use, because the SDK is slow to load and its zod dependency adds a global.
  const { connect } = await import('./connect.ts');
  return await connect(options);
}
