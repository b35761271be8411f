import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { REPOSITORY_ROOT } from './install.ts';
import { runCommand, type CommandOutput } from './processes.ts';

/** Returns a function that runs the demo, with a data directory that is removed when the test finishes. */
export function createDemoRunner(env: Record<string, string>): (...args: string[]) => Promise<CommandOutput> {
  const dataDirectory = mkdtempSync(join(tmpdir(), 'spanloom-demo-'));
  onTestFinished(() => rmSync(dataDirectory, { recursive: true, force: true }));
  return (...args) =>
    runCommand('node', [join(REPOSITORY_ROOT, 'apps/demo/src/main.ts'), ...args, '--data', dataDirectory], { env });
}
