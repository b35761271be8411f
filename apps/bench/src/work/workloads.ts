import { equal } from 'node:assert/strict';
import { join } from 'node:path';
import type { LanguageModel } from '@spanloom/agent';
import type { Flush, Job } from '../harness/protocol.ts';
import { createCountingModel, createTextModel } from './instant-model.ts';

type Run = () => Promise<unknown>;

/**
 * The workloads that Spanloom and each peer implement, where they can. A method builds, and the function that it
 * returns is timed.
 */
export interface Implementation {
  /** Async steps that each add 1 to 0. Given a file, each is checkpointed in SQLite: WAL, `synchronous = NORMAL`. */
  chain(length: number, file?: string): Run;
  /** One step that adds 1 until it reaches `count`. */
  loop(count: number): Run;
  /** A source sends 1, each worker adds its index, and a join sums. */
  fan(width: number): Run;
  /** An agent with the tool `increment`. Returns its final text. */
  turn(model: LanguageModel, calls: number): Run;
  /** Returns the streamed chunks of `text`, joined. */
  chunk(model: LanguageModel, text: string): Run;
}

export interface BenchContext {
  readonly implementation: Implementation;
  readonly flush: Flush;
  readonly tempDirectory: string;
}

export function createJob(units: number, run: Run, expected: unknown): Job {
  return { units, run: async () => equal(await run(), expected) };
}

export const WORKLOADS = {
  chain: ({ implementation }, length = 10) => createJob(length, implementation.chain(length), length),
  loop: ({ implementation }, count = 1000) => createJob(count, implementation.loop(count), count),
  fan: ({ implementation }, width = 100) => createJob(width + 2, implementation.fan(width), (width * (width + 1)) / 2),
  turn: ({ implementation }, calls = 5) =>
    createJob(calls + 1, implementation.turn(createCountingModel(calls), calls), `Counted to ${calls}.`),
  'generate-text': ({ implementation }, calls = 1) =>
    createJob(1, implementation.turn(createCountingModel(calls), calls), `Counted to ${calls}.`),
  chunk({ implementation }, count = 1000) {
    const text = 'word '.repeat(count);
    return createJob(count, implementation.chunk(createTextModel(text), text), text);
  },
  checkpoint: ({ implementation, tempDirectory }, length = 10) =>
    createJob(length, implementation.chain(length, join(tempDirectory, 'runs.db')), length),
  crowd({ implementation, flush }, runs = 1000) {
    const { run } = createJob(10, implementation.chain(10), 10);
    return {
      units: 1,
      async run() {
        await Promise.all(Array.from({ length: runs }, run));
        await flush();
      },
    };
  },
} satisfies Record<string, (context: BenchContext, size?: number) => Job>;

export type Workload = keyof typeof WORKLOADS;
