import { useState, type ReactNode } from 'react';
import { formatCount } from '../../src/format.ts';
import { getItemPath } from '../../src/graph/executions.ts';
import { getSpanState, type SpanTree } from '../../src/trace/tree.ts';
import type { Role, Span } from '../../src/trace/types.ts';
import { KindIcon, StateTag, type State } from '../shell/badges.tsx';
import { Elapsed } from '../shell/elapsed.tsx';
import { formatSpanDuration, getSpanTitle } from '../timeline/span-row.tsx';

const INITIAL_LIMIT = 8;
const PAGE_SIZE = 100;

/** A span, or a run that is linked to this one. */
export interface ListEntry {
  role: Role;
  title: string;
  note?: string | undefined;
  state: State;
  duration: ReactNode;
  onSelect: () => void;
}

/** Returns a label such as "item 3" if `span` is inside a `forEach` item. */
export function getItemLabel(tree: SpanTree, span: Span | undefined): string | undefined {
  const indexes = span ? getItemPath(tree, span) : [];
  return indexes.length > 0 ? `item ${indexes.join(' › ')}` : undefined;
}

export function toListEntry(tree: SpanTree, span: Span, onSelect: (span: Span) => void): ListEntry {
  return {
    role: span.role,
    title: getSpanTitle(span),
    note: getItemLabel(tree, tree.parent(span)),
    state: getSpanState(span),
    duration: span.outcome === 'running' ? <Elapsed since={span.start} /> : formatSpanDuration(span),
    onSelect: () => onSelect(span),
  };
}

export function SpanList(props: { tree: SpanTree; spans: Span[]; onSelect: (span: Span) => void }): ReactNode {
  return <EntryList items={props.spans} toEntry={(span) => toListEntry(props.tree, span, props.onSelect)} />;
}

interface EntryListProps<Item> {
  items: readonly Item[];
  /** Listed even if it is beyond the first page. */
  current?: Item;
  toEntry: (item: Item) => ListEntry;
}

export function EntryList<Item>({ items, current, toEntry }: EntryListProps<Item>): ReactNode {
  const [limit, setLimit] = useState(INITIAL_LIMIT);
  return (
    <ul className="select-list">
      {items
        .filter((item, index) => index < limit || item === current)
        .map((item, index) => {
          const { role, title, note, state, duration, onSelect } = toEntry(item);
          return (
            <li key={index}>
              <button aria-current={item === current} onClick={onSelect}>
                <KindIcon kind={role} />
                <span className="text">
                  {title} {note && <span className="muted">{note}</span>}
                </span>
                <StateTag state={state} />
                <span className="muted duration">{duration}</span>
              </button>
            </li>
          );
        })}
      {items.length > limit && (
        <li>
          <button className="link" onClick={() => setLimit(limit + PAGE_SIZE)}>
            Show {formatCount(Math.min(items.length - limit, PAGE_SIZE))} more
          </button>
        </li>
      )}
    </ul>
  );
}
