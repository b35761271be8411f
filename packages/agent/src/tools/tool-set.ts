import { SpanloomError } from '@spanloom/sink';
import { checkOption, createOptionError, is, type Rule } from '@spanloom/sink/util';
import type { Context, MaybePromise } from '@spanloom/workflow';
import type { ExecutorDefinition } from '@spanloom/workflow/engine';
import { adaptSdkTool, isSdkTool, type SdkTool } from './sdk-tool.ts';
import { createToolExecutor, DYNAMIC_TOOL_TYPE } from './tool-executor.ts';
import { TOOL_NAME_RULE, type ToolDeclaration, type ToolSpec } from './tool-spec.ts';
import type { AnyTool } from './tool.ts';

/** An array of Spanloom's tools, or a record whose keys name its tools, which may also be the AI SDK's. */
export type Tools = readonly AnyTool[] | Readonly<Record<string, AnyTool | SdkTool>>;

/** The tools that are offered in one model call. */
export interface ToolSet {
  readonly specs: ReadonlyMap<string, ToolSpec>;
  /** The result is `undefined` if there are none, because some providers reject an empty array. */
  readonly getDeclarations: (ctx: Context) => ToolDeclaration[] | undefined | Promise<ToolDeclaration[]>;
  readonly hasInputHooks: boolean;
  readonly hasDeferredResults: boolean;
}

/** Fixed tools, or a function that returns those of the current call. */
export type ToolSource = ToolSet | ((ctx: Context) => Promise<ToolSet>);

const isOwnTool = (value: unknown): value is AnyTool => '~tool' in Object(value);

export const TOOLS_RULE: Rule = {
  expected:
    "an array of tools from tool(), asTool() or mcpTools(), or a record by name of those and the AI SDK's tools",
  test: (tools) =>
    Array.isArray(tools)
      ? tools.every(isOwnTool)
      : is.object.test(tools) &&
        !(tools instanceof Promise || tools instanceof Map) &&
        Object.values(tools as object).every((each) => isOwnTool(each) || isSdkTool(each)),
};

/** `isDynamic` says that a resume cannot check these tools, as it never can those of a function. */
export function createToolSource(
  owner: string,
  tools: Tools | ((ctx: Context) => MaybePromise<Tools>),
  isDynamic = false,
): ToolSource {
  if (typeof tools !== 'function') {
    const specs = toSpecs(owner, tools);
    return createToolSet(owner, isDynamic ? specs.map(toDynamicSpec) : specs);
  }
  return async (ctx) => {
    const current = await tools(ctx);
    checkOption(owner, 'tools(ctx)', current, is.required(TOOLS_RULE));
    return createToolSet(owner, toSpecs(owner, current).map(toDynamicSpec));
  };
}

export function addTools(owner: string, source: ToolSource, specs: readonly ToolSpec[]): ToolSource {
  const extend = (tools: ToolSet): ToolSet => createToolSet(owner, [...tools.specs.values(), ...specs]);
  if (specs.length === 0) return source;
  return typeof source === 'function' ? async (ctx) => extend(await source(ctx)) : extend(source);
}

/** Returns the executors that are known before a run. */
export function listExecutors(source: ToolSource): ExecutorDefinition[] {
  return typeof source === 'function' ? [] : Array.from(source.specs.values(), ({ executor }) => executor);
}

function toSpecs(owner: string, tools: Tools): ToolSpec[] {
  const entries = Array.isArray(tools)
    ? tools.map((each: AnyTool) => [each.name, each] as const)
    : Object.entries<AnyTool | SdkTool>(tools as Exclude<Tools, readonly unknown[]>);
  return entries.map(([name, each]) => {
    checkOption(owner, `tools[${JSON.stringify(name.slice(0, 80))}]`, name, TOOL_NAME_RULE);
    if (!isOwnTool(each)) return adaptSdkTool(name, each);
    const { type = 'object' } = each.inputSchema;
    if (![type].flat().includes('object'))
      throw createOptionError(name, 'input', "an object schema, because a model's arguments are an object");
    return renameSpec(each['~tool'], name);
  });
}

function renameSpec(spec: ToolSpec, name: string): ToolSpec {
  if (spec.name === name) return spec;
  const declaration = { ...(spec.declaration as ToolDeclaration), name };
  return { ...spec, name, declaration, executor: { ...spec.executor, ...createToolExecutor(name, spec.behavior) } };
}

function toDynamicSpec(spec: ToolSpec): ToolSpec {
  return { ...spec, executor: { ...spec.executor, type: DYNAMIC_TOOL_TYPE } };
}

export function createToolSet(owner: string, tools: readonly ToolSpec[]): ToolSet {
  const specs = new Map<string, ToolSpec>();
  for (const spec of tools) {
    if (specs.has(spec.name))
      throw new SpanloomError('duplicate_tool', `"${owner}" has two tools named "${spec.name}". Rename one of them.`);
    specs.set(spec.name, spec);
  }
  const sources = tools.map(({ declaration }) => declaration);
  const fixed = sources.length > 0 ? (sources as ToolDeclaration[]) : undefined;
  return {
    specs,
    getDeclarations: sources.some((source) => typeof source === 'function')
      ? (ctx) => Array.fromAsync(sources, (source) => (typeof source === 'function' ? source(ctx) : source))
      : () => fixed,
    hasInputHooks: tools.some((spec) => spec.onInput),
    hasDeferredResults: tools.some((spec) => spec.hasDeferredResults),
  };
}
