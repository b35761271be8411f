// Interrupts generated handler programs at every point, and compares each run with the uninterrupted one.
import { memoryStore, type Store } from '@spanloom/workflow';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createParameters } from './support/arbitraries.ts';
import { createProgramWorkflow, generateProgram, Service } from './support/handler-programs.ts';
import type { InterpreterOptions, Interruption } from './support/handler-programs.ts';
import { crashAfterWrites } from './support/stores.ts';

/** In these programs, a child's updates interleave with its caller's after a crash that has saved the sibling's update. */
const INTERLEAVING_SEEDS = [974_907_310, 1_102_779_057];
const SEEDS = [
  ...Array.from({ length: createParameters(15).numRuns }, (_, index) => 7919 * index + 1),
  ...INTERLEAVING_SEEDS,
];

// With a stopped clock the engine never yields to the event loop, so one iteration of it proves that the engine is idle.
beforeAll(() => void Object.defineProperty(performance, 'now', { value: () => 0, configurable: true }));
afterAll(() => void Reflect.deleteProperty(performance, 'now'));

type Program = ReturnType<typeof generateProgram>;

/** Runs or resumes the program until it ends. Each answer is its request's id, so that no two are equal. */
async function runToEnd(program: Program, options: InterpreterOptions, store?: Store) {
  const flow = createProgramWorkflow(program, options);
  const stored = await store?.inspect('run');
  if (stored?.status === 'completed') return stored.output;
  return await options.service.completeInOrder(async () => {
    let result = await (stored ? flow.resume('run', {}, { store: store! }) : flow.run(0, { store, runId: 'run' }));
    while (result.status === 'paused') {
      const id = result.requests.map((request) => request.id).sort()[0]!;
      result = await flow.resume('run', { [id]: id }, { store: store! });
    }
    return result.output;
  });
}

async function observeRun(program: Program, options: Omit<InterpreterOptions, 'service'>, store?: Store) {
  const service = new Service();
  const output = await runToEnd(program, { ...options, service }, store);
  return { output, calls: service.calls.toSorted() };
}

async function expectSameAtEveryPoint(
  seed: number,
  kinds: Interruption['kind'][],
  hasRequests: boolean,
  hasStore: boolean,
) {
  const program = generateProgram(seed, { hasRequests, hasConcurrency: true });
  const points = new Set<string>();
  // After a pause a handler reads the current state, in which a sibling's update would be visible.
  const hasSibling = !kinds.includes('pause');
  const expected = await observeRun(program, { points, hasSibling }, memoryStore());
  expect(points.size).toBeGreaterThan(4);
  for (const point of points) {
    for (const kind of kinds) {
      const interruption = { kind, point };
      const actual = await observeRun(program, { interruption, hasSibling }, hasStore ? memoryStore() : undefined);
      expect({ interruption, ...actual }).toEqual({ interruption, ...expected });
    }
  }
}

describe.for(SEEDS)('program %i', (seed) => {
  test.for([false, true])('is unchanged by a pause at any point (requests: %s)', async (hasRequests) => {
    await expectSameAtEveryPoint(seed, ['pause'], hasRequests, true);
  });

  test.for([false, true])('is unchanged by a retry at any point (store and requests: %s)', async (hasStore) => {
    await expectSameAtEveryPoint(seed, ['retry', 'retryRoot'], hasStore, hasStore);
  });

  test.for([false, true])(
    'is unchanged by a crash at any write, and repeats only unsaved effects (requests: %s)',
    async (hasRequests) => {
      const program = generateProgram(seed, { hasRequests, hasConcurrency: true });
      const { output, calls } = await observeRun(program, { hasSibling: true }, memoryStore());
      for (let writeCount = 1, hasCrashed = true; hasCrashed; writeCount++) {
        const [store, service] = [memoryStore(), new Service()];
        const crashing = crashAfterWrites(writeCount, store);
        await runToEnd(program, { service, hasSibling: true }, crashing.store).catch(() => {});
        hasCrashed = crashing.hasFailed;
        expect({
          writeCount,
          output: await runToEnd(program, { service, hasSibling: true }, store),
          calls: new Set(service.calls),
          repeatedCalls: service.repeatedCalls,
        }).toEqual({ writeCount, output, calls: new Set(calls), repeatedCalls: [] });
      }
    },
  );
});
