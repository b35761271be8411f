import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

test('valid wiring compiles without type arguments, and invalid wiring does not compile', async () => {
  const compiling = promisify(execFile)('tsc', ['--project', `${import.meta.dirname}/types`]);
  const { stdout } = await compiling.catch((error: { stdout: string; message: string }) => ({
    stdout: error.stdout || error.message,
  }));
  expect(stdout).toBe('');
});
