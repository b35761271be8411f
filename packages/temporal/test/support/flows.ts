// Every export is a workflow or an agent that the workers run.
import { setTimeout as sleep } from 'node:timers/promises';
import { agent, tool } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, forEach, from, isSpanloomError, join, stateKey, workflow } from '@spanloom/workflow';
import type { Context } from '@spanloom/workflow';
import { z } from 'zod';
import { createToolCallingModel, CUSTOMER } from '../../../agent/test/support/support-desk.mjs';
import { blockUntilReleased, recordEffect, recordEffectOnce, waitForEffect, waitForRelease } from './effects.ts';

const createHandlerWorkflow = <Input, Output>(
  id: string,
  handler: (input: Input, ctx: Context) => Promise<Output>,
  options = {},
) => {
  const step = executor(`${id}-step`, handler, options);
  return workflow(id, { start: step, output: step });
};

const LOG = stateKey<string[]>('log', []);

/** Creates a workflow with two handlers in one step, each of which becomes an activity. */
function createPairWorkflow(
  id: string,
  left: (ctx: Context) => unknown,
  right: (ctx: Context) => unknown,
  options = {},
) {
  const start = executor('start', () => 'go');
  const a = executor('left', async (_: string, ctx) => (await left(ctx)) ?? null, options);
  const b = executor('right', async (_: string, ctx) => (await right(ctx)) ?? null);
  const end = executor('end', (results: { a: unknown; b: unknown }, ctx) => ({ ...results, log: ctx.state.get(LOG) }));
  return workflow(id, { start, edges: [from(start).to(a, b), join({ a, b }).to(end)], output: end });
}

const sendEmail = tool('send_email', {
  description: 'Write to the customer',
  input: z.object({ to: z.string() }),
  run: ({ to }, ctx) => (recordEffect(ctx, 'email'), `mailed ${to}`),
});
const refund = tool('refund', {
  description: 'Refund an order',
  input: z.object({ order: z.string() }),
  needsApproval: true,
  async run({ order }, ctx) {
    await recordEffectOnce(ctx, 'refund');
    await waitForRelease(ctx);
    return `refunded ${order}`;
  },
});
export const support = agent('support', {
  model: createToolCallingModel(
    calls('send_email', { to: CUSTOMER.email }),
    calls('refund', { order: CUSTOMER.order }),
  ),
  instructions: process.env.INSTRUCTIONS ?? 'Be brief.',
  tools: [sendEmail, refund],
});
const triage = executor('triage', (ticket: string, ctx) => (recordEffect(ctx, 'triage'), ticket));
const reply = executor('reply', (text: string) => `Done: ${text}`);
export const desk = workflow('desk', {
  start: triage,
  edges: [from(triage).to(support), from(support).to(reply)],
  output: reply,
});

const count = executor('count', ({ current, to }: { current: number; to: number }) => ({ current: current + 1, to }));
const last = executor('last', ({ current }: { current: number }) => current);
export const loop = workflow('loop', {
  start: count,
  edges: [
    from(count)
      .case(({ current, to }) => current < to, count)
      .otherwise(last),
  ],
  output: last,
  maxSteps: 10_000,
});

const chargeAndWait = async (ctx: Context) => (
  await recordEffectOnce(ctx, 'charge'),
  await waitForRelease(ctx),
  'released'
);
export const blocking = createHandlerWorkflow('blocking', (_: unknown, ctx) => chargeAndWait(ctx));
export const blockingPair = createPairWorkflow('blocking-pair', chargeAndWait, (ctx) => recordEffect(ctx, 'sibling'));

/** The first attempt blocks its worker's event loop until another worker has taken over. */
export const freezes = createHandlerWorkflow('freezes', async (_: unknown, ctx) => {
  if (recordEffect(ctx, 'attempt') === 1) blockUntilReleased(ctx);
  return await recordEffectOnce(ctx, 'charge');
});

export const failingSibling = createPairWorkflow('failing-sibling', chargeAndWait, async (ctx) => {
  await waitForEffect(ctx, 'blocked');
  if (recordEffect(ctx, 'attempt') === 1) throw new RangeError('The first attempt fails');
});

async function failOnce(ctx: Context) {
  await recordEffectOnce(ctx, 'charge');
  if (recordEffect(ctx, 'attempt') === 1) throw new Error('Busy');
  return 'second attempt';
}
const SLOW_RETRY = { retry: { attempts: 2, delay: 600_000 } };
export const backsOff = createHandlerWorkflow('backs-off', (_: unknown, ctx) => failOnce(ctx), SLOW_RETRY);
export const backsOffPair = createPairWorkflow('backs-off-pair', failOnce, () => 'done', SLOW_RETRY);
export const retries = createHandlerWorkflow('retries', (_: unknown, ctx) => failOnce(ctx), {
  retry: { attempts: 2, delay: 10 },
});

/** The first charge never ends. */
export const hangs = createHandlerWorkflow(
  'hangs',
  (_: unknown, ctx) => {
    recordEffect(ctx, 'attempt');
    return ctx.once('charge', () =>
      recordEffect(ctx, 'charge') === 1 ? new Promise<never>(() => {}) : 'second charge',
    );
  },
  { timeout: 500, retry: { attempts: Infinity, delay: 0 } },
);

export const updates = createPairWorkflow(
  'updates',
  async (ctx) => (await waitForRelease(ctx), ctx.state.update(LOG, (log) => [...log, 'left'])),
  async (ctx) => {
    await recordEffectOnce(ctx, 'charge');
    ctx.state.update(LOG, (log) => [...log, 'right']);
    recordEffect(ctx, 'updated');
  },
);

const requestConfirmation = (ctx: Context) => ctx.request('confirm', 'Sure?', { schema: z.boolean() });
export const asks = createHandlerWorkflow('asks', (_: unknown, ctx) => requestConfirmation(ctx));
export const asksTwo = createPairWorkflow('asks-two', requestConfirmation, requestConfirmation);
export const expires = createHandlerWorkflow('expires', async (milliseconds: number, ctx) => {
  try {
    return await ctx.request('confirm', 'Sure?', { deadline: new Date(Date.now() + milliseconds) });
  } catch (error) {
    if (!isSpanloomError(error, 'deadline_passed')) throw error;
    recordEffect(ctx, 'expired');
    return 'nobody answered';
  }
});

export const readsContext = createHandlerWorkflow('reads-context', async (_: unknown, ctx) => {
  const { secret, userId } = ctx.context as { secret: string; userId: string };
  return [secret.length, userId];
});

export const unsavable = createPairWorkflow(
  'unsavable',
  () => ({ callback() {} }),
  () => 'fine',
);

const measureTime = executor('measure-time', async (milliseconds: number) => {
  const startTime = Date.now();
  await sleep(milliseconds);
  return { pid: process.pid, startTime, endTime: Date.now() };
});
const measurements = forEach(measureTime, { concurrency: 6 });
export const distributedItems = workflow('distributed-items', { start: measurements, output: measurements });
const doubles = forEach(
  executor('double', (number: number) => number * 2),
  { concurrency: 50 },
);
export const manyItems = workflow('many-items', { start: doubles, output: doubles });

export const chat = agent('chat', { model: scriptedModel(({ prompt }) => says(`${prompt.length} messages`)) });
const chats = forEach(chat, { concurrency: 1 });
export const chatBatch = workflow('chat-batch', { start: chats, output: chats });
