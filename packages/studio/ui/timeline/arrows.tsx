import { useRef, type ReactNode } from 'react';
import type { Point } from '../graph/arrange-boxes.ts';
import { useSize } from '../shell/use-size.ts';
import { ROW_HEIGHT, type Rows } from './rows.ts';
import type { Scale } from './scale.ts';

const MIN_TURN_WIDTH = 8;
const MAX_ARROWS = 300;
/**
 * If more arrows than this end outside the viewport, they would cover the bars, so only the selected span's are drawn.
 */
const MAX_OUTGOING_ARROWS = 8;

interface Props {
  rows: Rows;
  scale: Scale;
  /** The index range of the visible rows. */
  first: number;
  last: number;
  selected: number | undefined;
}

/** Draws each span link that has a visible end, from the sender's bar to the start of the receiver's. */
export function Arrows({ rows: { rows, arrows }, scale, first, last, selected }: Props): ReactNode {
  const plotArea = useRef<HTMLDivElement>(null);
  const width = useSize(plotArea)?.width ?? 0;
  const isVisible = (index: number): boolean => index >= first && index <= last;
  const outgoing = arrows.filter(({ from, to }) => isVisible(from) && !isVisible(to));
  const visibleArrows = [
    ...arrows.filter(({ to }) => isVisible(to)),
    ...outgoing.filter(({ from }) => outgoing.length <= MAX_OUTGOING_ARROWS || from === selected),
  ];
  const toX = (time: number): number => Math.max(-0.2, Math.min(1.2, scale.toPosition(time))) * width;
  const toY = (index: number): number => (Math.max(first - 2, Math.min(last + 2, index)) - first + 0.5) * ROW_HEIGHT;
  return (
    <div
      className="track arrows"
      style={{ top: first * ROW_HEIGHT, height: (last - first + 1) * ROW_HEIGHT }}
      aria-hidden
    >
      <div ref={plotArea} className="plot-area">
        <svg>
          {visibleArrows.slice(0, MAX_ARROWS).map(({ from, to, time }, index) => {
            const target = { x: toX(rows[to]!.span.start), y: toY(to) };
            const { line, head } = getArrowPaths(
              { x: Math.max(toX(time) - 1.5, toX(rows[from]!.span.start) + 1.5), y: toY(from) },
              target,
            );
            return (
              <g key={index} className="arrow" data-selected={from === selected || to === selected || undefined}>
                <path d={line} />
                <path className="head" d={head} />
              </g>
            );
          })}
        </svg>
      </div>
    </div>
  );
}

/**
 * Returns SVG paths that go vertically from one bar and turn into the start of another, or end on top of it if there is
 * no space to turn.
 */
function getArrowPaths(from: Point, to: Point): { line: string; head: string } {
  const sign = to.y > from.y ? 1 : -1;
  const start = `M${from.x},${from.y + sign * 5}`;
  if (to.x - from.x >= MIN_TURN_WIDTH) {
    return {
      line: `${start}V${to.y - sign * 5}q0,${sign * 5} 5,${sign * 5}H${to.x - 5}`,
      head: `M${to.x - 1},${to.y}l-5,-3v6Z`,
    };
  }
  const [x, bendY] = [to.x + 1.5, to.y - sign * 17];
  return {
    line: `${start}V${bendY - sign * 4}C${from.x},${bendY} ${x},${bendY} ${x},${to.y - sign * 10}`,
    head: `M${x},${to.y - sign * 6}l-3,${-sign * 5}h6Z`,
  };
}
