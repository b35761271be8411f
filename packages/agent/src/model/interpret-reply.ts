import type { LanguageModelV4Content, LanguageModelV4GenerateResult, LanguageModelV4Source } from '@ai-sdk/provider';
import { SpanloomError } from '@spanloom/sink';
import { toGenAiFinishReason } from '@spanloom/sink/genai';
import { findJson, parseJson } from '../messages/structured-output.ts';
import type { AssistantMessage, FinishReason, PartOfType, Reply, Source, ToolCall } from '../messages/types.ts';
import type { ModelRequest } from '../request/prepare-request.ts';
import { markOrigin } from '../request/provider-parts.ts';
import type { TargetModel } from '../request/provider-traits.ts';
import { CallIdAllocator } from './call-ids.ts';
import { resolveFinishReason } from './finish-reasons.ts';
import { CONTEXT_WINDOW_REASON } from './provider-error.ts';
import { ReplyError } from './reply-error.ts';

/** What a provider returned. A stream that was interrupted has only some of the fields. */
export interface ProviderResult extends Partial<LanguageModelV4GenerateResult> {
  readonly content: LanguageModelV4Content[];
  /** A stream has started the input of a tool call. If the reply is truncated, that call may be missing from `content`. */
  readonly hasStartedToolCall?: boolean;
}

/** A reply, and the message that represents it in the history. It is stored as the result of a model call. */
export interface ModelResponse {
  readonly reply: Reply;
  readonly message: AssistantMessage;
  readonly inputTokens?: number | undefined;
  readonly sources?: readonly Source[] | undefined;
  /** The provider has paused its own tools, and continues when it gets the message back. */
  readonly isPaused?: boolean | undefined;
}

export interface Interpretation {
  readonly response: ModelResponse;
  /** Why the response must not be used. */
  readonly error: Error | undefined;
}

export interface ReplyRules extends Pick<ModelRequest, 'messages' | 'responseFormat' | 'toolChoice'> {
  readonly allowTruncated: boolean;
}

type AssistantPart = AssistantMessage['content'][number];

/** Anthropic's, which its provider maps to `stop` and `other`. */
const PAUSE_REASONS: readonly unknown[] = ['pause_turn', 'compaction'];

/** Decides what a provider's result means. Every reply to an agent, streamed or not, passes through here. */
export function interpretReply(
  result: ProviderResult,
  model: Pick<TargetModel, 'provider' | 'modelId'>,
  rules: ReplyRules,
  inputTokens?: number,
): Interpretation {
  const content: AssistantPart[] = [];
  const toolCalls: ToolCall[] = [];
  let sources: Source[] | undefined;
  let callIds: CallIdAllocator | undefined;
  let hasForbiddenCall = false;
  let text = '';

  for (const source of result.content) {
    if (source.type === 'source') (sources ??= []).push(toSource(source));
    if (source.type === 'tool-approval-request') {
      const call = content.find((part) => part.type === 'tool-call' && part.toolCallId === source.toolCallId);
      if (call?.type === 'tool-call')
        toolCalls.push({ id: call.toolCallId, name: call.toolName, input: call.input, approvalId: source.approvalId });
    }
    const part = toHistoryPart(source);
    if (part?.type === 'tool-call' && source.type === 'tool-call' && !part.providerExecuted) {
      if (rules.toolChoice?.type === 'none') {
        hasForbiddenCall = true;
        continue;
      }
      part.toolCallId = (callIds ??= new CallIdAllocator(rules.messages)).allocate(part.toolCallId);
      toolCalls.push(toToolCall(part, source.input));
    }
    if (part?.type === 'text') text += part.text;
    if (part) content.push(part);
  }

  const reason = resolveFinishReason(result.finishReason);
  const raw = result.finishReason?.raw;
  const reply = {
    text: rules.responseFormat ? (result.structuredOutputText ?? selectJsonText(content) ?? text) : text,
    toolCalls,
    finishReason: toGenAiFinishReason(reason),
  };
  const message = markOrigin({ role: 'assistant', content }, model);
  const response = { reply, message, inputTokens, sources, isPaused: PAUSE_REASONS.includes(raw) || undefined };
  if (reason !== 'stop' && reason !== 'tool-calls') {
    const hasCalls = toolCalls.length > 0 || hasForbiddenCall || result.hasStartedToolCall;
    const isUsable = reason === 'other' || (reason === 'length' && rules.allowTruncated && !rules.responseFormat);
    if (hasCalls || !isUsable) return { response, error: createFinishError(model.modelId, reason, raw, text) };
  }
  if (!hasForbiddenCall || text !== '') return { response, error: undefined };
  const problem = `"${model.modelId}" called a tool in spite of toolChoice 'none', and wrote no text. Run it again.`;
  return { response, error: new SpanloomError('provider_error', problem) };
}

/** Converts `Reply.finishReason`, which is stored in the spelling of the GenAI conventions. */
export function getFinishReason({ finishReason }: Reply): FinishReason {
  if (finishReason === 'tool_call') return 'tool-calls';
  return finishReason === 'content_filter' ? 'content-filter' : (finishReason as FinishReason);
}

function createFinishError(modelId: string, reason: FinishReason, raw: string | undefined, text: string): Error {
  if (reason === 'length') {
    const advice =
      raw === CONTEXT_WINDOW_REASON
        ? "It filled the model's context window. Shorten the input."
        : 'Raise maxOutputTokens, or set allowTruncated to accept a truncated text.';
    return new ReplyError('reply_truncated', `The reply of "${modelId}" was truncated. ${advice}`, text, raw);
  }
  if (reason === 'content-filter') {
    const message = `"${modelId}" refused to reply, or the provider filtered its reply. The error's "text" has what it wrote.`;
    return new ReplyError('reply_filtered', message, text, raw);
  }
  // Only an enum value is shown, because a provider may put any text there.
  const name = raw !== undefined && /^\w{1,40}$/.test(raw) ? raw : reason;
  const message = `"${modelId}" stopped with the finish reason ${name}, so none of its reply was used. Run or resume it again.`;
  return new SpanloomError(reason === 'interrupted' ? 'incomplete_stream' : 'provider_error', message);
}

/** A model may write commentary before its JSON. Returns the longest run of final text parts that is JSON. */
function selectJsonText(content: readonly AssistantPart[]): string | undefined {
  const texts = content.flatMap((part) => (part.type === 'text' ? part.text : []));
  if (texts.length < 2) return undefined;
  const suffixes = texts.map((_, index) => texts.slice(index).join(''));
  return suffixes.find(parseJson) ?? suffixes.findLast(findJson) ?? texts.findLast(parseJson);
}

export function toSource(source: LanguageModelV4Source): Source {
  const { id, title } = source;
  if (source.sourceType === 'url') return { id, url: source.url, title };
  return { id, url: undefined, title, mediaType: source.mediaType, filename: source.filename };
}

export function toHistoryPart(part: LanguageModelV4Content): AssistantPart | undefined {
  const providerData = part.providerMetadata && { providerOptions: part.providerMetadata };
  switch (part.type) {
    case 'text':
    case 'reasoning':
      return part.text || providerData || part.type === 'reasoning'
        ? { type: part.type, text: part.text ?? '', ...providerData }
        : undefined;
    case 'tool-call': {
      const { type, providerExecuted } = part;
      // A provider may omit either, whatever the types say.
      const [toolCallId, toolName] = [part.toolCallId ?? '', part.toolName ?? ''];
      const parsed = parseArguments(part.input)?.value;
      // Providers reject a history whose arguments are not an object.
      const input = typeof parsed === 'object' && parsed !== null && !Array.isArray(parsed) ? parsed : {};
      return { type, toolCallId, toolName, input, ...(providerExecuted && { providerExecuted }), ...providerData };
    }
    case 'tool-result': {
      if (part.preliminary) return undefined;
      const { type, toolCallId, toolName, isError, result: value } = part;
      const output =
        typeof value === 'string' && !isError
          ? ({ type: 'text', value } as const)
          : ({ type: isError ? 'error-json' : 'json', value } as const);
      return { type, toolCallId, toolName, output, ...providerData };
    }
    case 'file':
    case 'reasoning-file':
    case 'custom': {
      const { providerMetadata: _, ...rest } = part;
      return { ...rest, ...providerData };
    }
    default:
      return undefined;
  }
}

function parseArguments(text: string | undefined): { readonly value: unknown } | undefined {
  // Models send an empty string for a tool that has no parameters.
  return text?.trim() ? parseJson(text) : { value: {} };
}

/** The call gets its own copy of the arguments, so that a tool cannot mutate the history's. */
function toToolCall({ toolCallId: id, toolName: name, input }: PartOfType<'tool-call'>, text: string): ToolCall {
  const values = Object.values(input as object);
  if (values.length > 0 && values.every((value) => typeof value !== 'object'))
    return { id, name, input: { ...(input as object) } };
  const parsed = parseArguments(text);
  return parsed ? { id, name, input: parsed.value } : { id, name, input: text, malformed: true };
}
