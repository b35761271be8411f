import { trace } from '@opentelemetry/api';
import { agent, tool } from '@spanloom/agent';
import { otlp } from '@spanloom/node';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, from, memoryStore, workflow } from '@spanloom/workflow';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  ANSWER,
  createDeskWorkflow,
  findOrphans,
  QUESTION,
  collectSpans,
  startTestCollector,
  findRoots,
  createSupportAgent,
  createTestTelemetry,
  vendors,
} from './support.ts';

const OBSERVATION = 'langfuse.observation.';
const CACHED = { inputTokens: 1000, cacheReadTokens: 900, cacheWriteTokens: 90, outputTokens: 50, reasoningTokens: 20 };

const runDesk = (telemetry) => createDeskWorkflow().run(QUESTION, { telemetry, sessionId: 's1', userId: 'u1' });
const expectMessage = (role, content) => [expect.objectContaining({ role, parts: [{ type: 'text', content }] })];

test('all three together, each with its own key, content and copy of a span', async () => {
  vi.stubEnv('OTEL_EXPORTER_OTLP_HEADERS', 'x-other-key=secret');
  onTestFinished(() => void vi.unstubAllEnvs());
  const [toLangfuse, toWeave, toDatadog, plain] = await Promise.all([
    startTestCollector(),
    startTestCollector(),
    startTestCollector({ respond: () => 202 }),
    startTestCollector(),
  ]);
  const telemetry = createTestTelemetry({
    to: [
      vendors.langfuse(toLangfuse.url, { content: 'full' }),
      vendors.weave(toWeave.url, { content: 'redacted' }),
      vendors.datadog(toDatadog.url),
      otlp({ url: plain.url }),
    ],
  });
  await runDesk(telemetry);
  expect(await telemetry.shutdown()).toMatchObject({ dropped: 0, pending: 0, problems: [] });

  const all = [toLangfuse, toWeave, toDatadog, plain];
  const getPaths = (collector) =>
    [...new Set<string>(collector.requests.map(({ path, format }) => `${format} ${path}`))].sort();
  expect([toLangfuse, toWeave, toDatadog].map(getPaths)).toEqual([
    ['protobuf /api/public/otel/v1/traces'],
    ['protobuf /agents/otel/v1/traces'],
    ['protobuf /v1/metrics', 'protobuf /v1/traces'],
  ]);
  const getKeyHeaders = ({ requests }) =>
    ['x-langfuse-ingestion-version', 'wandb-api-key', 'dd-api-key', 'x-other-key'].filter((name) =>
      requests.some(({ headers }) => name in headers),
    );
  expect(all.map(getKeyHeaders)).toEqual([
    ['x-langfuse-ingestion-version'],
    ['wandb-api-key'],
    ['dd-api-key'],
    ['x-other-key'],
  ]);

  const findText = (text) => all.map((collector) => collector.rawBytes().includes(text));
  expect(findText('ann@example.com')).toEqual([true, false, false, false]);
  expect(findText('Where is order')).toEqual([true, true, false, false]);
  expect(findText('langfuse.')).toEqual([true, false, false, false]);
  expect(findText('wandb.')).toEqual([false, true, false, false]);
  expect(findText('dd_llmobs_enabled')).toEqual([false, false, true, false]);

  const getSpanIds = (collector) => new Set(collector.spans().map(({ spanId }) => spanId));
  expect([getSpanIds(toWeave), getSpanIds(toDatadog)]).toEqual([getSpanIds(toLangfuse), getSpanIds(toLangfuse)]);
  expect([...getSpanIds(plain)]).toEqual(expect.arrayContaining([...getSpanIds(toLangfuse)]));
});

describe.each(Object.entries(vendors))('%s', (_, vendor) => {
  test('has a root under an HTTP span, while another backend keeps the true parent', async () => {
    const [own, plain] = await Promise.all([startTestCollector(), startTestCollector()]);
    const telemetry = createTestTelemetry({ to: [vendor(own.url), otlp({ url: plain.url })], register: true });
    await trace.getTracer('http').startActiveSpan('POST /chat', async (span) => {
      await createSupportAgent().run(QUESTION, { telemetry });
      span.end();
    });
    await telemetry.shutdown();
    expect([findRoots(own.spans()), findOrphans(own.spans())]).toEqual([['invoke_agent support'], []]);
    expect([findRoots(plain.spans()), findOrphans(plain.spans())]).toEqual([['POST /chat'], []]);
  });

  test('has the session, user and environment on every span, after a resume too', async () => {
    const store = memoryStore();
    const { spans } = await collectSpans(vendor, async (telemetry) => {
      const flow = createDeskWorkflow({ needsApproval: true });
      const attributes = { 'deployment.environment.name': 'staging' };
      const paused = await flow.run(QUESTION, { telemetry, store, sessionId: 's1', userId: 'u1', attributes });
      const resumed = await flow.resume(
        paused.runId,
        { [paused.requests![0]!.id]: { approved: true } },
        { telemetry, store },
      );
      expect(resumed.output).toBe(ANSWER);
    });
    expect(spans.filter(({ name }) => name === 'workflow.run desk')).toHaveLength(2);
    const rootCount = vendor === vendors.langfuse ? 2 : 1;
    expect([findRoots(spans), findOrphans(spans)]).toEqual([Array(rootCount).fill('workflow.run desk'), []]);
    for (const { attributes } of spans) {
      expect(attributes).toMatchObject({
        'session.id': 's1',
        'user.id': 'u1',
        'deployment.environment.name': 'staging',
      });
    }
  });

  test('gets one span for each step and none for a chunk, and edges on request', async () => {
    const steps = Array.from({ length: 9 }, (_, index) => executor(`step${index}`, (text: string) => text));
    const writer = agent('writer', { model: scriptedModel(() => says('word '.repeat(1000))) });
    const flow = workflow('long', {
      start: steps[0]!,
      edges: steps.map((step, index) => from(step).to(steps[index + 1] ?? writer)),
      output: writer,
    });
    async function stream(telemetry) {
      const events = await Array.fromAsync(flow.stream('Write', { telemetry }));
      expect(events.filter(({ type }) => type === 'text-delta').length).toBeGreaterThanOrEqual(1000);
    }
    const countByOperation = ({ spans }) =>
      Object.fromEntries(
        Object.entries(Object.groupBy(spans, ({ name }: any) => name.split(' ')[0])).map(([name, all]) => [
          name,
          all!.length,
        ]),
      );
    const expectedCounts = {
      'workflow.run': 1,
      'executor.process': 10,
      invoke_agent: 1,
      strategy: 1,
      node: 1,
      chat: 1,
    };

    const byDefault = await collectSpans(vendor, stream);
    expect(countByOperation(byDefault)).toEqual(expectedCounts);
    expect(byDefault.spans.flatMap(({ events }) => events).length).toBeLessThan(5);
    expect(countByOperation(await collectSpans((url) => vendor(url, { omit: [] }), stream))).toEqual({
      ...expectedCounts,
      'workflow.build': 1,
      'message.send': 9,
      'edge_group.process': 9,
    });
  });

  test('isolates two tenants', async () => {
    const tenants = await Promise.all(
      ['red', 'blue'].map(async (name) => {
        const collector = await startTestCollector();
        const destination = vendor(collector.url, {
          content: 'full',
          [vendor === vendors.langfuse ? 'secretKey' : 'apiKey']: `key-${name}`,
        });
        return { name, collector, destination, telemetry: createTestTelemetry({ to: [destination] }) };
      }),
    );
    const flow = createDeskWorkflow();
    await Promise.all(
      Array.from({ length: 20 }, () =>
        tenants.map(({ name, telemetry }) => flow.run(`tenant-${name}`, { telemetry })),
      ).flat(),
    );
    for (const { name, collector, destination, telemetry } of tenants) {
      await telemetry.shutdown();
      expect(findRoots(collector.spans())).toHaveLength(20);
      expect(
        new Set(
          collector
            .rawBytes()
            .toString()
            .match(/tenant-(red|blue)/g),
        ),
      ).toEqual(new Set([`tenant-${name}`]));
      for (const { headers, signal } of collector.requests)
        expect(headers).toMatchObject(destination.endpoint(signal)!.headers);
    }
  });

  test('keeps messages valid and within the limit when they are truncated', async () => {
    const long = `${'"語" '.repeat(30_000)}end`;
    const { spans } = await collectSpans(
      (url) => vendor(url, { content: 'full' }),
      (telemetry) => createDeskWorkflow().run(long, { telemetry }),
    );
    const values = spans
      .flatMap(({ attributes }) => Object.entries(attributes))
      .filter(([, value]) => String(value).includes('語'));
    expect(values.length).toBeGreaterThan(5);
    for (const [key, value] of values as [string, string][]) {
      expect(Buffer.byteLength(value)).toBeLessThanOrEqual(65_536);
      expect(value).toContain('[truncated]');
      const messages = key.endsWith('.messages') ? JSON.parse(value) : [{ role: '', parts: [JSON.parse(value)] }];
      expect(messages.every(({ role, parts }) => typeof role === 'string' && Array.isArray(parts))).toBe(true);
    }
  });

  test('explains a rejected key', async () => {
    const collector = await startTestCollector({ respond: () => 401 });
    const report = await createTestTelemetry({ to: [vendor(collector.url)] }).check();
    expect(JSON.stringify(report)).toMatch(/The keys? (is|are) invalid/);
  });
});

describe.each([
  ['openai.chat', 'gpt-5', { output: 30, output_reasoning_tokens: 20 }],
  ['anthropic.messages', 'claude-sonnet-4-6', { output: 50 }],
])('cached tokens of %s', (provider, modelId, output) => {
  async function getExportedUsage(vendor) {
    const { spans } = await collectSpans(vendor, (telemetry) =>
      createDeskWorkflow({ provider, modelId, usage: CACHED }).run(QUESTION, { telemetry }),
    );
    const billed = spans.filter(({ attributes }) =>
      Object.keys(attributes).some((key) => /^(gen_ai|weave|langfuse).*usage/.test(key)),
    );
    expect(billed.map(({ name }) => name)).toEqual([`chat ${modelId}`, `chat ${modelId}`]);
    return billed[0]!.attributes;
  }

  test('do not overlap in Langfuse', async () => {
    const details = (await getExportedUsage(vendors.langfuse))[`${OBSERVATION}usage_details`];
    expect(JSON.parse(details as string)).toEqual({
      input: 10,
      input_cached_tokens: 900,
      input_cache_creation: 90,
      ...output,
    });
  });

  test('are parts of the input in Weave and Datadog', async () => {
    const standard = { 'gen_ai.usage.input_tokens': 1000, 'gen_ai.usage.cache_read.input_tokens': 900 };
    expect(await getExportedUsage(vendors.weave)).toMatchObject({
      ...standard,
      'weave.usage.cache_creation.input_tokens': 90,
      'weave.usage.reasoning_tokens': 20,
    });
    expect(await getExportedUsage(vendors.datadog)).toMatchObject({
      ...standard,
      'gen_ai.usage.total_tokens': 1050,
      'gen_ai.usage.cache_read_input_tokens': 900,
      'gen_ai.usage.cache_write_input_tokens': 90,
    });
  });
});

describe('Langfuse', () => {
  test('gets types, a graph, labels on every span, and the input and output on the root', async () => {
    const options = { content: 'full', environment: 'prod', tags: ['support'], release: 'r1' };
    const { spans, findSpan } = await collectSpans((url) => vendors.langfuse(url, options), runDesk);
    const describeSpan = ({ name, attributes }) =>
      [
        name,
        ...['type', 'metadata.langgraph_node', 'metadata.langgraph_step'].flatMap(
          (key) => attributes[OBSERVATION + key] ?? [],
        ),
      ].join(', ');
    expect(spans.toSorted((a, b) => Number(a.start - b.start)).map(describeSpan)).toEqual([
      'workflow.run desk, chain',
      'executor.process triage, chain, triage, 1',
      'edge_group.process SingleEdgeGroup, span',
      'executor.process support, chain, support, 2',
      'invoke_agent support, agent',
      'strategy tool_loop, chain',
      'node call_model, chain',
      'chat gpt-5, generation',
      'node run_tools, chain',
      'execute_tool find_order, tool',
      'node call_model, chain',
      'chat gpt-5, generation',
    ]);
    expect(findSpan('workflow.run desk').attributes).toMatchObject({
      [`${OBSERVATION}input`]: JSON.stringify(QUESTION),
      [`${OBSERVATION}output`]: JSON.stringify(ANSWER),
    });
    for (const span of spans) {
      expect(span).toMatchObject({
        attributes: { 'langfuse.environment': 'prod', 'langfuse.trace.tags': ['support'] },
        resource: { 'langfuse.release': 'r1' },
      });
    }
  });

  test("gets an agent's messages on its root", async () => {
    const { findSpan } = await collectSpans(
      vendors.langfuse,
      (telemetry) => createSupportAgent().run(QUESTION, { telemetry }),
      {
        content: 'full',
      },
    );
    const { attributes } = findSpan('invoke_agent support');
    expect([JSON.parse(attributes[`${OBSERVATION}input`]), JSON.parse(attributes[`${OBSERVATION}output`])]).toEqual([
      expectMessage('user', QUESTION),
      expectMessage('assistant', ANSWER),
    ]);
  });
});

describe('Weave', () => {
  test.each([
    ['full', expectMessage('user', QUESTION)],
    ['redacted', expectMessage('user', 'Where is order A7? I am [REDACTED:email]')],
    ['hidden', null],
  ])("gets a turn's input, and no copy of its agent's reply, when content is %s", async (content, input) => {
    const { spans, findSpan } = await collectSpans(vendors.weave, runDesk, { content });
    const { attributes, resource } = findSpan('workflow.run desk');
    expect(attributes).toMatchObject({
      'gen_ai.operation.name': 'invoke_workflow',
      'gen_ai.agent.name': 'desk',
      'gen_ai.conversation.id': 's1',
    });
    expect(resource).toMatchObject({ 'wandb.entity': 'team', 'wandb.project': 'desk' });
    expect(['input', 'output'].map((side) => JSON.parse(attributes[`gen_ai.${side}.messages`] ?? 'null'))).toEqual([
      input,
      null,
    ]);
    expect(spans.filter((span) => !span.attributes['gen_ai.operation.name'])).toEqual([]);
  });

  test('gets one turn for each run in its thread, and values on tools, at the calls endpoint', async () => {
    const { collector, spans, findSpan } = await collectSpans(
      (url) => vendors.weave(url, { endpoint: 'calls' }),
      runDesk,
      {
        content: 'full',
      },
    );
    expect(collector.requests[0]!.path).toBe('/otel/v1/traces');
    for (const { name, attributes } of spans)
      expect(attributes).toMatchObject({ 'wandb.thread_id': 's1', 'wandb.is_turn': name === 'workflow.run desk' });
    expect(findSpan('execute_tool find_order').attributes).toMatchObject({
      'input.value': '{"id":"A7"}',
      'output.value': '{"sent":"Monday"}',
    });
    expect(findSpan('workflow.run desk').attributes['output.value']).toBe(ANSWER);
  });

  test("gets a tool's text without JSON's quotes", async () => {
    const model = scriptedModel([calls('look'), says(ANSWER)]);
    const helper = agent('helper', { model, tools: [tool('look', { run: () => 'a "B"' })] });
    const { findSpan } = await collectSpans(vendors.weave, (telemetry) => helper.run('Hi', { telemetry }), {
      content: 'full',
    });
    expect(findSpan('execute_tool look').attributes['weave.tool.call.result']).toBe('a "B"');
  });

  test.each(['agents', 'calls'])('gets no key that is a prefix of another at the %s endpoint', async (endpoint) => {
    const nested = { plan: 'pro', 'plan.tier': 2 };
    const log = executor('log', (_: string, ctx) => ctx.log.info('checked', nested));
    async function callback(telemetry) {
      await createDeskWorkflow().run(QUESTION, {
        telemetry,
        userId: 'u1',
        attributes: { ...nested, user: 'ann', input: 'web' },
      });
      await workflow('logs', { start: log, edges: [], output: log }).run('', { telemetry });
    }
    const { spans, findSpan } = await collectSpans(
      (url) => vendors.weave(url, { endpoint, omit: [], indexedMessages: true }),
      callback,
      { content: 'full', resourceAttributes: nested },
    );
    for (const attributes of spans.flatMap((span) => [
      span.attributes,
      span.resource,
      ...span.events.map((event) => event.attributes),
    ])) {
      const keys = Object.keys(attributes);
      expect(keys.filter((key) => keys.some((other) => other.startsWith(`${key}.`)))).toEqual([]);
    }
    const { events, resource } = findSpan('executor.process log');
    for (const attributes of [events[0].attributes, resource, findSpan('chat gpt-5').attributes]) {
      expect(attributes).toMatchObject({ plan_value: 'pro', 'plan.tier': 2 });
    }
  });
});

describe('Datadog', () => {
  test('keeps workflow and node spans, and the links between steps', async () => {
    const { spans, findSpan } = await collectSpans(vendors.datadog, runDesk, { content: 'full' });
    for (const span of spans) {
      expect(span).toMatchObject({
        attributes: { 'gen_ai.operation.name': expect.any(String), 'gen_ai.conversation.id': 's1' },
        resource: { dd_llmobs_enabled: true, 'service.name': 'helpdesk' },
        status: { code: 'unset' },
      });
    }
    expect(JSON.parse(findSpan('workflow.run desk').attributes['gen_ai.output.messages'])).toEqual(
      expectMessage('assistant', ANSWER),
    );
    expect(findSpan('executor.process support').links).toMatchObject([
      { spanId: findSpan('executor.process triage').spanId },
    ]);
  });

  test('gets only deltas, and the active runs as a gauge', async () => {
    const { collector } = await collectSpans(vendors.datadog, async (telemetry) => {
      await runDesk(telemetry);
      await telemetry.flush();
      await runDesk(telemetry);
    });
    const metrics = collector.metrics();
    expect(
      new Set(metrics.filter(({ temporality }) => temporality !== 'delta').map(({ name, type }) => `${type} ${name}`)),
    ).toEqual(new Set(['gauge spanloom.workflow.run.active']));
    const toolCalls = metrics.filter(({ name }) => name.endsWith('tool.call.count')).flatMap(({ points }) => points);
    expect(toolCalls.map(({ value }) => value)).toEqual([1, 1]);
  });
});
