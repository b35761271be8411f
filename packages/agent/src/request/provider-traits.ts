import type { LanguageModelV4 } from '@ai-sdk/provider';

export type TargetModel = Pick<LanguageModelV4, 'provider' | 'modelId' | 'supportedUrls'>;

/** How a provider's API differs from the AI SDK's specification. */
export interface ProviderTraits {
  /** Chat Completions takes only text as a tool's result, so the provider would send a file's base64 as text. */
  readonly hasTextOnlyToolResults: boolean;
  /** It enforces OpenAI's rules for the schema of a response. */
  readonly hasOpenAiSchemaRules: boolean;
  /** It may drop the schema of a response, as OpenAI-compatible providers do by default. */
  readonly mayDropSchema: boolean;
  /** It drops tool calls and results from a request that offers no tool. */
  readonly dropsToolPartsWithoutTools: boolean;
  readonly rejectsLaterSystemMessages: boolean;
  readonly rejectsUserAfterTool: boolean;
}

const traitsCache = new Map<string, ProviderTraits>();

/** `provider` is a model's provider id, such as `openai.chat`. */
export function getProviderTraits(provider: string): ProviderTraits {
  return traitsCache.getOrInsertComputed(provider, createTraits);
}

function createTraits(provider: string): ProviderTraits {
  const isChatCompletions = provider.endsWith('.chat') && !provider.startsWith('google');
  const isBedrock = provider === 'amazon-bedrock';
  return {
    hasTextOnlyToolResults: isChatCompletions,
    hasOpenAiSchemaRules: isChatCompletions || provider.endsWith('.responses'),
    mayDropSchema: isChatCompletions && !/^(openai|azure)\./.test(provider),
    dropsToolPartsWithoutTools: isBedrock,
    rejectsLaterSystemMessages: isBedrock || provider.startsWith('google'),
    rejectsUserAfterTool: provider.startsWith('mistral'),
  };
}
