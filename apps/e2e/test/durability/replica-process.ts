import { fork } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';

/** Starts `script`, which replies once to each command. If it exits instead, the reply is its signal or exit code. */
export async function startReplicaProcess(script: string, settings: object) {
  const child = fork(new URL(script, import.meta.url), [JSON.stringify(settings)]);
  const exit = once(child, 'exit').then(([code, signal]) => [signal ?? code]);
  const kill = () => (child.kill('SIGKILL'), exit);
  onTestFinished(async () => {
    await kill();
  });
  const receiveReply = async () => (await Promise.race([once(child, 'message'), exit]))[0];
  expect(await receiveReply()).toBe('ready');
  return { kill, send: (...command: unknown[]) => (child.send(command), receiveReply()) };
}
