// The effects of the scenarios, and the point at which each is interrupted.
import { setTimeout as sleep } from 'node:timers/promises';

/** How long an interruption waits for concurrent handlers to complete and be saved. */
const SETTLE_MS = 100;

/** Requests whose payload starts with this are still open in a paused sample. */
export const OPEN_REQUEST = 'open';

/** @type {string[]} */
const effectLog = [];
let interruption;

export const logEffect = (description) => void effectLog.push(description);

/** Returns the effects since the last call. They are sorted, because concurrent handlers log in any order. */
export const takeEffects = () => effectLog.splice(0).sort();

/** Executes an effect through `ctx.once`, and logs it with its idempotency key. */
export const runEffect = (ctx, key, result) =>
  ctx.once(key, ({ idempotencyKey }) => (logEffect(`${key} ${idempotencyKey}`), result));

/** Selects the status of the sample that is being generated. Tests select none, so their runs are not interrupted. */
export function setInterruption(status, beforeThrow) {
  interruption = { status, beforeThrow };
}

/** Throws if a sample with one of these statuses is being generated. */
export async function interruptIf(...statuses) {
  if (!statuses.includes(interruption?.status)) return;
  await sleep(SETTLE_MS);
  await interruption.beforeThrow?.();
  throw new Error('Interrupted');
}

/**
 * Pauses the run of a paused sample, and interrupts any other during an effect. The last request makes the code under
 * test save the continued run and load it again.
 */
export async function interrupt(ctx) {
  if (ctx.runId.endsWith('paused')) await ctx.request('interrupt', OPEN_REQUEST);
  await ctx.once('in-flight', async ({ idempotencyKey }) => {
    logEffect(`in-flight ${idempotencyKey}`);
    await interruptIf('failed', 'aborted', 'orphaned');
  });
  return await ctx.request('confirm', 'confirm');
}
