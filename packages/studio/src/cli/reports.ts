// The JSON that `runs`, `show` and the MCP tools return. Unlike the page's API, it is a public format.
import { getItemPath } from '../graph/executions.ts';
import type { Graph, RunView, StepKind, StepState } from '../graph/types.ts';
import { CONTENT_KEYS } from '../trace/conventions.ts';
import { findFailures } from '../trace/failures.ts';
import { formatItemName } from '../trace/item-name.ts';
import { readMessages } from '../trace/messages.ts';
import { findRuns } from '../trace/runs.ts';
import { isStep, SpanTree } from '../trace/tree.ts';
import type { ListedRun, RunOutcome, Score, Span, SpanDetail, Value } from '../trace/types.ts';
import { isHidden, isRecord, parseContent, readFirst } from '../trace/values.ts';

const MAX_HANDLED_ERRORS = 20;

export interface RunEntry {
  /** Identifies the run even if its trace has several. */
  id: string;
  runId: string | null;
  traceId: string;
  name: string;
  outcome: RunOutcome;
  startedAt: string;
  duration: number;
  /** Null if unknown. */
  inputTokens: number | null;
  outputTokens: number | null;
  tokensPartial: boolean;
  cost?: number;
  costPartial?: boolean;
  session?: string;
  itemIndex?: number;
  preview?: string;
  errorType?: string;
  currentStep?: { id: string; startedAt: string; elapsed: number };
  scores?: Record<string, Score['value']>;
  matches?: { location: string; text: string }[];
}

export interface StepEntry {
  id: string;
  status: StepState;
  /** Why the step did not run. */
  reason?: string;
  kind: StepKind;
  count: number;
  failures?: number;
  duration?: number;
  /** If it ran more than once. */
  slowest?: { itemIndex?: number; duration: number };
  steps: StepEntry[];
}

export interface ErrorEntry {
  type: string;
  message?: string;
  /** The steps and calls from the run to the failed span. An item is written as `id[index]`. */
  path: string[];
}

export interface RunDetail extends RunEntry {
  waited: number;
  /** Why there is no output. */
  why?: string;
  input?: Value;
  output?: Value;
  error?: ErrorEntry;
  handledErrorCount: number;
  handledErrors: ErrorEntry[];
  scoreComments?: { name: string; value: Score['value']; comment: string }[];
  linkedTraceIds: string[];
  steps: StepEntry[];
}

const roundToMicroseconds = (milliseconds: number): number => Math.round(milliseconds * 1000) / 1000;

export function toRunEntry(run: ListedRun): RunEntry {
  const { id, traceId, name, outcome, currentStep, tokensPartial = false } = run;
  // A whole trace without a model call used no tokens.
  const noTokens = tokensPartial ? null : 0;
  return {
    id,
    runId: run.runId ?? null,
    traceId,
    name,
    outcome,
    startedAt: new Date(run.start).toISOString(),
    duration: roundToMicroseconds(run.duration),
    inputTokens: run.inputTokens ?? noTokens,
    outputTokens: run.outputTokens ?? noTokens,
    tokensPartial,
    cost: run.cost,
    costPartial: run.costPartial,
    session: run.session,
    itemIndex: run.itemIndex,
    preview: run.preview,
    errorType: run.error,
    currentStep: currentStep && {
      id: currentStep.name,
      startedAt: new Date(currentStep.start).toISOString(),
      elapsed: Math.round(Math.max(Date.now(), run.end) - currentStep.start),
    },
    scores: run.scores,
    matches: run.matches?.map(({ location, before, text, after }) => ({ location, text: before + text + after })),
  };
}

export function toRunDetail(run: RunView, getDetail: (span: Span) => SpanDetail | undefined): RunDetail {
  const { summary, linkedItems } = run;
  const tree = new SpanTree(run.spans);
  const segments = findRuns(tree)[0]?.segments ?? [];
  const [first, last] = [segments[0], segments.at(-1)];
  const { fatal, handled } = findFailures(tree, segments);
  const toErrorEntry = (span: Span): ErrorEntry => ({
    type: span.error ?? 'Error',
    message: span.errorMessage,
    path: getPath(tree, span),
  });
  const comments = run.scores.flatMap(({ name, value, comment }) => (comment ? [{ name, value, comment }] : []));
  return {
    ...toRunEntry(summary),
    waited: roundToMicroseconds(summary.waited),
    why: last?.why,
    input: first && readContent(getDetail(first), 'Input'),
    output: last && readContent(getDetail(last), 'Output'),
    error: summary.outcome === 'failed' && fatal[0] ? toErrorEntry(fatal[0]) : undefined,
    handledErrorCount: handled.length,
    handledErrors: handled.slice(0, MAX_HANDLED_ERRORS).map(toErrorEntry),
    scoreComments: comments.length > 0 ? comments : undefined,
    linkedTraceIds: [...(summary.batch ? [summary.batch] : []), ...linkedItems].map(({ traceId }) => traceId),
    steps: toStepEntries(run.graph, tree),
  };
}

function readContent(detail: SpanDetail | undefined, title: 'Input' | 'Output'): Value | undefined {
  if (!detail) return undefined;
  const message = readMessages(detail).findLast(({ isReply }) => isReply === (title === 'Output'));
  const content = readFirst(detail.attributes, CONTENT_KEYS[title], parseContent);
  if (!message) return isHidden(content) ? undefined : content;
  const [part, ...otherParts] = message.parts;
  return otherParts.length === 0 && isRecord(part) && part['type'] === 'text'
    ? (part['content'] as Value)
    : message.parts;
}

function getPath(tree: SpanTree, span: Span): string[] {
  const path: string[] = [];
  for (let each: Span | undefined = span; each; each = tree.parent(each)) {
    if (each.role === 'edge') path.unshift(each.routing?.group ?? each.name);
    else if (isStep(each) || each.role === 'tool' || each.role === 'model')
      path.unshift(formatItemName(each.subject, each.itemIndex));
  }
  return path;
}

function toStepEntries(graph: Graph | undefined, tree: SpanTree): StepEntry[] {
  return (graph?.steps ?? []).map(({ id, state, why, kind, count, failures, spanIds, ...step }) => {
    const isSlowest = (span: Span): boolean => span.end - span.start === step.maxDuration;
    const slowest = count > 1 ? spanIds.map((spanId) => tree.get(spanId)!).find(isSlowest) : undefined;
    return {
      id,
      status: state,
      reason: why,
      kind,
      count,
      failures: failures || undefined,
      duration: count > 0 ? roundToMicroseconds(step.duration) : undefined,
      slowest: slowest && {
        itemIndex: getItemPath(tree, slowest).at(-1),
        duration: roundToMicroseconds(step.maxDuration),
      },
      steps: toStepEntries(step.graph, tree),
    };
  });
}
