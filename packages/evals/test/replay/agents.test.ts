import { execFile } from 'node:child_process';
import { mkdtempDisposable, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { agent, tool, ToolError } from '@spanloom/agent';
import { replayRun } from '@spanloom/evals';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, from, memoryStore, workflow } from '@spanloom/workflow';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import {
  createDelay,
  createParameters,
  delayPatterns,
  graphSeeds,
} from '../../../workflow/test/support/arbitraries.ts';
import { crashAfterWrites } from '../../../workflow/test/support/stores.ts';
import { createRandomAgent } from './random-agent.ts';
import { createRefundDesk, INSTRUCTIONS } from './refund-desk.ts';
import { MATCHED, plantChange, readRecording, recordRun } from './support.ts';

const answer = () => ({ approved: true });

test('a random agent with tools, sub-agents, handoffs, pauses and failures replays as matched with no call, and a planted change is found', async () => {
  const statuses = new Set<string>();
  await fc.assert(
    fc.asyncProperty(graphSeeds, delayPatterns, async (seed, pattern) => {
      const store = memoryStore();
      const original = createRandomAgent(seed, createDelay(pattern));
      const recording = await recordRun(original, 'Help', {
        store,
        answer: () => ({ approved: seed % 3 > 0, output: 1 }),
      });
      statuses.add(recording.status);
      const onCall = vi.fn(async () => {});
      const { divergence, result, error } = await replayRun(createRandomAgent(seed, onCall), recording);
      expect([divergence, onCall.mock.calls]).toEqual([undefined, []]);
      expect((result ?? (error as any)).usage).toEqual((await store.inspect('recorded'))!.usage);
      const planted = plantChange(recording, seed);
      if (!planted) return;
      const changed = await replayRun(createRandomAgent(seed, onCall), planted.recording);
      expect([changed.divergence, onCall.mock.calls]).toMatchObject([planted.divergence, []]);
    }),
    createParameters(100),
  );
  expect(statuses).toEqual(new Set(['completed', 'failed']));
});

test('a run that another process recorded on SQLite replays from its JSON file', async () => {
  await using directory = await mkdtempDisposable(join(tmpdir(), 'spanloom-'));
  await promisify(execFile)(process.execPath, [join(import.meta.dirname, 'record-on-sqlite.ts'), directory.path]);
  const recording = JSON.parse(await readFile(join(directory.path, 'recording.json'), 'utf8'));
  const { desk, effects } = createRefundDesk();
  expect(await replayRun(desk, recording)).toMatchObject({ ...MATCHED, result: { output: 'Refunded A7.' } });
  expect(effects).toEqual([]);
});

test('the committed sample of format 1 replays', async () => {
  const recording = JSON.parse(await readFile(join(import.meta.dirname, 'recording-format-1.json'), 'utf8'));
  expect(await replayRun(createRefundDesk().desk, recording)).toMatchObject({
    ...MATCHED,
    result: { output: 'Refunded A7.' },
  });
});

describe('a changed prompt', () => {
  const record = () => recordRun(createRefundDesk().desk, 'Refund A7', { answer });
  const instructions = INSTRUCTIONS.replace('polite', 'brief');

  test('is reported with the changed text in context', async () => {
    const { divergence } = await replayRun(createRefundDesk({ instructions }).desk, await record());
    expect(divergence).toMatchObject({ kind: 'model-request', path: ['desk', 'call_model'] });
    expect(divergence!.message).toMatchInlineSnapshot(`
      "The model request in "desk" > "call_model" differs from the recording, at instructions[0].content:
      - recorded: …" sells kitchen equipment. Look up the order first, and stay polite. Ask the policy agent before you refund anything, and never"…
      + actual:   …" sells kitchen equipment. Look up the order first, and stay brief. Ask the policy agent before you refund anything, and never"…"
    `);
  });

  test('of a sub-agent is reported at its path', async () => {
    const { divergence } = await replayRun(createRefundDesk({ policy: 'No refunds.' }).desk, await record());
    expect(divergence).toMatchObject({ kind: 'model-request', path: ['desk', 'run_tools', 'policy', 'call_model'] });
  });

  test("is sent to the real model with live: 'model', and the tools are answered from the recording", async () => {
    const { desk, effects } = createRefundDesk({ instructions });
    expect(await replayRun(desk, await record(), { live: 'model' })).toMatchObject(MATCHED);
    expect(new Set(effects)).toEqual(new Set(['model']));
  });

  test("diverges with live: 'model' at a call that was not recorded, or at a changed output", async () => {
    const replay = async (options: object) =>
      replayRun(createRefundDesk(options).desk, await record(), { live: 'model' });
    expect((await replay({ orderId: 'B1' })).divergence).toMatchObject({
      kind: 'tool-call',
      actual: { tool: 'find_order', input: { id: 'B1' } },
    });
    expect(await replay({ reply: 'Done.' })).toMatchObject({
      divergence: { kind: 'output', expected: 'Refunded A7.', actual: 'Done.' },
      result: { output: 'Done.' },
    });
  });

  test("makes everything real from there on with live: 'after-divergence'", async () => {
    const { desk, effects } = createRefundDesk({ policy: 'No refunds.' });
    const { divergence, result } = await replayRun(desk, await record(), { live: 'after-divergence' });
    expect([divergence?.kind, result?.status, effects]).toEqual(['model-request', 'paused', ['model', 'model']]);
  });
});

test("a turn replays with its session's history, and a tool's error reaches the model as before", async () => {
  const store = memoryStore();
  const failing = tool('failing', { run: () => Promise.reject(new ToolError('Out of stock')) });
  const model = scriptedModel(({ prompt }) =>
    prompt.at(-1)!.role === 'user' ? calls('failing', {}) : says(`${prompt.length}`),
  );
  const chat = agent('chat', { model, tools: [failing], headers: { authorization: 'secret' } });
  for (const runId of ['first', 'second']) await chat.run('Hi', { store, runId, sessionId: 's', record: true });
  const recording = await readRecording(store, 'second');
  expect(await replayRun(chat, recording)).toMatchObject({ ...MATCHED, result: { output: '7' } });
  expect([model.calls.length, JSON.stringify(recording).includes('secret')]).toEqual([4, false]);
});

test("a turn's recording has each earlier message once, and a change to the history is still found", async () => {
  const store = memoryStore();
  const chat = agent('chat', { model: scriptedModel(() => says('Noted')) });
  await chat.run('My order is A7', { store, sessionId: 's' });
  await chat.run('Where is it?', { store, runId: 'second', sessionId: 's', record: true });
  const recording = await readRecording(store, 'second');
  expect(JSON.stringify(recording).match(/My order is A7/g)).toHaveLength(1);
  expect(await replayRun(chat, recording)).toMatchObject(MATCHED);

  const forgetful = agent('chat', { model: scriptedModel([]), memory: false });
  const { divergence } = await replayRun(forgetful, recording);
  expect(divergence).toMatchObject({ kind: 'model-request', message: expect.stringContaining('My order is A7') });
});

test('every turn replays after its session has been compacted', async () => {
  const store = memoryStore();
  const compress = { after: 5, keep: 2, model: scriptedModel(() => says('Summary')) };
  const chat = agent('chat', { model: scriptedModel(({ prompt }) => says(`${prompt.length}`)), compress });
  const runIds = Array.from({ length: 10 }, (_, index) => `run${index}`);
  for (const runId of runIds) await chat.run(runId, { store, runId, sessionId: 's', record: true });
  expect(compress.model.calls.length).toBeGreaterThan(1);
  for (const runId of runIds) expect(await replayRun(chat, await readRecording(store, runId))).toMatchObject(MATCHED);
});

test("a run with many turns of one session replays, and has each of the session's messages a fixed number of times", async () => {
  const chat = agent('chat', { model: scriptedModel(({ prompt }) => says(`Reply ${prompt.length}`)) });
  async function countCopies(turnCount: number) {
    const store = memoryStore();
    const edges = [
      from(chat)
        .when((reply) => reply !== `Reply ${2 * turnCount + 1}`)
        .to(chat),
    ];
    const flow = workflow('loop', { start: chat, edges, output: chat });
    await chat.run('My order is A7', { store, sessionId: 's' });
    const recording = await recordRun(flow, 'Go', { store, sessionId: 's' });
    expect(recording.entries.filter(({ type }: any) => type === 'session')).toHaveLength(turnCount);
    expect(await replayRun(flow, recording)).toMatchObject(MATCHED);
    return JSON.stringify(recording).match(/My order is A7/g)!.length;
  }
  expect(await countCopies(8)).toBe(await countCopies(2));
});

test('a run that crashed at any write, and failed after its resume, replays as that failure', async () => {
  const model = scriptedModel(({ prompt }) => {
    if (prompt.at(-1)!.role === 'tool') throw new Error('The model failed');
    return calls('look', {});
  });
  const failing = agent('failing', { model, tools: [tool('look', { run: () => 'Found' })] });
  for (let writeCount = 1, hasCrashed = true; hasCrashed; writeCount++) {
    const store = memoryStore();
    const faulty = crashAfterWrites(writeCount, store);
    await recordRun(failing, 'Go', { store: faulty.store });
    hasCrashed = faulty.hasFailed;
    await expect(failing.resume('recorded', {}, { store })).rejects.toThrow('The model failed');
    expect(await replayRun(failing, await readRecording(store, 'recorded'))).toMatchObject({
      ...MATCHED,
      error: { message: expect.stringContaining('The model failed') },
    });
  }
});

describe('a session that refuses a turn', () => {
  const options = { sessionId: 's', record: true };

  /** Fails at the message "fail", and asks for an approval at "pause". */
  function createChat() {
    const model = scriptedModel(({ prompt }) => {
      const lastMessage = JSON.stringify(prompt.at(-1));
      if (lastMessage.includes('"fail"')) throw new Error('The model failed');
      return lastMessage.includes('"pause"') ? calls('confirm', {}) : says(`Reply ${prompt.length}`);
    });
    return agent('chat', { model, tools: [tool('confirm', { needsApproval: true, run: () => 'Confirmed' })] });
  }

  test.for([false, true])('leaves the replay of a failed run as it was (in a workflow: %s)', async (isNested) => {
    const [chat, store] = [createChat(), memoryStore()];
    const runnable = isNested ? workflow('flow', { start: chat, edges: [], output: chat }) : chat;
    await recordRun(runnable, 'fail', { ...options, store });
    await chat.run('Hi', { ...options, store });
    await expect(runnable.resume('recorded', {}, { store })).rejects.toThrow('has had a later turn');
    expect(await replayRun(runnable, await readRecording(store, 'recorded'))).toMatchObject({
      ...MATCHED,
      error: { message: expect.stringContaining('The model failed') },
    });
  });

  test('refuses it in the replay too, and then accepts the resume', async () => {
    const [chat, store] = [createChat(), memoryStore()];
    const prepare = executor('prepare', (text: string, ctx) => ctx.once('prepare', () => text));
    const flow = workflow('flow', { start: prepare, edges: [from(prepare).to(chat)], output: chat });
    await chat.run('pause', { ...options, store, runId: 'holder' });
    expect(await replayRun(flow, await recordRun(flow, 'Hi', { ...options, store }))).toMatchObject({
      ...MATCHED,
      error: { message: expect.stringContaining('is paused in run holder') },
    });

    await store.cancel('holder');
    const { output } = await flow.resume('recorded', {}, { store });
    expect(await replayRun(flow, await readRecording(store, 'recorded'))).toMatchObject({
      ...MATCHED,
      result: { output },
    });
  });

  test.for([false, true])("because of the run's own paused turn replays (in the same step: %s)", async (isSameStep) => {
    const [chat, store] = [createChat(), memoryStore()];
    const [start, first, second] = ['start', 'first', 'second'].map((id) => executor(id, (text: string) => text));
    const edges = [from(start!).to(second!), from(second!).to(chat)];
    edges.unshift(...(isSameStep ? [from(start!).to(first!), from(first!).to(chat)] : [from(start!).to(chat)]));
    const flow = workflow('flow', { start: start!, edges, output: chat });
    let result = await flow.run('pause', { ...options, store, runId: 'run' });
    const statuses = [];
    for (;;) {
      const replay = await replayRun(flow, await readRecording(store, 'run'));
      statuses.push([result.status, replay.status]);
      if (result.status !== 'paused') break;
      result = await flow.resume('run', { [result.requests[0]!.id]: answer() }, { store });
    }
    expect(statuses).toEqual([
      ['paused', 'matched'],
      ['paused', 'matched'],
      ['completed', 'matched'],
    ]);
  });
});

test.for([false, true])(
  'a recording grows linearly with the conversation (a pause at each turn: %s)',
  async (needsApproval) => {
    async function measure(turnCount: number) {
      const model = scriptedModel(({ prompt }) => (prompt.length < 2 * turnCount ? calls('step', {}) : says('Done')));
      const looping = agent('looping', {
        model,
        maxTurns: 1000,
        tools: [tool('step', { needsApproval, run: () => 'ok' })],
      });
      return JSON.stringify(await recordRun(looping, 'Go', { answer })).length;
    }
    expect((await measure(100)) / (await measure(10))).toBeLessThan(10.5);
  },
);
