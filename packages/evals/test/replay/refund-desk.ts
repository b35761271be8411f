// The agent of recording-format-1.json, so its defaults must not change.
import { agent, jsonSchema, tool } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { stateKey } from '@spanloom/workflow';

export const INSTRUCTIONS =
  'You answer the customers of a shop that sells kitchen equipment. Look up the order first, and stay polite. Ask the policy agent before you refund anything, and never promise a date.';

const LOOKUP_COUNT = stateKey('lookupCount', 0);
const ORDER_INPUT = jsonSchema<{ id: string }>({ type: 'object', properties: { id: { type: 'string' } } });

export function createRefundDesk({
  instructions = INSTRUCTIONS,
  policy = 'Refund within 30 days.',
  orderId = 'A7',
  reply = 'Refunded A7.',
} = {}) {
  const effects: string[] = [];
  const turns = [
    calls('find_order', { id: orderId }),
    calls('policy', { task: 'May I?' }),
    calls('refund', { id: orderId }),
    says(reply),
  ];
  const policyAgent = agent('policy', {
    instructions: policy,
    model: scriptedModel(() => (effects.push('model'), says('Yes'))),
  });
  const desk = agent('desk', {
    instructions: ({ state }) => `${instructions} Lookups: ${state.get(LOOKUP_COUNT)}.`,
    model: scriptedModel(
      ({ prompt }) => (effects.push('model'), turns[prompt.filter(({ role }) => role === 'tool').length]!),
    ),
    tools: [
      tool('find_order', {
        input: ORDER_INPUT,
        run({ id }, { state }) {
          effects.push('find_order');
          state.update(LOOKUP_COUNT, (count) => count + 1);
          return { id, total: 40 };
        },
      }),
      policyAgent.asTool(),
      tool('refund', { input: ORDER_INPUT, needsApproval: true, run: () => (effects.push('refund'), 'Sent') }),
    ],
  });
  return { desk, effects };
}
