// The baseline: the same loop as a plain Temporal workflow.
import { proxyActivities } from '@temporalio/workflow';

const { addOne } = proxyActivities<{ addOne(count: number): Promise<number> }>({ startToCloseTimeout: '1 minute' });

export async function plainLoop(steps: number): Promise<number> {
  let count = 0;
  while (count < steps) count = await addOne(count);
  return count;
}
