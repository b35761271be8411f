// Finds the values of secret fields in XML, HTML and Markdown tables.
import { getFieldKind, type FieldKind } from './field-names.ts';
import { findInRange, isOrdinaryText } from './field-values.ts';
import { matchAt, type Detector, type Finding } from './finding.ts';
import { getLabelKind } from './secret-fields.ts';

/** The longest content of an element that has child elements, so that the search for its closing tag is linear. */
const MAX_NESTED_LENGTH = 1024;

const OPENING_TAG = /<([a-z][\w:.-]{0,63})(\s[^<>]{0,512})?>/gi;
const NAME_ATTRIBUTE = /\s(?:name|key|id|type)=\\*["']([\w .[\]-]{2,64})/gi;
const VALUE_ATTRIBUTE = /(\s(?:value|content)=(\\*["']))([^]*?)\2/i;
const TEXT = /[^<]*/y;
/** A label, and the opening tag of the next element, as in a table's row, a definition list or a property list. */
const LABEL_ELEMENT =
  /([\w .-]{2,64}):?(?:<\/\w{1,16}>\s{0,64}){1,2}<(?:td|dd|string|value)\b[^<>]{0,128}>(?:<(?:code|b|span)>)?/iy;

/** A line, or the first line of a JSON string, that starts with `|`. */
const TABLE_ROW = /^[ \t]*\|.*|\|(?<=[:[,] ?\\{0,15}".)[^"\r\n]*/gm;
const TABLE_CELL = /\|([^|]*)(?=\|)/g;
const DELIMITER_ROW = /\r?\n[ \t]*\|[ :]*-[-|: ]*(?=\r?\n|$)/y;
const MAX_LABEL_LENGTH = 48;

export const findMarkupFields: Detector = (text, findings) => {
  if (text.includes('<')) findInElements(text, findings);
  if (text.includes('|')) findInTables(text, findings);
};

function findInElements(text: string, findings: Finding[]): void {
  for (const { 0: tag, 1: tagName = '', 2: attributes = '', index } of text.matchAll(OPENING_TAG)) {
    const contentStart = index + tag.length;
    const kind = getFieldKind(tagName) ?? getKindFromAttributes(attributes);
    if (!kind) {
      const label = matchAt(LABEL_ELEMENT, text, contentStart);
      const labelKind = label && getLabelKind(label[1]!);
      if (!labelKind) continue;
      const start = contentStart + label[0].length;
      findInCell(text, labelKind, start, start + matchAt(TEXT, text, start)![0].length, findings);
      continue;
    }
    const value = VALUE_ATTRIBUTE.exec(tag);
    if (value) {
      const start = index + value.index + value[1]!.length;
      findInRange(text, kind, start, start + value[3]!.length, findings);
    }
    // Without a closing tag it is a placeholder, as in `login <password>`.
    const textLength = matchAt(TEXT, text, contentStart)![0].length;
    const length = text.slice(contentStart, contentStart + textLength + MAX_NESTED_LENGTH).indexOf(`</${tagName}`);
    if (length > 0 && !tag.endsWith('/>')) findInRange(text, kind, contentStart, contentStart + length, findings);
  }
}

function getKindFromAttributes(attributes: string): FieldKind | undefined {
  if (attributes === '') return undefined;
  return attributes
    .matchAll(NAME_ATTRIBUTE)
    .map(([, name]) => getFieldKind(name!))
    .find(Boolean);
}

/** A cell is masked if its column's heading, or the first cell of its row, is the name of a secret. */
function findInTables(text: string, findings: Finding[]): void {
  let columnKinds: (FieldKind | undefined)[] = [];
  let nextRowIndex = 0;
  for (const { 0: row, index } of text.matchAll(TABLE_ROW)) {
    // Anything but a line break ends the table.
    if (!/^\r?\n?$/.test(text.slice(nextRowIndex, index))) columnKinds = [];
    const isDelimiterRow = index < nextRowIndex;
    if (isDelimiterRow) continue;
    const cells = [...row.matchAll(TABLE_CELL)];
    const delimiterRow = matchAt(DELIMITER_ROW, text, index + row.length)?.[0] ?? '';
    nextRowIndex = index + row.length + delimiterRow.length;
    if (delimiterRow) {
      columnKinds = cells.map(getCellKind);
      continue;
    }
    const rowKind = cells[0] && getCellKind(cells[0]);
    for (const [column, { 0: cell, index: offset }] of cells.entries()) {
      const kind = columnKinds[column] ?? (column === 1 ? rowKind : undefined);
      if (kind) findInCell(text, kind, index + offset + 1, index + offset + cell.length, findings);
    }
  }
}

function getCellKind({ 1: cell = '' }: RegExpExecArray): FieldKind | undefined {
  const label = cell.trim();
  return label.length <= MAX_LABEL_LENGTH ? getLabelKind(label) : undefined;
}

/** The table of an API reference has a description where another has a value. */
function findInCell(text: string, kind: FieldKind, start: number, end: number, findings: Finding[]): void {
  const index = end - text.slice(start, end).trimStart().length;
  if (!isOrdinaryText(text, { kind, syntax: 'line', index })) findInRange(text, kind, start, end, findings);
}
