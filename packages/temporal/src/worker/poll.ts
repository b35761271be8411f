import { setTimeout as sleep } from 'node:timers/promises';

const FIRST_DELAY_MS = 20;
const MAX_DELAY_MS = 1000;
const BACKOFF_FACTOR = 1.5;

/** Calls `check` until it resolves with something other than `undefined`, whatever it throws. Rejects on abort. */
export async function poll<T>(check: () => Promise<T | undefined>, signal: AbortSignal): Promise<T> {
  for (let delayMs = FIRST_DELAY_MS; ; delayMs = Math.min(delayMs * BACKOFF_FACTOR, MAX_DELAY_MS)) {
    const value = await check().catch(() => undefined);
    if (value !== undefined) return value;
    await sleep(delayMs, undefined, { signal });
  }
}
