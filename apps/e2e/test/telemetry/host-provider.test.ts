import { execFile } from 'node:child_process';
import { cp, mkdtemp, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { BatchSpanProcessor, NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import { otelSink } from '@spanloom/otel';
import { expect, onTestFinished, test, vi } from 'vitest';
import { EXPECTED_INSTRUMENTS, getInstruments } from './expected-instruments.ts';
import { createDeskWorkflow, findOrphans, QUESTION, startTestCollector, findRoots } from './support.ts';

const REPOSITORY = join(import.meta.dirname, '../../../..');
const PACKAGES = [
  'sink',
  'semconv',
  'redaction',
  'metrics',
  'otel',
  'workflow',
  'agent',
  'testing',
  'langfuse',
  'weave',
  'datadog',
];

/** The packages are copied, as in an install: through a workspace link they would resolve their own copy of the API. */
async function installHostApplication(app) {
  const directory = await mkdtemp(join(tmpdir(), 'spanloom-host-'));
  onTestFinished(() => rm(directory, { recursive: true }));
  for (const file of PACKAGES.flatMap((name) => [`${name}/package.json`, `${name}/dist`])) {
    await cp(join(REPOSITORY, 'packages', file), join(directory, 'node_modules/@spanloom', file), { recursive: true });
  }
  await symlink(
    join(REPOSITORY, app, 'node_modules/@opentelemetry'),
    join(directory, 'node_modules/@opentelemetry'),
    'junction',
  );
  await cp(join(import.meta.dirname, 'host-application.mjs'), join(directory, 'host.mjs'));
  return join(directory, 'host.mjs');
}

test.each([
  { line: 2, app: 'apps/e2e', sdk: '@opentelemetry/sdk-trace-node', api: 'api@1.9.' },
  { line: 3, app: 'apps/host-sdk3', sdk: '@opentelemetry/sdk-trace', api: 'api@1.10.' },
])('a host on SDK $line exports to its own backend and all three vendors', async ({ line, app, sdk, api }) => {
  const all = await Promise.all([
    startTestCollector(),
    startTestCollector(),
    startTestCollector(),
    startTestCollector(),
  ]);
  const [own, langfuse, weave, datadog] = all;
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    [await installHostApplication(app), sdk, ...all.map(({ url }) => url)],
    { env: {} },
  );
  const { host, spanloom } = JSON.parse(stdout);
  expect([stderr, spanloom, host]).toEqual(['', host, expect.stringContaining(api)]);

  expect(own.spans()[0]!.resource['telemetry.sdk.version']).toMatch(new RegExp(`^${line}\\.`));
  expect(all.map((collector) => findRoots(collector.spans()))).toEqual([
    ['POST /chat'],
    ['workflow.run desk'],
    ['workflow.run desk'],
    ['workflow.run desk'],
  ]);
  for (const collector of all) {
    const findSpan = (name) => collector.spans().find((span) => span.name === name)!;
    expect(findOrphans(collector.spans())).toEqual([]);
    expect(findSpan('SELECT orders').parentSpanId).toBe(findSpan('execute_tool find_order').spanId);
  }

  const findText = (text) => all.map((collector) => collector.rawBytes().includes(text));
  expect(findText('ann@example.com')).toEqual([false, true, false, false]);
  expect(findText('Where is my order')).toEqual([false, true, true, false]);
  expect(findText('message.send')).toEqual([true, false, false, false]);
  expect(
    langfuse.spans().find(({ name }) => name === 'workflow.run desk')!.attributes['langfuse.observation.output'],
  ).toBe('"On its way."');
  expect(weave.spans()[0]!.resource['wandb.project']).toBe('desk');
  expect(datadog.spans()[0]!.resource.dd_llmobs_enabled).toBe(true);
  expect(getInstruments(own)).toEqual(EXPECTED_INSTRUMENTS);
});

test('two injected providers each see only their own runs', async () => {
  // No context manager is registered, which each sink logs as a warning.
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const flow = createDeskWorkflow();
  await Promise.all(
    ['red', 'blue'].map(async (userId) => {
      const collector = await startTestCollector();
      const exporter = new OTLPTraceExporter({ url: `${collector.url}/v1/traces` });
      const tracerProvider = new NodeTracerProvider({ spanProcessors: [new BatchSpanProcessor(exporter)] });
      const telemetry = otelSink({ tracerProvider });
      await Promise.all([1, 2, 3].map(() => flow.run(QUESTION, { telemetry, userId })));
      await tracerProvider.shutdown();
      const spans = collector.spans().filter(({ name }) => name !== 'workflow.build');
      expect([findRoots(spans), findOrphans(spans)]).toEqual([Array(3).fill('workflow.run'), []]);
      expect(new Set(spans.map(({ attributes }) => attributes['user.id']))).toEqual(new Set([userId]));
    }),
  );
});
