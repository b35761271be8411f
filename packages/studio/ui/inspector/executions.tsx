import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { formatCount, formatRunDuration, formatTokens, pluralize } from '../../src/format.ts';
import type { RunView, Step } from '../../src/graph/types.ts';
import { formatItemName } from '../../src/trace/item-name.ts';
import type { SpanTree } from '../../src/trace/tree.ts';
import type { RunSummary, Span } from '../../src/trace/types.ts';
import { toRunHref } from '../shell/links.ts';
import { SORT_ORDERS, type Selection, type SetSelection, type SortOrder } from '../shell/selection.ts';
import { Section } from './content.tsx';
import { EntryList, toListEntry, type ListEntry } from './span-list.tsx';

const SORT_LABELS: Record<SortOrder, string> = { order: 'In order', slowest: 'Slowest', failed: 'Failed' };

interface Props {
  run: RunView;
  tree: SpanTree;
  step: Step | undefined;
  span: Span;
  selection: Selection;
  select: SetSelection;
}

/** Lists the executions of the selected step, and the items of a `forEach`. */
export function Executions({ run, tree, step, span, selection: { step: path, sort }, select }: Props): ReactNode {
  const executions = step?.spanIds.map((id) => tree.get(id)!) ?? [span];
  const batches = executions.filter(({ executorType }) => executorType === 'forEach');
  const items = batches.flatMap((batch) => tree.children(batch)).filter(({ role }) => role === 'executor');
  const linkedItems = run.linkedItems.filter(({ batch }) => batches.some(({ id }) => id === batch!.id));
  const listProps = { sort, select, getDuration: ({ start, end }: Span) => end - start };
  function toExecutionEntry(execution: Span): ListEntry {
    const entry = toListEntry(tree, execution, ({ id }) => select({ step: path, span: id }));
    const isNumbered = entry.note === undefined && execution.itemIndex === undefined;
    return isNumbered ? { ...entry, note: `#${executions.indexOf(execution) + 1}` } : entry;
  }
  return (
    <>
      {executions.length > 1 && (
        <SortedList
          {...listProps}
          title={`Started ${formatCount(executions.length)} times`}
          items={executions}
          current={span}
          toEntry={toExecutionEntry}
        />
      )}
      {items.length > 0 && (
        <SortedList
          {...listProps}
          title="Items"
          items={items}
          toEntry={(item) => toListEntry(tree, item, ({ id }) => select({ span: id }))}
        />
      )}
      <LinkedItems items={linkedItems} sort={sort} select={select} />
    </>
  );
}

/** Lists the `forEach` items that have their own traces. */
export function LinkedItems(props: { items: RunSummary[]; sort: SortOrder; select: SetSelection }): ReactNode {
  const [, navigate] = useLocation();
  if (props.items.length === 0) return null;
  const toEntry = (item: RunSummary): ListEntry => ({
    role: item.role,
    title: formatItemName(item.name, item.itemIndex),
    note: formatTokens(item),
    state: item.outcome,
    duration: formatRunDuration(item),
    onSelect: () => navigate(toRunHref(item.id)),
  });
  const title = pluralize(props.items.length, 'linked item');
  return <SortedList {...props} title={title} getDuration={({ duration }) => duration} toEntry={toEntry} />;
}

interface SortedListProps<Item> {
  title: string;
  items: Item[];
  current?: Item;
  sort: SortOrder;
  select: SetSelection;
  getDuration: (item: Item) => number;
  toEntry: (item: Item) => ListEntry;
}

function SortedList<Item extends { error?: string; itemIndex?: number }>(props: SortedListProps<Item>): ReactNode {
  const { title, items, current, sort, select, getDuration, toEntry } = props;
  const comparators: Record<SortOrder, (a: Item, b: Item) => number> = {
    order: (a, b) => (a.itemIndex ?? 0) - (b.itemIndex ?? 0),
    slowest: (a, b) => getDuration(b) - getDuration(a),
    failed: (a, b) => Number(Boolean(b.error)) - Number(Boolean(a.error)),
  };
  const orders = SORT_ORDERS.filter((order) => order !== 'failed' || items.some((item) => item.error));
  const controls = (
    <div className="segmented small" role="group" aria-label="Sort">
      {orders.map((order) => (
        <button key={order} aria-pressed={order === sort} onClick={() => select({ sort: order })}>
          {SORT_LABELS[order]}
        </button>
      ))}
    </div>
  );
  return (
    <Section title={title} controls={controls}>
      <EntryList items={items.toSorted(comparators[sort])} current={current} toEntry={toEntry} />
    </Section>
  );
}
