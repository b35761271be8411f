import { inspect } from 'node:util';
import { agent, tool } from '@spanloom/agent';
import { mcpServer, mcpTools } from '@spanloom/mcp';
import { otlp } from '@spanloom/node';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, from, memoryStore, safeToShow, workflow } from '@spanloom/workflow';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { BACKENDS, exportToAllBackends, startProviderModel } from './privacy-backends.ts';
import {
  createDeskWorkflow,
  QUESTION,
  collectSpans,
  startTestCollector,
  createTestTelemetry,
  vendors,
} from './support.ts';

const FULL = { content: 'full' };
const REMOTE = BACKENDS.filter((name) => name !== 'console');

const createStep = (handler, id = 'flow') => {
  const start = executor('step', handler);
  return workflow(id, { start, edges: [], output: start });
};

function createToolAgent(run, { id = 'helper', tools = [tool('look', { run })] }: any = {}) {
  const model = scriptedModel([calls(tools[0].name, { task: 'Look' }), says('Done.')]);
  return agent(id, { model, tools });
}

/** Returns the decoded `executor.output` of a step that returns `value`. */
async function getExportedOutput(value, options: object = FULL) {
  const { result, findSpan } = await exportToAllBackends(
    (telemetry) => createStep(() => value).run(0, { telemetry }),
    options,
  );
  expect(result.output).toBe(value);
  return JSON.parse(findSpan('executor.process step').attributes['executor.output'] ?? 'null');
}

const inspectDeeply = (value) => inspect(value, { depth: 20, showHidden: true, getters: true }) + stringifyOnce(value);

function stringifyOnce(value) {
  const seen = new Set();
  return JSON.stringify(value, (_, item) =>
    typeof item === 'object' && seen.has(item) ? undefined : (seen.add(item), item),
  );
}

describe('an error', () => {
  const inner = Object.assign(new Error('ann@example.com is unknown'), { code: 'E_UNKNOWN' });
  const outer = Object.assign(new Error('No order for ann@example.com', { cause: inner }), { code: 'no_order' });

  test('exports only its code, while the caller receives all of it', async () => {
    const { result, findSpan, findBackends } = await exportToAllBackends(async (telemetry) => {
      await createToolAgent(() => Promise.reject(outer)).run('Hi', { telemetry });
      return createStep(() => Promise.reject(outer))
        .run(0, { telemetry })
        .catch((error) => error);
    });
    for (const name of ['execute_tool look', 'executor.process step', 'workflow.run']) {
      expect(findSpan(name)).toMatchObject({
        status: { code: 'error', message: undefined },
        attributes: { 'error.type': 'no_order', 'error.message': 'HIDDEN:non-empty' },
      });
    }
    expect([findBackends('example.com'), findBackends('privacy.test')]).toEqual([[], []]);
    expect(result.cause).toBe(outer);
    expect(result.message).toContain('No order for ann@example.com');
  });

  test('is masked in its message and its stack', async () => {
    const { findSpan, findBackends } = await exportToAllBackends(
      (telemetry) => createToolAgent(() => Promise.reject(outer)).run('Hi', { telemetry }),
      { content: 'redacted' },
    );
    const { status, attributes } = findSpan('execute_tool look');
    expect(status.message).toBe('No order for [REDACTED:email]');
    expect(attributes['exception.stacktrace']).toMatch(/^Error: No order for \[REDACTED:email\]\n +at /);
    expect(findBackends('example.com')).toEqual([]);
  });

  test('exports its class, and its message only if that is marked as safe', async () => {
    class OutOfStock extends Error {}
    const getToolSpan = async (error) =>
      (
        await exportToAllBackends((telemetry) => createToolAgent(() => Promise.reject(error)).run('Hi', { telemetry }))
      ).findSpan('execute_tool look');
    expect((await getToolSpan(new OutOfStock('None left'))).attributes).toMatchObject({
      'error.type': 'OutOfStock',
      'error.message': 'HIDDEN:non-empty',
    });
    const safe = await getToolSpan(safeToShow(new OutOfStock('None left', { cause: inner })));
    expect(safe).toMatchObject({
      status: { message: 'None left' },
      attributes: { 'error.type': 'OutOfStock', 'error.message': 'None left' },
    });
    expect(inspect(safe, { depth: 5 })).not.toContain('example.com');
  });
});

describe("a run's policy", () => {
  /** Creates an agent with a sub-agent, whose tool runs a sub-workflow, which starts a separate run with full content. */
  function createNestedAgents(telemetry, text) {
    const loose = createStep(() => text, 'loose');
    const sub = createStep(async () => (await loose.run(0, { telemetry, content: 'full' })).output, 'sub');
    const helper = createToolAgent((_, ctx) => ctx.run('sub', sub, text));
    return createToolAgent(undefined, { id: 'lead', tools: [helper.asTool({ description: 'Helps' })] });
  }

  test.each([
    ['hidden', []],
    ['redacted', BACKENDS],
  ] as const)('%s applies to all its descendants, and to no concurrent run', async (content, expectedBackends) => {
    const { spans, findBackends } = await exportToAllBackends(
      (telemetry) =>
        Promise.all([
          createNestedAgents(telemetry, 'private ann@example.com').run('Hi', { telemetry, content }),
          createNestedAgents(telemetry, 'open bob@example.com').run('Hi', { telemetry }),
        ]),
      FULL,
    );
    expect(
      spans.filter(({ name, attributes }) => name === 'workflow.run' && attributes['workflow.id'] === 'loose'),
    ).toHaveLength(2);
    expect([findBackends('ann@'), findBackends('private '), findBackends('bob@')]).toEqual([
      [],
      expectedBackends,
      BACKENDS,
    ]);
  });

  test("cannot loosen a destination's", async () => {
    const { findBackends } = await exportToAllBackends((telemetry) =>
      createDeskWorkflow().run(QUESTION, { telemetry, content: 'full' }),
    );
    expect(findBackends('Where is')).toEqual([]);
  });

  test('cannot be loosened on resume', async () => {
    const store = memoryStore();
    const flow = createDeskWorkflow({ needsApproval: true });
    const paused = await flow.run(QUESTION, { store, content: 'hidden' });
    const answers = { [paused.requests![0]!.id]: { approved: true } };
    const { findSpan, findBackends } = await exportToAllBackends(
      (telemetry) => flow.resume(paused.runId, answers, { store, telemetry, content: 'full' }),
      FULL,
    );
    expect(findSpan('chat gpt-5').attributes['gen_ai.input.messages']).toBe('HIDDEN:non-empty');
    expect(findBackends('Where is')).toEqual([]);
  });
});

test.each([
  ['true', {}, true],
  ['SPAN_ONLY', {}, true],
  ['span_and_event', {}, true],
  ['false', {}, false],
  ['NO_CONTENT', {}, false],
  ['EVENT_ONLY', {}, false],
  ['true', { content: 'hidden' }, false],
])("the standard's variable set to %s, with the options %j, shows content: %s", async (value, options, isShown) => {
  vi.stubEnv('OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT', value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { findBackends } = await exportToAllBackends(
    (telemetry) => createDeskWorkflow().run(QUESTION, { telemetry }),
    options,
  );
  expect(findBackends('ann@example.com')).toEqual(isShown ? BACKENDS : []);
});

describe('masking', () => {
  test('removes secrets, and keeps counts, ids and dates', async () => {
    const kept = {
      usage: { inputTokens: 1234, max_tokens: 4096, total_tokens: 1_234_567_890 },
      order: 'ORD-2027-000123 and 112-7654321-1234567',
      traceId: '4bf92f3577b34da6a3ce929d0e0e4736',
      at: '2027-01-04T10:15:30.000Z',
    };
    const secrets = {
      mail: 'ann@example.com',
      call: '+44 20 7946 0958',
      card: '4242 4242 4242 4242',
      bank: 'DE89 3704 0044 0532 0130 00',
      key: 'sk-proj-abcdefgh12345678',
      signed: 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl',
      header: 'Bearer abc123def456',
      database: 'postgres://app:hunter2@db/orders',
      password: 'correct horse',
    };
    const output = await getExportedOutput(
      { ...kept, plain: secrets, held: JSON.stringify(secrets) },
      { content: 'redacted' },
    );
    expect(output).toMatchObject(kept);
    expect(JSON.parse(output.held)).toEqual(output.plain);
    expect(output.plain).toEqual({
      mail: '[REDACTED:email]',
      call: '[REDACTED:phone]',
      card: '[REDACTED:card]',
      bank: '[REDACTED:iban]',
      key: '[REDACTED:key]',
      signed: '[REDACTED:jwt]',
      header: 'Bearer [REDACTED:token]',
      database: 'postgres://[REDACTED:credentials]@db/orders',
      password: '[REDACTED]',
    });
  });

  test('drops the content when a rule throws, and changes no result', async () => {
    const redact = [(text) => JSON.parse(`{${text}`)];
    const { result, findSpan, findBackends } = await exportToAllBackends(
      (telemetry) => createDeskWorkflow().run(QUESTION, { telemetry }),
      {
        content: 'redacted',
        redact,
      },
    );
    expect(result.status).toBe('completed');
    expect(findSpan('chat gpt-5').attributes['gen_ai.input.messages']).toBe('HIDDEN:non-empty');
    expect(findBackends('Where is')).toEqual([]);
  });
});

describe('credentials', () => {
  test('in the context are never exported, even in full', async () => {
    const look = vi.fn((_, ctx) => ctx.context.token.length);
    const options = { context: { token: 'opensesame' }, store: memoryStore() };
    const { findBackends } = await exportToAllBackends(
      (telemetry) => createToolAgent(look).run('Hi', { telemetry, ...options }),
      FULL,
    );
    expect(look).toHaveReturnedWith(10);
    expect(findBackends('opensesame')).toEqual([]);
  });

  test.each([
    ['query', () => ({ queryParams: { key: 'opensesame' } })],
    ['user info', (url) => ({ baseURL: url.replace('//', '//ann:opensesame@') })],
    ['header', () => ({ apiKey: 'opensesame' })],
  ])("in a model's %s are in no span and no error", async (_, settings) => {
    const model = await startProviderModel({ status: 404, body: 'Not here' }, settings);
    const helper = agent('helper', { model, retry: { attempts: 1 } });
    const { result, findSpan, findBackends } = await exportToAllBackends(
      (telemetry) => helper.run('Hi', { telemetry }).catch((error) => error),
      FULL,
    );
    expect(findSpan('chat small').status.code).toBe('error');
    expect(findBackends('opensesame')).toEqual([]);
    expect(inspectDeeply(result)).not.toContain('opensesame');
    expect(inspect(helper, { depth: 20 }) + stringifyOnce(helper)).not.toContain('opensesame');
  });

  test("in an MCP server's URL are in no span and no error", async () => {
    await using server = mcpServer({ name: 'remote', tools: [tool('look', { run: () => 'found' })] });
    const { port } = new URL((await server.listen()).url);
    const url = `http://ann:opensesame@127.0.0.1:${port}/mcp?key=opensesame`;
    const { result, spans, findBackends } = await exportToAllBackends(async (telemetry) => {
      await using remote = await mcpTools({ url, telemetry });
      const runAgent = () => createToolAgent(undefined, { tools: remote.tools }).run('Hi', { telemetry });
      await runAgent();
      await server.close();
      return [remote, await runAgent(), await mcpTools({ url, telemetry }).catch((error) => error)];
    }, FULL);
    const attributes = { 'server.address': '127.0.0.1', 'server.port': Number(port) };
    expect(spans.filter(({ name }) => name === 'tools/call look')).toMatchObject([
      { attributes, status: { code: 'unset' } },
      { attributes, status: { code: 'error' } },
    ]);
    expect(result[2]).toBeInstanceOf(Error);
    expect(findBackends('opensesame')).toEqual([]);
    expect(inspectDeeply(result)).not.toContain('opensesame');
  });

  test('appear in no inspected or serialised object', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const { url } = await startTestCollector({
      respond: ({ headers }) => ({ status: 400, body: JSON.stringify(headers) }),
    });
    const to = [
      vendors.langfuse(url, { secretKey: 'opensesame' }),
      vendors.weave(url, { apiKey: 'opensesame' }),
      vendors.datadog(url, { apiKey: 'opensesame' }),
      otlp({ url: `${url}?key=opensesame`, headers: { 'x-key': 'opensesame' } }),
    ];
    const telemetry = createTestTelemetry({ to });
    const options = { telemetry, store: memoryStore(), context: { token: 'opensesame' } };
    const flow = createDeskWorkflow();
    const session = flow.session(options);
    const stream = flow.stream(QUESTION, options);
    const objects = [
      [to, telemetry, flow, options.store, session, stream],
      [await Array.fromAsync(stream), await stream.result, await session.invoke(QUESTION)],
      await options.store.inspect((await stream.result).runId),
      await createStep(() => JSON.parse('{'))
        .run(0, options)
        .catch((error) => error),
      [await session.close(), await telemetry.check(), await telemetry.flush(), warn.mock.calls],
    ];
    expect(warn.mock.calls.length).toBeGreaterThanOrEqual(4);
    for (const key of ['opensesame', btoa('pk-lf-a:opensesame'), btoa('api:opensesame')])
      expect(inspectDeeply(objects)).not.toContain(key);
  });
});

describe('a value', () => {
  test.each([
    ['hidden', {}, {}, false],
    ['unsampled', { ...FULL, sampler: 0 }, {}, false],
    ['hidden by its run', FULL, { content: 'hidden' }, false],
    ['shown', FULL, {}, true],
  ])('that is %s is read only if a destination shows it', async (_, options, runOptions: object, isRead) => {
    const read = vi.fn(() => 'text');
    const value = Object.defineProperties(
      {},
      { text: { get: read, enumerable: true }, constructor: { get: read }, toJSON: { get: read } },
    );
    const [a, b] = ['a', 'b'].map((id) => executor(id, (message: object) => message));
    const flow = workflow('flow', { start: a!, edges: [from(a!).to(b!)], output: b! });
    await exportToAllBackends((telemetry) => flow.run(value, { telemetry, ...runOptions }), options);
    expect(read.mock.calls.length > 0).toBe(isRead);
  });

  test('that is binary becomes its type and size', async () => {
    expect(await getExportedOutput({ scan: Buffer.alloc(2048), vector: new Float32Array(1536) })).toEqual({
      scan: '[Buffer 2048 bytes]',
      vector: '[Float32Array 6144 bytes]',
    });
  });

  test('gets a placeholder only for a true cycle, or a getter that throws', async () => {
    const shared = { id: 1 };
    const value: any = {
      first: shared,
      second: shared,
      get broken() {
        throw new Error('no');
      },
    };
    value.self = value;
    expect(await getExportedOutput(value)).toEqual({
      first: shared,
      second: shared,
      broken: '[Unreadable]',
      self: '[Circular]',
    });
  });

  test('may be a BigInt, in state, attributes, logs and the resource', async () => {
    const big: any = 2n ** 70n;
    const flow = createStep(
      (_, ctx) => (ctx.state.set('sum', big), ctx.log.info('summed', { big }), ctx.state.get('sum')),
    );
    const { result, findSpan, logs } = await exportToAllBackends(
      (telemetry) => flow.run(big, { telemetry, attributes: { big }, store: memoryStore() }),
      { ...FULL, resourceAttributes: { big } },
    );
    expect(result.output).toBe(big);
    const text = { big: String(big) };
    expect(findSpan('workflow.run')).toMatchObject({
      attributes: { ...text, 'spanloom.workflow.output': `"${big}"` },
      resource: text,
    });
    expect(logs).toMatchObject([{ attributes: text }]);
  });
});

test.each(Object.entries({ otlp: (url) => otlp({ url }), ...vendors }))(
  'a 10 MB image reaches the model, and %s, whose limit is 1 MB, receives its type and size',
  async (_, destination) => {
    const image = Buffer.alloc(10_000_000, 7);
    const collector = await startTestCollector({ respond: ({ body }) => (body.length > 1_000_000 ? 413 : 200) });
    const telemetry = createTestTelemetry({ to: [destination(collector.url)], ...FULL });
    const model = scriptedModel([says('A cat.')]);
    await agent('looker', { model }).run(
      [{ role: 'user', content: [{ type: 'image', image, mediaType: 'image/png' }] }],
      { telemetry },
    );
    expect(await telemetry.flush()).toMatchObject({ dropped: 0, pending: 0 });
    expect(image.equals((model.calls[0] as any).prompt[0].content[0].data.data)).toBe(true);
    const chat = collector.spans().find(({ name }) => name.startsWith('chat'))!;
    expect(JSON.parse(chat.attributes['gen_ai.input.messages'] as string)).toEqual([
      { role: 'user', parts: [{ type: 'blob', modality: 'image', mime_type: 'image/png', size: 10_000_000 }] },
    ]);
  },
);

test.each(['full', 'redacted'])(
  '200 turns of emoji and CJK are truncated to valid JSON with the newest kept, when %s',
  async (content) => {
    const turns = Array.from(
      { length: 200 },
      (_, turn) => ({ role: turn % 2 ? 'user' : 'assistant', content: `${'👩‍👩‍👧漢字'.repeat(40)} ${turn}` }) as const,
    );
    const talker = agent('talker', { model: scriptedModel([says('はい')]) });
    const { findSpan } = await collectSpans(
      (url) => otlp({ url }),
      (telemetry) => talker.run(turns, { telemetry }),
      { content },
    );
    const json = findSpan('chat scripted').attributes['gen_ai.input.messages'];
    expect(Buffer.byteLength(json)).toBeLessThanOrEqual(65_536);
    const [marker, ...kept] = JSON.parse(json).map(({ parts }) => parts[0].content);
    expect(marker).toBe('…[truncated]');
    expect(kept.length).toBeGreaterThan(50);
    expect(kept).toEqual(turns.slice(-kept.length).map((turn) => turn.content));
  },
);

test('values that the programmer passes for export are sent unchanged, whatever the policy', async () => {
  const { findBackends } = await exportToAllBackends((telemetry) => {
    const flow = createStep((_, ctx) => {
      ctx.log.info('log@example.com');
      telemetry.tracer.startSpan('own', { attributes: { who: 'span@example.com' } }).end();
    });
    return flow.run(0, {
      telemetry,
      userId: 'user@example.com',
      sessionId: 'session@example.com',
      attributes: { who: 'run@example.com' },
    });
  });
  for (const name of ['log', 'span', 'user', 'session', 'run'])
    expect(findBackends(`${name}@example.com`)).toEqual(expect.arrayContaining(REMOTE));
});
