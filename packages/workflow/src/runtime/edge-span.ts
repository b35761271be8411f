import { Attr, DeliveryStatus, Operation, SpanEvent, UNKNOWN_TARGET } from '@spanloom/semconv';
import type { AttributeValue, Span } from '@spanloom/sink';
import type { RoutingEntry } from '../routing/advance-superstep.ts';
import { getRoutingFacts } from '../routing/explain.ts';
import type { ExecutionContext } from './execution.ts';

const FACT_ATTRIBUTES = [
  ['deciderKind', Attr.edgeDeciderKind],
  ['deciderName', Attr.edgeDeciderName],
  ['deciderIndex', Attr.edgeDeciderIndex],
  ['selected', Attr.edgeSelected],
  ['rejected', Attr.edgeRejected],
] as const;

export function startEdgeSpan(context: ExecutionContext, { group, source, send, fired }: RoutingEntry): Span {
  const attributes: Record<string, AttributeValue | undefined> = {
    [Attr.workflowId]: context.workflowId,
    [Attr.edgeGroupType]: group.spec.type,
    [Attr.edgeGroupId]: group.id,
  };
  if (source !== undefined) attributes[Attr.messageSourceId] = source;
  if (send?.target !== undefined) attributes[Attr.messageTargetId] = send.target || UNKNOWN_TARGET;
  return context.run.telemetry!.start({
    operation: Operation.edgeGroupProcess,
    target: group.spec.type,
    parent: context.span?.ref,
    links: fired?.links ?? (send?.ref && [send.ref]),
    attributes,
  });
}

export function endEdgeSpan(span: Span, entry: RoutingEntry): void {
  const { group, decision, fired } = entry;
  const { status, deliveries, skipped } = decision;
  const toTargetId = ({ target }: { target: number }): string => group.targets[target]!;
  const attributes: Record<string, AttributeValue | undefined> = {
    [Attr.edgeDelivered]: status === DeliveryStatus.delivered,
    [Attr.edgeDeliveryStatus]: status,
  };
  if (deliveries.length === group.targets.length) attributes[Attr.edgeDeliveredTo] = group.targets;
  else if (deliveries.length > 0) attributes[Attr.edgeDeliveredTo] = deliveries.map(toTargetId);
  if (skipped.length > 0) attributes[Attr.edgeSkipped] = skipped.map(toTargetId);
  else if (fired?.skippedSources.length) attributes[Attr.edgeSkipped] = fired.skippedSources;
  if (skipped.length > 0 || status === DeliveryStatus.exception) {
    const facts = getRoutingFacts(entry);
    for (const [fact, key] of FACT_ATTRIBUTES) if (facts[fact] !== undefined) attributes[key] = facts[fact];
  }
  span.set({ attributes });

  for (const { target, issues } of skipped) {
    if (issues === undefined) continue;
    span.event(SpanEvent.typeMismatch, {
      level: 'warn',
      attributes: { [Attr.edgeGroupId]: group.id, [Attr.executorId]: group.targets[target] },
      content: { [Attr.errorMessage]: () => issues },
    });
  }
  span.end(status === DeliveryStatus.exception ? { error: decision.error } : undefined);
}
