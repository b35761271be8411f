import { createAmazonBedrock } from '@ai-sdk/amazon-bedrock';
import { anthropic } from '@ai-sdk/anthropic';
import { agent, tool, toolContent } from '@spanloom/agent';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { memoryStore } from '@spanloom/workflow';
import { convertToModelMessages } from 'ai';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { findOrder, formatPrompt } from './support/helpers.ts';
import { respondWithJson, startProviderServer } from './support/provider-server.ts';
import {
  ANTHROPIC,
  CHAT,
  COMPATIBLE,
  createAnthropicReply,
  GOOGLE,
  MODES,
  PROVIDER_MODES,
  RESPONSES,
  WEB_SEARCH_BLOCKS,
} from './support/wire-providers.ts';

const DONE = { texts: ['Done'] };
const JPEG = new Uint8Array([0xff, 0xd8, 0xff, 0xe0, 1, 2, 3, 4, 5]);
const JPEG_BASE64 = JPEG.toBase64();
const createSession = () => ({ store: memoryStore(), sessionId: 's' });
const createReturningTool = (result: unknown) => tool('get', { run: () => result });
const CALL = { calls: [{ name: 'get' }] };
const photo = createReturningTool(
  toolContent([
    { type: 'text', text: ' ' },
    { type: 'image', image: JPEG, mediaType: 'image/jpeg' },
  ]),
);

/** Returns the values of `key` at any depth. */
function findValues(value: unknown, key: string): unknown[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, field]) => [
    ...(name === key ? [field] : []),
    ...findValues(field, key),
  ]);
}

describe.each(PROVIDER_MODES)('$name, $mode', ({ start, invoke }) => {
  test("a model's invalid tool name is not sent back", async () => {
    const { model, getBody, getText } = await start(
      { calls: [{ name: 'weather.get' }, { name: 'x'.repeat(80) }] },
      DONE,
    );
    await invoke(agent('a', { model, tools: [findOrder] }), 'Go');
    for (const name of findValues(getBody(1), 'name')) expect(name).toMatch(/^[\w-]{1,64}$/);
    expect(getText(1)).toContain('There is no tool named');
  });

  test("a fallback gets valid and distinct call ids in place of another model's", async () => {
    const ids = ['functions.x:0', 'functions:x.0'];
    const primary = await COMPATIBLE.start({ calls: ids.map((id) => ({ name: 'get', id })) }, 'Down');
    const { model, getText } = await start(DONE);
    primary.model.modelId = 'kimi';
    await invoke(agent('a', { model: primary.model, fallback: [model], tools: [createReturningTool('ok')] }), 'Go');
    expect(findValues(primary.getBody(1), 'tool_call_id')).toEqual(ids);
    const sentIds = getText(0).match(/functions[^"]*/g)!;
    expect(sentIds).toEqual(Array(4).fill(expect.stringMatching(/^[\w-]{1,40}$/)));
    expect(new Set(sentIds).size).toBe(2);
  });

  test('half an emoji is sent nowhere', async () => {
    const half = '😀'.slice(0, 1);
    const { model, getText } = await start({ calls: [{ name: 'get', input: { [half]: half } }] }, DONE);
    await invoke(
      agent('a', { model, instructions: half, tools: [createReturningTool({ list: [`a${half}`] })] }),
      `Go${half}`,
    );
    expect(getText(1)).not.toContain('ud83d');
    expect(getText(1)).toContain('a\ufffd');
  });

  test('a long tool result is truncated for the model, and is whole in the history', async () => {
    const { model, getText } = await start(CALL, DONE);
    const [reader, session] = [
      agent('a', { model, tools: [createReturningTool('x'.repeat(2_000_000))] }),
      createSession(),
    ];
    await invoke(reader, 'One', session);
    await invoke(reader, 'Two', session);
    for (const index of [1, 2]) {
      expect(getText(index).length).toBeGreaterThan(199_000);
      expect(getText(index).length).toBeLessThan(202_000);
      expect(getText(index)).toContain('[truncated: the whole text has 2000000 characters]');
    }
    expect(JSON.stringify(await reader.getMessages(session)).length).toBeGreaterThan(2_000_000);
  });

  test("a tool's image that the provider rejects becomes a placeholder, in this turn and the next", async () => {
    const { model, requests, getText } = await start(CALL, (body) =>
      JSON.stringify(body).includes(JPEG_BASE64) ? 'Could not process image' : DONE,
    );
    const [viewer, session] = [agent('a', { model, tools: [photo] }), createSession()];
    expect((await invoke(viewer, 'One', session)).output).toBe('Done');
    expect((await invoke(viewer, 'Two', session)).output).toBe('Done');
    expect(requests).toHaveLength(4);
    expect(getText(3)).toContain('The file (image/jpeg) is omitted');
  });

  test('a file has the media type of its bytes, and a data URL is sent as data', async () => {
    const url = `data:image/png;base64,${JPEG_BASE64}`;
    const fromBrowser = await convertToModelMessages([
      { role: 'user', parts: [{ type: 'file', mediaType: 'image/png', url }] },
    ]);
    const { model, getText } = await start(DONE);
    await invoke(agent('a', { model }), [
      { role: 'user', content: [{ type: 'image', image: JPEG, mediaType: 'image/png' }] },
    ]);
    await invoke(agent('a', { model }), fromBrowser);
    expect(getText(0)).toContain('image/jpeg');
    expect(getText(0)).not.toContain('image/png');
    expect(getText(1)).toBe(getText(0));
  });

  test("each input's system message replaces that of the earlier turns", async () => {
    const { model, getText } = await start(DONE);
    const [assistant, session] = [agent('a', { model, instructions: 'Be brief.' }), createSession()];
    for (const day of ['Monday', 'Tuesday', 'Tuesday']) {
      await invoke(
        assistant,
        [
          { role: 'system', content: `It is ${day}.` },
          { role: 'user', content: 'Hi' },
        ],
        session,
      );
    }
    await invoke(assistant, 'Hi', session);
    for (const index of [2, 3])
      expect(getText(index).match(/Be brief|It is \w+/g)).toEqual(['Be brief', 'It is Tuesday']);
  });

  test('of two handoffs in one reply, the second gets an error result', async () => {
    const targets = [scriptedModel([says('Billing here')]), scriptedModel([])];
    const handoffs = [agent('billing', { model: targets[0]! }), agent('sales', { model: targets[1]! })];
    const { model } = await start({ calls: [{ name: 'transfer_to_billing' }, { name: 'transfer_to_sales' }] });
    expect((await invoke(agent('front', { model, handoffs }), 'Go')).output).toBe('Billing here');
    expect(findValues(targets[0]!.calls[0]!.prompt, 'output')).toEqual([
      { type: 'text', value: 'Handing over to billing.' },
      { type: 'error-text', value: expect.stringContaining('did not happen') },
    ]);
  });

  test("a union as a tool's input is declared as one object, and still validated as a union", async () => {
    const input = z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('id'), id: z.string() }),
      z.object({ kind: z.literal('email'), email: z.string() }),
    ]);
    const { model, getBody, getText } = await start(
      { calls: [{ name: 'find', input: { kind: 'id', email: 'a' } }] },
      DONE,
    );
    await invoke(agent('a', { model, tools: [tool('find', { input, run: () => 'found' })] }), 'Go');
    const [schema] = ['input_schema', 'parameters', 'parametersJsonSchema'].flatMap((key) =>
      findValues(getBody(0).tools, key),
    ) as any[];
    expect(schema).toMatchObject({ type: 'object', required: ['kind'], properties: { id: {}, email: {} } });
    expect(schema.oneOf ?? schema.anyOf).toBeUndefined();
    expect(getText(1)).toContain('The arguments of find are invalid');
  });

  test.each([
    [z.object({ stars: z.number(), remark: z.string().optional() }), { stars: 4 }],
    [z.array(z.object({ remark: z.string() })), [{ remark: 'Good' }]],
  ])('the first request carries an output schema that strict mode would reject (%#)', async (output, value) => {
    const { model, getBody, getText } = await start({ texts: [JSON.stringify(value)] });
    expect((await invoke(agent('a', { model, output }), 'Go')).output).toEqual(value);
    expect(getText(0)).toContain('remark');
    expect(findValues(getBody(0), 'strict')).not.toContain(true);
  });
});

describe.each(MODES)('$mode', ({ invoke }) => {
  test('a call with an empty name is sent back with a valid one', async () => {
    const { model, getBody } = await ANTHROPIC.start({ calls: [{ name: '' }] }, DONE);
    await invoke(agent('a', { model, tools: [findOrder] }), 'Go');
    expect(findValues(getBody(1).messages, 'name')).toEqual(['unnamed']);
  });

  test('blank text beside a tool call or an image is left out', async () => {
    const { model, getBody } = await ANTHROPIC.start({ texts: ['\n\n'], ...CALL }, DONE);
    await invoke(agent('a', { model, tools: [photo] }), 'Go');
    expect(findValues(getBody(1).messages, 'text')).toEqual(['Go']);
  });

  test('reasoning that nothing follows is left out', async () => {
    const { model, getText } = await RESPONSES.start({ reasoning: 'Nothing to say.' }, DONE);
    const [assistant, session] = [agent('a', { model }), createSession()];
    await invoke(assistant, 'One', session);
    await invoke(assistant, 'Two', session);
    expect(getText(1)).not.toContain('rs_1');
  });

  test('an empty text with provider data is kept for its own provider only', async () => {
    const signed = {
      parts: [{ type: 'text', text: '', providerMetadata: { google: { thoughtSignature: 'abc' } } }],
    } as const;
    const model = scriptedModel([[signed, calls('get')], new Error('Down')]);
    const fallback = await ANTHROPIC.start(DONE);
    await invoke(agent('a', { model, fallback: [fallback.model], tools: [createReturningTool('ok')] }), 'Go');
    expect(model.calls[1]!.prompt[1]).toEqual({
      role: 'assistant',
      content: [
        { type: 'text', text: '', providerOptions: { google: { thoughtSignature: 'abc' } } },
        expect.objectContaining({ type: 'tool-call' }),
      ],
    });
    expect(findValues(fallback.getBody(0).messages, 'text')).toEqual(['Go']);
  });

  test.each([ANTHROPIC, RESPONSES, CHAT, GOOGLE])(
    '$name: a URL that the model cannot fetch is rejected without a request',
    async ({ start }) => {
      const { model, requests } = await start(DONE);
      const content = [{ type: 'file', data: 'ftp://127.0.0.1/a.pdf?key=secret', mediaType: 'application/pdf' }];
      const error = await invoke(agent('a', { model }), [{ role: 'user', content }]).catch((thrown) => thrown);
      expect(error).toMatchObject({ code: 'unsupported_url', message: expect.stringContaining('Pass its bytes') });
      expect(error.message).not.toContain('secret');
      expect(requests).toEqual([]);
    },
  );

  test.each([ANTHROPIC, COMPATIBLE])(
    '$name: a URL is passed on if the model supports it or declares no patterns',
    async ({ start }) => {
      const { model, getText } = await start(DONE);
      await invoke(agent('a', { model }), [
        { role: 'user', content: [{ type: 'image', image: 'http://127.0.0.1:1/a.png' }] },
      ]);
      expect(getText(0)).toContain('"http://127.0.0.1:1/a.png"');
    },
  );

  test("a tool's URL that the model cannot fetch becomes text", async () => {
    const { model, getText } = await ANTHROPIC.start(CALL, DONE);
    const tools = [
      createReturningTool(toolContent([{ type: 'file', data: 's3://bucket/a.csv', mediaType: 'text/csv' }])),
    ];
    await invoke(agent('a', { model, tools }), 'Go');
    expect(getText(1)).toContain('is at s3://bucket/a.csv');
  });

  test.each([CHAT, COMPATIBLE])("$name: a tool's image is sent as an image part", async ({ start }) => {
    const image = new Uint8Array(90_000);
    image.set(JPEG);
    const { model, getBody } = await start(CALL, DONE);
    await invoke(agent('a', { model, tools: [createReturningTool(toolContent([{ type: 'image', image }]))] }), 'Go');
    const [result, attachment] = getBody(1).messages.slice(-2);
    expect(result).toMatchObject({
      role: 'tool',
      content: '[The file (image/jpeg) is attachment 1 of the next message]',
    });
    expect(attachment.content[1].image_url.url).toBe(`data:image/jpeg;base64,${image.toBase64()}`);
  });

  test.each([RESPONSES, CHAT])('$name: strict mode stays on for a schema that it accepts', async ({ start }) => {
    const { model, getBody } = await start({ texts: ['{"tags":[]}'] });
    await invoke(
      agent('a', { model, output: z.object({ tags: z.array(z.object({ name: z.string().nullable() })) }) }),
      'Go',
    );
    expect(findValues(getBody(0), 'strict')).toEqual([true]);
  });

  test("another provider gets a provider's own tool calls as text", async () => {
    const searching = await ANTHROPIC.start(
      createAnthropicReply([...WEB_SEARCH_BLOCKS, { type: 'text', text: 'At noon.' }], 'end_turn'),
      'Down',
    );
    const { model, getBody } = await CHAT.start(DONE);
    const tools = { web_search: anthropic.tools.webSearch_20250305() };
    const [assistant, session] = [agent('a', { model: searching.model, fallback: [model], tools }), createSession()];
    await invoke(assistant, 'One', session);
    await invoke(assistant, 'Two', session);
    expect(searching.getBody(1).messages[1].content).toMatchObject([...WEB_SEARCH_BLOCKS, {}]);
    expect(getBody(0).messages[1]).toEqual({
      role: 'assistant',
      content: expect.stringContaining('example.com/tides'),
    });
  });

  test('a system message after the first user message is moved to the front for Google', async () => {
    const { model, getBody } = await GOOGLE.start(DONE);
    await invoke(agent('a', { model }), [
      { role: 'user', content: 'Hi' },
      { role: 'system', content: 'Be brief.' },
    ]);
    expect(getBody(0).systemInstruction.parts).toEqual([{ text: 'Be brief.' }]);
  });

  test('on Bedrock, a handoff target without tools gets the tool results as text', async () => {
    const server = await startProviderServer(respondWithJson({ message: 'Seen' }, 403));
    const target = agent('writer', {
      model: createAmazonBedrock({ ...server, region: 'us-east-1' })('amazon.nova-pro-v1:0'),
    });
    const model = scriptedModel([calls('find_order', { id: 'A7' }), calls('transfer_to_writer')]);
    await expect(invoke(agent('front', { model, tools: [findOrder], handoffs: [target] }), 'Go')).rejects.toThrow(
      'Seen',
    );
    expect(findValues(server.requests[0]!.body, 'text')).toContain(
      '(find_order returned: {"id":"A7","status":"shipped"})',
    );
  });
});

test("a tool's file is a placeholder in the next turn, even if the retry failed too", async () => {
  const rejection = () => Object.assign(new Error('Bad request'), { statusCode: 400 });
  const model = scriptedModel([calls('get'), rejection(), rejection(), says('Done')]);
  const [viewer, session] = [agent('a', { model, tools: [photo] }), createSession()];
  await expect(viewer.run('One', session)).rejects.toThrow('Bad request');
  await viewer.run('Two', session);
  expect(JSON.stringify(model.calls[3]!.prompt)).toContain('is omitted');
});

test('a file of an earlier turn whose URL has expired does not break the session', async () => {
  const expired = Object.assign(new Error('Unable to download the file'), { statusCode: 400 });
  const model = scriptedModel([says('A cat'), expired, says('Done'), says('Done')]);
  const [viewer, session] = [agent('a', { model }), createSession()];
  await viewer.run([{ role: 'user', content: [{ type: 'image', image: 'https://example.com/cat.png' }] }], session);
  await viewer.run('Two', session);
  await viewer.run('Three', session);
  expect(model.calls.map(({ prompt }) => findValues(prompt, 'url').length)).toEqual([1, 1, 0, 0]);
});

test('each call of an input has exactly one result, and a result without a call becomes text', async () => {
  const createCall = (toolCallId: string) => ({ type: 'tool-call', toolCallId, toolName: 'get', input: {} }) as const;
  const createResult = (toolCallId: string) =>
    ({ type: 'tool-result', toolCallId, toolName: 'get', output: { type: 'text', value: toolCallId } }) as const;
  const model = scriptedModel([says('Done')], { provider: 'mistral.chat' });
  await agent('a', { model }).run([
    { role: 'user', content: '' },
    { role: 'assistant', content: [createCall('a'), createCall('b')] },
    { role: 'tool', content: [createResult('a'), createResult('z')] },
    { role: 'user', content: 'Go' },
  ]);
  expect(formatPrompt(model.calls[0]!)).toEqual([
    'user: (empty)',
    'assistant: get({})',
    'assistant: get({})',
    'tool: a',
    expect.stringContaining('interrupted'),
    'assistant: (continues)',
    'user: (get returned: z)',
    'user: Go',
  ]);
});

test.each([
  [{ rows: 'x'.repeat(500) }, /^tool: \{"rows":"x+\n\[truncated/],
  [`x${'😀'.repeat(500)}`, /^tool: x(😀)+\n\[truncated/u],
  [
    toolContent(['a', 'b', 'c'].map((letter) => ({ type: 'text', text: letter.repeat(150) }))),
    /a{150}.*b+\\n\[truncated[^\]]*\]"\}\]$/,
  ],
])('maxToolResultLength limits each kind of result (%#)', async (result, expected) => {
  const model = scriptedModel([calls('get'), says('Done')]);
  await agent('a', { model, tools: [createReturningTool(result)], maxToolResultLength: 200 }).run('Go');
  expect(formatPrompt(model.calls[1]!).at(-1)).toMatch(expected);
});

test.each([true, false])(
  'an input that answers an approval of the AI SDK is rejected (approved: %s)',
  async (approved) => {
    const model = scriptedModel([]);
    const result = agent('a', { model, tools: [findOrder] }).run([
      {
        role: 'assistant',
        content: [
          { type: 'tool-call', toolCallId: 'a', toolName: 'find_order', input: { id: 'A7' } },
          { type: 'tool-approval-request', approvalId: 'x', toolCallId: 'a' },
        ],
      },
      { role: 'tool', content: [{ type: 'tool-approval-response', approvalId: 'x', approved }] },
    ]);
    await expect(result).rejects.toMatchObject({ code: 'invalid_input', message: expect.stringContaining('resume(') });
    expect(model.calls).toEqual([]);
  },
);
