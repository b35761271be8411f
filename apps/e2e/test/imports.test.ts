import { expect, test } from 'vitest';
import { createTempDirectory, runCommand } from './support/workspace.ts';

function checkImports(name, source, manifest = {}) {
  const checkout = createTempDirectory({
    [`packages/${name}/package.json`]: { name: `@spanloom/${name}`, ...manifest },
    [`packages/${name}/src/index.ts`]: source,
  });
  const { status, stderr } = runCommand(process.execPath, ['scripts/check-imports.mjs', checkout]);
  return { status, stderr };
}

test('an allowed import passes, and an import in a comment is ignored', () => {
  const source = `import { step } from '@spanloom/workflow/engine'; // import '@spanloom/node'`;
  const { status } = checkImports('agent', source, { peerDependencies: { '@spanloom/workflow': '*' } });
  expect(status).toBe(0);
});

test.each([
  ['workflow', `import { agent } from '@spanloom/agent';`, 'imports @spanloom/agent, which workflow may not use'],
  ['agent', `import type { Span } from '@opentelemetry/api';`, 'imports @opentelemetry/api, which agent may not use'],
  ['otel', `export * from '@opentelemetry/core';`, 'imports @opentelemetry/core, which otel may not use'],
  ['testing', `await import('@spanloom/node/sdk');`, 'imports @spanloom/node, which testing may not use'],
  ['sqlite', `type T = import('@temporalio/client').Client;`, 'imports @temporalio/client, which sqlite may not use'],
  ['sink', `export { z } from 'zod';`, 'imports zod, which sink may not use'],
  ['workflow', `import '../../agent/src/index.ts';`, 'imports ../../agent/src/index.ts, outside its package'],
  ['sink', `import {`, 'does not parse'],
  ['workflow', `import 'zod';`, 'imports zod, which package.json does not declare'],
])('the check rejects in %s: %s', (name, source, problem) => {
  expect(checkImports(name, source)).toEqual({ status: 1, stderr: expect.stringContaining(`src/index.ts ${problem}`) });
});

test.each([
  ['studio', { peerDependencies: { '@spanloom/workflow': '*' } }, 'depends on @spanloom/workflow'],
  ['otel', { dependencies: { '@opentelemetry/api': '*' } }, 'must take @opentelemetry/api as a peer'],
  ['newcomer', {}, 'has no row'],
])('the check rejects the manifest of %s with %j', (name, manifest, problem) => {
  expect(checkImports(name, '', manifest)).toEqual({
    status: 1,
    stderr: expect.stringContaining(`package.json ${problem}`),
  });
});

test.each([
  [
    'two files',
    { 'a.ts': `import './b.ts';`, 'b.ts': `import './a.ts';` },
    /src\/a.ts -> src\/b.ts|src\/b.ts -> src\/a.ts/,
  ],
  [
    'type imports',
    { 'a.ts': `import type { B } from './b.ts';`, 'b.ts': `type A = import('./a.ts').A;` },
    /src\/a.ts -> src\/b.ts|src\/b.ts -> src\/a.ts/,
  ],
  [
    'two directories whose files form none',
    { 'x/a.ts': `import '../y/b.ts';`, 'x/d.ts': '', 'y/b.ts': '', 'y/c.ts': `import '../x/d.ts';` },
    /src\/x -> src\/y|src\/y -> src\/x/,
  ],
])('an import cycle through %s fails the check', (_, files, expected) => {
  const checkout = createTempDirectory({
    'packages/sink/package.json': { name: '@spanloom/sink' },
    ...Object.fromEntries(Object.entries(files).map(([path, source]) => [`packages/sink/src/${path}`, source])),
  });
  const { status, stderr } = runCommand(process.execPath, ['scripts/check-imports.mjs', checkout]);
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(expected) });
});
