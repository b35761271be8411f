import { agent } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, forEach, from, join, optional, workflow, type RunResult, type Store } from '@spanloom/workflow';
import { expect, test } from 'vitest';
import { createAnswers } from '../../../workflow/test/support/requests.ts';
import {
  crashAfterWrites,
  createTestStore,
  getBackend,
  interceptWrites,
  overrideBackend,
} from '../../../workflow/test/support/stores.ts';
import { createSupportDesk, createToolCallingModel } from '../support/support-desk.mjs';

/**
 * Creates a workflow that stores every kind of record: a join, state, a forEach, a sub-workflow, a conversation and a
 * sub-agent.
 */
function createClaimsWorkflow(recordEffect: (effect: string, key: string) => void) {
  const start = executor('start', (amounts: number[]) => amounts);
  const check = executor('check', async (amount: number, ctx) => {
    await ctx.once('hold', ({ idempotencyKey }) => recordEffect(`hold ${amount}`, idempotencyKey));
    ctx.state.update('total', (total: any) => (total ?? 0) + amount);
    return amount > 100 ? await ctx.request('large', amount).then(() => amount) : amount;
  });
  const checks = forEach(check, { id: 'checks', concurrency: 2 });
  const file = executor('file', (_: unknown, ctx) =>
    ctx.once('file', ({ idempotencyKey }) => (recordEffect('file', idempotencyKey), 'Help')),
  );
  const model = createToolCallingModel(calls('support', { task: 'Refund them' }));
  const lead = agent('lead', {
    model,
    tools: [createSupportDesk(recordEffect).support.asTool({ description: 'Refunds' })],
  });
  const ticket = workflow('ticket', { start: file, edges: [from(file).to(lead)], output: lead });
  const skipped = executor('skipped', () => 'never');
  const end = executor('end', (all: any, ctx) => ({ ...all, total: ctx.state.get('total') }));
  const edges = [
    from(start).to(checks, ticket),
    from(start)
      .when(() => false)
      .to(skipped),
    join({ checks, ticket, skipped: optional(skipped) }).to(end),
  ];
  return workflow('claims', { start, edges, output: end });
}

/** Starts or resumes the run, and answers one request at a time until it ends. */
async function runToCompletion(flow: ReturnType<typeof createClaimsWorkflow>, store: Store, runId: string) {
  const options = { store, runId, sessionId: runId };
  const stored = await store.inspect(runId);
  let result: RunResult<unknown> = await (stored ? flow.resume(runId, {}, options) : flow.run([1, 200, 3], options));
  while (result.status === 'paused') {
    result = await flow.resume(
      runId,
      createAnswers({ requests: result.requests.slice(-1) }, { approved: true }),
      options,
    );
  }
  return result;
}

function failOnceAfterWrites(writes: number, store: Store) {
  const faultyStore = {
    hasFailed: false,
    store: interceptWrites(store, () => {
      if (writes-- !== 0) return;
      faultyStore.hasFailed = true;
      throw new Error('Disk full');
    }),
  };
  return faultyStore;
}

test.for([
  ['the process crashes', crashAfterWrites],
  ['a save fails', failOnceAfterWrites],
] as const)(
  'a run returns the same result and repeats no stored effect, at whichever write %s',
  async ([, injectFault]) => {
    const store = createTestStore();
    const expected = await runToCompletion(
      createClaimsWorkflow(() => {}),
      store,
      'whole',
    );
    expect(expected).toMatchObject({ output: { checks: [1, 200, 3], total: 204 }, usage: { modelCalls: 4 } });

    let writes = 0;
    for (let hasFailed = true; hasFailed; writes++) {
      const runId = `after ${writes}`;
      const faultyStore = injectFault(writes, store);
      const keysByEffect = new Map<string, Set<string>>();
      const [unsaved, saved] = [new Set<string>(), new Set<string>()];
      const repeated: string[] = [];
      const flow = createClaimsWorkflow((effect, key) => {
        if (saved.has(effect)) repeated.push(effect);
        unsaved.add(effect);
        keysByEffect.set(effect, (keysByEffect.get(effect) ?? new Set()).add(key));
      });
      // An effect counts as saved after two subsequent writes, because the first may already have been in flight.
      let beforeLastWrite: string[] = [];
      const observedStore = overrideBackend(faultyStore.store, {
        async write(write) {
          const earlier = [...unsaved];
          const written = await getBackend(faultyStore.store).write(write);
          if (write.row.kind === 'session') return written;
          for (const effect of beforeLastWrite) saved.add(effect);
          beforeLastWrite = earlier;
          return written;
        },
      });
      const failure = await runToCompletion(flow, observedStore, runId).then(
        () => undefined,
        (error) => error,
      );
      hasFailed = faultyStore.hasFailed;
      const { output, usage } = failure ? await runToCompletion(flow, store, runId) : (await store.inspect(runId))!;

      expect({ writes, code: failure?.code, output, usage, repeated }).toEqual({
        writes,
        // One failed write is retried, unless it is the store's first.
        code: hasFailed && (injectFault === crashAfterWrites || writes === 0) ? 'save_failed' : undefined,
        output: expected.output,
        usage: expected.usage,
        repeated: [],
      });
      expect([...keysByEffect.values()].map((keys) => keys.size)).toEqual([1, 1, 1, 1, 1, 1]);
    }
    expect(writes).toBeGreaterThan(10);
  },
);

test('a checkpoint between a model reply and its record does not count the call twice', async () => {
  const store = createTestStore();
  const moderated = agent('checked', {
    model: scriptedModel(() => says('Hello')),
    moderation: ({ stage }, ctx) => ctx.once(stage, () => ({ flagged: false })),
  });
  for (let writes = 1, hasFailed = true; hasFailed; writes++) {
    const [runId, faultyStore] = [`after ${writes}`, crashAfterWrites(writes, store)];
    const first = await moderated.run('Hi', { store: faultyStore.store, runId }).catch(() => undefined);
    hasFailed = faultyStore.hasFailed;
    expect((first ?? (await moderated.resume(runId, {}, { store }))).usage.modelCalls).toBe(1);
  }
});
