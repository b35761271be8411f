import { execFileSync } from 'node:child_process';
import { request as httpRequest, type OutgoingHttpHeaders } from 'node:http';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  EPOCH,
  Trace,
  toUnixNanos,
  toKeyValues,
  createExportRequest,
  createSpanId,
  startTestStudio,
} from './support.ts';

const PROTOBUF = { 'content-type': 'application/x-protobuf' };
const GZIP = { 'content-encoding': 'gzip' };
const MAX_BODY_BYTES = 32 * 2 ** 20;

function createChatTrace() {
  const trace = new Trace();
  trace.addSpan('chat gpt-5');
  return trace;
}

/** Returns the response status. Unlike `fetch`, it can set `Host`, and it sends the body chunked. */
function fetchStatus(
  url: string,
  headers: OutgoingHttpHeaders,
  { path = '/api/runs', body }: { path?: string; body?: Buffer } = {},
) {
  return new Promise((resolve, reject) => {
    const clientRequest = httpRequest(url, { path, headers, method: body ? 'POST' : 'GET' }, (response) =>
      resolve(response.resume().statusCode),
    );
    if (body) clientRequest.write(body);
    clientRequest.on('error', reject).end();
  });
}

test('stores every value type, with events, links and logs', async () => {
  const { sendOtlp, getApi } = await startTestStudio();
  const trace = new Trace();
  const linkedSpanId = createSpanId();
  const id = trace.addSpan(
    'work',
    { text: 'é 漢 🙂', no: false, zero: 0, half: 0.5, list: ['a', 1] },
    { links: [linkedSpanId] },
  );
  Object.assign(trace.spans[0], { kind: 'SPAN_KIND_CLIENT', status: { code: 'STATUS_CODE_ERROR', message: 'broke' } });
  trace.spans[0].events = [{ name: 'retry', timeUnixNano: toUnixNanos(1), attributes: toKeyValues({ attempt: 2 }) }];
  trace.spans[0].attributes.push(
    { key: 'big', value: { intValue: '9007199254740993' } },
    { key: 'nan', value: { doubleValue: 'NaN' } },
    { key: 'empty', value: {} },
    { key: '__proto__', value: { kvlistValue: { values: toKeyValues({ a: 1 }) } } },
  );
  const log = {
    traceId: trace.id,
    spanId: id,
    timeUnixNano: toUnixNanos(1),
    severityNumber: 13,
    body: { stringValue: 'slow' },
  };
  const logs = { resourceLogs: [{ scopeLogs: [{ logRecords: [log, log, { body: { stringValue: 'no span' } }] }] }] };
  await sendOtlp(logs, trace, logs, trace);

  const span = await getApi(`spans/${trace.id}/${id}`);
  expect(JSON.stringify(span.attributes)).toBe(
    '{"text":"é 漢 🙂","no":false,"zero":0,"half":0.5,"list":["a",1],"big":"9007199254740993","nan":"NaN","empty":null,"__proto__":{"a":1}}',
  );
  expect(span).toMatchObject({
    kind: 'CLIENT',
    failed: true,
    statusMessage: 'broke',
    start: EPOCH,
    resource: { 'service.name': 'desk' },
    events: [{ name: 'retry', time: EPOCH + 1, attributes: { attempt: 2 } }],
    links: [{ traceId: trace.id, id: linkedSpanId }],
    logs: [
      { level: 'warn', body: 'slow' },
      { level: 'warn', body: 'slow' },
    ],
  });
  expect((await getApi(`runs/${trace.id}`)).spans).toHaveLength(1);
});

test('accepts gzip, metrics and empty requests', async () => {
  const { postBody, listRuns } = await startTestStudio();
  const responses = await Promise.all([
    postBody('/v1/traces', gzipSync(JSON.stringify(createChatTrace())), {
      ...GZIP,
      'content-type': 'Application/JSON; charset=utf-8',
    }),
    postBody('/v1/metrics', '{"resourceMetrics":[{}]}'),
    postBody('/v1/traces', '{}'),
    postBody('/v1/logs', new Uint8Array(), PROTOBUF),
  ]);
  expect(responses.map((response) => response.status)).toEqual([200, 200, 200, 200]);
  expect(await listRuns()).toMatchObject([{ name: 'chat gpt-5' }]);
});

const createBodyWithSpan = (change: object) =>
  JSON.stringify(createExportRequest([createChatTrace().spans[0], { ...createChatTrace().spans[0], ...change }]));
const createNestedValue = (depth: number): object =>
  depth === 0 ? {} : { arrayValue: { values: [createNestedValue(depth - 1)] } };

test.each([
  ['malformed JSON', () => '{"resourceSpans": [', {}, 400, 'Malformed JSON'],
  ['JSON that is not OTLP', () => '{"data": []}', {}, 400, 'not OTLP'],
  ['a number in place of an array', () => '{"resourceSpans": 3}', {}, 400, 'resourceSpans'],
  ['a short id', () => createBodyWithSpan({ traceId: 'abc' }), {}, 400, '32 hex digits'],
  ['no span id', () => createBodyWithSpan({ spanId: undefined }), {}, 400, 'spanId'],
  ['a non-numeric timestamp', () => createBodyWithSpan({ startTimeUnixNano: 'noon' }), {}, 400, 'startTimeUnixNano'],
  ['an out-of-range timestamp', () => createBodyWithSpan({ endTimeUnixNano: 1e300 }), {}, 400, 'endTimeUnixNano'],
  [
    'a deeply nested value',
    () => createBodyWithSpan({ attributes: [{ key: 'a', value: createNestedValue(500) }] }),
    {},
    400,
    'at most 32 levels deep',
  ],
  ['malformed protobuf', () => Buffer.from([0x0a, 0x7f, 1]), PROTOBUF, 400, 'not OTLP traces'],
  [
    'millions of empty messages',
    () => Buffer.alloc(9_000_000, Buffer.from([0x78, 0])),
    PROTOBUF,
    413,
    'protobuf fields',
  ],
  ['malformed gzip', () => '{}', GZIP, 400, 'not valid gzip'],
  ['a gzip bomb', () => gzipSync(Buffer.alloc(MAX_BODY_BYTES + 1)), GZIP, 413, '32 MiB when decompressed'],
  ['an oversized body', () => Buffer.alloc(MAX_BODY_BYTES + 1), {}, 413, 'exceeds 32 MiB'],
  ['an unsupported encoding', () => '{}', { 'content-encoding': 'br' }, 415, 'gzip'],
  ['an unsupported content type', () => '{}', { 'content-type': 'text/plain' }, 415, 'application/x-protobuf'],
])('rejects %s, stores none of it, and keeps serving', async (_, body, headers, status, reason) => {
  const { postBody, sendOtlp, listRuns } = await startTestStudio();
  const response = await postBody('/v1/traces', body(), headers);
  expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(reason)]);
  await sendOtlp(createChatTrace());
  expect(await listRuns()).toHaveLength(1);
});

test('rejects an oversized body without Content-Length', async () => {
  const { url } = await startTestStudio();
  expect(await fetchStatus(url, PROTOBUF, { path: '/v1/traces', body: Buffer.alloc(MAX_BODY_BYTES + 2 ** 20) })).toBe(
    413,
  );
  expect(await fetchStatus(url, {})).toBe(200);
});

test('no value in any field of a span makes the server fail', async () => {
  const { postBody, url } = await startTestStudio();
  const fields = fc.constantFrom(...Object.keys(createChatTrace().spans[0]), 'events', 'kind');
  await fc.assert(
    fc.asyncProperty(fields, fc.jsonValue(), async (field, value) => {
      expect([200, 400]).toContain((await postBody('/v1/traces', createBodyWithSpan({ [field]: value }))).status);
    }),
    { seed: 7, numRuns: 200 },
  );
  expect(await fetchStatus(url, {})).toBe(200);
});

function createAgentTraces(name: string, traceCount: number) {
  return Array.from({ length: traceCount }, () => {
    const trace = new Trace();
    const parent = trace.addSpan(`invoke_agent ${name}`, {}, { at: [0, 10] });
    while (trace.spans.length < 7) trace.addSpan('chat gpt-5', { 'gen_ai.usage.input_tokens': 1 }, { parent });
    return trace;
  });
}

const toExportRequest = (traces: Trace[]) => createExportRequest(traces.flatMap(({ spans }) => spans));

test('concurrent requests each get their own response, and an invalid one stores nothing', async () => {
  const { postBody, listRuns, getApi } = await startTestStudio();
  const groups = Array.from({ length: 6 }, (_, index) => createAgentTraces(`agent${index}`, 160));
  for (const index of [1, 4]) groups[index]!.at(-1)!.spans.at(-1).spanId = 'invalid';
  const responses = await Promise.all(
    groups.map((traces) => postBody('/v1/traces', JSON.stringify(toExportRequest(traces)))),
  );

  expect(responses.map(({ status }) => status)).toEqual([200, 400, 200, 200, 400, 200]);
  for (const [index, { ok }] of responses.entries()) {
    const runs = await listRuns(`workflow=agent${index}`);
    expect(runs.map(({ spans, inputTokens }) => [spans, inputTokens])).toEqual(Array(ok ? 160 : 0).fill([7, 6]));
  }
  for (const { traceId, spanId } of groups[0]!.flatMap(({ spans }) => spans).slice(500, 530))
    expect((await getApi(`spans/${traceId}/${spanId}`)).resource).toEqual({ 'service.name': 'desk' });
});

test('a run is whole when many other spans arrive between its parts', async () => {
  const { sendOtlp, listRuns } = await startTestStudio();
  const [{ spans }] = createAgentTraces('slow', 1) as [Trace];
  await sendOtlp(createExportRequest(spans.slice(4)));
  for (let index = 0; index < 8; index++) await sendOtlp(toExportRequest(createAgentTraces('other', 300)));
  await sendOtlp(createExportRequest(spans.slice(0, 4)));

  expect(await listRuns(`q=${spans[0].traceId}`)).toMatchObject([{ name: 'slow', spans: 7, inputTokens: 6 }]);
});

test('receives spans whatever flags the process has, and lets it exit after close', () => {
  const program = `
    import { startStudio } from '@spanloom/studio';
    const { url, close } = await startStudio({ port: 0 });
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(url + '/v1/traces', { method: 'POST', headers, body: process.argv[1] });
    console.log(String(response.status));
    await close();`;
  const env = { ...process.env, NODE_OPTIONS: `--import "data:text/javascript,console.log('preload')"` };
  const args = ['--input-type=module', '--eval', program, JSON.stringify(createChatTrace())];
  const output = execFileSync(process.execPath, args, { cwd: import.meta.dirname, env, encoding: 'utf8' });
  expect(output).toBe('preload\n200\n');
});

test('rejects a non-loopback Host and a cross-origin request', async () => {
  const { url, listRuns } = await startTestStudio();
  const { port, hostname } = new URL(url);
  expect(hostname).toBe('127.0.0.1');
  for (const host of [`localhost:${port}`, '[::1]:9000', 'LOCALHOST'])
    expect(await fetchStatus(url, { host })).toBe(200);
  for (const host of [
    'evil.example',
    `localhost.evil.example:${port}`,
    '127.0.0.1@evil.example',
    'a.localhost',
    '127.0.0.2',
  ]) {
    expect([await fetchStatus(url, { host }), await fetchStatus(url, { host }, { path: '/' })]).toEqual([403, 403]);
  }
  expect(await fetchStatus(url, { origin: url })).toBe(200);
  const body = Buffer.from(JSON.stringify(createChatTrace()));
  for (const origin of ['https://evil.example', 'null', 'http://127.0.0.1:1', `${url}.evil.example`]) {
    expect(await fetchStatus(url, { origin }, { path: '/api/files', body })).toBe(403);
  }
  expect(await listRuns()).toEqual([]);
});

test('serves the UI at a run’s URL, and no file outside its directory', async () => {
  const { url } = await startTestStudio();
  const page = await fetch(`${url}/runs/anything`);
  expect(await page.text()).toContain('<title>Spanloom Studio</title>');
  expect(page.headers.get('content-security-policy')).toContain("default-src 'self'");
  for (const path of ['/../cli.js', '/%2e%2e/cli.js', '/assets/..%2f..%2fcli.js', '/%00', '/%', '/api/runs/%']) {
    expect([path, await fetchStatus(url, {}, { path })]).toEqual([path, 404]);
  }
  expect(await fetchStatus(url, {}, { path: '/v1/traces' })).toBe(405);
  expect(await fetchStatus(url, {}, { path: '/api/runs?limit=-1' })).toBe(400);
  expect(await fetchStatus(url, {}, { path: '/api/runs?outcome=lost' })).toBe(400);
});

test('responds with 304 until the data changes', async () => {
  const { url, sendOtlp } = await startTestStudio();
  const headers = { 'if-none-match': (await fetch(`${url}/api/runs`)).headers.get('etag')! };
  expect(await fetchStatus(url, headers)).toBe(304);
  await sendOtlp(createChatTrace());
  expect(await fetchStatus(url, headers)).toBe(200);
});
