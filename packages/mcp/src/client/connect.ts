import type { CallToolResult, Tool as ListedTool } from '@modelcontextprotocol/client';
import { Attr, Operation, type ToolCallStatus } from '@spanloom/semconv';
import { SpanloomError, type Attributes, type SpanSpec } from '@spanloom/sink';
import { Connection, type SendRequest } from './connection.ts';
import { toAgentInput } from './content.ts';
import type { McpConnection } from './mcp-connection.ts';
import type { McpToolsOptions, RequestScope } from './options.ts';
import { callTool, type ToolArguments } from './remote-tools.ts';
import { ToolCatalog } from './tool-catalog.ts';
import { traceRequest, type RequestSpanSpec } from './trace-request.ts';

export async function connect(options: McpToolsOptions): Promise<McpConnection> {
  const { telemetry, signal } = options;
  const listTools: SendRequest<void> = (client, _meta, sdkOptions) => catalog.load(client, _meta, sdkOptions);
  const connection = new Connection(options, listTools);
  const catalog: ToolCatalog = new ToolCatalog(connection, options);
  const { label } = connection.endpoint;
  const close = (): Promise<void> => connection.close();

  function request<Result>(spec: SpanSpec, scope: RequestScope = {}, send: SendRequest<Result>): Promise<Result> {
    const attributes = { ...connection.getAttributes(spec.operation), ...spec.attributes };
    return traceRequest(scope, telemetry, { ...spec, attributes }, (context) => connection.request(send, context));
  }

  try {
    await request({ operation: 'tools/list' }, { signal }, listTools);
    catalog.checkConfiguredNames();
  } catch (error) {
    await close();
    throw error;
  }

  return {
    get tools() {
      return catalog.tools;
    },
    instructions: connection.instructions,
    async callTool(name, input = {}, scope = {}) {
      const listedTool = catalog.allowed.get(name);
      if (!listedTool) {
        const message = `${label} has no allowed tool "${name}". Available tools: ${[...catalog.allowed.keys()].join(', ') || 'none'}.`;
        throw new SpanloomError('unknown_tool', message, { quotesData: true });
      }
      return await traceRequest(
        scope,
        telemetry,
        createToolSpanSpec(connection, listedTool, input),
        async (context) => {
          // Request progress notifications, which reset the timeout of a long call.
          const { result, outputProblem } = await callTool(connection, name, input, { ...context, onProgress() {} });
          if (outputProblem === undefined) return result;
          const message = `"${name}" ran, but its result is invalid against its outputSchema: ${outputProblem}.`;
          throw new SpanloomError('mcp_invalid_output', message, { cause: result, quotesData: true });
        },
      );
    },
    async getPrompt(name, variables, scope) {
      const spec = { operation: 'prompts/get', target: name, attributes: { [Attr.promptName]: name } };
      const prompt = await request(spec, scope, (client, _meta, sdkOptions) =>
        client.getPrompt({ name, arguments: variables, _meta }, sdkOptions),
      );
      return { ...prompt, input: toAgentInput(prompt.messages) };
    },
    readResource: (uri, scope) =>
      request(
        { operation: 'resources/read', content: { [Attr.mcpResourceUri]: () => uri } },
        scope,
        (client, _meta, sdkOptions) => client.readResource({ uri, _meta }, sdkOptions),
      ),
    listPrompts: (scope) =>
      request({ operation: 'prompts/list' }, scope, async (client, _meta, sdkOptions) =>
        client.getServerCapabilities()?.prompts ? (await client.listPrompts({ _meta }, sdkOptions)).prompts : [],
      ),
    listResources: (scope) =>
      request({ operation: 'resources/list' }, scope, async (client, _meta, sdkOptions) =>
        client.getServerCapabilities()?.resources ? (await client.listResources({ _meta }, sdkOptions)).resources : [],
      ),
    listResourceTemplates: (scope) =>
      request({ operation: 'resources/templates/list' }, scope, async (client, _meta, sdkOptions) =>
        client.getServerCapabilities()?.resources
          ? (await client.listResourceTemplates({ _meta }, sdkOptions)).resourceTemplates
          : [],
      ),
    close,
    [Symbol.asyncDispose]: close,
  };
}

const toStatusAttributes = (status: ToolCallStatus): Attributes => ({ [Attr.toolCallStatus]: status });

function createToolSpanSpec(
  connection: Connection,
  { name, description }: ListedTool,
  input: ToolArguments,
): RequestSpanSpec<CallToolResult> {
  return {
    operation: Operation.mcpCallTool,
    target: name,
    attributes: {
      ...connection.getAttributes(Operation.mcpCallTool),
      [Attr.operationName]: Operation.executeTool,
      [Attr.toolName]: name,
      [Attr.toolType]: 'function',
      [Attr.toolDescription]: description,
    },
    content: { [Attr.toolCallArguments]: () => input },
    getSuccessFields: ({ structuredContent, content }) => ({
      attributes: toStatusAttributes('success'),
      content: { [Attr.toolCallResult]: () => structuredContent ?? content },
    }),
    failureFields: { attributes: toStatusAttributes('error') },
  };
}
