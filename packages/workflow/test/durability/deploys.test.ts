import { executor, forEach, from, join, optional, workflow } from '@spanloom/workflow';
import type { AnyExecutor, Migrate } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { createHandlerWorkflow } from '../support/helpers.ts';
import { createAnswers } from '../support/requests.ts';
import { crashAfterWrites, createTestStore, dumpStore, expectIncompatible } from '../support/stores.ts';

const start = executor('start', (input: unknown) => input);
const end = executor('end', (input: any) => input);
const createRequester = (id: string) => executor(id, (message: any, ctx) => ctx.request('ok').then(() => message));
const createChain = (id: string, last: AnyExecutor) =>
  workflow(id, { start, edges: [from(start).to(last as typeof end)], output: last });
const wrapInCtxRun = (inner: AnyExecutor) =>
  createHandlerWorkflow('outer', (input, ctx) => ctx.run('inner', inner, input as never));

test('a paused run resumes after a changed handler, an added branch, and the removal of a completed step', async () => {
  const store = createTestStore();
  const paused = await createChain('order', createRequester('ask')).run(1, { store });
  const ask = executor('ask', async (n: number, ctx) => (await ctx.request('ok'), n + 1));
  const audit = executor('audit', (n: number) => `audited ${n}`);
  const deployed = workflow('order', { start: ask, edges: [from(ask).to(end, audit)], output: [end, audit] });
  expect((await deployed.resume(paused.runId, createAnswers(paused, 1), { store })).outputs).toEqual([2, 'audited 2']);
});

describe('a join with a buffered message', () => {
  const [quote, ask, extra] = [executor('quote', () => 42), createRequester('ask'), executor('extra', () => 'extra')];
  const createJoinWorkflow = (sources: AnyExecutor[], joined: Record<string, unknown>) =>
    workflow('buy', {
      start,
      edges: [from(start).to(...(sources as [any])), join(joined as any).to(end)],
      output: end,
    });
  const original = createJoinWorkflow([quote, ask], { quote, ask });

  test('may gain an optional source', async () => {
    const store = createTestStore();
    const paused = await original.run(1, { store });
    const deployed = createJoinWorkflow([quote, ask, extra], { quote, ask, extra: optional(extra) });
    expect((await deployed.resume(paused.runId, createAnswers(paused, 1), { store })).output).toEqual({
      quote: 42,
      ask: 1,
    });
  });

  test('may not lose that source', async () => {
    const store = createTestStore();
    const paused = await original.run(1, { store });
    const resume = () =>
      createJoinWorkflow([ask, extra], { ask, extra: optional(extra) }).resume(paused.runId, {}, { store });
    await expectIncompatible(store, resume, '"buy" no longer joins "quote" into "end"');
  });

  test('may not gain a required source that the run has passed, unless migrate supplies its message', async () => {
    const store = createTestStore();
    const paused = await original.run(1, { store });
    const deployed = createJoinWorkflow([quote, ask, extra], { quote, ask, extra });
    const resume = (migrate?: Migrate) => deployed.resume(paused.runId, createAnswers(paused, 1), { store, migrate });
    await expectIncompatible(store, resume, '"extra"');
    const { output } = await resume(
      ({ joins }) => void joins.push({ source: 'extra', target: 'end', message: 'none' }),
    );
    expect(output).toEqual({ quote: 42, ask: 1, extra: 'none' });
  });
});

describe('a resume is rejected if a paused step was removed, and the previous version can still resume', () => {
  const wrapInForEach = (inner: AnyExecutor) => createChain('outer', forEach(inner));

  test.for([
    ['at the top', (inner: any) => inner],
    ['in a sub-workflow', (inner: any) => createChain('outer', inner)],
    ['in a forEach', wrapInForEach],
  ] as const)('%s', async ([, wrap]) => {
    const store = createTestStore();
    const [original, deployed] = [
      wrap(createChain('inner', createRequester('ask'))),
      wrap(createChain('inner', createRequester('confirm'))),
    ];
    const paused = await original.run([1], { store });
    const answers = createAnswers(paused, true);
    await expectIncompatible(
      store,
      () => deployed.resume(paused.runId, answers, { store }),
      '"inner" no longer has "ask"',
    );
    expect((await original.resume(paused.runId, answers, { store })).output).toEqual([1]);
  });

  test('under ctx.run, where the change is detected only when the handler runs', async () => {
    const store = createTestStore();
    const [original, deployed] = [
      wrapInCtxRun(createChain('inner', createRequester('ask'))),
      wrapInCtxRun(createChain('inner', createRequester('confirm'))),
    ];
    const paused = await original.run(1, { store });
    await expect(deployed.resume(paused.runId, createAnswers(paused, true), { store })).rejects.toMatchObject({
      code: 'incompatible_change',
    });
    expect((await original.resume(paused.runId, undefined, { store })).output).toBe(1);
  });
});

test('inserting a step before the start does not repeat the effects of a run that crashed in the old start', async () => {
  const store = createTestStore();
  const pay = vi.fn();
  const paying = executor('pay', (_: unknown, ctx) => ctx.once('charge', pay).then(() => 'paid'));
  const original = workflow('order', { start: paying, output: paying });
  await original.run(1, { store: crashAfterWrites(2, store).store, runId: 'one' }).catch(() => {});
  expect((await createChain('order', paying).resume('one', undefined, { store })).output).toBe('paid');
  expect(pay).toHaveBeenCalledTimes(1);
});

describe('migrate', () => {
  const reserve = vi.fn();
  function createVersion(versionNumber: number, step: string, field: string, migrate?: Migrate) {
    const note = executor('note', (order: any, ctx) => (ctx.state.set(field, 'noted'), order));
    const approve = executor(step, async (order: any, ctx) => {
      await ctx.once('reserve', reserve);
      return [await ctx.request('ok'), order[field], ctx.state.get(field)];
    });
    return workflow('order', {
      start: note,
      edges: [from(note).to(approve)],
      output: approve,
      version: versionNumber,
      migrate,
    });
  }

  const rename: Migrate = (saved) => {
    if (saved.id !== 'order' || saved.version !== 1) return;
    for (const task of saved.tasks)
      Object.assign(task, { executor: 'confirm', message: { total: (task.message as any).sum } });
    saved.state.set('total', saved.state.get('sum'));
  };

  test('migrates a renamed step and field once, and keeps their requests and effects', async () => {
    const store = createTestStore();
    reserve.mockClear();
    const paused = await createVersion(1, 'approve', 'sum').run({ sum: 40 }, { store });
    const deployed = createVersion(2, 'confirm', 'total', rename);
    expect((await deployed.resume(paused.runId, undefined, { store })).requests).toEqual(paused.requests);
    expect((await deployed.resume(paused.runId, createAnswers(paused, 'yes'), { store })).output).toEqual([
      'yes',
      40,
      'noted',
    ]);
    expect(reserve).toHaveBeenCalledTimes(1);
  });

  test.for([
    ['as a step', (inner: any) => createChain('outer', inner)],
    ['under ctx.run', wrapInCtxRun],
  ] as const)("of a sub-workflow migrates that workflow's checkpoint, %s", async ([, wrap]) => {
    const store = createTestStore();
    const paused = await wrap(createVersion(1, 'approve', 'sum')).run({ sum: 40 }, { store });
    const deployed = wrap(createVersion(2, 'confirm', 'total', rename));
    expect((await deployed.resume(paused.runId, createAnswers(paused, 'yes'), { store })).output).toEqual([
      'yes',
      40,
      'noted',
    ]);
  });

  test('that throws, or leaves an incompatibility, changes nothing', async () => {
    const store = createTestStore();
    const { runId } = await createVersion(1, 'approve', 'sum').run({ sum: 40 }, { store });
    const resume = (migrate: Migrate) =>
      createVersion(2, 'confirm', 'total').resume(runId, undefined, { store, migrate });
    const before = await dumpStore(store);
    await expect(resume(({ state }) => (state.clear(), Promise.reject(new Error('Oops'))))).rejects.toThrow('Oops');
    await expectIncompatible(store, () => resume(({ state }) => state.clear()), 'no longer has "approve"');
    expect(await dumpStore(store)).toBe(before);
  });

  test('can discard a task, with its request', async () => {
    const store = createTestStore();
    const { runId } = await createVersion(1, 'approve', 'sum').run({ sum: 40 }, { store });
    const migrate: Migrate = (saved) => void (saved.tasks = [{ executor: 'end', message: 'skipped', sent: [] }]);
    expect((await createChain('order', end).resume(runId, undefined, { store, migrate })).output).toBe('skipped');
    expect(await store.requests()).toEqual([]);
  });
});

describe("migrate and a graph's first step", () => {
  const createVersion = (id: string, field: string, migrate?: Migrate) => {
    const step = executor(id, async (order: any, ctx) => (await ctx.request('ok'), order[field]));
    return workflow('order', { start: step, output: step, version: field === 'sum' ? 1 : 2, migrate });
  };
  const rename: Migrate = ({ version, tasks }) => {
    if (version !== 1) return;
    for (const task of tasks)
      Object.assign(task, { executor: 'confirm', message: { total: (task.message as any).sum } });
  };

  test.for([
    ['at the top', (inner: any) => inner],
    ['under ctx.run', wrapInCtxRun],
  ] as const)('migrates the input %s', async ([, wrap]) => {
    const store = createTestStore();
    const paused = await wrap(createVersion('approve', 'sum')).run({ sum: 40 }, { store });
    const deployed = wrap(createVersion('confirm', 'total', rename));
    await deployed.resume(paused.runId, {}, { store });
    expect((await deployed.resume(paused.runId, createAnswers(paused, true), { store })).output).toBe(40);
  });

  test('that leaves an incompatibility under ctx.run keeps the checkpoint for the previous version', async () => {
    const store = createTestStore();
    const original = wrapInCtxRun(createVersion('approve', 'sum'));
    const paused = await original.run({ sum: 40 }, { store });
    const deployed = wrapInCtxRun(createVersion('another', 'total', rename));
    await expect(deployed.resume(paused.runId, createAnswers(paused, true), { store })).rejects.toMatchObject({
      code: 'incompatible_change',
    });
    expect((await original.resume(paused.runId, {}, { store })).output).toBe(40);
  });
});
