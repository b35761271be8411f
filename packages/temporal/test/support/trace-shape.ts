import type { ReceivedSpan } from '@spanloom/collector';

/** Each worker emits one build span per workflow, independently of the runs. */
const isBuild = ({ name }: ReceivedSpan) => name === 'workflow.build';

/** Formats a trace as a tree without ids or times: each span's name, kind, status, attributes, events and links. */
export function formatTraceShape(received: readonly ReceivedSpan[]): string {
  const spans = received.filter((span) => !isBuild(span));
  const byId = new Map(spans.map((span) => [span.spanId, span]));
  const children = Map.groupBy(spans, ({ parentSpanId }) => byId.get(parentSpanId ?? ''));
  const formatAttributes = (attributes: object) =>
    JSON.stringify(Object.entries(attributes).sort(([a], [b]) => a.localeCompare(b)));

  function getSpanPath(span: ReceivedSpan | undefined): string {
    if (!span) return '';
    return `${getSpanPath(byId.get(span.parentSpanId ?? ''))}/${span.name}@${JSON.stringify(span.attributes['spanloom.step'])}`;
  }

  function formatSpan(span: ReceivedSpan, indent: string): string {
    const events = span.events.map(({ name, attributes }) => name + formatAttributes(attributes));
    const links = span.links.map(({ spanId }) => getSpanPath(byId.get(spanId)));
    const line = [span.name, span.kind, span.status.code, formatAttributes(span.attributes), ...events, ...links].join(
      ' ',
    );
    const subtrees = (children.get(span) ?? []).map((child) => formatSpan(child, `${indent}  `));
    return [indent + line, ...subtrees.sort()].join('\n');
  }

  return (children.get(undefined) ?? [])
    .map((root) => formatSpan(root, ''))
    .sort()
    .join('\n');
}

/** Lists the spans that were exported twice, or whose parent was not exported. */
export function findTraceFaults(spans: readonly ReceivedSpan[]): string[] {
  const ids = Map.groupBy(spans, ({ spanId }) => spanId);
  return spans.flatMap(({ name, spanId, parentSpanId }) => [
    ...(ids.get(spanId)!.length > 1 ? [`${name} was exported twice`] : []),
    ...(parentSpanId && !ids.has(parentSpanId) ? [`${name} has no parent`] : []),
  ]);
}

/** Omits the siblings of a failed executor, because their progress before the cancellation depends on timing. */
export function omitSiblingsOfFailures(spans: readonly ReceivedSpan[]): ReceivedSpan[] {
  const byId = new Map(spans.map((span) => [span.spanId, span]));
  const isExecutor = ({ name }: ReceivedSpan) => name.startsWith('executor.process');
  const getStepKey = ({ parentSpanId, attributes }: ReceivedSpan) =>
    JSON.stringify([parentSpanId, attributes['spanloom.step']]);
  const hasFailed = (span: ReceivedSpan | undefined) => span?.status.code === 'error';
  const fatalSpans = spans.filter(
    (span) => isExecutor(span) && hasFailed(span) && hasFailed(byId.get(span.parentSpanId!)),
  );
  const failedSpanByStep = new Map(fatalSpans.map((span) => [getStepKey(span), span]));

  function isSiblingOfFailure(span: ReceivedSpan | undefined): boolean {
    if (!span) return false;
    const failedSpan = isExecutor(span) ? failedSpanByStep.get(getStepKey(span)) : undefined;
    return (failedSpan !== undefined && failedSpan !== span) || isSiblingOfFailure(byId.get(span.parentSpanId ?? ''));
  }
  return spans.filter((span) => !isSiblingOfFailure(span));
}
