import { type SpanTree, compareByStart, isRun, isStep } from '../trace/tree.ts';
import type { Span } from '../trace/types.ts';

/** The spans from which one graph is built. */
export interface Scope {
  /** The run spans that this graph represents. */
  runs: Span[];
  /** The spans of each step, by step id. */
  steps: Map<string, Span[]>;
  edges: Span[];
  /** The number of `message.send` spans of each step that has any. */
  sendCounts: Map<string, number>;
}

const isCall = (span: Span): boolean => span.role === 'tool' || span.role === 'model';

/**
 * Finds the outermost steps, calls and runs at or below `roots`. If they are all runs of one workflow or agent, returns
 * the scope inside it.
 */
export function createScope(tree: SpanTree, roots: readonly Span[], runSpans: Span[] = []): Scope {
  const stepSpans: Span[] = [];
  const edges: Span[] = [];
  const runs = [...runSpans];
  const [run] = runSpans;
  tree.walk(roots, (span) => {
    if (span.role === 'edge') edges.push(span);
    if (run && tree.isResume(span)) return void runs.push(span);
    if (!isStep(span) && !isRun(span) && !isCall(span)) return true;
    stepSpans.push(span);
    return false;
  });
  if (
    !run &&
    stepSpans.length > 0 &&
    stepSpans.every((stepSpan) => isRun(stepSpan) && stepSpan.subject === stepSpans[0]!.subject)
  ) {
    const children = stepSpans.flatMap((runSpan) => tree.children(runSpan));
    return createScope(tree, children, stepSpans);
  }

  const steps = Map.groupBy(stepSpans.sort(compareByStart), (stepSpan) => stepSpan.subject);
  const sendCounts = new Map<string, number>();
  for (const stepSpan of stepSpans) {
    for (const send of tree.children(stepSpan).filter((child) => child.role === 'send')) {
      sendCounts.set(stepSpan.subject, (sendCounts.get(stepSpan.subject) ?? 0) + 1);
      // In Agent Framework for .NET and Go, an edge span is a child of the `message.send` span.
      for (const child of tree.children(send)) if (child.role === 'edge') edges.push(child);
    }
  }
  return { runs: runs.sort(compareByStart), steps, edges: edges.sort(compareByStart), sendCounts };
}
