import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Checks } from './fixtures.ts';

/** Allows for a database whose clock is wrong, but not for another unit or epoch. */
const MAX_SKEW_MS = 365 * 24 * 3_600_000;

const INTERVAL_MS = 50;

/** The coarsest system clocks tick every 16 ms. */
const TOLERANCE_MS = 20;

export const clockChecks: Checks = {
  async 'has a clock that advances in epoch milliseconds, or none'(store) {
    const backend = store['~backend'];
    if (!backend.now) return;
    const first = await backend.now();
    assert.equal(typeof first, 'number');
    assert.ok(Math.abs(first - Date.now()) < MAX_SKEW_MS, `now() returned ${first}, which is not epoch milliseconds`);
    await sleep(INTERVAL_MS);
    const elapsedMs = (await backend.now()) - first;
    assert.ok(elapsedMs >= INTERVAL_MS - TOLERANCE_MS, `now() advanced by ${elapsedMs} in ${INTERVAL_MS} ms`);
  },
};
