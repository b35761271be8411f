import { checkOption, is } from '@spanloom/sink/util';
import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { CASE_ID_RULE, COLUMNS, createLineError, findDuplicateId, toColumnName } from './case.ts';
import type { Case, CaseRow } from './case.ts';

const PATH_RULE = is.required(
  is.either(is.nonEmptyString, { expected: 'a file URL', test: (path) => path instanceof URL }),
);

/**
 * Reads cases from a JSON Lines file, a JSON array or a CSV file. The columns are `id`, `input` and `expected`, in any
 * letter case and order, and others are ignored. CSV values stay strings. Nothing checks the type arguments.
 *
 * @throws `invalid_cases`, with the line number, for an invalid line, a missing `input`, a duplicate `id` or a file
 * without cases.
 */
// oxlint-disable-next-line typescript/no-explicit-any -- As with JSON.parse, only the caller knows the types.
export async function loadCases<Input = any, Expected = any>(path: string | URL): Promise<Case<Input, Expected>[]> {
  checkOption('loadCases', 'path', path, PATH_RULE);
  const name = String(path);
  const rows = await parseRows(decodeText(await readFile(path), name), name);
  // An evaluation of no cases would pass every comparison.
  if (rows.length === 0) throw createLineError(name, 1, 'the file has no cases');
  const cases = rows.map((row) => toCase(row, name));
  const duplicate = findDuplicateId(cases);
  if (duplicate) {
    const [first, second] = duplicate.map((index) => rows[index]!.line);
    throw createLineError(name, second!, `the case on line ${first} has the same "id", which defaults to the index`);
  }
  return cases as Case<Input, Expected>[];
}

/** Returns the text without its BOM, and with `\n` for every line ending. */
function decodeText(bytes: Buffer, path: string): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  const text = new TextDecoder(encoding).decode(bytes).replaceAll(/\r\n?/g, '\n');
  if (encoding !== 'utf-8' || isUtf8(bytes)) return text;
  const line = text.slice(0, text.indexOf('\ufffd')).split('\n').length;
  throw createLineError(path, line, 'the text is not UTF-8. Save the file as UTF-8');
}

/** The parsers are imported on demand, since most programs need one of them at most. */
async function parseRows(text: string, path: string): Promise<CaseRow[]> {
  const firstCharacter = text.trimStart()[0];
  if (firstCharacter === undefined) return [];
  const isJson = /\.(json|jsonl|ndjson)$/i.test(path) || (!/\.[ct]sv$/i.test(path) && '[{'.includes(firstCharacter));
  if (isJson) return (await import('./parse-json.ts')).parseJson(text, path);
  return (await import('./parse-csv.ts')).parseCsv(text, path);
}

function toCase({ line, fields }: CaseRow, path: string): Case {
  const values = new Map<string, unknown>();
  for (const [name, value] of fields) {
    const column = toColumnName(name);
    if (!COLUMNS.includes(column) || value === undefined) continue;
    if (values.has(column)) throw createLineError(path, line, `"${column}" occurs twice`);
    values.set(column, value);
  }
  if ((values.get('input') ?? null) === null) throw createLineError(path, line, '"input" is missing');
  if (values.get('id') === null || values.get('id') === '') values.delete('id');
  if (values.has('id') && !CASE_ID_RULE.test(values.get('id'))) {
    throw createLineError(path, line, `expected "id" to be ${CASE_ID_RULE.expected}`);
  }
  return Object.fromEntries(
    COLUMNS.filter((column) => values.has(column)).map((column) => [column, values.get(column)]),
  ) as unknown as Case;
}
