import { LLMock } from '@copilotkit/aimock';
import { expect, onTestFinished, test } from 'vitest';
import { startTestCollector, createDemo, parsePausedRunId, parseReplies } from './demo.ts';

const hasToolResult = ({ messages }) => messages.some(({ role }) => role === 'tool');

/** Starts a mock provider that calls one tool, and then replies with the tool's result. */
async function startMockProvider(name, input) {
  const mock = new LLMock({ host: '127.0.0.1', port: 0 });
  mock.on({ predicate: hasToolResult }, ({ messages }) => ({
    content: `Mock saw: ${messages.at(-1).content as string}`,
  }));
  mock.on({ predicate: () => true }, { toolCalls: [{ name, arguments: JSON.stringify(input) }] });
  await mock.start();
  onTestFinished(() => mock.stop());
  return { url: `${mock.url}/v1`, getRequests: () => mock.getRequests() };
}

test.each([
  ['--base-url alone', (url) => [['--base-url', url], {}], '/v1/chat/completions', 'default'],
  [
    '--base-url and any model',
    (url) => [['--base-url', url, '--model', 'llama3:8b'], {}],
    '/v1/chat/completions',
    'llama3:8b',
  ],
  [
    'openai:ID',
    (url) => [['--model', 'openai:gpt-5'], { OPENAI_BASE_URL: url, OPENAI_API_KEY: 'k' }],
    '/v1/chat/completions',
    'gpt-5',
  ],
  [
    'anthropic:ID',
    (url) => [['--model', 'anthropic:claude-sonnet-4-5', '--base-url', url], {}],
    '/v1/messages',
    'claude-sonnet-4-5',
  ],
])(
  '%s uses the real provider package, and its tool call reaches the MCP server',
  async (_, createFlags, path, model) => {
    const { url, getRequests } = await startMockProvider('read_article', { id: 'care' });
    const { collector, env } = await startTestCollector();
    const [flags, variables] = createFlags(url);
    const { code, stdout, stderr } = await createDemo().runDemo(['Quokka-shaped stains', ...flags], {
      ...env,
      ...variables,
    });

    expect([code, parseReplies(stdout)]).toEqual([0, [expect.stringMatching(/^Mock saw: Wash our tea ware/)]]);
    expect(stderr).not.toContain('stand-in');
    expect(getRequests()).toMatchObject(Array(2).fill({ path, body: { model } }));
    expect(JSON.stringify(getRequests()[0].body)).toContain('Quokka');
    expect(collector.spans().filter(({ name }) => name === `chat ${model}`)).toHaveLength(2);
    expect(collector.rawBytes().includes('Quokka')).toBe(false);
  },
);

test("a vendor's API key in the environment selects no model, and is not sent to another server", async () => {
  const { url, getRequests } = await startMockProvider('read_article', { id: 'care' });
  const env = { OPENAI_API_KEY: 'sk-o', ANTHROPIC_API_KEY: 'sk-a', OPENAI_BASE_URL: url, ANTHROPIC_BASE_URL: url };
  const { runDemo } = createDemo();

  expect((await runDemo(['Hello'], env)).stderr).toContain('offline stand-in');
  expect(getRequests()).toEqual([]);
  await runDemo(['Hello', '--base-url', url], env);
  expect(getRequests()[0].headers).not.toHaveProperty('authorization');
});

test("a real model's refund also pauses, and the printed command repeats the model options", async () => {
  const { url } = await startMockProvider('refund', { orderId: 'A1002', amount: 10 });
  const { runDemo, readRefunds } = createDemo();
  const { stdout } = await runDemo(['A chip', '--base-url', url]);

  expect(stdout).toContain(`--base-url ${url}`);
  expect(parseReplies((await runDemo(['approve', parsePausedRunId(stdout), '--base-url', url])).stdout)).toEqual([
    'Mock saw: {"refunded":10}',
  ]);
  expect(readRefunds()).toEqual([{ orderId: 'A1002', amount: 10 }]);
});

test("no approval is requested for more than the order's total", async () => {
  const { url } = await startMockProvider('refund', { orderId: 'A1002', amount: 9000 });
  const { stdout } = await createDemo().runDemo(['Pay me', '--base-url', url]);
  expect(parseReplies(stdout)).toEqual([expect.stringContaining('must not exceed its total')]);
});

test('a large batch stops when the provider rejects every request', async () => {
  const { url } = await startMockProvider('read_article', {});
  const { runDemo, writeInputFile } = createDemo();
  const { code, stderr } = await runDemo([
    '--tickets',
    writeInputFile('t', '"Hello"\n'.repeat(100)),
    '--base-url',
    `${url}/wrong/path`,
  ]);
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/Stopped after \d+ failures in a row\. \d+ tickets not tried/),
  ]);
});

test.each([
  [['--model', 'openai:gpt-5'], 'Set OPENAI_API_KEY'],
  [['--model', 'gpt-5'], 'openai:ID or anthropic:ID'],
  [['--base-url', 'localhost:11434'], '--base-url must be like'],
])('%j is rejected before any ticket runs', async (args, message) => {
  expect(await createDemo().runDemo(args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});
