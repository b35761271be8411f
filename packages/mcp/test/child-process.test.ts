import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { mcpTools } from '@spanloom/mcp';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connect, getFixturePath, isAlive, startSpanloomServer } from './servers.ts';

const getStatus = async (mcp) => (await mcp.callTool('status')).structuredContent;

test('the child receives only the configured variables, and has exited when close resolves', async () => {
  vi.stubEnv('PARENT_SECRET', 'sk-parent');
  onTestFinished(() => vi.unstubAllEnvs());
  const mcp = await connect({
    ...(await startSpanloomServer('stdio')).options,
    env: { GIVEN: 'yes', ABSENT: undefined },
  });
  const { pid, inherited, given } = await getStatus(mcp);
  const pendingCall = mcp.callTool('wait').catch((error) => error.code);
  await getStatus(mcp);
  await Promise.all([mcp.close(), mcp.close()]);

  expect({ inherited, given }).toEqual({ inherited: null, given: 'yes' });
  expect(isAlive(pid)).toBe(false);
  expect(await pendingCall).toBe('mcp_closed');
  await expect(getStatus(mcp)).rejects.toMatchObject({ code: 'mcp_closed' });
});

test("with reconnect, the calls after the child's exit share one new child", async () => {
  const mcp = await connect({ ...(await startSpanloomServer('stdio')).options, reconnect: true });
  const pendingCall = mcp.callTool('wait');
  const first = await getStatus(mcp);
  process.kill(first.pid, 'SIGKILL');
  await expect(pendingCall).rejects.toMatchObject({ code: 'mcp_connection_lost' });
  const [second, third] = await Promise.all([getStatus(mcp), getStatus(mcp)]);

  expect(second.pid).not.toBe(first.pid);
  expect(third.pid).toBe(second.pid);
});

test('a 12 MiB message is sent and received, and one over the limit fails with mcp_too_large', async () => {
  const { callTool } = await connect((await startSpanloomServer('stdio')).options);
  const { content } = await callTool('shout', { text: 'a'.repeat(12 * 2 ** 20) });

  expect(content[0].text.length).toBe(12 * 2 ** 20);
  await expect(callTool('flood')).rejects.toMatchObject({ code: 'mcp_too_large' });
});

test('aborting the connection kills a child that ignores EOF and SIGTERM', async () => {
  const directory = mkdtempSync(join(tmpdir(), 'mcp-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const pidFile = join(directory, 'pid');
  const controller = new AbortController();
  const connecting = mcpTools({
    command: process.execPath,
    args: [getFixturePath('unresponsive-server.mjs'), pidFile],
    signal: controller.signal,
  });
  await vi.waitUntil(() => existsSync(pidFile) && readFileSync(pidFile).length > 0, 20_000);
  controller.abort(new Error('enough'));

  await expect(connecting).rejects.toThrow('enough');
  expect(isAlive(Number(readFileSync(pidFile, 'utf8')))).toBe(false);
});

test.each([
  [
    'is missing',
    { command: 'no-such-mcp-server', args: ['--key', 'sk-hidden'] },
    'mcp_unreachable',
    /"no-such-mcp-server" could not be started \(ENOENT\)/,
  ],
  [
    'includes its arguments',
    { command: 'no-such-mcp-server --key sk-hidden' },
    'mcp_unreachable',
    /put arguments in "args"/,
  ],
  [
    'exits immediately',
    { command: process.execPath, args: ['-e', '"sk-hidden"'] },
    'mcp_connection_lost',
    /exited before it responded/,
  ],
])('the error for a command that %s names it, without its arguments', async (_, options, code, message) => {
  const error = await mcpTools(options).catch((thrown) => thrown);
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
  expect(inspect(error)).not.toContain('sk-hidden');
});

test('importing the package adds no global', () => {
  const program = `const before = Reflect.ownKeys(globalThis);
    await import('@spanloom/mcp');
    console.log(Reflect.ownKeys(globalThis).filter((key) => !before.includes(key)).map(String).join())`;
  const added = execFileSync(process.execPath, ['--input-type=module', '-e', program], {
    cwd: import.meta.dirname,
    encoding: 'utf8',
  });
  expect(added.trim()).toBe('');
});
