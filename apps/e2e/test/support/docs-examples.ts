import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { repositoryRoot, runCommand, writeFiles } from './workspace.ts';

const FENCE = /^( *)(`{3,})(.*)\n([^]*?)^\1\2$/gm;
const RUNNABLE_TAGS = new Set(['ts', 'ts peer']);

export interface Example {
  page: string;
  line: number;
  code: string;
  isRunnable: boolean;
  /** It imports another framework, which only the benchmark installs. */
  needsPeers: boolean;
  output?: string;
}

export const extractShellBlocks = (markdown: string) =>
  [...markdown.matchAll(FENCE)].flatMap(({ 3: tag, 4: code = '' }) => (tag === 'sh' ? code : []));

export const removeCodeBlocks = (markdown: string) => markdown.replace(FENCE, '');

/** Extracts the page's TypeScript blocks. Throws on a tag that would exempt a block from its check. */
export function extractExamples(page: string, markdown: string) {
  const examples: Example[] = [];
  let previousTag = '';
  for (const { 1: indent, 3: tag = '', 4: body = '', index } of markdown.matchAll(FENCE)) {
    const line = markdown.slice(0, index).split('\n').length;
    const code = body.replace(new RegExp(`^${indent}`, 'gm'), '');
    if (tag === 'ts no-run' || RUNNABLE_TAGS.has(tag)) {
      examples.push({ page, line, code, isRunnable: RUNNABLE_TAGS.has(tag), needsPeers: tag === 'ts peer' });
    } else if (tag === 'text output' && RUNNABLE_TAGS.has(previousTag)) examples.at(-1)!.output = code;
    else if (/^(ts|typescript)\b|\boutput\b/.test(tag)) {
      throw new Error(
        `${page}:${line}: tag a block "ts", "ts no-run" or "ts peer", or "text output" after a program that runs.`,
      );
    }
    previousTag = tag;
  }
  return examples;
}

/**
 * Compiles all examples with one call of tsc, in a directory from which this app's dependencies resolve.
 * `modulesDirectory` is a `node_modules` directory whose packages take precedence.
 */
export function compileExamples(examples: Example[], modulesDirectory?: string) {
  const directory = mkdtempSync(join(import.meta.dirname, '../../node_modules/.examples-'));
  if (modulesDirectory) symlinkSync(modulesDirectory, join(directory, 'node_modules'));
  const getFileStem = (example: Example) => `example-${examples.indexOf(example)}`;

  // A module augmentation affects its whole program, so an example that has one is compiled separately.
  const programs = Object.groupBy(examples, (example) =>
    /^declare (module|global)/m.test(example.code) ? getFileStem(example) : 'rest',
  );
  const configs = Object.entries(programs).map(([name, members = []]) => {
    writeFiles(directory, {
      'package.json': { type: 'module' },
      ...Object.fromEntries(members.map((example) => [`${getFileStem(example)}.ts`, example.code])),
      [`${name}.json`]: {
        extends: join(repositoryRoot, 'tsconfig.base.json'),
        compilerOptions: { rootDir: '.', outDir: 'out', declaration: false, noUnusedLocals: false },
        include: members.map((example) => `${getFileStem(example)}.ts`),
      },
    });
    return `${name}.json`;
  });
  const tsc = runCommand(
    join(repositoryRoot, 'node_modules/.bin/tsc'),
    ['--build', '--pretty', 'false', ...configs],
    directory,
  );
  const errors = tsc.stdout.replace(/^example-(\d+)\.ts\((\d+),\d+\)/gm, (_, index, line) => {
    const { page, line: start } = examples[index]!;
    return `${page}:${start + Number(line)}`;
  });

  /** Runs an example in an empty directory, without the caller's API keys or endpoints. */
  async function execute(example: Example, variables: NodeJS.ProcessEnv = {}) {
    const cwd = mkdtempSync(join(tmpdir(), 'spanloom-'));
    const file = join(directory, 'out', `${getFileStem(example)}.js`);
    const options = { cwd, env: { ...variables, PATH: process.env.PATH, HOME: cwd }, timeout: 100_000 };
    try {
      return (await promisify(execFile)(process.execPath, [file], options)).stdout;
    } finally {
      rmSync(cwd, { recursive: true, force: true });
    }
  }

  return { ok: tsc.status === 0, errors, execute, remove: () => rmSync(directory, { recursive: true, force: true }) };
}
