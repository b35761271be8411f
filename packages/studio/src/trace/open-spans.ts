import { isLinkedItem, isOpen, isRun, SpanTree } from './tree.ts';
import type { Span } from './types.ts';

/**
 * Builds the tree of stored spans, and mutates those that have not ended: each lasts as long as its descendants, and is
 * `interrupted` if its parent has ended or is interrupted, or if its run was resumed later.
 */
export function createResolvedTree(spans: readonly Span[]): SpanTree {
  const tree = new SpanTree(spans);
  const openSpans = tree.spans.filter(isOpen);
  if (openSpans.length === 0) return tree;

  for (const span of openSpans.toReversed()) {
    for (const child of tree.children(span)) if (!tree.isResume(child)) span.end = Math.max(span.end, child.end);
  }
  const segments = tree.spans.filter((span) => span.resumed ?? (tree.isResume(span) || isLinkedItem(span)));
  const lastStarts = new Map<string | undefined, number>();
  for (const { runId, itemId, start } of segments)
    lastStarts.set(itemId ?? runId, Math.max(start, lastStarts.get(itemId ?? runId) ?? 0));
  for (const span of openSpans) {
    const parent = tree.isResume(span) ? undefined : tree.parent(span);
    const segmentKey = span.itemId ?? (isRun(span) ? span.runId : undefined);
    const isSuperseded = segmentKey !== undefined && (lastStarts.get(segmentKey) ?? 0) > span.start;
    // A request's span may end while a run that it started continues.
    const hasLostParent = parent && (isRun(span) ? parent.outcome === 'interrupted' : parent.outcome !== 'running');
    if (isSuperseded || hasLostParent) span.outcome = 'interrupted';
  }
  return tree;
}

/** Returns the innermost spans that are running, the oldest first. */
export function findRunningLeaves(spans: readonly Span[], tree: SpanTree): Span[] {
  const isRunning = (span: Span): boolean => span.outcome === 'running';
  return spans
    .filter((span) => isRunning(span) && !tree.children(span).some(isRunning))
    .sort((a, b) => a.start - b.start);
}
