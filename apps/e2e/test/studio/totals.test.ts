import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { agent } from '@spanloom/agent';
import { says, scriptedModel } from '@spanloom/testing';
import { executor, forEach, from, memoryStore, workflow } from '@spanloom/workflow';
import { expect, onTestFinished, test } from 'vitest';
import { createTempPath } from '../../../../packages/studio/test/support.ts';
import { startTracedStudio } from './support.ts';

const createAgent = (id: string) =>
  agent(id, {
    model: scriptedModel(Array.from({ length: 9 }, () => says('Done.', { inputTokens: 10, outputTokens: 1 }))),
  });

test('a linked item is one run across its resumes, and its batch has the total and links both ways', async () => {
  const { telemetry, query } = await startTracedStudio();
  const [before, after] = [createAgent('before'), createAgent('after')];
  let isRepaired = false;
  const item = executor('item', async (text: string, ctx) => {
    await ctx.run('before', before, text);
    if (text === 'pauses') await ctx.request('ok', text);
    if (text === 'fails' && !isRepaired) throw new Error('Offline');
    return ctx.run('after', after, text);
  });
  const each = forEach(item, { trace: 'linked', concurrency: 1 });
  const batch = workflow('batch', { start: each, output: each });
  const options = { telemetry, store: memoryStore() };
  await expect(batch.run(['passes', 'pauses', 'fails'], { ...options, runId: 'r1' })).rejects.toThrow('Offline');
  expect((await query('runs', '--workflow', 'item')).map((run) => run.outcome)).toEqual([
    'failed',
    'paused',
    'completed',
  ]);
  isRepaired = true;
  const { requests } = await batch.resume('r1', {}, options);
  await batch.resume('r1', { [requests![0]!.id]: true }, options);

  const items = (await query('runs', '--workflow', 'item')).toReversed();
  expect(items).toMatchObject([0, 1, 2].map((itemIndex) => ({ itemIndex, outcome: 'completed', inputTokens: 20 })));
  expect(items.filter(({ session }) => session)).toEqual([]);
  const run = await query('show', 'r1');
  expect(run).toMatchObject({ inputTokens: 60, outputTokens: 6, tokensPartial: false });
  expect(run.linkedTraceIds).toEqual(items.map(({ traceId }) => traceId));
  expect((await query('show', items[1].traceId)).linkedTraceIds).toEqual([run.traceId]);
  expect(await query('runs')).toHaveLength(4);
});

test('show prints an agent’s input and output as text', async () => {
  const { telemetry, query } = await startTracedStudio({ content: 'full' });
  await createAgent('clerk').run('Refund A7', { telemetry, runId: 'r1' });
  expect(await query('show', 'r1')).toMatchObject({ input: 'Refund A7', output: 'Done.' });
});

function createApproval() {
  const [before, after] = [createAgent('before'), createAgent('after')];
  const approve = executor('approve', async (text: string, ctx) => (await ctx.request('ok', text), text));
  return workflow('approval', {
    start: before,
    edges: [from(before).to(approve), from(approve).to(after)],
    output: after,
  });
}

test('the total of a resumed run is partial only if its first part is missing', async () => {
  const { telemetry, query } = await startTracedStudio();
  const [approval, store] = [createApproval(), memoryStore()];
  for (const [firstSink, expected] of [
    [telemetry, { inputTokens: 20, tokensPartial: false }],
    [undefined, { inputTokens: 10, tokensPartial: true }],
  ] as const) {
    const { runId, requests } = await approval.run('Hi', { store, telemetry: firstSink });
    await approval.resume(runId, { [requests![0]!.id]: true }, { store, telemetry });
    expect(await query('show', runId)).toMatchObject(expected);
  }
});

test('a paused run that is cancelled in its store is cancelled, and so is its waiting step', async () => {
  const { telemetry, query } = await startTracedStudio();
  const store = memoryStore();
  const { runId } = await createApproval().run('Hi', { store, telemetry });
  await store.cancel(runId, { telemetry });
  expect(await query('runs')).toMatchObject([{ name: 'approval', outcome: 'cancelled', inputTokens: 10 }]);
  expect(await query('show', runId)).toMatchObject({
    tokensPartial: false,
    steps: [{ status: 'completed' }, { status: 'cancelled' }, { reason: 'The step “approve” was cancelled.' }],
  });
});

test('cancelling a paused batch cancels its linked items', async () => {
  const { telemetry, query } = await startTracedStudio();
  const each = forEach(createApproval(), { trace: 'linked' });
  const store = memoryStore();
  const { runId } = await workflow('batch', { start: each, output: each }).run(['a', 'b'], { store, telemetry });
  const getOutcomes = async () => (await query('runs')).map(({ name, outcome }) => `${name} ${outcome}`);
  expect(await getOutcomes()).toEqual(['approval paused', 'approval paused', 'batch paused']);
  await store.cancel(runId, { telemetry });
  expect(await getOutcomes()).toEqual(['approval cancelled', 'approval cancelled', 'batch cancelled']);
});

test('a killed run shows where it died, and its recovery leaves out the dead time', async () => {
  const { url, query, listRuns } = await startTracedStudio();
  const args = [fileURLToPath(new URL('payment-worker.ts', import.meta.url)), url, createTempPath('runs.db')];
  const worker = spawn(process.execPath, [...args, 'start'], { stdio: 'inherit' });
  onTestFinished(() => void worker.kill());
  await expect.poll(async () => (await listRuns())[0]?.currentStep?.name).toBe('charge');
  worker.kill('SIGKILL');
  await once(worker, 'exit');
  const killed = await query('show', 'r1');
  expect(killed).toMatchObject({
    name: 'Payments',
    outcome: 'unfinished',
    currentStep: { id: 'charge' },
    steps: [
      { status: 'completed' },
      { status: 'running' },
      { status: 'pending', reason: 'The step “charge” has not ended.' },
    ],
  });

  const recoveryStart = Date.now();
  await once(spawn(process.execPath, [...args, 'recover'], { stdio: 'inherit' }), 'exit');
  const recovered = await query('show', 'r1');
  expect(recovered).toMatchObject({ outcome: 'completed', tokensPartial: true });
  expect(recovered.waited).toBeGreaterThan(recoveryStart - Date.parse(killed.startedAt) - killed.duration - 50);
  expect(await query('runs')).toHaveLength(1);
});

test('a score from telemetry is on its run, and filters the list', async () => {
  const { telemetry, query } = await startTracedStudio({ content: 'full' });
  const support = createAgent('support');
  const [good, bad] = [await support.run('Hi', { telemetry }), await support.run('Hi', { telemetry })];
  telemetry.score(good, { name: 'helpful', value: true });
  telemetry.score(bad, { name: 'helpful', value: false, comment: 'Wrong order' });
  expect(await query('runs', '--score', 'helpful=false')).toMatchObject([{ runId: bad.runId }]);
  expect((await query('show', bad.runId)).scoreComments).toEqual([
    { name: 'helpful', value: false, comment: 'Wrong order' },
  ]);
});
