import { join } from 'node:path';
import { agent, tool } from '@spanloom/agent';
import { startCollector } from '@spanloom/collector';
import { createTelemetry, type Telemetry } from '@spanloom/node';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { weave, type WeaveOptions } from '@spanloom/weave';
import { executor, from, memoryStore, workflow } from '@spanloom/workflow';
import { beforeAll, describe, expect, test } from 'vitest';
import { support } from '../harness/support-agent.ts';
import { APP_DIRECTORY, installFromPypi } from '../harness/install.ts';
import { runCommand } from '../harness/processes.ts';

type Work = (telemetry: Telemetry) => Promise<unknown>;

interface Turn {
  agent_name: string;
  status_code: string;
  conversations: string[];
  total_input_tokens: number;
  tokens_by_agent: Record<string, number>;
  messages: ({ type: string } & Record<string, Record<string, unknown>>)[];
}

interface Call {
  op_name: string;
  thread_id: string | null;
  turn_id: string | null;
  exception: string | null;
  attributes: Record<string, unknown>;
  inputs: object;
  output: object;
  summary: { usage: Record<string, Record<string, number | null>> };
}

let python: string;
// The last release whose wheel contains the server's code.
beforeAll(async () => void (python = join(await installFromPypi('weave', 'weave[trace-server]==0.53.12'), 'python')));

async function parseWithWeave<Item>(work: Work, options: WeaveOptions & { endpoint: string }) {
  await using collector = await startCollector();
  const destination = weave({ url: collector.url, apiKey: 'key', project: 'team/desk', content: 'full', ...options });
  const telemetry = createTelemetry({ to: [destination] });
  await work(telemetry);
  await telemetry.shutdown();
  const input = JSON.stringify(collector.requests.map(({ body }) => body.toString('base64')));
  const { stdout } = await runCommand(python, [join(APP_DIRECTORY, 'python/read_with_weave.py'), options.endpoint], {
    input,
  });
  return JSON.parse(stdout) as Item[];
}

const getTurns = (work: Work) => parseWithWeave<Turn>(work, { endpoint: 'agents' });
const getCalls = (work: Work) => parseWithWeave<Call>(work, { endpoint: 'calls' });

const MESSAGE_FIELDS = ['text', 'system_instructions', 'tool_name', 'tool_arguments', 'tool_result'];
const formatChat = ({ messages }: Turn) =>
  messages.map((message) =>
    [message.type, ...MESSAGE_FIELDS.map((field) => message[message.type]![field])].filter(Boolean).join(' '),
  );

const runTwoTurns: Work = async (telemetry) => {
  const options = { telemetry, store: memoryStore(), sessionId: 'chat-1' };
  await support.run('Where is A7?', options);
  await support.run('And now?', options);
};

const read = executor('read', (text: string) => text);
const desk = workflow('desk', { start: read, edges: [from(read).to(support)], output: support });

const runApproval: Work = async (telemetry) => {
  const tools = [tool('refund', { needsApproval: true, run: () => 'paid' })];
  const payer = agent('payer', { model: scriptedModel([calls('refund'), says('It is paid.')]), tools });
  const options = { telemetry, store: memoryStore() };
  const { runId, requests } = await payer.run('Refund A7', options);
  await payer.resume(runId, { [requests![0]!.id]: { approved: true } }, options);
};

const runFailure: Work = (telemetry) =>
  agent('broken', { model: scriptedModel([new TypeError('No model today.')]) })
    .run('Hello', { telemetry })
    .catch(() => {});

describe('the agents endpoint', () => {
  test('shows each run as a turn of its conversation', async () => {
    const turns = await getTurns(runTwoTurns);
    expect(turns.map(formatChat)).toEqual(
      ['Where is A7?', 'And now?'].map((question) => [
        `user_message ${question}`,
        'agent_start Be brief.',
        'tool_call find_order {"id": "A7"} {"id": "A7", "state": "shipped"}',
        'assistant_message It has shipped.',
      ]),
    );
    for (const turn of turns) {
      expect(turn).toMatchObject({
        agent_name: 'support',
        conversations: ['chat-1'],
        total_input_tokens: 1200,
        total_output_tokens: 60,
        total_reasoning_tokens: 20,
        total_cache_read_input_tokens: 900,
        total_cache_creation_input_tokens: 90,
      });
    }
  });

  test('shows a workflow as one turn', async () => {
    const turns = await getTurns((telemetry) => desk.run('Where is A7?', { telemetry, sessionId: 'chat-2' }));
    expect(turns).toMatchObject([{ agent_name: 'desk', conversations: ['chat-2'], total_input_tokens: 1200 }]);
    expect(formatChat(turns[0]!)[0]).toBe('user_message Where is A7?');
    expect(formatChat(turns[0]!).filter((line) => line.startsWith('assistant'))).toEqual([
      'assistant_message It has shipped.',
    ]);
  });

  test("counts a sub-agent's tokens once, under its own name", async () => {
    const model = scriptedModel([calls('support', { task: 'Find A7' }), says('Done.')]);
    const lead = agent('lead', { model, tools: [support.asTool({ description: 'Finds orders' })] });
    const turns = await getTurns((telemetry) => lead.run('Go', { telemetry }));
    expect(turns).toMatchObject([{ total_input_tokens: 1220 }]);
    expect(turns[0]!.tokens_by_agent).toEqual({ lead: 20, support: 1200 });
  });

  test("shows each turn of an agent's session", async () => {
    const turns = await getTurns(async (telemetry) => {
      await using session = support.session({ telemetry, sessionId: 'chat-3' });
      for (const question of ['One', 'Two', 'Three']) await session.invoke(question);
    });
    expect(turns).toMatchObject(Array(3).fill({ conversations: ['chat-3'], total_input_tokens: 1200 }));
  });

  test('keeps a pause and its resume in one turn', async () => {
    const turns = await getTurns(runApproval);
    expect(turns).toMatchObject([{ status_code: 'UNSET', total_input_tokens: 20 }]);
    expect(formatChat(turns[0]!).slice(-2)).toEqual(['tool_call refund paid', 'assistant_message It is paid.']);
  });

  test('marks a failed turn', async () => {
    expect(await getTurns(runFailure)).toMatchObject([{ status_code: 'ERROR' }]);
  });
});

describe('the calls endpoint', () => {
  test('groups two turns into one thread, with usage on the model calls', async () => {
    const weaveCalls = await getCalls(runTwoTurns);
    expect(new Set(weaveCalls.map((call) => call.thread_id))).toEqual(new Set(['chat-1']));
    expect(weaveCalls.filter((call) => call.turn_id).map((call) => call.op_name)).toEqual(
      Array(2).fill('invoke_agent support'),
    );

    const callsWithUsage = weaveCalls.filter((call) =>
      Object.values(call.summary.usage).some((usage) => usage['input_tokens']),
    );
    expect(callsWithUsage.map((call) => call.op_name)).toEqual(Array(4).fill('chat gpt-5'));
    expect(callsWithUsage[0]).toMatchObject({
      attributes: { kind: 'llm', model: 'gpt-5', provider: 'openai' },
      inputs: { 'gen_ai.input.messages': [{ role: 'user', parts: [{ content: 'Where is A7?' }] }] },
      output: { 'gen_ai.output.messages': [{ parts: [{ type: 'tool_call', name: 'find_order' }] }] },
      summary: {
        usage: {
          'gpt-5': {
            input_tokens: 1000,
            output_tokens: 10,
            cache_read_input_tokens: 900,
            cache_creation_input_tokens: 90,
          },
        },
      },
    });
    expect(weaveCalls.find((call) => call.op_name === 'execute_tool find_order')).toMatchObject({
      attributes: { kind: 'tool' },
      inputs: { 'input.value': { id: 'A7' } },
      output: { 'output.value': { id: 'A7', state: 'shipped' } },
    });
  });

  test("shows a workflow's input and output", async () => {
    const weaveCalls = await getCalls((telemetry) => desk.run('Where is A7?', { telemetry }));
    expect(weaveCalls.filter((call) => call.turn_id)).toMatchObject([
      {
        op_name: 'workflow.run desk',
        inputs: { 'input.value': 'Where is A7?' },
        output: { 'output.value': 'It has shipped.' },
      },
    ]);
  });

  test("shows a failure's text", async () => {
    expect((await getCalls(runFailure))[0]).toMatchObject({ exception: 'No model today.' });
  });
});

describe.each(['agents', 'calls'] as const)('%s rejects no span', (endpoint) => {
  const attributes = {
    plan: 'pro',
    'plan.seats': 3,
    'list.0': 1,
    'list.name': 2,
    gen_ai: 'yes',
    'executor.id.x': 1,
    empty: '',
  };
  const runAll: Work = async (telemetry) => {
    await desk.run('{"not": closed', { telemetry, attributes });
    for (const work of [runTwoTurns, runApproval, runFailure]) await work(telemetry);
    const session = desk.session({ telemetry });
    await session.invoke('Hello');
    await session.close();
  };

  test.each<WeaveOptions>([{ content: 'hidden' }, { content: 'redacted', omit: [] }, { indexedMessages: true }])(
    'with %j',
    async (options) => {
      expect((await parseWithWeave(runAll, { ...options, endpoint })).length).toBeGreaterThanOrEqual(6);
    },
  );
});

test.each([
  ['agents', 'AgentTurnRef'],
  ['calls', 'CallRef'],
] as const)('scores for the %s endpoint are valid feedback', async (endpoint, refType) => {
  await using collector = await startCollector();
  const destination = weave({ url: collector.url, apiKey: 'key', project: 'team/desk', content: 'full', endpoint });
  const telemetry = createTelemetry({ to: [destination] });
  const result = await support.run('Where is A7?', { telemetry });
  for (const value of [true, 0.5, 4, 'polite']) telemetry.score(result, { name: 'quality', value, comment: 'Fine' });
  await telemetry.shutdown();
  const input = collector.requests.find(({ path }) => path === '/feedback/batch/create')!.body.toString();
  const { stdout } = await runCommand(python, [join(APP_DIRECTORY, 'python/validate_weave_feedback.py')], { input });
  expect(JSON.parse(stdout)).toEqual(Array(4).fill(refType));
});
