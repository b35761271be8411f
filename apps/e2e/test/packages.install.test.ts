// Packs the packages and installs them as docs/install.md says, in empty directories outside the checkout.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readPackages } from '../../../scripts/workspace.mjs';
import { extractExamples } from './support/docs-examples.ts';
import { extractInstallCommands, runInstallCommand } from './support/install-commands.ts';
import { createTempDirectory, expectSuccess, repositoryRoot, runCommand, writeFiles } from './support/workspace.ts';

const packages = readPackages();
const getBinaryPath = (name) => join(repositoryRoot, 'node_modules/.bin', name);

const splitLines = (text) => text.trim().split('\n');
const pack = (args, cwd) =>
  splitLines(expectSuccess(process.execPath, [join(repositoryRoot, 'scripts/pack.mjs'), ...args], cwd));
const createProject = (files) => createTempDirectory({ 'package.json': { private: true, type: 'module' }, ...files });

test.each(packages)('$name passes publint, and contains only the required files', ({ name, directory, manifest }) => {
  const outputDirectory = createTempDirectory();
  const tarball = pack([name], outputDirectory).find((path) => path.includes(`spanloom-${name}-`));
  expectSuccess(getBinaryPath('publint'), ['run', tarball, '--strict'], outputDirectory);

  const files = splitLines(expectSuccess('tar', ['-xvzf', tarball, '--strip-components=1'], outputDirectory));
  const packedPaths = files.map((path) => path.replace('package/', ''));
  const readPackedFile = (path) => readFileSync(join(outputDirectory, path), 'utf8');

  const entries = Object.values<any>(manifest.exports).map((entry) => entry.default);
  const reachable = new Set([...entries, ...Object.values<string>(manifest.bin ?? {})].map((path) => join(path)));
  for (const path of reachable) {
    for (const [, next] of readPackedFile(path).matchAll(/['"](\.\.?\/[^'"]+\.js)['"]/g))
      reachable.add(join(path, '..', next!));
  }
  const declarations = globSync('**/*.ts', { cwd: join(directory, 'src') }).map(
    (path) => `dist/${path.slice(0, -2)}d.ts`,
  );
  const required = new Set([...reachable, ...declarations, 'CHANGELOG.md']);
  // tsc leaves an empty module for a file of types.
  const extraPaths = packedPaths.filter(
    (path) => !required.has(path) && !path.startsWith('dist/ui/') && !/^export \{\};$/m.test(readPackedFile(path)),
  );
  expect(extraPaths.sort()).toEqual(['LICENSE', 'README.md', 'package.json']);

  const code = [...reachable, ...declarations].map(readPackedFile).join('');
  // The declarations of `@ai-sdk/provider` import `json-schema`, whose types it does not depend on.
  const getImportedName = (dependency) =>
    dependency === '@types/json-schema' ? '@ai-sdk/provider' : dependency.replace('@types/', '');
  const isUsed = (dependency) => new RegExp(`['"]${getImportedName(dependency)}['"/]`).test(code);
  expect(Object.keys(manifest.dependencies ?? {}).filter((dependency) => !isUsed(dependency))).toEqual([]);
});

describe.each(['npm', 'pnpm'])('with %s', (client) => {
  test.each([
    ['tarballs', []],
    ['git URLs', ['--git']],
  ])('the README’s example runs after an install from %s', (_, flags) => {
    const { code, output } = extractExamples('README.md', readFileSync(join(repositoryRoot, 'README.md'), 'utf8'))[0]!;
    const imported = [...code.matchAll(/ from '(?!node:)((?:@[^/]+\/)?[^/']+)/g)].map(([, name]) => name!);
    const { spanloom = [], others = [] } = Object.groupBy(imported, (name) =>
      name.startsWith('@spanloom/') ? 'spanloom' : 'others',
    );
    const app = createProject({ 'example.ts': code });
    expectSuccess(client, ['add', ...pack([...flags, ...spanloom], app), ...others], app);

    expect(globSync('*', { cwd: join(app, 'node_modules/@spanloom') })).not.toContain('studio');
    const stdout = expectSuccess(process.execPath, ['example.ts'], app);
    expect(stdout).toMatch(/\S/);
    expect(stdout).toBe(output ?? stdout);
    const types = ['--types', 'node', '--typeRoots', join(repositoryRoot, 'node_modules/@types')];
    expectSuccess(getBinaryPath('tsc'), ['example.ts', '--noEmit', '--strict', '--module', 'nodenext', ...types], app);
  });

  test('Studio starts, and serves its page', async () => {
    const app = createProject({});
    expectSuccess(client, ['add', ...pack(['studio'], app)], app);
    const studio = spawn(join(app, 'node_modules/.bin/spanloom-studio'), ['--port', '0', '--db', ':memory:']);
    onTestFinished(() => void studio.kill());
    const [url] = /http:\S+/.exec(await once(studio.stdout, 'data').then(String))!;
    const [, script] = /src="([^"]+\.js)"/.exec(await (await fetch(url)).text())!;
    expect((await fetch(url + script)).status).toBe(200);
  });
});

test.each([
  [
    'README.md',
    ['README.md', 'docs/ai-sdk.md', 'docs/agents.md', 'packages/chat/README.md', 'packages/evals/README.md'],
  ],
  ['docs/ai-sdk.md', ['docs/ai-sdk.md']],
])('the install command in %s is enough to run and type-check the first example of %j', (installPage, examplePages) => {
  const readPage = (page) => readFileSync(join(repositoryRoot, page), 'utf8');
  // The real `scripts/run pack` first rebuilds the checkout, which other tests are reading.
  const run = `shift; exec node "${join(repositoryRoot, 'scripts/pack.mjs')}" "$@"`;
  const { status, stderr, app } = runInstallCommand(extractInstallCommands(readPage(installPage))[0]!, { run });
  expect({ status, stderr }).toMatchObject({ status: 0 });

  for (const page of examplePages) {
    const { code, output } = extractExamples(page, readPage(page))[0]!;
    writeFiles(app, { 'example.ts': code });
    const stdout = expectSuccess(process.execPath, ['example.ts'], app);
    expect(stdout).toMatch(/\S/);
    expect(stdout).toBe(output ?? stdout);
    const types = ['--types', 'node', '--typeRoots', join(repositoryRoot, 'node_modules/@types'), '--skipLibCheck'];
    expectSuccess(getBinaryPath('tsc'), ['example.ts', '--noEmit', '--strict', '--module', 'nodenext', ...types], app);
  }
});

// pnpm hides undeclared dependencies, and `hoist: false` also hides those of sibling packages.
test('every entry point loads with only its declared dependencies', () => {
  const entries = packages.flatMap(({ manifest }) =>
    Object.keys(manifest.exports).map((path) => join(manifest.name, path)),
  );
  const app = createProject({
    'pnpm-workspace.yaml': 'hoist: false\n',
    'all.js': entries.map((entry) => `import '${entry}';`).join('\n'),
  });
  expectSuccess('pnpm', ['add', '--ignore-scripts', ...pack([], app)], app);
  expectSuccess(process.execPath, ['all.js'], app);
});

test('packing the same files again creates no new git commit', () => {
  const outputDirectory = createTempDirectory();
  const commit = () => {
    pack(['--git', 'sink'], outputDirectory);
    return expectSuccess('git', ['rev-parse', 'HEAD'], join(outputDirectory, 'spanloom-packages/spanloom.git'));
  };
  expect(commit()).toBe(commit());
});

test('packing an unknown package fails with its name', () => {
  const { status, stderr } = runCommand(
    process.execPath,
    [join(repositoryRoot, 'scripts/pack.mjs'), 'agents'],
    createTempDirectory(),
  );
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('There is no package "agents"') });
});
