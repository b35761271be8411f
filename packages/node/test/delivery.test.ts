import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { otlp } from '@spanloom/node';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  NO_SCORES,
  reserveCollector,
  startTestCollector,
  waitUntil,
  createTestTelemetry,
  emitTrace,
  warnings,
} from './support.ts';

const createReport = (delivered: number) => ({ delivered, dropped: 0, pending: 0, scores: NO_SCORES, problems: [] });
const getSpanIds = (spans: { spanId: string }[]) => new Set(spans.map((span) => span.spanId));
const createTraceDestination = (url: string) => otlp({ url, signals: ['traces'] });

/** Resolves after an HTTP request of this process has failed, and its sender has handled the error. */
function waitForRequestError() {
  return new Promise((resolve) => {
    subscribe('http.client.request.error', function onError() {
      unsubscribe('http.client.request.error', onError);
      setImmediate(resolve);
    });
  });
}

describe('no span is lost', () => {
  test('in a burst of 100,000 spans to a slow collector', async () => {
    const seen = new Set();
    const { url } = await startTestCollector({
      latency: 50,
      keep: false,
      respond: (request) => request.spans.forEach((span) => seen.add(span.spanId)),
    });
    const telemetry = createTestTelemetry({ to: [otlp({ url })] });
    emitTrace(telemetry, 100_000);
    expect(await telemetry.shutdown({ timeout: 28_000 })).toEqual(createReport(100_000));
    expect(seen.size).toBe(100_000);
  });

  test('without a flush', async () => {
    const collector = await startTestCollector();
    emitTrace(createTestTelemetry({ to: [otlp({ url: collector.url })] }), 3);
    await waitUntil(() => expect(collector.spans()).toHaveLength(3));
  });

  test('across an outage, which is reported only while it lasts', async () => {
    const reserved = await reserveCollector();
    const telemetry = createTestTelemetry({ to: [otlp({ url: reserved.url })] });
    emitTrace(telemetry, 5_000);
    await waitForRequestError();
    expect(await telemetry.flush({ timeout: 600 })).toEqual({
      ...createReport(0),
      pending: 5_000,
      problems: [{ destination: 'otlp', reason: expect.stringMatching(/spans are waiting.*ECONNREFUSED/) }],
    });
    const collector = await reserved.start();
    await waitUntil(() => expect(getSpanIds(collector.spans()).size).toBe(5_000));
    expect(await telemetry.flush()).toEqual(createReport(5_000));
    expect(warnings).toHaveLength(1);
  });

  test.each([429, 502, 503, 504, 'reset', 'hang'] as const)('after %s', async (reply) => {
    let failures = 2;
    const collector = await startTestCollector({ respond: () => (failures-- > 0 ? reply : 200) });
    const telemetry = createTestTelemetry({ to: [otlp({ url: collector.url, signals: ['traces'], timeout: 500 })] });
    emitTrace(telemetry, 10);
    expect(await telemetry.flush()).toEqual(createReport(10));
    expect(getSpanIds(collector.spans()).size).toBe(10);
    expect(warnings).toEqual([]);
  });

  test.each([
    ['seconds', () => '1'],
    ['a date', () => new Date(Date.now() + 2_100).toUTCString()],
  ])('when Retry-After is %s, which a flush also obeys', async (_, retryAfter) => {
    const collector = await startTestCollector({
      respond: (): any =>
        collector.requests.length === 1 ? { status: 429, headers: { 'retry-after': retryAfter() } } : 200,
    });
    const telemetry = createTestTelemetry({ to: [createTraceDestination(collector.url)] });
    emitTrace(telemetry, 10);
    expect(await telemetry.flush()).toEqual(createReport(10));
    expect(collector.requests[1].time - collector.requests[0].time).toBeGreaterThan(990);
  });

  test.each([413, 'reset'] as const)('when large requests get %s', async (reply) => {
    const collector = await startTestCollector({ respond: (request) => (request.body.length > 300_000 ? reply : 200) });
    const telemetry = createTestTelemetry({ to: [createTraceDestination(collector.url)] });
    emitTrace(telemetry, 1_000, () => ({ text: 'x'.repeat(1_000) }));
    expect(await telemetry.flush()).toEqual(createReport(1_000));
    expect(collector.spans().filter((span) => span.attributes.text === 'x'.repeat(1_000))).toHaveLength(999);
  });

  test("when one span of 500 has 10 MB and the collector's limit is 20 kB", async () => {
    const collector = await startTestCollector({ respond: (request) => (request.body.length > 20_000 ? 413 : 200) });
    const telemetry = createTestTelemetry({ to: [createTraceDestination(collector.url)] });
    emitTrace(telemetry, 500, (index) => ({ text: index === 250 ? 'é'.repeat(5_000_000) : 'whole' }));
    expect(await telemetry.flush()).toEqual(createReport(500));
    const truncated = collector
      .spans()
      .filter(({ name, attributes }) => name === 'step' && attributes.text !== 'whole');
    expect(truncated.map((span) => span.attributes.index)).toEqual([250]);
    expect(getSpanIds(collector.spans()).size).toBe(500);
  });

  test.each(['http/protobuf', 'http/json'] as const)(
    'under a known request limit, which %s never exceeds',
    async (protocol) => {
      const collector = await startTestCollector();
      const endpoint = { url: collector.url, headers: {}, protocol, maxRequestBytes: 50_000 };
      const telemetry = createTestTelemetry({
        to: [{ name: 'small', endpoint: (signal) => (signal === 'traces' ? endpoint : undefined) }],
      });
      emitTrace(telemetry, 2_000, (index) => ({ text: index === 7 ? 'x'.repeat(60_000) : 'whole' }));
      expect(await telemetry.flush()).toEqual(createReport(2_000));
      expect(Math.max(...collector.requests.map((request) => request.body.length))).toBeLessThanOrEqual(50_000);
    },
  );
});

describe('a loss is counted, with one warning', () => {
  test.each([
    [401, /401.*key is missing or invalid/],
    [404, /404.*Check the URL/],
    [413, /413.*size limit/],
    [500, /500/],
    [{ status: 400, body: '{"message":"bad \u001b[2J field"}' }, /400.*bad.*field/],
    [{ status: 308, headers: { location: '/elsewhere' } }, /308.*final URL/],
    [{ body: '<!doctype html><title>Jaeger UI</title>' }, /web page/],
  ])('for %j', async (reply, reason) => {
    const { url } = await startTestCollector({ respond: () => reply });
    const telemetry = createTestTelemetry({ to: [otlp({ url, name: 'backend' })] });
    for (const dropped of [4, 8]) {
      emitTrace(telemetry, 3);
      const span = telemetry.start({ operation: 'logger' });
      span.event('hello', { level: 'info' });
      span.end();
      const problems = [{ destination: 'backend', reason: expect.stringMatching(reason) }];
      expect(await telemetry.flush()).toEqual({ delivered: 0, dropped, pending: 0, scores: NO_SCORES, problems });
    }
    expect(warnings).toEqual([expect.stringMatching(/^spanloom: backend: spans were dropped: \P{Cc}+$/u)]);
  });

  test.each(['http/protobuf', 'http/json'] as const)('for a 200 that rejects spans, in %s', async (protocol) => {
    const collector = await startTestCollector({ respond: () => ({ rejected: 2, message: 'too old' }) });
    const telemetry = createTestTelemetry({ to: [otlp({ url: collector.url, protocol, signals: ['traces'] })] });
    emitTrace(telemetry, 5);
    const problems = [{ destination: 'otlp', reason: expect.stringContaining('too old') }];
    expect(await telemetry.flush()).toEqual({ delivered: 3, dropped: 2, pending: 0, scores: NO_SCORES, problems });
    expect(collector.requests).toHaveLength(1);
  });

  test('for a backend that accepts only traces', async () => {
    const { url } = await startTestCollector({ respond: (request) => (request.signal === 'traces' ? 200 : 404) });
    const telemetry = createTestTelemetry({ to: [otlp({ url })] });
    emitTrace(telemetry, 2);
    expect(await telemetry.shutdown()).toMatchObject({ delivered: 2, dropped: 0 });
    expect(warnings).toEqual([expect.stringContaining("signals: ['traces']")]);
  });

  test('for spans that end after shutdown', async () => {
    const telemetry = createTestTelemetry({ to: [otlp({ url: (await startTestCollector()).url })] });
    await telemetry.shutdown();
    emitTrace(telemetry, 2);
    expect(await telemetry.flush()).toMatchObject({ dropped: 2, pending: 0 });
    expect(warnings).toEqual([expect.stringContaining('after shutdown()')]);
  });

  test('for a collector that never responds, while the other receives all spans and the dropped count', async () => {
    const [unresponsive, healthy] = await Promise.all([
      startTestCollector({ respond: () => 'hang' }),
      startTestCollector(),
    ]);
    const telemetry = createTestTelemetry({
      to: [otlp({ url: unresponsive.url, name: 'unresponsive' }), otlp({ url: healthy.url })],
    });
    emitTrace(telemetry, 10);
    const problems = [
      { destination: 'unresponsive', reason: expect.stringMatching(/export aborted at shutdown.*did not respond/) },
    ];
    expect(await telemetry.shutdown({ timeout: 9_000 })).toEqual({
      delivered: 10,
      dropped: 10,
      pending: 0,
      scores: NO_SCORES,
      problems,
    });
    expect(healthy.metric('spanloom.telemetry.spans.dropped')?.points).toEqual([
      {
        value: 10,
        attributes: { 'spanloom.telemetry.destination': 'unresponsive', 'spanloom.telemetry.reason': 'timeout' },
      },
    ]);
  });
});

describe('a full queue', () => {
  test('stays within its limit, and drops roots and errors last', async () => {
    const reserved = await reserveCollector();
    const telemetry = createTestTelemetry({ to: [createTraceDestination(reserved.url)], maxQueueBytes: 256 * 1024 });
    const padding = { text: 'x'.repeat(500) };
    for (let run = 0; run < 100; run++) {
      const root = telemetry.start({ operation: 'root', attributes: padding });
      for (let step = 0; step < 100; step++) {
        const span = telemetry.start({ operation: 'step', parent: root.ref, attributes: padding });
        span.end(step === 50 ? { error: new Error('no') } : undefined);
      }
      root.end();
    }
    const collector = await reserved.start();
    const { delivered, dropped } = await telemetry.flush();
    expect([delivered, delivered + dropped]).toEqual([collector.spans().length, 10_100]);
    expect(collector.spans().filter((span) => span.name === 'root')).toHaveLength(100);
    expect(collector.spans().filter((span) => span.status.code === 'error')).toHaveLength(100);
    expect(delivered * 500).toBeLessThan(256 * 1024);
    expect(warnings).toEqual([expect.stringContaining('queue is full')]);

    emitTrace(telemetry, 100);
    expect(await telemetry.flush()).toMatchObject({ delivered: delivered + 100, dropped });
  });
});

describe('flush', () => {
  test('can be called repeatedly and concurrently', async () => {
    const collector = await startTestCollector();
    const telemetry = createTestTelemetry({ to: [otlp({ url: collector.url })] });
    for (const total of [2, 4, 6]) {
      emitTrace(telemetry, 2);
      expect(await Promise.all([telemetry.flush(), telemetry.flush()])).toEqual([
        createReport(total),
        createReport(total),
      ]);
      expect(collector.spans()).toHaveLength(total);
    }
  });

  test('does not wait for spans that end after it was called', async () => {
    const { url } = await startTestCollector({
      respond: (request) => (request.spans.length === 1 ? 200 : 'hang'),
      latency: 400,
    });
    const telemetry = createTestTelemetry({ to: [createTraceDestination(url)] });
    emitTrace(telemetry, 1);
    const flushed = telemetry.flush({ timeout: Infinity });
    emitTrace(telemetry, 2);
    expect(await flushed).toEqual({ ...createReport(1), pending: 2 });
  });

  test('does not wait for a Retry-After that is longer than its timeout', async () => {
    const { url } = await startTestCollector({ respond: () => ({ status: 429, headers: { 'retry-after': '600' } }) });
    const telemetry = createTestTelemetry({ to: [createTraceDestination(url)] });
    emitTrace(telemetry, 2);
    expect(await telemetry.flush({ timeout: 300_000 })).toMatchObject({
      pending: 2,
      problems: [{ reason: expect.stringContaining('429') }],
    });
  });
});

test('for any sequence of responses, each span arrives once or is counted as dropped', async () => {
  const replies = fc.array(fc.constantFrom(200, 400, 413, 503, 'reset' as const), { maxLength: 5 });
  const property = fc.asyncProperty(replies, fc.integer({ min: 1, max: 3_000 }), async (script, count) => {
    const remaining = [...script];
    const collector = await startTestCollector({ respond: () => remaining.shift() });
    const telemetry = createTestTelemetry({ to: [createTraceDestination(collector.url)], maxQueueBytes: 300_000 });
    emitTrace(telemetry, count);
    const { delivered, dropped, pending, problems } = await telemetry.shutdown();
    expect([delivered + dropped, pending, problems.length > 0]).toEqual([count, 0, dropped > 0]);
    expect([collector.spans().length, getSpanIds(collector.spans()).size]).toEqual([delivered, delivered]);
  });
  await fc.assert(property, { seed: 5, numRuns: 15 });
});
