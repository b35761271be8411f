// Gives the same replies to an agent and to the AI SDK's own loop, and compares the tools that run and the requests.
import { anthropic } from '@ai-sdk/anthropic';
import { agent } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { generateText, stepCountIs, streamText, tool } from 'ai';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { formatPrompt } from './support/helpers.ts';
import { ANTHROPIC, createAnthropicReply, MODES, PROVIDER_MODES, WEB_SEARCH_BLOCKS } from './support/wire-providers.ts';

beforeAll(() => void vi.stubGlobal('AI_SDK_LOG_WARNINGS', false));

const INSTRUCTIONS = {
  role: 'system',
  content: 'Be brief.',
  providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } },
} as const;
const PNG = new Uint8Array([0x89, 0x50, 0x4e, 0x47, 1, 2]).toBase64();

function createTools(extraTools: object) {
  const executed: unknown[] = [];
  const weather = tool({
    description: 'Gets the weather',
    inputSchema: z.object({ city: z.string().optional() }),
    inputExamples: [{ input: { city: 'Oslo' } }],
    execute(input) {
      executed.push(input);
      if (input.city === 'Atlantis') throw new Error('No such city');
      return input.city === 'Rome' ? 'Sunny' : { degrees: 4 };
    },
  });
  return { executed, tools: { weather, ...extraTools } };
}

/** Returns what the tools received and what the conversation ended with, for the agent and for the AI SDK. */
async function runBoth({ mode, invoke }: (typeof MODES)[number], [ourModel, theirModel]: any[], extraTools = {}) {
  const [ours, theirs] = [createTools(extraTools), createTools(extraTools)];
  const ourEnd = await invoke(
    agent('a', { model: ourModel, instructions: INSTRUCTIONS, tools: ours.tools }),
    'Go',
  ).then(
    ({ output, finishReason }) => ({ text: output, finishReason }),
    ({ code }) => ({ code }),
  );
  const options = {
    model: theirModel,
    instructions: INSTRUCTIONS,
    tools: theirs.tools,
    prompt: 'Go',
    stopWhen: stepCountIs(5),
    onError() {},
  };
  const result = mode === 'run' ? await generateText(options) : streamText(options);
  const theirEnd = { text: await result.text, finishReason: await result.finishReason };
  expect(ours.executed).toEqual(theirs.executed);
  return { ourEnd, theirEnd, executed: ours.executed };
}

/** Omits what is `undefined`, and the default tool choice, which the AI SDK states and we leave to the provider. */
function normalizeRequest(request: unknown) {
  const isDefault = (key: string, value: unknown) =>
    /^(tool_?choice|toolConfig)$/i.test(key) && /auto/i.test(JSON.stringify(value ?? ''));
  return JSON.parse(JSON.stringify(request, (key, value) => (isDefault(key, value) ? undefined : value)));
}

const getRequests = ({ calls: requests }) =>
  requests.map(({ prompt, tools, toolChoice }) => normalizeRequest({ prompt, tools, toolChoice }));

const providerMetadata = { scripted: { signature: 'opaque' } };
const CALL = { type: 'tool-call', toolName: 'weather', input: '{"city":"Oslo"}' };
const SEARCH = {
  type: 'tool-call',
  toolCallId: 'srv_1',
  toolName: 'search',
  input: '{"query":"rain"}',
  providerExecuted: true,
};
const SEARCH_RESULT = {
  type: 'tool-result',
  toolCallId: 'srv_1',
  toolName: 'search',
  result: [{ url: 'https://example.com' }],
};
const search = anthropic.tools.webSearch_20250305();

const PARTS = {
  'no other part': [],
  text: [{ type: 'text', text: 'One moment.' }],
  'text with provider data': [{ type: 'text', text: 'One moment.', providerMetadata }],
  'empty text': [{ type: 'text', text: '' }],
  'empty text with provider data': [{ type: 'text', text: '', providerMetadata }],
  reasoning: [{ type: 'reasoning', text: 'Rain is likely.', providerMetadata }],
  'empty reasoning': [{ type: 'reasoning', text: '', providerMetadata }],
  'a reasoning file': [{ type: 'reasoning-file', mediaType: 'image/png', data: { type: 'data', data: PNG } }],
  'a file': [{ type: 'file', mediaType: 'image/png', data: { type: 'data', data: PNG }, providerMetadata }],
  'a custom part': [{ type: 'custom', kind: 'scripted.note', providerMetadata }],
  'a URL source': [{ type: 'source', sourceType: 'url', id: 's', url: 'https://example.com' }],
  'a document source': [
    { type: 'source', sourceType: 'document', id: 's', mediaType: 'application/pdf', title: 'Report' },
  ],
  'a call with a text result': [{ ...CALL, input: '{"city":"Rome"}' }],
  'a call with no arguments': [{ ...CALL, input: '' }],
  'a call with provider data': [{ ...CALL, providerMetadata }],
  "a provider's call and result": [SEARCH, SEARCH_RESULT],
  "a provider's call and text result": [SEARCH, { ...SEARCH_RESULT, result: 'Nothing' }],
  "a provider's call and error": [SEARCH, { ...SEARCH_RESULT, result: { errorCode: 'unavailable' }, isError: true }],
  "a provider's dynamic call": [SEARCH, SEARCH_RESULT].map((part) => ({
    ...part,
    toolName: 'mcp.lookup',
    dynamic: true,
  })),
};

const ERROR_CODES = {
  length: 'reply_truncated',
  'content-filter': 'reply_filtered',
  error: 'provider_error',
  interrupted: 'incomplete_stream',
  other: 'provider_error',
};

describe.each(MODES)('$mode', (mode) => {
  async function runScript(...script: any[]) {
    const models = [scriptedModel(script), scriptedModel(script)];
    return { ...(await runBoth(mode, models, { search })), ourModel: models[0]!, theirModel: models[1]! };
  }

  describe.each(Object.entries(PARTS))('with %s', (_, parts) => {
    test.each(['stop', 'tool-calls'])(
      'a call runs after the finish reason %s, and the next request is the same',
      async (finishReason) => {
        const { ourEnd, theirEnd, ourModel, theirModel, executed } = await runScript(
          { parts: [...parts, CALL], finishReason },
          says('Done'),
        );
        expect(executed).toContainEqual({ city: 'Oslo' });
        expect(getRequests(ourModel)).toEqual(getRequests(theirModel));
        expect(ourEnd).toEqual(theirEnd);
      },
    );

    test.each(Object.entries(ERROR_CODES))('no call runs after the finish reason %s', async (finishReason, code) => {
      const { ourEnd, ourModel, theirModel, executed } = await runScript({ parts: [...parts, CALL], finishReason });
      expect(executed).toEqual([]);
      expect(getRequests(ourModel)).toEqual(getRequests(theirModel));
      expect(ourEnd).toEqual({ code });
    });
  });

  test.each(['stop', 'other', 'tool-calls'])(
    'a text ends both loops after the finish reason %s',
    async (finishReason) => {
      const { ourEnd, theirEnd } = await runScript({ ...says('Done'), finishReason });
      expect(ourEnd).toEqual(theirEnd);
    },
  );

  test("both ask again for a provider's deferred result", async () => {
    const { ourEnd, theirEnd, ourModel, theirModel } = await runScript({ parts: [SEARCH] }, [
      { parts: [SEARCH_RESULT] },
      says('Done'),
    ]);
    expect(getRequests(ourModel)).toEqual(getRequests(theirModel));
    expect([ourEnd, theirEnd]).toEqual(Array(2).fill({ text: 'Done', finishReason: 'stop' }));
  });

  test.each([
    ['a thrown error', calls('weather', { city: 'Atlantis' }), 'The tool failed with Error.'],
    ['invalid arguments', calls('weather', { city: 1 }), 'The arguments of weather are invalid'],
    ['malformed arguments', calls('weather', '{"city":'), 'The arguments of weather are invalid'],
    ['an unknown tool', calls('forecast'), 'There is no tool named'],
  ])('after %s, the requests differ only in the text of the error', async (_, reply, expected) => {
    const { ourModel, theirModel } = await runScript(reply, says('Done'));
    const omitErrorText = (model) =>
      JSON.parse(JSON.stringify(getRequests(model), (_key, value) => (value?.type === 'error-text' ? 'error' : value)));
    expect(omitErrorText(ourModel)).toEqual(omitErrorText(theirModel));
    expect(formatPrompt(ourModel.calls[1]!).at(-1)).toContain(expected);
  });

  test('Anthropic gets the same requests after a web search', async () => {
    const reply = createAnthropicReply(
      [...WEB_SEARCH_BLOCKS, { type: 'tool_use', id: 'toolu_1', name: 'weather', input: {} }],
      'tool_use',
    );
    const servers = [
      await ANTHROPIC.start(reply, { texts: ['Done'] }),
      await ANTHROPIC.start(reply, { texts: ['Done'] }),
    ];
    await runBoth(
      mode,
      servers.map(({ model }) => model),
      { search },
    );
    expect(normalizeRequest(servers[0]!.getBody(1))).toEqual(normalizeRequest(servers[1]!.getBody(1)));
  });
});

test.each(PROVIDER_MODES)('$name, $mode: the bodies of the requests are the same', async (provider) => {
  const turns = [
    {
      reasoning: 'Two cities.',
      texts: ['One moment.'],
      calls: ['Oslo', 'Rome'].map((city) => ({ name: 'weather', input: { city } })),
    },
    { texts: ['Done'] },
  ];
  const servers = [await provider.start(...turns), await provider.start(...turns)];
  const { ourEnd, theirEnd, executed } = await runBoth(
    provider,
    servers.map(({ model }) => model),
  );
  const [ours, theirs] = servers.map(({ requests }) => requests.map(({ body }) => normalizeRequest(body)));
  expect(executed).toHaveLength(2);
  expect(ours).toEqual(theirs);
  expect(ourEnd).toEqual(theirEnd);
});
