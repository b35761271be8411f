import { DeliveryStatus } from '@spanloom/semconv';
import type { SpanTree } from '../trace/tree.ts';
import { getEdgeKind, type DefinedEdge } from './definition.ts';
import { explainDrop, type Decision } from './drop-causes.ts';
import type { Scope } from './scope.ts';
import { findTransitions, toEdgeKey } from './transitions.ts';
import type { Edge } from './types.ts';

const { delivered, buffered, conditionFalse, typeMismatch, targetMismatch, exception } = DeliveryStatus;

const KNOWN_STATUSES: ReadonlySet<string> = new Set(Object.values(DeliveryStatus));

const MAX_CAUSES = 4;

function incrementStatus(edge: Edge, status: string, amount = 1): void {
  edge.statuses[status] = (edge.statuses[status] ?? 0) + amount;
}

/**
 * Returns a graph's edges with their delivery status counts. Without `definedEdges`, they are derived from spans.
 * `isComplete` means that every step that received a message has a span.
 */
export function buildEdges(
  tree: SpanTree,
  scope: Scope,
  definedEdges: readonly DefinedEdge[] | undefined,
  isComplete: boolean,
): Edge[] {
  const { receivers, transitions } = findTransitions(tree, scope);
  const decisions = scope.edges.flatMap(({ routing = {}, links, parent, start, error }): Decision[] => {
    // The `message.send` span is the last link or the parent. If it was omitted, the link points to the sender.
    const messageSpan = tree.get(links?.at(-1) ?? parent);
    const source =
      routing.source ??
      (messageSpan?.role === 'send' && !routing.group ? tree.parent(messageSpan)?.subject : undefined);
    const deliveredTo = routing.deliveredTo ?? (messageSpan && receivers.get(messageSpan.id));
    const { status = '' } = routing;
    const hasAllReceivers = isComplete || routing.deliveredTo !== undefined;
    if (!KNOWN_STATUSES.has(status)) return [];
    return [{ ...routing, status, source, deliveredTo, hasAllReceivers, time: start, error }];
  });

  const edges = (definedEdges ?? []).map((edge): Edge => ({ ...edge, statuses: {}, causes: [] }));
  const knownKeys = new Set(edges.map(toEdgeKey));
  const addObservedEdge = (source: string, target: string, kind: Edge['kind'], group?: string): void => {
    if (!knownKeys.has(toEdgeKey({ source, target })))
      edges.push({ source, target, kind, group, statuses: {}, causes: [] });
    knownKeys.add(toEdgeKey({ source, target }));
  };
  for (const decision of definedEdges ? [] : decisions) {
    const { source, target, type, group, status, deliveredTo = [], skipped = [] } = decision;
    if (!source || !scope.steps.has(source)) continue;
    const kind = getEdgeKind(type);
    // For a join, `skipped` lists sources. The target of a mismatched message is not a target of the group.
    const targets = [...(status === delivered ? deliveredTo : []), ...(kind === 'join' ? [] : skipped)];
    if (target && status !== targetMismatch) targets.push(target);
    for (const edgeTarget of targets) addObservedEdge(source, edgeTarget, kind, group);
  }
  for (const { source, target } of transitions.values()) addObservedEdge(source, target, 'single');

  applyDecisions(edges, resolveBufferedStatuses(decisions), definedEdges !== undefined);

  // Vendor destinations omit the spans of delivered edges, and strategies emit no edge spans.
  const countedKeys = new Set(edges.filter((edge) => edge.statuses[delivered]).map(toEdgeKey));
  for (const edge of edges) {
    const key = toEdgeKey(edge);
    const messageCount = transitions.get(key)?.messageIds.size;
    if (!messageCount || countedKeys.has(key)) continue;
    delete edge.statuses[buffered];
    incrementStatus(edge, delivered, messageCount);
    countedKeys.add(key);
  }
  return edges;
}

/** Gives each message that a join buffered the status with which that join next fired. */
function resolveBufferedStatuses(decisions: Decision[]): Decision[] {
  const bufferedByJoin = new Map<string | undefined, Decision[]>();
  const ordered = decisions.toSorted(
    (a, b) => a.time - b.time || Number(b.status === buffered) - Number(a.status === buffered),
  );
  for (const decision of ordered.filter(({ type }) => getEdgeKind(type) === 'join')) {
    const { status, rejected } = decision;
    const joinId = decision.group ?? decision.target;
    if (status === buffered) bufferedByJoin.getOrInsert(joinId, []).push(decision);
    else if (status === delivered || status === exception || rejected) {
      for (const earlier of bufferedByJoin.get(joinId) ?? []) earlier.status = status;
      bufferedByJoin.delete(joinId);
    }
  }
  return ordered;
}

function applyDecisions(edges: Edge[], decisions: Decision[], isDefined: boolean): void {
  const edgesBySource = Map.groupBy(edges, (edge): string | undefined => edge.source);
  for (const decision of decisions) {
    const { source, target, type, group, deliveredTo } = decision;
    const groupEdges = (edgesBySource.get(source) ?? []).filter((edge) => {
      if (edge.group && group) return edge.group === group;
      // In Agent Framework for .NET and Go, edge groups have no ids.
      return edge.kind === getEdgeKind(type) && (edge.kind === 'fanOut' || (target ?? edge.target) === edge.target);
    });
    const reachedTargets = deliveredTo && new Set(deliveredTo);
    const statuses = groupEdges.map((edge) =>
      groupEdges.length > 1 ? getEdgeStatus(edge, decision, reachedTargets) : decision.status,
    );
    const chosen = groupEdges.filter((_, index) => statuses[index] === delivered || statuses[index] === typeMismatch);
    for (const [index, edge] of groupEdges.entries()) {
      const status = statuses[index];
      if (!status) continue;
      incrementStatus(edge, status);
      edge.error ??= decision.error;
      if (status === delivered || status === buffered || edge.causes.length === MAX_CAUSES) continue;
      const { cause, isUnselected } = explainDrop({ edge, status, decision, chosen, isDefined });
      if (!edge.causes.includes(cause)) edge.causes.push(cause);
      if (isUnselected) edge.unselected = true;
    }
  }
}

/** Derives one edge's status from its group's status for a message. Returns `undefined` if it cannot be determined. */
function getEdgeStatus(
  edge: Edge,
  { status, target, rejected, skipped, hasAllReceivers }: Decision,
  reachedTargets: Set<string> | undefined,
): string | undefined {
  if (target) return target === edge.target || status === exception ? status : targetMismatch;
  if (rejected?.includes(edge.target)) return typeMismatch;
  if (status === typeMismatch && rejected) return conditionFalse;
  if (status !== delivered || reachedTargets?.has(edge.target)) return status;
  const isSelective = edge.kind === 'switch' || edge.selector !== undefined;
  // A switch has one receiver. A selector's other receivers may be missing only because their spans have not ended.
  if (reachedTargets && (skipped || edge.kind === 'switch' || (isSelective && hasAllReceivers))) return conditionFalse;
  return isSelective || reachedTargets ? undefined : delivered;
}
