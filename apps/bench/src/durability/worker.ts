// The process that is killed. It appends its effects to a log file, which represents external services.
import assert from 'node:assert/strict';
import { openSync, writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { agent, tool } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, forEach, from, join, stateKey, workflow, type Context, type Store } from '@spanloom/workflow';
import { withWriteMeter, openStore, type Address } from './stores.ts';

export interface Job {
  readonly address: Address;
  readonly logPath: string;
  /** `work` starts runs until it is killed, `finish` only completes existing runs, and an object runs a `forEach`. */
  readonly task: 'work' | 'finish' | { readonly items: number; readonly crashAt?: number };
}

export type LogEntry =
  | readonly ['effect', name: string, idempotencyKey: string]
  | readonly ['saved', name: string]
  | readonly ['item', index: number]
  | readonly ['wrote', size: number];

const LEASE_MS = 100;
const CONCURRENT_RUNS = 4;

const { address, logPath, task } = JSON.parse(process.argv[2]!) as Job;
const file = openSync(logPath, 'a');
const appendToLog = (...entry: LogEntry): void => void writeSync(file, `${JSON.stringify(entry)}\n`);

async function runEffect(ctx: Context, name: string): Promise<void> {
  await ctx.once(name, async ({ idempotencyKey }) => {
    appendToLog('effect', name, idempotencyKey);
    await sleep(1);
  });
  appendToLog('saved', name);
}

const TOTAL = stateKey('total', 0);
const start = executor('start', async (order: string, ctx) => (await runEffect(ctx, `${order}/open`), order));
const line = executor('line', async ([order, amount]: readonly [string, number], ctx) => {
  await runEffect(ctx, `${order}/line ${amount}`);
  ctx.state.update(TOTAL, (total) => total + amount);
  return amount;
});
const lines = forEach(line, { id: 'lines', concurrency: 2 });
const refund = tool('refund', {
  description: 'Refund the order',
  needsApproval: true,
  run: async (_, ctx) => (await runEffect(ctx, `${ctx.runId}/refund`), 'refunded'),
});
const model = scriptedModel(({ prompt }) => (prompt.at(-1)!.role === 'tool' ? says('Done') : calls('refund')));
const support = agent('support', { model, tools: [refund] });
const end = executor('end', (all: { lines: number[]; support: string }, ctx) => ({
  ...all,
  total: ctx.state.get(TOTAL),
}));
const orders = workflow('orders', {
  start,
  edges: [
    from(start)
      .map((order) => [1, 2, 3, 4].map((amount) => [order, amount] as const))
      .to(lines),
    from(start).to(support),
    join({ lines, support }).to(end),
  ],
  output: end,
});

async function approve(store: Store, runId: string, requestId: string): Promise<void> {
  await orders.resume(runId, { [requestId]: { approved: true } }, { store });
}

async function recoverRuns(store: Store): Promise<void> {
  while ((await store.list({ status: 'running' })).length > 0) await sleep(LEASE_MS / 4);
  process.send!('ready');
  for (const result of await orders.sweep({ store })) if (result.status === 'failed') throw result.error;
  for (const { runId, id } of await store.requests()) await approve(store, runId, id);
}

async function startRunsForever(store: Store): Promise<never> {
  for (;;) {
    const runId = crypto.randomUUID();
    const { requests } = await orders.run(runId, { store, runId, sessionId: runId });
    await approve(store, runId, requests![0]!.id);
  }
}

async function runItems(store: Store, items: number, crashAt: number | undefined): Promise<void> {
  const double = executor('double', (index: number) => {
    appendToLog('item', index);
    if (index === crashAt) process.kill(process.pid, 'SIGKILL');
    return index * 2;
  });
  const each = forEach(double);
  const flow = workflow('items', { start: each, output: each });
  const options = { store: withWriteMeter(store, (size) => appendToLog('wrote', size)), runId: 'items' };
  const inputs = Array.from({ length: items }, (_, index) => index);
  while ((await store.inspect('items'))?.status === 'running') await sleep(LEASE_MS / 4);
  const { output } = await (crashAt === undefined ? flow.resume('items', {}, options) : flow.run(inputs, options));
  assert.deepEqual(
    output,
    inputs.map((index) => index * 2),
  );
}

const store = openStore(address, LEASE_MS);
if (typeof task === 'object') await runItems(store, task.items, task.crashAt);
else await recoverRuns(store);
if (task === 'work') await Promise.all(Array.from({ length: CONCURRENT_RUNS }, () => startRunsForever(store)));
await store.close();
process.disconnect!();
