import { executor, workflow } from '@spanloom/workflow';
import { getStoredSession } from '@spanloom/workflow/engine';
import { expect, test } from 'vitest';
import { createTestStore, dumpStore } from '../support/stores.ts';

const echo = executor('echo', (text: string) => text);
const flow = workflow('flow', { start: echo, output: echo });

function createSession() {
  const location = { store: createTestStore(), sessionId: 's', userId: 'u1' };
  const { attachments } = getStoredSession(flow, location);
  async function takeTurn() {
    await using session = flow.session(location);
    await session.invoke('Hello');
  }
  return { location, store: location.store, attachments, notes: attachments.get('notes'), takeTurn };
}

test('compareAndSet writes only at the expected revision', async () => {
  const { notes } = createSession();
  const first = await notes.compareAndSet(undefined, { value: { text: '\0\ud800' }, records: new Map([['a', '1']]) });
  expect(await notes.compareAndSet(undefined, { value: 2 })).toBeUndefined();
  expect(await notes.find()).toEqual({ revision: first, value: { text: '\0\ud800' } });

  await notes.compareAndSet(first, { value: 3, records: new Map([['b', '2']]) });
  expect(await notes.compareAndSet(first, { value: 4 })).toBeUndefined();
  const { revision, value, records } = (await notes.read())!;
  expect([value, Object.fromEntries(records)]).toEqual([3, { a: '1', b: '2' }]);

  await notes.compareAndSet(revision, { value: 5, records: new Map([['a', undefined]]) });
  expect((await notes.read())!.records).toEqual(new Map([['b', '2']]));
});

test("another user cannot read a user's attachment", async () => {
  const { location, notes } = createSession();
  await notes.compareAndSet(undefined, { value: 1 });
  const other = getStoredSession(flow, { ...location, userId: 'u2' }).attachments.get('notes');
  await expect(other.find()).rejects.toMatchObject({ code: 'session_forbidden' });
  await expect(other.read()).rejects.toMatchObject({ code: 'session_forbidden' });
});

test('an attachment is not a turn or a session, and is deleted with its session', async () => {
  const { store, attachments, notes, takeTurn } = createSession();
  await notes.compareAndSet(undefined, { value: 1 });
  expect(await attachments.isSessionUsed()).toBe(false);
  await takeTurn();
  expect(await attachments.isSessionUsed()).toBe(true);
  expect(await store.deleteSession('s')).toBe(2);
  expect(await dumpStore(store)).toBe('');
});

test('prune deletes an attachment only with its session', async () => {
  const { store, notes, takeTurn } = createSession();
  await notes.compareAndSet(undefined, { value: 1 });
  await takeTurn();
  const before = new Date(Date.now() + 1000);
  await store.prune({ before });
  expect(await notes.find()).toBeDefined();
  await store.prune({ before, include: ['sessions'] });
  expect(await dumpStore(store)).toBe('');
});
