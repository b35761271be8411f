// The GenAI conventions for AI SDK models: messages, `chat` spans, tokens and cost. This subpath is internal, and may
// change in any minor version.
export {
  describeChat,
  endSpanWithError,
  getConversationId,
  getResponseAttributes,
  recordResponse,
} from './genai/chat-span.ts';
export { enterChat, joinEnclosingChat, runInChat, type EnclosingChat } from './genai/enclosing-chat.ts';
export { genaiPrices, type CalcPrice } from './genai/genai-prices.ts';
export { toGenAiFinishReason, toGenAiMessages, toGenAiOutput, toGenAiParts, toGenAiResult } from './genai/messages.ts';
export type {
  FileData,
  Message,
  ModelName,
  Part,
  ProviderUsage,
  ToolDefinition,
  ToolOutput,
} from './genai/model-types.ts';
export { getProviderName } from './genai/provider-name.ts';
export { removeUrlSecrets, withoutUrlSecrets } from './genai/url-secrets.ts';
export {
  computeCost,
  getTokenCounts,
  toUsage,
  type PricedCall,
  type PriceSource,
  type TokenCounts,
} from './genai/usage.ts';
