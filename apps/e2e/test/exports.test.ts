// A changed snapshot is a changed public API. Accept it with `./scripts/run test exports -u`, and add a changeset.
import { globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseSync } from 'vite';
import { expect, test } from 'vitest';
import { repositoryRoot } from './support/workspace.ts';

function readDeclaredNames(file) {
  const entries = parseSync(file, readFileSync(file, 'utf8')).module.staticExports.flatMap(({ entries }) => entries);
  return entries.flatMap(({ exportName, moduleRequest }) => {
    return exportName.name ?? readDeclaredNames(join(dirname(file), moduleRequest!.value.replace(/\.[jt]s$/, '.d.ts')));
  });
}

const packages = globSync('*/package.json', { cwd: join(repositoryRoot, 'packages') }).map((path) => dirname(path));

test.each(packages.sort())('the exports of @spanloom/%s match their snapshot', async (name) => {
  const directory = join(repositoryRoot, 'packages', name);
  const manifest = JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
  let snapshot = '';
  for (const [subpath, entry] of Object.entries<any>(manifest.exports)) {
    const values = Object.keys(await import(join(directory, entry.default)));
    const types = readDeclaredNames(join(directory, entry.types)).filter((exportName) => !values.includes(exportName));
    const names = [...values.sort(), ...[...new Set<string>(types)].sort().map((exportName) => `type ${exportName}`)];
    snapshot += `${join(manifest.name, subpath)}\n${names.map((exportName) => `  ${exportName}\n`).join('')}`;
  }
  await expect(snapshot).toMatchFileSnapshot(`exports/${name}.txt`);
});
