import { Attr } from '@spanloom/semconv';
import { weave } from '@spanloom/weave';
import * as fc from 'fast-check';
import { inspect } from 'node:util';
import { beforeEach, describe, expect, test, vi } from 'vitest';

const KEYS = { apiKey: 'wandb-key', entity: 'team', project: 'desk' };

function adaptSpan(operation, attributes, { options = {}, ...span }: any = {}): any {
  const defaults = { name: operation, isRoot: false, failed: false, startTime: 0, endTime: 900, content: 'full' };
  return weave({ ...KEYS, ...options }).adapt!({ ...defaults, operation, attributes, ...span });
}

beforeEach(() => {
  vi.unstubAllEnvs();
  for (const name of Object.keys(process.env)) if (/^(WANDB|WEAVE|WF)_/.test(name)) vi.stubEnv(name, undefined);
});

describe('settings', () => {
  test.each([
    [undefined, 'https://trace.wandb.ai/agents/otel/v1/traces', true],
    ['calls', 'https://trace.wandb.ai/otel/v1/traces', false],
  ])('send only traces, to the endpoint %s', (endpoint: any, url, gzip) => {
    const destination = weave({ ...KEYS, endpoint });
    const headers = {
      'wandb-api-key': 'wandb-key',
      authorization: `Basic ${btoa('api:wandb-key')}`,
      project_id: 'team/desk',
    };
    expect(destination.endpoint('traces')).toEqual({ url, headers, gzip });
    expect(destination.resourceAttributes).toEqual({ 'wandb.entity': 'team', 'wandb.project': 'desk' });
    expect(destination.endpoint('metrics')).toBeUndefined();
  });

  test.each([
    [
      { WANDB_API_KEY: 'k', WANDB_ENTITY: 'e', WANDB_PROJECT: 'p', WANDB_BASE_URL: 'https://api.wandb.ai/' },
      'https://trace.wandb.ai',
    ],
    [
      { WANDB_API_KEY: 'k', WANDB_PROJECT: 'e/p', WANDB_BASE_URL: 'https://wb.example.com' },
      'https://wb.example.com/traces',
    ],
    [
      {
        WANDB_API_KEY: 'k',
        WANDB_PROJECT: 'e/p',
        WANDB_BASE_URL: 'https://wb.example.com',
        WF_TRACE_SERVER_URL: 'http://t:1',
      },
      'http://t:1',
    ],
    [{ WEAVE_API_KEY: 'k', WEAVE_ENTITY: 'e', WEAVE_PROJECT_NAME: 'p', WEAVE_URL: 'http://t:2/' }, 'http://t:2'],
  ])('default to %j', (env, base) => {
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    expect(weave().endpoint('traces')).toMatchObject({
      url: `${base}/agents/otel/v1/traces`,
      headers: { 'wandb-api-key': 'k', project_id: 'e/p' },
    });
  });

  test.each([
    [{ apiKey: undefined }, /"apiKey".*WANDB_API_KEY/],
    [{ entity: undefined }, /"entity".*WANDB_ENTITY/],
    [{ project: undefined }, /"project".*WANDB_PROJECT/],
    [{ project: 'a/b/c' }, /"project" for "weave": expected a name/],
    [{ project: 'other/desk' }, /the same entity as "entity"/],
    [{ endpoint: 'traces' }, /one of 'agents', 'calls'/],
  ])('reject %o', (options: any, message) => {
    expect(() => weave({ ...KEYS, ...options })).toThrow(message);
  });

  test('keep a name that is invalid in a header in the resource', () => {
    const destination = weave({ ...KEYS, project: '客服' });
    expect(destination.endpoint('traces')?.headers).not.toHaveProperty('project_id');
    expect(destination.resourceAttributes?.['wandb.project']).toBe('客服');
  });

  test('do not appear when the destination is printed', () => {
    expect(inspect(weave(KEYS), { depth: null, showHidden: true }) + JSON.stringify(weave(KEYS))).not.toMatch(
      /wandb-key|Basic/,
    );
  });
});

describe('keys', () => {
  test('that conflict are renamed, and those that Weave reads keep their names', () => {
    expect(adaptSpan('node', { user: 1, 'user.id.kind': 2, 'user.id': 3, plan: 4, 'plan.tier': 5 })).toEqual({
      'gen_ai.operation.name': 'node',
      user_value: 1,
      'user.id_kind': 2,
      'user.id': 3,
      plan_value: 4,
      'plan.tier': 5,
    });
  });

  test('of Spanloom never conflict', () => {
    const attributes = Object.fromEntries(Object.values(Attr).map((key) => [key, 'x']));
    expect(adaptSpan('chat', attributes)).toEqual(attributes);
  });

  test('never conflict after renaming, and no value is lost', async () => {
    const key = fc
      .array(fc.constantFrom('a', 'a_value', 'a_a', '', 'user', 'id'), { minLength: 1, maxLength: 3 })
      .map((words) => words.join('.'));
    await fc.assert(
      fc.property(fc.uniqueArray(key, { maxLength: 30, size: 'max' }), (keys) => {
        const span = adaptSpan('node', Object.fromEntries(keys.map((name, index) => [name, index])));
        const names = Object.keys(span);
        expect(names.filter((name) => names.some((other) => other.startsWith(`${name}.`)))).toEqual([]);
        expect(new Set(Object.values(span))).toEqual(new Set(['node', ...keys.keys()]));
      }),
      { seed: 5, numRuns: 500 },
    );
  });
});

test('a span that is named like a model call is not classified as one', () => {
  expect(adaptSpan(undefined, {}, { name: 'chatter' })).toEqual({ 'gen_ai.operation.name': 'task' });
  expect(adaptSpan(undefined, { 'gen_ai.request.model': 'm' }, { name: 'chat m' })).toEqual({
    'gen_ai.request.model': 'm',
  });
});

test('each invocation of a session is a turn of its thread', () => {
  const adaptTurn = (operation, isRoot) =>
    adaptSpan(operation, { 'session.id': 's1' }, { isRoot, options: { endpoint: 'calls' } });
  expect([
    adaptTurn('workflow.session', true),
    adaptTurn('workflow_invoke', false),
    adaptTurn('invoke_agent', false),
  ]).toMatchObject([false, true, false].map((isTurn) => ({ 'wandb.thread_id': 's1', 'wandb.is_turn': isTurn })));
});

test("a prompt's name does not override the input of a call", () => {
  const span = adaptSpan('prompts/get', { 'gen_ai.prompt.name': 'greeting' }, { options: { endpoint: 'calls' } });
  expect(span).toEqual({ 'gen_ai.operation.name': 'prompts/get', 'prompt.name': 'greeting' });
});

test('indexed messages have tool calls as keys, and a message for each result', () => {
  const results = ['c1', 'c2'].map((id) => ({ type: 'tool_call_response', id, response: { id } }));
  const attributes = {
    'gen_ai.input.messages': JSON.stringify([
      { role: 'assistant', parts: [{ type: 'tool_call', id: 'c1', name: 'find', arguments: {} }] },
      { role: 'tool', parts: results },
    ]),
    'gen_ai.output.messages': JSON.stringify([{ role: 'assistant', parts: [{ type: 'text', content: 'Done' }] }]),
    'gen_ai.response.finish_reasons': ['stop'],
    'gen_ai.operation.name': 'chat',
  };
  expect(adaptSpan('chat', attributes, { options: { indexedMessages: true } })).toEqual({
    ...attributes,
    'gen_ai.prompt.0.role': 'assistant',
    'gen_ai.prompt.0.tool_calls.0.id': 'c1',
    'gen_ai.prompt.0.tool_calls.0.type': 'function',
    'gen_ai.prompt.0.tool_calls.0.function': '{"name":"find","arguments":"{}"}',
    'gen_ai.prompt.1.role': 'tool',
    'gen_ai.prompt.1.content': '{"id":"c1"}',
    'gen_ai.prompt.1.tool_call_id': 'c1',
    'gen_ai.prompt.2.role': 'tool',
    'gen_ai.prompt.2.content': '{"id":"c2"}',
    'gen_ai.prompt.2.tool_call_id': 'c2',
    'gen_ai.completion.0.role': 'assistant',
    'gen_ai.completion.0.content': 'Done',
    'gen_ai.completion.0.finish_reason': 'stop',
  });
});

test('keys that were cached from separate spans are still renamed when they conflict in one', () => {
  const { adaptKeys } = weave({ apiKey: 'key', project: 'team/desk' });
  const [short, long] = [{ shelf: 1 }, { 'shelf.row': 2 }];
  expect([short, long, short, long, { ...short, ...long }].map((attributes) => adaptKeys!(attributes))).toEqual([
    short,
    long,
    short,
    long,
    { shelf_value: 1, 'shelf.row': 2 },
  ]);
});
