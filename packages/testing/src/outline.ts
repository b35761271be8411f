import { Attr, Operation } from '@spanloom/semconv';

/** The fields that {@link outline} reads. A `RecordedSpan` has them, as do most spans decoded from OTLP. */
export interface OutlinedSpan {
  readonly name: string;
  readonly spanId: string;
  readonly parentSpanId?: string | undefined;
  readonly links: readonly { readonly spanId: string }[];
  readonly attributes: Readonly<Record<string, unknown>>;
}

/**
 * Formats spans as an indented tree without ids or timestamps, for a snapshot test. Siblings keep their input order.
 * `[...]` contains a delivery status, outcome or error type, and `<-` precedes the sender or span name of each link.
 *
 * @param recorded An array of spans, or an object with `spans`, such as a `RecordingSink`.
 */
export function outline(recorded: readonly OutlinedSpan[] | { readonly spans: readonly OutlinedSpan[] }): string {
  const spans = 'spans' in recorded ? recorded.spans : recorded;
  const spansById = new Map(spans.map((span) => [span.spanId, span]));
  const childrenByParent = Map.groupBy(spans, ({ parentSpanId }) => spansById.get(parentSpanId ?? ''));

  function getLinkLabel({ spanId }: { readonly spanId: string }): string {
    const linked = spansById.get(spanId);
    return linked?.name === Operation.messageSend
      ? String(linked.attributes[Attr.messageSourceId])
      : (linked?.name ?? '?');
  }

  function formatSubtree(span: OutlinedSpan, indent: string): string[] {
    const labels = getStatusLabels(span);
    const status = labels.length > 0 ? ` [${labels.join(', ')}]` : '';
    const links = span.links.length > 0 ? ` <- ${span.links.map(getLinkLabel).join(', ')}` : '';
    const childLines = (childrenByParent.get(span) ?? []).flatMap((child) => formatSubtree(child, `${indent}  `));
    return [`${indent}${span.name}${status}${links}`, ...childLines];
  }

  return (childrenByParent.get(undefined) ?? []).flatMap((root) => formatSubtree(root, '')).join('\n');
}

/** Returns the span's statuses, except plain success and failure, followed by its error type. */
function getStatusLabels({ attributes }: OutlinedSpan): string[] {
  const omittedStatuses = ['completed', 'failed', 'success', 'error'];
  const statuses = [Attr.edgeDeliveryStatus, Attr.outcome, Attr.toolCallStatus].map((key) => attributes[key]);
  const labels = statuses.filter(
    (status) => typeof status === 'string' && !omittedStatuses.includes(status),
  ) as string[];
  const errorType = attributes[Attr.errorType];
  return typeof errorType === 'string' ? [...labels, `error: ${errorType}`] : labels;
}
