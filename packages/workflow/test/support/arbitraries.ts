import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import * as fc from 'fast-check';

const SCALE = Number(process.env.SPANLOOM_PROPERTY_SCALE ?? 1);
export const createParameters = (runs: number) => ({ seed: 20_270_104, numRuns: runs * SCALE });
export const graphSeeds = fc.noShrink(fc.noBias(fc.nat()));
export const delayPatterns = fc.array(fc.nat(3), { minLength: 5, maxLength: 40 });

/** Creates a delay function whose nth call waits for `tickCounts[n]` event loop iterations, cyclically. */
export function createDelay(tickCounts: number[]) {
  let calls = 0;
  return async () => {
    for (let left = tickCounts[calls++ % tickCounts.length]!; left > 0; left--) await yieldToEventLoop();
  };
}
