import { spawnSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Options } from '../harness/options.ts';
import { formatDuration, getMedian, formatTable, formatVerdict, formatInteger } from '../harness/report.ts';

const DEFAULT_SIZE = 500;
const TIME_LIMIT_MS = 3000;
const TSC = join(createRequire(import.meta.url).resolve('typescript/package.json'), '../bin/tsc');
const FLAGS = [
  '--ignoreConfig',
  '--noEmit',
  '--strict',
  '--skipLibCheck',
  '--pretty',
  'false',
  '--module',
  'nodenext',
  '--types',
  'node',
];

/** Five executors with types of their own, joined by a condition, a fan-out, a join, a switch and a map. */
function createBlock(n: number, isLast: boolean): { executors: string; edges: string } {
  return {
    executors: `
      const split${n} = executor('split${n}', (m: { in${n}: number }) => ({ value${n}: m.in${n} }));
      const left${n} = executor('left${n}', async (m: { value${n}: number }) => String(m.value${n}));
      const right${n} = executor('right${n}', (m: { value${n}: number }) => [m.value${n}]);
      const merge${n} = executor('merge${n}', (m: { left: string; right?: number[] }) =>
        m.right ? { kind: 'some' as const, some${n}: m.right } : { kind: 'none' as const });
      const end${n} = executor('end${n}', (m: { kind: string }) => ({ out${n}: m.kind.length }));`,
    edges: `
      from(split${n}).when((m) => m.value${n} > 0).to(left${n}, right${n}),
      join({ left: left${n}, right: optional(right${n}) }).to(merge${n}),
      from(merge${n}).switch('kind', { some: end${n}, none: end${n} }),
      ${isLast ? '' : `from(end${n}).map((m) => ({ in${n + 1}: m.out${n} })).to(split${n + 1}),`}`,
  };
}

/**
 * The last line has a type error, which must be the only one. That shows that the file was checked and no type became
 * `any`.
 */
function createGraphSource(size: number): string {
  const count = Math.ceil(size / 5);
  const blocks = Array.from({ length: count }, (_, n) => createBlock(n, n === count - 1));
  return `import { executor, from, join, optional, workflow } from '@spanloom/workflow';
    ${blocks.map(({ executors }) => executors).join('')}
    const graph = workflow('large', { start: split0, edges: [${blocks.map(({ edges }) => edges).join('')}], output: end${count - 1} });
    export const wrong: string = (await graph.run({ in0: 1 })).output!.out${count - 1};`;
}

function runTypeCheck(file: string, lastLine: number): number {
  const start = performance.now();
  const { stdout, stderr } = spawnSync(process.execPath, [TSC, ...FLAGS, file], { encoding: 'utf8' });
  const elapsed = performance.now() - start;
  const errors = stdout.trim().split('\n');
  if (errors.length === 1 && errors[0]!.includes(`(${lastLine},`)) return elapsed;
  throw new Error(`The graph should have one type error, on its last line. Compiler output:\n${stdout}${stderr}`);
}

export async function measureTypeCheck({ size = DEFAULT_SIZE, rounds }: Options): Promise<void> {
  // In this directory the file resolves the workspace's packages, and git ignores it.
  const directory = await mkdtemp(join(import.meta.dirname, '../../node_modules/.graph-'));
  const file = join(directory, 'graph.mts');
  const rows: string[][] = [];
  try {
    for (const executors of [Math.ceil(size / 10), size]) {
      const source = createGraphSource(executors);
      await writeFile(file, source);
      const elapsed = getMedian(Array.from({ length: rounds }, () => runTypeCheck(file, source.split('\n').length)));
      rows.push([
        formatInteger(executors),
        formatDuration(1000 * elapsed),
        formatDuration(1000 * TIME_LIMIT_MS),
        formatVerdict(elapsed < TIME_LIMIT_MS),
      ]);
    }
  } finally {
    await rm(directory, { recursive: true });
  }
  console.log(formatTable(['Executors', 'Type check, wall clock', 'Limit', 'Result'], rows));
}
