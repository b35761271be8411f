import { formatItemName } from './item-name.ts';
import { getSpanState, isMessageSpan, isRun, type SpanTree } from './tree.ts';
import type { Span } from './types.ts';

/** The innermost failed spans of a run, by their effect on it. */
export interface Failures {
  /** The error that failed the run, followed by the errors of steps that failed at the same time. */
  fatal: Span[];
  /** The errors with which the run failed before it was resumed. */
  resumed: Span[];
  /** The errors that were caught, collected, retried or passed to a model. */
  handled: Span[];
}

const hasFailed = (span: Span): boolean => getSpanState(span) === 'failed';

/** `segments` are the run's first span and its resumes. */
export function findFailures(tree: SpanTree, segments: readonly Span[]): Failures {
  const failures: Failures = { fatal: [], resumed: [], handled: [] };
  const visited = new Set<Span>();
  const traceToOrigin = (from: Span, path: readonly string[]): Span => {
    let origin = from;
    for (let span: Span | undefined = from; span; span = findCause(tree, span, path)) visited.add((origin = span));
    return origin;
  };
  for (const segment of segments.filter(hasFailed)) {
    const origins = segment === segments.at(-1) ? failures.fatal : failures.resumed;
    origins.push(traceToOrigin(segment, segment.errorPath ?? []));
    // A workflow never catches the error of one of its own steps.
    const ownSteps = segment.role === 'workflow' ? tree.children(segment) : [];
    for (const step of ownSteps) {
      if (step.role === 'executor' && hasFailed(step) && !visited.has(step)) origins.push(traceToOrigin(step, []));
    }
  }
  for (const span of tree.spans) {
    const isAroundRun = (): boolean => tree.children(span).some((child) => segments.includes(child));
    if (!hasFailed(span) || visited.has(span) || segments.includes(span) || isAroundRun()) continue;
    failures.handled.push(traceToOrigin(span, []));
  }
  return failures;
}

/** Returns the child whose error `span` propagated. `path` is the engine's record of where the run's error occurred. */
function findCause(tree: SpanTree, span: Span, path: readonly string[]): Span | undefined {
  const children = tree.children(span).filter((child) => !tree.isResume(child));
  const failed = children.filter(hasFailed).sort((a, b) => a.end - b.end);
  const sameError = failed.filter((child) => child.error === span.error && child.errorMessage === span.errorMessage);
  const named = sameError.findLast((child) => path.includes(formatItemName(child.subject, child.itemIndex)));
  if (named) return named;
  // Other frameworks wrap an error at the run's span. A failure after which other work started was handled.
  const last = sameError.at(-1) ?? (isRun(span) || span.role === 'other' ? failed.at(-1) : undefined);
  return last && !children.some((child) => !isMessageSpan(child) && child.start > last.end) ? last : undefined;
}
