// The pages of docs/api are these tests' snapshots. Regenerate them with `./scripts/run test api-reference -u`.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listMembers, listPublicExports, renderIndexPage, renderPackagePage } from './support/api-reference.ts';
import { packages } from './support/declarations.ts';
import { repositoryRoot } from './support/workspace.ts';

const referenceDirectory = join(repositoryRoot, 'docs/api');

describe.each(packages)('$name', (workspacePackage) => {
  const publicExports = listPublicExports(workspacePackage);

  test('the reference page matches the declarations', async () => {
    await expect(renderPackagePage(workspacePackage)).toMatchFileSnapshot(
      join(referenceDirectory, `${workspacePackage.name}.md`),
    );
  });

  test('every public export has a TSDoc comment', () => {
    const undocumentedNames = publicExports
      .filter(({ declarations }: any) => declarations?.every(({ module, statement }) => !module.getComment(statement)))
      .map(({ name }) => name);
    expect(undocumentedNames).toEqual([]);
  });

  test('every option has a TSDoc comment', () => {
    const undocumentedOptions = publicExports
      .filter(({ name }) => name.endsWith('Options'))
      .flatMap(({ name, declarations = [] }: any) =>
        declarations.flatMap(listMembers).flatMap(({ code, comment }) => (comment ? [] : `${name}.${code}`)),
      );
    expect(undocumentedOptions).toEqual([]);
  });

  test('the reference page names every value that the main entry point exports', async () => {
    const page = renderPackagePage(workspacePackage);
    const valueNames = Object.keys(await import(join(workspacePackage.directory, 'dist/index.js')));
    expect(valueNames.filter((name) => !page.includes(`### ${name}\n`) && !page.includes(`| \`${name}\` |`))).toEqual(
      [],
    );
  });
});

test('the index lists the packages, and there is no other page', async () => {
  await expect(renderIndexPage()).toMatchFileSnapshot(join(referenceDirectory, 'README.md'));
  const expectedFiles = new Set(['README.md', ...packages.map(({ name }) => `${name}.md`)]);
  expect(readdirSync(referenceDirectory).filter((file) => !expectedFiles.has(file))).toEqual([]);
});
