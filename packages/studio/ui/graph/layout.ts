import type { Edge, Graph, Step } from '../../src/graph/types.ts';
import { formatCount } from '../../src/format.ts';
import { toPathKey, type StepPath } from '../shell/selection.ts';
import type { Size } from '../shell/use-size.ts';
import { arrangeBoxes, type Box, type Direction, type Point } from './arrange-boxes.ts';
import { getEdgeLabel } from './edge-styles.ts';
import { routeEdge, type EdgePath } from './route-edge.ts';

export interface PositionedStep {
  path: StepPath;
  step: Step;
  open: boolean;
  box: Box;
}

export interface PositionedEdge extends EdgePath {
  /** The path of the step whose nested graph contains the edge. */
  parentPath: StepPath;
  edge: Edge;
}

export interface Positions {
  steps: PositionedStep[];
  edges: PositionedEdge[];
}

export interface Layout extends Size {
  /** Appends all steps and edges, including nested ones, to `positions`. `origin` is the top left corner. */
  collectPositions(origin: Point, positions: Positions): Positions;
}

const HEADER_HEIGHT = 50;
const PADDING = 16;
const MAX_NAME_WIDTH = 196;

/** Returns the failures that a step's state does not show: of some of its executions, or of the items of a `forEach`. */
export function countPartialFailures({ count, failures, state, kind, graph }: Step): number {
  if (count > 1 && failures > 0) return failures;
  const items = kind === 'forEach' && state !== 'failed' ? (graph?.steps ?? []) : [];
  return items.reduce((sum, item) => sum + item.failures, 0);
}

function getCollapsedSize(step: Step): Size {
  const failureCount = countPartialFailures(step);
  const failureLabel = failureCount > 0 ? ` ${formatCount(failureCount)} failed` : '';
  const countLabel = (step.count > 1 ? `×${formatCount(step.count)}` : '') + failureLabel;
  const hasLongNote = step.count > 1 || ['running', 'unknown', 'interrupted'].includes(step.state);
  const noteWidth = (hasLongNote ? 98 : 70) + countLabel.length * 6.8;
  const textWidth = Math.max(Math.min(step.id.length * 7.4, MAX_NAME_WIDTH), noteWidth);
  return { width: Math.ceil(62 + textWidth + (step.graph ? 24 : 0)), height: HEADER_HEIGHT };
}

/** Computes the layout bottom-up, because the size of an expanded step depends on its nested graph. */
export function computeLayout(
  graph: Graph,
  openKeys: ReadonlySet<string>,
  direction: Direction,
  parentPath: StepPath = [],
): Layout {
  const paths = graph.steps.map((step) => [...parentPath, step.id]);
  const nestedLayouts = graph.steps.map((step, index) => {
    if (!step.graph || !openKeys.has(toPathKey(paths[index]!))) return undefined;
    return computeLayout(step.graph, openKeys, direction, paths[index]);
  });
  const sizes = graph.steps.map((step, index) => {
    const [nested, collapsed] = [nestedLayouts[index], getCollapsedSize(step)];
    if (!nested) return collapsed;
    const width = Math.max(collapsed.width, nested.width + 2 * PADDING);
    return { width, height: HEADER_HEIGHT + nested.height + 2 * PADDING };
  });
  const indexes = new Map(graph.steps.map((step, index) => [step.id, index]));
  const boxEdges = graph.edges.map((edge) => {
    const { length } = getEdgeLabel(edge);
    const label = length > 0 ? { width: length * 6.2 + 8, height: 20 } : undefined;
    return { from: indexes.get(edge.source)!, to: indexes.get(edge.target)!, label };
  });
  const { width, height, boxes, routes } = arrangeBoxes(sizes, boxEdges, direction);
  // A self-loop is drawn above its step.
  const topMargin = boxEdges.some(({ from, to }) => from === to) ? 20 : 0;

  return {
    width,
    height: height + topMargin,
    collectPositions(origin, { steps, edges }) {
      const translate = <Shape extends Point>(shape: Shape): Shape => ({
        ...shape,
        x: shape.x + origin.x,
        y: shape.y + origin.y + topMargin,
      });
      const positioned = boxes.map(translate);
      // Reading order, which is also the tab order.
      const getMainAxisOffset = (index: number): number => positioned[index]![direction === 'LR' ? 'x' : 'y'];
      for (const index of [...positioned.keys()].sort((a, b) => getMainAxisOffset(a) - getMainAxisOffset(b))) {
        const [box, nested] = [positioned[index]!, nestedLayouts[index]];
        steps.push({ path: paths[index]!, step: graph.steps[index]!, open: nested !== undefined, box });
        if (!nested) continue;
        const nestedOrigin = { x: box.x + (box.width - nested.width) / 2, y: box.y + HEADER_HEIGHT + PADDING };
        nested.collectPositions(nestedOrigin, { steps, edges });
      }
      boxEdges.forEach(({ from, to }, index) => {
        const { waypoints, label, isBidirectional } = routes[index]!;
        const route = { waypoints: waypoints.map(translate), isBidirectional };
        const path = routeEdge(positioned[from]!, positioned[to]!, route, direction);
        edges.push({ ...path, middle: label ? translate(label) : path.middle, parentPath, edge: graph.edges[index]! });
      });
      return { steps, edges };
    },
  };
}
