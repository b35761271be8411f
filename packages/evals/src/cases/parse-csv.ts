import { CsvError, parse, type Options } from 'csv-parse/sync';
import { COLUMNS, createLineError, toColumnName, type CaseRow } from './case.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** For a file with one column, in which a spreadsheet does not quote the delimiters of other locales. */
const NO_DELIMITER = '\0';
/** Titles, comments and Excel's `sep=` line may precede the header. */
const MAX_HEADER_LINE = 10;

const isBlank = (cell: string): boolean => cell.trim() === '';

interface Header {
  readonly line: number;
  readonly names: readonly string[];
  readonly dialect: Options;
}

/** Parses `text`, whose lines end with `\n`. */
export function parseCsv(text: string, path: string): CaseRow[] {
  const lines = text.split('\n');
  const header = findHeader(lines);
  if (!header) throw createLineError(path, 1, 'expected a header row with an "input" column');

  const rows: CaseRow[] = [];
  let line = header.line + 1;
  const addRow = (cells: string[]): undefined => {
    const lineCount = cells.join('').split('\n').length;
    // Relaxed quoting accepts `a 12" pipe`, but would also let an unclosed quote consume the following rows.
    if (lineCount > 1) {
      parse(lines.slice(line - 1, line - 1 + lineCount).join('\n'), { ...header.dialect, relax_quotes: false });
    }
    if (cells.some((cell, index) => index >= header.names.length && !isBlank(cell))) {
      const problem = `expected ${header.names.length} values, found ${cells.length}. Quote a value that contains a delimiter`;
      throw createLineError(path, line, problem);
    }
    const fields = header.names
      .map((name, index) => [name, cells[index]] as const)
      .filter(([name, cell = '']) => name === 'expected' || !isBlank(cell));
    if (!cells.every(isBlank)) rows.push({ line, fields });
    line += lineCount;
  };

  try {
    parse(lines.slice(header.line).join('\n'), { ...header.dialect, on_record: addRow });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw createLineError(path, line, 'a quoted value is not closed. Write a quote inside it as ""');
  }
  return rows;
}

const parseLine = (text: string, dialect: Options): string[] =>
  parse(text, { ...dialect, skip_records_with_error: true })[0] ?? [];

/** A row that continues a table, and names no other column, has "input" as a value. */
function isDataRow(names: readonly string[], previousCells: readonly string[]): boolean {
  const continuesTable = names.length > 1 && previousCells.filter((cell) => !isBlank(cell)).length === names.length;
  return continuesTable && names.filter((name) => COLUMNS.includes(name)).length === 1;
}

function findHeader(lines: readonly string[]): Header | undefined {
  for (const [index, text] of lines.slice(0, MAX_HEADER_LINE).entries()) {
    for (const delimiter of [NO_DELIMITER, ...DELIMITERS]) {
      // If the header has a space after its delimiters, spaces around the values are padding too.
      const trim = text.includes(`${delimiter} `);
      const dialect = { delimiter, record_delimiter: '\n', trim, relax_quotes: true, relax_column_count: true };
      const names = parseLine(text, dialect).map(toColumnName);
      if (names.includes('input') && !isDataRow(names, parseLine(lines[index - 1] ?? '', dialect)))
        return { line: index + 1, names, dialect };
    }
  }
  return undefined;
}
