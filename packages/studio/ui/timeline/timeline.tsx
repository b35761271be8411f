import { useVirtualizer } from '@tanstack/react-virtual';
import { Pause, ZoomOut } from 'lucide-react';
import { useEffect, useMemo, useRef, type KeyboardEvent, type ReactNode } from 'react';
import type { SpanTree } from '../../src/trace/tree.ts';
import type { Span } from '../../src/trace/types.ts';
import { formatDuration, pluralize } from '../../src/format.ts';
import { toggleItem, useStableSet, type Selection, type SetSelection } from '../shell/selection.ts';
import { moveCursor } from '../shell/use-keys.ts';
import { Arrows } from './arrows.tsx';
import { findCriticalPath } from './critical-path.ts';
import { ROW_HEIGHT, isHiddenByDefault, buildRows } from './rows.ts';
import { findPauses, createScale, type Scale } from './scale.ts';
import { SpanRow, toPercent } from './span-row.tsx';

interface Props {
  tree: SpanTree;
  selection: Selection;
  selected: Span | undefined;
  select: SetSelection;
}

export function Timeline({ tree, selection, selected, select }: Props): ReactNode {
  const collapsed = useStableSet(selection.folded);
  const showAll = selection.showsEverySpan;
  const zoom = tree.get(selection.zoom);
  const revealed = selected && isHiddenByDefault(selected) ? selected : undefined;
  const critical = useMemo(() => findCriticalPath(tree), [tree]);
  const scale = useMemo(() => createScale(tree, findPauses(tree), zoom), [tree, zoom]);
  const rowModel = useMemo(() => buildRows(tree, collapsed, showAll, revealed), [tree, collapsed, showAll, revealed]);
  const { rows } = rowModel;
  const cursor = rowModel.getRowIndex(selected);

  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });
  useEffect(() => {
    if (cursor !== undefined) virtualizer.scrollToIndex(cursor);
  }, [virtualizer, cursor]);
  const items = virtualizer.getVirtualItems();

  const toggleCollapsed = ({ id }: Span): void => select({ folded: toggleItem(collapsed, id) });
  const toggleZoom = (span: Span): void => select({ zoom: zoom === span ? undefined : span.id });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && event.target instanceof HTMLButtonElement) return;
    const next = moveCursor(event.key, cursor ?? -1, rows.length);
    const row = rows[cursor ?? -1];
    if (next !== undefined) select({ span: rows[next]!.span.id });
    else if (!row) return;
    else if (event.key === 'Enter') toggleZoom(row.span);
    else if (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') return;
    else if (row.hasChildren && collapsed.has(row.span.id) === (event.key === 'ArrowRight')) toggleCollapsed(row.span);
    else if (event.key === 'ArrowLeft') select({ span: (tree.parent(row.span) ?? row.span).id });
    event.preventDefault();
  }

  return (
    <section className="timeline" aria-label="Timeline" onKeyDown={onKeyDown}>
      <div className="toolbar">
        <h2>Timeline</h2>
        <span className="muted">{pluralize(tree.spans.length, 'span')}</span>
        <span className="spacer" />
        {zoom && (
          <button className="button" onClick={() => select({ zoom: undefined })}>
            <ZoomOut /> Whole run
          </button>
        )}
        <span className="key" data-critical>
          Critical path
        </span>
        <span className="key">Off the path</span>
        {tree.spans.some(isHiddenByDefault) && (
          <label>
            <input
              type="checkbox"
              checked={showAll}
              onChange={({ target }) => select({ showsEverySpan: target.checked })}
            />{' '}
            Every span
          </label>
        )}
      </div>
      <div className="waterfall">
        <Ruler scale={scale} />
        <div
          ref={scroller}
          className="span-rows"
          role="tree"
          aria-label="Spans"
          aria-activedescendant={cursor === undefined ? undefined : `span-${cursor}`}
          tabIndex={0}
        >
          <div style={{ height: virtualizer.getTotalSize() }}>
            <Arrows
              rows={rowModel}
              scale={scale}
              first={items[0]?.index ?? 0}
              last={items.at(-1)?.index ?? 0}
              selected={cursor}
            />
            {items.map(({ index, start }) => {
              const row = rows[index]!;
              const { span } = row;
              return (
                <div
                  key={span.id}
                  id={`span-${index}`}
                  className="span-row"
                  role="treeitem"
                  aria-level={row.depth + 1}
                  aria-selected={index === cursor}
                  aria-expanded={row.hasChildren ? !collapsed.has(span.id) : undefined}
                  style={{ top: start, height: ROW_HEIGHT }}
                  onClick={() => select({ span: span.id })}
                  onDoubleClick={() => toggleZoom(span)}
                >
                  <SpanRow
                    row={row}
                    scale={scale}
                    critical={critical.has(span)}
                    resumed={tree.isResume(span)}
                    onToggle={() => toggleCollapsed(span)}
                  />
                </div>
              );
            })}
          </div>
        </div>
      </div>
    </section>
  );
}

function Ruler({ scale }: { scale: Scale }): ReactNode {
  const pauses = scale.pauses.map((pause) => ({
    from: scale.toPosition(pause.start),
    to: scale.toPosition(pause.end),
    length: pause.end - pause.start,
  }));
  const isClearOfPauses = (position: number): boolean =>
    !pauses.some(({ from, to }) => position > from - 0.08 && position < to + 0.01);
  return (
    <div className="ruler">
      <div className="track">
        <div className="plot-area">
          {scale
            .getTicks(7)
            .filter(({ position }) => position === 0 || isClearOfPauses(position))
            .map(({ elapsed, position }) => (
              <span key={elapsed} className="tick" style={{ left: toPercent(position) }}>
                {elapsed === 0 ? '0' : formatDuration(elapsed)}
              </span>
            ))}
          {pauses
            .filter(({ from, to }) => to > 0 && from < 1)
            .map(({ from, to, length }) => (
              <span
                key={from}
                className="pause"
                role="note"
                aria-label={`Waited ${formatDuration(length)}`}
                style={{ left: toPercent(from), width: toPercent(to - from) }}
              >
                <span>
                  <Pause /> {formatDuration(length)}
                </span>
              </span>
            ))}
        </div>
      </div>
    </div>
  );
}
