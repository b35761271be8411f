import { executor, forEach, from, workflow } from '@spanloom/workflow';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createAnswers } from '../support/requests.ts';
import { crashAfterWrites, createTestStore, interceptWrites } from '../support/stores.ts';

describe('an array in the state', () => {
  const MUTATIONS: Record<string, (array: any[], number: number) => unknown[]> = {
    'add a number': (array, number) => [...array, number],
    'add an object': (array, number) => [...array, { number, tags: [], at: new Date(number) }],
    'add a Map': (array) => [...array, new Map()],
    'add the first again': (array) => [...array, array[0]],
    'push in place': (array, number) => (array.push({ number, tags: [] }), array),
    'change a field': (array, number) => (array.forEach((item) => item?.tags && item.number++ + number), array),
    'change a nested array': (array, number) => (array[0]?.tags?.push(number), array),
    'delete a field': (array) => (array[0]?.tags && delete array[0].at, array),
    'change a date': (array, number) => (array.at(-1)?.at?.setTime(-number), array),
    'change a Map': (array, number) => (array.find((item) => item instanceof Map)?.set(number, 1), array),
    'drop the first': (array) => array.slice(1),
    'drop the last': (array) => array.slice(0, -1),
    'change nothing': (array) => array,
  };

  test('is restored exactly after any sequence of mutations between pauses', async () => {
    const store = createTestStore();
    const plans = fc.array(fc.tuple(fc.constantFrom(...Object.keys(MUTATIONS)), fc.nat(3)), {
      minLength: 1,
      size: 'medium',
      maxLength: 16,
    });
    const property = fc.asyncProperty(plans, async (plan) => {
      const change = executor('change', async (index: number, ctx) => {
        const [name, pauseDraw] = plan[index]!;
        if (pauseDraw === 0) await ctx.request('go');
        ctx.state.update('list', (array: any) => MUTATIONS[name]!(array ?? [], index + 1));
        return index + 1;
      });
      const end = executor('end', async (_: number, ctx) => (await ctx.request('go'), ctx.state.get('list')));
      const edges = [
        from(change)
          .case((index) => index < plan.length, change)
          .otherwise(end),
      ];
      const flow = workflow('lists', { start: change, edges, output: end });
      let result = await flow.run(0, { store });
      while (result.status === 'paused')
        result = await flow.resume(result.runId, createAnswers(result, true), { store });
      expect(result.output).toEqual(
        plan.reduce((array, [name], index) => MUTATIONS[name]!(array, index + 1), [] as unknown[]),
      );
    });
    await fc.assert(property, { seed: 6, numRuns: 150 });
  });

  test('that forEach items append to contains each item once, whichever write the process crashes at', async () => {
    const store = createTestStore();
    const add = executor('add', (number: number, ctx) => {
      ctx.state.update('seen', (seen: any) => [...(seen ?? []), { number }]);
    });
    const [each, end] = [forEach(add, { concurrency: 1 }), executor('end', (_: unknown, ctx) => ctx.state.get('seen'))];
    const flow = workflow('adding', { start: each, edges: [from(each).to(end)], output: end });
    for (let writes = 1; writes <= 6; writes++) {
      const runId = `after ${writes}`;
      await expect(flow.run([1, 2, 3, 4], { store: crashAfterWrites(writes, store).store, runId })).rejects.toThrow(
        'crashed',
      );
      expect((await flow.resume(runId, {}, { store })).output).toEqual([1, 2, 3, 4].map((number) => ({ number })));
    }
  });

  test('reports the index of an appended item that cannot be saved', async () => {
    const add = executor('add', (count: number, ctx) => {
      ctx.state.update('list', (array: any) => [...(array ?? []), { run: count === 2 ? () => 1 : count }]);
      return count + 1;
    });
    const flow = workflow('adding', { start: add, edges: [from(add).to(add)], output: add });
    await expect(flow.run(0, { store: createTestStore() })).rejects.toThrow('the state key "list", at [2].run');
  });
});

test('a value that steps only read is written once', async () => {
  let writeCount = 0;
  const store = interceptWrites(
    createTestStore(),
    ({ records }) => (writeCount += [...records].join().split('catalogue').length - 1),
  );
  const read = executor('read', (count: number, ctx) => {
    if (ctx.state.get('data') === undefined) ctx.state.set('data', { name: 'catalogue' });
    return count + 1;
  });
  const edges = [
    from(read)
      .when((count) => count < 10)
      .to(read),
  ];
  await workflow('reading', { start: read, edges, output: read }).run(0, { store });
  expect(writeCount).toBe(1);
});
