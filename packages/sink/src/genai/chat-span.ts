import { Attr, Operation } from '@spanloom/semconv';
import type { AttributeValue, Span, SpanSpec } from '../sink.ts';
import { toGenAiMessages, toGenAiOutput, toGenAiParts } from './messages.ts';
import type { ChatRequest, Message, ModelName, SamplingSettings, ToolDefinition } from './model-types.ts';
import { getProviderName } from './provider-name.ts';
import type { TokenCounts } from './usage.ts';

/** What has been received for a request. */
interface ResponseSummary {
  readonly result: { readonly response?: { readonly id?: string; readonly modelId?: string } | undefined } | undefined;
  /** Absent if there is no complete reply. */
  readonly response:
    | { readonly reply: { readonly finishReason: string }; readonly message: Pick<Message, 'content'> }
    | undefined;
  readonly tokens: TokenCounts;
  readonly cost: number | undefined;
  readonly secondsToFirstChunk: number | undefined;
}

const SETTING_ATTRIBUTES: readonly (readonly [keyof SamplingSettings, string])[] = [
  ['maxOutputTokens', Attr.requestMaxTokens],
  ['temperature', Attr.requestTemperature],
  ['topP', Attr.requestTopP],
  ['topK', Attr.requestTopK],
  ['seed', Attr.requestSeed],
  ['stopSequences', Attr.requestStopSequences],
  ['frequencyPenalty', Attr.requestFrequencyPenalty],
  ['presencePenalty', Attr.requestPresencePenalty],
];

const toolsCache = new WeakMap<object, { tools: readonly ToolDefinition[]; descriptions: readonly object[] }>();

export function getConversationId(run: { readonly id: string; readonly sessionId: string | undefined }): string {
  return run.sessionId ?? run.id;
}

export function describeChat(
  model: ModelName,
  options: ChatRequest,
  isStreaming: boolean,
  conversationId?: string,
  agentName?: string,
): SpanSpec {
  const attributes: Record<string, AttributeValue> = {};
  attributes[Attr.operationName] = Operation.chat;
  attributes[Attr.providerName] = getProviderName(model.provider);
  attributes[Attr.requestModel] = model.modelId;
  if (conversationId !== undefined) attributes[Attr.conversationId] = conversationId;
  if (agentName !== undefined) attributes[Attr.agentName] = agentName;
  if (isStreaming) attributes[Attr.requestStream] = true;
  if (options.responseFormat?.type === 'json') attributes[Attr.outputType] = 'json';
  for (const [setting, key] of SETTING_ATTRIBUTES) {
    if (options[setting] !== undefined) attributes[key] = options[setting] as AttributeValue;
  }

  const { prompt, tools } = options;
  let systemCount = 0;
  while (prompt[systemCount]?.role === 'system') systemCount++;
  const content: Record<string, () => unknown> = {};
  if (systemCount > 0) {
    content[Attr.systemInstructions] = () =>
      prompt.slice(0, systemCount).flatMap((system) => toGenAiParts(system.content));
  }
  if (prompt.length > systemCount) content[Attr.inputMessages] = () => toGenAiMessages(prompt.slice(systemCount));
  if (tools?.length) content[Attr.toolDefinitions] = () => describeTools(tools);
  return { operation: Operation.chat, target: model.modelId, kind: 'client', attributes, content };
}

/** An agent offers the same array of tools at every turn. Its description is frozen, so that a sink can cache its JSON. */
function describeTools(tools: readonly ToolDefinition[]): readonly object[] {
  const cached = toolsCache.get(tools);
  if (cached?.tools.length === tools.length && cached.tools.every((tool, index) => tool === tools[index]))
    return cached.descriptions;
  const descriptions = Object.freeze(tools.map(describeTool));
  toolsCache.set(tools, { tools: [...tools], descriptions });
  return descriptions;
}

function describeTool(tool: ToolDefinition): object {
  const { type, name } = tool;
  return tool.type === 'function'
    ? { type, name, description: tool.description, parameters: tool.inputSchema }
    : { type, name };
}

/** Attributes are assigned here and above, because an object literal with computed keys is several times slower. */
export function getResponseAttributes(
  { result, tokens, cost, secondsToFirstChunk }: Omit<ResponseSummary, 'response'>,
  finishReason: string,
): Record<string, AttributeValue> {
  const attributes: Record<string, AttributeValue> = {};
  attributes[Attr.finishReasons] = [finishReason];
  if (result?.response?.id) attributes[Attr.responseId] = result.response.id;
  if (result?.response?.modelId) attributes[Attr.responseModel] = result.response.modelId;
  if (tokens.input !== undefined) attributes[Attr.inputTokens] = tokens.input;
  if (tokens.output !== undefined) attributes[Attr.outputTokens] = tokens.output;
  if (tokens.cacheRead) attributes[Attr.cacheReadTokens] = tokens.cacheRead;
  if (tokens.cacheWrite) attributes[Attr.cacheCreationTokens] = tokens.cacheWrite;
  if (tokens.reasoning) attributes[Attr.reasoningTokens] = tokens.reasoning;
  if (cost !== undefined) attributes[Attr.cost] = cost;
  if (secondsToFirstChunk !== undefined) attributes[Attr.timeToFirstChunk] = secondsToFirstChunk;
  return attributes;
}

export function recordResponse(span: Span, summary: ResponseSummary): void {
  const { response } = summary;
  const content: Record<string, () => unknown> = {};
  if (response)
    content[Attr.outputMessages] = () => toGenAiOutput(response.message.content, response.reply.finishReason);
  span.set({ attributes: getResponseAttributes(summary, response?.reply.finishReason ?? 'error'), content });
}

/** An abort is not recorded as an error, so that it does not count towards the error rate. */
export function endSpanWithError(span: Span, error: unknown, isAborted: boolean): void {
  if (isAborted) span.set({ attributes: { [Attr.outcome]: 'cancelled' } });
  span.end(isAborted ? undefined : { error });
}
