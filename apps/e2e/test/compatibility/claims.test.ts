import { readFileSync } from 'node:fs';
import { recordingSink } from '@spanloom/testing';
import type { Row, RunResult } from '@spanloom/workflow';
import { expect, test } from 'vitest';
import { FINAL_REPLY } from '../../../../packages/agent/test/support/support-desk.mjs';
import { createAnswers } from '../../../../packages/workflow/test/support/requests.ts';
import { createTestStore, getBackend } from '../../../../packages/workflow/test/support/stores.ts';
import { codecs, createClaimsWorkflow, QUOTE } from './claims-workflow.mjs';

// Data as released versions stored it. Never regenerate it: a change that breaks it needs a new format and a reader for
// this one.
const SAMPLE = readFileSync(new URL('fixtures/format-1/claims.json', import.meta.url), 'utf8');

async function loadSample(mapRow = (row: Row) => row) {
  const store = createTestStore({ codecs });
  for (const { row, records } of JSON.parse(SAMPLE)) {
    await getBackend(store).write({
      row: mapRow(row),
      expected: undefined,
      clear: false,
      records: new Map(Object.entries(records)),
    });
  }
  return store;
}

test.for(['paused', 'failed'])(
  'a run that was %s in format 1 resumes in its trace, and repeats nothing',
  async (runId) => {
    const effects: string[] = [];
    const options = { store: await loadSample(), telemetry: recordingSink() };
    const { claims, support, model } = createClaimsWorkflow((effect: string) => effects.push(effect));
    const saved = (await options.store.inspect(runId))!;
    expect(saved).toMatchObject({ status: runId, sessionId: runId, userId: 'u1', usage: { modelCalls: 1 } });

    let result: RunResult<unknown> = await claims.resume(runId, createAnswers(saved, { approved: true }), options);
    if (result.status === 'paused')
      result = await claims.resume(runId, createAnswers(result, { approved: true }), options);
    expect(result).toMatchObject({ traceId: saved.traceId, usage: { modelCalls: 2, inputTokens: 20 } });
    expect(result.outputs).toStrictEqual([
      [1, 200, 3],
      { quote: QUOTE, checks: [1, 200, 3], support: FINAL_REPLY, notes: ['started', 'quoted'], total: 204 },
    ]);
    expect(effects).toEqual(['refund']);

    await support.run('Again', { ...options, sessionId: runId });
    expect(model.calls.at(-1)!.prompt.filter(({ role }) => role === 'user')).toHaveLength(3);
  },
);

test('a completed run in format 1 can be read', async () => {
  const runs = await (await loadSample()).list({ sessionId: 'paused', status: 'completed' });
  expect(runs).toMatchObject([{ workflow: 'support', output: expect.stringContaining('refunded 40') }]);
});

test('a run in a later format is rejected with an upgrade hint', async () => {
  const store = await loadSample((row) => ({ ...row, summary: '[{"format":1},3]' }));
  await expect(createClaimsWorkflow(() => {}).claims.resume('paused', {}, { store })).rejects.toMatchObject({
    code: 'unsupported_format',
    message: expect.stringContaining('Upgrade'),
  });
});
