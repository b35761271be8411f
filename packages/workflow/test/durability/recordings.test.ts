import { expect, test } from 'vitest';
import { createHandlerWorkflow } from '../support/helpers.ts';
import { createAnswers } from '../support/requests.ts';
import { createTestStore, dumpStore } from '../support/stores.ts';

const flow = createHandlerWorkflow('w', async (amount, ctx) => {
  const quote = await ctx.once('quote', () => ({ price: amount * 2, at: new Date(0) }));
  return (await ctx.request('ok', quote.price)) ? 'secret output' : 'refused';
});

test('a recording is the same plain JSON on every store, and resume continues it', async () => {
  const store = createTestStore();
  const paused = await flow.run(20, { store, runId: 'r', userId: 'ann', record: true });
  await flow.resume('r', createAnswers(paused, true), { store });
  const [id, location] = [paused.requests![0]!.id, { position: '/step#0', path: ['w', 'step'] }];
  expect(await store.getRecording('r')).toStrictEqual({
    format: 1,
    workflow: 'w',
    runId: 'r',
    userId: 'ann',
    status: 'completed',
    entries: [
      { type: 'start', value: 20, inSession: false },
      {
        type: 'effect',
        key: 'quote',
        ...location,
        order: 0,
        outcome: { value: { price: 40, at: { $: '[["Date","1970-01-01T00:00:00.000Z"]]' } } },
      },
      { type: 'request', ...location, id, key: 'ok', payload: 40 },
      { type: 'stop', status: 'paused' },
      { type: 'resume', answers: { [id]: true } },
      { type: 'stop', status: 'completed', outputs: ['secret output'] },
    ],
  });
  expect(await dumpStore(store)).not.toContain('task:0');
});

test('a run has a recording only with record: true, which needs a store', async () => {
  const store = createTestStore();
  await flow.run(20, { store, runId: 'r' });
  expect([await store.getRecording('r'), await store.getRecording('unknown')]).toEqual([undefined, undefined]);
  await expect(flow.run(20, { record: true })).rejects.toMatchObject({ code: 'store_required' });
});

test.for(['deleteRun', 'deleteSession'] as const)('%s deletes the recording', async (method) => {
  const store = createTestStore();
  await flow.run(20, { store, runId: 'id', sessionId: 'id', record: true });
  await store[method]('id');
  expect(await dumpStore(store)).toBe('');
});
