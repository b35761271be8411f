// Some parts of a reply are valid only for the model that wrote them: the calls and results of a provider's own tools,
// call ids in its own format, and blank text with a signature. Such a message is marked with its origin.
import { createTextPart, formatToolPart, isBlank, mapParts } from '../messages/parts.ts';
import { truncateText } from '../messages/truncate.ts';
import type { AssistantMessage, Message, Part } from '../messages/types.ts';
import type { TargetModel } from './provider-traits.ts';

/** The key in a message's `providerOptions`. It is stored, and is never sent. */
const ORIGIN = 'spanloom';

const VALID_CALL_ID = /^[\w-]+$/;
/** The limit of OpenAI's Chat Completions, which is the lowest. */
const MAX_CALL_ID_LENGTH = 40;

type Origin = Pick<TargetModel, 'provider' | 'modelId'>;

/** Matches no provider. */
const NO_ORIGIN: Origin = { provider: '', modelId: '' };

const isPortableId = (id: string): boolean => id.length <= MAX_CALL_ID_LENGTH && VALID_CALL_ID.test(id);

function isBoundPart(part: Part): boolean {
  if (part.type === 'tool-call') return part.providerExecuted === true || !isPortableId(part.toolCallId);
  return part.type === 'tool-result' || (part.type === 'text' && isBlank(part.text));
}

export function isProviderBound(message: Message): boolean {
  return message.role === 'assistant' && (getOrigin(message) !== undefined || message.content.some(isBoundPart));
}

export function markOrigin(message: AssistantMessage, { provider, modelId }: Origin): AssistantMessage {
  return isProviderBound(message) ? { ...message, providerOptions: { [ORIGIN]: { provider, modelId } } } : message;
}

function getOrigin(message: Message): Origin | undefined {
  return message.providerOptions?.[ORIGIN] as Origin | undefined;
}

export function removeOrigin(message: Message): Message {
  if (!getOrigin(message)) return message;
  const { providerOptions: { [ORIGIN]: _, ...providerOptions } = {}, ...rest } = message;
  return { ...rest, ...(Object.keys(providerOptions).length > 0 && { providerOptions }) };
}

/** Omits a message's reasoning and the provider data of its parts. What is bound to its provider is then sent as text. */
export function removeProviderData(source: Message): Message {
  if (source.role !== 'assistant' && source.role !== 'tool') return source;
  const message = mapParts(source, (part) => {
    if (part.type === 'reasoning' || part.type === 'reasoning-file' || part.type === 'custom') return undefined;
    return part.providerOptions ? { ...part, providerOptions: undefined } : part;
  });
  const origin = getOrigin(message);
  return origin && origin.provider !== NO_ORIGIN.provider
    ? markOrigin(message as AssistantMessage, NO_ORIGIN)
    : message;
}

/** Rewrites the parts that `model` would reject. A message of unknown origin is taken to be from the same provider. */
export function adaptProviderParts(messages: readonly Message[], model: Origin, maxResultLength: number): Message[] {
  const newIds = new Map<string, string>();
  /** The provider's calls, by whether they stay tool parts. */
  const providerCalls = new Map<string, boolean>();
  const resultIds = new Set(
    messages.flatMap(({ content }) =>
      typeof content === 'string'
        ? []
        : content.flatMap((part) => (part.type === 'tool-result' ? part.toolCallId : [])),
    ),
  );
  const lastUserIndex = messages.findLastIndex(({ role }) => role === 'user');
  let isForeign = false;

  return messages.map((message, index) => {
    const origin = getOrigin(message);
    if (message.role === 'assistant') isForeign = origin !== undefined && origin.provider !== model.provider;
    return mapParts(removeOrigin(message), (part) => {
      if (part.type === 'tool-approval-response') return isForeign ? undefined : part;
      if (part.type === 'text') return isForeign && isBlank(part.text) ? undefined : part;
      if (part.type !== 'tool-call' && part.type !== 'tool-result') return part;
      const id = part.toolCallId;
      const toText = (): Part => createTextPart(truncateText(formatToolPart(part), maxResultLength));

      if (part.type === 'tool-call' && part.providerExecuted) {
        // A call may get its result in a later reply, but not after the next user message.
        providerCalls.set(id, !isForeign && (resultIds.has(id) || index > lastUserIndex));
        return providerCalls.get(id) ? part : toText();
      }
      if (part.type === 'tool-result' && message.role === 'assistant') return providerCalls.get(id) ? part : toText();
      if (part.type === 'tool-call') {
        const isOwn = origin?.provider === model.provider && origin.modelId === model.modelId;
        const isValid = origin ? isOwn || isPortableId(id) : VALID_CALL_ID.test(id);
        if (!isValid) newIds.set(id, toPortableId(id));
      }
      return newIds.has(id) ? { ...part, toolCallId: newIds.get(id)! } : part;
    });
  });
}

/** The checksum keeps apart ids that differ only in the characters that are replaced. */
function toPortableId(id: string): string {
  const checksum = process.getBuiltinModule('node:zlib').crc32(id).toString(36);
  return `${id.replace(/[^\w-]/g, '_').slice(0, MAX_CALL_ID_LENGTH - checksum.length - 1)}_${checksum}`;
}
