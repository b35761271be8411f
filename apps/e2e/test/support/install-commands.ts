import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { extractShellBlocks } from './docs-examples.ts';
import { createTempDirectory, runCommand, writeFiles } from './workspace.ts';

export const extractInstallCommands = (markdown: string) =>
  extractShellBlocks(markdown).filter((code) => code.includes('scripts/run pack'));

/**
 * Runs a documented install command in the new project `app`. `run` is the shell code of `../spanloom/scripts/run`,
 * and `npm`, if given, replaces the real npm.
 */
export function runInstallCommand(command: string, { run, npm }: { run: string; npm?: string }) {
  const directory = createTempDirectory({ 'app/package.json': { private: true, type: 'module' } });
  for (const [path, code] of Object.entries({ 'spanloom/scripts/run': run, 'bin/npm': npm })) {
    if (code === undefined) continue;
    writeFiles(directory, { [path]: `#!/bin/sh\n${code}\n` });
    chmodSync(join(directory, path), 0o755);
  }
  const app = join(directory, 'app');
  return { ...runCommand('sh', ['-c', `PATH="${join(directory, 'bin')}:$PATH"\n${command}`], app), app };
}
