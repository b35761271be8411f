// A support agent with a stateless model, so that any process can continue its conversations.
import { agent, tool } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { z } from 'zod';

/** Creates a model that makes `toolCalls`, and then replies with their results. */
export function createToolCallingModel(...toolCalls) {
  return scriptedModel(({ prompt }) => {
    const lastMessage = prompt.at(-1);
    if (lastMessage.role !== 'tool') return toolCalls;
    return says(lastMessage.content.map(({ output }) => output.value ?? output.reason).join('; '));
  });
}

export const CUSTOMER = { email: 'robin@example.com', order: 'ORDER-77431' };

/** The tools call `recordEffect(name, idempotencyKey)` in place of an external service. */
export function createSupportDesk(recordEffect, { instructions = 'Be brief.', ...refundOptions } = {}) {
  const sendEmail = tool('send_email', {
    description: 'Write to the customer',
    input: z.object({ to: z.string() }),
    run: async ({ to }, ctx) => (await recordEffect('email', ctx.idempotencyKey), `mailed ${to}`),
  });
  const refund = tool('refund', {
    description: 'Refund an order',
    input: z.object({ order: z.string(), amount: z.number().max(100) }),
    needsApproval: true,
    run: async ({ order, amount }, ctx) => (
      await recordEffect('refund', ctx.idempotencyKey),
      `refunded ${amount} on ${order}`
    ),
    ...refundOptions,
  });
  const model = createToolCallingModel(
    calls('send_email', { to: CUSTOMER.email }),
    calls('refund', { order: CUSTOMER.order, amount: 40 }),
  );
  return { model, support: agent('support', { model, instructions, tools: [sendEmail, refund] }) };
}

export const APPROVED = { approved: true };

/** The desk's output after both tool calls have succeeded. */
export const FINAL_REPLY = `mailed ${CUSTOMER.email}; refunded 40 on ${CUSTOMER.order}`;

/** Creates a desk that appends the name of each effect to `effects`. */
export function createRecordingDesk(options) {
  const effects = [];
  return { effects, ...createSupportDesk((effect) => effects.push(effect), options) };
}
