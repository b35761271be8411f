import { evaluate } from '@spanloom/evals';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createCases, createClockAgent, createTextCases } from './support.ts';

function captureStderr(isTTY) {
  const write = vi.fn();
  const stderr = vi.spyOn(process, 'stderr', 'get').mockReturnValue({ isTTY, columns: 80, write } as any);
  vi.stubEnv('TERM', 'xterm');
  onTestFinished(() => (stderr.mockRestore(), void vi.unstubAllEnvs()));
  return () => write.mock.calls.map(([text]) => text);
}

test('a terminal shows one line of progress, which is erased at the end', async () => {
  const getWrites = captureStderr(true);
  const cases = [...createTextCases(1), { input: 7 as any }];
  await evaluate(createClockAgent().target, { cases, scorers: {}, concurrency: 1 });
  const lines = ['0/2 trials', '1/2 trials, 30 tokens', '2/2 trials, 1 failed, 30 tokens', ''];
  expect(getWrites()).toEqual(lines.map((line) => `\x1b[2K${line}\r`));
});

test('nothing is written to a pipe', async () => {
  const getWrites = captureStderr(false);
  await evaluate(String, { cases: createCases(2), scorers: {} });
  expect(getWrites()).toEqual([]);
});

test('onProgress receives each result, and replaces the line', async () => {
  const getWrites = captureStderr(true);
  const onProgress = vi.fn();
  const { results } = await evaluate(String, { cases: createCases(2), scorers: {}, concurrency: 1, onProgress });
  expect(onProgress.mock.calls).toMatchObject(
    results.map((result, index) => [{ completed: index + 1, total: 2, result }]),
  );
  expect(getWrites()).toEqual([]);
});

test('an onProgress that throws is logged once, and loses no result', async () => {
  using warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const onProgress = () => {
    throw new Error('No\x1b[2Jscreen');
  };
  const { results } = await evaluate(String, { cases: createCases(3), scorers: {}, onProgress });
  expect(results).toHaveLength(3);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('No\\u001b[2Jscreen')]]);
});
