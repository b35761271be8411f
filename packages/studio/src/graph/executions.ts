import { getSpanState, type SpanTree } from '../trace/tree.ts';
import type { Span, SpanState } from '../trace/types.ts';

/** The states that a step takes from any one of its executions, the most significant first. */
const SIGNIFICANT_STATES: readonly SpanState[] = [
  'running',
  'failed',
  'paused',
  'cancelled',
  'interrupted',
  'no_output',
];

/** Returns the indexes of the `forEach` items that contain `span`, itself included, the outermost first. */
export function getItemPath(tree: SpanTree, span: Span): number[] {
  const indexes: number[] = [];
  for (let each: Span | undefined = span; each; each = tree.parent(each))
    if (each.itemIndex !== undefined) indexes.unshift(each.itemIndex);
  return indexes;
}

/**
 * Returns the execution that decides the state of a step, from its `spans` in start order. In each `forEach` item, a
 * later execution supersedes those that ended before it started, as a resume or a retry does.
 */
export function findMainSpan(tree: SpanTree, spans: readonly Span[]): Span | undefined {
  if (spans.every((span) => getSpanState(span) === 'completed')) return spans.at(-1);
  const current = [...Map.groupBy(spans, (span) => getItemPath(tree, span).join()).values()].flatMap((executions) => {
    const last = executions.at(-1)!;
    return executions.filter((span) => span === last || span.outcome === 'running' || span.end > last.start);
  });
  for (const state of SIGNIFICANT_STATES) {
    const matching = current.filter((span) => getSpanState(span) === state);
    // Of several failures, only the last can have stopped a `forEach`.
    if (matching.length > 0)
      return state === 'failed' ? matching.reduce((a, b) => (b.end > a.end ? b : a)) : matching[0];
  }
  return spans.at(-1);
}

/** Returns the length of the union of the spans' intervals. `spans` must be in start order. */
export function getWallTime(spans: readonly Span[]): number {
  let [total, coveredUntil] = [0, -Infinity];
  for (const { start, end } of spans) {
    total += Math.max(0, end - Math.max(start, coveredUntil));
    coveredUntil = Math.max(coveredUntil, end);
  }
  return total;
}
