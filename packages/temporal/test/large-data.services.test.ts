// Data that exceeds Temporal's limits on a payload and on a workflow's mutable state.
import { createHash } from 'node:crypto';
import { temporalClient } from '@spanloom/temporal';
import { executor, forEach, from, stateKey, workflow, type Context } from '@spanloom/workflow';
import { describe, expect, test } from 'vitest';
import { createAnswers } from '../../workflow/test/support/requests.ts';
import { getRejection, PLACEMENTS, useLocalWorker } from './support/local-worker.ts';

const deployment = useLocalWorker();
const { register, registerHandler } = deployment;

/** Different for each `seed`, with characters of several bytes, which the end of a chunk may split. */
const createText = (seed: unknown, length: number) => ''.padEnd(length, `${String(seed)}"é€ `.padEnd(50, 'x'));
const hashValue = (value: unknown) => createHash('sha256').update(JSON.stringify(value)).digest('hex');
const listIndexes = (length: number) => Array.from({ length }, (_, index) => index);

function registerBatch(id: string, handler: (index: number, ctx: Context) => unknown, concurrency?: number) {
  const items = forEach(executor('item', handler), { concurrency });
  return register(workflow(id, { start: items, output: items }));
}

describe('results that together exceed a payload', () => {
  const pages = registerBatch('pages', (index) => createText(index, 20_000));
  const expected = hashValue(listIndexes(120).map((index) => createText(index, 20_000)));

  test('are the output of a run', async () => {
    const { runId, output } = await deployment.temporal.run(pages, listIndexes(120));
    expect(hashValue(output)).toBe(expected);
    expect(hashValue((await deployment.temporal.inspect(runId))!.result!.output)).toBe(expected);
  });

  let attemptCount = 0;
  const review = executor('review', async (texts: unknown[], ctx) => {
    await ctx.request('approve');
    return ++attemptCount > 1 ? hashValue(texts) : Promise.reject(new Error('Broken'));
  });
  const flow = register(workflow('reviews', { start: pages, edges: [from(pages).to(review)], output: review }));

  test('are a message, across a pause and a failure', async () => {
    const paused = await deployment.temporal.run(flow, listIndexes(120));
    const { runId } = await getRejection(deployment.temporal.resume(flow, paused.runId, createAnswers(paused, true)));
    expect((await deployment.temporal.resume(flow, runId)).output).toBe(expected);
  });

  const documents = registerBatch('documents', (index) => createText(index, 80_000));
  test('survive a continue-as-new', async () => {
    const { runId, output } = await deployment.temporal.run(documents, listIndexes(80));
    expect(output!.filter((text, index) => text === createText(index, 80_000))).toHaveLength(80);
    // One event, because a default page of this history exceeds the client's message limit.
    const request = { namespace: 'default', execution: { workflowId: runId }, maximumPageSize: 1 };
    const [started] = (await deployment.client.workflowService.getWorkflowExecutionHistory(request)).history!.events!;
    expect(started!.workflowExecutionStartedEventAttributes!.continuedExecutionRunId).not.toBe('');
  });
});

describe('40 concurrent items that each keep 250 kB in an effect', () => {
  let effectCount = 0;
  let savedCount = 0;
  let release = Promise.withResolvers<void>();
  const flow = registerBatch(
    'downloads',
    async (index, ctx) => {
      const text = await ctx.once('download', () => (effectCount++, createText(index, 250_000)));
      savedCount++;
      await Promise.race([release.promise, new Promise((resolve) => ctx.signal.addEventListener('abort', resolve))]);
      ctx.signal.throwIfAborted();
      return text === createText(index, 250_000);
    },
    40,
  );

  async function startDownloads(signal?: AbortSignal) {
    [effectCount, savedCount, release] = [0, 0, Promise.withResolvers()];
    const runId = crypto.randomUUID();
    const result = deployment.temporal.run(flow, listIndexes(40), { runId, signal, lease: 60_000 });
    await expect.poll(() => savedCount, { timeout: 120_000 }).toBe(40);
    expect((await deployment.temporal.inspect(runId))!.status).toBe('running');
    return { runId, result };
  }

  test('can be inspected, aborted and resumed, and repeat no effect', async () => {
    const controller = new AbortController();
    const { runId, result } = await startDownloads(controller.signal);
    controller.abort();
    await getRejection(result);
    release.resolve();
    expect((await deployment.temporal.resume(flow, runId)).output).toEqual(Array(40).fill(true));
    expect(effectCount).toBe(40);
  });

  test('can be cancelled', async () => {
    const { runId, result } = await startDownloads();
    const rejection = getRejection(result);
    expect(await deployment.temporal.cancel(runId)).toBe(true);
    expect((await rejection).code).toBe('cancelled');
  });
});

describe.for(PLACEMENTS)('a handler %s', (placement) => {
  const DOCUMENT = stateKey('document', '');
  const inflate = registerHandler(placement, async (ctx) => {
    ctx.state.update(DOCUMENT, () => createText('state', 2_100_000));
    await ctx.request('approve', createText('payload', 2_100_000));
    return createText('output', 2_100_000);
  });
  test('may write, ask and return a value that exceeds a payload', async () => {
    const paused = await deployment.temporal.run(inflate, 0);
    expect(paused.requests![0]!.payload === createText('payload', 2_100_000)).toBe(true);
    const { output } = await deployment.temporal.resume(inflate, paused.runId, createAnswers(paused, true));
    expect(output === createText('output', 2_100_000)).toBe(true);
  });

  let [effectCount, attemptCount] = [0, 0];
  const crawl = registerHandler(
    placement,
    async (ctx) => {
      const texts: string[] = [];
      const page = executor('page', (index: number, inner) =>
        inner.once('fetch', () => (effectCount++, createText(index, 20_000))),
      );
      for (const index of listIndexes(60 * Math.min(++attemptCount, 2)))
        texts.push(await ctx.run(`${index}`, page, index));
      return attemptCount > 2 ? hashValue(texts) : Promise.reject(new Error('Broken'));
    },
    { retry: { attempts: 3, delay: (attempt) => (attempt === 1 ? 0 : 600_000) } },
  );
  test('keeps records that exceed a payload across a retry, and an abort between its attempts', async () => {
    const [runId, controller] = [crypto.randomUUID(), new AbortController()];
    const rejection = getRejection(deployment.temporal.run(crawl, 0, { runId, signal: controller.signal }));
    const describeRun = () => deployment.client.workflow.getHandle(runId).describe();
    const listAttempts = async () => (await describeRun()).raw.pendingActivities!.map(({ attempt }) => attempt);
    await expect.poll(listAttempts, { timeout: 120_000 }).toEqual([3]);
    controller.abort();
    await rejection;
    const { output } = await deployment.temporal.resume(crawl, runId);
    expect([output, effectCount]).toEqual([hashValue(listIndexes(120).map((index) => createText(index, 20_000))), 120]);
  });
});

describe('the state', () => {
  const NOTES = stateKey<string[]>('notes', []);
  const items = forEach(
    executor('note', (index: number, ctx) =>
      ctx.state.update(NOTES, (notes) => [...notes, createText(index, 400_000)]),
    ),
  );
  const read = executor('read', (_: unknown, ctx) => hashValue(ctx.state.get(NOTES)));
  const flow = register(workflow('notes', { start: items, edges: [from(items).to(read)], output: read }));

  test('may exceed a payload through the updates of concurrent items', async () => {
    const { output } = await deployment.temporal.run(flow, listIndexes(6));
    expect(output).toBe(hashValue(listIndexes(6).map((index) => createText(index, 400_000))));
  });
});

describe('the index of a run', () => {
  const flow = registerBatch('numbers', (index) => index);

  test('fails the run if it exceeds maxPayload, and the error names the executor', async () => {
    const temporal = temporalClient({ client: deployment.client, maxPayload: 20_000 });
    const error = await getRejection(temporal.run(flow, listIndexes(1000)));
    expect(error).toMatchObject({ code: 'payload_too_large', executor: 'item' });
    expect((await temporal.inspect(error.runId))!.status).toBe('failed');
  });
});

describe('the workflow of a chunk', () => {
  const flow = registerHandler(PLACEMENTS[0], (ctx, kind) =>
    kind === 'failed' ? Promise.reject(new Error('Broken')) : kind === 'paused' ? ctx.request('approve') : kind,
  );

  test.for([
    ['paused', 'timerStartedEventAttributes'],
    ['failed', 'timerStartedEventAttributes'],
    ['completed', 'workflowExecutionCompletedEventAttributes'],
    ['missing', 'workflowExecutionCompletedEventAttributes'],
  ])('stays open only while its run can continue: %s', async ([kind, lastEvent]) => {
    const runId = crypto.randomUUID();
    if (kind !== 'missing') await Promise.allSettled([deployment.temporal.run(flow, kind, { runId })]);
    const options = { workflowId: `chunk of ${runId}`, taskQueue: 'spanloom', args: [runId, new Uint8Array(1)] };
    const handle = await deployment.client.workflow.start('spanloomChunk', options);
    await expect.poll(async () => Reflect.get((await handle.fetchHistory()).events!.at(-1)!, lastEvent!)).toBeTruthy();
  });
});
