import { type SpanTree, compareByStart, isStep } from '../trace/tree.ts';
import type { Span } from '../trace/types.ts';
import type { Scope } from './scope.ts';
import type { Edge } from './types.ts';

export const toEdgeKey = (edge: Pick<Edge, 'source' | 'target'>): string => JSON.stringify([edge.source, edge.target]);

interface Transition {
  source: string;
  target: string;
  messageIds: Set<string>;
}

interface TransitionIndex {
  /** The ids of the steps that received each message, by the id of its `message.send` span. */
  receivers: Map<string, string[]>;
  /** By `toEdgeKey`. */
  transitions: Map<string, Transition>;
}

/** Finds the transitions between steps: from span links for executors, and from start order for other spans. */
export function findTransitions(tree: SpanTree, scope: Scope): TransitionIndex {
  const receivers = new Map<string, string[]>();
  const transitions = new Map<string, Transition>();
  const addTransition = (from: Span, to: Span, messageId: string): void => {
    const transition: Transition = { source: from.subject, target: to.subject, messageIds: new Set() };
    transitions.getOrInsert(toEdgeKey(transition), transition).messageIds.add(messageId);
  };

  const stepSpans = new Set([...scope.steps.values()].flat());
  for (const span of stepSpans) {
    for (const link of span.role === 'executor' ? (span.links ?? []) : []) {
      const sender = tree.closest(tree.get(link), isStep);
      receivers.getOrInsert(link, []).push(span.subject);
      if (sender && stepSpans.has(sender)) addTransition(sender, span, link);
    }
  }
  const unlinked = [...stepSpans].filter((span) => span.role !== 'executor').sort(compareByStart);
  for (const [parent, siblings] of Map.groupBy(unlinked, (span) => tree.parent(span))) {
    // There are no transitions between the calls that one step makes.
    if (parent?.role === 'node' || parent?.role === 'executor') continue;
    let previousBatch: Span[] = [];
    let batch: Span[] = [];
    for (const span of siblings) {
      const last = batch.at(-1);
      // A strategy runs one node at a time. Other spans that overlap ran concurrently.
      if (last && (isStep(span) || span.start >= last.end)) [previousBatch, batch] = [batch, []];
      batch.push(span);
      const predecessors = previousBatch.length > 1 && batch.length > 1 ? previousBatch.slice(-1) : previousBatch;
      for (const predecessor of predecessors) addTransition(predecessor, span, span.id);
    }
  }
  return { receivers, transitions };
}
