import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readPackages } from '../../../scripts/workspace.mjs';
import { createTempDirectory, repositoryRoot, runCommand } from './support/workspace.ts';

const currentVersions = new Map(readPackages().map(({ name, manifest }) => [name, manifest.version]));

/**
 * Applies one changeset to a copy of the manifests, and returns the bump type of each package whose version changed.
 */
function applyChangeset(name, bump) {
  const paths = globSync(
    ['package.json', 'pnpm-workspace.yaml', '.changeset/config.json', '{packages,apps}/*/package.json'],
    { cwd: repositoryRoot },
  );
  const copy = createTempDirectory({
    ...Object.fromEntries(paths.map((path) => [path, readFileSync(join(repositoryRoot, path), 'utf8')])),
    '.changeset/change.md': `---\n"@spanloom/${name}": ${bump}\n---\n\nA change\n`,
  });
  expect(runCommand(join(repositoryRoot, 'node_modules/.bin/changeset'), ['version'], copy)).toMatchObject({
    status: 0,
  });
  const bumps = readPackages(copy).flatMap(({ name, manifest }) => {
    const previous = currentVersions.get(name).split('.');
    const part = ['major', 'minor', 'patch'][
      manifest.version.split('.').findIndex((n, index) => n !== previous[index])
    ];
    return part ? [[name, part]] : [];
  });
  return Object.fromEntries(bumps);
}

test.each([
  ['sink', 'patch'],
  ['langfuse', 'minor'],
])('%s is released alone for a %s change', (name, bump) => {
  expect(applyChangeset(name, bump)).toEqual({ [name]: bump });
});

test('a version outside the range of its dependents bumps them by a patch, never a major', () => {
  expect(applyChangeset('metrics', 'major')).toEqual({ metrics: 'major', otel: 'patch', node: 'patch' });
});
