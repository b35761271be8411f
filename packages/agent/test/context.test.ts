import { agent, node, strategy, tool } from '@spanloom/agent';
import { calls, recordingSink, says, scriptedModel, type ModelCall } from '@spanloom/testing';
import { memoryStore } from '@spanloom/workflow';
import { generateText } from 'ai';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { formatPrompt } from './support/helpers.ts';
import { ANTHROPIC, MODES, PROVIDER_MODES } from './support/wire-providers.ts';

const createSession = () => ({ store: memoryStore(), sessionId: 's' });
const createOverflowError = () => Object.assign(new Error('prompt is too long'), { statusCode: 400 });
const read = tool('read', {
  input: z.object({ size: z.number(), label: z.string() }),
  run: ({ size, label }) => label.padEnd(size, '.'),
});
const isSummaryCall = ({ prompt }: ModelCall) => String(prompt[0]!.content).startsWith('Summarise');
const formatMessages = (prompt) => formatPrompt({ prompt });

/** Rejects a prompt whose JSON is longer than `limit`. Reads for "read SIZE LABEL", and answers with the result's start. */
function createLimitedModel(limit: number, summarize: () => unknown = () => says('They talked.')) {
  return scriptedModel((call) => {
    if (JSON.stringify(call.prompt).length > limit) return createOverflowError();
    if (isSummaryCall(call)) return summarize() as never;
    const last = formatPrompt(call).at(-1)!;
    const [, size, label] = /^user: read (\d+) (\w+)/.exec(last) ?? [];
    return size ? calls('read', { size: Number(size), label }) : says(`Seen ${last.slice(0, 20).replace(/\.+$/, '')}`);
  });
}

describe.each(PROVIDER_MODES)('$name, $mode', ({ start, invoke, overflowMessage }) => {
  test.each([undefined, { after: 1000 }])(
    'every turn is answered when long messages fill the context (compress: %j)',
    async (compress) => {
      const { model, getText } = await start((body) =>
        JSON.stringify(body).length > 8000 ? overflowMessage : { texts: ['Noted'] },
      );
      const [assistant, session] = [agent('a', { model, instructions: 'Be brief.', compress }), createSession()];
      for (let turn = 0; turn < 12; turn++) {
        expect((await invoke(assistant, `Turn ${turn}:`.padEnd(2000, '.'), session)).output).toBe('Noted');
        expect(getText(-1)).toMatch(new RegExp(`Turn ${turn}:`));
        expect(getText(-1)).toContain('Be brief.');
      }
      expect(getText(-1).includes('Summary of the conversation')).toBe(compress !== undefined);
      expect(await assistant.getMessages(session)).toHaveLength(24);
      await expect(invoke(assistant, '.'.repeat(9000), session)).rejects.toMatchObject({ code: 'context_overflow' });
      expect((await invoke(assistant, 'Short', session)).output).toBe('Noted');
    },
  );
});

test.each(MODES)(
  '$mode: a reply that fills the context window does not break the session',
  async ({ invoke, mode }) => {
    const { model } = await ANTHROPIC.start((body) =>
      body.messages.length > 5 ? { texts: ['Ha'], rawFinish: 'model_context_window_exceeded' } : { texts: ['Noted'] },
    );
    const [assistant, session] = [agent('a', { model }), createSession()];
    const outcomes: string[] = [];
    for (let turn = 0; turn < 5; turn++)
      outcomes.push(
        await invoke(assistant, 'Hi', session).then(
          ({ output }) => output,
          ({ code }) => code,
        ),
      );
    // Text that has been streamed is not requested again.
    expect(outcomes).toEqual(['Noted', 'Noted', 'Noted', mode === 'run' ? 'Noted' : 'reply_truncated', 'Noted']);
  },
);

test.each([
  ['fails', () => new Error('Down')],
  ['is truncated', () => ({ ...says('They'), finishReason: 'length' })],
  ['is too long', () => says('.'.repeat(9000))],
])('300 turns are answered although the summary %s', async (_, summarize) => {
  const assistant = agent('a', { model: createLimitedModel(6000, summarize), compress: { after: 10 } });
  await using session = assistant.session();
  for (let turn = 0; turn < 300; turn++)
    expect((await session.invoke(`${turn}`.padEnd(700, '.'))).output).toBe(`Seen user: ${turn}`);
});

test('the largest tool result is left out before any turn, and later turns start from that', async () => {
  const [model, session, telemetry] = [createLimitedModel(10_000), createSession(), recordingSink()];
  const reader = agent('a', { model, tools: [read] });
  for (const input of ['read 1000 small', 'read 6000 large', 'read 2000 new', 'Thanks'])
    await reader.run(input, { ...session, telemetry });
  expect(
    formatPrompt(model.calls.at(-1)!)
      .filter((line) => !line.startsWith('assistant'))
      .map((line) => line.slice(0, 20)),
  ).toEqual([
    'user: read 1000 smal',
    'tool: small.........',
    'user: read 6000 larg',
    'tool: [The tool ran,',
    'user: read 2000 new',
    'tool: new...........',
    'user: Thanks',
  ]);
  expect(model.calls).toHaveLength(8);
  expect(telemetry.spans.flatMap(({ events }) => events)).toMatchObject([
    {
      name: 'context.compacted',
      level: 'info',
      attributes: { 'spanloom.compaction.method': 'trim', 'spanloom.compaction.reason': 'overflow' },
    },
  ]);
  expect(formatMessages(await reader.getMessages(session))).toContain(`tool: ${'large'.padEnd(6000, '.')}`);
});

test('a result that exceeds the context by itself is left out, and the earlier turns stay', async () => {
  const [model, session] = [createLimitedModel(10_000), createSession()];
  const reader = agent('a', { model, tools: [read] });
  for (const input of ['Hello', 'read 50000 first', 'read 50000 second']) await reader.run(input, session);
  expect(formatPrompt(model.calls.at(-1)!)).toEqual(
    expect.arrayContaining(['user: Hello', expect.stringContaining('result is omitted')]),
  );
});

test.each([
  [300, 2000],
  [2000, 6000],
])(
  '%i stored turns with results of %i characters are answered from their own results',
  { timeout: 120_000 },
  async (turnCount, size) => {
    const [model, session] = [createLimitedModel(10_000), createSession()];
    const reader = agent('a', { model, tools: [read] });
    for (let turn = 0; turn < turnCount; turn++) {
      expect((await reader.run(`read ${size} t${turn}`, session)).output).toBe(`Seen tool: t${turn}`);
      (model.calls as unknown[]).length = 0;
    }
    expect(await reader.getMessages(session)).toHaveLength(4 * turnCount);
  },
);

test('a long run keeps its user message through summaries and trims', async () => {
  for (const compress of [undefined, { after: 8, keep: 2 }]) {
    let callCount = 0;
    const model = scriptedModel((call) => {
      if (isSummaryCall(call)) return says('Read a lot.');
      expect(formatPrompt(call)).toContain('user: Read everything');
      if (JSON.stringify(call.prompt).length > 3000) return createOverflowError();
      return ++callCount > 30 ? says('Done') : calls('read', { size: 100, label: 'page' });
    });
    expect((await agent('a', { model, tools: [read], compress, maxTurns: 60 }).run('Read everything')).output).toBe(
      'Done',
    );
  }
});

test('afterTokens compares the input tokens of the last call, also across turns', async () => {
  const inputTokens = [50, 100, 101, 30, 30];
  const model = scriptedModel((call) =>
    isSummaryCall(call)
      ? says('They talked.', { inputTokens: 500 })
      : says('Noted', { inputTokens: inputTokens.shift() }),
  );
  const [assistant, session] = [agent('a', { model, compress: { afterTokens: 100, keep: 1 } }), createSession()];
  for (const input of ['1', '2', '3', '4', '5']) await assistant.run(input, session);
  expect(model.calls.map(isSummaryCall)).toEqual([false, false, false, true, false, false]);
  expect(formatPrompt(model.calls[4]!)).toEqual([expect.stringContaining('They talked.'), 'user: 4']);
});

test('a rate limit that mentions tokens is retried, and compacts nothing', async () => {
  const rateLimit = Object.assign(new Error('Too many tokens, please wait'), { statusCode: 429, isRetryable: true });
  const model = scriptedModel([says('One'), rateLimit, says('Two')]);
  await using session = agent('a', { model, retry: { attempts: 2, delay: 1 } }).session();
  await session.invoke('1');
  await session.invoke('2');
  expect(model.calls[2]!.prompt).toHaveLength(3);
});

test('a message that the model cannot hold goes to a fallback that can', async () => {
  const assistant = agent('a', { model: createLimitedModel(100), fallback: [createLimitedModel(10_000)] });
  expect((await assistant.run('Long'.padEnd(500, '.'))).output).toBe('Seen user: Long');
});

test('a node that pauses after a compaction repeats no model call', async () => {
  const confirm = node('confirm', async (_: unknown, ctx) => {
    const { text } = await ctx.ask();
    await ctx.request('ok');
    return [text, ctx.history.length];
  });
  const [model, store] = [createLimitedModel(3000), memoryStore()];
  const assistant = agent('a', { model, compress: {}, strategy: strategy('s', { start: confirm, output: confirm }) });
  const input = ['user', 'assistant', 'user', 'assistant', 'user'].map((role) => ({
    role,
    content: 'Long'.padEnd(600, '.'),
  }));
  const { runId, requests } = await assistant.run(input, { store });
  const callCount = model.calls.length;
  const { output } = await assistant.resume(runId, { [requests![0]!.id]: true }, { store });
  expect(output).toEqual(['Seen user: Long', model.calls.at(-1)!.prompt.length + 1]);
  expect(model.calls).toHaveLength(callCount);
});

describe('getMessages and rewind', () => {
  async function createConversation(options = {}) {
    const [model, session] = [createLimitedModel(Infinity), { ...createSession(), userId: 'ann' }];
    const assistant = agent('a', { model, tools: [read], ...options });
    for (const input of [
      'One',
      'read 3 two',
      [
        { role: 'user', content: 'Three' },
        { role: 'user', content: 'Four' },
      ] as const,
    ])
      await assistant.run(input, session);
    return { model, session, assistant };
  }

  test('the messages are valid input for the AI SDK, and an unknown session has none', async () => {
    const { model, session, assistant } = await createConversation();
    const messages = await assistant.getMessages(session);
    expect(messages.map(({ role }) => role).join()).toBe(
      'user,assistant,user,assistant,tool,assistant,user,user,assistant',
    );
    await generateText({ model, messages });
    expect(formatPrompt(model.calls.at(-1)!)).toEqual(formatMessages(messages));
    expect(await assistant.getMessages({ ...session, sessionId: 'other' })).toEqual([]);
  });

  test.each([
    [0, 9],
    [1, 6],
    [2, 2],
    [9, 0],
  ])('rewinding %i turns leaves %i messages, with or without compaction', async (turns, messageCount) => {
    for (const compress of [undefined, { after: 3, keep: 1 }]) {
      const { session, assistant } = await createConversation({ compress });
      const before = await assistant.getMessages(session);
      await assistant.rewind({ ...session, turns });
      expect(await assistant.getMessages(session)).toEqual(before.slice(0, messageCount));
    }
  });

  test('a summary of rewound turns is removed with them', async () => {
    const { model, session, assistant } = await createConversation({ compress: { after: 3, keep: 1 } });
    await assistant.rewind({ ...session, turns: 2 });
    await assistant.run('Again', session);
    expect(formatPrompt(model.calls.at(-1)!)).toEqual(['user: One', 'assistant: Seen user: One', 'user: Again']);
  });

  test('a paused turn prevents a rewind', async () => {
    const session = createSession();
    const assistant = agent('a', {
      model: scriptedModel([calls('pay')]),
      tools: [tool('pay', { needsApproval: true, run() {} })],
    });
    await assistant.run('Pay', session);
    await expect(assistant.rewind(session)).rejects.toMatchObject({ code: 'conflict' });
  });

  test("another user's session is forbidden", async () => {
    const { session, assistant } = await createConversation();
    await expect(assistant.getMessages({ ...session, userId: 'bob' })).rejects.toMatchObject({
      code: 'session_forbidden',
    });
    await expect(assistant.rewind({ ...session, userId: 'bob' })).rejects.toMatchObject({ code: 'session_forbidden' });
  });
});

test.each([
  ['output', 'Paid in full', 'tool: receipt'],
  ['input', 'receipt', 'tool: [Blocked by moderation]'],
])('a finished call stays in the history when moderation blocks the %s after it', async (stage, blocked, expected) => {
  const model = scriptedModel(
    (call) =>
      ({ 'user: Pay': calls('pay'), 'tool: receipt': says('Paid in full') })[formatPrompt(call).at(-1)!] ??
      says('Hello'),
  );
  const moderation = (input) => ({ flagged: input.stage === stage && input.text === blocked });
  const [assistant, session] = [
    agent('a', { model, moderation, tools: [tool('pay', { run: () => 'receipt' })] }),
    createSession(),
  ];
  await expect(assistant.run('Pay', session)).rejects.toMatchObject({ code: 'moderation_blocked' });
  await assistant.run('Hi', session);
  expect(formatPrompt(model.calls.at(-1)!)).toEqual(['user: Pay', 'assistant: pay({})', expected, 'user: Hi']);
});

test('an agent with memory: false keeps no history, in a store or in a session', async () => {
  const [model, conversation] = [scriptedModel(() => says('Noted')), createSession()];
  const classifier = agent('a', { model, memory: false });
  await Promise.all([classifier.run('One', conversation), classifier.run('Two', conversation)]);
  for (const options of [conversation, {}]) {
    await using session = classifier.session(options);
    await session.invoke('Three');
    await session.invoke('Four');
  }
  expect(model.calls.map(({ prompt }) => prompt.length)).toEqual(Array(6).fill(1));
  expect(await classifier.getMessages(conversation)).toEqual([]);
});

describe.each(['cancel', 'deleteRun'] as const)('after store.%s of a paused turn', (method) => {
  const askAndCall = node('ask_and_call', async (_: unknown, ctx) => (await ctx.call(await ctx.ask())).length);
  const tools = [tool('charge', { run: () => 'charged' }), tool('ship', { needsApproval: true, run: () => 'shipped' })];

  async function getHistoryAfter(reply, options = {}) {
    const [desk, session] = [agent('a', { model: scriptedModel([reply]), tools, ...options }), createSession()];
    await session.store[method]((await desk.run('Buy', session)).runId);
    return formatMessages(await desk.getMessages(session));
  }

  test.each([{}, { strategy: strategy('s', { start: askAndCall, output: askAndCall }) }])(
    'a finished call keeps its result, and a waiting one did not run (%#)',
    async (options) => {
      expect(await getHistoryAfter([calls('charge'), calls('ship')], options)).toEqual([
        'user: Buy',
        'assistant: charge({})',
        'assistant: ship({})',
        'tool: charged',
        expect.stringContaining('did not run'),
      ]);
    },
  );

  test('a turn in which no tool ran is dropped', async () => {
    expect(await getHistoryAfter(calls('ship'))).toEqual([]);
  });
});
