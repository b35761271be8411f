export type { McpConnection, McpPrompt } from './client/mcp-connection.ts';
export { mcpTools } from './client/mcp-tools.ts';
export type { CallOptions, HttpServer, McpToolsOptions, StdioServer } from './client/options.ts';
export { mcpServer, type McpServer } from './server/mcp-server.ts';
export type { Caller, ListenOptions, McpServerOptions, Servable } from './server/options.ts';
