import { agent, tool } from '@spanloom/agent';
import { calls, recordingSink, says, scriptedModel } from '@spanloom/testing';
import { forEach, workflow } from '@spanloom/workflow';
import { describe, expect, test } from 'vitest';
import { createAnswers, getPayloads } from '../../../workflow/test/support/requests.ts';
import { createTestStore } from '../../../workflow/test/support/stores.ts';
import {
  APPROVED,
  createRecordingDesk,
  createToolCallingModel,
  CUSTOMER,
  FINAL_REPLY,
} from '../support/support-desk.mjs';

describe('an approval', () => {
  test('executes the other tool call of its turn once, and does not repeat the model call', async () => {
    const [store, telemetry] = [createTestStore(), recordingSink()];
    const { support, model, effects } = createRecordingDesk();
    const paused = await support.run('Refund me', { store, telemetry });
    expect(getPayloads(paused)).toEqual([{ tool: 'refund', input: { order: CUSTOMER.order, amount: 40 } }]);
    expect([effects, model.calls.length]).toEqual([['email'], 1]);

    const completed = await support.resume(paused.runId, createAnswers(paused, APPROVED), { store, telemetry });
    expect(completed).toMatchObject({
      output: FINAL_REPLY,
      usage: { inputTokens: 20, outputTokens: 10, modelCalls: 2 },
    });
    expect([effects, model.calls.length]).toEqual([['email', 'refund'], 2]);
    expect([telemetry.named('chat').length, telemetry.named('execute_tool send_email').length]).toEqual([2, 1]);
    expect([telemetry.faults(), telemetry.spans.filter((span) => span.failure)]).toEqual([[], []]);
  });

  test('that is denied passes the reason to the model', async () => {
    const store = createTestStore();
    const { support, effects } = createRecordingDesk();
    const paused = await support.run('Refund me', { store });
    const answers = createAnswers(paused, { approved: false, reason: 'Too late' });
    expect((await support.resume(paused.runId, answers, { store })).output).toContain('Too late');
    expect(effects).toEqual(['email']);
  });

  test('may edit the input only if the tool allows it, and within its schema', async () => {
    const store = createTestStore();
    const paused = await createRecordingDesk().support.run('Refund me', { store });
    const resumeWithEdit = (amount: number, allowEdit: boolean) => {
      const answers = createAnswers(paused, { approved: true, input: { order: 'B2', amount } });
      return createRecordingDesk({ allowEdit }).support.resume(paused.runId, answers, { store });
    };
    await expect(resumeWithEdit(25, false)).rejects.toMatchObject({ code: 'invalid_answer' });
    await expect(resumeWithEdit(101, true)).rejects.toMatchObject({ code: 'invalid_answer' });
    expect((await resumeWithEdit(25, true)).output).toContain('refunded 25 on B2');
  });

  test('that is denied still applies after a deploy removes needsApproval', async () => {
    const store = createTestStore();
    const paused = await createRecordingDesk().support.run('Refund me', { store });
    const { support, effects } = createRecordingDesk({ needsApproval: false });
    await support.resume(paused.runId, createAnswers(paused, { approved: false }), { store });
    expect(effects).toEqual([]);
  });

  test('propagates from sub-agents in a forEach, and can be answered one request at a time', async () => {
    const store = createTestStore();
    const { support, effects } = createRecordingDesk();
    const model = createToolCallingModel(calls('support', { task: 'Refund them' }));
    const each = forEach(agent('lead', { model, tools: [support.asTool({ description: 'Refunds' })] }));
    const flow = workflow('tickets', { start: each, output: each });
    const { runId, requests } = await flow.run(['one', 'two'], { store, sessionId: 'ada' });
    const partiallyAnswered = await flow.resume(runId, { [requests![1]!.id]: APPROVED }, { store });
    expect([partiallyAnswered.requests, effects]).toEqual([[requests![0]], ['email', 'email', 'refund']]);
    expect(await flow.resume(runId, createAnswers(partiallyAnswered, APPROVED), { store })).toMatchObject({
      output: [FINAL_REPLY, FINAL_REPLY],
      usage: { modelCalls: 8, inputTokens: 80 },
    });
    expect(effects).toEqual(['email', 'email', 'refund', 'refund']);
  });

  test('propagates from the target of a handoff', async () => {
    const store = createTestStore();
    const { support, effects } = createRecordingDesk();
    const billing = scriptedModel([calls('refund', { order: 'B2', amount: 5 }), says('Done')]);
    const refund = tool('refund', { description: 'Refund', needsApproval: true, run: () => effects.push('refund') });
    const model = scriptedModel([calls('transfer_to_billing')]);
    const front = agent('front', { model, handoffs: [support, agent('billing', { model: billing, tools: [refund] })] });
    const paused = await front.run('Refund me', { store, sessionId: 'ada' });
    const completed = await front.resume(paused.runId, createAnswers(paused, APPROVED), { store });
    expect([completed.output, completed.usage.modelCalls, effects]).toEqual(['Done', 3, ['refund']]);
  });
});
