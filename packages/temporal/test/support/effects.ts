// The worker processes and the test share a directory, which contains a log of effects and a file per released run.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '@spanloom/workflow';

export interface Effect {
  readonly runId: string;
  readonly effectName: string;
  readonly key: string;
  readonly pid: number;
}

const POLL_INTERVAL_MS = 20;

const getSharedDirectory = () => process.env.SHARED_DIRECTORY!;
const isReleased = ({ runId }: Context) => existsSync(join(getSharedDirectory(), runId));

/** Returns the run's effects in order, or only those named `effectName`. */
export function readEffectLog(directory: string, runId: string, effectName?: string): Effect[] {
  const lines = readFileSync(join(directory, 'effects'), 'utf8').split('\n').slice(0, -1);
  return lines
    .map((line) => JSON.parse(line) as Effect)
    .filter((effect) => effect.runId === runId && (effectName === undefined || effect.effectName === effectName));
}

/** Appends an effect to the log, and returns how many times the run has recorded it. */
export function recordEffect({ runId, idempotencyKey }: Pick<Context, 'runId' | 'idempotencyKey'>, effectName: string) {
  const effect: Effect = { runId, effectName, key: idempotencyKey, pid: process.pid };
  appendFileSync(join(getSharedDirectory(), 'effects'), `${JSON.stringify(effect)}\n`);
  return readEffectLog(getSharedDirectory(), runId, effectName).length;
}

export const recordEffectOnce = (ctx: Context, effectName: string) =>
  ctx.once(effectName, () => recordEffect(ctx, effectName));

async function waitUntil(condition: () => boolean, signal: AbortSignal) {
  while (!condition()) await sleep(POLL_INTERVAL_MS, undefined, { signal });
}

/** Waits until any handler of the run has recorded `effectName`. */
export const waitForEffect = (ctx: Context, effectName: string) =>
  waitUntil(() => readEffectLog(getSharedDirectory(), ctx.runId, effectName).length > 0, ctx.signal);

/** Records the effect "blocked", and waits until the test calls `cluster.release(runId)`. */
export async function waitForRelease(ctx: Context) {
  recordEffect(ctx, 'blocked');
  await waitUntil(() => isReleased(ctx), ctx.signal);
}

/** Blocks the event loop until the test calls `cluster.release(runId)`, and then records the effect "unblocked". */
export function blockUntilReleased(ctx: Context) {
  while (!isReleased(ctx)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_INTERVAL_MS);
  recordEffect(ctx, 'unblocked');
}
