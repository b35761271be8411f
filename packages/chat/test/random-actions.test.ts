// Two tabs act on one chat in a random order, so each is often out of date.
import { agent, tool } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { APICallError, isToolUIPart } from 'ai';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ChatClient } from './support/client.ts';
import { createServer } from './support/server.ts';

const REPLIES = [
  says('Text'),
  new Error('Down'),
  [says('First'), calls('pay')],
  [calls('pay'), calls('pay')],
  [calls('locate'), calls('pay')],
  [calls('billing', { task: 'Pay' }), calls('pay')],
  calls('unknown'),
];

const findPart = (tab: ChatClient, test) => tab.lastMessage?.parts.filter(isToolUIPart).findLast(test);

async function answerApproval(tab: ChatClient, approvedIds: Set<string>, approved: boolean) {
  const id = findPart(tab, ({ state }) => state === 'approval-requested')?.approval!.id;
  if (!id) return;
  if (approved) approvedIds.add(id);
  await tab.addToolApprovalResponse({ id, approved });
  await tab.sendMessage();
}

const ACTIONS: Record<string, (tab: ChatClient, approvedIds: Set<string>) => Promise<unknown>> = {
  send: (tab) => tab.sendMessage({ text: 'Hi' }),
  reload: (tab) => tab.reload(),
  stop: (tab) => tab.requestStop(),
  approve: (tab, approvedIds) => answerApproval(tab, approvedIds, true),
  refuse: (tab, approvedIds) => answerApproval(tab, approvedIds, false),
  regenerate: async (tab) => tab.lastMessage && (await tab.regenerate()),
  repost: async (tab) => tab.lastMessage && (await tab.sendMessage()),
  async giveOutput(tab) {
    const part = findPart(tab, ({ type, state }) => type === 'tool-locate' && state === 'input-available');
    if (!part) return;
    await tab.addToolOutput({ tool: 'locate', toolCallId: part.toolCallId, output: { city: 'Oslo' } });
    await tab.sendMessage();
  },
};

test('the client accepts every stream, and a tool runs at most once for each approval', async () => {
  const actionName = fc.constantFrom(...Object.keys(ACTIONS), 'approve', 'approve', 'reload');
  const steps = fc.array(fc.tuple(fc.nat(1), actionName), { minLength: 15, maxLength: 25 });
  const script = fc.array(fc.constantFrom(...REPLIES), { minLength: 60, maxLength: 60 });
  const property = fc.asyncProperty(steps, script, async (steps, script) => {
    const approvedIds = new Set<string>();
    let paymentCount = 0;
    const pay = tool('pay', { needsApproval: true, run: () => ++paymentCount });
    const model = scriptedModel(({ prompt }) => (prompt.length === 1 ? calls('pay') : says('Paid')));
    const billing = agent('billing', { model, tools: [pay] }).asTool();
    const { connect, errors } = createServer(script, { tools: { pay, billing } });
    const clientErrors: Error[] = [];
    const tabs = [0, 1].map(() =>
      connect({ sendAutomaticallyWhen: undefined, onError: (error) => clientErrors.push(error) }),
    );

    await tabs[0]!.sendMessage({ text: 'Hi' });
    for (const [tabIndex, name] of steps) await ACTIONS[name]!(tabs[tabIndex]!, approvedIds);

    // 400 is for a message that the other tab has replaced.
    const isExpected = (error) =>
      error.message === 'executor_failed' || (APICallError.isInstance(error) && error.statusCode === 400);
    expect(clientErrors.filter((error) => !isExpected(error))).toEqual([]);
    expect(errors.filter((error: any) => error.cause?.message !== 'Down')).toEqual([]);
    expect(paymentCount).toBeLessThanOrEqual(approvedIds.size);
    await tabs[0]!.reload();
    await tabs[0]!.sendMessage({ text: 'Bye' });
    await tabs[0]!.fetchMessages();
  });
  await fc.assert(property, { numRuns: 50 });
});
