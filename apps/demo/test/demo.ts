import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCollector } from '@spanloom/collector';
import { onTestFinished } from 'vitest';

const MAIN_PATH = join(import.meta.dirname, '../src/main.ts');

/** Runs the demo as a user does, in a temporary directory and without this process's environment variables. */
export function createDemo() {
  const directory = mkdtempSync(join(tmpdir(), 'desk-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));

  function startDemo(args, env = {}) {
    const child = spawn(process.execPath, [MAIN_PATH, ...args, '--data', 'data'], { cwd: directory, env });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
    onTestFinished(() => (child.kill('SIGKILL'), ended));
    return { child, output, ended };
  }

  const refundDirectory = join(directory, 'data/refunds');
  return {
    startDemo,
    runDemo: (args, env) => startDemo(args, env).ended,
    writeInputFile: (name, content) => (writeFileSync(join(directory, name), content), name),
    readRefunds: () =>
      (existsSync(refundDirectory) ? readdirSync(refundDirectory) : []).map((name) =>
        JSON.parse(readFileSync(join(refundDirectory, name), 'utf8')),
      ),
  };
}

export async function startTestCollector() {
  const collector = await startCollector();
  onTestFinished(() => collector.close());
  return { collector, env: { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url } };
}

export const parseReplies = (stdout) => Array.from(stdout.matchAll(/^ {2}Reply: (.*)$/gm), ([, reply]) => reply);

export const parsePausedRunId = (stdout) => /demo approve (\w+)/.exec(stdout)[1];
