import type {
  CallToolResult,
  GetPromptResult,
  Prompt,
  ReadResourceResult,
  Resource,
  ResourceTemplateType,
} from '@modelcontextprotocol/client';
import type { MessageInput, Tool } from '@spanloom/agent';
import type { RequestScope } from './options.ts';

/** The result of `McpConnection.getPrompt`. */
export interface McpPrompt extends GetPromptResult {
  /** `messages`, converted to an agent's input. */
  readonly input: MessageInput[];
}

/** A connection to an MCP server. Its members may be destructured. */
export interface McpConnection extends AsyncDisposable {
  /** The tools that the server listed for the current session, for an agent's `tools` option. */
  readonly tools: Tool<Record<string, unknown>, Promise<unknown>>[];
  /** The server's instructions for models. */
  readonly instructions: string | undefined;
  /** Calls a tool directly, by its name on the server. A result with `isError` rejects with `tool_error`. */
  readonly callTool: (name: string, input?: Record<string, unknown>, scope?: RequestScope) => Promise<CallToolResult>;
  /** Gets the prompt `name`, with `variables` as its arguments. */
  readonly getPrompt: (name: string, variables?: Record<string, string>, scope?: RequestScope) => Promise<McpPrompt>;
  /** Reads the resource at `uri`. */
  readonly readResource: (uri: string, scope?: RequestScope) => Promise<ReadResourceResult>;
  /** Returns all prompts, or `[]` if the server does not support prompts. */
  readonly listPrompts: (scope?: RequestScope) => Promise<Prompt[]>;
  /** Returns all resources, or `[]` if the server does not support resources. */
  readonly listResources: (scope?: RequestScope) => Promise<Resource[]>;
  /** Returns all resource templates, or `[]` if the server does not support resources. */
  readonly listResourceTemplates: (scope?: RequestScope) => Promise<ResourceTemplateType[]>;
  /** Ends the session and fails pending requests. Resolves after a child process has exited. Never rejects. */
  readonly close: () => Promise<void>;
}
