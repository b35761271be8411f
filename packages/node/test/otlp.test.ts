import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { createTelemetry, otlp } from '@spanloom/node';
import { OTLPTraceExporter } from '@spanloom/node/sdk';
import { generate } from 'selfsigned';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  NO_SCORES,
  reserveCollector,
  startTestCollector,
  setEnv,
  createTestTelemetry,
  emitTrace,
  warnings,
} from './support.ts';

const SIGNALS = ['traces', 'metrics', 'logs'] as const;
const getUrls = (destination: ReturnType<typeof otlp>) => SIGNALS.map((signal) => destination.endpoint(signal)?.url);

test.each([
  ['http/protobuf', 'none'],
  ['http/json', 'gzip'],
] as const)('all three signals arrive as %s, compression %s', async (protocol, compression) => {
  const collector = await startTestCollector();
  const to = [otlp({ url: `${collector.url}/base/?tenant=a`, protocol, compression, headers: { 'X-Key': 'k' } })];
  const telemetry = createTestTelemetry({ to, serviceName: 'helpdesk' });
  const span = telemetry.start({ operation: 'workflow.run', attributes: { 'workflow.id': 'w' } });
  span.event('careful', { level: 'warn', attributes: { order: 7 } });
  span.end();
  await telemetry.shutdown();

  const { traceId, spanId } = span.ref;
  const resource = { 'service.name': 'helpdesk' };
  expect(collector.spans()).toMatchObject([{ name: 'workflow.run', traceId, spanId, resource }]);
  expect(collector.logs()).toMatchObject([
    { body: 'careful', severityNumber: 13, severityText: 'WARN', attributes: { order: 7 }, traceId, spanId, resource },
  ]);
  expect(collector.metric('spanloom.workflow.run.duration')).toMatchObject({
    unit: 's',
    temporality: 'cumulative',
    resource,
  });
  expect(collector.requests.map(({ path }) => path).sort()).toEqual(
    SIGNALS.map((signal) => `/base/v1/${signal}?tenant=a`).sort(),
  );
  for (const { headers, format } of collector.requests) {
    expect([headers['x-key'], headers['content-encoding'] ?? 'none', `http/${format}`]).toEqual([
      'k',
      compression,
      protocol,
    ]);
  }
});

test('the spans are those that the official exporter sends', async () => {
  const [spanloomCollector, officialCollector] = await Promise.all([startTestCollector(), startTestCollector()]);
  const telemetry = createTestTelemetry({
    to: [otlp({ url: `${spanloomCollector.url}/v1/traces` }), new OTLPTraceExporter({ url: officialCollector.url })],
  });
  emitTrace(telemetry, 20, () => ({ list: ['a', 'é'], half: 0.5 }));
  expect(await telemetry.shutdown()).toMatchObject({ delivered: 40 });
  expect(spanloomCollector.spans()).toEqual(officialCollector.spans());
});

describe('endpoints', () => {
  test("a URL with a signal's path is used only for that signal", () => {
    expect(getUrls(otlp({ url: 'http://localhost:1/v1/traces' }))).toEqual([
      'http://localhost:1/v1/traces',
      undefined,
      undefined,
    ]);
  });

  test('the defaults are on localhost', () => {
    expect(getUrls(otlp())).toEqual(SIGNALS.map((signal) => `http://localhost:4318/v1/${signal}`));
    expect(otlp({ protocol: 'grpc' }).endpoint('traces')?.url).toContain('localhost:4317');
  });

  test("a signal's own variable is used unchanged, and without the general one enables only that signal", () => {
    setEnv({ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'http://localhost:1/spans' });
    expect(getUrls(otlp())).toEqual(['http://localhost:1/spans', undefined, undefined]);
    setEnv({ OTEL_EXPORTER_OTLP_ENDPOINT: 'http://localhost:2', OTEL_LOGS_EXPORTER: 'none' });
    expect(getUrls(otlp())).toEqual(['http://localhost:1/spans', 'http://localhost:2/v1/metrics', undefined]);
  });

  test('only requests to another machine are compressed', () => {
    const gzips = ['http://127.0.0.1:1', 'http://[::1]:1', 'https://otlp.example'].map(
      (url) => otlp({ url }).endpoint('traces')?.gzip,
    );
    expect(gzips).toEqual([false, false, true]);
  });
});

describe('the environment', () => {
  test.each(['console', 'none'])('OTEL_TRACES_EXPORTER=%s applies only without a "to" option', async (name) => {
    const collector = await startTestCollector();
    const print = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => print.mockRestore());
    setEnv({
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_TRACES_EXPORTER: name,
      OTEL_METRICS_EXPORTER: 'prometheus',
    });
    const getSignals = async (options) => {
      const requestCount = collector.requests.length;
      const telemetry = createTestTelemetry(options);
      emitTrace(telemetry);
      await telemetry.shutdown();
      return collector.requests.slice(requestCount).map(({ signal }) => signal);
    };
    expect(await getSignals({})).toEqual([]);
    expect(await getSignals({ to: [otlp({ url: collector.url })] })).toEqual(['traces', 'metrics']);
  });

  test('is sufficient to export', async () => {
    const collector = await startTestCollector();
    setEnv({
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      OTEL_EXPORTER_OTLP_HEADERS: 'authorization=Bearer%20abc,team=all',
      OTEL_EXPORTER_OTLP_TRACES_HEADERS: 'team=traces',
      OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE: 'Delta',
      OTEL_BSP_MAX_EXPORT_BATCH_SIZE: '2',
      OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT: '200',
    });
    const telemetry = createTestTelemetry();
    emitTrace(telemetry, 4, () => ({ text: 'x'.repeat(1_000) }));
    await telemetry.shutdown();
    const traces = { format: 'json', signal: 'traces', headers: { authorization: 'Bearer abc', team: 'traces' } };
    expect(collector.requests).toMatchObject([traces, traces, { signal: 'metrics', headers: { team: 'all' } }]);
    expect(collector.metric('spanloom.workflow.run.duration')?.temporality).toBe('delta');
    expect(String(collector.spans()[0].attributes.text).length).toBeLessThanOrEqual(200);
  });

  test('does not supply headers to a vendor or to another origin', async () => {
    const [envCollector, other] = await Promise.all([startTestCollector(), startTestCollector()]);
    setEnv({ OTEL_EXPORTER_OTLP_ENDPOINT: envCollector.url, OTEL_EXPORTER_OTLP_HEADERS: 'x-key=mine' });
    const vendor = { name: 'vendor', endpoint: (signal: string) => ({ url: `${other.url}/${signal}`, headers: {} }) };
    const telemetry = createTestTelemetry({ to: [otlp({ url: envCollector.url }), otlp({ url: other.url }), vendor] });
    emitTrace(telemetry);
    await telemetry.shutdown();
    expect(envCollector.requests.map(({ headers }) => headers['x-key'])).toEqual(['mine', 'mine']);
    expect(other.requests.map(({ headers }) => headers['x-key'])).toEqual(Array(4).fill(undefined));
  });

  test('an invalid value is ignored, with one warning', () => {
    setEnv({ OTEL_EXPORTER_OTLP_PROTOCOL: 'thrift' });
    expect(otlp().endpoint('traces')?.protocol).toBe('http/protobuf');
    expect(warnings).toEqual([expect.stringContaining('OTEL_EXPORTER_OTLP_PROTOCOL is ignored')]);
  });

  test('can disable all telemetry', async () => {
    const collector = await startTestCollector();
    setEnv({ OTEL_SDK_DISABLED: 'true' });
    const telemetry = createTestTelemetry({ to: [otlp({ url: collector.url })] });
    emitTrace(telemetry);
    expect([(await telemetry.shutdown()).delivered, collector.requests]).toEqual([0, []]);
  });

  test('sets the certificate to trust', async () => {
    const extensions = [{ name: 'subjectAltName' as const, altNames: [{ type: 7 as const, ip: '127.0.0.1' }] }];
    const pems = await generate([{ name: 'commonName', value: 'collector' }], {
      keyType: 'ec',
      algorithm: 'sha256',
      extensions,
    });
    const server = createServer({ key: pems.private, cert: pems.cert }, (request, response) =>
      request.resume().on('end', () => response.end()),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const directory = await mkdtemp(join(tmpdir(), 'spanloom-tls-'));
    onTestFinished(() => (server.close(), rm(directory, { recursive: true })));
    await writeFile(join(directory, 'ca.pem'), pems.cert);
    const url = `https://127.0.0.1:${(server.address() as any).port}`;

    expect((await createTestTelemetry({ to: [otlp({ url })] }).check()).problems[0].reason).toContain('certificate');
    setEnv({ OTEL_EXPORTER_OTLP_CERTIFICATE: join(directory, 'ca.pem') });
    expect(await createTestTelemetry({ to: [otlp({ url })] }).check()).toMatchObject({ ok: true });
  });
});

describe('check', () => {
  test('sends one span to each destination regardless of the sampler, and reports each failure', async () => {
    const [healthy, forbidden, unresponsive] = await Promise.all([
      startTestCollector(),
      startTestCollector({ respond: () => 403 }),
      startTestCollector({ respond: () => 'hang' }),
    ]);
    const vendor = { ...otlp({ url: forbidden.url }), name: 'vendor', hints: { 403: 'Is the site right?' } };
    const to = [
      otlp({ url: healthy.url }),
      vendor,
      otlp({ url: unresponsive.url, timeout: 200 }),
      otlp({ url: (await reserveCollector()).url }),
    ];
    const telemetry = createTestTelemetry({ to, sampler: 0 });
    const { ok, destinations, problems, traceId } = await telemetry.check();
    expect(destinations).toEqual([
      { destination: 'otlp', ok: true, reason: undefined },
      { destination: 'vendor', ok: false, reason: expect.stringContaining('403. Is the site right?') },
      { destination: 'otlp#2', ok: false, reason: expect.stringContaining('did not respond') },
      { destination: 'otlp#3', ok: false, reason: expect.stringContaining('Is the collector running') },
    ]);
    expect([ok, problems.length]).toEqual([false, 3]);
    expect(healthy.spans()).toMatchObject([{ name: 'spanloom.check', traceId }]);
    expect(await telemetry.flush()).toEqual({ delivered: 0, dropped: 0, pending: 0, scores: NO_SCORES, problems: [] });
  });

  test('reports a destination that has not responded within its own timeout', async () => {
    const { url } = await startTestCollector({ respond: () => 'hang' });
    const { problems } = await createTestTelemetry({ to: [otlp({ url, timeout: 600_000 })] }).check({ timeout: 50 });
    expect(problems).toEqual([{ destination: 'otlp', reason: expect.stringContaining('did not respond') }]);
  });
});

describe('no credential appears', () => {
  const KEY = 'opensesame';
  const inspectDeeply = (value: unknown) =>
    inspect(value, { depth: 20, showHidden: true, getters: true }) + JSON.stringify(value);

  test.each([401, 400, 200])('in objects, reports or warnings, even if a %i response echoes it', async (status) => {
    const { port } = await startTestCollector({
      respond: ({ headers, path }) => {
        const message = `${headers.authorization} ${String(headers['x-key'])} ${path} ${KEY}-basic`;
        return status === 200 ? { rejected: 1, message } : { status, body: message };
      },
    });
    const headers = { 'x-key': `${KEY}-header`, authorization: `Basic ${btoa(`me:${KEY}-basic`)}` };
    const destination = otlp({ url: `http://me:${KEY}-url@127.0.0.1:${port}/?k=${KEY}-query`, headers });
    const telemetry = createTestTelemetry({ to: [destination] });
    emitTrace(telemetry);
    const all = [destination, telemetry, await telemetry.check(), await telemetry.flush(), warnings]
      .map(inspectDeeply)
      .join();
    expect(warnings).toHaveLength(1);
    expect(all).not.toMatch(new RegExp(`${KEY}|${headers.authorization.slice(6)}`));
  });

  test.each([
    () => otlp({ url: `collector:4318/${KEY}` }),
    () => otlp(`https://otlp.example/?k=${KEY}` as any),
    () => createTelemetry({ to: [otlp({ headers: { authorization: `${KEY}\n` } })] }),
    () => createTelemetry({ to: [otlp({ headers: { [`Bearer ${KEY}`]: '' } })] }),
  ])('in the error for invalid option %#', (create) => {
    expect(create).toThrow(
      expect.toSatisfy((error: any) => error.code === 'invalid_option' && !inspectDeeply(error).includes(KEY)),
    );
  });
});
