import type {
  LanguageModelV4Content,
  LanguageModelV4FinishReason,
  LanguageModelV4GenerateResult,
  LanguageModelV4StreamPart as StreamPart,
  SharedV4Warning,
} from '@ai-sdk/provider';
import { SpanloomError } from '@spanloom/sink';
import { checkOptions, is, type OptionRules } from '@spanloom/sink/util';

type ToolCallPart = Extract<LanguageModelV4Content, { type: 'tool-call' }>;

/** Any content of the AI SDK's specification. A tool call without an id is given one. */
export type ScriptedPart =
  | Exclude<LanguageModelV4Content, ToolCallPart>
  | (Omit<ToolCallPart, 'toolCallId'> & { readonly toolCallId?: string });

export interface ScriptedUsage {
  readonly inputTokens?: number;
  readonly outputTokens?: number;
  readonly cacheReadTokens?: number;
  readonly cacheWriteTokens?: number;
  readonly reasoningTokens?: number;
}

/** One model reply, as {@link says} and {@link calls} create it. */
export interface ScriptedReply {
  readonly parts: readonly ScriptedPart[];
  readonly usage?: ScriptedUsage | undefined;
  /** Default: `'tool-calls'` if the reply calls a tool that the provider does not run, and otherwise `'stop'`. */
  readonly finishReason?: LanguageModelV4FinishReason['unified'] | LanguageModelV4FinishReason | undefined;
  readonly warnings?: readonly SharedV4Warning[] | undefined;
}

/**
 * The result of one model call. An array is merged into one reply, as for parallel tool calls. An `Error` is thrown.
 */
export type ScriptedTurn = ScriptedReply | readonly ScriptedReply[] | Error;

/** The arguments of one model call: a subset of the AI SDK's call options. */
export interface ModelCall {
  readonly prompt: readonly { readonly role: string; readonly content: unknown }[];
  readonly tools?: readonly { readonly name: string }[] | undefined;
  readonly responseFormat?: unknown;
  readonly toolChoice?: unknown;
  readonly abortSignal?: AbortSignal | undefined;
}

type Responder = (call: ModelCall) => ScriptedTurn | PromiseLike<ScriptedTurn>;

/** Options of {@link scriptedModel}. */
export interface ScriptedModelOptions {
  /** Default: `'scripted'`. */
  readonly provider?: string;
  /** Default: `'scripted'`. */
  readonly modelId?: string;
  /** The usage of replies that specify none. Default: 10 input tokens and 5 output tokens. */
  readonly usage?: ScriptedUsage;
}

/** An AI SDK language model (specification v4). */
export interface ScriptedModel {
  readonly specificationVersion: 'v4';
  readonly provider: string;
  readonly modelId: string;
  readonly supportedUrls: Record<string, RegExp[]>;
  /** The calls received so far, in order. */
  readonly calls: readonly ModelCall[];
  doGenerate(call: ModelCall): Promise<LanguageModelV4GenerateResult>;
  doStream(call: ModelCall): Promise<{ stream: ReadableStream<StreamPart> }>;
}

const OPTION_RULES: OptionRules<ScriptedModelOptions> = {
  provider: is.string,
  modelId: is.string,
  usage: is.options({
    inputTokens: is.any,
    outputTokens: is.any,
    cacheReadTokens: is.any,
    cacheWriteTokens: is.any,
    reasoningTokens: is.any,
  }),
};

/** Creates a text reply. `usage` overrides the model's default usage. */
export function says(text: string, usage?: ScriptedUsage): ScriptedReply {
  return { parts: [{ type: 'text', text }], usage };
}

/**
 * Creates a reply that calls the tool `toolName`. A string `input` is sent verbatim, so that a test can send malformed
 * JSON. Any other value is serialized.
 */
export function calls(toolName: string, input: unknown = {}, usage?: ScriptedUsage): ScriptedReply {
  const json = typeof input === 'string' ? input : JSON.stringify(input);
  return { parts: [{ type: 'tool-call', toolName, input: json }], usage };
}

/**
 * Creates a language model that returns scripted replies and makes no network request.
 *
 * @param script The turns in order, or a function that returns the turn for each call. A call past the end of the array
 * rejects with `script_ended`.
 */
export function scriptedModel(
  script: readonly (ScriptedTurn | Responder)[] | Responder,
  options: ScriptedModelOptions = {},
): ScriptedModel {
  checkOptions('scriptedModel', options, OPTION_RULES);
  const {
    provider = 'scripted',
    modelId = 'scripted',
    usage: defaultUsage = { inputTokens: 10, outputTokens: 5 },
  } = options;
  const modelCalls: ModelCall[] = [];
  let toolCallCount = 0;

  async function doGenerate(call: ModelCall): ReturnType<ScriptedModel['doGenerate']> {
    const callNumber = modelCalls.push(call);
    const entry = typeof script === 'function' ? script : script[callNumber - 1];
    if (!entry) {
      throw new SpanloomError('script_ended', `The scripted model's script has no reply for call ${callNumber}.`);
    }
    const turn = typeof entry === 'function' ? await entry(call) : entry;
    if (turn instanceof Error) throw turn;
    const replies = [turn].flat();
    const content = replies
      .flatMap(({ parts }) => parts)
      .map((part): LanguageModelV4Content =>
        part.type === 'tool-call' ? { ...part, toolCallId: part.toolCallId ?? `call_${++toolCallCount}` } : { ...part },
      );
    const usage = replies.find((reply) => reply.usage)?.usage ?? defaultUsage;
    const hasToolCalls = content.some((part) => part.type === 'tool-call' && !part.providerExecuted);
    const reason =
      replies.findLast((reply) => reply.finishReason)?.finishReason ?? (hasToolCalls ? 'tool-calls' : 'stop');
    return {
      content,
      finishReason: typeof reason === 'string' ? { unified: reason, raw: reason } : reason,
      usage: {
        inputTokens: {
          total: usage.inputTokens,
          noCache: undefined,
          cacheRead: usage.cacheReadTokens,
          cacheWrite: usage.cacheWriteTokens,
        },
        outputTokens: { total: usage.outputTokens, text: undefined, reasoning: usage.reasoningTokens },
      },
      warnings: replies.flatMap(({ warnings = [] }) => warnings),
    };
  }

  async function doStream(call: ModelCall): ReturnType<ScriptedModel['doStream']> {
    const { content, finishReason, usage, warnings } = await doGenerate(call);
    const parts: StreamPart[] = [
      ...(warnings.length > 0 ? [{ type: 'stream-start', warnings } as const] : []),
      ...content.flatMap(toStreamParts),
      { type: 'finish', finishReason, usage },
    ];
    const stream = new ReadableStream<StreamPart>({
      start(controller) {
        for (const part of parts) controller.enqueue(part);
        controller.close();
      },
    });
    return { stream };
  }

  return { specificationVersion: 'v4', provider, modelId, supportedUrls: {}, calls: modelCalls, doGenerate, doStream };
}

/** Splits text into one delta per word. */
function toStreamParts(part: LanguageModelV4Content, index: number): StreamPart[] {
  if (part.type !== 'text' && part.type !== 'reasoning') return [part];
  const id = String(index);
  const words = part.text.match(/\s*\S+|\s+/g) ?? [];
  const deltas = words.map((delta): StreamPart => ({ type: `${part.type}-delta`, id, delta }));
  return [
    { type: `${part.type}-start`, id },
    ...deltas,
    { type: `${part.type}-end`, id, providerMetadata: part.providerMetadata },
  ];
}
