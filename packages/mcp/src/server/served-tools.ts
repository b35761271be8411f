import { jsonSchema, tool, type AnyAgent, type AnyTool, type ModelSchema } from '@spanloom/agent';
import { SpanloomError } from '@spanloom/sink';
import { createOptionError } from '@spanloom/sink/util';
import type { Context, Runnable } from '@spanloom/workflow';
import { EngineAttempt } from '@spanloom/workflow/engine';
import type { Servable } from './options.ts';

export function createServedTools(owner: string, servables: readonly Servable[]): Map<string, AnyTool> {
  const toolsByName = new Map<string, AnyTool>();
  for (const servedTool of servables.map(toTool)) {
    if (servedTool.inputSchema.type !== undefined && servedTool.inputSchema.type !== 'object') {
      throw createOptionError(servedTool.name, 'input', 'an object schema, which MCP requires');
    }
    if (toolsByName.has(servedTool.name)) {
      throw new SpanloomError('duplicate_tool', `"${owner}" has two tools named "${servedTool.name}". Rename one.`);
    }
    toolsByName.set(servedTool.name, servedTool);
  }
  return toolsByName;
}

function toTool(servable: Servable): AnyTool {
  if ('~tool' in servable) return servable;
  return 'asTool' in servable ? (servable as AnyAgent).asTool() : createWorkflowTool(servable);
}

function createWorkflowTool(workflow: Runnable<never, unknown> & { readonly description?: string }): AnyTool {
  const { id, description } = workflow;
  const schema = workflow['~definition'].input as ModelSchema | undefined;
  if (!schema) throw createOptionError(id, 'input', 'an input schema on its first executor, which MCP requires');
  const options = {
    description,
    async run(input: unknown, ctx: Context): Promise<unknown> {
      const { outputs } = await EngineAttempt.from(ctx).runNested(workflow, input);
      return outputs.length > 0 ? outputs.at(-1) : 'The workflow ended without an output.';
    },
  };
  // MCP allows a name with dots, or longer than providers do.
  const name = id.replace(/[^\w.-]/g, '_');
  const createTool = (input: ModelSchema): AnyTool => ({
    ...tool(name.replaceAll('.', '_').slice(0, 64), { ...options, input, span: { target: name } }),
    name,
  });
  const directTool = createTool(schema);
  const { type, anyOf, oneOf, allOf } = directTool.inputSchema;
  return type === 'object' && !(anyOf ?? oneOf ?? allOf) ? directTool : createTool(wrapSchema(schema, directTool));
}

/** MCP tool arguments must be an object, so any other input is wrapped as `{ input }`. */
function wrapSchema(schema: ModelSchema, { inputSchema }: AnyTool): ModelSchema {
  const { $schema, definitions, ...input } = inputSchema;
  return jsonSchema({ $schema, definitions, type: 'object', properties: { input }, required: ['input'] }, (wrapper) =>
    schema['~standard'].validate((wrapper as { input?: unknown }).input),
  );
}
