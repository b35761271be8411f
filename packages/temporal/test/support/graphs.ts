// Workflows whose results and traces must be the same on Temporal as in one process.
import { setTimeout as sleep } from 'node:timers/promises';
import { agent, tool } from '@spanloom/agent';
import { executor, forEach, from, join, safeToShow, stateKey, workflow } from '@spanloom/workflow';
import { z } from 'zod';
import { createToolCallingModel } from '../../../agent/test/support/support-desk.mjs';
import { createRandomGraph } from '../../../workflow/test/support/random-graph.ts';

const SEEDS = Number(process.env.SEEDS ?? 40);

export const GRAPHS = Array.from({ length: SEEDS }, (_, seed) =>
  createRandomGraph(seed, { failures: true, pauses: true }),
);

const LOG = stateKey<string[]>('log', []);
const createIdentityExecutor = (id: string) => executor(id, (message: unknown) => message);
const createRange = (count: number) => executor('numbers', () => Array.from({ length: count }, (_, index) => index));
const readLog = executor('read', (message: unknown, ctx) => ({ message, log: ctx.state.get(LOG) }));

/** Appends to the log after a delay that makes the first item finish last. */
const createLogger = (id: string) =>
  executor(id, async (message: unknown, ctx) => {
    await sleep(typeof message === 'number' ? 60 - 10 * message : 0);
    ctx.state.update(LOG, (log) => [...log, `${id} ${String(message)}`]);
    return message;
  });

type Step = ReturnType<typeof createIdentityExecutor>;

function createChain(id: string, ...steps: unknown[]) {
  const executors = steps as Step[];
  const edges = executors.slice(1).map((step, index) => from(executors[index]!).to(step));
  return workflow(id, { start: executors[0]!, edges, output: executors.at(-1)! });
}

function createDiamond(id: string, ...branches: unknown[]) {
  const [start, ...middle] = [createRange(6), ...branches] as [Step, Step, Step];
  const edges = [from(start).to(...middle), join({ ...(middle as object) }).to(readLog as never)];
  return workflow(id, { start, edges, output: readLog });
}

class Declined extends Error {}

const rejectsTwo = executor('rejectsTwo', (number: number) => {
  if (number === 2) throw new Declined('two');
  return number;
});
const asks = executor('asks', async (message: unknown, ctx) => await ctx.request('check', message));
const createSetter = (id: string) => executor(id, (_: unknown, ctx) => (ctx.state.set('winner', id), id));
const pushes = executor('pushes', (_: unknown, ctx) => ctx.state.get(LOG).push('in place'));
const flaky = executor(
  'flaky',
  async (_: unknown, ctx) => {
    for (const attempt of [1, 2]) {
      let isNew = false;
      await ctx.once(`attempt ${attempt}`, () => void (isNew = true));
      if (isNew) throw safeToShow(new Error('Not yet'));
    }
    return 'third time';
  },
  { retry: { attempts: 3, delay: () => 5 } },
);
const lookUp = tool('look_up', { description: 'Looks up', input: z.object({}), run: () => 'found' });
// The call has a fixed id, because the model numbers its calls per process.
const lookUpCall = { parts: [{ type: 'tool-call', toolName: 'look_up', input: '{}', toolCallId: 'call' }] };
const helper = agent('helper', { model: createToolCallingModel(lookUpCall), tools: [lookUp] });
const question = executor('question', () => 'Where is it?');
const addsOne = executor('adds-one', (key: string, ctx) => ctx.state.update(key, (sum: number = 0) => sum + 1));
const sums = executor('sums', async (item: number, ctx) => {
  ctx.state.set(`sum ${item}`, 10);
  await ctx.run('before', addsOne, `sum ${item}`);
  await ctx.request('check', item);
  await ctx.run('after', addsOne, `sum ${item}`);
});
const readSums = executor('read-sums', (_: unknown, ctx) => [ctx.state.get('sum 0'), ctx.state.get('sum 1')]);
const silent = createChain(
  'silent',
  executor('nothing', () => undefined),
);
const cycle = createIdentityExecutor('again');

export const SHAPES = {
  'state updates of items and of their siblings, in order': createDiamond(
    'ordered',
    createLogger('before'),
    forEach(createLogger('item')),
    createLogger('after'),
  ),
  'two writers of one key': createDiamond('conflict', createSetter('left'), createSetter('right')),
  'two items that set one key': createChain('item-conflict', createRange(2), forEach(createSetter('item'))),
  'items that set a key, have children update it, and pause': createChain(
    'item-sums',
    createRange(2),
    forEach(sums),
    readSums,
  ),
  'a nested workflow without an output': createDiamond(
    'silent-children',
    silent,
    executor('silentChild', (_: unknown, ctx) => ctx.run('inner', silent, 0)),
  ),
  'state that is mutated in place': createDiamond('in-place', pushes, createIdentityExecutor('other')),
  'items whose errors are collected': createChain(
    'collects',
    createRange(4),
    forEach(rejectsTwo, { onError: 'collect' }),
  ),
  'an item that fails': createChain('item-fails', createRange(3), forEach(rejectsTwo, { concurrency: 1 })),
  'items that pause': createChain('items-pause', createRange(3), forEach(asks, { concurrency: 2 })),
  'an array of one item, and an empty array': createChain(
    'short-lists',
    createRange(1),
    forEach(createLogger('item')),
    executor('none', () => []),
    forEach(rejectsTwo),
    readLog,
  ),
  'items with linked traces': createChain(
    'linked',
    createRange(2),
    forEach(createIdentityExecutor('item'), { trace: 'linked' }),
  ),
  'items that are workflows': createChain(
    'item-flows',
    createRange(3),
    forEach(createChain('each', createLogger('first'), readLog)),
  ),
  'concurrent nested workflows': createDiamond(
    'nests',
    createChain('long', createIdentityExecutor('a'), forEach(createLogger('b')), createIdentityExecutor('c'), readLog),
    createChain('waits', asks),
    asks,
  ),
  'a retry in a step of one executor': createChain('retries-alone', flaky),
  'a retry in a step of two executors': createDiamond('retries-beside', flaky, createIdentityExecutor('other')),
  'a timeout': createChain(
    'times-out',
    executor('slow', (_: unknown, ctx) => sleep(60_000, 0, { signal: ctx.signal }), { timeout: 50 }),
  ),
  'values that JSON cannot represent': createDiamond(
    'values',
    executor('rich', () => new Map([[new Date(0), [1n, NaN, undefined]]])),
    createIdentityExecutor('other'),
  ),
  'agents as an executor and as items': createChain(
    'agents',
    question,
    helper,
    executor('twice', (text: string) => [text, text]),
    forEach(helper),
  ),
  'an invalid input': createChain(
    'checks',
    executor('strict', (text) => text, { input: z.string() }),
  ),
  'an infinite cycle': workflow('infinite', {
    start: cycle,
    edges: [from(cycle).to(cycle)],
    output: cycle,
    maxSteps: 4,
  }),
};
