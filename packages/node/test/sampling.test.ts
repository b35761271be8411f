import { ROOT_CONTEXT, trace as api } from '@opentelemetry/api';
import { otlp, type TelemetryOptions } from '@spanloom/node';
import { SamplingDecision } from '@spanloom/node/sdk';
import { describe, expect, test } from 'vitest';
import { startTestCollector, setEnv, createTestTelemetry, emitTrace } from './support.ts';

const UNSAMPLED = { traceId: 'a'.repeat(32), spanId: 'b'.repeat(16), traceFlags: 0 };
const FAILURE = { error: new Error('no') };

async function setUp(options: TelemetryOptions = {}) {
  const collector = await startTestCollector();
  const telemetry = createTestTelemetry({ to: [otlp({ url: collector.url })], ...options });
  return {
    collector,
    telemetry,
    getNames: async () => (await telemetry.flush(), collector.spans().map((span) => span.name)),
  };
}

test('by default a run is kept under an unsampled parent', async () => {
  const { telemetry, getNames } = await setUp();
  telemetry.start({ operation: 'run', continues: UNSAMPLED }).end();
  expect(await getNames()).toEqual(['run']);
});

test('OTEL_TRACES_SAMPLER can follow the parent', async () => {
  setEnv({ OTEL_TRACES_SAMPLER: 'parentbased_traceidratio', OTEL_TRACES_SAMPLER_ARG: '1' });
  const { telemetry, getNames } = await setUp();
  telemetry.start({ operation: 'follower', continues: UNSAMPLED }).end();
  telemetry.start({ operation: 'root' }).end();
  expect(await getNames()).toEqual(['root']);
});

test('a ratio keeps whole traces, and the metrics count every run', async () => {
  const { telemetry, collector } = await setUp({ sampler: 0.5 });
  const sampled = Array.from({ length: 200 }, () => emitTrace(telemetry, 3)).filter((ref) => ref.traceFlags === 1);
  expect(await telemetry.flush()).toMatchObject({ delivered: sampled.length * 3, dropped: 0 });
  expect(Math.abs(sampled.length - 100)).toBeLessThan(60);
  expect(collector.metric('spanloom.workflow.run.duration')?.points[0].count).toBe(200);
});

test('a sampler receives the attributes', async () => {
  const shouldSample = (...[, , , , attributes]: any[]) => ({
    decision: attributes.vip ? SamplingDecision.RECORD_AND_SAMPLED : SamplingDecision.NOT_RECORD,
  });
  const { telemetry, getNames } = await setUp({ sampler: { shouldSample } });
  for (const vip of [true, false]) telemetry.start({ operation: `vip ${vip}`, attributes: { vip } }).end();
  expect(await getNames()).toEqual(['vip true']);
});

describe('keep', () => {
  test('failed runs arrive complete, with their content, and the others are dropped', async () => {
    const { telemetry, collector } = await setUp({ sampler: 0, keep: { failed: true }, content: 'full' });
    const roots = Array.from({ length: 200 }, () => telemetry.start({ operation: 'workflow.run' }));
    for (const target of ['before', 'at', 'after']) {
      roots.forEach(({ ref: parent }, run) => {
        const span = telemetry.start({ operation: 'step', target, parent, content: { 'executor.input': () => run } });
        span.end(run === 77 && target === 'at' ? FAILURE : undefined);
      });
    }
    for (const root of roots) root.end();
    expect(await telemetry.flush()).toMatchObject({ delivered: 4, dropped: 0 });
    const { traceId, spanId, traceFlags } = roots[77].ref;
    const step = { traceId, parentSpanId: spanId, attributes: { 'executor.input': '77' } };
    expect(collector.spans()).toMatchObject([step, step, step, { spanId }]);
    expect([traceFlags, ...collector.spans().map((span) => span.flags & 1)]).toEqual([0, 1, 1, 1, 1]);
  });

  test('slow traces arrive complete', async () => {
    const { telemetry, getNames } = await setUp({ sampler: 0, keep: { slowerThan: 60_000 } });
    for (const [name, age] of [
      ['slow', 61_000],
      ['quick', 0],
    ] as const) {
      const root = telemetry.tracer.startSpan(name, { startTime: Date.now() - age });
      telemetry.tracer.startSpan(`in ${name}`, {}, api.setSpan(ROOT_CONTEXT, root)).end();
      root.end();
    }
    expect(await getNames()).toEqual(['in slow', 'slow']);
  });

  test('a successful run does not discard the spans of a failing run in the same trace', async () => {
    const { telemetry, getNames } = await setUp({ sampler: 0, keep: { failed: true } });
    const [good, bad] = ['good', 'bad'].map((operation) => telemetry.start({ operation, continues: UNSAMPLED }));
    telemetry.start({ operation: 'in bad', parent: bad.ref }).end();
    good.end();
    bad.end(FAILURE);
    expect(await getNames()).toEqual(['in bad', 'good', 'bad']);
  });

  test('a trace that exceeds the buffer is kept', async () => {
    const { telemetry } = await setUp({ sampler: 0, keep: { failed: true } });
    const text = 'x'.repeat(60_000);
    emitTrace(telemetry, 600, () => ({ text }));
    emitTrace(telemetry, 5);
    expect(await telemetry.flush({ timeout: 25_000 })).toMatchObject({ delivered: 600, dropped: 0 });
  });
});
