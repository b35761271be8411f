import { anthropic } from '@ai-sdk/anthropic';
import { agent, tool } from '@spanloom/agent';
import { calls, recordingSink, says, scriptedModel } from '@spanloom/testing';
import { memoryStore } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { formatPrompt } from './support/helpers.ts';
import {
  ANTHROPIC,
  createAnthropicReply,
  GOOGLE,
  MODES,
  PROVIDER_MODES,
  RESPONSES,
  WEB_SEARCH_BLOCKS,
} from './support/wire-providers.ts';

const DONE = { texts: ['Done'] };
const createSession = () => ({ store: memoryStore(), sessionId: 's' });
const createRejection = (message: string) => Object.assign(new Error(message), { statusCode: 400 });
const rejectIfContains = (text: string, message: string) => (body: object) =>
  JSON.stringify(body).includes(text) ? message : DONE;

describe.each(PROVIDER_MODES)('$name, $mode', ({ start, invoke }) => {
  test.each([
    ['result', 'kept', 'REJECTED', /"kept".*The tool ran, but its result is omitted/],
    ['input', 'REJECTED', 'Sent', /Called send\. The arguments and the results are omitted/],
  ])("a tool's %s that the provider rejects fails only its own turn", async (_, text, result, expected) => {
    const run = vi.fn(() => result);
    const { model, requests, getText } = await start(
      { calls: [{ name: 'send', input: { text } }] },
      rejectIfContains('REJECTED', 'The prompt was filtered'),
    );
    const sender = agent('a', { model, tools: [tool('send', { input: z.object({ text: z.string() }), run })] });
    const session = createSession();
    await expect(invoke(sender, 'One', session)).rejects.toThrow('The prompt was filtered');
    expect(requests).toHaveLength(2);
    expect((await invoke(sender, 'Two', session)).output).toBe('Done');

    const requestCount = requests.length;
    expect((await invoke(sender, 'Three', session)).output).toBe('Done');
    expect(requests).toHaveLength(requestCount + 1);
    expect(getText(-1).replaceAll('\\', '')).toMatch(expected);
    expect(run).toHaveBeenCalledOnce();
    expect(JSON.stringify(await sender.getMessages(session))).toContain('REJECTED');
  });
});

describe.each(MODES)('$mode', ({ invoke }) => {
  test.each([
    [RESPONSES, 'rs_1', "Item with id 'rs_1' not found."],
    [ANTHROPIC, '"signature"', 'messages.1.content.0: Invalid `signature` in `thinking` block'],
    [GOOGLE, '"signature"', 'Corrupted thought signature.'],
  ])('provider data that has expired is left out of later turns (%#)', async ({ start }, data, message) => {
    const { model, requests, getText } = await start(
      { reasoning: 'A call is due.', calls: [{ name: 'get' }] },
      { texts: ['It is 4.'] },
      rejectIfContains(data, message),
    );
    const assistant = agent('a', { model, tools: [tool('get', { run: () => 'four' })] });
    const [session, telemetry] = [createSession(), recordingSink()];
    await invoke(assistant, 'One', session);
    for (const input of ['Two', 'Three'])
      expect((await invoke(assistant, input, { ...session, telemetry })).output).toBe('Done');
    expect(requests).toHaveLength(5);
    expect(getText(-1)).toMatch(/One.*four.*It is 4\..*Two.*Three/);
    expect(
      telemetry.spans.flatMap(({ events }) => events).filter(({ name }) => name === 'context.compacted'),
    ).toMatchObject([{ attributes: { 'spanloom.compaction.method': 'omit_provider_data' } }]);
  });

  test.each([
    ['tool input', 'x'.repeat(9000), 'opaque'],
    ['provider result', 'Short', 'x'.repeat(9000)],
  ])('a %s that exceeds the context by itself is left out, and the earlier turns stay', async (_, text, page) => {
    const blocks = JSON.parse(JSON.stringify(WEB_SEARCH_BLOCKS).replace('opaque', page));
    const { model, getText } = await ANTHROPIC.start(
      { texts: ['Hello'] },
      createAnthropicReply([...blocks, { type: 'tool_use', id: 'id_0', name: 'save', input: { text } }], 'tool_use'),
      (body) => (JSON.stringify(body).length > 5000 ? ANTHROPIC.overflowMessage : DONE),
    );
    const save = tool('save', { input: z.object({ text: z.string() }), run: () => 'Saved' });
    const assistant = agent('a', { model, tools: { save, web_search: anthropic.tools.webSearch_20250305() } });
    const session = createSession();
    await invoke(assistant, 'Hi', session);
    expect((await invoke(assistant, 'Save the tides', session)).output).toBe('Done');
    expect(getText(-1)).toMatch(/Hello.*Save the tides.*is omitted.*Saved/);
    expect(getText(-1).includes('server_tool_use')).toBe(page === 'opaque');
  });

  test("a provider's own tool calls become text when it rejects their data", async () => {
    const { model, getBody } = await ANTHROPIC.start(
      createAnthropicReply([...WEB_SEARCH_BLOCKS, { type: 'text', text: 'At noon.' }], 'end_turn'),
      rejectIfContains('"encrypted_content"', 'Invalid `encrypted_content` in `search_result` block'),
    );
    const [assistant, session] = [
      agent('a', { model, tools: { web_search: anthropic.tools.webSearch_20250305() } }),
      createSession(),
    ];
    await invoke(assistant, 'Tides?', session);
    expect((await invoke(assistant, 'Thanks', session)).output).toBe('Done');
    expect(getBody(-1).messages[1].content.map(({ type }) => type)).toEqual(['text', 'text', 'text']);
  });
});

test('a rejection that no omission avoids leaves the history as it was', async () => {
  let hasCredit = false;
  const model = scriptedModel(() =>
    model.calls.length === 1 ? calls('get') : hasCredit ? says('Done') : createRejection('No credit'),
  );
  const [assistant, session] = [agent('a', { model, tools: [tool('get', { run: () => 'four' })] }), createSession()];
  for (const input of ['One', 'Two']) await expect(assistant.run(input, session)).rejects.toThrow('No credit');
  hasCredit = true;
  await assistant.run('Three', session);
  expect(formatPrompt(model.calls.at(-1)!)).toEqual(['user: One', 'assistant: get({})', 'tool: four', 'user: Three']);
});

test('a fallback gets the files of earlier turns before any is omitted', async () => {
  const model = scriptedModel([says('A cat'), createRejection('No credit')]);
  const fallback = scriptedModel([says('Black')]);
  const [viewer, session] = [agent('a', { model, fallback: [fallback] }), createSession()];
  await viewer.run([{ role: 'user', content: [{ type: 'image', image: 'https://example.com/cat.png' }] }], session);
  expect((await viewer.run('Which colour?', session)).output).toBe('Black');
  expect(fallback.calls[0]!.prompt[0]!.content).toMatchObject([{ type: 'file' }]);
  expect(model.calls).toHaveLength(2);
});
