import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { reserveCollector, spawnNode, startTestCollector, getFixturePath } from './support.ts';

async function expectToDeliver(script: string) {
  const collector = await startTestCollector();
  expect(await spawnNode([script, collector.url]).exited).toMatchObject({ code: 3, stderr: '' });
  expect(collector.spans()).toMatchObject([{ name: 'workflow.run', attributes: { 'error.type': 'RangeError' } }]);
  expect(collector.metric('spanloom.workflow.run.duration')).toBeDefined();
}

test('the main entry exports these functions', async () => {
  expect(Object.keys(await import('@spanloom/node')).sort()).toEqual([
    'addMetricAttribute',
    'consoleTree',
    'createTelemetry',
    'deliveryProcessor',
    'metricFilter',
    'otlp',
    'restrictToolNameCardinality',
  ]);
});

test('importing adds no global, listener or timer', async () => {
  expect((await spawnNode([getFixturePath('import.mjs')]).exited).stdout).toBe('unchanged\n');
});

test('require() loads it', () => expectToDeliver(getFixturePath('require.cjs')));

test.each([
  ['cjs', 'app.cjs', ''],
  ['esm', 'app.mjs', "const require = process.getBuiltinModule('module').createRequire(import.meta.url);"],
] as const)('a minified %s bundle delivers at exit', async (format, name, js) => {
  const directory = await mkdtemp(join(tmpdir(), 'spanloom-bundle-'));
  onTestFinished(() => rm(directory, { recursive: true }));
  const outfile = join(directory, name);
  const options = { bundle: true, minify: true, keepNames: true, platform: 'node' } as const;
  await build({ ...options, entryPoints: [getFixturePath('require.cjs')], outfile, format, banner: { js } });
  await expectToDeliver(outfile);
});

test('the heap stays constant through a long conversation while the collector is down', async () => {
  const { stdout } = await spawnNode(['--expose-gc', getFixturePath('outage.mjs'), (await reserveCollector()).url])
    .exited;
  const heap: number[] = JSON.parse(stdout);
  // Those 800 turns produce 43 MB of spans.
  expect(heap[9] - heap[1]).toBeLessThan(4);
});
