import { findRunningLeaves } from './open-spans.ts';
import { findWaits, getOutcome, isRunInternal, type Run } from './runs.ts';
import { getLatestScores } from './scores.ts';
import { isLinkedItem, isOpen, isRun, isStep, type SpanTree } from './tree.ts';
import type { CurrentStep, RunSummary, Score, Span } from './types.ts';
import { addUsages, sumUsage, UNKNOWN_USAGE } from './usage.ts';

/** What belongs to a run and is not among its spans. */
export interface RunAttachments {
  scores: readonly Score[];
  /** The `forEach` items that have their own traces. */
  linkedItems: readonly RunSummary[];
}

export function summarizeRun(traceId: string, run: Run, tree: SpanTree, attachments: RunAttachments): RunSummary {
  const { segments, topSpans, spans } = run;
  const [first, last] = [segments[0], segments.at(-1)];
  const start = topSpans[0]!.start;
  const end = [...topSpans, ...segments].reduce((latest, span) => Math.max(latest, span.end), start);
  const waited = findWaits(run).reduce((sum, wait) => sum + wait.end - wait.start, 0);
  // Steps that started after the last run span ended belong to a resume that has not ended.
  const hasLaterSteps = !last || topSpans.some((top) => isRunInternal(top) && top.start > last.end);
  const outcome = hasLaterSteps ? 'unfinished' : getOutcome(last);
  const namesake = first && (findWrappedRun(first, tree) ?? first);
  const candidates = [...segments, ...spans];
  const usages = [sumUsage(spans, last, tree), ...attachments.linkedItems];
  const isWhole = outcome !== 'unfinished' && !lacksSegment(run) && !lacksItems(spans, attachments.linkedItems);
  return {
    id: first ? `${traceId}-${first.id}` : traceId,
    traceId,
    name: namesake ? getRunName(namesake) : (topSpans[0]!.workflow ?? 'Unfinished run'),
    role: namesake?.role ?? 'workflow',
    outcome,
    start,
    end,
    duration: end - start - waited,
    waited,
    spans: spans.length,
    error: outcome === 'failed' ? last!.error : undefined,
    preview: first && (isRun(first) ? first : candidates.find((span) => span.preview))?.preview,
    // A run inside a linked item has the batch's run id, and that id must resolve to the batch.
    runId: first && !tree.closest(first, isStep) ? first.runId : undefined,
    session: first && isRun(first) ? first.session : findSession(candidates),
    service: candidates.find((span) => span.service)?.service,
    currentStep: outcome === 'unfinished' ? findCurrentStep(spans, tree) : undefined,
    scores: getLatestScores(attachments.scores),
    itemIndex: first?.itemIndex,
    batch: segments.findLast((segment) => segment.batch)?.batch,
    ...addUsages(isWhole ? usages : [...usages, UNKNOWN_USAGE]),
  };
}

/** An agent without a session has the run id as its conversation id, also on spans that lack the run id itself. */
function findSession(spans: readonly Span[]): string | undefined {
  const runIds = new Set(spans.map((span) => span.runId));
  return spans.find(({ session }) => session && !runIds.has(session))?.session;
}

const getRunName = (span: Span): string => (isRun(span) || isStep(span) ? span.subject : span.name);

/** Returns the run span of a linked item that is a workflow or an agent. */
export function findWrappedRun(span: Span, tree: SpanTree): Span | undefined {
  const isRunnable = span.executorType === 'workflow' || span.executorType === 'agent';
  return isLinkedItem(span) && isRunnable ? tree.children(span).find(isRun) : undefined;
}

/** True if the run's first span is missing, or if a process was killed and may not have exported all its spans. */
function lacksSegment({ segments, topSpans }: Run): boolean {
  const hasOrphans = topSpans.some((top) => isRunInternal(top) && !isLinkedItem(top) && top.parent !== undefined);
  return segments[0]?.resumed === true || segments.some(isOpen) || hasOrphans;
}

function lacksItems(spans: readonly Span[], linkedItems: readonly RunSummary[]): boolean {
  const expectedCount = spans.reduce((sum, span) => sum + (span.outcome || span.error ? 0 : (span.itemCount ?? 0)), 0);
  if (expectedCount === 0) return false;
  const nestedCount = spans.filter((span) => span.itemIndex !== undefined && !isLinkedItem(span)).length;
  return nestedCount + linkedItems.length < expectedCount;
}

function findCurrentStep(spans: readonly Span[], tree: SpanTree): CurrentStep | undefined {
  const step = findRunningLeaves(spans, tree)
    .map((leaf) => tree.closest(leaf, (span) => isStep(span) || span.role === 'tool'))
    .find(Boolean);
  return step && { spanId: step.id, name: step.subject, start: step.start };
}
