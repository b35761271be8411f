import { escapeForTerminal } from '@spanloom/sink/util';

const MAX_TEXT_LENGTH = 200;
const MAX_LIST_LENGTH = 20;

const REPLACEMENTS: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  // GitHub turns `@name` into a notification even if the `@` is escaped. U+2060 is invisible.
  '@': '@\u2060',
};
// An underscore inside a word is not markup. GitHub links `www.` and `://`.
const INLINE_MARKUP = /[&<>@\\`*[\]|~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|(?<=www)\.|:(?=\/\/)/giu;

/** Returns `text` on one line, in a form that both a Markdown renderer and a terminal show literally. */
export function escapeText(text: string): string {
  return escapeForTerminal(text, MAX_TEXT_LENGTH).replace(INLINE_MARKUP, (mark) => REPLACEMENTS[mark] ?? `\\${mark}`);
}

/** Renders a table with padded columns. The first row is the header, and the cells are already escaped. */
export function formatTable(rows: readonly (readonly string[])[]): string {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  return rows
    .toSpliced(
      1,
      0,
      widths.map((width) => '-'.repeat(width)),
    )
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column]!)).join(' | ')} |`)
    .join('\n');
}

/** Returns the blocks of a titled list with the first items, or none if there is no item. */
export function formatList<Item>(title: string, items: readonly Item[], formatItem: (item: Item) => string): string[] {
  if (items.length === 0) return [];
  const lines = items.slice(0, MAX_LIST_LENGTH).map(formatItem);
  if (items.length > lines.length) lines.push(`${items.length - lines.length} more`);
  return [`${title} (${items.length}):`, lines.map((line) => `- ${line}`).join('\n')];
}
