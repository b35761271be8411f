import type { LanguageModelV4, LanguageModelV4CallOptions } from '@ai-sdk/provider';
import type { Rule } from '@spanloom/sink/util';

/**
 * A language model of the Vercel AI SDK, such as `openai('gpt-5')`. The methods are loosely typed, so that a provider
 * package may use another release of `@ai-sdk/provider`.
 */
export interface LanguageModel extends Pick<LanguageModelV4, 'specificationVersion' | 'provider' | 'modelId'> {
  doGenerate(options: never): PromiseLike<unknown>;
  doStream(options: never): PromiseLike<unknown>;
}

export const SAMPLING_KEYS = [
  'maxOutputTokens',
  'temperature',
  'topP',
  'topK',
  'presencePenalty',
  'frequencyPenalty',
  'stopSequences',
  'seed',
  'reasoning',
  'headers',
  'providerOptions',
] as const;

/** The options that are passed to the model unchanged. */
export type SamplingSettings = Readonly<Pick<LanguageModelV4CallOptions, (typeof SAMPLING_KEYS)[number]>>;

export const MODEL_RULE: Rule = {
  expected: `an AI SDK language model of specification v4, such as openai('gpt-5') from @ai-sdk/openai 4`,
  test: (model) =>
    (model as LanguageModel | null)?.specificationVersion === 'v4' &&
    typeof (model as LanguageModel).doGenerate === 'function',
};

/** The property in which `traceModel` keeps the model that it wraps. */
export const WRAPPED_MODEL: unique symbol = Symbol.for('spanloom.untracedModel');

/** Removes the wrapper of `traceModel`, so that a call gets only one `chat` span. */
export function unwrapModel(model: LanguageModel): LanguageModelV4 {
  return (model as { [WRAPPED_MODEL]?: LanguageModelV4 })[WRAPPED_MODEL] ?? (model as LanguageModelV4);
}
