import { agent, tool } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, from, workflow } from '@spanloom/workflow';
import { expect, test, vi } from 'vitest';
import { createHandlerWorkflow, useFakeTimeouts } from '../../../workflow/test/support/helpers.ts';
import { createTestStore, dumpStore } from '../../../workflow/test/support/stores.ts';

test('an agent that ctx.run calls starts with no history, in a run that has a session', async () => {
  const [store, model] = [createTestStore(), scriptedModel(() => says('Yes'))];
  const judge = agent('judge', { model });
  const flow = createHandlerWorkflow('w', async (_, ctx) => {
    for (const key of ['a', 'b', 'c']) await ctx.run(key, judge, key);
  });
  await flow.run(0, { store, sessionId: 's' });
  expect(model.calls.map(({ prompt }) => prompt.length)).toEqual([1, 1, 1]);
});

test("another user cannot read an agent's session, and the model is not called", async () => {
  const [store, model] = [createTestStore(), scriptedModel(() => says('Yes'))];
  const support = agent('support', { model });
  await support.run('My address', { store, sessionId: 's', userId: 'ann' });
  const asBob = support.run('Repeat that', { store, sessionId: 's', userId: 'bob', runId: 'bob' });
  await expect(asBob).rejects.toMatchObject({ code: 'session_forbidden' });
  expect([model.calls.length, await store.inspect('bob')]).toEqual([1, undefined]);
});

test('a run that a busy session rejects is kept only if it has started an effect or a child', async () => {
  const store = createTestStore();
  const asking = tool('asking', { needsApproval: true, run: () => 0 });
  const support = agent('support', { model: scriptedModel(() => calls('asking', {})), tools: [asking] });
  await support.run('First', { store, sessionId: 's' });
  const child = executor('child', (_: number) => 0);
  const first = executor('first', async (kind: string, ctx) => {
    if (kind !== 'pure') await (kind === 'child' ? ctx.run('charge', child, 0) : ctx.once('charge', () => 0));
    return kind;
  });
  const flow = workflow('w', { start: first, edges: [from(first).to(support)], output: support });
  const statuses = [];
  for (const runId of ['pure', 'child', 'effect']) {
    await expect(flow.run(runId, { store, runId, sessionId: 's' })).rejects.toMatchObject({ code: 'conflict' });
    statuses.push((await store.inspect(runId))?.status);
  }
  expect(statuses).toEqual([undefined, 'failed', 'failed']);
});

test('a tool that finishes long after the run was aborted is not called again on resume', async () => {
  const [store, expireTimeouts, controller] = [createTestStore(), useFakeTimeouts(), new AbortController()];
  const charged = Promise.withResolvers<string>();
  const run = vi.fn(() => (setImmediate(() => (controller.abort(), expireTimeouts())), charged.promise));
  const model = scriptedModel(({ prompt }) => (prompt.length === 1 ? calls('charge', {}) : says('Done')));
  const billing = agent('billing', { model, tools: [tool('charge', { run })] });
  await expect(billing.run('Pay', { store, runId: 'r', signal: controller.signal })).rejects.toMatchObject({
    name: 'AbortError',
  });
  charged.resolve('receipt');
  await vi.waitFor(async () => expect(await dumpStore(store)).toContain('receipt'));
  expect((await billing.resume('r', undefined, { store })).output).toBe('Done');
  expect(run).toHaveBeenCalledTimes(1);
  expect(JSON.stringify(model.calls.at(-1)!.prompt)).toContain('receipt');
});
