// The workflow of the runs in fixtures/format-1/claims.json. Its ids and keys are part of that sample.
import { executor, forEach, from, join, optional, workflow } from '@spanloom/workflow';
import { createSupportDesk } from '../../../../packages/agent/test/support/support-desk.mjs';

export class Money {
  constructor(cents) {
    this.cents = cents;
  }
}

export const codecs = {
  Money: { is: (value) => value instanceof Money, encode: ({ cents }) => cents, decode: (cents) => new Money(cents) },
};

export const QUOTE = {
  at: new Date(0),
  price: new Money(4000n),
  parts: new Map([['a', new Set([undefined, NaN])]]),
  bytes: [Buffer.from('ab'), new Uint8Array([1, 2, 3]).subarray(1)],
  text: '\0\ud83d',
};

export function createClaimsWorkflow(recordEffect, beforeCheck) {
  const appendNote = (ctx, text) => ctx.state.update('notes', (notes = []) => [...notes, text]);
  const start = executor('start', (amounts, ctx) => (appendNote(ctx, 'started'), amounts));
  const quote = executor('quote', (_, ctx) => (recordEffect('quote'), appendNote(ctx, 'quoted'), QUOTE));
  const check = executor('check', async (amount, ctx) => {
    await ctx.once('hold', () => void recordEffect(`hold ${amount}`));
    await beforeCheck?.(amount);
    if (amount > 100) await ctx.request('large', amount, { deadline: new Date('2999-01-01') });
    ctx.state.update('total', (total = 0) => total + amount);
    return amount;
  });
  const checks = forEach(check, { id: 'checks', concurrency: 1 });
  const skipped = executor('skipped', () => 'never');
  const { support, model } = createSupportDesk(recordEffect);
  const end = executor('end', (all, ctx) => ({ ...all, notes: ctx.state.get('notes'), total: ctx.state.get('total') }));
  const edges = [
    from(start).to(quote, checks),
    from(start)
      .map(() => 'Refund me')
      .to(support),
    from(start)
      .when(() => false)
      .to(skipped),
    join({ quote, checks, support, skipped: optional(skipped) }).to(end),
  ];
  return { support, model, claims: workflow('claims', { start, edges, output: [start, end] }) };
}
