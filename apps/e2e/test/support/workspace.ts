import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';

export const repositoryRoot = join(import.meta.dirname, '../../../..');

export function writeFiles(directory: string, files: Record<string, string | object>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), typeof content === 'string' ? content : JSON.stringify(content));
  }
}

/** Creates a temporary directory that contains `files`, and removes it when the test finishes. */
export function createTempDirectory(files: Record<string, string | object> = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'spanloom-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  writeFiles(directory, files);
  return directory;
}

export function runCommand(command: string, args: string[], cwd = repositoryRoot) {
  return spawnSync(command, args, { cwd, env: { ...process.env, INIT_CWD: cwd }, encoding: 'utf8' });
}

/** Runs a command that must succeed, and returns its stdout. */
export function expectSuccess(command, args, cwd) {
  const { status, stdout, stderr, error } = runCommand(command, args, cwd);
  expect(status, `${command} ${args.join(' ')}\n${error ?? stdout + stderr}`).toBe(0);
  return stdout;
}
