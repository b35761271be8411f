import { isMessageSpan, type SpanTree } from '../../src/trace/tree.ts';
import type { Span } from '../../src/trace/types.ts';

/**
 * Returns the spans that determine the run's end time. Within a span, these are the child that ended last, then the
 * child that ended last before that one started, and so on.
 */
export function findCriticalPath(tree: SpanTree): Set<Span> {
  // A resumed run ends after its parent span.
  const subtreeEnds = new Map<Span, number>();
  for (const span of tree.spans.toReversed()) {
    const subtreeEnd = tree.children(span).reduce((end, child) => Math.max(end, subtreeEnds.get(child)!), span.end);
    subtreeEnds.set(span, subtreeEnd);
  }
  const critical = new Set<Span>();
  const markCritical = (siblings: readonly Span[]): void => {
    let cursor = Infinity;
    for (const span of siblings
      .filter((sibling) => !isMessageSpan(sibling))
      .sort((a, b) => subtreeEnds.get(b)! - subtreeEnds.get(a)!)) {
      if (subtreeEnds.get(span)! > cursor) continue;
      critical.add(span);
      cursor = span.start;
    }
  };
  markCritical(tree.roots);
  for (const span of tree.spans) if (critical.has(span)) markCritical(tree.children(span));
  return critical;
}
