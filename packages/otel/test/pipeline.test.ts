// The extension interface, with a transport whose results each test decides.
import { NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import { createSink, DeliveryStats, DestinationExporter, SpanRouter } from '@spanloom/otel/pipeline';
import type { ExportResult, SpanCopy } from '@spanloom/otel/pipeline';
import { createMasker } from '@spanloom/redaction';
import type { Destination } from '@spanloom/sink';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';

const error = { code: 'scripted', reason: 'the script says so' };

beforeEach(() => {
  vi.useFakeTimers();
  vi.spyOn(console, 'warn').mockImplementation(() => {});
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** The transport returns `results` in order, and then accepts every request. */
function setUp(destination: Partial<Destination> = {}, results: ExportResult[] = []) {
  const requests: SpanCopy[][] = [];
  const send = (spans, onResult) => void (requests.push(spans), onResult(results.shift() ?? { kind: 'accepted' }));
  const traces = { concurrency: 1, maxItems: 100, maxBytes: Infinity, send };
  const stats = new DeliveryStats();
  const exporter = new DestinationExporter('test', destination, { traces }, { stats });
  const router = new SpanRouter([exporter], stats, { ownsProvider: true });
  const tracerProvider = new NodeTracerProvider({ spanProcessors: [router.processor] });
  const sink = createSink(router, { tracerProvider, masker: createMasker(), hasCustomSampler: false });
  const emitSpans = (count: number) => Array.from({ length: count }, () => sink.start({ operation: 'step' }).end());
  return { sink, router, requests, emitSpans };
}

describe('the queue', () => {
  test('sends a batch 250 ms after its first span', async () => {
    const { requests, emitSpans } = setUp();
    emitSpans(1);
    await vi.advanceTimersByTimeAsync(249);
    emitSpans(1);
    expect(requests).toEqual([]);
    await vi.advanceTimersByTimeAsync(1);
    expect(requests.map(({ length }) => length)).toEqual([2]);
  });

  test.each([
    [{ kind: 'accepted' }, [4], 4],
    [{ kind: 'partial', rejectedCount: 1, error }, [4], 3],
    [{ kind: 'rejected', error }, [4], 0],
    [{ kind: 'too-large', error }, [4, 2, 2], 4],
    [{ kind: 'unencodable', error }, [4, 2, 2], 4],
    [{ kind: 'retry', error }, [4, 4], 4],
  ] as const)(
    'after the result %j, has sent the batches %j and delivered %i spans',
    async (result, sizes, delivered) => {
      const { router, requests, emitSpans } = setUp({}, [result]);
      emitSpans(4);
      const [report] = await Promise.all([router.flush(), vi.advanceTimersByTimeAsync(1_000)]);
      expect(requests.map(({ length }) => length)).toEqual(sizes);
      expect(report).toMatchObject({ delivered, dropped: 4 - delivered, pending: 0 });
    },
  );

  test('obeys Retry-After for at most 15 minutes', async () => {
    const { requests, emitSpans } = setUp({}, [{ kind: 'retry', retryAfterMs: 3_600_000, error }]);
    emitSpans(1);
    await vi.advanceTimersByTimeAsync(250 + 15 * 60_000 - 1);
    expect(requests).toHaveLength(1);
    await vi.advanceTimersByTimeAsync(1);
    expect(requests).toHaveLength(2);
  });

  test('warns once of an outage that has lasted 30 s, and keeps retrying', async () => {
    const { requests, emitSpans } = setUp({}, Array(1_000).fill({ kind: 'retry', error }));
    emitSpans(1);
    await vi.advanceTimersByTimeAsync(30_000);
    expect(console.warn).not.toHaveBeenCalled();
    const requestCount = requests.length;
    await vi.advanceTimersByTimeAsync(45_000);
    expect(console.warn).toHaveBeenCalledExactlyOnceWith('spanloom: test: spans are waiting: the script says so');
    expect(requests.length - requestCount).toBeGreaterThanOrEqual(10);
  });
});

describe('the view', () => {
  test('moves the children and links of an omitted span to its parent, also from a stored ref', async () => {
    const { sink, router, requests } = setUp({ omit: ['omitted'] });
    const root = sink.start({ operation: 'root' });
    const ref = JSON.parse(JSON.stringify(sink.start({ operation: 'omitted', parent: root.ref }).ref));
    expect(ref.omitted).toEqual({ operation: 'omitted', parent: root.ref, detached: false });
    sink.start({ operation: 'child', parent: ref, links: [ref, root.ref] }).end();
    await router.shutdown();
    const { spanId } = root.ref;
    expect(requests.flat()).toMatchObject([
      { name: 'child', parentSpanContext: { spanId }, links: [{ context: { spanId } }] },
      { name: 'root' },
    ]);
  });

  test('sends the standard attributes if the adapter throws', async () => {
    const { sink, router, requests } = setUp({ adapt: () => JSON.parse('{') });
    sink.start({ operation: 'step', attributes: { a: 1 } }).end();
    expect(await router.flush()).toMatchObject({ delivered: 1, problems: [] });
    expect(requests[0][0].attributes).toEqual({ a: 1 });
  });

  test('keeps the newest 128 events, and counts the others', async () => {
    const { sink, router, requests } = setUp();
    const span = sink.start({ operation: 'step' });
    for (let index = 0; index < 130; index++) span.event(`event ${index}`);
    await router.shutdown();
    const { events, droppedEventsCount } = requests[0][0];
    expect([events.length, events[0].name, droppedEventsCount]).toEqual([128, 'event 2', 2]);
  });
});

test('a suspended span is exported once, by the sink that reopens it, with its id and events but not their content', async () => {
  const [first, second] = [setUp({ content: 'full' }), setUp({ content: 'full' })];
  const span = first.sink.start({ operation: 'run' });
  span.event('retry', { content: { 'error.message': () => 'opensesame' } });
  const stored = JSON.stringify(span.suspend!());
  expect(Object.keys(JSON.parse(stored))).toEqual(['ref', 'startedAt', 'events']);
  expect(stored).not.toContain('opensesame');

  second.sink.start({ operation: 'run', reopens: JSON.parse(stored) }).end();
  await Promise.all([first.router.shutdown(), second.router.shutdown()]);
  expect(first.requests).toEqual([]);
  expect(second.requests.flat().map((copy) => [copy.spanContext().spanId, copy.events[0].name])).toEqual([
    [span.ref.spanId, 'retry'],
  ]);
});
