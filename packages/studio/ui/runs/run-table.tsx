import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowUp } from 'lucide-react';
import { useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef } from 'react';
import type { CSSProperties, KeyboardEvent, ReactNode, RefObject } from 'react';
import { useLocation } from 'wouter';
import { pluralize } from '../../src/format.ts';
import type { RunList, SearchMatch } from '../../src/trace/types.ts';
import { moveCursor } from '../shell/use-keys.ts';
import { getColumns, getMinWidth, getRunHref, toGridTrack } from './columns.tsx';
import type { ListPosition, ScrollAnchor } from './list-position.ts';

const ROW_HEIGHT = 48;
/** A search result has a second line. */
const RESULT_ROW_HEIGHT = 68;

interface Props {
  list: RunList;
  grid: RefObject<HTMLDivElement | null>;
  position: Pick<ListPosition, 'anchor' | 'cursorId'>;
  onPositionChange: (change: Partial<ListPosition>) => void;
  onEndReached: () => void;
}

export function RunTable({ list, grid, position, onPositionChange, onEndReached }: Props): ReactNode {
  const { runs, newerCount } = list;
  const [, navigate] = useLocation();
  const scroller = useRef<HTMLDivElement>(null);
  const cursor = Math.max(
    0,
    runs.findIndex((run) => run.id === position.cursorId),
  );
  const rowHeight = runs[0]!.matches ? RESULT_ROW_HEIGHT : ROW_HEIGHT;
  const virtualizer = useVirtualizer({
    count: runs.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  useLayoutEffect(() => virtualizer.measure(), [virtualizer, rowHeight]);
  const items = virtualizer.getVirtualItems();
  const isAtEnd = items.at(-1)?.index === runs.length - 1;
  const notifyEndReached = useEffectEvent(onEndReached);
  useEffect(() => {
    if (isAtEnd) notifyEndReached();
  }, [isAtEnd, runs.length]);

  const restoreAnchor = useEffectEvent(() => {
    const index = runs.findIndex((run) => run.id === position.anchor?.runId);
    if (index >= 0) scroller.current!.scrollTop = index * rowHeight + position.anchor!.offset;
  });
  // A run that arrives late can be inserted above the visible rows.
  const previousRuns = useRef<RunList['runs']>(undefined);
  useLayoutEffect(() => {
    if (hasAnchorMoved(previousRuns.current, runs, position.anchor)) restoreAnchor();
    previousRuns.current = runs;
  });

  function onScroll(): void {
    const { scrollTop } = scroller.current!;
    const run = scrollTop > 0 ? runs[Math.floor(scrollTop / rowHeight)] : undefined;
    onPositionChange({
      anchor: run && { runId: run.id, offset: scrollTop % rowHeight },
      until: run && runs[0]!.start,
    });
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target instanceof HTMLButtonElement) return;
    if (event.key === 'Enter') return navigate(getRunHref(runs[cursor]!));
    const next = moveCursor(event.key, cursor, runs.length);
    if (next === undefined) return;
    event.preventDefault();
    onPositionChange({ cursorId: runs[next]!.id });
    virtualizer.scrollToIndex(next);
  }

  const columns = useMemo(() => getColumns(runs), [runs]);
  const gridTemplateColumns = columns.map(toGridTrack).join(' ');

  return (
    <div
      ref={grid}
      className="run-table"
      role="grid"
      aria-label="Runs"
      aria-rowcount={runs.length + 1}
      aria-activedescendant={`run-${cursor}`}
      style={{ '--min-width': `${getMinWidth(columns)}px` } as CSSProperties}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div role="row" className="run-row heading" style={{ gridTemplateColumns }}>
        {columns.map(({ title, className }) => (
          <span key={title} role="columnheader" className={className === 'numeric' ? className : undefined}>
            {title}
          </span>
        ))}
      </div>
      {newerCount > 0 && (
        <button className="button newer-runs" onClick={() => scroller.current!.scrollTo(0, 0)}>
          <ArrowUp /> {pluralize(newerCount, 'new run')}
        </button>
      )}
      <div ref={scroller} className="run-rows" tabIndex={-1} onScroll={onScroll}>
        <div role="rowgroup" style={{ height: virtualizer.getTotalSize() }}>
          {items.map(({ index, start }) => {
            const run = runs[index]!;
            return (
              <div
                key={run.id}
                id={`run-${index}`}
                role="row"
                aria-rowindex={index + 2}
                aria-selected={index === cursor}
                className="run-row"
                style={{ top: start, height: rowHeight, gridTemplateColumns }}
                onClickCapture={() => onPositionChange({ cursorId: run.id })}
              >
                {columns.map(({ title, className, render }) => (
                  <span key={title} role="gridcell" className={className}>
                    {render(run) ?? <span className="faint">–</span>}
                  </span>
                ))}
                {run.matches && <Matches matches={run.matches} />}
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}

function Matches({ matches }: { matches: SearchMatch[] }): ReactNode {
  return (
    <span role="gridcell" className="matches">
      {matches.map(({ location, before, text, after }, index) => (
        <span key={index}>
          <span className="text snippet">
            {before}
            <mark>{text}</mark>
            {after}
          </span>
          <span className="text muted">{location}</span>
        </span>
      ))}
    </span>
  );
}

function hasAnchorMoved(before: RunList['runs'] | undefined, after: RunList['runs'], anchor?: ScrollAnchor): boolean {
  const findAnchor = (runs: RunList['runs']): number => runs.findIndex((run) => run.id === anchor?.runId);
  return before !== after && (!before || findAnchor(before) !== findAnchor(after));
}
