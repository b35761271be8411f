import { sqliteStore } from '@spanloom/sqlite';
import type { Runnable, RunOptions } from '@spanloom/workflow';
import {
  addOne,
  createAgent,
  createChain,
  createFan,
  createIncrementTool,
  createLoop,
  collectStreamedText,
} from './shapes.ts';
import type { Implementation } from './workloads.ts';

export function createRunner<Input>(
  runnable: Runnable<Input, unknown>,
  input: Input,
  options: RunOptions,
): () => Promise<unknown> {
  return async () => (await runnable.run(input, options)).output;
}

export function createSpanloomImplementation(options: RunOptions): Implementation {
  return {
    chain(length, file) {
      const store = file === undefined ? undefined : sqliteStore(file, { synchronous: 'normal' });
      return createRunner(createChain(length, addOne), 0, { ...options, store });
    },
    loop: (count) => createRunner(createLoop(count), 0, options),
    fan: (width) => createRunner(createFan(width), 0, options),
    turn: (model, calls) => createRunner(createAgent(model, [createIncrementTool()], calls), 'Count.', options),
    chunk(model) {
      const textAgent = createAgent(model);
      return () => collectStreamedText(textAgent.stream('Talk.', options));
    },
  };
}
