import { curveBumpX, curveBumpY, line } from 'd3-shape';
import type { Box, Direction, EdgeRoute, Point } from './arrange-boxes.ts';

export interface EdgePath {
  path: string;
  /** The arrowhead, as a closed path. */
  head: string;
  middle: Point;
}

const ARROWHEAD_LENGTH = 7;
const CORNER_RADIUS = 9;

/** Returns a curve that is perpendicular to both boxes. It is computed left to right, and transposed for `TB`. */
export function routeEdge(source: Box, target: Box, edgeRoute: EdgeRoute, direction: Direction): EdgePath {
  const { waypoints, isBidirectional } = edgeRoute;
  const transpose = ({ x, y }: Point): Point => (direction === 'LR' ? { x, y } : { x: y, y: x });
  const transposeBox = (box: Box): Box =>
    direction === 'LR' ? box : { ...transpose(box), width: box.height, height: box.width };
  if (source === target) return routeSelfLoop(source);
  const [from, to] = [transposeBox(source), transposeBox(target)];
  const sign = to.x + to.width / 2 >= from.x + from.width / 2 ? 1 : -1;
  const points = waypoints.map(transpose);
  // A backward edge is offset from the box's center, which the forward edge uses.
  const getAnchorY = (box: Box, neighbor: Point | undefined): number => {
    const middle = box.y + box.height / 2;
    // The two edges of a bidirectional pair are parallel.
    if (isBidirectional && neighbor)
      return Math.max(box.y + CORNER_RADIUS, Math.min(box.y + box.height - CORNER_RADIUS, neighbor.y));
    return sign > 0 ? middle : middle + ((neighbor?.y ?? middle) < middle ? -14 : 14);
  };
  const start = { x: sign > 0 ? from.x + from.width : from.x, y: getAnchorY(from, points[0]) };
  const tip = { x: sign > 0 ? to.x : to.x + to.width, y: getAnchorY(to, points.at(-1)) };
  const end = { x: tip.x - sign * ARROWHEAD_LENGTH, y: tip.y };

  // The line is straight through its label and through each rank of boxes, which are the points at odd indexes.
  const controlPoints = points.flatMap((point, index) => {
    const straightLength = index % 2 === 1 ? Math.min(from.width, to.width) : (waypoints[index]!.straightLength ?? 0);
    return [-sign, sign].map((side) => ({ ...point, x: point.x + (side * straightLength) / 2 }));
  });
  const drawLine = line<Point>(({ x }) => x).y(({ y }) => y);
  const corners = [
    tip,
    { x: end.x, y: end.y - ARROWHEAD_LENGTH * 0.6 },
    { x: end.x, y: end.y + ARROWHEAD_LENGTH * 0.6 },
  ];
  return {
    head: `${drawLine(corners.map(transpose))}Z`,
    path: drawLine.curve(direction === 'LR' ? curveBumpX : curveBumpY)(
      [start, ...controlPoints, { x: end.x - sign * 3, y: end.y }, end].map(transpose),
    )!,
    middle: transpose({ x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 }),
  };
}

function routeSelfLoop({ x, y, width }: Box): EdgePath {
  const [left, right] = [x + width - 84, x + width - 20];
  return {
    path: `M${right},${y}C${right},${y - 22} ${left},${y - 24} ${left},${y - ARROWHEAD_LENGTH}`,
    head: `M${left},${y}l-4,-${ARROWHEAD_LENGTH}h8Z`,
    middle: { x: (left + right) / 2, y: y - 19 },
  };
}
