import { Attr } from '@spanloom/semconv';
import type { Attributes, SpanData } from '@spanloom/sink';
import { getUsage, type Usage } from '@spanloom/sink/vendor';

/** The models for which Langfuse's price list has a reasoning bucket. For any other, tokens in it would cost nothing. */
const HAS_REASONING_PRICE = /^(?:openai\/)?(?:o[134]|gpt-5)(?![a-z\d])/i;

/** Returns the usage, the cost and the time of the first token of a model call. */
export function getGenerationAttributes({ attributes, startTime }: SpanData): Attributes {
  const usage = getUsage(attributes);
  const model = String(attributes[Attr.responseModel] ?? attributes[Attr.requestModel]);
  const secondsToFirstChunk = attributes[Attr.timeToFirstChunk];
  return {
    'langfuse.observation.usage_details': serializeUsage(usage, model),
    'langfuse.observation.cost_details': usage.cost === undefined ? undefined : JSON.stringify({ total: usage.cost }),
    'langfuse.observation.completion_start_time':
      typeof secondsToFirstChunk === 'number'
        ? (new Date(startTime + secondsToFirstChunk * 1000).toJSON() ?? undefined)
        : undefined,
  };
}

/** Langfuse sums the buckets and prices each, so they must not overlap as the standard's counts do. */
function serializeUsage(usage: Usage, model: string): string | undefined {
  const { input, output, cacheRead = 0, cacheCreation = 0 } = usage;
  if (input === undefined && output === undefined) return undefined;
  const reasoning = HAS_REASONING_PRICE.test(model) ? (usage.reasoning ?? 0) : 0;
  return JSON.stringify({
    input: subtractTokens(input, cacheRead + cacheCreation),
    input_cached_tokens: cacheRead || undefined,
    input_cache_creation: cacheCreation || undefined,
    output: subtractTokens(output, reasoning),
    output_reasoning_tokens: reasoning || undefined,
  });
}

function subtractTokens(total: number | undefined, part: number): number | undefined {
  return total === undefined ? undefined : Math.max(0, total - part);
}
