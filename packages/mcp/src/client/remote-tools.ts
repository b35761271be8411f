import type { CallToolResult, Tool as ListedTool } from '@modelcontextprotocol/client';
import { jsonSchema, tool, type Tool } from '@spanloom/agent';
import { Attr, Operation } from '@spanloom/semconv';
import type { Context } from '@spanloom/workflow';
import type { Connection, RequestContext, SendRequest } from './connection.ts';
import { toModelOutput, toUncheckedModelOutput, throwIfToolError } from './content.ts';
import type { McpToolsOptions } from './options.ts';

export type ToolArguments = Record<string, unknown>;

/** Providers accept tool names of letters, digits, `_` and `-`, up to this length. MCP is less strict. */
const MAX_NAME_LENGTH = 64;

export interface CallOutcome {
  readonly result: CallToolResult;
  /** Why the result is invalid against the tool's `outputSchema`. */
  readonly outputProblem: string | undefined;
}

export async function callTool(
  connection: Connection,
  name: string,
  input: ToolArguments,
  context: RequestContext,
): Promise<CallOutcome> {
  const send: SendRequest<CallOutcome> = async (client, _meta, options) => {
    const result = throwIfToolError(await client.callTool({ name, arguments: input, _meta }, options));
    return { result, outputProblem: client.findOutputProblem(name, result) };
  };
  return await connection.request(send, context);
}

export function createRemoteTools(
  connection: Connection,
  listed: ReadonlyMap<string, ListedTool>,
  { prefix = '', needsApproval = false, retry, limit }: McpToolsOptions,
): Tool<ToolArguments, Promise<unknown>>[] {
  const names = createModelNames([...listed.keys()], prefix);
  return Array.from(listed.values(), ({ name, description, inputSchema }) =>
    tool(names.get(name)!, {
      description,
      // The server validates the input. Some providers reject an object schema without `properties`.
      input: jsonSchema<ToolArguments>({ properties: {}, ...inputSchema }),
      needsApproval:
        typeof needsApproval === 'function'
          ? (input, ctx) => needsApproval(name, input, ctx)
          : needsApproval === true || (needsApproval && needsApproval.includes(name)),
      retry,
      limit,
      span: {
        operation: Operation.mcpCallTool,
        target: name,
        kind: 'client',
        attributes: { ...connection.getAttributes(Operation.mcpCallTool), [Attr.toolName]: name },
      },
      async run(input, ctx) {
        const { result, outputProblem } = await callTool(connection, name, input, toRequestContext(ctx));
        return outputProblem === undefined ? toModelOutput(result) : toUncheckedModelOutput(result);
      },
    }),
  );
}

function toRequestContext({ span, signal, emit }: Context): RequestContext {
  return { span, signal, onProgress: ({ progress, total, message }) => emit({ progress, total, message }) };
}

/**
 * Maps each name to a unique one that providers accept, independently of the input order. A valid name is unchanged.
 */
function createModelNames(names: readonly string[], prefix: string): Map<string, string> {
  const sanitizeName = (name: string): string =>
    `${prefix}${name}`.replace(/[^\w-]/g, '_').slice(0, MAX_NAME_LENGTH) || '_';
  const isChanged = (name: string): number => Number(sanitizeName(name) !== prefix + name);
  const modelNames = new Map<string, string>();
  const usedNames = new Set<string>();
  for (const name of names.toSorted().sort((a, b) => isChanged(a) - isChanged(b))) {
    let candidate = sanitizeName(name);
    for (let index = 2; usedNames.has(candidate); index++) {
      candidate = `${sanitizeName(name).slice(0, MAX_NAME_LENGTH - `_${index}`.length)}_${index}`;
    }
    usedNames.add(candidate);
    modelNames.set(name, candidate);
  }
  return modelNames;
}
