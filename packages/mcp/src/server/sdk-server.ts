import { ProtocolError, ProtocolErrorCode, Server } from '@modelcontextprotocol/server';
import type { CallToolRequest, CallToolResult, ServerContext, Tool as ListedTool } from '@modelcontextprotocol/server';
import { jsonSchema, runTool, tool, type AnyTool, type ToolResult } from '@spanloom/agent';
import { Attr, Operation, UNKNOWN_TOOL } from '@spanloom/semconv';
import { errorType, guard, isSpanloomError, type Attributes, type SpanSpec } from '@spanloom/sink';
import { parseTraceContext } from '../trace-context.ts';
import type { McpServerOptions } from './options.ts';
import { createProgressReporter } from './progress.ts';
import { toCallResult } from './result.ts';

/** The state that all connections of a server share. */
export interface ServerState {
  readonly options: McpServerOptions;
  readonly tools: ReadonlyMap<string, AnyTool>;
  /** Each call ends its spans before it settles. */
  readonly pendingCalls: Set<Promise<unknown>>;
  readonly closeSignal: AbortSignal;
}

/** The client chooses the request id, and it is exported regardless of the content policy. */
const SAFE_REQUEST_ID = /^[\w.:-]{1,128}$/;

/** The SDK needs one `Server` per connection, or per request if there are no sessions. */
export function createSdkServer(state: ServerState, networkAttributes: Attributes): Server {
  const { name, version = '0.0.0', instructions } = state.options;
  const server = new Server({ name, version }, { capabilities: { tools: {} }, instructions });
  server.setRequestHandler('tools/list', () => ({ tools: Array.from(state.tools.values(), toListedTool) }));
  server.setRequestHandler('tools/call', ({ params }, ctx) => {
    const revision = server.getNegotiatedProtocolVersion() ?? ctx.http?.req?.headers.get('mcp-protocol-version');
    const spec = createSpanSpec(ctx, { ...networkAttributes, [Attr.mcpProtocolVersion]: revision ?? undefined });
    const call = handleCall(state, params, ctx, spec);
    state.pendingCalls.add(call);
    return call.finally(() => state.pendingCalls.delete(call));
  });
  return server;
}

function toListedTool({ name, description, inputSchema }: AnyTool): ListedTool {
  return { name, description, inputSchema: { ...inputSchema, type: 'object' } };
}

function createSpanSpec({ mcpReq, http, sessionId }: ServerContext, connectionAttributes: Attributes): SpanSpec {
  const { _meta, id } = mcpReq;
  const headers = http?.req?.headers;
  return {
    operation: Operation.mcpCallTool,
    kind: 'server',
    continues:
      parseTraceContext(_meta?.traceparent, _meta?.tracestate) ??
      parseTraceContext(headers?.get('traceparent'), headers?.get('tracestate')),
    attributes: {
      [Attr.mcpMethod]: Operation.mcpCallTool,
      [Attr.jsonRpcRequestId]: SAFE_REQUEST_ID.test(String(id)) ? String(id) : undefined,
      [Attr.mcpSessionId]: sessionId,
      [Attr.networkTransport]: http?.req && 'tcp',
      // MCP does not transmit the model's tool call id.
      [Attr.toolCallId]: undefined,
      ...connectionAttributes,
    },
  };
}

async function handleCall(
  { options, tools, closeSignal }: ServerState,
  { name, arguments: input = {} }: CallToolRequest['params'],
  ctx: ServerContext,
  spec: SpanSpec,
): Promise<CallToolResult> {
  const { mcpReq, http } = ctx;
  const { telemetry, content, attributes, budget } = options;
  let targetTool = tools.get(name);
  if (!targetTool) throw reportUnknownTool(name, options, spec);
  let context;
  try {
    context = await options.context?.({
      headers: http?.req?.headers,
      authInfo: http?.authInfo,
      meta: mcpReq._meta ?? {},
    });
  } catch (error) {
    targetTool = createFailingTool(targetTool, error);
  }
  const result = await runTool(targetTool, input, {
    telemetry,
    content,
    attributes,
    budget,
    context,
    signal: AbortSignal.any([mcpReq.signal, closeSignal]),
    onEvent: createProgressReporter(ctx),
    span: (defaults) => ({ ...defaults, ...spec, attributes: { ...defaults.attributes, ...spec.attributes } }),
  }).catch(toStoppedResult);
  return toCallResult(result);
}

/**
 * Converts an error that ends the run, such as a pause, an exceeded budget or a moderation block. If it propagated, the
 * SDK would send its message to the client.
 */
function toStoppedResult(error: unknown): Pick<ToolResult, 'output' | 'isError'> {
  const value = isSpanloomError(error, 'store_required')
    ? 'The call needs an approval or an answer, which this server cannot wait for, so it was stopped.'
    : `The call was stopped (${errorType(error)}).`;
  return { output: { type: 'error-text', value }, isError: true };
}

/** Replaces a tool whose `context` function threw, so that `error` is traced and reported like any tool failure. */
function createFailingTool({ name, description }: AnyTool, error: unknown): AnyTool {
  return tool(name, { description, input: jsonSchema({}), run: () => Promise.reject(error) });
}

/**
 * Emits the span for an unknown tool, and returns the error to throw. `name` comes from the client, so it is recorded
 * as content. A client error does not fail the server's span.
 */
function reportUnknownTool(name: string, { telemetry, content, attributes }: McpServerOptions, spec: SpanSpec): Error {
  const code = ProtocolErrorCode.InvalidParams;
  if (telemetry) {
    const errorAttributes = {
      [Attr.operationName]: Operation.executeTool,
      [Attr.toolName]: UNKNOWN_TOOL,
      [Attr.toolCallStatus]: 'error',
      [Attr.rpcStatusCode]: String(code),
    };
    const fields = {
      attributes: { ...attributes, ...spec.attributes, ...errorAttributes },
      content: { [Attr.requestedToolName]: () => name },
    };
    guard(telemetry)
      .start({ ...spec, ...fields, target: UNKNOWN_TOOL, maxContent: content })
      .end();
  }
  return new ProtocolError(code, `There is no tool named ${JSON.stringify(name.slice(0, 100))}.`);
}
