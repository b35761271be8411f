import { agent, tool } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import type { Store, StoreOptions } from '@spanloom/workflow';
import { expect, onTestFinished, test, vi } from 'vitest';
import { getBackend } from '../../../../packages/workflow/test/support/stores.ts';

export interface InterruptibleDatabase {
  openStore(options?: StoreOptions): Store;
  /** Makes the database unavailable, and returns the function that ends the outage. */
  startOutage(): Promise<() => unknown>;
}

const RUN_COUNT = 50;

/** Starts a turn in each of `RUN_COUNT` sessions. An outage begins while they are all in a tool call or a model call. */
async function startInterruptedTurns(database: InterruptibleDatabase, lease?: number) {
  const store = database.openStore({ lease });
  onTestFinished(() => store.close());
  const outage = Promise.withResolvers<void>();
  const sessionIds = Array.from({ length: RUN_COUNT }, (_, index) => `session-${index}`);
  const charges: string[] = [];
  let waitingCount = 0;
  const waitForOutage = () => (waitingCount++, outage.promise);

  const charge = tool('charge', {
    async run(_, { sessionId }) {
      if (sessionIds.indexOf(sessionId!) % 2 === 0) await waitForOutage();
      charges.push(sessionId!);
      return 'charged';
    },
  });
  const model = scriptedModel(async ({ prompt }) => {
    if (prompt.length === 1) return calls('charge');
    await waitForOutage();
    return says(`Reply to ${prompt.length} messages`);
  });
  const desk = agent('desk', { model, tools: [charge] });
  const sendMessages = () => sessionIds.map((sessionId) => desk.run('Pay', { store, sessionId, userId: 'ann' }));

  const turns = Promise.allSettled(sendMessages());
  await expect.poll(() => waitingCount).toBe(RUN_COUNT);
  const endOutage = await database.startOutage();
  const write = vi.spyOn(getBackend(store), 'write');
  outage.resolve();
  await expect.poll(() => write.mock.settledResults.some(({ type }) => type === 'rejected')).toBe(true);

  async function expectTurnsStoredOnce() {
    expect(charges.sort()).toEqual(sessionIds.toSorted());
    expect((await store.list()).map(({ status }) => status)).toEqual(sessionIds.map(() => 'completed'));
    const replies = (await Promise.all(sendMessages())).map(({ output }) => output);
    expect(replies).toEqual(sessionIds.map(() => 'Reply to 5 messages'));
  }
  return { store, desk, turns, endOutage, expectTurnsStoredOnce };
}

export function defineOutageTests(createDatabase: () => InterruptibleDatabase) {
  test('an outage that is shorter than the lease fails no run, and repeats no effect', async () => {
    const { turns, endOutage, expectTurnsStoredOnce } = await startInterruptedTurns(createDatabase());
    await endOutage();
    expect((await turns).filter(({ status }) => status === 'rejected')).toEqual([]);
    await expectTurnsStoredOnce();
  });

  test('after an outage that is longer than the lease, sweep finishes the runs and their turns', async () => {
    const { store, desk, turns, endOutage, expectTurnsStoredOnce } = await startInterruptedTurns(
      createDatabase(),
      2000,
    );
    expect(await turns).toMatchObject(Array.from({ length: RUN_COUNT }, () => ({ reason: { code: 'save_failed' } })));
    await endOutage();
    await expect.poll(() => store.list({ status: 'orphaned' })).toHaveLength(RUN_COUNT);
    expect(await desk.sweep({ store })).toHaveLength(RUN_COUNT);
    await expectTurnsStoredOnce();
  });
}
