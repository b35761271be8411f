import { agent, tool, type AgentOptions } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { memoryStore } from '@spanloom/workflow';
import { expect, test } from 'vitest';
import { formatPrompt } from './support/helpers.ts';

function createConversation(script: Parameters<typeof scriptedModel>[0], options: Partial<AgentOptions> = {}) {
  const model = scriptedModel(script);
  const support = agent('support', { model, ...options });
  const conversation = { store: memoryStore(), sessionId: 's' };
  const send = (text: string) => support.run(text as never, { ...conversation, runId: text });
  return { turns: support['~turns'], conversation, send, getLastPrompt: () => formatPrompt(model.calls.at(-1)!) };
}

test('removeFrom finds a turn by its run id, and ignores the ids of turns that were not kept', async () => {
  const { turns, conversation, send } = createConversation([says('1'), new Error('Down'), says('3'), says('4')]);
  for (const text of ['a', 'b', 'c', 'd']) await send(text).catch(() => {});
  const listRunIds = async () => (await turns.list(conversation))!.map(({ runId }) => runId);
  await turns.removeFrom(conversation, ['b']);
  expect(await listRunIds()).toEqual(['a', 'c', 'd']);
  await turns.removeFrom(conversation, ['b', 'c']);
  expect(await listRunIds()).toEqual(['a']);
});

test('keep adds the input and the partial text of a turn that was dropped', async () => {
  const { turns, conversation, send, getLastPrompt } = createConversation([new Error('Down'), says('Yes')]);
  await send('a').catch(() => {});
  expect(await turns.keep(conversation, { runId: 'a', input: 'a', hasReachedModel: true, text: 'Once' })).toBe(true);
  await send('b');
  expect(getLastPrompt()).toEqual(['user: a', 'assistant: Once', 'user: b']);
});

test('keep gives the open approval of a cancelled turn a refusal, and does not repeat its text', async () => {
  const tools = [tool('pay', { needsApproval: true, run: () => 'paid' })];
  const script = [[says('Paying'), calls('pay')], says('Yes')];
  const { turns, conversation, send, getLastPrompt } = createConversation(script, { tools });
  await send('a');
  await conversation.store.cancel('a');
  await turns.keep(conversation, { runId: 'a', input: 'a', hasReachedModel: true, text: 'Paying' });
  await send('b');
  expect(getLastPrompt()).toEqual([
    'user: a',
    'assistant: Paying',
    'assistant: pay({})',
    expect.stringContaining('did not run'),
    'user: b',
  ]);
});

test('keep drops an input that moderation has not checked', async () => {
  const moderation = () => ({ flagged: false });
  const { turns, conversation, send } = createConversation([new Error('Down')], { moderation });
  await send('a').catch(() => {});
  expect(await turns.keep(conversation, { runId: 'a', input: 'a', hasReachedModel: false, text: '' })).toBe(false);
  expect(await turns.list(conversation)).toEqual([]);
});
