import { findRuns, getOutcome, type Run } from '../trace/runs.ts';
import { findWrappedRun } from '../trace/summary.ts';
import { getSpanState, isLinkedItem, isRun, type SpanTree } from '../trace/tree.ts';
import type { RunOutcome, Span } from '../trace/types.ts';
import { readDefinition, type Definition } from './definition.ts';
import { buildEdges } from './edges.ts';
import { findMainSpan, getWallTime } from './executions.ts';
import { quote } from './phrases.ts';
import { createScope, type Scope } from './scope.ts';
import { explainSkippedSteps } from './skip-reasons.ts';
import type { Graph, Step, StepKind, StepState } from './types.ts';

/** Steps nested deeper than this appear only in the timeline. */
const MAX_NESTING_DEPTH = 16;

/** Returns the definition of the workflow that emitted `span`. */
export type DefinitionLookup = (span: Span) => Definition | undefined;

interface GraphContext {
  tree: SpanTree;
  findDefinition: DefinitionLookup;
  /** The outcome of the outermost run. */
  runOutcome: RunOutcome;
  /** The id of the step that contains the graph that is being built, and the graph's nesting depth. */
  container: string | undefined;
  depth: number;
}

export function buildRunGraph(tree: SpanTree, outcome: RunOutcome, findDefinition: DefinitionLookup): Graph {
  const context: GraphContext = { tree, findDefinition, runOutcome: outcome, container: undefined, depth: 0 };
  const run = findRuns(tree)[0];
  const { scope, orphan } = run ? createRunScope(tree, run) : { scope: createScope(tree, []), orphan: undefined };
  return buildGraph(context, scope, outcome, orphan?.workflow ? findDefinition(orphan) : undefined);
}

/** Returns the scope of a run's outermost graph and, if the run has no span of its own, one of its steps. */
function createRunScope(tree: SpanTree, { segments, topSpans }: Run): { scope: Scope; orphan?: Span | undefined } {
  const ownSpans = segments.map((segment) => findWrappedRun(segment, tree) ?? segment);
  const runSpans = ownSpans.filter((span) => isRun(span) && !tree.isResume(span));
  if (segments.some(isLinkedItem) && runSpans.length === 0) return { scope: createScope(tree, segments) };
  // Spans with a missing parent may come from any depth. The workflow id identifies those of the outermost workflow.
  const orphans = topSpans.filter((top) => !runSpans.includes(top) && !isLinkedItem(top));
  const workflow = runSpans[0]?.workflow ?? orphans[0]?.workflow;
  const ownOrphans = orphans.filter((top) => !workflow || top.workflow === workflow);
  const scope = createScope(tree, [...ownOrphans, ...runSpans.flatMap((span) => tree.children(span))], runSpans);
  return { scope, orphan: runSpans.length === 0 ? ownOrphans.find((span) => span.role === 'executor') : undefined };
}

function buildGraph(context: GraphContext, scope: Scope, outcome: RunOutcome, fallback?: Definition): Graph {
  const { tree, runOutcome, container } = context;
  // The span of `store.cancel` has no definition of its own.
  const run = scope.runs.findLast((span) => span.signature) ?? scope.runs.findLast((span) => span.workflow);
  const definition = (run && context.findDefinition(run)) ?? fallback;
  const edges = buildEdges(tree, scope, definition?.edges, outcome === 'completed' || outcome === 'no_output');
  const ids = new Set([
    ...(definition?.executors.keys() ?? []),
    ...scope.steps.keys(),
    ...edges.map((edge) => edge.target),
  ]);

  const steps = [...ids].map((id): Step => {
    const spans = scope.steps.get(id) ?? [];
    const mainSpan = findMainSpan(tree, spans);
    const definedExecutor = definition?.executors.get(id);
    const nestedContext = { ...context, container: id, depth: context.depth + 1 };
    const nested = buildNestedGraph(nestedContext, spans, definedExecutor?.workflow);
    const finishedCount = spans.filter((span) => span.outcome !== 'paused' && span.outcome !== 'interrupted').length;
    return {
      id,
      kind: getStepKind(spans[0], definedExecutor?.type, nested?.scope),
      state: mainSpan ? getStepState(mainSpan, runOutcome) : outcome === 'unfinished' ? 'pending' : 'skipped',
      spanIds: spans.map((span) => span.id),
      mainSpanId: mainSpan?.id,
      runningSince: mainSpan?.outcome === 'running' ? mainSpan.start : undefined,
      count: Math.max(finishedCount, countItems(spans), Math.min(spans.length, 1)),
      failures: spans.filter((span) => span.error).length,
      duration: getWallTime(spans),
      maxDuration: spans.reduce((max, span) => Math.max(max, span.end - span.start), 0),
      graph: nested?.graph,
    };
  });
  const graph: Graph = { source: definition ? 'definition' : 'observed', steps, edges };
  explainSkippedSteps(graph, { outcome, runOutcome, container, start: definition?.start, scope });
  return graph;
}

const countItems = (spans: readonly Span[]): number => new Set(spans.flatMap((span) => span.itemIndex ?? [])).size;

type NestedGraph = { graph: Graph; scope: Scope } | undefined;

function buildNestedGraph(context: GraphContext, spans: Span[], rawDefinition: unknown): NestedGraph {
  const { tree, depth, container, runOutcome } = context;
  if (depth > MAX_NESTING_DEPTH) return undefined;
  const definition = readDefinition(rawDefinition);
  const runSpans = spans.filter(isRun);
  const children = spans.flatMap((span) => tree.children(span)).filter((child) => child.role !== 'send');
  if (children.length === 0 && !definition) return undefined;
  const scope = createScope(tree, children, runSpans);
  const mainSpan = findMainSpan(tree, scope.runs.length > 0 ? scope.runs : spans);
  const outcome = mainSpan ? getOutcome(mainSpan) : 'completed';
  const graph = buildGraph(context, scope, outcome === 'paused' ? toPausedOutcome(runOutcome) : outcome, definition);
  if (!mainSpan) markSkipped(graph, `It is inside ${quote(container!)}, which did not run.`);
  // A step that only calls a model has no nested graph.
  return graph.steps.some((step) => step.kind !== 'model') ? { graph, scope } : undefined;
}

function markSkipped(graph: Graph, reason: string): void {
  for (const step of graph.steps) {
    step.state = 'skipped';
    step.why = reason;
    if (step.graph) markSkipped(step.graph, reason);
  }
}

/** Cancelling a paused run cancels whatever was waiting in it. */
const toPausedOutcome = (runOutcome: RunOutcome): 'cancelled' | 'paused' =>
  runOutcome === 'cancelled' ? runOutcome : 'paused';

function getStepState(mainSpan: Span, runOutcome: RunOutcome): StepState {
  const state = getSpanState(mainSpan);
  return state === 'paused' ? toPausedOutcome(runOutcome) : state === 'no_output' ? 'completed' : state;
}

function getStepKind(span: Span | undefined, definedType: string | undefined, nested: Scope | undefined): StepKind {
  const role = span?.role;
  if (role === 'tool' || role === 'model' || role === 'agent' || role === 'workflow' || role === 'subgraph')
    return role;
  const type = span?.executorType ?? definedType ?? '';
  if (type === 'forEach') return type;
  if (type === 'agent' || type.endsWith('AgentExecutor')) return 'agent';
  if (type === 'workflow' || type.endsWith('WorkflowExecutor')) return 'workflow';
  return nested?.runs[0]?.role === 'agent' ? 'agent' : 'function';
}
