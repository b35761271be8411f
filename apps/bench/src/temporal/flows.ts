import { setTimeout as sleep } from 'node:timers/promises';
import { executor, forEach, from, workflow } from '@spanloom/workflow';

/** The number of concurrent activities per worker. */
export const SLOTS = 10;

const count = executor('count', (remaining: number) => remaining - 1);
const done = executor('done', (remaining: number) => remaining);

/** Takes one step more than its input. */
export const loop = workflow('loop', {
  start: count,
  edges: [
    from(count)
      .case((remaining) => remaining > 0, count)
      .otherwise(done),
  ],
  output: done,
  maxSteps: Infinity,
});

const sequentialItems = forEach(count, { concurrency: 1 });
export const items = workflow('items', { start: sequentialItems, output: sequentialItems });

const waits = forEach(
  executor('wait', (milliseconds: number) => sleep(milliseconds, milliseconds)),
  { concurrency: 4 * SLOTS },
);
export const waiting = workflow('waiting', { start: waits, output: waits });
