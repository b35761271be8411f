import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, startTestStudio } from './support.ts';

const resolvePath = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));
const COMMAND = [BIN, '--db', ':memory:', '--port', '0'];

test('loads a file, prints its URL, and exits on SIGINT', async () => {
  const child = spawn(process.execPath, [...COMMAND, resolvePath('fixtures/intake.json')]);
  onTestFinished(() => void child.kill());
  const [url] = /http:\S+/.exec(String(await once(child.stdout, 'data')))!;
  expect(await (await fetch(`${url}/api/runs`)).json()).toMatchObject({ runs: [{ name: 'intake' }] });
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('reports invalid arguments', async () => {
  const usedPort = new URL((await startTestStudio()).url).port;
  for (const [flags, reason] of [
    [['--port', usedPort], `Port ${usedPort} is in use`],
    [['--port', 'http'], '"port" for "startStudio": expected an integer from 0 to 65535, received NaN'],
    [['--retain-days', '0'], '"retainDays" for "startStudio": expected a finite number > 0, received 0'],
    [['--host', '0.0.0.0'], "Unknown option '--host'"],
    [['--json'], '--json is not an option of the server'],
    [['missing.json'], 'Cannot open missing.json'],
  ] as const) {
    const { status, stderr } = spawnSync(process.execPath, [...COMMAND, ...flags], { encoding: 'utf8' });
    expect([status, stderr]).toEqual([1, expect.stringContaining(reason)]);
  }
});
