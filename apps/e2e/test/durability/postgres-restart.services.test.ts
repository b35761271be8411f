// The outage is a restart of a PostgreSQL server that only this file uses.
import { execFile, execFileSync } from 'node:child_process';
import { chownSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe } from 'vitest';
import { openStore } from './open-store.mjs';
import { defineOutageTests } from './outage-tests.ts';

const binDirectory = process.env.SPANLOOM_TEST_POSTGRES_BIN;
if (!binDirectory) throw new Error('These tests need PostgreSQL. Run them with scripts/run test:services.');

const directory = mkdtempSync(join(tmpdir(), 'spanloom-postgres-'));

// PostgreSQL refuses to run as root.
const getNobodyId = (flag: string) => Number(execFileSync('id', [flag, 'nobody']));
const user = process.getuid!() === 0 ? { uid: getNobodyId('-u'), gid: getNobodyId('-g') } : undefined;

const runProgram = (name: string, ...args: string[]) =>
  promisify(execFile)(join(binDirectory, name), ['-D', 'cluster', ...args], { cwd: directory, ...user });
const startServer = () => runProgram('pg_ctl', 'start', '-w', '-l', 'log', '-o', `-h '' -k ${directory}`);
const stopServer = (mode: string) => runProgram('pg_ctl', 'stop', '-w', '-m', mode);

beforeAll(async () => {
  if (user) chownSync(directory, user.uid, user.gid);
  await runProgram('initdb', '-U', 'spanloom', '-E', 'UTF8', '--locale', 'C', '--no-sync');
  await startServer();
});

afterAll(() => stopServer('immediate').finally(() => rmSync(directory, { recursive: true })));

describe.for(['fast', 'immediate'])('a restart in %s mode', (mode) => {
  defineOutageTests(() => {
    const address = { url: `postgres://spanloom@/postgres?host=${directory}`, schema: crypto.randomUUID() };
    return {
      openStore: (options) => openStore(address, options),
      startOutage: () => stopServer(mode).then(() => startServer),
    };
  });
});
