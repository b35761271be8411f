import { expect, test } from 'vitest';
import { createDatabaseAddress } from './databases.ts';
import { startReplicaProcess } from './replica-process.ts';

const HOUR_MS = 3_600_000;

const SKEWS = [
  [0, HOUR_MS],
  [-HOUR_MS, 0],
  [HOUR_MS, -HOUR_MS],
] as const;

async function startRun([ownerSkewMs, otherSkewMs]: readonly [number, number], lease?: number) {
  const address = createDatabaseAddress();
  const startReplica = (skewMs: number) => startReplicaProcess('skewed-replica.mjs', { address, skewMs, lease });
  const [owner, other] = await Promise.all([startReplica(ownerSkewMs), startReplica(otherSkewMs)]);
  expect(await owner.send('start')).toBe('started');
  return { owner, other };
}

test.for(SKEWS)('a healthy run whose clock is off by %i ms is left alone by a replica off by %i ms', async (skews) => {
  const { other } = await startRun(skews);
  expect(await other.send('sweep')).toEqual([]);
  expect(await other.send('resume')).toBe('conflict');
  expect(await other.send('getStatus')).toBe('running');
});

test.for(SKEWS)('a killed run whose clock was off by %i ms is recovered by a replica off by %i ms', async (skews) => {
  const { owner, other } = await startRun(skews, 300);
  await owner.kill();
  await expect.poll(() => other.send('sweep')).toMatchObject([{ output: 'recovered' }]);
});
