// Ids, keys and payloads in this file are part of the samples, and must not change.
import { executor, forEach, from, join, stateKey, workflow } from '@spanloom/workflow';
import { interrupt, logEffect, OPEN_REQUEST, runEffect } from './effects.mjs';

const LOG = stateKey('log', []);
const TOTAL = stateKey('total', 0);

/** Creates an executor that logs each execution of its handler, with the handler's idempotency key. */
const createStep = (id, handler) =>
  executor(id, (message, ctx) => (logEffect(`handler ${id} ${ctx.idempotencyKey}`), handler(message, ctx)));

const appendToLog = (ctx, entry) => ctx.state.update(LOG, (log) => [...log, entry]);

const report = createStep('report', (message, { state }) => ({
  message,
  log: state.get(LOG),
  total: state.get(TOTAL),
}));

function createChain(id, ...steps) {
  const edges = steps.slice(1).map((step, index) => from(steps[index]).to(step));
  return workflow(id, { start: steps[0], edges, output: steps.at(-1) });
}

const pay = createStep('pay', async (round, ctx) => {
  const receipts = [await runEffect(ctx, 'charge', { round }), await runEffect(ctx, 'notify', undefined)];
  if (round === 2) await interrupt(ctx);
  appendToLog(ctx, [...receipts, await runEffect(ctx, 'ship', 'shipped')]);
  return round + 1;
});

/** `once` records in the second iteration of a loop. */
export const once = workflow('once', {
  start: pay,
  edges: [
    from(pay)
      .case((round) => round <= 3, pay)
      .otherwise(report),
  ],
  output: report,
});

/** Answered and open requests under one key, one of them with a deadline. */
export const requests = createChain(
  'requests',
  createStep('vote', async (_, ctx) => {
    const answered = [await ctx.request('vote', 'first'), await ctx.request('vote', 'second')];
    const concurrent = await Promise.all([
      ctx.request('vote', `${OPEN_REQUEST} third`, { deadline: new Date('2999-01-01') }),
      ctx.request('vote', `${OPEN_REQUEST} fourth`),
    ]);
    return [...answered, ...concurrent, await interrupt(ctx)];
  }),
);

/** A request whose deadline passes after the sample is written. */
export const deadline = createChain(
  'deadline',
  createStep('wait', async (_, ctx) => {
    try {
      return await ctx.request('approve', OPEN_REQUEST, { deadline: new Date('2025-01-02') });
    } catch (error) {
      return [error.code, await ctx.request('approve', 'reminder')];
    }
  }),
);

const add = createStep('add', (amount, ctx) => (ctx.state.update(TOTAL, (total) => total + amount), amount));
const resetLog = createStep('reset-log', (entry, ctx) => (ctx.state.set(LOG, [entry]), entry));
const interrupted = createStep('interrupted', async (message, ctx) => {
  await runEffect(ctx, 'prepare', undefined);
  appendToLog(ctx, await interrupt(ctx));
  return message;
});

/** Completed `ctx.run` children that set and update their caller's state, and a child workflow in its second step. */
export const children = createChain(
  'children',
  createStep('parent', async (_, ctx) => {
    ctx.state.set(TOTAL, 100);
    const results = [await ctx.run('update', add, 1), await ctx.run('set', resetLog, 'reset')];
    results.push(await ctx.run('workflow', createChain('child', add, interrupted, report), 20));
    return [...results, await ctx.run('later update', add, 3)];
  }),
  report,
);

const early = createStep('early', () => 'buffered');
const fork = createStep('fork', (message) => message);
const sibling = createStep('sibling', (_, ctx) => (appendToLog(ctx, 'sibling'), 'completed'));

/** A step of three handlers, two of which have completed and updated the state, while a join buffers a message. */
export const wideStep = workflow('wide-step', {
  start: resetLog,
  edges: [
    from(resetLog).to(early, fork),
    from(fork).to(sibling, add, interrupted),
    join({ early, sibling, add, interrupted }).to(report),
  ],
  output: report,
});

const item = createStep('item', async (amount, ctx) => {
  await runEffect(ctx, `reserve ${amount}`, undefined);
  if (amount === 2) throw Object.assign(new RangeError('Sold out', { cause: new Error('No stock') }), { code: 'E_2' });
  if (amount === 3) await interrupt(ctx);
  ctx.state.update(TOTAL, (total) => total + amount);
  return amount * 10;
});

/** A forEach that is interrupted in its third item, after a result and a collected error. */
export const items = createChain(
  'for-each',
  createStep('list', () => [1, 2, 3, 4]),
  forEach(item, { concurrency: 1, onError: (error) => (error.code === 'E_2' ? 'collect' : 'fail') }),
  report,
);

/** The wide step two workflows down. Each workflow has its own state. */
export const nested = createChain('nested', add, createChain('middle', resetLog, wideStep, report), report);

export class Money {
  constructor(cents) {
    this.cents = cents;
  }
}

export const codecs = {
  Money: { is: (value) => value instanceof Money, encode: ({ cents }) => cents, decode: (cents) => new Money(cents) },
};

/** A class with a codec in the state, a message, a `once` record, a payload and an answer. */
export const customCodecs = createChain(
  'codecs',
  createStep('price', (_, ctx) => (appendToLog(ctx, new Money(1n)), new Money(2n))),
  createStep('bill', async (price, ctx) => {
    const values = [price, await runEffect(ctx, 'fee', new Money(3n)), await ctx.request('tip', new Money(4n))];
    await interrupt(ctx);
    return values;
  }),
  report,
);

/** For a session: it keeps a total and a log across invocations, and interrupts the one whose input is 1. */
export const accumulator = createChain(
  'session',
  add,
  createStep('append', async (amount, ctx) => {
    appendToLog(ctx, amount);
    if (amount === 1) await interrupt(ctx);
    return amount;
  }),
  report,
);
