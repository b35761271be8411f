import { Attr, SpanEvent } from '@spanloom/semconv';
import type { Span } from '@spanloom/sink';
import { is, type OptionRules } from '@spanloom/sink/util';
import { getLastInputTokens, type History } from '../messages/history.ts';
import { formatToolPart, getPartsText, getToolCalls } from '../messages/parts.ts';
import { detachSummary, isSummary } from '../messages/summary.ts';
import { findNewestUserIndex, measureMessages } from '../messages/trim.ts';
import { truncateText } from '../messages/truncate.ts';
import type { Message, Part } from '../messages/types.ts';
import { MODEL_RULE, type LanguageModel } from '../model/language-model.ts';
import type { Reduction, Rejection } from './recovery.ts';

/** The options for replacing the older part of a history with a summary. */
export interface CompressOptions {
  /** Summarises when the history has more messages than this. */
  readonly after?: number | undefined;
  /** Summarises when the last model call had more input tokens than this. */
  readonly afterTokens?: number | undefined;
  /** The number of newest messages to keep, or more if that would separate a call from its result. Default: 6. */
  readonly keep?: number | undefined;
  /** Writes the summary. Default: the agent's model. */
  readonly model?: LanguageModel | undefined;
  /** Replaces the prompt that says what the summary should keep. */
  readonly instructions?: string | undefined;
}

export const COMPRESS_RULES: OptionRules<CompressOptions> = {
  after: is.integer(0),
  afterTokens: is.integer(1),
  keep: is.integer(0),
  model: MODEL_RULE,
  instructions: is.string,
};

export const SUMMARY_INSTRUCTIONS =
  'Summarise this conversation for the assistant that will continue it. Keep every request, fact, id, decision and tool result that may still matter.';

const DEFAULT_KEEP = 6;

export interface SummarySplit {
  readonly older: readonly Message[];
  /** The newest user message, if it is among `older`. A long run must not lose its task to a summary. */
  readonly request: Message | undefined;
  readonly kept: readonly Message[];
}

export function hasThreshold({ after, afterTokens }: CompressOptions): boolean {
  return after !== undefined || afterTokens !== undefined;
}

/** Returns what to summarise, or `undefined` if no threshold is exceeded or a summary would not shorten the context. */
export function splitAtThreshold(
  history: History,
  context: readonly Message[],
  options: CompressOptions,
): SummarySplit | undefined {
  const { after = Infinity, afterTokens = Infinity, keep = DEFAULT_KEEP } = options;
  const isDue = !hasThreshold(options) || context.length > after || (getLastInputTokens(history) ?? 0) > afterTokens;
  const split = isDue ? splitContext(context, keep) : undefined;
  return split && split.older.length >= 2 ? split : undefined;
}

/** Like `splitAtThreshold` for a context that is too long. It keeps fewer messages if they are over half of its size. */
export function splitAtOverflow(
  context: readonly Message[],
  { keep = DEFAULT_KEEP }: CompressOptions,
  maxResultLength: number,
): SummarySplit | undefined {
  const maxKeptSize = measureMessages(context, maxResultLength) / 2;
  let keptCount = Math.min(keep, context.length);
  while (keptCount > 1 && measureMessages(context.slice(-keptCount), maxResultLength) > maxKeptSize) keptCount--;
  const split = splitContext(context, keptCount);
  return split.older.some((message) => message !== split.request) ? split : undefined;
}

function splitContext(messages: readonly Message[], keep: number): SummarySplit {
  const context = detachSummary(messages);
  let splitIndex = Math.max(0, context.length - keep);
  while (splitIndex > 0 && (context[splitIndex]?.role === 'tool' || getToolCalls(context[splitIndex - 1]).length > 0))
    splitIndex--;
  const userIndex = findNewestUserIndex(context);
  const request = userIndex < splitIndex ? context[userIndex] : undefined;
  return {
    older: context.slice(0, splitIndex).filter(({ role }) => role !== 'system'),
    request: request && !isSummary(request) ? request : undefined,
    kept: context.filter(({ role }, index) => index >= splitIndex || role === 'system'),
  };
}

/** Formats messages as text, because providers reject tool calls in a request that has no tools. */
export function formatTranscript(messages: readonly Message[], maxPartLength: number): string {
  const formatPart = (part: Part): string =>
    truncateText(part.type === 'tool-call' ? formatToolPart(part) : getPartsText([part]), maxPartLength);
  return messages
    .map(({ role, content }) => `${role}: ${(content as Part[]).map(formatPart).filter(Boolean).join(' ')}`)
    .join('\n\n');
}

export interface Compaction {
  readonly method: 'summary' | Reduction['method'];
  readonly reason: 'threshold' | Rejection;
  readonly before: readonly Message[];
  readonly after: readonly Message[];
}

export function reportCompaction(span: Span | undefined, compaction: Compaction, maxResultLength: number): void {
  span?.event(SpanEvent.contextCompacted, {
    level: 'info',
    attributes: {
      [Attr.compactionMethod]: compaction.method,
      [Attr.compactionReason]: compaction.reason,
      [Attr.compactionSizeBefore]: measureMessages(compaction.before, maxResultLength),
      [Attr.compactionSizeAfter]: measureMessages(compaction.after, maxResultLength),
    },
  });
}
