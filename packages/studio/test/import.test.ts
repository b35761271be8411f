import { writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { startStudio } from '@spanloom/studio';
import protobuf from 'protobufjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { EPOCH, Trace, createLogRequest, createTempPath, startTestStudio } from './support.ts';

function createTrace(name: string, stepCount = 0) {
  const trace = new Trace();
  const parent = trace.addSpan('workflow.run', { 'workflow.id': name });
  for (let index = 0; index < stepCount; index++) trace.addSpan(`executor.process s${index}`, {}, { parent });
  return trace;
}

const toLine = (name: string) => JSON.stringify(createTrace(name));
const toPretty = (name: string, stepCount = 0) => JSON.stringify(createTrace(name, stepCount), null, 2);

function toProtobuf(name: string) {
  const writer = protobuf.Writer.create();
  writer.uint32(10).fork().uint32(18).fork().uint32(18).fork();
  writer.uint32(10).bytes(Buffer.alloc(16, name)).uint32(18).bytes(Buffer.alloc(8, name)).uint32(42).string(name);
  return Buffer.from(writer.uint32(57).fixed64(`${EPOCH}000000`).ldelim().ldelim().ldelim().finish());
}

function withLength(message: Buffer) {
  const prefix = Buffer.alloc(4);
  prefix.writeUInt32BE(message.length);
  return Buffer.concat([prefix, message]);
}

function toTempo(name: string, scopeKey: string) {
  const { spans } = createTrace(name, 1);
  const toBase64 = (hex?: string) => hex && Buffer.from(hex, 'hex').toString('base64');
  for (const span of spans) for (const key of ['traceId', 'spanId', 'parentSpanId']) span[key] = toBase64(span[key]);
  return JSON.stringify({ batches: [{ [scopeKey]: [{ spans }] }] });
}

async function importFile(body: string | Buffer, studio?: Awaited<ReturnType<typeof startTestStudio>>) {
  const { postBody } = studio ?? (await startTestStudio());
  const { runs, ...result } = (await (await postBody('/api/files', body)).json()) as any;
  return { ...result, names: runs?.map((run: any) => run.name).sort() };
}

test.each([
  ['one request, with a BOM and CRLF', () => `\uFEFF${toPretty('a').replaceAll('\n', '\r\n')}`, ['a']],
  ['UTF-16', () => Buffer.from(`\uFEFF${toPretty('a')}`, 'utf16le'), ['a']],
  ['an array', () => `[\n${toLine('a')},\n${toLine('b')}\n]`, ['a', 'b']],
  ['JSON Lines', () => `\n${toLine('a')}\r\n\r\n${toLine('b')}\r${toLine('c')}\n`, ['a', 'b', 'c']],
  ['indented requests in sequence', () => `${toPretty('a')}\n${toPretty('b')}\n`, ['a', 'b']],
  ['JSON without indentation', () => toPretty('a', 2).replace(/^ +/gm, ''), ['a']],
  ['gzipped JSON', () => gzipSync(toLine('a')), ['a']],
  ['protobuf', () => toProtobuf('a'), ['a']],
  ['gzipped protobuf', () => gzipSync(toProtobuf('a')), ['a']],
  ['length-prefixed protobuf', () => Buffer.concat(['a', 'b'].map(toProtobuf).map(withLength)), ['a', 'b']],
  ['Tempo’s JSON', () => toTempo('a', 'scopeSpans'), ['a']],
  ['Tempo’s older JSON', () => toTempo('a', 'instrumentationLibrarySpans'), ['a']],
  ['a response of Jaeger’s API', () => `{"result":${toLine('a')}}`, ['a']],
])('reads %s', async (_, createBody, names) => {
  expect(await importFile(createBody())).toMatchObject({ names, runCount: names.length, warnings: [] });
});

test('a base64 id is the same id as its hex', async () => {
  const studio = await startTestStudio();
  const file = toTempo('a', 'scopeSpans');
  await importFile(file, studio);
  const traceId = Buffer.from(JSON.parse(file).batches[0].scopeSpans[0].spans[0].traceId, 'base64').toString('hex');
  expect(await studio.listRuns()).toMatchObject([{ traceId, spans: 2 }]);
});

test('names the line that lacks a comma, wherever it is', async () => {
  const studio = await startTestStudio();
  const lines = toPretty('a', 2).split('\n');
  for (const [index, line] of lines.entries()) {
    if (!line.endsWith(',')) continue;
    const { message } = await importFile(lines.with(index, line.slice(0, -1)).join('\n'), studio);
    expect(message).toBe(`Line ${index + 1}: Malformed JSON: a comma is missing before line ${index + 2}.`);
  }
});

test('skips an invalid line with a warning, and keeps the others', async () => {
  const file = [toLine('a'), '{"resourceSpans": 3}', toLine('b'), toLine('c').slice(0, 90)].join('\n');
  expect(await importFile(file)).toMatchObject({
    names: ['a', 'b'],
    warnings: [
      'Line 2: Malformed OTLP: "resourceSpans" must be an array of objects. That request was skipped.',
      'Line 4: Malformed JSON: it ends too early, so it may have been truncated. That request was skipped.',
    ],
  });
});

test.each([
  ['', 'The file contains no spans.'],
  ['{}', 'The file contains no spans.'],
  ['[]', 'The file contains no spans.'],
  ['{"resourceSpans": [],\n}', 'Line 1: Malformed JSON: there is a comma after the last item.'],
  ['id,name\n1,a', 'Line 1: Malformed JSON: invalid symbol at column 1.'],
  [
    Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1'),
    'The file is neither JSON nor OTLP traces or logs in protobuf.',
  ],
  [gzipSync('{}').subarray(0, 12), 'The file is not valid gzip: unexpected end of file.'],
])('rejects %j', async (body, message) => {
  expect(await importFile(body)).toMatchObject({ message });
});

test('a file of log records says so, or links to the run that they belong to', async () => {
  const studio = await startTestStudio();
  const trace = createTrace('a');
  const file = JSON.stringify(createLogRequest({ traceId: trace.id, spanId: trace.spans[0].spanId }));
  expect(await importFile(file, studio)).toMatchObject({ names: [], warnings: [expect.stringContaining('no spans')] });
  await studio.sendOtlp(trace);
  expect(await importFile(file, studio)).toMatchObject({ names: ['a'], logCount: 1, warnings: [] });
});

test('at startup, every readable file is loaded, and each problem names its file', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const contents = [`${toLine('a')}\n{"resource`, '{', toLine('b'), 'text'];
  const files = contents.map((_, index) => createTempPath(`${index}.json`));
  for (const [index, file] of files.entries()) writeFileSync(file, contents[index]!);
  const db = createTempPath('studio.db');
  await expect(startStudio({ port: 0, db, files })).rejects.toMatchObject({
    code: 'unreadable_file',
    message: expect.stringMatching(/^Cannot open .*1\.json\. Line 1.*\nCannot open .*3\.json\. Line 1/),
  });
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/0\.json: Line 2/)]]);
  expect((await (await startTestStudio({ db })).getApi('runs')).names).toEqual(['a', 'b']);
});
