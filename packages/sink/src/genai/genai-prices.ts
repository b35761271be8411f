import type { PriceSource } from './usage.ts';

/** The signature of `calcPrice` from @pydantic/genai-prices. */
export type CalcPrice = (
  usage: Record<string, number | undefined>,
  modelId: string,
  options?: { providerId?: string },
) => { readonly total_price: number } | null;

const PROVIDER_IDS: Readonly<Record<string, string>> = {
  'aws.bedrock': 'aws',
  'azure.ai.openai': 'azure',
  'gcp.gemini': 'google',
  'gcp.vertex_ai': 'google',
  mistral_ai: 'mistral',
  x_ai: 'x-ai',
};

/** Creates a price source from @pydantic/genai-prices, which the application installs: `prices: genaiPrices(calcPrice)`. */
export function genaiPrices(calcPrice: CalcPrice): PriceSource {
  return (call) => {
    const usage = {
      input_tokens: call.inputTokens,
      output_tokens: call.outputTokens,
      cache_read_tokens: call.cacheReadTokens,
      cache_write_tokens: call.cacheWriteTokens,
    };
    const options = { providerId: PROVIDER_IDS[call.provider] ?? call.provider };
    return (calcPrice(usage, call.model, options) ?? calcPrice(usage, call.requestedModel, options))?.total_price;
  };
}
