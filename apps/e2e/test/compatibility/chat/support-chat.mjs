// The agent and the handler of the chat samples. The model's reply depends only on the last message of its prompt.
import { agent, tool } from '@spanloom/agent';
import { createChatHandler } from '@spanloom/chat';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { z } from 'zod';

export const USER_ID = 'ada';

const REPLIES = new Map([
  ['Refund', [says('One moment'), calls('refund', { amount: 80 })]],
  ['Locate', calls('locate')],
  ['Fail', new Error('The model failed')],
]);

function getLastText({ prompt }) {
  return prompt.at(-1).content[0].text;
}

/** The reply to "Hang" streams "Partial", and never ends. */
export function createSupportChat(store, telemetry) {
  const scripted = scriptedModel((call) => REPLIES.get(getLastText(call)) ?? says('Done'));
  async function doStream(call) {
    if (getLastText(call) !== 'Hang') return await scripted.doStream(call);
    const chunk = { type: 'text-delta', id: '0', delta: 'Partial' };
    return { stream: new ReadableStream({ start: (controller) => controller.enqueue(chunk) }) };
  }
  const refunds = [];
  const refund = tool('refund', {
    input: z.object({ amount: z.number() }),
    needsApproval: true,
    run: ({ amount }) => (refunds.push(amount), `Paid ${amount}`),
  });
  const support = agent('support', { model: { ...scripted, doStream }, tools: [refund, tool('locate', {})] });
  const authorize = ({ headers }) => ({ userId: headers.get('x-user') });
  const handler = createChatHandler(support, { store, telemetry, authorize, onError() {} });
  return { support, handler, refunds, model: scripted };
}
