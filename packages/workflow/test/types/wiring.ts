// Type-checked by types.test.ts, and never executed.
import { executor, forEach, from, join, optional, sendTo, stateKey, workflow } from '@spanloom/workflow';
import { expectTypeOf } from 'vitest';
import { z } from 'zod';

declare module '@spanloom/workflow' {
  interface RunContext {
    readonly token?: string;
  }
}

type Ticket = { kind: 'bug'; stack: string } | { kind: 'spam'; sender: string };

const count = executor('count', async (text: string) => text.length);
const charge = executor('charge', (invoice: { total: number }) => invoice.total);
const double = executor('double', (n: number) => n * 2);
const triage = executor('triage', (text: string): Ticket => ({ kind: 'bug', stack: text }));
const fix = executor('fix', (bug: { stack: string }) => bug.stack);
const block = executor('block', (spam: { sender: string }) => spam.sender);

// Edges
from(count).to(double);
from(count)
  .map((total) => ({ total }))
  .to(charge);
// @ts-expect-error a number is not assignable to an invoice
from(count).to(charge);
// @ts-expect-error the same mismatch in a fan-out
from(count).to(double, charge);
// @ts-expect-error the same mismatch in a selection
from(count).select({ double, charge }, () => ['double']);
// @ts-expect-error the selector names no target
from(count).select({ double }, () => ['triple']);

// Narrowing
from(triage)
  .when((ticket) => ticket.kind === 'bug')
  .to(fix);
from(triage)
  .case((ticket) => ticket.kind === 'bug', fix)
  .otherwise(block);
from(triage).switch('kind', { bug: fix, spam: block });
// @ts-expect-error the guard narrows to the other variant
from(triage).case((ticket) => ticket.kind === 'spam', fix);
// @ts-expect-error this predicate does not narrow
from(triage).case(() => Math.random() > 0.5, fix);
// @ts-expect-error spam has no stack
from(triage).to(fix);
// @ts-expect-error a case is missing
from(triage).switch('kind', { bug: fix });
// @ts-expect-error the targets are swapped
from(triage).switch('kind', { bug: block, spam: fix });
// @ts-expect-error a plain string is no discriminant
from(executor('loose', () => ({ kind: String(1) }))).switch('kind', { bug: fix });

// Joins
const merge = executor('merge', (parts: { count: number; fix?: string }) => parts);
join({ count, fix: optional(fix) }).to(merge);
join(Object.fromEntries([count, double].map((source) => [source.id, source]))).to(
  executor('all', (parts: Record<string, number>) => parts),
);
// @ts-expect-error the target requires a source that may be skipped
join({ count: optional(count) }).to(merge);
// @ts-expect-error the target lacks the key
join({ count, fixx: optional(fix) }).to(merge);
// @ts-expect-error the key has another type
join({ count: fix }).to(merge);

// An input schema accepts any source whose type overlaps with it
const checked = executor('checked', (bug) => bug.stack, {
  input: z.object({ kind: z.literal('bug'), stack: z.string() }),
});
from(triage).to(checked);
from(executor('anything', (): unknown => 1)).to(checked);
// @ts-expect-error a number does not overlap with the schema's input type
from(count).to(checked);

// Generators, addressed messages and arrays
const words = executor('words', async function* (text: string) {
  yield* text.split(' ');
});
from(words).to(count);
from(executor('route', (n: number) => (n > 0 ? sendTo(charge, { total: n }) : n))).to(double);
// @ts-expect-error the message is not assignable to the target's input
sendTo(charge, 1);
from(executor('split', (text: string) => text.split(' '))).to(forEach(count));
// @ts-expect-error forEach takes an array
from(words).to(forEach(count));

// State, context and children
const total = stateKey('total', 0);
executor('uses', async (_: string, ctx) => {
  expectTypeOf(ctx.state.get(total)).toEqualTypeOf<number>();
  expectTypeOf(ctx.context.token).toEqualTypeOf<string | undefined>();
  expectTypeOf(await ctx.run('count', count, 'text')).toEqualTypeOf<number>();
  expectTypeOf(await ctx.request('ok', {}, { schema: z.boolean() })).toEqualTypeOf<boolean>();
  // @ts-expect-error the key holds numbers
  ctx.state.set(total, 'many');
  // @ts-expect-error the child takes a string
  await ctx.run('count', count, 1);
});

// Results
const pipeline = workflow('pipeline', { start: count, edges: [from(count).to(double)], output: [double, fix] });
from(words).to(pipeline);
const result = await pipeline.run('text');
expectTypeOf(result.output).toEqualTypeOf<number | string | undefined>();
if (result.status === 'completed') expectTypeOf(result.output).toEqualTypeOf<number | string>();
// @ts-expect-error the start executor takes a string
await pipeline.run(1);
// @ts-expect-error context.token is a string
await pipeline.run('text', { context: { token: 1 } });
