import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { parseOptions, UsageError, type Options } from './harness/options.ts';
import { compareWithPeers } from './suites/compare.ts';
import { measureOne } from './suites/one.ts';
import { runScaleSuite, runWideSuite } from './suites/sized.ts';
import { runSoakTest } from './suites/soak.ts';
import { measureTypeCheck } from './suites/types.ts';

const SUITES = new Map<string, (options: Options) => Promise<void>>(
  Object.entries({
    compare: compareWithPeers,
    one: measureOne,
    scale: runScaleSuite,
    wide: runWideSuite,
    types: measureTypeCheck,
    soak: runSoakTest,
  }),
);

/** Standalone programs, which parse their own arguments. */
const SCRIPTS = ['chat', 'delivery', 'durability', 'evals', 'studio', 'temporal'];

const USAGE = `Usage: scripts/run bench [SUITE] [WORD...] [OPTION...]
Suites: ${[...SUITES.keys(), ...SCRIPTS].join(', ')}. The default is compare.
apps/bench/README.md lists the words and options.`;

const args = process.argv.slice(2);
const [first = '', ...rest] = args;
try {
  if (SCRIPTS.includes(first)) {
    const script = join(import.meta.dirname, `${first}.ts`);
    process.exitCode =
      spawnSync(process.execPath, [...process.execArgv, script, ...rest], { stdio: 'inherit' }).status ?? 1;
  } else if (args.includes('--help')) {
    console.log(USAGE);
  } else {
    await (SUITES.get(first) ?? compareWithPeers)(parseOptions(SUITES.has(first) ? rest : args));
  }
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(`${error.message}\n\n${USAGE}`);
  process.exitCode = 2;
}
