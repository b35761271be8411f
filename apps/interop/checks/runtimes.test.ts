import { globSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCollector } from '@spanloom/collector';
import { outline } from '@spanloom/testing';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { installApplication, installFromCondaForge, PACKAGES } from '../harness/install.ts';
import { runCommand, type CommandOutput } from '../harness/processes.ts';

const RUNTIMES = [
  { name: 'Node', findExecutable: async () => process.execPath },
  {
    name: 'Bun 1.3',
    findExecutable: async () => join(await installFromCondaForge('bun', 'bun=1.3.11'), 'bun'),
    // It cannot load a CommonJS file that contains a `using` declaration.
    bundleFlags: ['--supported:using=false'],
  },
  {
    name: 'Bun 1.5',
    findExecutable: async () =>
      globSync(join(cwd, 'node_modules/@oven/*/bin/bun')).toSorted((a, b) => a.length - b.length)[0]!,
  },
];
// The banner that esbuild's documentation gives for CommonJS dependencies inside an ES module.
const REQUIRE_BANNER =
  '--banner:js=import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);';

let cwd: string, bundleDirectory: string;
let reference: Awaited<ReturnType<typeof runScenario>>;

beforeAll(async () => {
  cwd = await installApplication('plain', {
    dependencies: { '@opentelemetry/api': '1.9.1', bun: '1.5.0', esbuild: '0.28.2' },
  });
  // Outside any node_modules, so that a bundle cannot load what it does not contain.
  bundleDirectory = await mkdtemp(join(tmpdir(), 'spanloom-bundles-'));
  reference = await runScenario(process.execPath, 'imported.mjs', 'shutdown');
});
afterAll(() => rm(bundleDirectory, { recursive: true, force: true }));

async function createBundles(extraFlags: string[]) {
  const args = ['imported.mjs', '--bundle', '--minify', '--platform=node', ...extraFlags];
  const runEsbuild = (...flags: string[]) =>
    runCommand(join(cwd, 'node_modules/.bin/esbuild'), [...args, ...flags], { cwd });
  await runEsbuild(`--outfile=${bundleDirectory}/minified.cjs`);
  await runEsbuild(`--outfile=${bundleDirectory}/minified.mjs`, '--format=esm', REQUIRE_BANNER);
}

async function runScenario(runtime: string, file: string, exitMode: string) {
  await using collector = await startCollector();
  const path = file.startsWith('minified') ? join(bundleDirectory, file) : file;
  const { stdout, stderr } = await runCommand(runtime, [path, collector.url, exitMode], { cwd }).catch(
    (error: CommandOutput & { signal?: string }) => (error.signal === exitMode ? error : Promise.reject(error)),
  );
  // An export that is in flight when the process exits is sent again.
  const unique = new Map(collector.spans().map((span) => [span.spanId, span]));
  const spans = [...unique.values()].toSorted((a, b) => a.name.localeCompare(b.name) || Number(a.start - b.start));
  return {
    stderr,
    outcomes: JSON.parse(stdout),
    outline: outline(spans),
    types: spans.map(({ attributes }) => [attributes['executor.type'], attributes['message.type']].join()).toSorted(),
    metrics: [...new Set(collector.metrics().map((metric) => metric.name))].toSorted(),
    logs: new Set(collector.logs().map((log) => log.body)),
  };
}

test('the reference run, which every runtime must reproduce', () => {
  expect(reference.stderr).toBe('');
  expect(reference.outcomes).toMatchInlineSnapshot(`
    {
      "aborted": "AbortError,20,",
      "deltas": [
        "It",
        " is",
        " paid.",
      ],
      "finished": "SpanloomError,conflict,",
      "moderated": "RunError,moderation_blocked,moderation_blocked",
      "noStore": "RunError,store_required,store_required",
      "output": "It is paid. 9",
      "thrown": "RunError,executor_failed,SyntaxError",
      "timeout": "RunError,timeout,timeout",
    }
  `);
  expect(reference.outline).toMatchInlineSnapshot(`
    "create_agent guarded [error: moderation_blocked]
      invoke_agent guarded [error: moderation_blocked]
        strategy tool_loop [error: moderation_blocked]
          node call_model [error: moderation_blocked]
            chat scripted [error: moderation_blocked]
    workflow.build
    workflow.build
    workflow.build
    workflow.build
    workflow.build
    workflow.run [paused]
      edge_group.process FanInEdgeGroup [buffered] <- count
      edge_group.process FanOutEdgeGroup [delivered] <- read
      executor.process count <- read
        message.send
      executor.process read
        message.send
      executor.process support [paused] <- read
        invoke_agent support [paused]
          strategy tool_loop [paused]
            node call_model
              chat scripted
            node run_tools [paused]
              execute_tool refund [paused]
      workflow.run
        edge_group.process FanInEdgeGroup [delivered] <- support, count
        executor.process reply <- support, count
        executor.process support <- read
          invoke_agent support
            strategy tool_loop
              node call_model
                chat scripted
              node run_tools
                execute_tool refund
                  query
          message.send
    workflow.run [error: SyntaxError]
      executor.process parse [error: SyntaxError]
    workflow.run [error: store_required]
      executor.process ask [error: store_required]
    workflow.run [error: timeout]
      executor.process slow [error: timeout]
    workflow.run [cancelled]
      executor.process stop"
  `);
  expect(reference.metrics).toContain('gen_ai.client.token.usage');
});

describe.each(RUNTIMES)('$name', ({ findExecutable, bundleFlags = [] }) => {
  let runtime: string;
  beforeAll(async () => {
    runtime = await findExecutable();
    await createBundles(bundleFlags);
  });

  test('every package loads by require', async () => {
    const { stdout } = await runCommand(runtime, ['require-each.cjs', ...PACKAGES], { cwd });
    expect(JSON.parse(stdout)).toEqual(PACKAGES);
  });

  test.each(['imported.mjs', 'required.cjs', 'two-copies.mjs', 'minified.cjs', 'minified.mjs'])('%s', async (file) => {
    expect(await runScenario(runtime, file, 'shutdown')).toEqual(reference);
  });

  describe.each(['imported.mjs', 'minified.cjs'])('%s loses nothing without a shutdown', (file) => {
    test.each(['an empty event loop', 'process.exit', 'SIGTERM'])('at %s', async (exitMode) => {
      expect(await runScenario(runtime, file, exitMode)).toEqual(reference);
    });
  });
});
