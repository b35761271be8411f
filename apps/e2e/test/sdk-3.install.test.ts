// Installs the packed packages beside OpenTelemetry SDK 3 and API 1.10, and runs an application that has them.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { extractExamples } from './support/docs-examples.ts';
import { createTempDirectory, expectSuccess, repositoryRoot } from './support/workspace.ts';
import { findOrphans, findRoots, startTestCollector } from './telemetry/support.ts';

const readText = (path) => readFileSync(join(repositoryRoot, path), 'utf8');
const SDK_PACKAGES = ['api', 'sdk-trace', 'context-async-hooks'].map((name) => {
  const { devDependencies } = JSON.parse(readText('apps/host-sdk3/package.json'));
  return `@opentelemetry/${name}@${devDependencies[`@opentelemetry/${name}`]}`;
});

describe.each(['npm', 'pnpm'])('with %s', (client) => {
  test('@spanloom/node installs and traces beside SDK 3', async () => {
    const example = extractExamples('docs/hosts.md', readText('docs/hosts.md')).find(({ code }) =>
      code.includes('deliveryProcessor'),
    )!;
    const app = createTempDirectory({
      'package.json': { private: true, type: 'module' },
      'host.mjs': readText('apps/e2e/test/telemetry/sdk-3-application.mjs'),
      'example.ts': example.code,
    });
    const packArgs = [join(repositoryRoot, 'scripts/pack.mjs'), 'node', 'workflow', 'langfuse'];
    const tarballs = expectSuccess(process.execPath, packArgs, app).trim().split('\n');
    expectSuccess(client, ['add', ...tarballs, ...SDK_PACKAGES], app);

    const types = ['--types', 'node', '--typeRoots', join(repositoryRoot, 'node_modules/@types')];
    const tsc = join(repositoryRoot, 'node_modules/.bin/tsc');
    expectSuccess(tsc, ['example.ts', '--noEmit', '--strict', '--module', 'nodenext', ...types], app);

    async function runHost(mode) {
      let failureCount = 0;
      const collector = await startTestCollector({ respond: () => (failureCount++ === 0 ? 503 : 200) });
      const { stdout, stderr } = await promisify(execFile)(process.execPath, ['host.mjs', mode, collector.url], {
        cwd: app,
      });
      expect(stderr).toBe('');
      expect(collector.logs()).toMatchObject([{ eventName: 'gen_ai.evaluation.result' }]);
      const spans = collector.spans();
      return { spans, hostSpanId: stdout.trim(), findSpan: (name) => spans.find((span) => span.name === name)! };
    }

    const beside = await runHost('beside');
    expect(beside.findSpan('workflow.run').parentSpanId).toBe(beside.hostSpanId);
    for (const mode of ['register', 'processor']) {
      const { spans, findSpan } = await runHost(mode);
      expect([mode, findRoots(spans), findOrphans(spans)]).toEqual([mode, ['POST /chat'], []]);
      expect(findSpan('SELECT orders').parentSpanId).toBe(findSpan('executor.process look_up').spanId);
    }
  });
});
