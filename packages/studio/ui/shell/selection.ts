import { useMemo } from 'react';
import { useSearchParams } from 'wouter';
import type { Graph, Step } from '../../src/graph/types.ts';
import type { SpanTree } from '../../src/trace/tree.ts';

export const VIEWS = ['both', 'graph', 'timeline'] as const;
export type View = (typeof VIEWS)[number];

/** The ids of a step's ancestors and of the step itself, outermost first. */
export type StepPath = readonly string[];

export const SORT_ORDERS = ['order', 'slowest', 'failed'] as const;
export type SortOrder = (typeof SORT_ORDERS)[number];

/** The point of the graph that is at the center of its pane, and the scale. */
export type Camera = readonly [x: number, y: number, zoom: number];

/** All that the user has chosen on a run's page. */
export interface Selection {
  view: View;
  step: StepPath;
  span: string | undefined;
  /** The graph's expanded steps, by `toPathKey`. */
  open: readonly string[];
  camera: Camera | undefined;
  /** The ids of the timeline's collapsed spans, and of the span to which it is zoomed. */
  folded: readonly string[];
  zoom: string | undefined;
  showsEverySpan: boolean;
  sort: SortOrder;
}

/** `step` and `span` are one choice, so a change of either clears the other. */
export type SetSelection = (change: Partial<Selection>) => void;

function parseSelection(parameters: URLSearchParams): Selection {
  const [x = Number.NaN, y = Number.NaN, zoom = 0] = parameters.get('camera')?.split('_').map(Number) ?? [];
  return {
    view: VIEWS.find((view) => view === parameters.get('view')) ?? 'both',
    step: parameters.getAll('step'),
    span: parameters.get('span') ?? undefined,
    open: parameters.getAll('open'),
    camera: Number.isFinite(x + y + zoom) && zoom > 0 ? [x, y, zoom] : undefined,
    folded: parameters.getAll('fold'),
    zoom: parameters.get('zoom') ?? undefined,
    showsEverySpan: parameters.has('all'),
    sort: SORT_ORDERS.find((order) => order === parameters.get('sort')) ?? 'order',
  };
}

function toParameters({
  view,
  step,
  span,
  open,
  camera,
  folded,
  zoom,
  showsEverySpan,
  sort,
}: Selection): URLSearchParams {
  const values = {
    view: view === 'both' ? undefined : view,
    step,
    span,
    open,
    camera: camera?.map((number) => Number(number.toFixed(3))).join('_'),
    fold: folded,
    zoom,
    all: showsEverySpan ? '1' : undefined,
    sort: sort === 'order' ? undefined : sort,
  };
  return new URLSearchParams(
    Object.entries(values).flatMap(([name, value]) => [value ?? []].flat().map((each) => [name, each])),
  );
}

/** The selection is stored in the URL, so that a shared link restores it. */
export function useSelection(): [Selection, SetSelection] {
  const [parameters, setParameters] = useSearchParams();
  function select(change: Partial<Selection>): void {
    const cleared = 'step' in change || 'span' in change ? { step: [], span: undefined } : {};
    // An earlier call in the same event may have changed the URL since the last render.
    const current = parseSelection(new URLSearchParams(location.search));
    setParameters(toParameters({ ...current, ...cleared, ...change }), { replace: true });
  }
  return [parseSelection(parameters), select];
}

/** Returns a set whose identity changes only when `items` do. */
export function useStableSet(items: readonly string[]): ReadonlySet<string> {
  const json = JSON.stringify([...new Set(items)].sort());
  return useMemo(() => new Set(JSON.parse(json) as string[]), [json]);
}

export const toggleItem = (items: ReadonlySet<string>, item: string): string[] => [
  ...items.symmetricDifference(new Set([item])),
];

export const toPathKey = (path: StepPath): string => JSON.stringify(path);

export function findStep(graph: Graph | undefined, [id, ...rest]: StepPath): Step | undefined {
  const step = graph?.steps.find((candidate) => candidate.id === id);
  return rest.length > 0 ? findStep(step?.graph, rest) : step;
}

/** Returns the path of the innermost step that contains the span `id`. */
export function findStepPath(graph: Graph, tree: SpanTree, id: string | undefined): StepPath {
  const ancestorIds = new Set<string>();
  for (let span = tree.get(id); span; span = tree.parent(span)) ancestorIds.add(span.id);
  const path: string[] = [];
  for (let currentGraph: Graph | undefined = graph; currentGraph;) {
    const step: Step | undefined = currentGraph.steps.find((candidate) =>
      candidate.spanIds.some((spanId) => ancestorIds.has(spanId)),
    );
    if (step) path.push(step.id);
    currentGraph = step?.graph;
  }
  return path;
}
