import { langfuse } from '@spanloom/langfuse';
import { inspect } from 'node:util';
import { beforeEach, describe, expect, test, vi } from 'vitest';

const KEYS = { publicKey: 'pk-lf-a', secretKey: 'sk-lf-b' };
const OBSERVATION = 'langfuse.observation.';

const createMessage = (role, content) => ({ role, parts: [{ type: 'text', content }] });

function adaptSpan(operation, attributes, { options = {}, ...span }: any = {}): any {
  const defaults = { name: operation, isRoot: false, failed: false, startTime: 0, endTime: 900, content: 'full' };
  return langfuse({ ...KEYS, ...options }).adapt!({ ...defaults, operation, attributes, ...span });
}

beforeEach(() => {
  vi.unstubAllEnvs();
  for (const name of Object.keys(process.env)) if (name.startsWith('LANGFUSE_')) vi.stubEnv(name, undefined);
});

describe('settings', () => {
  test('send only traces, to the EU cloud by default', () => {
    const destination = langfuse(KEYS);
    expect(destination.endpoint('traces')).toMatchObject({
      url: 'https://cloud.langfuse.com/api/public/otel/v1/traces',
      headers: { authorization: `Basic ${btoa('pk-lf-a:sk-lf-b')}`, 'x-langfuse-ingestion-version': '4' },
      gzip: true,
      maxRequestBytes: 5_000_000,
    });
    expect([destination.endpoint('metrics'), destination.endpoint('logs')]).toEqual([undefined, undefined]);
  });

  test.each(['LANGFUSE_BASE_URL', 'LANGFUSE_BASEURL', 'LANGFUSE_HOST'])('default to %s, which is read once', (name) => {
    vi.stubEnv(name, 'http://localhost:3000').stubEnv('LANGFUSE_PUBLIC_KEY', 'p').stubEnv('LANGFUSE_SECRET_KEY', 's\n');
    vi.stubEnv('LANGFUSE_RELEASE', 'r1');
    const destination = langfuse();
    vi.stubEnv('LANGFUSE_SECRET_KEY', 'later');
    expect(destination.resourceAttributes).toEqual({ 'langfuse.release': 'r1' });
    expect(destination.endpoint('traces')).toMatchObject({
      url: 'http://localhost:3000/api/public/otel/v1/traces',
      headers: { authorization: `Basic ${btoa('p:s')}` },
      gzip: false,
    });
  });

  test.each(['/', '/api/public/otel', '/api/public/otel/v1/traces'])('accept a URL that ends in %s', (suffix) => {
    expect(langfuse({ ...KEYS, url: `https://example.com/lf${suffix}` }).endpoint('traces')?.url).toBe(
      'https://example.com/lf/api/public/otel/v1/traces',
    );
  });

  test.each([
    [{ secretKey: undefined }, 'Missing option "secretKey" for "langfuse": pass it, or set LANGFUSE_SECRET_KEY.'],
    [{ publicKey: 'sk-lf-b' }, '"publicKey" for "langfuse": expected a public key (pk-lf-), not a secret key'],
    [{ secretKey: 'sk-lf-b …' }, '"secretKey" for "langfuse": expected printable ASCII characters without spaces'],
    [{ url: 'cloud.langfuse.com' }, '"url" for "langfuse": expected a URL that starts with https://'],
    [{ url: 'https://me:sk-lf-b@example.com' }, '"url" for "langfuse": expected a URL without a user'],
    [{ environment: 'my env' }, '"environment" for "langfuse": expected up to 40'],
    [{ baseUrl: 'https://example.com' }, 'Unknown option "baseUrl" for "langfuse": expected one of url,'],
    [{ tags: 'a' }, '"tags" for "langfuse": expected an array'],
    [{ content: 'all' }, '"content" for "langfuse": expected one of'],
  ])('reject %j without showing the key', (options: any, message) => {
    expect(() => langfuse({ ...KEYS, ...options })).toThrow(message);
    expect(() => langfuse({ ...KEYS, ...options })).toThrow(
      expect.objectContaining({ message: expect.not.stringContaining('sk-lf-b') }),
    );
  });

  test("never replace a blank key with the environment's", () => {
    vi.stubEnv('LANGFUSE_SECRET_KEY', 'from-env');
    expect(() => langfuse({ ...KEYS, secretKey: '' })).toThrow(
      '"secretKey" for "langfuse": expected a non-blank string',
    );
  });

  test('do not appear when the destination is printed', () => {
    const destination = langfuse(KEYS);
    expect(inspect(destination, { depth: null, showHidden: true }) + JSON.stringify(destination)).not.toMatch(
      /sk-lf-b|Basic/,
    );
  });
});

describe('generations', () => {
  const usage = {
    'gen_ai.usage.input_tokens': 100,
    'gen_ai.usage.cache_read.input_tokens': 30,
    'gen_ai.usage.cache_creation.input_tokens': 10,
    'gen_ai.usage.output_tokens': 50,
    'gen_ai.usage.reasoning.output_tokens': 20,
  };
  const input = { input: 60, input_cached_tokens: 30, input_cache_creation: 10 };

  test.each([
    ['gpt-5', { ...input, output: 30, output_reasoning_tokens: 20 }],
    ['openai/o4-mini', { ...input, output: 30, output_reasoning_tokens: 20 }],
    ['eu.anthropic.claude-sonnet-4-6', { ...input, output: 50 }],
    ['deepseek-reasoner', { ...input, output: 50 }],
    ['gpt-4o', { ...input, output: 50 }],
  ])('split the usage of %s into disjoint buckets', (model, expected) => {
    expect(
      JSON.parse(adaptSpan('chat', { ...usage, 'gen_ai.request.model': model })[`${OBSERVATION}usage_details`]),
    ).toEqual(expected);
  });

  test('have a cost and a first-token time, and no unknown usage', () => {
    const attributes = adaptSpan('chat', { 'spanloom.usage.cost': 0.25, 'gen_ai.response.time_to_first_chunk': 0.5 });
    expect(attributes[`${OBSERVATION}usage_details`]).toBeUndefined();
    expect(attributes).toEqual(
      expect.objectContaining({
        [`${OBSERVATION}type`]: 'generation',
        [`${OBSERVATION}cost_details`]: '{"total":0.25}',
        [`${OBSERVATION}completion_start_time`]: '1970-01-01T00:00:00.500Z',
      }),
    );
  });

  const call = { type: 'tool_call', id: 'c1', name: 'find', arguments: { id: 'A7' } };
  const messages = {
    'gen_ai.system_instructions': JSON.stringify([{ type: 'text', content: 'Be brief.' }]),
    'gen_ai.input.messages': JSON.stringify([createMessage('user', 'Hi')]),
    'gen_ai.output.messages': JSON.stringify([{ role: 'assistant', parts: [call], finish_reason: 'tool_call' }]),
  };

  test('have no copy of the messages, unless a prompt name would override them', () => {
    expect(adaptSpan('chat', messages)).not.toHaveProperty([`${OBSERVATION}input`]);
    const named = adaptSpan('chat', { ...messages, 'gen_ai.prompt.name': 'greeting' });
    expect(JSON.parse(named[`${OBSERVATION}input`])).toEqual([
      createMessage('system', 'Be brief.'),
      createMessage('user', 'Hi'),
    ]);
    expect(named[`${OBSERVATION}output`]).toBe(messages['gen_ai.output.messages']);
  });

  test('have indexed messages on request, unless they are hidden', () => {
    const options = { indexedMessages: true };
    const getIndexed = (...args: [any, any?]) =>
      Object.entries(adaptSpan('chat', ...args)).filter(([key]) => /^gen_ai\.(prompt|completion)/.test(key));
    expect(Object.fromEntries(getIndexed(messages, { options }))).toEqual({
      'gen_ai.prompt.0.role': 'system',
      'gen_ai.prompt.0.content': 'Be brief.',
      'gen_ai.prompt.1.role': 'user',
      'gen_ai.prompt.1.content': 'Hi',
      'gen_ai.completion.0.role': 'assistant',
      'gen_ai.completion.0.content': JSON.stringify([
        { id: 'c1', type: 'function', function: { name: 'find', arguments: '{"id":"A7"}' } },
      ]),
      'gen_ai.completion.0.finish_reason': 'tool_call',
    });
    expect([getIndexed(messages), getIndexed({ 'gen_ai.input.messages': 'HIDDEN:non-empty' }, { options })]).toEqual([
      [],
      [],
    ]);
  });
});

describe('observations', () => {
  test.each([
    [{ 'error.type': 'E1', 'error.message': 'HIDDEN:non-empty' }, true, 'ERROR', 'E1'],
    [{ 'error.type': 'E1', 'error.message': 'No stock' }, true, 'ERROR', 'E1: No stock'],
    [{ 'spanloom.outcome': 'cancelled' }, false, 'WARNING', 'cancelled'],
    [{ 'spanloom.outcome': 'paused' }, false, undefined, undefined],
  ])('have the level and status message for %j', (attributes, failed, level, message) => {
    const span = adaptSpan('workflow.run', attributes, { failed });
    expect([span[`${OBSERVATION}level`], span[`${OBSERVATION}status_message`]]).toEqual([level, message]);
  });

  test.each([[['b', 'c']], ['b, c'], ['["b","c"]']])('add the tags %j to those of the destination', (attributes) => {
    const span = adaptSpan('node', { 'langfuse.trace.tags': attributes }, { options: { tags: ['a', 'b'] } });
    expect(span['langfuse.trace.tags']).toEqual(['a', 'b', 'c']);
  });

  test('keep the attributes that the application set', () => {
    const attributes = { [`${OBSERVATION}type`]: 'retriever', 'deployment.environment.name': 'staging' };
    expect(adaptSpan('executor.process', attributes, { options: { environment: 'prod' } })).toMatchObject({
      ...attributes,
      'langfuse.environment': 'staging',
    });
  });

  test('of another library get the labels and no type', () => {
    expect(
      adaptSpan(undefined, { 'gen_ai.operation.name': 'embeddings' }, { options: { environment: 'prod' } }),
    ).toEqual({
      'gen_ai.operation.name': 'embeddings',
      'langfuse.environment': 'prod',
    });
  });

  test('of a recovered run replace the root that was lost', () => {
    expect(adaptSpan('workflow.run', { 'spanloom.run.recovered': true })['langfuse.internal.is_app_root']).toBe(true);
  });
});
