// DOCS=docs/agents.md,packages/agent/README.md checks only those pages.
import { existsSync, globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { compileExamples, extractExamples } from './support/docs-examples.ts';
import { extractAnchors, extractLinks } from './support/docs-links.ts';
import { extractInstallCommands, runInstallCommand } from './support/install-commands.ts';
import { repositoryRoot } from './support/workspace.ts';

const pages =
  process.env.DOCS?.split(',') ??
  globSync(['*.md', 'docs/**/*.md', '{packages,apps}/*/README.md'], { cwd: repositoryRoot });
const readPage = (page) => readFileSync(join(repositoryRoot, page), 'utf8');
// The code blocks of the generated API reference are signatures.
const examples = pages
  .sort()
  .filter((page) => !page.startsWith('docs/api/'))
  .flatMap((page) => extractExamples(page, readPage(page)))
  .filter(({ needsPeers }) => !needsPeers);

describe('the examples', () => {
  let compiled;
  beforeAll(() => void (compiled = compileExamples(examples)));
  afterAll(() => compiled.remove());

  test('type-check', () => {
    expect(compiled.errors).toBe('');
    expect(compiled.ok).toBe(true);
  });

  test.concurrent.for(
    examples
      .filter(({ isRunnable }) => isRunnable)
      .map((example) => [`${example.page}:${example.line}`, example] as const),
  )('%s runs, and prints the documented output', { timeout: 120_000 }, async ([, example], { expect }) => {
    expect(await compiled.execute(example)).toEqual(example.output ?? expect.any(String));
  });
});

test('relative links refer to existing files and headings', () => {
  const brokenLinks = pages.flatMap((page) =>
    extractLinks(page, readPage(page))
      .filter(({ path, anchor }) => {
        if (!existsSync(join(repositoryRoot, path))) return true;
        return anchor !== undefined && !extractAnchors(readPage(path)).includes(anchor);
      })
      .map(({ path, anchor }) => `${page} links to ${path}${anchor ? `#${anchor}` : ''}`),
  );
  expect(brokenLinks).toEqual([]);
});

test.each(['README.md', 'docs/README.md'])('%s links to every guide', (indexPage) => {
  const linkedPaths = new Set([indexPage, ...extractLinks(indexPage, readPage(indexPage)).map(({ path }) => path)]);
  const guides = globSync(['docs/*.md', 'docs/recipes/*.md', 'docs/api/README.md'], { cwd: repositoryRoot });
  expect(guides.filter((guide) => !linkedPaths.has(guide))).toEqual([]);
});

describe.each(pages.flatMap((page) => extractInstallCommands(readPage(page)).map((command) => ({ page, command }))))(
  'an install command in $page',
  ({ command }) => {
    const fakeNpm = 'echo npm "$@"';

    test('fails, and installs nothing, if packing fails', () => {
      const { status, stdout } = runInstallCommand(command, { run: 'exit 3', npm: fakeNpm });
      expect({ status, stdout }).toEqual({ status: 3, stdout: '' });
    });

    test('passes every packed package to one npm install', () => {
      const { status, stdout } = runInstallCommand(command, { run: 'echo ./a.tgz; echo ./b.tgz', npm: fakeNpm });
      expect({ status, stdout }).toEqual({
        status: 0,
        stdout: expect.stringMatching(/^npm install .*\.\/a\.tgz \.\/b\.tgz\n$/),
      });
    });
  },
);

describe('the check itself', () => {
  const formatCodeBlock = (tag, code) => `\`\`\`${tag}\n${code}\n\`\`\`\n`;

  test("reports type errors by page and line, a program that throws, and a program's output", async () => {
    const page = [
      formatCodeBlock('ts no-run', `const count: number = 'one';`),
      formatCodeBlock('ts', `throw new Error('broken');`),
      formatCodeBlock('ts', 'console.log(1 + 1);'),
      formatCodeBlock('text output', '3'),
    ];
    const pageExamples = extractExamples('page.md', page.join(''));
    const compiled = compileExamples(pageExamples);
    onTestFinished(compiled.remove);
    expect(compiled.errors).toMatch(/^page\.md:2: error TS2322/);
    await expect(compiled.execute(pageExamples[1]!)).rejects.toThrow('broken');
    expect([await compiled.execute(pageExamples[2]!), pageExamples[2]!.output]).toEqual(['2\n', '3\n']);
  });

  test('finds the anchors of headings, and links outside code', () => {
    const page = `# A\n## \`otlp()\` and logs\n## A\n[x](../b.md#c) [y](#a) \`[z](z.md)\`\n${formatCodeBlock('sh', '# B')}`;
    expect(extractAnchors(page)).toEqual(['a', 'otlp-and-logs', 'a-1']);
    expect(extractLinks('docs/a.md', page)).toEqual([
      { path: 'b.md', anchor: 'c' },
      { path: 'docs/a.md', anchor: 'a' },
    ]);
  });

  test.each(['typescript', 'ts norun', 'text output'])('rejects a block that is tagged %s', (tag) => {
    expect(() => extractExamples('page.md', formatCodeBlock(tag, '1'))).toThrow('page.md:1');
  });
});
