import { agent, tool } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { type Store } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { createAnswers } from '../../../workflow/test/support/requests.ts';
import {
  crashAfterWrites,
  createTestStore,
  dumpStore,
  getBackend,
  interceptWrites,
} from '../../../workflow/test/support/stores.ts';
import { APPROVED, createRecordingDesk, FINAL_REPLY } from '../support/support-desk.mjs';

describe('a conversation', () => {
  const joinUserTexts = ({ prompt }: any): string =>
    prompt.flatMap(({ role, content }: any) => (role === 'user' ? content[0].text : [])).join(' ');

  /** Creates an agent that replies with the text of all user messages. */
  const createEchoAgent = (beforeReply?: () => unknown) =>
    agent('echo', { model: scriptedModel(async (call) => (await beforeReply?.(), says(joinUserTexts(call)))) });

  const sendMessage = async (store: Store, text: string, sessionId = 'ada') =>
    (await createEchoAgent().run(text, { store, sessionId })).output;

  test('continues in any instance of its agent, isolated from other sessions', async () => {
    const store = createTestStore();
    expect([
      await sendMessage(store, 'a'),
      await sendMessage(store, 'x', 'bob'),
      await sendMessage(store, 'b'),
    ]).toEqual(['a', 'x', 'a b']);
  });

  test('rejects a second message during a turn, and accepts it afterwards', async () => {
    const store = createTestStore();
    const [asked, answered] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const first = createEchoAgent(() => (asked.resolve(), answered.promise)).run('a', {
      store,
      sessionId: 'ada',
      runId: 'first',
    });
    await asked.promise;
    await expect(sendMessage(store, 'b')).rejects.toMatchObject({ code: 'conflict' });
    answered.resolve();
    await first;
    expect(await sendMessage(store, 'b')).toBe('a b');
  });

  test('contains exactly the accepted messages when many are sent concurrently', async () => {
    const store = createTestStore();
    const accepted: string[] = [];
    const errorCodes = new Set<string>();
    async function sendMessages(name: string) {
      for (let message = 0; message < 10; message++) {
        await sendMessage(store, name + message).then(
          () => accepted.push(name + message),
          ({ code }) => errorCodes.add(code),
        );
      }
    }
    await Promise.all(['a', 'b', 'c', 'd'].map(sendMessages));
    expect((await sendMessage(store, 'z'))!.split(' ').sort()).toEqual([...accepted, 'z'].sort());
    expect([...errorCodes]).toEqual(['conflict']);
  });

  test('that is paused rejects a message with its open requests, until it is answered or cancelled', async () => {
    const store = createTestStore();
    const { support, model } = createRecordingDesk();
    const ask = () => support.run('Refund me', { store, sessionId: 'ada' });
    const paused = await ask();
    await expect(ask()).rejects.toMatchObject({ code: 'conflict', runId: paused.runId, requests: paused.requests });
    await support.resume(paused.runId, createAnswers(paused, APPROVED), { store });
    await store.cancel((await ask()).runId);
    expect((await ask()).status).toBe('paused');
    // The cancelled turn stays, because one of its calls had finished.
    expect(joinUserTexts(model.calls.at(-1))).toBe('Refund me Refund me Refund me');
  });

  test('stores a turn once, whichever write the process crashes at', async () => {
    const store = createTestStore();
    for (let writes = 1, hasFailed = true; hasFailed; writes++) {
      const sessionId = `session ${writes}`;
      await sendMessage(store, 'a', sessionId);
      const faultyStore = crashAfterWrites(writes, store);
      await sendMessage(faultyStore.store, 'b', sessionId).catch(() => {});
      hasFailed = faultyStore.hasFailed;
      expect(await createEchoAgent().sweep({ store })).toMatchObject(hasFailed ? [{ output: 'a b' }] : []);
      expect(await sendMessage(store, 'c', sessionId)).toBe('a b c');
    }
  });

  test('marks an orphaned turn as failed only if its message was lost, when the next message precedes the sweep', async () => {
    const store = createTestStore();
    for (let writes = 1, hasFailed = true; hasFailed; writes++) {
      const sessionId = `session ${writes}`;
      const faultyStore = crashAfterWrites(writes, store);
      await createEchoAgent()
        .run('a', { store: faultyStore.store, sessionId, runId: sessionId })
        .catch(() => {});
      hasFailed = faultyStore.hasFailed;
      await sendMessage(store, 'b', sessionId);
      await createEchoAgent().sweep({ store });
      const isKept = (await sendMessage(store, 'c', sessionId))!.includes('a');
      expect([writes, (await store.inspect(sessionId))!.status]).toEqual([writes, isKept ? 'completed' : 'failed']);
    }
  });

  test('includes an executed tool call in the history, whichever write the process crashes at', async () => {
    const store = createTestStore();
    for (let writes = 1, hasFailed = true; hasFailed; writes++) {
      const [sessionId, faultyStore, run] = [`session ${writes}`, crashAfterWrites(writes, store), vi.fn(() => 'paid')];
      const model = scriptedModel(({ prompt }) =>
        JSON.stringify(prompt.at(-1)).includes('Pay') ? calls('pay') : says('OK'),
      );
      const payer = agent('payer', { model, tools: [tool('pay', { run })] });
      await payer.run('Hello', { store, sessionId });
      await payer.run('Pay', { store: faultyStore.store, sessionId }).catch(() => {});
      hasFailed = faultyStore.hasFailed;
      await payer.run('Well?', { store, sessionId });
      const roles = model.calls.at(-1)!.prompt.map(({ role }) => role[0]);
      expect(roles.join('')).toMatch(run.mock.calls.length > 0 ? /^uauata?u$/ : /^ua(uat)?u$/);
    }
  });

  test('stores a failed turn once when it is resumed', async () => {
    const store = createTestStore();
    const effects = vi.fn(() => 'found');
    const find = tool('find', { description: 'Find', run: effects });
    const model = scriptedModel([calls('find'), new Error('Down'), says('Here'), says('Bye')]);
    const finder = agent('finder', { model, tools: [find] });
    await expect(finder.run('a', { store, sessionId: 'ada', runId: 'one' })).rejects.toThrow('Down');
    await finder.resume('one', undefined, { store });
    await finder.run('b', { store, sessionId: 'ada' });
    expect(model.calls.at(-1)!.prompt.map(({ role }) => role)).toEqual([
      'user',
      'assistant',
      'tool',
      'assistant',
      'user',
    ]);
    expect(effects).toHaveBeenCalledTimes(1);
  });

  test('writes no more for a late turn than for an early one', async () => {
    let writtenLength = 0;
    const store = interceptWrites(createTestStore(), ({ row, records }) => {
      writtenLength += row.summary.length + [...records].join().length;
    });
    const chat = agent('chat', { model: scriptedModel(() => says('Noted.')) });
    const sizes: number[] = [];
    for (let turn = 0; turn < 60; turn++, writtenLength = 0) {
      await chat.run('Please note this down.', { store, sessionId: 'ada' });
      sizes.push(writtenLength);
    }
    expect(sizes.at(-1)).toBeLessThan(sizes[1]! * 1.2);
  });

  test('of 1,000 turns is pruned to its history without affecting a paused run, and can be deleted completely', async () => {
    const store = createTestStore();
    const chat = agent('chat', { model: scriptedModel(() => says('Noted.')) });
    const { support } = createRecordingDesk();
    const paused = await support.run('Refund me', { store, sessionId: 'bob' });
    for (let turn = 0; turn < 1000; turn++) await chat.run('A secret', { store, sessionId: `ada ${turn % 20}` });
    expect(await store.prune({ before: new Date(Date.now() + 1000) })).toBe(1000);
    const pruned = await dumpStore(store);
    expect(pruned.match(/A secret/g)).toHaveLength(1000);
    expect(pruned.length).toBeLessThan(1000 * 500);

    expect(await store.deleteSession('ada 7')).toBe(1);
    expect((await dumpStore(store)).match(/A secret/g)).toHaveLength(950);
    expect(await dumpStore(store)).not.toContain('ada 7');
    expect((await support.resume(paused.runId, createAnswers(paused, APPROVED), { store })).output).toBe(FINAL_REPLY);
  });

  test('that is deleted during a turn is not recreated', async () => {
    const store = createTestStore();
    await sendMessage(store, 'a');
    const deleting = createEchoAgent(() => store.deleteSession('ada'));
    await expect(deleting.run('b', { store, sessionId: 'ada' })).rejects.toMatchObject({ code: 'conflict' });
    expect(await dumpStore(store)).toBe('');
  });

  test('whose last turn was cancelled is pruned like any other', async () => {
    const store = createTestStore();
    const { support } = createRecordingDesk();
    const first = await support.run('A secret', { store, sessionId: 'ada' });
    await support.resume(first.runId, createAnswers(first, APPROVED), { store });
    const second = await support.run('Again', { store, sessionId: 'ada' });
    const prune = () => store.prune({ before: new Date(Date.now() + 1000), include: ['sessions'] });
    await prune();
    expect(await getBackend(store).find({ kind: 'session', statuses: ['held'] }, { limit: 10 })).toHaveLength(1);
    await store.cancel(second.runId);
    await prune();
    expect(await dumpStore(store)).toBe('');
  });
});

describe("a turn that shares its session's history", () => {
  const joinTexts = ({ prompt }: any) => prompt.flatMap(({ content }: any) => content[0].text ?? []).join(' ');
  const check = tool('check', { description: 'Check', needsApproval: true, run: () => 'fine' });
  const createModel = () =>
    scriptedModel((call) =>
      (call.prompt.at(-1)!.content[0] as any).toolName === 'check' ? says(`(${joinTexts(call)})`) : calls('check'),
    );

  test.for([
    ['without changes', () => agent('desk', { model: createModel(), tools: [check] })],
    ['with a migrate hook', () => agent('desk', { model: createModel(), tools: [check], migrate: () => {} })],
    [
      'after a handoff',
      () => {
        const handoffs = [agent('back', { model: createModel(), tools: [check] })];
        return agent('desk', { model: scriptedModel(() => calls('transfer_to_back')), handoffs });
      },
    ],
  ] as const)('has the full history after a pause and a crash, %s', async ([, createAgent]) => {
    const [store, desk] = [createTestStore(), createAgent()];
    for (let writes = 1, hasFailed = true; hasFailed; writes++) {
      const options = { store, sessionId: `session ${writes}` };
      const runTurn = async (text: string, resumeStore = store) => {
        const paused = await desk.run(text, options);
        const resuming = desk.resume(paused.runId, createAnswers(paused, { approved: true }), { store: resumeStore });
        return (await resuming.catch(() => desk.resume(paused.runId, {}, options))).output;
      };
      const faultyStore = crashAfterWrites(writes, store);
      expect([await runTurn('a'), await runTurn('b', faultyStore.store), await runTurn('c')]).toEqual([
        '(a)',
        '(a (a) b)',
        '(a (a) b (a (a) b) c)',
      ]);
      hasFailed = faultyStore.hasFailed;
    }
  });
});
