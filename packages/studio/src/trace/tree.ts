import type { Span, SpanState } from './types.ts';

export const isRun = (span: Span): boolean => span.role === 'workflow' || span.role === 'agent';

export const isStep = (span: Span): boolean =>
  span.role === 'executor' || span.role === 'node' || span.role === 'subgraph';

export const isMessageSpan = (span: Span): boolean => span.role === 'send' || span.role === 'edge';

/** True for the root span of a `forEach` item that has its own trace. */
export const isLinkedItem = (span: Span): boolean => (span.itemId ?? span.batch) !== undefined;

const SPAN_STATES: readonly SpanState[] = [
  'completed',
  'failed',
  'paused',
  'no_output',
  'cancelled',
  'running',
  'interrupted',
];

export function getSpanState(span: Span): SpanState {
  return SPAN_STATES.find((state) => state === span.outcome) ?? (span.error ? 'failed' : 'completed');
}

/** True if `span` stands in for a span that has not ended. */
export const isOpen = (span: Span): boolean => span.outcome === 'running' || span.outcome === 'interrupted';

export const compareByStart = (a: Span, b: Span): number => a.start - b.start || b.end - a.end;

interface TreeNode {
  readonly span: Span;
  parent: TreeNode | undefined;
  children: Span[] | undefined;
  isVisited: boolean;
}

const NO_CHILDREN: readonly Span[] = [];

/** Spans indexed by parent. No method is recursive, so a trace may have any depth. */
export class SpanTree {
  /** All spans in pre-order, with siblings sorted by start time. */
  readonly spans: Span[] = [];
  readonly roots: Span[] = [];
  readonly #nodes = new Map<string | undefined, TreeNode>();

  constructor(spans: readonly Span[]) {
    // Ids break ties, so that the order in which spans arrived has no effect.
    for (const span of spans.toSorted((a, b) => compareByStart(a, b) || (a.id < b.id ? -1 : 1)))
      this.#nodes.set(span.id, { span, parent: undefined, children: undefined, isVisited: false });
    for (const node of this.#nodes.values()) {
      node.parent = this.#nodes.get(node.span.parent);
      if (node.parent) (node.parent.children ??= []).push(node.span);
    }
    for (const node of this.#nodes.values()) if (!node.parent) this.#addRoot(node);
    // A span that is unreachable from the roots is in or below a parent cycle. The earliest such span becomes a root.
    for (const node of this.#nodes.values()) if (!node.isVisited) this.#addRoot(node);
  }

  #addRoot(root: TreeNode): void {
    const hasCycle = root.parent !== undefined;
    root.parent = undefined;
    this.roots.push(root.span);
    this.walk([root.span], (span) => {
      const node = this.#nodes.get(span.id)!;
      node.isVisited = true;
      if (hasCycle) node.children = node.children?.filter(({ id }) => !this.#nodes.get(id)!.isVisited);
      this.spans.push(span);
    });
  }

  get(id: string | undefined): Span | undefined {
    return this.#nodes.get(id)?.span;
  }

  parent(span: Span): Span | undefined {
    return this.#nodes.get(span.id)?.parent?.span;
  }

  children(span: Span): readonly Span[] {
    return this.#nodes.get(span.id)?.children ?? NO_CHILDREN;
  }

  /** Returns the span or its nearest ancestor that satisfies `predicate`. */
  closest(from: Span | undefined, predicate: (span: Span) => boolean): Span | undefined {
    let span = from;
    while (span && !predicate(span)) span = this.parent(span);
    return span;
  }

  /**
   * Visits `from` and its descendants in pre-order. If `visit` returns `false`, that span's descendants are skipped.
   */
  walk(from: readonly Span[], visit: (span: Span) => boolean | void): void {
    const pending = from.toReversed();
    for (let span = pending.pop(); span; span = pending.pop()) {
      if (visit(span) === false) continue;
      const children = this.children(span);
      for (let index = children.length - 1; index >= 0; index--) pending.push(children[index]!);
    }
  }

  /** Returns `from` and its descendants in pre-order. */
  collect(from: readonly Span[]): Span[] {
    const spans: Span[] = [];
    this.walk(from, (span) => void spans.push(span));
    return spans;
  }

  /** True for the span of a resumed run, which is a child of that run's first span. */
  isResume(span: Span): boolean {
    const first = isRun(span) && span.runId !== undefined ? this.parent(span) : undefined;
    return first !== undefined && first.runId === span.runId && (span.resumed ?? first.subject === span.subject);
  }
}
