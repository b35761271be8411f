import type { LanguageModelV4, SharedV4ProviderOptions } from '@ai-sdk/provider';
import type { PriceSource } from '@spanloom/sink/genai';
import { checkOption, is, type OptionRules, type Rule } from '@spanloom/sink/util';
import type { Context, Limit, MaybePromise, Retry } from '@spanloom/workflow';
import { OPTION_RULES } from '@spanloom/workflow/engine';
import type { Message } from '../messages/types.ts';
import {
  MODEL_RULE,
  SAMPLING_KEYS,
  unwrapModel,
  type LanguageModel,
  type SamplingSettings,
} from '../model/language-model.ts';
import type { ModelSettings } from '../model/model-call.ts';
import type { Moderation } from '../model/moderation.ts';
import { createToolSet, createToolSource, TOOLS_RULE, type Tools, type ToolSource } from '../tools/tool-set.ts';

/** Instructions with options for the provider, such as a cache breakpoint. */
export interface SystemMessage {
  readonly role: 'system';
  readonly content: string;
  readonly providerOptions?: SharedV4ProviderOptions | undefined;
}

type FixedInstructions = string | SystemMessage | readonly SystemMessage[];

/** A value, or a function that returns it before each model call. */
export type Dynamic<Value> = Value | ((ctx: Context) => MaybePromise<Value>);

/** The system prompt: a text or system messages, or a function that returns them before each model call. */
export type Instructions = Dynamic<FixedInstructions>;

/** `'required'` makes the model call a tool, and `{ tool }` makes it call that one. */
export type ToolChoice = 'auto' | 'none' | 'required' | { readonly tool: string };

/** The options of a model call. A subgraph, or one `ctx.ask`, may override any of the agent's. */
export interface ModelOptions extends SamplingSettings {
  /** The language model, or a function of `ctx` that returns it before each model call. */
  readonly model?: Dynamic<LanguageModel> | undefined;
  /** Tried in order when the model has failed after its retries. Overriding `model` also removes the fallbacks. */
  readonly fallback?: readonly LanguageModel[] | undefined;
  /** The system prompt. */
  readonly instructions?: Instructions | undefined;
  /** A function is called again before a reply's calls run, also after a resume. A call of a tool that is gone fails. */
  readonly tools?: Dynamic<Tools> | undefined;
  /** Accepts a text that the token limit truncated, unless it has tool calls or an `output` schema. Default: `false`. */
  readonly allowTruncated?: boolean | undefined;
  /** The model sees at most this many characters of a tool's result. Default: 200,000. */
  readonly maxToolResultLength?: number | undefined;
  /** Applies to errors that the provider marks as retryable. Default: 3 attempts, with a first delay of 500 ms. */
  readonly retry?: Retry | undefined;
  /** Wraps each request to a model. */
  readonly limit?: Limit | undefined;
  /** Milliseconds for each request to a model, including the whole of a stream. */
  readonly timeout?: number | undefined;
  /** Checks each model call's input and reply, and can fail the run. */
  readonly moderation?: Moderation | undefined;
  /** Returns the cost of a call, for `usage.cost` and for budgets. */
  readonly prices?: PriceSource | undefined;
}

/** `ModelOptions`, validated and converted. */
export interface Settings extends ModelSettings {
  readonly model: Dynamic<LanguageModelV4>;
  readonly fallback: readonly LanguageModelV4[];
  readonly instructions: Dynamic<readonly Message[]>;
  readonly tools: ToolSource;
  readonly sampling: SamplingSettings;
  readonly allowTruncated: boolean;
  readonly maxToolResultLength: number;
}

export const DEFAULT_SETTINGS: Omit<Settings, 'model'> = {
  fallback: [],
  instructions: [],
  tools: createToolSet('', []),
  sampling: {},
  allowTruncated: false,
  maxToolResultLength: 200_000,
  retry: { attempts: 3, delay: 500 },
};

const isSystemMessage = (message: Partial<SystemMessage> | null): boolean =>
  message?.role === 'system' && typeof message.content === 'string';

const INSTRUCTIONS_RULE: Rule = {
  expected: "a string, or one or more messages { role: 'system', content, providerOptions }",
  test: (value) => typeof value === 'string' || [value as SystemMessage].flat().every(isSystemMessage),
};

export const TOOL_CHOICE_RULE: Rule = is.either(is.oneOf('auto', 'none', 'required'), {
  expected: '{ tool: name }',
  test: (choice) => typeof (choice as { tool?: unknown } | null)?.tool === 'string',
});

export const MODEL_OPTION_RULES: OptionRules<ModelOptions> = {
  ...(Object.fromEntries(SAMPLING_KEYS.map((key) => [key, is.any])) as Record<keyof SamplingSettings, Rule>),
  ...OPTION_RULES.handler,
  model: is.either(MODEL_RULE, is.function),
  fallback: {
    expected: `an array in which each item is ${MODEL_RULE.expected}`,
    test: (models) => [models].flat().every(MODEL_RULE.test),
  },
  instructions: is.either(INSTRUCTIONS_RULE, is.function),
  tools: is.either(TOOLS_RULE, is.function),
  allowTruncated: is.boolean,
  maxToolResultLength: is.integer(1),
  moderation: is.function,
  prices: is.function,
};

const COPIED_KEYS = [
  'retry',
  'limit',
  'timeout',
  'moderation',
  'prices',
  'allowTruncated',
  'maxToolResultLength',
] as const;

/**
 * Returns a function that applies `options` over the settings in effect. Throws now if two tools have the same name.
 * `isForOneCall` says that a resume cannot check the tools, because only a running node knows them.
 */
export function createOverride(
  owner: string,
  options: ModelOptions,
  isForOneCall = false,
): (base: Omit<Settings, 'model'>) => Settings {
  const { model, fallback, instructions, tools } = options;
  const changes: Partial<Settings> = {
    ...pickDefined(options, COPIED_KEYS),
    ...(model && { model: convertDynamic(owner, 'model', model, is.required(MODEL_RULE), unwrapModel), fallback: [] }),
    ...(fallback && { fallback: [fallback].flat().map(unwrapModel) }),
    ...(instructions !== undefined && {
      instructions: convertDynamic(owner, 'instructions', instructions, INSTRUCTIONS_RULE, toSystemMessages),
    }),
    ...(tools && { tools: createToolSource(owner, tools, isForOneCall) }),
  };
  const sampling = pickDefined(options, SAMPLING_KEYS);
  return (base) => ({ ...base, ...changes, sampling: { ...base.sampling, ...sampling } }) as Settings;
}

/** Applies `convert` to a value now, or to each result of a function, which it also validates. */
function convertDynamic<Value extends string | object, Converted>(
  owner: string,
  option: string,
  source: Dynamic<Value>,
  rule: Rule,
  convert: (value: Value) => Converted,
): Dynamic<Converted> {
  if (typeof source !== 'function') return convert(source);
  return async (ctx: Context) => {
    const value = (await source(ctx)) as Value;
    checkOption(owner, `${option}(ctx)`, value ?? undefined, rule);
    return convert(value);
  };
}

function toSystemMessages(instructions: FixedInstructions | undefined): readonly Message[] {
  if (!instructions) return [];
  return typeof instructions === 'string' ? [{ role: 'system', content: instructions }] : [instructions].flat();
}

function pickDefined<T, Key extends keyof T>(options: T, keys: readonly Key[]): Pick<T, Key> {
  const entries = keys.flatMap((key) => (options[key] === undefined ? [] : [[key, options[key]]]));
  return Object.fromEntries(entries) as Pick<T, Key>;
}
