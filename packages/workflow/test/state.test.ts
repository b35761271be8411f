import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { executor, forEach, from, join, memoryStore, stateKey, workflow, type Context } from '@spanloom/workflow';
import { describe, expect, test } from 'vitest';
import { createIdentityExecutor } from './support/helpers.ts';

const start = createIdentityExecutor('start');
const names = stateKey<string[]>('names', []);

/** Runs two handlers in one step, followed by a step that reads the state. */
function runConcurrently(first: (ctx: Context) => unknown, second: (ctx: Context) => unknown) {
  const a = executor('a', async (_: number, ctx) => [await first(ctx), ctx.state.get(names)][1]);
  const b = executor('b', async (_: number, ctx) => [await second(ctx), ctx.state.get(names)][1]);
  const read = executor('read', (seen: { a: unknown; b: unknown }, ctx) => ({ ...seen, after: ctx.state.get(names) }));
  return workflow('w', { start, edges: [from(start).to(a, b), join({ a, b }).to(read)], output: read }).run(1);
}

const appendName = (name: string) => (ctx: Context) => ctx.state.update(names, (list) => [...list, name]);

test('a write is visible to its handler immediately, and to other handlers in the next step', async () => {
  const { output } = await runConcurrently(
    (ctx) => ctx.state.set(names, ['a']),
    () => yieldToEventLoop(),
  );
  expect(output).toEqual({ a: ['a'], b: [], after: ['a'] });
});

test('updates apply in graph order, regardless of completion order', async () => {
  const { output } = await runConcurrently(
    (ctx) => yieldToEventLoop().then(() => appendName('a')(ctx)),
    appendName('b'),
  );
  expect(output).toEqual({ a: ['a'], b: ['b'], after: ['a', 'b'] });
});

test('a set that is concurrent with another write fails the run, and the error names both writers', async () => {
  await expect(runConcurrently((ctx) => ctx.state.set(names, []), appendName('b'))).rejects.toMatchObject({
    code: 'state_conflict',
    message: expect.stringContaining('"a" and "b" both wrote the state key "names"'),
  });
});

test('the updates of forEach items apply in item order', async () => {
  const append = executor('note', async (name: string, ctx) =>
    appendName(await (name === 'x' ? yieldToEventLoop(name) : name))(ctx),
  );
  const [each, read] = [forEach(append), executor('read', (_, ctx) => ctx.state.get(names))];
  const flow = workflow('w', { start: each, edges: [from(each).to(read)], output: read });
  expect((await flow.run(['x', 'y', 'z'])).output).toEqual(['x', 'y', 'z']);
});

const push = executor('push', (name: string, ctx) => {
  ctx.state.update(names, (list) => [...list, name]);
  if (name === 'bad') throw new Error('No');
  return ctx.state.get(names);
});
const collector = workflow('collector', { start: push, output: push });

test('runs share no state, even if an initial value is mutated in place', async () => {
  const mutate = executor('mutate', (_, ctx) => ctx.state.get(names).push('x'));
  const flow = workflow('w', { start: mutate, output: mutate });
  expect([(await flow.run(1)).output, (await flow.run(1)).output]).toEqual([1, 1]);
});

test.each([undefined, memoryStore()])('a session keeps only the state of completed invocations (%#)', async (store) => {
  const session = collector.session({ store });
  await session.invoke('a');
  await expect(session.invoke('bad')).rejects.toThrow('No');
  expect((await session.invoke('b')).output).toEqual(['a', 'b']);
  await session.close();
  await expect(session.invoke('c')).rejects.toMatchObject({ code: 'session_closed' });
});

test('forEach items that set the same key fail the run, because one write would be lost', async () => {
  const each = forEach(executor('add', (name: string, ctx) => ctx.state.set(names, [...ctx.state.get(names), name])));
  await expect(workflow('w', { start: each, output: each }).run(['x', 'y'])).rejects.toMatchObject({
    code: 'state_conflict',
  });
});

test('a resumed step applies the updates of its completed handlers in graph order', async () => {
  let attempts = 0;
  const slow = executor('slow', async (_: number, ctx) => appendName(await yieldToEventLoop('slow'))(ctx));
  const fast = executor('fast', (_: number, ctx) => appendName('fast')(ctx));
  const flaky = executor('flaky', async (n: number) =>
    attempts++
      ? n
      : yieldToEventLoop()
          .then(() => yieldToEventLoop())
          .then(() => Promise.reject(new Error('No'))),
  );
  const read = executor('read', (_, ctx) => ctx.state.get(names));
  const flow = workflow('w', { start, edges: [from(start).to(slow, fast, flaky), from(flaky).to(read)], output: read });
  const store = memoryStore();
  await expect(flow.run(1, { store, runId: 'r' })).rejects.toThrow('No');
  expect((await flow.resume('r', {}, { store })).output).toEqual(['slow', 'fast']);
});

describe.each(['set', 'update'] as const)("children that update a key after their caller's %s", (write) => {
  test.each(['no interruption', 'a retry', 'a failure', 'a pause'])(
    'each run once and apply their update once, after %s',
    async (interruption) => {
      const count = stateKey('count', 100);
      const finished: number[] = [];
      let shouldFail = interruption !== 'no interruption';
      const item = executor('item', async (n: number, ctx) => {
        if (n === 2 && interruption === 'a pause') await ctx.request('go');
        else if (n === 2 && shouldFail) throw ((shouldFail = false), await yieldToEventLoop(), new Error('No'));
        ctx.state.update(count, (sum) => sum + n);
        finished.push(n);
      });
      const caller = executor(
        'caller',
        async (_: number, ctx) => {
          if (write === 'set') ctx.state.set(count, 1000);
          else ctx.state.update(count, (sum) => sum + 900);
          await ctx.run('items', forEach(item), [1, 2, 4]);
          ctx.state.update(count, (sum) => sum + 10);
          return ctx.state.get(count);
        },
        { retry: { attempts: interruption === 'a retry' ? 2 : 1, delay: 0 } },
      );
      const read = executor('read', (seen: number, ctx) => [seen, ctx.state.get(count)]);
      const [flow, store] = [
        workflow('w', { start: caller, edges: [from(caller).to(read)], output: read }),
        memoryStore(),
      ];

      let result = await flow.run(1, { store, runId: 'r' }).catch(() => flow.resume('r', {}, { store }));
      if (result.status === 'paused') result = await flow.resume('r', { [result.requests[0]!.id]: true }, { store });
      expect(result.output).toEqual([1017, 1017]);
      expect(finished.sort((a, b) => a - b)).toEqual([1, 2, 4]);
    },
  );
});

test('aborting a queued invocation does not affect the order of the others', async () => {
  const release = Promise.withResolvers<void>();
  const slow = executor(
    'slow',
    async (name: string, ctx) => (await release.promise, appendName(name)(ctx), ctx.state.get(names)),
  );
  const [session, controller] = [workflow('w', { start: slow, output: slow }).session(), new AbortController()];
  const invocations = [session.invoke('a'), session.invoke('b', { signal: controller.signal }), session.invoke('c')];
  controller.abort('enough');
  await expect(invocations[1]).rejects.toBe('enough');
  release.resolve();
  expect((await invocations[2]!).output).toEqual(['a', 'c']);
});
