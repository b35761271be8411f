// Shortens a context that a model has rejected as too long. Its limit is unknown, so each round frees a share of the size.
import { createTextPart, getOutputText, isErrorOutput, mapItems, mapParts } from './parts.ts';
import { isRepairPrompt } from './structured-output.ts';
import { detachSummary, isSummary } from './summary.ts';
import type { Message, Part, PartOfType } from './types.ts';

const OMITTED_PREFIX = '[The tool ran, but its result is omitted';
const OVERFLOW_REASON = "because the conversation is too long for the model's context";
/** Omitting a smaller result would free too little. */
const MIN_OMITTED_SIZE = 300;
/** A file costs about as many tokens as a text of this length, whatever its bytes. */
const FILE_SIZE = 4000;
const PART_OVERHEAD = 20;

type ToolResultPart = PartOfType<'tool-result'>;

/** Estimates the size of messages in characters. A tool's result counts as at most `maxResultLength`. */
export function measureMessages(messages: readonly Message[], maxResultLength: number): number {
  return sum(messages, ({ content }) =>
    typeof content === 'string' ? content.length : sum<Part>(content, (part) => measurePart(part, maxResultLength)),
  );
}

function measurePart(part: Part, maxResultLength: number): number {
  if (part.type === 'file' || part.type === 'reasoning-file') return FILE_SIZE;
  if (part.type === 'tool-call') return PART_OVERHEAD + (JSON.stringify(part.input)?.length ?? 0);
  if (part.type !== 'tool-result') return PART_OVERHEAD + ('text' in part ? part.text.length : 0);
  const { output } = part;
  const fileCount = output.type === 'content' ? output.value.filter(({ type }) => type === 'file').length : 0;
  return PART_OVERHEAD + Math.min(getOutputText(output).length, maxResultLength) + fileCount * FILE_SIZE;
}

function sum<Item>(items: readonly Item[], getValue: (item: Item) => number): number {
  return items.reduce((total, item) => total + getValue(item), 0);
}

/** Returns the index of the newest message that a user wrote, or -1. */
export function findNewestUserIndex(messages: readonly Message[]): number {
  return messages.findLastIndex((message) => message.role === 'user' && !isRepairPrompt(message));
}

interface SizedResult {
  readonly part: ToolResultPart;
  readonly size: number;
  /** The model has not replied to it yet. */
  readonly isUnseen: boolean;
}

/**
 * Omits the largest tool results, or else the oldest turns, or else the large parts of the model's last reply. System
 * messages and the newest user message always stay. Returns `undefined` if nothing else is left.
 *
 * @param original The context before the earlier rounds for the same call.
 */
export function trimContext(
  context: readonly Message[],
  maxResultLength: number,
  original: readonly Message[] = context,
): readonly Message[] | undefined {
  const messages = detachSummary(context);
  const measure = (some: readonly Message[]): number => measureMessages(some, maxResultLength);
  const size = measure(messages);
  const results = listResults(messages, maxResultLength);
  // The stubs of omitted results eventually fill the context. Old turns must then go, or every new result would.
  const wasTrimmed = original !== context || results.some(({ part }) => isStub(part));
  // Of two results of similar size, the model has already used the older one.
  const getPriority = (result: SizedResult): number => (result.isUnseen ? result.size / 2 : result.size);
  const candidates = results
    .filter((result) => isLarge(result) && !(wasTrimmed && result.isUnseen))
    .sort((first, second) => getPriority(second) - getPriority(first));

  let trimmed = omitLargeResults(messages, takeUntil(candidates, size / 3));
  const freedSize = size - measure(trimmed);
  if (freedSize === 0 || (wasTrimmed && freedSize < size / 4)) {
    const turns = listRemovableTurns(trimmed).map((turn) => ({ turn, size: measure(turn) }));
    const removed = new Set(takeUntil(turns, size / 2 - freedSize).flatMap(({ turn }) => turn));
    if (removed.size > 0) trimmed = trimmed.filter((message) => !removed.has(message));
  }
  if (trimmed !== messages) return trimmed;

  const hasLargeResult = results.some(isLarge);
  if (!hasLargeResult && shortenLastReply(messages) === messages) return undefined;
  // The newest items do not fit even alone, so what was removed for them is restored.
  const newResults = listResults(original, maxResultLength).filter((result) => result.isUnseen && isLarge(result));
  const restored = omitLargeResults(original, newResults);
  return hasLargeResult ? restored : shortenLastReply(restored);
}

/** Omits the large tool inputs and provider results of the current turn's last reply. Returns `messages` if it has none. */
function shortenLastReply(messages: readonly Message[]): readonly Message[] {
  const index = messages.findLastIndex(({ role }) => role === 'assistant');
  const reply = messages[index];
  if (reply?.role !== 'assistant' || index < findNewestUserIndex(messages)) return messages;
  const isLargePart = (part: Part): boolean => measurePart(part, Infinity) >= MIN_OMITTED_SIZE;
  const largeResultIds = reply.content.flatMap((part) =>
    part.type === 'tool-result' && isLargePart(part) ? part.toolCallId : [],
  );
  const shortened = mapParts(reply, (part) => {
    // A provider parses the calls and results of its own tools, so a stub cannot be a tool part.
    if (part.type === 'tool-result' && isLargePart(part))
      return createTextPart(`(${part.toolName}) ${OMITTED_PREFIX}, ${OVERFLOW_REASON}.]`);
    if (part.type !== 'tool-call') return part;
    if (part.providerExecuted) return largeResultIds.includes(part.toolCallId) ? undefined : part;
    return isLargePart(part) ? { ...part, input: { omitted: `The input is omitted, ${OVERFLOW_REASON}.` } } : part;
  });
  return shortened === reply ? messages : messages.with(index, shortened);
}

const isLarge = ({ part, size }: SizedResult): boolean => size >= MIN_OMITTED_SIZE && isOmittable(part);

/** A denied call did not run, and a stub would say that it did. */
const isOmittable = (part: ToolResultPart): boolean => !isStub(part) && part.output.type !== 'execution-denied';

function listResults(messages: readonly Message[], maxResultLength: number): SizedResult[] {
  const replyIndex = messages.findLastIndex(({ role }) => role === 'assistant');
  return messages.flatMap((message, index) =>
    message.role === 'tool'
      ? message.content
          .filter((part) => part.type === 'tool-result')
          .map((part) => ({ part, size: measurePart(part, maxResultLength), isUnseen: index > replyIndex }))
      : [],
  );
}

/** Returns the first items whose sizes add up to `targetSize`, or all of them. */
function takeUntil<Item extends { readonly size: number }>(items: readonly Item[], targetSize: number): Item[] {
  let total = 0;
  return items.filter(({ size }) => (total += size) - size < targetSize);
}

function isStub({ output }: ToolResultPart): boolean {
  return 'value' in output && typeof output.value === 'string' && output.value.startsWith(OMITTED_PREFIX);
}

/** Replaces each of `results` with a stub that gives `reason`. Returns `messages` if none changed. */
export function omitResults(
  messages: readonly Message[],
  results: readonly ToolResultPart[],
  reason: string,
): readonly Message[] {
  const omitted = new Set<Part>(results.filter(isOmittable));
  const value = `${OMITTED_PREFIX}, ${reason}.]`;
  return mapItems(messages, (message) =>
    mapParts(message, (part) =>
      part.type === 'tool-result' && omitted.has(part)
        ? { ...part, output: { type: isErrorOutput(part.output) ? 'error-text' : 'text', value } }
        : part,
    ),
  );
}

function omitLargeResults(messages: readonly Message[], results: readonly SizedResult[]): readonly Message[] {
  const parts = results.map(({ part }) => part);
  return omitResults(messages, parts, OVERFLOW_REASON);
}

/** In the order in which to remove them: earlier turns, a summary, and then the current turn's steps but the last. */
function listRemovableTurns(messages: readonly Message[]): Message[][] {
  const userIndex = findNewestUserIndex(messages);
  const earlier = messages.slice(0, Math.max(0, userIndex)).filter(({ role }) => role !== 'system');
  const summaries = earlier.filter(isSummary);
  const turns = splitAtRole(
    earlier.filter((message) => !summaries.includes(message)),
    'user',
  );
  const later = messages.slice(userIndex + 1).filter(({ role }) => role !== 'system');
  return [...turns, ...summaries.map((summary) => [summary]), ...splitAtRole(later, 'assistant').slice(0, -1)];
}

function splitAtRole(messages: readonly Message[], role: Message['role']): Message[][] {
  const groups: Message[][] = [];
  for (const message of messages) {
    if (message.role === role || groups.length === 0) groups.push([]);
    groups.at(-1)!.push(message);
  }
  return groups;
}
