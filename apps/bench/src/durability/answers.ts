import assert from 'node:assert/strict';
import { executor, forEach, from, workflow, type Context, type Store, type Workflow } from '@spanloom/workflow';
import { withWriteMeter } from './stores.ts';

const requestApproval = (index: number, ctx: Context): Promise<unknown> => ctx.request('approve', { order: index });

/** Workflows that take an array of indexes, and pause with one request for each. */
export const ANSWER_CASES: Readonly<Record<string, (indexes: readonly number[]) => Workflow<number[], unknown>>> = {
  'the items of a forEach': () => {
    const items = forEach(executor('item', requestApproval));
    return workflow('items', { start: items, output: items });
  },

  'a wide step': (indexes) => {
    const start = executor('start', (_: number[]) => 0);
    const steps = indexes.map((index) => executor(`step${index}`, (_: number, ctx) => requestApproval(index, ctx)));
    return workflow('wide', { start, edges: steps.map((step) => from(start).to(step)), output: steps });
  },

  'one handler': () => {
    const step = executor('step', (indexes: number[], ctx) =>
      Promise.all(indexes.map((index) => requestApproval(index, ctx))),
    );
    return workflow('handler', { start: step, output: step });
  },
};

/** Returns the number of characters that are written to answer `requestCount` open requests, one resume for each. */
export async function measureAnswering(
  createWorkflow: (typeof ANSWER_CASES)[string],
  store: Store,
  requestCount: number,
): Promise<number> {
  const indexes = Array.from({ length: requestCount }, (_, index) => index);
  const flow = createWorkflow(indexes);
  const { runId, requests } = await flow.run(indexes, { store });
  assert.equal(requests?.length, requestCount);
  let written = 0;
  const options = { store: withWriteMeter(store, (size) => (written += size)) };
  for (const { id } of requests) await flow.resume(runId, { [id]: true }, options);
  assert.equal((await store.inspect(runId))?.status, 'completed');
  return written;
}
