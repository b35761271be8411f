import { setTimeout as sleep } from 'node:timers/promises';
import { agent, tool } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import type { Store } from '@spanloom/workflow';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { createParameters } from '../../../workflow/test/support/arbitraries.ts';
import { crashAfterWrites, createTestStore, dumpStore, getBackend } from '../../../workflow/test/support/stores.ts';

const sessionId = 'chat';

/** Fails if the question ends with "fail", and pauses for an approval if it ends with "pause". */
function createChat(compress?: { after: number }) {
  const model = scriptedModel(({ prompt }) => {
    const lastMessage = JSON.stringify(prompt.at(-1));
    if (lastMessage.includes(' fail"')) throw new Error('The model failed');
    return lastMessage.includes(' pause"') ? calls('confirm', {}) : says('Noted');
  });
  const tools = [tool('confirm', { needsApproval: true, run: () => 'Confirmed' })];
  const summarizer = scriptedModel(() => says('Summary'));
  return agent('chat', { model, tools, ...(compress && { compress: { ...compress, keep: 2, model: summarizer } }) });
}

async function takeTurn(chat: ReturnType<typeof createChat>, store: Store, index: number, kind = '', record = true) {
  const runId = `run${index}`;
  const result = await chat.run(`question(${index}) ${kind}`, { store, sessionId, runId, record }).catch((error) => {
    if (kind !== 'fail') throw error;
  });
  if (result?.status === 'paused')
    await chat.resume(runId, { [result.requests[0]!.id]: { approved: true } }, { store });
}

const findQuestions = (text: string) => new Set(text.match(/question\(\d+\)/g));
const readRecording = async (store: Store, runId: string) => JSON.stringify(await store.getRecording(runId));
const getFutureDate = () => new Date(Date.now() + 60_000);

test.for(['', 'pause'])('later recorded turns do not store an earlier message again (%j)', async (kind) => {
  const [chat, store] = [createChat(), createTestStore()];
  await takeTurn(chat, store, 0, '', false);
  for (let index = 1; index < 10; index++) await takeTurn(chat, store, index, kind);

  expect((await dumpStore(store)).match(/question\(0\)/g)).toHaveLength(1);
  expect(findQuestions(await readRecording(store, 'run9')).size).toBe(10);
});

test('history that was rewound is deleted with the last recording that has it', async () => {
  const [chat, store] = [createChat(), createTestStore()];
  const listStoredQuestions = async () => [...findQuestions(await dumpStore(store))].sort();
  for (const index of [0, 1, 2, 3]) await takeTurn(chat, store, index, '', index > 0);
  const recording = await readRecording(store, 'run1');
  await chat.rewind({ store, sessionId, turns: 4 });

  await store.deleteRun('run2');
  expect(await listStoredQuestions()).toEqual(['question(0)', 'question(1)', 'question(2)', 'question(3)']);
  await store.deleteRun('run3');
  expect(await listStoredQuestions()).toEqual(['question(0)', 'question(1)']);
  expect(await readRecording(store, 'run1')).toBe(recording);
  await store.prune({ before: getFutureDate() });
  expect(await listStoredQuestions()).toEqual([]);
});

test('concurrent deletions of runs leave none of the history that was rewound', async () => {
  const [chat, store] = [createChat(), createTestStore()];
  for (const index of [0, 1, 2, 3]) await takeTurn(chat, store, index);
  await chat.rewind({ store, sessionId, turns: 4 });
  await Promise.all([0, 1, 2, 3].map((index) => store.deleteRun(`run${index}`)));
  expect(findQuestions(await dumpStore(store))).toEqual(new Set());
});

test('a deletion that fails at any write leaves other recordings whole, and can be repeated', async () => {
  for (let writeCount = 0, hasCrashed = true; hasCrashed; writeCount++) {
    const [chat, store] = [createChat(), createTestStore()];
    for (const index of [0, 1, 2]) await takeTurn(chat, store, index);
    const recordings = [await readRecording(store, 'run1'), await readRecording(store, 'run2')];
    await chat.rewind({ store, sessionId, turns: 3 });
    const faulty = crashAfterWrites(writeCount, store);
    await faulty.store.deleteRun('run2').catch(() => {});
    hasCrashed = faulty.hasFailed;
    expect(await readRecording(store, 'run1')).toBe(recordings[0]);
    expect([recordings[1], undefined]).toContain(await readRecording(store, 'run2'));

    for (const runId of ['run2', 'run1']) await store.deleteRun(runId);
    expect(findQuestions(await dumpStore(store))).toEqual(new Set(['question(0)']));
  }
});

test("a failed run's recording outlives its pruned session, and its history is deleted with it", async () => {
  const [chat, store] = [createChat(), createTestStore()];
  await takeTurn(chat, store, 0);
  await takeTurn(chat, store, 1, 'fail');
  const recording = await readRecording(store, 'run1');

  expect(await store.prune({ before: getFutureDate(), include: ['sessions'] })).toBe(2);
  expect(await readRecording(store, 'run1')).toBe(recording);
  await store.deleteRun('run1');
  expect(await dumpStore(store)).toBe('');
});

const actions = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      type: fc.constant('turn'),
      kind: fc.constantFrom('', '', 'pause', 'fail'),
      record: fc.constantFrom(true, true, false),
    }),
  },
  { weight: 2, arbitrary: fc.record({ type: fc.constant('rewind'), turns: fc.integer({ min: 1, max: 4 }) }) },
  { weight: 3, arbitrary: fc.record({ type: fc.constant('deleteRun'), age: fc.nat(3) }) },
  fc.record({ type: fc.constant('prune'), include: fc.subarray(['failed', 'sessions'] as const) }),
);

test('a recording stays the same whatever happens to its session, and history that nothing needs is deleted', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(actions, { minLength: 8, maxLength: 16 }), fc.boolean(), async (steps, isCompressed) => {
      const [chat, store] = [createChat(isCompressed ? { after: 5 } : undefined), createTestStore()];
      const recordings = new Map<string, string>();
      const readHistory = async () => JSON.stringify(await chat.getMessages({ store, sessionId }));
      for (const [index, step] of steps.entries()) {
        if (step.type === 'turn') {
          await takeTurn(chat, store, index, step.kind, step.record);
          if (step.record) recordings.set(`run${index}`, await readRecording(store, `run${index}`));
        } else if (step.type === 'rewind') await chat.rewind({ store, sessionId, turns: step.turns });
        else if (step.type === 'prune') await store.prune({ before: getFutureDate(), include: step.include });
        else await store.deleteRun([...recordings.keys()].at(-1 - step.age) ?? 'none');

        for (const runId of recordings.keys()) if (!(await store.inspect(runId))) recordings.delete(runId);
        for (const [runId, recording] of recordings) expect(await readRecording(store, runId)).toBe(recording);
        // A failed run keeps its input.
        const failedInputs = (await store.list({ status: 'failed' })).map(({ runId }) => `question(${runId.slice(3)})`);
        const neededQuestions = findQuestions([await readHistory(), ...recordings.values(), ...failedInputs].join());
        expect(findQuestions(await dumpStore(store)).difference(neededQuestions)).toEqual(new Set());
      }
      await store.deleteSession(sessionId);
      expect(await dumpStore(store)).toBe('');
      await store.close();
    }),
    createParameters(25),
  );
});

test('a crash at any write of a rewind loses no recording', async () => {
  for (let writeCount = 0, hasCrashed = true; hasCrashed; writeCount++) {
    const [chat, store] = [createChat(), createTestStore()];
    for (const index of [0, 1]) await takeTurn(chat, store, index);
    const recording = await readRecording(store, 'run1');
    const faulty = crashAfterWrites(writeCount, store);
    await chat.rewind({ store: faulty.store, sessionId, turns: 2 }).catch(() => {});
    hasCrashed = faulty.hasFailed;
    expect(await readRecording(store, 'run1')).toBe(recording);

    await takeTurn(chat, store, 2);
    const laterRecording = await readRecording(store, 'run2');
    await chat.rewind({ store, sessionId, turns: 3 });
    expect([await readRecording(store, 'run1'), await readRecording(store, 'run2')]).toEqual([
      recording,
      laterRecording,
    ]);
  }
});

test('getRecording rejects if another program has deleted the session', async () => {
  const [chat, store] = [createChat(), createTestStore()];
  for (const index of [0, 1]) await takeTurn(chat, store, index);
  await getBackend(store).remove({ kind: 'session' });
  await expect(store.getRecording('run1')).rejects.toMatchObject({ code: 'invalid_recording' });
});

test('a run that is deleted during a rewind leaves none of its history', async () => {
  const [chat, store] = [createChat(), createTestStore()];
  for (const index of [0, 1]) await takeTurn(chat, store, index);
  const backend = getBackend(store);
  const write = backend.write.bind(backend);
  vi.spyOn(backend, 'write').mockImplementation(async (change) => {
    if (change.row.status === 'pinned') for (const runId of ['run0', 'run1']) await store.deleteRun(runId);
    return await write(change);
  });
  await chat.rewind({ store, sessionId, turns: 2 });
  expect(findQuestions(await dumpStore(store))).toEqual(new Set());
});

test('prune keeps a session that takes a turn meanwhile, even if `before` is in the future', async () => {
  const [chat, store] = [createChat(), createTestStore()];
  await takeTurn(chat, store, 0);
  const backend = getBackend(store);
  const remove = backend.remove.bind(backend);
  vi.spyOn(backend, 'remove').mockImplementation(async (query) => {
    if (query.statuses?.join() === 'idle') await sleep(5).then(() => takeTurn(chat, store, 1));
    return await remove(query);
  });
  await store.prune({ before: getFutureDate(), include: ['sessions'] });
  expect(findQuestions(await readRecording(store, 'run1')).size).toBe(2);
});
