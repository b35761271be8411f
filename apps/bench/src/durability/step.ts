import { executor, from, workflow, type Store } from '@spanloom/workflow';
import { getMedian } from '../harness/report.ts';

const STEPS = 100;
const WARMUP_MS = 1500;
const MEASUREMENT_MS = 3000;

const steps = Array.from({ length: STEPS }, (_, index) =>
  executor(`step${index}`, ({ count }: { count: number }) => ({ count: count + 1 })),
);
const edges = steps.slice(1).map((step, index) => from(steps[index]!).to(step));
const chain = workflow('chain', { start: steps[0]!, edges, output: steps.at(-1)! });

/** Microseconds for a step with its checkpoint, over whole runs of a chain: the median run, and the mean. */
export async function timeStep(store: Store): Promise<{ readonly median: number; readonly mean: number }> {
  async function runFor(duration: number): Promise<number[]> {
    const times: number[] = [];
    for (const end = performance.now() + duration; performance.now() < end;) {
      const start = performance.now();
      await chain.run({ count: 0 }, { store });
      times.push(((performance.now() - start) * 1000) / STEPS);
    }
    return times;
  }
  await runFor(WARMUP_MS);
  const times = await runFor(MEASUREMENT_MS);
  return { median: getMedian(times), mean: times.reduce((a, b) => a + b) / times.length };
}
