import { DeliveryStatus } from '@spanloom/semconv';
import { isMessageSpan, type SpanTree } from '../../src/trace/tree.ts';
import type { Span } from '../../src/trace/types.ts';

export const ROW_HEIGHT = 26;

export interface Row {
  span: Span;
  depth: number;
  hasChildren: boolean;
  /** Distinguishes a span from a parent with the same name, such as an agent from its step. */
  qualifier: string | undefined;
}

export interface Rows {
  rows: Row[];
  /** Returns the row index of the span, or of its nearest ancestor that has a row. */
  getRowIndex(this: void, span: Span | undefined): number | undefined;
  /** For each span link: the indexes of its two rows, and the time when the message was sent. */
  arrows: { from: number; to: number; time: number }[];
}

/** Arrows already show delivered messages, and the graph shows a successful build. */
export const isHiddenByDefault = (span: Span): boolean =>
  (isMessageSpan(span) || span.role === 'build') &&
  !span.error &&
  [undefined, DeliveryStatus.delivered, DeliveryStatus.buffered].some((status) => status === span.routing?.status);

function getQualifier(span: Span, parent: Span): string | undefined {
  if (span.subject !== parent.subject) return undefined;
  return span.role === parent.role ? span.served && 'server' : span.role;
}

/** `revealed` has a row even if it is hidden by default. */
export function buildRows(tree: SpanTree, collapsed: ReadonlySet<string>, showAll: boolean, revealed?: Span): Rows {
  const rows: Row[] = [];
  const indexes = new Map<Span, number>();
  const isVisible = (span: Span): boolean => showAll || span === revealed || !isHiddenByDefault(span);
  const getRowIndex = (span: Span | undefined): number | undefined => {
    const visibleSpan = tree.closest(span, (ancestor) => indexes.has(ancestor));
    return visibleSpan && indexes.get(visibleSpan);
  };
  tree.walk(tree.roots, (span) => {
    if (!isVisible(span)) return true;
    const parentRow = rows[getRowIndex(tree.parent(span)) ?? -1];
    // A resume is shown as a sibling of the run's first span, although it is its child.
    const depth = parentRow ? parentRow.depth + (tree.isResume(span) ? 0 : 1) : 0;
    indexes.set(span, rows.length);
    const qualifier = parentRow && !tree.isResume(span) ? getQualifier(span, parentRow.span) : undefined;
    rows.push({ span, depth, hasChildren: tree.children(span).some(isVisible), qualifier });
    return !collapsed.has(span.id);
  });
  const arrows = rows.flatMap(({ span }, to) =>
    (span.links ?? []).flatMap((id) => {
      const linkedSpan = tree.get(id);
      const from = getRowIndex(linkedSpan);
      return from === undefined || from === to ? [] : [{ from, to, time: linkedSpan!.end }];
    }),
  );
  return { rows, getRowIndex, arrows };
}
