import { flattenTree, type Row } from './row.ts';

/** In a trace that exceeds `maxSpans`, at most this many siblings with one label are shown. */
const MAX_SIBLINGS_PER_LABEL = 3;

/** The sums over a row and its descendants. */
export interface Totals {
  hasError: boolean;
  inputTokens: number | undefined;
  outputTokens: number | undefined;
}

/** Returns the totals of every row, and sorts each row's children by start time. */
export function computeTotals(root: Row): Map<Row, Totals> {
  const totalsByRow = new Map<Row, Totals>();
  for (const row of flattenTree(root).reverse()) {
    const totals = { hasError: row.error !== undefined, inputTokens: row.inputTokens, outputTokens: row.outputTokens };
    for (const child of row.children) {
      const { hasError, inputTokens, outputTokens } = totalsByRow.get(child)!;
      totals.hasError ||= hasError;
      if (inputTokens !== undefined) totals.inputTokens = (totals.inputTokens ?? 0) + inputTokens;
      if (outputTokens !== undefined) totals.outputTokens = (totals.outputTokens ?? 0) + outputTokens;
    }
    totalsByRow.set(row, totals);
    row.children.sort((a, b) => a.startTime - b.startTime);
  }
  return totalsByRow;
}

/** Returns the rows to show: all if they are within `maxRows`, else the paths to errors first, then the upper levels. */
export function selectRows(root: Row, totalsByRow: Map<Row, Totals>, maxRows: number): Set<Row> {
  if (totalsByRow.size <= maxRows) return new Set(totalsByRow.keys());
  const selected = new Set([root]);

  // Depth first, so that at least one error is followed to its source.
  const stack = [root];
  for (let row; selected.size < maxRows / 2 && (row = stack.pop());) {
    selected.add(row);
    const failedChildren = row.children.filter((child) => totalsByRow.get(child)!.hasError);
    for (const child of limitDuplicates(failedChildren).reverse()) stack.push(child);
  }
  for (const row of selected) {
    for (const child of limitDuplicates(row.children)) if (selected.size < maxRows) selected.add(child);
  }
  return selected;
}

function limitDuplicates(rows: readonly Row[]): Row[] {
  const counts = new Map<string, number>();
  return rows.filter(
    ({ label }) => counts.set(label, (counts.get(label) ?? 0) + 1).get(label)! <= MAX_SIBLINGS_PER_LABEL,
  );
}
