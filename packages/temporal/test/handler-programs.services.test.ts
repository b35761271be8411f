// Interrupts generated handler programs on Temporal, and compares each run with an uninterrupted one in process.
import { memoryStore, workflow, type Answers, type RunResult } from '@spanloom/workflow';
import { expect, test } from 'vitest';
import { createParameters } from '../../workflow/test/support/arbitraries.ts';
import { createProgramWorkflow, generateProgram, Service } from '../../workflow/test/support/handler-programs.ts';
import type { InterpreterOptions } from '../../workflow/test/support/handler-programs.ts';
import { useLocalWorker } from './support/local-worker.ts';

const SEEDS = Array.from({ length: createParameters(8).numRuns }, (_, index) => 104_729 * index + 7);
const KINDS = ['pause', 'retry', 'retryRoot'] as const;

const deployment = useLocalWorker();

/** Concurrent effects are left out, because only an idle event loop can order them. */
function createProgram(id: string, seed: number, options: Omit<InterpreterOptions, 'service'>) {
  const service = new Service();
  const program = createProgramWorkflow(generateProgram(seed, { hasRequests: true }), { ...options, service });
  return { service, flow: workflow(id, { start: program, output: program }) };
}

/** Each answer is its request's id, so that no two are equal. */
async function runToEnd(first: Promise<RunResult<unknown>>, resume: (answers: Answers) => typeof first) {
  let result = await first;
  while (result.status === 'paused') result = await resume({ [result.requests[0]!.id]: result.requests[0]!.id });
  return result.output;
}

async function observeInProcess(id: string, seed: number, options: Omit<InterpreterOptions, 'service'>) {
  const [{ flow, service }, store] = [createProgram(id, seed, options), memoryStore()];
  const output = await runToEnd(flow.run(0, { store, runId: id }), (answers) => flow.resume(id, answers, { store }));
  return { output, calls: service.calls };
}

for (const seed of SEEDS) {
  const points = new Set<string>();
  await observeInProcess('points', seed, { points });

  for (const kind of KINDS) {
    // After a pause a handler reads the current state, in which a sibling's update would be visible.
    const hasSibling = kind !== 'pause';
    const point = [...points][Math.floor((points.size * (KINDS.indexOf(kind) + 1)) / (KINDS.length + 1))]!;
    const id = `program-${seed}-${kind}`;
    const { flow, service } = createProgram(id, seed, { interruption: { kind, point }, hasSibling });
    deployment.register(flow);

    test.concurrent(`program ${seed} has the same output and effects after a ${kind} at ${point}`, async () => {
      const { temporal } = deployment;
      const output = await runToEnd(temporal.run(flow, 0, { runId: id }), (answers) =>
        temporal.resume(flow, id, answers),
      );
      expect({ output, calls: service.calls }).toEqual(await observeInProcess(id, seed, { hasSibling }));
    });
  }
}
