import { DeliveryStatus } from '@spanloom/semconv';
import type { Edge } from '../../src/graph/types.ts';
import { formatCount } from '../../src/format.ts';

/** The style of each delivery status. An edge with several statuses uses the first match. */
export const EDGE_STYLES = [
  { status: DeliveryStatus.exception, tone: 'exception', label: 'Exception' },
  { status: DeliveryStatus.buffered, tone: 'buffered', label: 'Waiting at a join' },
  { status: DeliveryStatus.delivered, tone: 'delivered', label: 'Delivered' },
  { status: DeliveryStatus.typeMismatch, tone: 'type', label: 'Type mismatch' },
  { status: DeliveryStatus.conditionFalse, tone: 'condition', label: 'Condition false' },
  { status: DeliveryStatus.conditionFalse, tone: 'condition', label: 'Not chosen' },
  { status: DeliveryStatus.targetMismatch, tone: 'target', label: 'Sent elsewhere' },
  { status: 'none', tone: 'none', label: 'No message' },
] as const;

type EdgeStyle = (typeof EDGE_STYLES)[number];

/** A false condition and a choice of another target have the same status. */
export const getStatusStyle = (status: string | undefined, isUnselected = false): EdgeStyle | undefined =>
  EDGE_STYLES.filter((style) => style.status === status).at(isUnselected ? -1 : 0);

const getUsedStyles = ({ statuses, unselected }: Edge): EdgeStyle[] =>
  EDGE_STYLES.filter((style) => statuses[style.status] && style === getStatusStyle(style.status, unselected));

export const getEdgeStyle = (edge: Edge): EdgeStyle => getUsedStyles(edge)[0] ?? getStatusStyle('none')!;

const MAX_LABEL_LENGTH = 22;

export function getEdgeLabel(edge: Edge): string {
  const fallback = edge.condition === '' ? 'if' : edge.optional ? 'optional' : '';
  const name = edge.otherwise ? 'otherwise' : edge.condition || edge.selector || fallback;
  const deliveredCount = edge.statuses[DeliveryStatus.delivered] ?? 0;
  const truncated = name.length > MAX_LABEL_LENGTH ? `${name.slice(0, MAX_LABEL_LENGTH - 1)}…` : name;
  return `${truncated}${deliveredCount > 1 ? ` ×${formatCount(deliveredCount)}` : ''}`.trim();
}

export function describeEdge(edge: Edge): string {
  const counts = getUsedStyles(edge).map(({ status, label }) => `${label} ×${edge.statuses[status]}`);
  return `${edge.source} to ${edge.target}${edge.condition ? ` (${edge.condition})` : ''}: ${counts.join(', ') || 'No message'}`;
}
