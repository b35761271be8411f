import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startCollector } from '@spanloom/collector';
import { expect, onTestFinished, test } from 'vitest';
import { CUSTOMER, FINAL_REPLY } from '../../../../packages/agent/test/support/support-desk.mjs';
import { dumpStore } from '../../../../packages/workflow/test/support/stores.ts';
import { createTempDirectory } from '../support/workspace.ts';
import { createDatabaseAddress, openTestStore } from './databases.ts';
import { startReplicaProcess } from './replica-process.ts';

const EXPECTED_USAGE = { inputTokens: 20, outputTokens: 10, modelCalls: 2 };

/** Starts a refund that pauses for approval, and kills the only process that uses the store. */
async function startPausedRefund() {
  const collector = await startCollector();
  onTestFinished(() => collector.close());
  const [address, effectsPath] = [createDatabaseAddress(), join(createTempDirectory(), 'effects.log')];

  const startReplica = (options = {}) =>
    startReplicaProcess('replica.mjs', { address, collector: collector.url, effectsPath, ...options });

  const first = await startReplica();
  const paused = await first.send('ask');
  expect(await first.kill()).toEqual(['SIGKILL']);
  const store = openTestStore(address);
  const requests = await store.requests();
  expect(requests).toMatchObject([{ runId: paused.runId, payload: { tool: 'refund' } }]);
  const readEffects = () =>
    readFileSync(effectsPath, 'utf8')
      .trim()
      .split('\n')
      .map((line) => line.split(' '));
  return { collector, store, startReplica, readEffects, paused, request: requests[0]! };
}

test('a paused refund survives a kill and a deploy, and is paid once when two replicas approve it concurrently', async () => {
  const { collector, store, startReplica, readEffects, paused, request } = await startPausedRefund();
  expect(await dumpStore(store)).not.toContain('TOKEN-55190');
  const replicas = await Promise.all([1, 2].map(() => startReplica({ instructions: 'Be kind.' })));
  const responses = await Promise.all(replicas.map((replica) => replica.send('approve', request)));

  expect(responses.filter(({ code }) => code)).toEqual([{ code: 'conflict' }]);
  expect(responses.filter(({ status }) => status)).toMatchObject([
    { runId: paused.runId, traceId: paused.traceId, output: FINAL_REPLY, usage: EXPECTED_USAGE },
  ]);
  expect(readEffects().map(([effect]) => effect)).toEqual(['email', 'refund']);

  const approvals = collector.spans().filter(({ name }) => name === 'POST /approve');
  const spans = collector.spans().filter(({ name }) => name !== 'POST /approve');
  const ids = new Set(spans.map(({ spanId }) => spanId));
  expect(new Set(spans.map(({ traceId }) => traceId))).toEqual(new Set([paused.traceId]));
  expect(spans.filter(({ parentSpanId }) => !ids.has(parentSpanId!)).map(({ name }) => name)).toEqual([
    'create_agent support',
  ]);
  expect(spans.filter(({ attributes }) => attributes['error.type'] || attributes['session.id'] !== 'ticket-1')).toEqual(
    [],
  );
  expect(spans.reduce((sum, { attributes }) => sum + Number(attributes['gen_ai.usage.input_tokens'] ?? 0), 0)).toBe(20);

  const [pausedSpan, resumedSpan] = spans.filter(({ name }) => name === 'invoke_agent support');
  expect(pausedSpan!.attributes).toMatchObject({ 'spanloom.run.id': paused.runId, 'spanloom.outcome': 'paused' });
  expect(resumedSpan!.attributes).toMatchObject({ 'spanloom.run.id': paused.runId, 'spanloom.outcome': 'completed' });
  expect(resumedSpan!.parentSpanId).toBe(pausedSpan!.spanId);
  expect(approvals.map(({ spanId }) => spanId)).toContain(resumedSpan!.links[0]!.spanId);
  for (const secret of [CUSTOMER.email, CUSTOMER.order, 'TOKEN-55190']) {
    expect(collector.rawBytes().includes(secret)).toBe(false);
  }
});

test('a replica that is killed during a tool call is recovered, and the call is repeated with the same idempotency key', async () => {
  const { collector, store, startReplica, readEffects, paused, request } = await startPausedRefund();
  const [crashing, other] = await Promise.all([startReplica({ crashesInRefund: true, lease: 300 }), startReplica()]);
  expect(await crashing.send('approve', request)).toBe('SIGKILL');
  await expect.poll(() => store.list({ status: 'orphaned' }), { timeout: 10_000 }).toHaveLength(1);

  expect(await other.send('sweep')).toMatchObject([
    { runId: paused.runId, output: FINAL_REPLY, usage: EXPECTED_USAGE },
  ]);
  const [email, refund] = readEffects();
  expect(readEffects()).toEqual([['email', email![1]], ...[1, 2].map(() => ['refund', refund![1]])]);
  expect(await store.inspect(paused.runId)).toMatchObject({ status: 'completed', recoveries: 1 });
  expect(collector.spans().filter(({ attributes }) => attributes['spanloom.run.recovered'])).toMatchObject([
    { traceId: paused.traceId, attributes: { 'spanloom.run.id': paused.runId } },
  ]);
});
