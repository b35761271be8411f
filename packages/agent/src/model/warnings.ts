import type { SharedV4Warning } from '@ai-sdk/provider';
import { Attr, SpanEvent } from '@spanloom/semconv';
import type { Span } from '@spanloom/sink';
import { escapeForTerminal, logWarning } from '@spanloom/sink/util';

/** Bounds the memory and the output if a provider's warnings are all different. */
const MAX_DISTINCT_WARNINGS = 200;
const MAX_TEXT_LENGTH = 300;

const printedWarnings = new Set<string>();

/**
 * Adds an event to `span` for each warning. A warning that is not yet in `loggedWarnings` is also a log record, and one
 * that is new to the process is printed, unless the AI SDK's `AI_SDK_LOG_WARNINGS` global is `false`.
 */
export function reportWarnings(
  warnings: readonly SharedV4Warning[],
  modelId: string,
  span: Span | undefined,
  loggedWarnings: Set<string>,
): void {
  for (const warning of warnings) {
    const feature = 'feature' in warning ? warning.feature : 'setting' in warning ? warning.setting : undefined;
    const details = 'message' in warning ? warning.message : warning.details;
    // A provider may quote a part of the prompt as JSON.
    const summary = [`${warning.type}${feature ? ` ${feature}` : ''}`, details?.split('{', 1)[0]].filter(Boolean);
    const text = escapeForTerminal(`the provider of "${modelId}" warns: ${summary.join('. ')}`, MAX_TEXT_LENGTH);

    span?.event(SpanEvent.modelWarning, {
      level: addIfNew(loggedWarnings, text) ? 'warn' : undefined,
      attributes: { [Attr.requestModel]: modelId, [Attr.warningType]: warning.type, [Attr.warningFeature]: feature },
      content: details ? { [Attr.warningMessage]: () => details } : undefined,
    });
    if (Reflect.get(globalThis, 'AI_SDK_LOG_WARNINGS') !== false && addIfNew(printedWarnings, text)) logWarning(text);
  }
}

function addIfNew(seen: Set<string>, text: string): boolean {
  if (seen.has(text) || seen.size >= MAX_DISTINCT_WARNINGS) return false;
  seen.add(text);
  return true;
}
