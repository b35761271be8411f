// The root `demo` script: builds the packages that the demo imports, then runs it from its source.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';

const packageNames = [
  'evals',
  'mcp',
  'node',
  'sqlite',
  'testing',
  ...['chat', 'studio'].filter((name) => process.argv.includes(`--${name}`)),
];
if (packageNames.some((name) => !existsSync(new URL(`../../packages/${name}/dist`, import.meta.url)))) {
  console.error('Building the packages');
}
const turbo = createRequire(import.meta.url).resolve('turbo/bin/turbo');
const filters = packageNames.map((name) => `--filter=@spanloom/${name}`);
const build = spawnSync(process.execPath, [turbo, 'run', 'build', '--output-logs=errors-only', ...filters], {
  encoding: 'utf8',
  env: { ...process.env, TURBO_TELEMETRY_DISABLED: '1' },
});
if (build.status !== 0) {
  console.error(build.error ?? build.stdout + build.stderr);
  process.exit(1);
}

// pnpm runs scripts in the repository root, and relative paths refer to the directory where the command was typed.
process.chdir(process.env.INIT_CWD ?? '.');
await import('./src/main.ts');
