import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { workflowsPath } from '@spanloom/temporal';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { expect, test } from 'vitest';

const historyDirectory = join(import.meta.dirname, 'histories');

function readHistory(file: string) {
  const lines = readFileSync(join(historyDirectory, file), 'utf8').trim().split('\n');
  return { workflowId: file, history: { events: lines.map((line) => JSON.parse(line)) } };
}

// Runs that are open during an upgrade are replayed by the new code. If this fails, guard the change with `patched`.
test('the histories that earlier releases wrote still replay', { timeout: 120_000 }, async () => {
  Runtime.install({ logger: new DefaultLogger('ERROR') });
  const files = readdirSync(historyDirectory);
  const errors: Record<string, unknown> = {};
  for await (const { workflowId, error } of Worker.runReplayHistories(
    { workflowsPath: workflowsPath() },
    files.map(readHistory),
  )) {
    errors[workflowId] = error;
  }
  expect(errors).toStrictEqual(Object.fromEntries(files.map((file) => [file, undefined])));
  expect(files).not.toEqual([]);
});
