import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { loadCases } from '@spanloom/evals';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';

const directory = mkdtempSync(join(tmpdir(), 'spanloom-cases-'));
afterAll(() => rmSync(directory, { recursive: true }));

function writeCaseFile(name, content) {
  writeFileSync(join(directory, name), content);
  return join(directory, name);
}

const CASES = [
  { id: '007', input: 'Café, "bitte"; now', expected: '12.50' },
  { id: 'b', input: 'two\nlines', expected: 'true' },
];
const CSV = 'id,input,expected\n007,"Café, ""bitte""; now",12.50\nb,"two\nlines",true\n';
const JSON_LINES = CASES.map((item) => JSON.stringify(item)).join('\n');
const withDelimiter = (delimiter) => CSV.replace(/,(?! )/g, delimiter);

test.each([
  ['CSV', 'a.csv', CSV],
  ['a BOM and CRLF', 'a.CSV', `\ufeff${CSV.replaceAll('\n', '\r\n')}`],
  ['UTF-16', 'a.csv', Buffer.from(`\ufeff${withDelimiter('\t')}`, 'utf16le')],
  ['semicolons', 'a.csv', withDelimiter(';')],
  ['spaces after delimiters', 'a.csv', withDelimiter(', ')],
  ['title rows', 'a.csv', `sep=;\n"Cases of May\n\n${withDelimiter(';')}`],
  ['blank rows', 'a.csv', `${CSV.replace('\nb', '\n\n  \n,,\nb')},,\n\n`],
  [
    'other columns, in another order and case',
    'a.csv',
    'Expected ,Notes,"INPUT",Id,\n12.50,x,"Café, ""bitte""; now",007,\ntrue,,"two\nlines",b,',
  ],
  ['CSV with another extension', 'a.txt', CSV],
  ['JSON Lines', 'a.jsonl', `\ufeff\r\n${JSON_LINES.replace('\n', '\r\n \r\n')}\r\n`],
  ['JSON Lines with other keys', 'a.json', JSON_LINES.replaceAll('"input"', '"note":1,"Input"')],
  ['a JSON array', 'a.json', `\ufeff${JSON.stringify(CASES, null, 2)}`],
  ['a JSON object with an array of cases', 'a.json', JSON.stringify({ name: 'May', cases: CASES }, null, 2)],
  ['the same on one line', 'a.json', JSON.stringify({ cases: CASES })],
  ['a JSON array after a comment', 'a.json', `// May\n${JSON.stringify(CASES)}`],
  ['a JSON array with a trailing comma', 'a', `[${JSON_LINES.replace('\n', ',')},]`],
])('reads %s', async (_, name, content) => {
  expect(await loadCases(writeCaseFile(name, content))).toStrictEqual(CASES);
});

test.each([
  ['one column', 'input\nHello, you; there\n"a\nb"', [{ input: 'Hello, you; there' }, { input: 'a\nb' }]],
  [
    'a quote in an unquoted value',
    'input,expected\na 12" pipe,6" pipe',
    [{ input: 'a 12" pipe', expected: '6" pipe' }],
  ],
  ['empty and omitted cells', 'id,input,expected\n,a,\n,b', [{ input: 'a', expected: '' }, { input: 'b' }]],
  ['commas between semicolons', 'input;expected\na, b;1,5', [{ input: 'a, b', expected: '1,5' }]],
])('reads CSV with %s', async (_, content, expected) => {
  expect(await loadCases(writeCaseFile('b.csv', content))).toStrictEqual(expected);
});

test('JSON values keep their types, and a file URL is a path', async () => {
  const cases = [{ id: 7, input: { items: [1, { a: null }] }, expected: null }, { input: false }, { input: '' }];
  expect(await loadCases(pathToFileURL(writeCaseFile('c.json', JSON.stringify(cases))))).toStrictEqual(cases);
});

test.each([
  ['a.jsonl', '{"input":1}\n\n{"input":\n{"input":2}', 'line 3: expected one JSON object'],
  ['a.jsonl', '{"input":1}\r\n{"question":1}', 'line 2: "input" is missing'],
  ['a.jsonl', '{"input":null}', 'line 1: "input" is missing'],
  ['a.jsonl', '{"input":1}\n"text"', 'line 2: expected an object'],
  ['a.jsonl', '{"input":1,"Input":2}', 'line 1: "input" occurs twice'],
  ['a.jsonl', '{"input":1,"id":12345678901234567890}', 'line 1: expected "id" to be'],
  ['a.jsonl', '{"input":1,"id":1}\n\n{"input":2}', 'line 3: the case on line 1 has the same "id"'],
  ['a.json', '[\n{"input":1},\n{\n"id":"b"}]', 'line 3: "input" is missing'],
  ['a.json', '[\n{"input":1},\n{"input":oops}]', 'line 3: invalid JSON'],
  ['a.json', '{\n"cases": [\n{"input":1},\n{}\n]}', 'line 4: "input" is missing'],
  ['a.json', '[]', 'line 1: the file has no cases'],
  ['a.csv', '', 'line 1: the file has no cases'],
  ['a.csv', 'question,expected\na,b', 'line 1: expected a header row with an "input" column'],
  ['a.csv', 'question,answer\nWhat is stdin?,input\na,b', 'line 1: expected a header row'],
  ['a.csv', 'id,input\r\n1,"a\r\nb"\r\n\r\n2,\r\n', 'line 5: "input" is missing'],
  ['a.csv', 'input,expected\na,b\nHello, you,c', 'line 3: expected 2 values, found 3'],
  ['a.csv', 'input,expected\na,b\n"c,d\ne,f\n', 'line 3: a quoted value is not closed'],
  ['a.csv', 'input,expected\na,b\n"c,d\n"e",f\n', 'line 3: a quoted value is not closed'],
  ['a.csv', Buffer.from('input\ntea\ncafé', 'latin1'), 'line 3: the text is not UTF-8'],
])('%s with %j is rejected at %s', async (name, content, message) => {
  await expect(loadCases(writeCaseFile(name, content))).rejects.toMatchObject({
    code: 'invalid_cases',
    message: expect.stringContaining(message),
  });
});

test('any values that a spreadsheet writes are read unchanged', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a1 ,;\t|"\n#é'.split('')), maxLength: 8 });
  const rows = fc.array(fc.record({ input: text.filter((value) => value.trim() !== ''), expected: text }), {
    minLength: 1,
  });
  const property = fc.asyncProperty(rows, fc.constantFrom(',', ';', '\t'), async (cases, delimiter) => {
    const quote = (value) =>
      /["\n]/.test(value) || value.includes(delimiter) ? `"${value.replaceAll('"', '""')}"` : value;
    const lines = [{ input: 'input', expected: 'expected' }, ...cases].map(({ input, expected }) =>
      [input, expected].map(quote).join(delimiter),
    );
    expect(await loadCases(writeCaseFile('d.csv', lines.join('\r\n')))).toEqual(cases);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
