import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const MAIN_PATH = join(import.meta.dirname, '../src/main.ts');

function runBench(words: string) {
  const args = `${words} --warmup 0 --rounds 1 --round 0`.split(' ');
  return spawnSync(process.execPath, [MAIN_PATH, ...args], { encoding: 'utf8' });
}

test('a row shows the spans that the receiver counted', () => {
  const { status, stdout } = runBench('chain traced --alone');
  expect(stdout).toMatch(/^\| Step, traced: chain \| .* \(2\.9 spans\) \|/m);
  expect(status).toBe(0);
});

test('a join is checked for its links', () => {
  expect(runBench('scale wide-fan metrics --size 200').stdout).toContain('200 links kept, 0 counted as cut');
});

test.each([
  ['wide nonsense', 'for-each'],
  ['one chain loud', 'The mode must be one of: off, traced'],
  ['one turn off llamaindex', 'must be one of: ai-sdk'],
  ['--size many', '--size takes a number'],
])('"%s" is rejected with the valid values', (words, expectedMessage) => {
  const { status, stderr } = runBench(words);
  expect(stderr).toContain(expectedMessage);
  expect(status).toBe(2);
});
