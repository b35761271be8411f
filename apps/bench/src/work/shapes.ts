import { agent, tool, type Agent, type AnyTool, type LanguageModel } from '@spanloom/agent';
import { executor, from, join, workflow, type Context, type RunEvent, type Workflow } from '@spanloom/workflow';
import { z } from 'zod';

export function createChain<T>(length: number, step: (value: T, ctx: Context) => Promise<T>): Workflow<T, T> {
  const steps = Array.from({ length }, (_, index) =>
    executor(`step${index}`, step as (value: unknown) => Promise<unknown>),
  );
  const edges = steps.slice(1).map((next, index) => from(steps[index]!).to(next));
  return workflow('chain', { start: steps[0]!, edges, output: steps.at(-1)! }) as Workflow<T, T>;
}

export const addOne = async (value: number): Promise<number> => value + 1;

/** The last iteration sends to a separate executor, because every message of an output executor is retained. */
export function createLoop(count: number, atEnd?: () => Promise<void>): Workflow<number, number> {
  const step = executor('step', addOne);
  const done = executor('done', async (value: number) => {
    await atEnd?.();
    return value;
  });
  const edges = [
    from(step)
      .case((value) => value < count, step)
      .otherwise(done),
  ];
  return workflow('loop', { start: step, edges, output: done, maxSteps: count + 1 });
}

export function createFan(width: number): Workflow<number, number> {
  const source = executor('source', addOne);
  const workers = Array.from({ length: width }, (_, index) =>
    executor(`worker${index}`, async (value: number) => value + index),
  );
  const total = executor('total', async (results: Record<PropertyKey, number>) =>
    Object.values(results).reduce((a, b) => a + b),
  );
  const [first, ...rest] = workers;
  const edges = [
    from(source).to(first!, ...rest),
    join(Object.fromEntries(workers.map((worker) => [worker.id, worker]))).to(total),
  ];
  return workflow('fan', { start: source, edges, output: total });
}

export function createIncrementTool(needsApproval = false): AnyTool {
  const input = z.object({ value: z.number() });
  return tool('increment', { description: 'Adds one', input, needsApproval, run: async ({ value }) => value + 1 });
}

export function createAgent(model: LanguageModel, tools: readonly AnyTool[] = [], calls = 0): Agent {
  return agent('assistant', { model, instructions: 'Be brief.', tools, maxTurns: calls + 1 });
}

export async function collectStreamedText(events: AsyncIterable<RunEvent>): Promise<string> {
  let text = '';
  for await (const event of events) if (event.type === 'text-delta') text += event.text;
  return text;
}
