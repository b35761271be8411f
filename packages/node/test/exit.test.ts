import { startCollector, type CollectorOptions } from '@spanloom/collector';
import { createTelemetry } from '@spanloom/node';
import { destinationProcessor } from '@spanloom/otel';
import { describe, expect, test, vi } from 'vitest';
import { spawnNode, getFixturePath } from './support.ts';

const WAITS_FOR_SIGTERM = /^(?:sigterm|handler|firstHandler|raise.*)$/;

async function runScenario(
  scenario: string,
  targets: (CollectorOptions | 'exporter')[] = [{}],
  signal: any = 'SIGTERM',
) {
  const collectors = await Promise.all(
    targets.map(async (target) => (target === 'exporter' ? undefined : startCollector(target))),
  );
  const collector = collectors.at(-1)!;
  const { child, output, exited } = spawnNode([
    getFixturePath('exit-scenarios.mjs'),
    scenario,
    ...collectors.map((each) => each?.url ?? 'exporter'),
  ]);
  if (WAITS_FOR_SIGTERM.test(scenario)) {
    await vi.waitUntil(() => output.stdout.includes('ready'), 15_000);
    child.kill(signal);
  } else if (scenario === 'exitInFlight') {
    await vi.waitUntil(() => collector.requests.length > 0, 15_000);
    child.kill('SIGUSR2');
  }
  const result = await exited;
  for (const each of collectors) await each?.close();
  return { ...result, collector };
}

describe.concurrent('when the process exits', () => {
  test.each([
    ['natural', 4, null],
    ['exit', 7, null],
    ['exitDuringShutdown', 7, null],
    ['throw', 1, null],
    ['reject', 1, null],
    ['sigterm', null, 'SIGTERM'],
    ['selfSignal', null, 'SIGTERM'],
    ['raiseImmediately', null, 'SIGTERM'],
    ['raiseFromOnceListener', null, 'SIGTERM'],
    ['raiseAfterShutdown', null, 'SIGTERM'],
    ['raiseLater', null, 'SIGTERM'],
  ])(
    '%s delivers all three signals and the open spans, and preserves the exit status',
    async (scenario, code, signal) => {
      const { collector, ...result } = await runScenario(scenario);
      expect(result).toMatchObject({ code, signal, stderr: expect.not.stringContaining('spanloom:') });
      expect(new Set(collector.spans().map((span) => span.spanId)).size).toBe(100);
      const forceEnded = collector.spans().filter((span) => span.attributes['error.type'] === '_OTHER');
      expect([...new Set(forceEnded.map((span) => span.name))]).toEqual(['executor.process', 'workflow.run']);
      expect(collector.logs()[0].body).toBe('working');
      expect(collector.metric('spanloom.workflow.run.duration')?.points).toMatchObject([
        { count: 1, attributes: { 'workflow.id': expect.any(String) } },
      ]);
    },
  );

  test.each(['handler', 'firstHandler', 'beforeExit'])(
    "the application's own %s ends its spans normally",
    async (scenario) => {
      const { collector, code } = await runScenario(scenario);
      expect(code).toBe(0);
      expect(collector.spans().map((span) => span.status.code)).toEqual(Array(100).fill('unset'));
    },
  );

  test.each(['SIGINT', 'SIGHUP'])('%s is handled like SIGTERM', async (signal) => {
    const { collector, ...result } = await runScenario('sigterm', [{}], signal);
    expect(result).toMatchObject({ code: null, signal, stderr: '' });
    expect(collector.spans().map(({ name }) => name)).toContain('workflow.run');

    const handled = await runScenario('handler', [{}], signal);
    expect(handled.code).toBe(0);
    expect(handled.collector.spans().map((span) => span.status.code)).toEqual(Array(100).fill('unset'));
  });

  test('SIGINT has no listener when stdin is a terminal', async () => {
    const { stdout } = await runScenario('terminal', []);
    expect(JSON.parse(stdout)).toEqual({ SIGINT: 0, SIGHUP: 1, SIGTERM: 1 });
  });

  test('no effect starts while an asynchronous exporter is flushed after a signal', async () => {
    const { stdout, signal } = await spawnNode([getFixturePath('effects-after-signal.mjs')]).exited;
    expect([signal, stdout]).toEqual(['SIGTERM', 'effect 1\neffect 2\neffect 3\nexported workflow.run\n']);
  });

  test('a request in flight is sent again', async () => {
    let requests = 0;
    const { collector } = await runScenario('exitInFlight', [{ respond: () => (requests++ === 0 ? 'hang' : 200) }]);
    expect(collector.spans()).toHaveLength(100);
  });

  test('503 is still retried, and 413 still split', async () => {
    let requests = 0;
    const { collector } = await runScenario('exit', [
      { respond: ({ spans }) => (requests++ === 0 ? 503 : spans.length > 60 ? 413 : 200) },
    ]);
    expect(collector.spans()).toHaveLength(100);
  });

  test('traces that end in a later exit listener arrive', async () => {
    const { collector, code } = await runScenario('lateTrace');
    expect([
      code,
      ...collector
        .spans()
        .slice(100)
        .map((span) => span.name),
    ]).toEqual([7, 'late', 'later']);
  });

  test.each([
    ['natural', 4, null],
    ['exit', 7, null],
    ['sigterm', null, 'SIGTERM'],
  ])(
    '%s aborts the export to an unresponsive collector, warns, and delivers to the other',
    async (scenario, code, signal) => {
      const { collector, ...result } = await runScenario(scenario, [{ respond: () => 'hang' }, {}]);
      expect(result).toMatchObject({
        code,
        signal,
        stderr: expect.stringMatching(/^spanloom: otlp: .*export aborted at exit.*\n$/),
      });
      expect(collector.spans()).toHaveLength(100);
    },
  );

  test.each(['natural', 'sigterm'])('%s waits for an exporter that needs the event loop', async (scenario) => {
    const { stdout, stderr } = await runScenario(scenario, ['exporter']);
    expect([stdout, stderr]).toEqual([expect.stringContaining('exported 100'), '']);
  });

  test('process.exit() cannot wait for an asynchronous exporter, and warns', async () => {
    expect(await runScenario('exit', ['exporter'])).toMatchObject({
      code: 7,
      stderr: expect.stringContaining('await telemetry.shutdown()'),
    });
  });

  test('a signal that is raised during a shutdown still terminates the process', async () => {
    expect(await runScenario('raiseDuringShutdown', [])).toMatchObject({ code: null, signal: 'SIGTERM' });
  });

  test("process.exit() delivers the application's own metrics under register", async () => {
    const { collector } = await runScenario('exitWithOwnMetric');
    expect(collector.metric('queries')?.points[0].value).toBe(2);
  });

  test('flushOnExit: false sends nothing', async () => {
    const { collector, code } = await runScenario('optOut');
    expect([code, collector.requests]).toEqual([0, []]);
  });
});

test('all telemetries and destination processors share one set of listeners, which the last shutdown removes', async () => {
  const countListeners = () => ['beforeExit', 'exit', 'SIGTERM', 'SIGHUP'].map((event) => process.listenerCount(event));
  const before = countListeners();
  const [last, ...others] = Array.from({ length: 20 }, () => createTelemetry({ to: [] }));
  const processor = destinationProcessor({ name: 'vendor', endpoint: () => undefined }, { export() {} });
  expect(countListeners().map((count, index) => count - before[index])).toEqual([1, 1, 1, 1]);
  await Promise.all([...others, processor].map((each) => each.shutdown()));
  expect(countListeners().map((count, index) => count - before[index])).toEqual([1, 1, 1, 1]);
  await last[Symbol.asyncDispose]();
  expect(countListeners()).toEqual(before);
});
