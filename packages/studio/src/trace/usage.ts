import { getSpanState, type SpanTree } from './tree.ts';
import type { Span, Usage, UsageTotal } from './types.ts';

const hasTokens = (usage: Usage): boolean => (usage.inputTokens ?? usage.outputTokens) !== undefined;

const isCallWithUsage = (span: Span): boolean => span.role === 'model' && hasTokens(span);

/** Adds usages. A total is partial if a part is, or if a part lacks what another part has. */
export function addUsages(parts: readonly UsageTotal[]): UsageTotal {
  const sumField = (key: keyof Usage): number | undefined =>
    parts.some((part) => part[key] !== undefined) ? parts.reduce((sum, part) => sum + (part[key] ?? 0), 0) : undefined;
  const cost = sumField('cost');
  const tokensPartial = parts.some(
    (part) => part.tokensPartial ?? (part.inputTokens === undefined) !== (part.outputTokens === undefined),
  );
  const lacksCost = parts.some((part) => part.costPartial ?? (hasTokens(part) && part.cost === undefined));
  return {
    inputTokens: sumField('inputTokens'),
    outputTokens: sumField('outputTokens'),
    tokensPartial: tokensPartial || undefined,
    cost,
    costPartial: (cost !== undefined && (tokensPartial || lacksCost)) || undefined,
  };
}

/** A part of a total that is known to exist, and whose usage is not known. */
export const UNKNOWN_USAGE: UsageTotal = { tokensPartial: true };

/** Sums the usage of the model calls. `runSpan` repeats that total, so it is used only if no call has usage. */
export function sumUsage(spans: readonly Span[], runSpan: Span | undefined, tree: SpanTree): UsageTotal {
  const calls = spans.filter((span) => isCallWithUsage(span) && !tree.children(span).some(isCallWithUsage));
  if (calls.length === 0 && runSpan && hasTokens(runSpan)) return addUsages([runSpan]);
  // A provider bills nothing for a request that it rejected. A wrapper and the call inside it are one call.
  const hasCallWithoutUsage = spans.some(
    (span) =>
      span.role === 'model' &&
      !hasTokens(span) &&
      getSpanState(span) !== 'failed' &&
      tree.parent(span)?.role !== 'model' &&
      !tree.children(span).some(isCallWithUsage),
  );
  const total = addUsages(calls);
  const hasLostCalls = runSpan?.runId !== undefined && (runSpan.inputTokens ?? 0) > (total.inputTokens ?? 0);
  return hasCallWithoutUsage || hasLostCalls || runSpan?.tokensPartial ? addUsages([total, UNKNOWN_USAGE]) : total;
}
