import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { says, scriptedModel } from '@spanloom/testing';
import { embed, streamText } from 'ai';
import { expect, test } from 'vitest';
import { ANSWER, createCallOptions, parseContent, SEARCH_CALL, startProvider, startTracing } from './support.ts';

const HANG = { text: 'It left ', interruption: 'hang' } as const;

const STOP_METHODS: [string, (options) => Promise<unknown>][] = [
  [
    'break',
    async (options) => {
      for await (const text of streamText(options).textStream) if (text === 'left ') break;
    },
  ],
  [
    'a cancelled response body',
    async (options) => {
      for await (const bytes of streamText(options).toUIMessageStreamResponse().body!)
        if (Buffer.from(bytes).includes('left')) break;
    },
  ],
  [
    'an abort with a reason of its own',
    async (options) => {
      const controller = new AbortController();
      for await (const text of streamText({ ...options, abortSignal: controller.signal }).textStream)
        if (text === 'left ') controller.abort(new Error('The user left'));
    },
  ],
];

test.each(STOP_METHODS)('%s in the second step ends the whole trace', async (_, readAndStop) => {
  const { getTree, read } = await startTracing();
  const { model, embeddingModel } = await startProvider(SEARCH_CALL, {}, HANG);
  await readAndStop(
    createCallOptions(model, ({ query }) => embed({ model: embeddingModel, value: query }).then(() => 1)),
  );
  await expect.poll(getTree).toBe(`invoke_agent streamText [cancelled]
  chat gpt-5
  execute_tool search
    embeddings text-embedding-3-small
  chat gpt-5 [cancelled]`);
  const { inputTokens, find, filter } = await read();
  expect(inputTokens).toBe(103);
  expect(find('invoke_agent').attributes).toMatchObject({
    'spanloom.usage.input_tokens': 100,
    'spanloom.usage.partial': true,
  });
  expect(parseContent(filter('chat')[1], 'output.messages')[0].parts).toEqual([{ type: 'text', content: 'It left ' }]);
});

test('break ends a call whose model has already finished', async () => {
  const { getTree } = await startTracing();
  const reader = streamText({ model: scriptedModel([says('One two three')]), prompt: 'Hi' }).textStream.getReader();
  await reader.read();
  await expect.poll(getTree).toBe('chat scripted');
  await reader.cancel();
  await expect.poll(getTree).toMatch(/^invoke_agent streamText.*\n {2}chat scripted$/);
});

test('break ends a call whose tool is still running', async () => {
  const { getTree } = await startTracing();
  const started = Promise.withResolvers<void>();
  const options = createCallOptions(
    (await startProvider(SEARCH_CALL)).model,
    () => new Promise(() => started.resolve()),
  );
  for await (const { type } of streamText(options).stream) {
    if (type !== 'tool-call') continue;
    await started.promise;
    break;
  }
  await expect
    .poll(getTree)
    .toBe('invoke_agent streamText [cancelled]\n  chat gpt-5\n  execute_tool search [cancelled]');
});

test('an abort ends a stream that is never read', async () => {
  const { getTree } = await startTracing();
  const { model, requests } = await startProvider(HANG);
  const controller = new AbortController();
  streamText({ ...createCallOptions(model), abortSignal: controller.signal });
  await expect.poll(() => requests.length).toBe(1);
  controller.abort();
  await expect.poll(getTree).toBe('invoke_agent streamText [cancelled]\n  chat gpt-5 [cancelled]');
});

test.each(['drop', 'close', 'error'] as const)(
  'a stream that the provider interrupts (%s) fails',
  async (interruption) => {
    const { read } = await startTracing();
    await streamText(
      createCallOptions((await startProvider({ text: 'It left ', interruption })).model),
    ).consumeStream();
    expect((await read()).spans.map(({ name, status }) => [name, status.code])).toEqual([
      ['invoke_agent streamText', 'error'],
      ['chat gpt-5', 'error'],
    ]);
  },
);

test('a stream that is retried after an error has a chat span for each attempt', async () => {
  const { read } = await startTracing();
  const { model } = await startProvider({ text: 'It ', interruption: 'error' }, ANSWER);
  await streamText({ ...createCallOptions(model), streamRetries: 1 }).consumeStream();
  const { spans, inputTokens } = await read();
  expect([spans.map(({ status }) => status.code), inputTokens]).toEqual([['unset', 'error', 'unset'], 100]);
});

test('a stream that is not read ends after idleTimeout, and its tokens count if it is read later', async () => {
  const { getTree, read } = await startTracing({ idleTimeout: 1 });
  const text = 'word '.repeat(200);
  const result = streamText({ model: scriptedModel([says(text)]), prompt: 'Hi' });
  await expect.poll(getTree).toBe('invoke_agent streamText [cancelled]\n  chat scripted [cancelled]');
  expect(await result.text).toBe(text);
  expect(await read()).toMatchObject({ traceCount: 1, inputTokens: 10 });
});

test('idleTimeout does not end a call that waits for its model, a tool or prepareStep', async () => {
  const { getTree } = await startTracing({ idleTimeout: 1 });
  const { promise: released, resolve: release } = Promise.withResolvers<undefined>();
  const waitForRelease = () => released;
  const slowModel = scriptedModel([() => released.then(() => says('Done.'))]);
  const prepareStep = ({ stepNumber }) => (stepNumber > 0 ? released : undefined);
  const texts = [
    streamText({ model: slowModel, prompt: 'Hi' }).text,
    streamText(createCallOptions((await startProvider(SEARCH_CALL, ANSWER)).model, waitForRelease)).text,
    streamText({ ...createCallOptions((await startProvider(SEARCH_CALL, ANSWER)).model), prepareStep }).text,
  ];
  const unread = streamText({
    model: scriptedModel([says('word '.repeat(200))]),
    prompt: 'Hi',
    telemetry: { functionId: 'unread' },
  });
  await expect.poll(getTree).toContain('invoke_agent unread [cancelled]');
  release(undefined);
  await Promise.all([...texts, unread.text]);
  await expect.poll(async () => (await getTree()).match(/^invoke_agent streamText$/gm)?.length).toBe(3);
});

test('abandoned streams end and release their memory, and do not keep the process alive', async () => {
  const program = new URL('abandoned-streams.mjs', import.meta.url).pathname;
  const { stdout } = await promisify(execFile)(process.execPath, ['--expose-gc', program]);
  const { collected, retained, heapGrowthBytes } = JSON.parse(stdout);
  expect(collected).toEqual({ started: 2400, open: 0 });
  expect(heapGrowthBytes).toBeLessThan(700_000);
  expect(retained.open).toBe(2 * 1000);
}, 120_000);
