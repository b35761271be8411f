// Interrupts generated handler programs under a scheduler, and compares each run with an uninterrupted one in process.
import { memoryStore } from '@spanloom/workflow';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createParameters } from './support/arbitraries.ts';
import { createProgramWorkflow, generateProgram, Service } from './support/handler-programs.ts';
import type { InterpreterOptions } from './support/handler-programs.ts';
import { MemoryScheduler } from './support/memory-scheduler.ts';

const SEEDS = Array.from({ length: createParameters(15).numRuns }, (_, index) => 7919 * index + 1);

// With a stopped clock the engine never yields to the event loop, which `Service.completeInOrder` requires.
beforeAll(() => void Object.defineProperty(performance, 'now', { value: () => 0, configurable: true }));
afterAll(() => void Reflect.deleteProperty(performance, 'now'));

function createLocalRunner(flow: any) {
  const store = memoryStore();
  return {
    run: (input: unknown) => flow.run(input, { store, runId: 'run' }),
    resume: (answers: object) => flow.resume('run', answers, { store }),
  };
}

/** Each answer is its request's id, so that no two are equal. */
async function observeRun(
  seed: number,
  options: Omit<InterpreterOptions, 'service'>,
  createRunner: (flow: any) => ReturnType<typeof createLocalRunner>,
) {
  const service = new Service();
  const program = generateProgram(seed, { hasRequests: true, hasConcurrency: true });
  const runner = createRunner(createProgramWorkflow(program, { ...options, service }));
  const output = await service.completeInOrder(async () => {
    let result = await runner.run(0);
    while (result.status === 'paused') {
      const [id] = result.requests.map((request) => request.id).sort();
      result = await runner.resume({ [id]: id });
    }
    return result.output;
  });
  return { seed, output, calls: service.calls.toSorted(), repeatedCalls: service.repeatedCalls };
}

test.for(['pause', 'retry', 'retryRoot'] as const)('a %s at any point changes no output or effect', async (kind) => {
  // After a pause a handler reads the current state, in which a sibling's update would be visible.
  const hasSibling = kind !== 'pause';
  for (const seed of SEEDS) {
    const points = new Set<string>();
    const expected = await observeRun(seed, { points, hasSibling }, createLocalRunner);
    for (const point of points) {
      const options = { interruption: { kind, point }, hasSibling };
      const actual = await observeRun(seed, options, (flow) => new MemoryScheduler(flow));
      expect({ point, ...actual }).toEqual({ point, ...expected });
    }
  }
});

test('a lost activity at any checkpoint changes no output, and repeats only unsaved effects', async () => {
  for (const seed of SEEDS) {
    const expected = await observeRun(seed, { hasSibling: true }, createLocalRunner);
    for (let lostIndex = 0, checkpointCount = Infinity; lostIndex < checkpointCount; lostIndex++) {
      checkpointCount = 0;
      function beforeCheckpoint() {
        if (checkpointCount++ === lostIndex) throw new Error('Lost');
      }
      const actual = await observeRun(
        seed,
        { hasSibling: true },
        (flow) => new MemoryScheduler(flow, { beforeCheckpoint }),
      );
      expect({ lostIndex, ...actual, calls: [...new Set(actual.calls)] }).toEqual({ lostIndex, ...expected });
    }
  }
});
