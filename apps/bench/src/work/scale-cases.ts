import type { Case } from './case.ts';
import { createLoop } from './shapes.ts';
import { createRunner } from './spanloom.ts';
import { createJob, WORKLOADS, type BenchContext } from './workloads.ts';
import type { Job } from '../harness/protocol.ts';

/** Builds the graph in each repeat, so that validation and first-run initialization are timed too. */
function includeBuildTime(workload: (context: BenchContext, size: number) => Job): Case['prepare'] {
  return (size, context) => ({ units: size, run: () => workload(context, size).run() });
}

export const SCALE_CASES: readonly Case[] = [
  {
    name: 'long-chain',
    title: 'Chain, built and run',
    unit: 'executor',
    sizes: [1000, 10_000],
    modes: ['off', 'metrics'],
    prepare: includeBuildTime(WORKLOADS.chain),
  },
  {
    name: 'wide-fan',
    title: 'Fan-out and join, built and run',
    unit: 'executor',
    sizes: [1000, 10_000],
    modes: ['off', 'metrics'],
    hasWideJoin: true,
    prepare: includeBuildTime(WORKLOADS.fan),
  },
  {
    name: 'long-loop',
    title: 'Loop',
    unit: 'step',
    sizes: [100_000, 1_000_000],
    modes: ['off', 'metrics'],
    prepare(size, { options, flush, measureHeap }) {
      const loop = createLoop(size, () => flush().then(measureHeap));
      return createJob(size, createRunner(loop, 0, options), size);
    },
  },
];
