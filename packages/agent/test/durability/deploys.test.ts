import { agent } from '@spanloom/agent';
import { calls } from '@spanloom/testing';
import { expect, test } from 'vitest';
import { createAnswers } from '../../../workflow/test/support/requests.ts';
import { createTestStore, expectIncompatible } from '../../../workflow/test/support/stores.ts';
import { createSupportDesk, createToolCallingModel } from '../support/support-desk.mjs';

test('a paused run resumes after a changed prompt', async () => {
  const store = createTestStore();
  const paused = await createSupportDesk(() => {}).support.run('Refund me', { store, sessionId: 'ada' });
  const { support, model } = createSupportDesk(() => {}, { instructions: 'Be kind.' });
  await support.resume(paused.runId, createAnswers(paused, { approved: true }), { store });
  expect(model.calls.map(({ prompt }) => prompt[0]!.content)).toEqual(['Be kind.']);
});

test.for(['an agent', 'a sub-agent'])(
  'a resume is rejected if a paused tool of %s was removed, and the previous version can still resume',
  async (owner) => {
    const store = createTestStore();
    const model = createToolCallingModel(calls('support', { task: 'Refund them' }));
    const wrap = (support: any) =>
      owner === 'an agent' ? support : agent('lead', { model, tools: [support.asTool({ description: 'Refunds' })] });
    const [original, deployed] = [wrap(createSupportDesk(() => {}).support), wrap(agent('support', { model }))];
    const paused = await original.run('Refund me', { store });
    const answers = createAnswers(paused, { approved: true });
    await expectIncompatible(store, () => deployed.resume(paused.runId, answers, { store }), 'the tool "refund"');
    expect((await original.resume(paused.runId, answers, { store })).output).toContain('refunded 40');
  },
);
