import { Background, Position, ReactFlow, ReactFlowProvider, useReactFlow, type Viewport } from '@xyflow/react';
import { Minus, Plus, Scan } from 'lucide-react';
import { useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import type { Graph } from '../../src/graph/types.ts';
import { pluralize } from '../../src/format.ts';
import {
  toggleItem,
  toPathKey,
  useStableSet,
  type Selection,
  type SetSelection,
  type StepPath,
} from '../shell/selection.ts';
import { useSize, type Size } from '../shell/use-size.ts';
import type { Box } from './arrange-boxes.ts';
import { EDGE_STYLES, describeEdge, getEdgeStyle } from './edge-styles.ts';
import { EdgeLine, StepCard, type FlowEdge, type StepNode } from './flow-elements.tsx';
import { computeLayout, type PositionedEdge } from './layout.ts';
import {
  chooseLayout,
  getInitialViewport,
  getPreferredHeight,
  getViewportToReveal,
  toCamera,
  toViewport,
} from './viewport.ts';

const NODE_TYPES = { step: StepCard };
const EDGE_TYPES = { flow: EdgeLine };
// Edges have precomputed paths, but React Flow renders an edge only if both of its nodes have a handle.
const HANDLES: StepNode['handles'] = [
  { type: 'target', position: Position.Left, x: 0, y: 0 },
  { type: 'source', position: Position.Right, x: 0, y: 0 },
];
const CULLING_THRESHOLD = 150;
/** More edges than this at one step are illegible and slow to render. */
const MAX_EDGES_PER_STEP = 200;

interface Props {
  graph: Graph;
  /** The ancestors of its step are expanded. */
  selection: Selection;
  /** The step to highlight. If it is not visible, its nearest visible ancestor is highlighted. */
  highlightedPath: StepPath;
  select: SetSelection;
}

export function GraphView(props: Props): ReactNode {
  const pane = useRef<HTMLElement>(null);
  const size = useSize(pane);
  const [height, setHeight] = useState<number>();
  return (
    <section ref={pane} className="graph" aria-label="Graph" style={{ height }}>
      <ReactFlowProvider>{size && <Canvas {...props} size={size} onPreferredHeight={setHeight} />}</ReactFlowProvider>
    </section>
  );
}

interface CanvasProps extends Props {
  size: Size;
  onPreferredHeight: (height: number | undefined) => void;
}

function Canvas({ graph, selection, highlightedPath, select, size, onPreferredHeight }: CanvasProps): ReactNode {
  const flow = useReactFlow();
  const { step: selectedPath, camera } = selection;
  const ancestorKeys = selectedPath.slice(0, -1).map((_, index) => toPathKey(selectedPath.slice(0, index + 1)));
  const openKeys = useStableSet([...selection.open, ...ancestorKeys]);

  const horizontal = useMemo(() => computeLayout(graph, openKeys, 'LR'), [graph, openKeys]);
  const vertical = useMemo(() => computeLayout(graph, openKeys, 'TB'), [graph, openKeys]);
  const preferredHeight = getPreferredHeight(horizontal, size.width);
  useLayoutEffect(() => onPreferredHeight(preferredHeight), [onPreferredHeight, preferredHeight]);
  const layout = chooseLayout(horizontal, vertical, size);
  const { steps, edges } = useMemo(() => layout.collectPositions({ x: 0, y: 0 }, { steps: [], edges: [] }), [layout]);

  const { x, y, zoom } = camera ? toViewport(camera, size) : getInitialViewport(layout, steps[0]!.box, size);
  useEffect(() => void flow.setViewport({ x, y, zoom }), [flow, x, y, zoom]);

  function toggleStep(path: StepPath): void {
    const key = toPathKey(path);
    if (ancestorKeys.includes(key)) select({ step: path });
    select({ open: toggleItem(openKeys, key), camera: undefined });
  }

  const selectStep = (path: StepPath): void => select({ step: path, open: [...openKeys] });
  const saveCamera = (): void => select({ camera: toCamera(flow.getViewport(), size) });

  function revealBox(box: Box): void {
    const viewport = getViewportToReveal(box, flow.getViewport(), size);
    if (viewport) void flow.setViewport(viewport);
  }

  const highlighted = steps.findLast(({ path }) => path.every((id, index) => id === highlightedPath[index]));
  const highlightedKey = highlighted && toPathKey(highlighted.path);
  const lastHighlightedKey = useRef(highlightedKey);
  const revealHighlighted = useEffectEvent(() => {
    // Where the user has moved the graph, only a new selection moves it again.
    if (highlighted && (!camera || lastHighlightedKey.current !== highlightedKey)) revealBox(highlighted.box);
    lastHighlightedKey.current = highlightedKey;
  });
  useEffect(() => revealHighlighted(), [highlightedKey, x, y, zoom]);

  const nodes = steps.map((positioned): StepNode => {
    const { path, box } = positioned;
    const actions = {
      onSelect: () => selectStep(path),
      onToggle: () => toggleStep(path),
      onReveal: () => revealBox(box),
    };
    return {
      id: toPathKey(path),
      type: 'step',
      position: { x: box.x, y: box.y },
      width: box.width,
      height: box.height,
      zIndex: path.length * 2 - 1,
      measured: box,
      handles: HANDLES,
      data: { positioned, isHighlighted: positioned === highlighted, ...actions },
    };
  });
  const flowEdges = useMemo(() => limitEdgesPerStep(edges.toSorted(compareByPriority).map(toFlowEdge)), [edges]);
  const hasMoved = (viewport: Viewport): boolean => viewport.x !== x || viewport.y !== y || viewport.zoom !== zoom;
  const usedStyles = new Set(edges.map(({ edge }) => getEdgeStyle(edge)));
  const legend = Map.groupBy(
    EDGE_STYLES.filter((style) => usedStyles.has(style)),
    ({ tone }) => tone,
  );

  return (
    <>
      <ReactFlow
        nodes={nodes}
        edges={flowEdges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        defaultViewport={{ x, y, zoom }}
        minZoom={0.05}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        zoomOnDoubleClick={false}
        panActivationKeyCode={null}
        onlyRenderVisibleElements={steps.length > CULLING_THRESHOLD}
        onPaneClick={() => selectStep([])}
        onMoveEnd={(event, viewport) => event && hasMoved(viewport) && saveCamera()}
      >
        <Background gap={18} color="var(--dots)" size={1.2} />
      </ReactFlow>
      <ul className="legend" aria-label="Edge colours">
        {[...legend].map(([tone, styles]) => (
          <li key={tone} data-tone={tone}>
            {styles.map(({ label }) => label).join(' / ')}
          </li>
        ))}
        {graph.source === 'observed' && <li>No definition: only what ran is drawn</li>}
        {flowEdges.length < edges.length && <li>{pluralize(edges.length - flowEdges.length, 'edge')} not drawn</li>}
      </ul>
      <div className="zoom">
        <button className="icon-button" aria-label="Zoom out" onClick={() => void flow.zoomOut().then(saveCamera)}>
          <Minus />
        </button>
        <button className="icon-button" aria-label="Zoom in" onClick={() => void flow.zoomIn().then(saveCamera)}>
          <Plus />
        </button>
        <button className="icon-button" aria-label="Fit the graph" onClick={() => void flow.fitView().then(saveCamera)}>
          <Scan />
        </button>
      </div>
    </>
  );
}

/** Sorts the edge with the most significant status last, so that it is on top where edges share an arrowhead. */
const compareByPriority = (a: PositionedEdge, b: PositionedEdge): number =>
  EDGE_STYLES.indexOf(getEdgeStyle(b.edge)) - EDGE_STYLES.indexOf(getEdgeStyle(a.edge));

function limitEdgesPerStep(edges: FlowEdge[]): FlowEdge[] {
  const edgeCounts = new Map<string, number>();
  return edges.filter(({ source, target }) => {
    if ([source, target].some((id) => edgeCounts.get(id) === MAX_EDGES_PER_STEP)) return false;
    for (const id of new Set([source, target])) edgeCounts.set(id, (edgeCounts.get(id) ?? 0) + 1);
    return true;
  });
}

function toFlowEdge(positioned: PositionedEdge, index: number): FlowEdge {
  const { parentPath, edge } = positioned;
  const [source, target] = [toPathKey([...parentPath, edge.source]), toPathKey([...parentPath, edge.target])];
  return {
    id: String(index),
    type: 'flow',
    source,
    target,
    zIndex: parentPath.length * 2,
    ariaLabel: describeEdge(edge),
    data: { positioned },
  };
}
