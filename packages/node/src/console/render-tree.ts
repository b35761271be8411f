import { formatCount, formatDuration, formatNumber, type Styler } from './format.ts';
import type { Annotation, Row } from './row.ts';
import { computeTotals, selectRows, type Totals } from './select-rows.ts';

const MAX_LABEL_COLUMN_WIDTH = 64;
const DURATION_COLUMN_WIDTH = 7;
/** Deeper rows are not indented further, so that lines do not wrap. */
const MAX_INDENT = 24 * 3;

interface Line {
  /** The box-drawing characters before the label. */
  readonly prefix: string;
  readonly label: string;
  /** Absent for a line that summarises hidden rows. */
  readonly row?: Row;
  readonly annotations: readonly Annotation[];
}

/** Renders a trace as text: labels, durations in a column, then annotations. */
export function renderTree(root: Row, traceId: string, maxSpans: number, applyStyle: Styler): string {
  const totalsByRow = computeTotals(root);
  const selected = selectRows(root, totalsByRow, maxSpans);
  const lines: Line[] = [];
  const stack = [{ item: root as Row | Row[], prefix: '', indent: '' }];
  for (let next; (next = stack.pop());) {
    const { item, prefix, indent } = next;
    if (Array.isArray(item)) {
      lines.push({ prefix, label: summarizeHiddenRows(item, totalsByRow), annotations: [] });
      continue;
    }
    const children: (Row | Row[])[] = item.children.filter((child) => selected.has(child));
    const totals =
      item === root || (item.children.length > 0 && children.length === 0) ? totalsByRow.get(item) : undefined;
    if (children.length < item.children.length) children.push(item.children.filter((child) => !selected.has(child)));
    lines.push({ prefix, label: item.label, row: item, annotations: annotateRow(item, totals) });
    children.toReversed().forEach((child, indexFromEnd) => {
      const childIndent = indent.length < MAX_INDENT ? indent + (indexFromEnd ? '│  ' : '   ') : indent;
      stack.push({ item: child, prefix: indent + (indexFromEnd ? '├─ ' : '└─ '), indent: childIndent });
    });
  }
  const widths = lines.map(({ prefix, label, row }) => (row ? prefix.length + label.length : 0));
  const width = Math.min(MAX_LABEL_COLUMN_WIDTH, Math.max(...widths));
  return [applyStyle('dim', `trace ${traceId}`), ...lines.map((line) => renderLine(line, width, applyStyle))].join(
    '\n',
  );
}

/** `totals` is given for the root, and for a row whose children are all hidden. */
function annotateRow(row: Row, totals: Totals | undefined): Annotation[] {
  const { inputTokens, outputTokens } = totals ?? row;
  const annotations = [...row.annotations];
  if ((inputTokens ?? outputTokens) !== undefined) {
    // An embedding has no output tokens.
    const output = outputTokens === undefined ? '' : `, ${formatNumber(outputTokens)} out`;
    annotations.unshift(['plain', `tokens ${formatNumber(inputTokens)} in${output}`]);
  }
  // The text of a propagated error is shown where it was thrown.
  const wasPropagated = row.children.some((child) => child.error === row.error);
  if (row.error) annotations.push(['red', wasPropagated && !totals ? '✗' : `✗ ${row.error}`]);
  return annotations;
}

function summarizeHiddenRows(rows: readonly Row[], totalsByRow: Map<Row, Totals>): string {
  const groups = [...Map.groupBy(rows, (row) => row.label)].sort(([, a], [, b]) => b.length - a.length);
  const labels = groups
    .slice(0, 2)
    .map(([label, { length }]) => (length > 1 && groups.length > 1 ? `${label} ×${formatNumber(length)}` : label));
  if (groups.length > 2) labels.push('…');
  const errorCount = rows.filter((row) => totalsByRow.get(row)!.hasError).length;
  const errors = errorCount ? ` (${formatCount(errorCount, 'has', 'have')} errors)` : '';
  return `… ${formatNumber(rows.length)} more: ${labels.join(', ')}${errors}`;
}

function renderLine({ prefix, label, row, annotations }: Line, labelWidth: number, applyStyle: Styler): string {
  if (!row) return applyStyle('dim', prefix + label);
  const padding = ' '.repeat(Math.max(0, labelWidth - prefix.length - label.length));
  const duration = (row.durationMs === undefined ? '' : formatDuration(row.durationMs)).padStart(DURATION_COLUMN_WIDTH);
  const name = applyStyle('dim', prefix) + applyStyle(row.error ? 'red' : prefix === '' ? 'bold' : 'plain', label);
  const cells = annotations.map(([style, text]) => applyStyle(style, text));
  return [name + padding, applyStyle('dim', duration), ...cells].join('  ').trimEnd();
}
