import type { LanguageModelV4CallOptions } from '@ai-sdk/provider';
import type { MaybePromise } from '@spanloom/workflow';
import type { ResponseFormat } from '../messages/structured-output.ts';
import type { Message } from '../messages/types.ts';
import { adaptProviderParts, isProviderBound } from './provider-parts.ts';
import { getProviderTraits, type TargetModel } from './provider-traits.ts';
import { moveFilesOutOfResults, repairFiles } from './repair-files.ts';
import { hasFiles, repairMessage } from './repair-message.ts';
import {
  convertToolPartsToText,
  pairCallsWithResults,
  repairSystemMessages,
  separateUserFromTool,
} from './repair-sequence.ts';
import { adaptResponseFormat } from './response-format.ts';

/** What an agent asks, whichever model answers. */
export interface ModelRequest extends Pick<LanguageModelV4CallOptions, 'tools' | 'toolChoice'> {
  /** The instructions, and then the context. */
  readonly messages: readonly Message[];
  /** The number of messages at the end that belong to the current turn. */
  readonly getTurnLength: () => number;
  readonly responseFormat: ResponseFormat | undefined;
  readonly sampling: Omit<LanguageModelV4CallOptions, 'prompt'>;
  readonly maxToolResultLength: number;
  readonly validated: ValidatedMessages;
}

/** The messages of a conversation's last request that needed no repair. The next one only checks what it adds to them. */
export class ValidatedMessages {
  #messages: readonly Message[] = [];
  #maxResultLength = 0;

  /** True if `messages` are valid for every provider as they are. */
  check(messages: readonly Message[], maxResultLength: number): boolean {
    const known = maxResultLength === this.#maxResultLength ? this.#messages : [];
    let start = 0;
    while (start < known.length && messages[start] === known[start]) start++;
    if (start < known.length) start = 0;
    const added = messages.slice(start);
    const paired = pairCallsWithResults(added);
    const isValid = (message: Message, index: number): boolean =>
      paired[index] === message &&
      (message.role !== 'system' || start + index === 0) &&
      repairMessage(message, maxResultLength) === message &&
      !hasFiles(message) &&
      !isProviderBound(message);
    if (paired.length !== added.length || !added.every(isValid)) return false;
    this.#messages = messages;
    this.#maxResultLength = maxResultLength;
    return true;
  }
}

/**
 * Builds the call options for `model`, and repairs what its provider is known to reject. Every request of an agent
 * passes through here. The history is not changed, and a valid message is passed on as the same object.
 */
export function prepareRequest(request: ModelRequest, model: TargetModel): MaybePromise<LanguageModelV4CallOptions> {
  const { messages, validated, maxToolResultLength } = request;
  if (validated.check(messages, maxToolResultLength)) return buildOptions(request, model, messages as Message[]);
  return repairMessages(request, model).then((prompt) => buildOptions(request, model, prompt));
}

async function repairMessages(request: ModelRequest, model: TargetModel): Promise<Message[]> {
  const { maxToolResultLength } = request;
  const traits = getProviderTraits(model.provider);
  let messages = request.messages.map((message) => repairMessage(message, maxToolResultLength));
  const hasAnyFile = messages.some(hasFiles);
  if (hasAnyFile) messages = await repairFiles(messages, model, messages.length - request.getTurnLength());
  messages = repairSystemMessages(messages, traits.rejectsLaterSystemMessages);
  messages = pairCallsWithResults(adaptProviderParts(messages, model, maxToolResultLength));
  return hasAnyFile && traits.hasTextOnlyToolResults ? moveFilesOutOfResults(messages) : messages;
}

function buildOptions(
  { tools, toolChoice, responseFormat, sampling }: ModelRequest,
  model: TargetModel,
  messages: Message[],
): MaybePromise<LanguageModelV4CallOptions> {
  const traits = getProviderTraits(model.provider);
  let prompt = messages;
  if (traits.dropsToolPartsWithoutTools && (!tools || toolChoice?.type === 'none'))
    prompt = convertToolPartsToText(prompt);
  if (traits.rejectsUserAfterTool) prompt = separateUserFromTool(prompt);

  const options = { prompt, tools, toolChoice, responseFormat, abortSignal: undefined, ...sampling };
  return responseFormat && traits.hasOpenAiSchemaRules ? adaptResponseFormat(options, responseFormat, model) : options;
}
