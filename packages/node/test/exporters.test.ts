import { metricFilter, otlp } from '@spanloom/node';
import { AggregationTemporality, InMemoryMetricExporter, InMemorySpanExporter } from '@spanloom/node/sdk';
import { describe, expect, test, vi } from 'vitest';
import {
  NO_SCORES,
  reserveCollector,
  startTestCollector,
  waitUntil,
  createTestTelemetry,
  emitTrace,
  warnings,
} from './support.ts';

const DURATION = 'spanloom.workflow.run.duration';
const hang = () => new Promise<void>(() => {});

describe('a SpanExporter', () => {
  test('receives its own copy, under its own policy', async () => {
    const [hidden, full] = [new InMemorySpanExporter(), new InMemorySpanExporter()];
    const telemetry = createTestTelemetry({
      to: [hidden, { exporter: full, content: 'full', omit: [] }],
      omit: ['message.send'],
    });
    telemetry.start({ operation: 'chat', content: { 'gen_ai.input.messages': () => ['hello'] } }).end();
    telemetry.start({ operation: 'message.send' }).end();
    expect(await telemetry.flush()).toMatchObject({ delivered: 3 });
    const getMessages = (exporter: InMemorySpanExporter) =>
      exporter.getFinishedSpans().map((span) => span.attributes['gen_ai.input.messages']);
    expect([getMessages(hidden), getMessages(full)]).toEqual([['HIDDEN:non-empty'], ['["hello"]', undefined]]);
  });

  test('is never called concurrently, and is flushed and shut down once', async () => {
    const concurrencies: number[] = [];
    let activeCalls = 0;
    const exporter = {
      export(_: unknown, done: any) {
        concurrencies.push(++activeCalls);
        setImmediate(() => (activeCalls--, done({ code: 0 })));
      },
      forceFlush: vi.fn(async () => {}),
      shutdown: vi.fn(async () => {}),
    };
    const telemetry = createTestTelemetry({ to: [exporter] });
    emitTrace(telemetry, 2_000);
    await Promise.all([telemetry.shutdown(), telemetry.shutdown()]);
    expect([concurrencies, exporter.forceFlush.mock.calls.length, exporter.shutdown.mock.calls.length]).toEqual([
      [1, 1, 1, 1],
      1,
      1,
    ]);
  });

  const exportError = new Error('disk full at https://me:secret@host/?token=secret');
  test.each([
    ['fails', (_: unknown, done: any) => done({ code: 1, error: exportError })],
    [
      'throws',
      vi.fn(() => {
        throw exportError;
      }),
    ],
    ['rejects', () => Promise.reject(exportError)],
  ])('that %s is reported, and does not affect the others', async (_, send) => {
    const healthy = new InMemorySpanExporter();
    const telemetry = createTestTelemetry({
      to: [{ export: send, shutdown: () => Promise.reject(exportError) }, healthy],
    });
    emitTrace(telemetry, 3);
    const problems = [{ destination: 'exporter', reason: expect.stringContaining('disk full at https://host') }];
    expect(await telemetry.shutdown()).toEqual({ delivered: 3, dropped: 3, pending: 0, scores: NO_SCORES, problems });
    expect(warnings).toEqual([expect.not.stringContaining('secret')]);
  });

  test('that hangs does not block shutdown', async () => {
    const telemetry = createTestTelemetry({ to: [{ export() {}, forceFlush: hang, shutdown: hang }] });
    emitTrace(telemetry, 3);
    expect(await telemetry.shutdown({ timeout: 50 })).toMatchObject({ dropped: 3, pending: 0 });
  });
});

describe('metrics', () => {
  test('reach a MetricExporter at its interval, in its temporality, through the views', async () => {
    const exporter = new InMemoryMetricExporter(AggregationTemporality.DELTA);
    const telemetry = createTestTelemetry({
      to: [],
      metricExporters: [{ exporter, interval: 20 }],
      views: [metricFilter(DURATION, [])],
    });
    const getPoints = () =>
      exporter
        .getMetrics()
        .flatMap((each) => each.scopeMetrics[0].metrics.filter((metric) => metric.descriptor.name === DURATION))
        .flatMap((metric): any => metric.dataPoints);
    for (const exports of [1, 2]) {
      emitTrace(telemetry);
      await waitUntil(() => expect(getPoints()).toHaveLength(exports));
    }
    expect(getPoints().map(({ attributes, value }) => [attributes, value.count])).toEqual([
      [{}, 1],
      [{}, 1],
    ]);
  });

  test('are sent as deltas and gauges, with its resource, to a destination that requires it', async () => {
    const collector = await startTestCollector();
    const metricOptions = {
      temporality: 'delta',
      upDownCountersAsGauges: true,
      resourceAttributes: { team: 'a' },
    } as const;
    const telemetry = createTestTelemetry({ to: [{ ...otlp({ url: collector.url }), ...metricOptions }] });
    telemetry.start({ operation: 'workflow.run', attributes: { 'workflow.id': 'w' } });
    for (let round = 0; round < 2; round++) {
      emitTrace(telemetry);
      await telemetry.flush();
      expect(collector.metric(DURATION)).toMatchObject({
        temporality: 'delta',
        points: [{ count: 1 }],
        resource: { team: 'a' },
      });
      expect(collector.metric('spanloom.workflow.run.active')).toMatchObject({ type: 'gauge', points: [{ value: 1 }] });
    }
  });

  test.each([
    ['delta', [1, 1, 1]],
    ['cumulative', [3]],
  ] as const)('that are %s survive an outage', async (temporality, counts) => {
    const reserved = await reserveCollector();
    const telemetry = createTestTelemetry({ to: [otlp({ url: reserved.url, signals: ['metrics'], temporality })] });
    for (let round = 0; round < 3; round++) {
      emitTrace(telemetry);
      await telemetry.flush({ timeout: 50 });
    }
    const collector = await reserved.start();
    await telemetry.shutdown();
    const points = collector.metrics().flatMap((metric) => (metric.name === DURATION ? metric.points : []));
    expect(points.map((point) => point.count).slice(-counts.length)).toEqual(counts);
    expect(points.length).toBeLessThanOrEqual(counts.length + 1);
  });

  test('are split when they are too large', async () => {
    const collector = await startTestCollector({ respond: (request) => (request.body.length > 60_000 ? 413 : 200) });
    const telemetry = createTestTelemetry({ to: [otlp({ url: collector.url, signals: ['metrics'] })] });
    for (let id = 0; id < 1_000; id++)
      telemetry.start({ operation: 'workflow.run', attributes: { 'workflow.id': `w${id}` } }).end();
    expect((await telemetry.shutdown()).problems).toEqual([]);
    expect(collector.metrics().flatMap((metric) => (metric.name === DURATION ? metric.points : []))).toHaveLength(
      1_000,
    );
  });
});
