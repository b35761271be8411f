import type { Context, Store } from '@spanloom/workflow';
import { expect } from 'vitest';
import { createHandlerWorkflow } from './helpers.ts';
import { createAnswers } from './requests.ts';
import { createTestStore, withExpiredLeases } from './stores.ts';

export const INTERRUPTIONS = ['pause', 'retry', 'retry without a store', 'crash'] as const;

type Handler = (ctx: Context, interrupt: () => Promise<unknown>) => unknown;

/** Runs a handler that is interrupted once, when it calls `interrupt`, and returns its output. */
export async function runInterrupted(interruption: (typeof INTERRUPTIONS)[number], handler: Handler) {
  const store: Store | undefined = interruption === 'retry without a store' ? undefined : createTestStore();
  const crashed = Promise.withResolvers<void>();
  let interruptCount = 0;
  async function interrupt(ctx: Context) {
    if (interruption === 'pause') return await ctx.request('interruption');
    if (interruptCount++ > 0) return undefined;
    if (interruption !== 'crash') throw new Error('Interrupted');
    crashed.resolve();
    return await new Promise(() => {});
  }
  const retry = interruption.startsWith('retry') ? { attempts: 2, delay: 0 } : undefined;
  const flow = createHandlerWorkflow('w', (_, ctx) => handler(ctx, () => interrupt(ctx)), { retry });

  const result = flow.run(0, { store: interruption === 'crash' ? withExpiredLeases(store!) : store, runId: 'r' });
  if (retry) return (await result).output;
  if (interruption === 'crash') await Promise.race([crashed.promise, result]);
  else expect((await result).status).toBe('paused');
  const answers = interruption === 'pause' ? createAnswers(await result, true) : undefined;
  return (await flow.resume('r', answers, { store: store! })).output;
}
