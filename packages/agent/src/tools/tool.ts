import type { LanguageModelV4FunctionTool } from '@ai-sdk/provider';
import { checkOption, checkOptions, is, type OptionRules } from '@spanloom/sink/util';
import type { Context } from '@spanloom/workflow';
import { OPTION_RULES } from '@spanloom/workflow/engine';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import { jsonSchema, toJsonSchema, type JsonSchema, type ModelSchema } from '../messages/json-schema.ts';
import { addRootType, toDeclaredSchema } from '../request/tool-schema.ts';
import { createToolExecutor, type ToolBehavior } from './tool-executor.ts';
import type { ToolOptions } from './tool-options.ts';
import { TOOL_NAME_RULE, type ToolSpec } from './tool-spec.ts';

/** A function that a model can call. `tool` creates it. */
export interface Tool<Input = unknown, Result = unknown> {
  readonly name: string;
  readonly description: string | undefined;
  /** The JSON Schema of its input. */
  readonly inputSchema: JsonSchema;
  /** Some or all of its calls need approval. */
  readonly needsApproval: boolean;
  /** The function itself, without validation or approval. That of a client tool throws. */
  readonly run: (input: Input, ctx: Context) => Result;
  readonly '~tool': ToolSpec;
}

/** The supertype of all tools. */
export type AnyTool = Tool<never>;

type AnyToolOptions = Omit<ToolOptions<never>, 'toModelOutput'> &
  Pick<ToolBehavior, 'toModelOutput'> & { readonly input?: ModelSchema | undefined };

const TOOL_RULES: OptionRules<AnyToolOptions> = {
  ...OPTION_RULES.handler,
  description: is.string,
  input: is.any,
  run: is.function,
  toModelOutput: is.function,
  strict: is.boolean,
  providerOptions: is.object,
  needsApproval: is.either(is.boolean, is.function),
  allowEdit: is.boolean,
  span: is.options({ operation: is.string, target: is.string, kind: is.string, attributes: is.object }),
};

const EMPTY_INPUT = jsonSchema<Record<string, never>>({ type: 'object', properties: {}, additionalProperties: false });

/**
 * Creates a tool. Its errors are returned to the model as results, and do not fail the run.
 *
 * @param name 1 to 64 letters, digits, `_` and `-`.
 * @throws `invalid_option` for an invalid name, or an invalid or unknown option.
 */
export function tool<S extends ModelSchema, Result>(
  name: string,
  options: ToolOptions<StandardSchemaV1.InferOutput<S>, Result> & { readonly input: S },
): Tool<StandardSchemaV1.InferOutput<S>, Result>;
export function tool<Result>(
  name: string,
  options: ToolOptions<Record<string, never>, Result> & { readonly input?: undefined },
): Tool<Record<string, never>, Result>;
export function tool(name: string, options: AnyToolOptions): AnyTool {
  checkOption('tool', 'name', name, TOOL_NAME_RULE);
  checkOptions(name, options, TOOL_RULES);
  const { description, run, needsApproval = false, input = EMPTY_INPUT, strict, providerOptions } = options;
  const inputSchema = addRootType(toJsonSchema(name, 'input', input));
  const declaration: LanguageModelV4FunctionTool = {
    type: 'function',
    name,
    description: description?.toWellFormed(),
    inputSchema: toDeclaredSchema(inputSchema),
    ...(strict !== undefined && { strict }),
    ...(providerOptions && { providerOptions }),
  };
  const behavior: ToolBehavior = {
    ...options,
    inputSchema: input,
    needsApproval: typeof needsApproval === 'boolean' ? needsApproval : (value, { ctx }) => needsApproval(value, ctx),
    execute: run && ((value, { ctx }) => run(value, ctx)),
  };
  return {
    name,
    description,
    inputSchema,
    needsApproval: needsApproval !== false,
    run: run ?? (() => checkOption(name, 'run', run, is.required(is.function))),
    '~tool': { name, declaration, behavior, executor: createToolExecutor(name, behavior) },
  };
}
