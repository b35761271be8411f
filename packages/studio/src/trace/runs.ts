import { Operation } from '@spanloom/semconv';
import { type SpanTree, compareByStart, getSpanState, isLinkedItem, isMessageSpan, isRun, isStep } from './tree.ts';
import type { Interval, RunOutcome, Span } from './types.ts';

/** One entry in the list of runs. */
export interface Run {
  /** The run's first span and its resumes. Empty until the run span has ended or is reported as running. */
  segments: Span[];
  /** The roots of the run's subtrees: its run spans and orphaned steps. */
  topSpans: Span[];
  /** All spans that are shown with the run, including outer ones such as its session span. */
  spans: Span[];
}

/** True for spans that occur only inside a run. */
export const isRunInternal = (span: Span): boolean => isStep(span) || isMessageSpan(span) || span.role === 'strategy';

/** True for successful build and session spans, which are not listed without a run. */
const isSetupSpan = (span: Span): boolean => (span.role === 'build' || span.role === 'session') && !span.error;

/** Splits a trace into its outermost runs. A trace without a run span, such as a single model call, is one run. */
export function findRuns(tree: SpanTree): Run[] {
  // Each attempt of a linked item is a trace of its own, and `tree` has them all.
  const attempts = tree.roots.filter(isLinkedItem);
  if (attempts.length > 0) return [{ segments: attempts, topSpans: tree.roots, spans: tree.spans }];

  // Steps whose run span has not arrived, because it is still open or its process was killed.
  const orphans = new Set(tree.roots.filter((root) => root.parent !== undefined && isRunInternal(root)));
  const [firstOrphan] = orphans;
  const missingParentIds = new Set([...orphans].map((span) => span.parent));
  const runSpans: Span[] = [];
  const outerSpans: Span[] = [];
  tree.walk(tree.roots, (span) => {
    if (orphans.has(span)) return false;
    if (!isRun(span)) return void outerSpans.push(span);
    // Children are exported before their parents, so a nested run can arrive before the step that contains it.
    const isOrphan = firstOrphan && span.parent !== undefined && !tree.parent(span) && span.start >= firstOrphan.start;
    if (isOrphan && !missingParentIds.has(span.parent)) orphans.add(span);
    else runSpans.push(span);
    return false;
  });
  if (runSpans.length + orphans.size === 0) {
    return outerSpans.every(isSetupSpan)
      ? []
      : [{ segments: tree.roots.slice(0, 1), topSpans: tree.roots, spans: tree.spans }];
  }

  const groups = [...Map.groupBy(runSpans.sort(compareByStart), (runSpan) => runSpan.runId ?? runSpan.id).values()];
  // Orphaned steps belong to the run that recovered them, or to an earlier one that is running or being resumed.
  const owner =
    firstOrphan &&
    groups.findLast(([runSpan]) => missingParentIds.has(runSpan!.parent) || mayContain(runSpan!, firstOrphan));
  const runs = groups.map((group) => collectRun(tree, group, group === owner ? [...orphans] : []));
  if (firstOrphan && !owner) runs.push(collectRun(tree, [], [...orphans]));
  runs.sort((a, b) => compareByStart(a.topSpans[0]!, b.topSpans[0]!));
  assignOuterSpans(tree, runs, outerSpans);
  return runs;
}

function mayContain(runSpan: Span, step: Span): boolean {
  if (runSpan.outcome === 'running') return runSpan.start <= step.start;
  // In a session, a step after a failed invocation more likely belongs to the next invocation.
  const isResumable =
    runSpan.outcome === 'paused' || (runSpan.name !== Operation.workflowInvoke && getOutcome(runSpan) !== 'completed');
  const isSameWorkflow = (step.workflow ?? runSpan.workflow) === runSpan.workflow;
  return isResumable && isSameWorkflow && runSpan.runId !== undefined && runSpan.end <= step.start;
}

function collectRun(tree: SpanTree, runSpans: Span[], orphans: Span[]): Run {
  const topSpans = [...runSpans, ...orphans].sort(compareByStart);
  const segments = [...runSpans];
  for (const segment of segments) segments.push(...tree.children(segment).filter((child) => tree.isResume(child)));
  return { segments: segments.sort(compareByStart), topSpans, spans: tree.collect(topSpans) };
}

/** Adds each run's ancestors to it. Any other outer span is added to the last run that started before it. */
function assignOuterSpans(tree: SpanTree, runs: Run[], outerSpans: Span[]): void {
  const ancestors = new Set<Span>();
  for (const run of runs) {
    const runAncestors = new Set<Span>();
    for (const top of run.topSpans) {
      for (let span = tree.parent(top); span && !runAncestors.has(span); span = tree.parent(span))
        runAncestors.add(span);
    }
    for (const span of runAncestors) {
      run.spans.push(span);
      ancestors.add(span);
    }
  }
  let index = 0;
  for (const span of outerSpans.filter((outer) => !ancestors.has(outer)).sort(compareByStart)) {
    while ((runs[index + 1]?.topSpans[0]?.start ?? Infinity) <= span.start) index++;
    runs[index]!.spans.push(span);
  }
}

/** Returns the outcome of a run whose last segment is `span`. */
export function getOutcome(span: Span): RunOutcome {
  const state = getSpanState(span);
  return state === 'running' || state === 'interrupted' ? 'unfinished' : state;
}

/** Returns the intervals in which no process was executing the run: from its last activity to each resume. */
export function findWaits({ segments, topSpans }: Pick<Run, 'segments' | 'topSpans'>): Interval[] {
  const last = segments.at(-1);
  if ((last?.runId ?? last?.itemId) === undefined) return [];
  const resumes = new Set(segments);
  // The span of a resume in progress may not have arrived. Its first step then ends the wait.
  const nextStep = last!.outcome === 'running' ? undefined : topSpans.find((span) => span.start > last!.end);
  if (nextStep) resumes.add(nextStep);
  const waits: Interval[] = [];
  let activeUntil: number | undefined;
  for (const span of [...resumes.union(new Set(topSpans))].sort(compareByStart)) {
    if (activeUntil !== undefined && span.start > activeUntil && resumes.has(span))
      waits.push({ start: activeUntil, end: span.start });
    activeUntil = Math.max(activeUntil ?? 0, span.end);
  }
  return waits;
}
