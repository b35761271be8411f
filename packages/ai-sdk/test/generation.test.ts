import { traceModel } from '@spanloom/agent';
import { createTelemetryIntegration, withTraceIds } from '@spanloom/ai-sdk';
import { setDefaultSink } from '@spanloom/sink/util';
import { recordingSink, says, scriptedModel } from '@spanloom/testing';
import { executor, workflow } from '@spanloom/workflow';
import { embed, generateObject, generateText, Output, registerTelemetry, streamObject, streamText } from 'ai';
import { ToolLoopAgent, wrapLanguageModel } from 'ai';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { ANSWER, createCallOptions, parseContent, SEARCH_CALL, startProvider, startTracing } from './support.ts';

const TEXT_FUNCTIONS: [string, (options) => Promise<string>][] = [
  ['generateText', async (options) => (await generateText(options)).text],
  ['streamText', async (options) => streamText(options).text],
];
const schema = z.object({ city: z.string() });
const OBJECT_FUNCTIONS: [string, (options) => Promise<unknown>][] = [
  ['generateObject', async (options) => (await generateObject({ schema, ...options })).object],
  [
    'streamObject',
    async (options) => {
      const result = streamObject({ schema, ...options });
      await Array.fromAsync(result.textStream);
      return result.object;
    },
  ],
];
const prices = ({ inputTokens, outputTokens }) => inputTokens + outputTokens;

describe.each(TEXT_FUNCTIONS)('%s', (name, generate) => {
  async function createSearchOptions() {
    const { model, embeddingModel } = await startProvider(SEARCH_CALL, {}, ANSWER);
    const search = async ({ query }) => (await embed({ model: embeddingModel, value: query })).embedding.length;
    return createCallOptions(model, search);
  }

  test('two steps, a tool and an embed are one trace, with the tokens counted once', async () => {
    const { read, collector } = await startTracing({ prices });
    expect(await generate(await createSearchOptions())).toBe(ANSWER.text);
    const { tree, traceCount, inputTokens, find, filter } = await read();
    expect(tree).toBe(
      `invoke_agent ${name}\n  chat gpt-5\n  execute_tool search\n    embeddings text-embedding-3-small\n  chat gpt-5`,
    );
    expect([traceCount, inputTokens]).toEqual([1, 203]);
    expect(find('invoke_agent').attributes).toMatchObject({
      'spanloom.outcome': 'completed',
      'spanloom.usage.input_tokens': 200,
      'spanloom.usage.output_tokens': 14,
      'spanloom.usage.cost': 214,
      'gen_ai.response.finish_reasons': ['stop'],
    });
    expect(parseContent(find('invoke_agent'), 'output.messages')).toEqual([
      { role: 'assistant', parts: [{ type: 'text', content: ANSWER.text }], finish_reason: 'stop' },
    ]);
    const [first, second] = filter('chat');
    expect(first.kind).toBe('client');
    expect(first.attributes).toMatchObject({
      'gen_ai.provider.name': 'openai',
      'gen_ai.response.model': 'gpt-5-2025-08-07',
      'gen_ai.response.id': 'chatcmpl-1',
      'gen_ai.response.finish_reasons': ['tool_call'],
      'gen_ai.usage.cache_read.input_tokens': 40,
      'spanloom.usage.cost': 107,
    });
    expect('gen_ai.response.time_to_first_chunk' in first.attributes).toBe(name === 'streamText');
    expect(parseContent(first, 'system_instructions')).toEqual([{ type: 'text', content: 'Be brief.' }]);
    expect(parseContent(first, 'tool.definitions')).toMatchObject([{ name: 'search', parameters: { type: 'object' } }]);
    const toolCall = { type: 'tool_call', id: 'call_0', name: 'search', arguments: { query: 'order A7' } };
    expect(parseContent(first, 'output.messages')[0].parts).toEqual([toolCall]);
    expect(parseContent(second, 'input.messages')).toEqual([
      { role: 'user', parts: [{ type: 'text', content: 'Where is my parcel?' }] },
      { role: 'assistant', parts: [toolCall] },
      { role: 'tool', parts: [{ type: 'tool_call_response', id: 'call_0', response: 3 }] },
    ]);
    expect(find('execute_tool').attributes).toMatchObject({
      'gen_ai.tool.description': 'Searches orders',
      'gen_ai.tool.call.arguments': '{"query":"order A7"}',
      'gen_ai.tool.call.result': '3',
      'spanloom.tool.call.status': 'success',
    });

    const points = collector.metric('gen_ai.client.token.usage')!.points;
    expect(
      points
        .map(({ attributes, value }) =>
          [attributes['gen_ai.operation.name'], attributes['gen_ai.token.type'], value].join(),
        )
        .sort(),
    ).toEqual(['chat,input,200', 'chat,output,14', 'embeddings,input,3']);
    expect(collector.metric('spanloom.gen_ai.client.tool.call.count')!.points).toMatchObject([{ value: 1 }]);
  });

  test("nests under a step, with the run's attributes and content limit", async () => {
    const { read, telemetry } = await startTracing();
    const options = await createSearchOptions();
    const step = executor('answer', () => generate(options));
    await workflow('desk', { start: step, output: step }).run(undefined, {
      telemetry,
      userId: 'ann',
      content: 'hidden',
    });
    const { spans, find, inputTokens, wireText } = await read();
    const runSpans = spans.filter((span) => span.name !== 'workflow.build');
    expect(find('invoke_agent').parentSpanId).toBe(find('executor.process').spanId);
    expect(runSpans.map(({ traceId, attributes }) => [traceId, attributes['user.id']])).toEqual(
      Array.from({ length: 7 }, () => [find('workflow.run').traceId, 'ann']),
    );
    expect(inputTokens).toBe(203);
    expect(wireText).not.toMatch(/parcel|order A7|Monday/);
  });

  test('counts a model that traceModel wraps once, behind middleware too, and uses its prices', async () => {
    const { read, telemetry } = await startTracing();
    const traced = traceModel((await startProvider(SEARCH_CALL, ANSWER)).model, telemetry, { prices });
    await generate(createCallOptions(wrapLanguageModel({ model: traced, middleware: {} })));
    const { filter, inputTokens } = await read();
    expect(filter('chat').map(({ attributes }) => attributes['spanloom.usage.cost'])).toEqual([107, 107]);
    expect(inputTokens).toBe(200);
  });

  test("records a provider's warning as an event", async () => {
    const { read } = await startTracing();
    await generate({ ...createCallOptions((await startProvider(ANSWER)).model), topK: 5 });
    const { events } = (await read()).find('chat');
    expect(events).toMatchObject([{ name: 'model.warning' }]);
    expect(Object.values(events[0].attributes)).toEqual(['unsupported', 'topK']);
  });

  test('records retries as events of one chat span', async () => {
    const { read } = await startTracing();
    await generate(createCallOptions((await startProvider({ status: 429 }, { status: 503 }, ANSWER)).model));
    const { tree, find } = await read();
    expect(tree).toBe(`invoke_agent ${name}\n  chat gpt-5`);
    expect(find('chat').events.filter((event) => event.name === 'retry')).toMatchObject([
      { attributes: { 'spanloom.retry.attempt': 1, 'error.type': 'APICallError' } },
      { attributes: { 'spanloom.retry.attempt': 2 } },
    ]);
  });

  test.each([
    ['a rejected request', [{ status: 400 }]],
    ['the last retry', [{ status: 500 }, { status: 500 }, { status: 500 }]],
    ['a later step', [SEARCH_CALL, { status: 400 }]],
  ])('fails with %s', async (_, replies) => {
    const { read } = await startTracing();
    await generate(createCallOptions((await startProvider(...replies)).model)).catch(() => {});
    const { find, filter } = await read();
    expect(find('invoke_agent')).toMatchObject({
      status: { code: 'error' },
      attributes: { 'spanloom.outcome': 'failed' },
    });
    expect(filter('chat').at(-1).attributes['error.type']).toBe('APICallError');
  });

  test('fails if prepareStep throws after the first step', async () => {
    const { read } = await startTracing();
    const prepareStep = ({ stepNumber }) => (stepNumber > 0 ? Promise.reject(new RangeError('No')) : undefined);
    await generate({ ...createCallOptions((await startProvider(SEARCH_CALL)).model), prepareStep }).catch(() => {});
    const { spans } = await read();
    expect(spans.map(({ status }) => status.code)).toEqual(['error', 'unset', 'unset']);
  });

  test('an abort is not an error, and a timeout is', async () => {
    const { getTree } = await startTracing();
    const hang = { text: 'It ', interruption: 'hang' } as const;
    const { model, requests } = await startProvider(hang, hang);
    const controller = new AbortController();
    const aborted = generate({ ...createCallOptions(model), abortSignal: controller.signal }).catch(() => {});
    await expect.poll(() => requests.length).toBe(1);
    controller.abort();
    await aborted;
    await generate({ ...createCallOptions(model), timeout: 50 }).catch(() => {});
    await expect
      .poll(getTree)
      .toBe(
        `invoke_agent ${name} [cancelled]\n  chat gpt-5 [cancelled]\n` +
          `invoke_agent ${name} [error: TimeoutError]\n  chat gpt-5 [error: TimeoutError]`,
      );
  });

  test('records tools that throw, have invalid arguments, do not exist or are denied', async () => {
    const { read } = await startTracing({ content: 'hidden' });
    const toolCalls: any = [
      ['search', '{"query":"fail"}'],
      ['search', '{"query":7}'],
      ['invented_name', '{}'],
      ['search', '{"query":"deny"}'],
    ];
    const { model } = await startProvider({ toolCalls }, ANSWER);
    const toolApproval = { search: ({ query }) => (query === 'deny' ? 'denied' : undefined) };
    await generate({ ...createCallOptions(model, () => Promise.reject(new RangeError('No'))), toolApproval });
    const { tree, wireText } = await read();
    expect(tree.split('\n').toSorted()).toEqual([
      '  chat gpt-5',
      '  chat gpt-5',
      '  execute_tool search [denied]',
      '  execute_tool search [error: RangeError]',
      '  execute_tool search [validation_failed, error: InvalidToolInputError]',
      '  execute_tool unknown [error: NoSuchToolError]',
      `invoke_agent ${name}`,
    ]);
    expect(wireText).not.toContain('invented_name');
  });

  test.each([
    [{ recordInputs: false }, /Be brief|parcel|order A7|In transit/, 'Monday'],
    [{ recordOutputs: false }, /order A7|In transit|Monday/, 'parcel'],
    [{ recordInputs: false, recordOutputs: false }, /Be brief|parcel|order A7|In transit|Monday/, 'gpt-5'],
  ])('%j tightens a full policy, under a tool too', async (telemetry, hidden, shown) => {
    const { read } = await startTracing();
    const echoError = { status: 500, text: 'Cannot find the parcel of order A7' };
    const { model, embeddingModel } = await startProvider(echoError, SEARCH_CALL, {}, ANSWER, {
      ...echoError,
      status: 400,
    });
    const search = ({ query }) => embed({ model: embeddingModel, value: query }).then(() => 'In transit');
    await generate({ ...createCallOptions(model, search), telemetry });
    await generate({ ...createCallOptions(model), telemetry }).catch(() => {});
    const { wireText, inputTokens, filter } = await read();
    expect(wireText).not.toMatch(hidden);
    expect(wireText).toContain(shown);
    expect(inputTokens).toBe(203);
    expect(filter('invoke_agent')[1].attributes['error.type']).toBe('APICallError');
  });

  test('names the call by functionId, and puts the included context on every span', async () => {
    const { read } = await startTracing();
    await generate({
      ...(await createSearchOptions()),
      runtimeContext: { userId: 'ann', sessionId: 'chat-1', tenant: 'acme', token: 'not-included' },
      telemetry: { functionId: 'support', includeRuntimeContext: { userId: true, sessionId: true, tenant: true } },
    });
    const { spans, wireText } = await read();
    const attributes = { 'user.id': 'ann', 'session.id': 'chat-1', 'gen_ai.conversation.id': 'chat-1', tenant: 'acme' };
    expect(spans).toMatchObject([{ name: 'invoke_agent support', attributes }, ...Array(4).fill({ attributes })]);
    expect(wireText).not.toContain('not-included');
  });

  test('a sink and a price source that throw change nothing', async () => {
    const fail = (): never => {
      throw new Error('Broken');
    };
    const span = { ref: { traceId: '1', spanId: '1', traceFlags: 1 }, set: fail, event: fail, run: fail, end: fail };
    const integrations = [fail, () => span].map((start) => createTelemetryIntegration({ start }, { prices: fail }));
    expect(await generate({ ...(await createSearchOptions()), telemetry: { integrations } })).toBe(ANSWER.text);
  });
});

describe.each(OBJECT_FUNCTIONS)('%s', (name, generate) => {
  test('is one trace, and counts a model that traceModel wraps once', async () => {
    const { read, telemetry } = await startTracing();
    const { model } = await startProvider({ text: '{"city": "Oslo"}' });
    expect(await generate({ model: traceModel(model, telemetry), prompt: 'Where?' })).toEqual({ city: 'Oslo' });
    const { tree, inputTokens, find } = await read();
    expect([tree, inputTokens]).toEqual([`invoke_agent ${name}\n  chat gpt-5`, 100]);
    expect(find('chat').attributes['gen_ai.output.type']).toBe('json');
    expect(parseContent(find('chat'), 'input.messages')[0].parts).toEqual([{ type: 'text', content: 'Where?' }]);
    expect(parseContent(find('chat'), 'output.messages')[0].parts[0].content).toBe('{"city": "Oslo"}');
  });

  test('fails for an invalid object, whose tokens still count', async () => {
    const { read } = await startTracing();
    await expect(generate({ model: (await startProvider(ANSWER)).model, prompt: 'Where?' })).rejects.toThrow(
      'No object generated',
    );
    expect(await read()).toMatchObject({
      tree: `invoke_agent ${name} [error: NoObjectGeneratedError]\n  chat gpt-5`,
      inputTokens: 100,
    });
  });
});

test('generateText with an output schema ends when the output has been parsed', async () => {
  const { getTree } = await startTracing();
  const { model } = await startProvider({ text: '{"city":"Oslo"}' }, ANSWER);
  const options = { model, prompt: 'Where?', output: Output.object({ schema }) };
  await generateText(options);
  expect(await getTree()).toBe('invoke_agent generateText\n  chat gpt-5');
  await expect(generateText(options)).rejects.toThrow('No object generated');
  expect(await getTree()).toContain('invoke_agent generateText [error: NoObjectGeneratedError]\n  chat gpt-5');
});

test("an agent's approval request pauses its call, and the next call records the verdict", async () => {
  const { getTree } = await startTracing();
  const { model } = await startProvider(SEARCH_CALL, ANSWER, ANSWER);
  const { prompt, ...settings } = createCallOptions(model);
  const agent = new ToolLoopAgent({
    ...settings,
    toolApproval: { search: 'user-approval' },
    telemetry: { functionId: 'desk' },
  });
  const { content, responseMessages } = await agent.generate({ prompt });
  const { approvalId } = content.find(({ type }) => type === 'tool-approval-request') as any;
  for (const approved of [true, false]) {
    const verdict = { role: 'tool', content: [{ type: 'tool-approval-response', approvalId, approved }] };
    await (
      await agent.stream({ messages: [{ role: 'user', content: prompt }, ...responseMessages, verdict] as any })
    ).text;
  }
  await expect
    .poll(getTree)
    .toBe(
      [
        'invoke_agent desk [paused]\n  chat gpt-5',
        'invoke_agent desk\n  execute_tool search\n  chat gpt-5',
        'invoke_agent desk\n  execute_tool search [denied]\n  chat gpt-5',
      ].join('\n'),
    );
});

test('describes files in every form, without their bytes or signed URLs', async () => {
  const { read } = await startTracing();
  const model = { ...scriptedModel([says('Done.')]), supportedUrls: { '*': [/./] } };
  const content: any = [
    { type: 'image', image: 'https://files.test/a.png?signature=private' },
    { type: 'image', image: 'data:image/png;base64,cHJpdmF0ZQ==' },
    { type: 'file', mediaType: 'application/pdf', data: new TextEncoder().encode('private').buffer },
    { type: 'file', mediaType: 'audio/wav', data: { type: 'data', data: 'cHJpdmF0ZQ==' } },
    { type: 'file', mediaType: 'application/pdf', data: { scripted: 'file-1' } },
  ];
  await generateText({ model, messages: [{ role: 'user', content }] });
  expect(parseContent((await read()).find('chat'), 'input.messages')[0].parts).toEqual([
    { type: 'uri', modality: 'image', mime_type: 'image/*', uri: 'https://files.test/a.png' },
    { type: 'blob', modality: 'image', mime_type: 'image/*', size: 7 },
    { type: 'blob', modality: 'document', mime_type: 'application/pdf', size: 7 },
    { type: 'blob', modality: 'audio', mime_type: 'audio/wav', size: 7 },
    { type: 'file', modality: 'document', mime_type: 'application/pdf', file_id: 'file-1' },
  ]);
});

test('records a tool that the provider executed', async () => {
  const { read } = await startTracing();
  const model = scriptedModel([says('Sunny.')]);
  const call = { toolCallId: 'srv_1', toolName: 'web_search' };
  async function doGenerate(options) {
    const result = await model.doGenerate(options);
    result.content.unshift(
      { type: 'tool-call', ...call, input: '{"query":"weather"}', providerExecuted: true },
      { type: 'tool-result', ...call, result: ['sunny'] },
    );
    return result;
  }
  const tools: any = {
    web_search: { type: 'provider', id: 'scripted.search', args: {}, isProviderExecuted: true, inputSchema: z.any() },
  };
  await generateText({ model: { ...model, doGenerate }, prompt: 'Weather?', tools });
  expect((await read()).filter('execute_tool')).toMatchObject([
    {
      name: 'execute_tool web_search',
      attributes: { 'gen_ai.tool.call.arguments': '{"query":"weather"}', 'gen_ai.tool.call.result': '["sunny"]' },
    },
  ]);
});

test("leaves the caller's error unchanged, and exports it without the secret in its URL", async () => {
  const { read } = await startTracing();
  const error = new TypeError('Cannot reach https://llm.test/v1?key=private');
  await expect(generateText({ model: scriptedModel([error]), prompt: 'Hi' })).rejects.toBe(error);
  expect(error.message).toContain('key=private');
  const { find, wireText } = await read();
  expect(find('chat').attributes).toMatchObject({
    'error.type': 'TypeError',
    'error.message': 'Cannot reach https://llm.test',
  });
  expect(wireText).not.toContain('key=private');
});

test('a sink that is registered twice gets each span once, and another sink gets its own', async () => {
  const { getTree, telemetry } = await startTracing();
  const other = recordingSink();
  registerTelemetry(createTelemetryIntegration(other), createTelemetryIntegration(telemetry));
  await generateText({ model: scriptedModel([says('Hello.')]), prompt: 'Hi' });
  expect(await getTree()).toBe('invoke_agent generateText\n  chat scripted');
  expect([other.spans.length, other.faults()]).toEqual([2, []]);
});

test('without a sink, a call uses the default one, if there is one', async () => {
  const telemetry = { integrations: createTelemetryIntegration(undefined) };
  const generate = () => generateText({ model: scriptedModel([says('Hello.')]), prompt: 'Hi', telemetry });
  const sink = recordingSink();
  await generate();
  setDefaultSink(sink);
  await generate().finally(() => setDefaultSink(undefined));
  expect(sink.spans.map(({ name }) => name)).toEqual(['invoke_agent generateText', 'chat scripted']);
});

describe('withTraceIds', () => {
  test("returns the ids of each concurrent call, and a stream's before it is read", async () => {
    const { read } = await startTracing();
    const model = scriptedModel(() => says('Hello.'));
    const [generated, streamed] = await Promise.all([
      withTraceIds(() => generateText({ model, prompt: 'Hi' })),
      withTraceIds(() => streamText({ model, prompt: 'Hi' })),
    ]);
    expect([generated.result.text, await streamed.result.text]).toEqual(['Hello.', 'Hello.']);
    const { find } = await read();
    expect(find('invoke_agent generateText')).toMatchObject({ traceId: generated.traceId, spanId: generated.spanId });
    expect(find('invoke_agent streamText')).toMatchObject({ traceId: streamed.traceId, spanId: streamed.spanId });
  });

  test('has no ids for a call that is not traced', async () => {
    await startTracing();
    const options = { model: scriptedModel([says('Hello.')]), prompt: 'Hi', telemetry: { isEnabled: false } };
    expect(await withTraceIds(() => generateText(options))).toMatchObject({ traceId: undefined, spanId: undefined });
  });
});

test.each([
  [{}, {}],
  [recordingSink(), { price: () => 1 }],
  [recordingSink(), { idleTimeout: 0 }],
])('rejects an invalid sink or option (%#)', (sink: any, options: any) => {
  expect(() => createTelemetryIntegration(sink, options)).toThrow(expect.objectContaining({ code: 'invalid_option' }));
});
