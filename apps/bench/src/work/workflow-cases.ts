import { executor, forEach, from, stateKey, workflow } from '@spanloom/workflow';
import { ALL_CONTENT_MODES, createText, withSqliteStore, createCaseStore, type Case } from './case.ts';
import { addOne, createChain, createLoop } from './shapes.ts';
import { createRunner } from './spanloom.ts';
import { createJob } from './workloads.ts';

const sumValues = (values: readonly number[] = []): number => values.reduce((a, b) => a + b, 0);
const createOnes = (length: number): number[] => Array.from({ length }, () => 1);

const runs: Case = {
  name: 'run',
  title: '`run` of a chain of 10, all at once',
  unit: 'run',
  sizes: [300, 3000],
  modes: ALL_CONTENT_MODES,
  prepare(size, { options }) {
    const run = createRunner(createChain(10, addOne), 0, options) as () => Promise<number>;
    return createJob(size, async () => sumValues(await Promise.all(Array.from({ length: size }, run))), 10 * size);
  },
};

const stream: Case = {
  name: 'stream',
  title: '`stream` of a loop',
  unit: 'step',
  sizes: [10_000, 100_000],
  modes: ['off', 'metrics'],
  prepare(size, { options }) {
    const loop = createLoop(size);
    async function countSteps(): Promise<number> {
      let steps = 0;
      for await (const event of loop.stream(0, options))
        if (event.type === 'executor-end' && event.executor === 'step') steps++;
      return steps;
    }
    return createJob(size, countSteps, size);
  },
};

const session: Case = {
  name: 'session',
  title: '`session` with state',
  unit: 'invocation',
  sizes: [1000, 10_000],
  modes: ['off', 'metrics'],
  prepare(size, { options }) {
    const total = stateKey('total', 0);
    const add = executor('add', (value: number, { state }) => {
      state.update(total, (before) => before + value);
      return state.get(total);
    });
    const accumulator = workflow('accumulator', { start: add, edges: [], output: add });
    async function invokeAll(): Promise<unknown> {
      const openSession = accumulator.session(options);
      for (let count = 1; count < size; count++) await openSession.invoke(1);
      return (await openSession.invoke(1).finally(openSession.close)).output;
    }
    return createJob(size, invokeAll, size);
  },
};

const ask = executor('ask', async (value: number, ctx) => value + Number(await ctx.request('more', { value })));

const resume: Case = {
  name: 'resume',
  title: '`resume` of one run again and again, in SQLite',
  unit: 'resume',
  sizes: [100, 1000],
  modes: ['off', 'metrics'],
  prepare(size, context) {
    const options = { ...context.options, store: createCaseStore(context) };
    const done = executor('done', (value: number) => value);
    const edges = [
      from(ask)
        .case((value) => value < size, ask)
        .otherwise(done),
    ];
    const requesting = workflow('asking', { start: ask, edges, output: done, maxSteps: 2 * size + 1 });
    async function answerEach(): Promise<unknown> {
      let result = await requesting.run(0, options);
      while (result.status === 'paused')
        result = await requesting.resume(result.runId, { [result.requests[0]!.id]: 1 }, options);
      return result.output;
    }
    return createJob(size, answerEach, size);
  },
};

const requests: Case = {
  name: 'requests',
  title: 'One `resume` with many answers, in SQLite',
  unit: 'request',
  sizes: [500, 5000],
  modes: ['off'],
  prepare(size, context) {
    const options = { ...context.options, store: createCaseStore(context) };
    const each = forEach(ask);
    const requesting = workflow('asking', { start: each, edges: [], output: each });
    async function answerAll(): Promise<number> {
      let result = await requesting.run(createOnes(size), options);
      while (result.status === 'paused') {
        result = await requesting.resume(
          result.runId,
          Object.fromEntries(result.requests.map(({ id }) => [id, 1])),
          options,
        );
      }
      return sumValues(result.output);
    }
    return createJob(size, answerAll, 2 * size);
  },
};

const items: Case = {
  name: 'for-each',
  title: '`forEach`',
  unit: 'item',
  sizes: [10_000, 100_000],
  modes: ['off', 'metrics', 'full'],
  prepare(size, { options }) {
    const each = forEach(executor('item', addOne));
    const batch = workflow('all', { start: each, edges: [], output: each });
    const inputs = createOnes(size);
    return createJob(size, async () => sumValues((await batch.run(inputs, options)).output), 2 * size);
  },
};

const message: Case = {
  name: 'message',
  title: 'A large message through a chain of 10',
  unit: 'kB',
  sizes: [100, 1000],
  modes: ALL_CONTENT_MODES,
  prepare(size, { options }) {
    const chain = createChain<{ text: string; hops: number }>(10, async ({ text, hops }) => ({ text, hops: hops + 1 }));
    const input = { text: createText(1000 * size), hops: 0 };
    async function getLengthPlusHops(): Promise<number> {
      const { text, hops } = (await chain.run(input, options)).output!;
      return text.length + hops;
    }
    return createJob(size, getLengthPlusHops, 1000 * size + 10);
  },
};

export const WORKFLOW_CASES: readonly Case[] = [
  runs,
  stream,
  session,
  withSqliteStore(session),
  resume,
  requests,
  items,
  withSqliteStore(items),
  message,
  withSqliteStore(message),
];
