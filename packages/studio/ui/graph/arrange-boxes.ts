import { Graph as DagreGraph, layout } from '@dagrejs/dagre';
import type { Size } from '../shell/use-size.ts';

export type Direction = 'LR' | 'TB';

export interface Point {
  x: number;
  y: number;
}

/** `straightLength` is the length of the straight segment centered on the point. */
export type Waypoint = Point & { straightLength?: number };

export type Box = Point & Size;

/** An edge between two boxes, which are identified by index. */
export interface BoxEdge {
  from: number;
  to: number;
  label: Size | undefined;
}

export interface EdgeRoute {
  /** The intermediate points. */
  waypoints: Waypoint[];
  label?: Point;
  isBidirectional?: boolean;
}

export interface Arrangement extends Size {
  boxes: Box[];
  routes: EdgeRoute[];
}

/** The limit on boxes plus edges. Dagre takes seconds on much larger graphs. */
const MAX_DAGRE_ELEMENTS = 400;
/** The width in px of a label's rounded ends, under which the line may already curve. */
const LABEL_OVERHANG = 12;

export function arrangeBoxes(sizes: Size[], edges: BoxEdge[], direction: Direction): Arrangement {
  if (sizes.length + edges.length > MAX_DAGRE_ELEMENTS || edges.length === 0) return arrangeInGrid(sizes, edges);
  const graph = new DagreGraph({ multigraph: true });
  graph.setGraph({ rankdir: direction, nodesep: 28, edgesep: 12, ranksep: 56 });
  sizes.forEach((size, index) => graph.setNode(`n${index}`, { ...size }));
  edges.forEach(({ from, to, label }, index) => {
    if (from !== to) graph.setEdge(`n${from}`, `n${to}`, { ...label, labelpos: 'c' }, `e${index}`);
  });
  layout(graph);
  const { width, height } = graph.graph() as Size;
  // Dagre places the first of several branches last, so its layout is mirrored.
  const mirrorPoint = ({ x, y }: Point): Point => (direction === 'LR' ? { x, y: height - y } : { x: width - x, y });
  const centers = sizes.map((size, index) => ({ ...mirrorPoint(graph.node(`n${index}`) as Point), ...size }));
  // Boxes with the same column and height get the width of the widest.
  const columns = Map.groupBy(centers, ({ x, height }) => `${x} ${height}`);
  for (const column of direction === 'LR' ? columns.values() : []) {
    const widest = Math.max(...column.map((box) => box.width));
    for (const box of column) box.width = widest;
  }
  // If all boxes have the same height, none can obstruct an edge, so an unlabeled edge to the next rank is direct.
  const isUniformHeight = sizes.every((size) => size.height === sizes[0]!.height);
  return {
    width,
    height,
    boxes: centers.map(({ x, y, width, height }) => ({ x: x - width / 2, y: y - height / 2, width, height })),
    routes: edges.map(({ from, to, label }, index) => {
      if (from === to) return { waypoints: [] };
      const { points, x, y } = graph.edge(`n${from}`, `n${to}`, `e${index}`) as Point & { points: Point[] };
      const isBidirectional = edges.some((other) => other.from === to && other.to === from);
      const isDirect = isUniformHeight && !label && points.length === 3 && !isBidirectional;
      const length = label && (direction === 'LR' ? label.width - LABEL_OVERHANG : 0);
      const toWaypoint = (point: Point): Waypoint => ({
        ...mirrorPoint(point),
        straightLength: point.x === x ? length : 0,
      });
      const waypoints = points.slice(1, -1).map(toWaypoint);
      return { waypoints: isDirect ? [] : waypoints, label: label && mirrorPoint({ x, y }), isBidirectional };
    }),
  };
}

/** Arranges the boxes in rows, in definition order. */
function arrangeInGrid(sizes: Size[], edges: BoxEdge[]): Arrangement {
  const columns = sizes.length <= 3 ? 1 : Math.ceil(Math.sqrt(sizes.length / 2));
  const gap = edges.length > 0 ? 44 : 12;
  const boxes: Box[] = [];
  let [x, y, width, height] = [0, 0, 0, 0];
  sizes.forEach((size, index) => {
    if (index > 0 && index % columns === 0) [x, y] = [0, height + gap];
    boxes.push({ ...size, x, y });
    [width, height] = [Math.max(width, x + size.width), Math.max(height, y + size.height)];
    x += size.width + gap;
  });
  return { width, height, boxes, routes: edges.map(() => ({ waypoints: [] })) };
}
