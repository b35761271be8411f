import { datadog } from '@spanloom/datadog';
import { inspect } from 'node:util';
import { beforeEach, describe, expect, test, vi } from 'vitest';

const apiKey = 'dd-secret';

function adaptSpan(operation, attributes): any {
  const span = { name: operation, isRoot: false, failed: false, startTime: 0, endTime: 900, content: 'full' } as const;
  return datadog({ apiKey }).adapt!({ ...span, operation, attributes });
}

beforeEach(() => {
  vi.unstubAllEnvs();
  for (const name of Object.keys(process.env)) if (name.startsWith('DD_')) vi.stubEnv(name, undefined);
});

describe('settings', () => {
  test.each([
    undefined,
    'us3.datadoghq.com',
    'us5.datadoghq.com',
    'datadoghq.eu',
    'ap1.datadoghq.com',
    'ap2.datadoghq.com',
    'uk1.datadoghq.com',
  ])('select the site %s', (site) => {
    const destination = datadog({ apiKey, site });
    const base = `https://otlp.${site ?? 'datadoghq.com'}`;
    expect(destination.endpoint('traces')).toMatchObject({
      url: `${base}/v1/traces`,
      headers: { 'dd-api-key': apiKey, 'dd-otlp-source': 'llmobs' },
    });
    expect(destination.endpoint('metrics')).toMatchObject({
      url: `${base}/v1/metrics`,
      headers: { 'dd-api-key': apiKey },
      gzip: true,
    });
  });

  test('default to the environment', () => {
    vi.stubEnv('DD_API_KEY', 'k')
      .stubEnv('DD_SITE', 'datadoghq.eu')
      .stubEnv('DD_LLMOBS_ML_APP', 'desk')
      .stubEnv('DD_ENV', 'prod');
    expect(datadog().endpoint('traces')).toMatchObject({
      url: 'https://otlp.datadoghq.eu/v1/traces',
      headers: { 'dd-api-key': 'k' },
    });
    expect(datadog().resourceAttributes).toEqual({
      dd_llmobs_enabled: true,
      'service.name': 'desk',
      'deployment.environment.name': 'prod',
    });
  });

  test('send metrics and no logs by default', () => {
    expect(datadog({ apiKey }).endpoint('logs')).toBeUndefined();
    const changed = datadog({ apiKey, url: 'http://localhost:4318/v1/traces', metrics: false, logs: true });
    expect([changed.endpoint('metrics'), changed.endpoint('logs')?.url]).toEqual([
      undefined,
      'http://localhost:4318/v1/logs',
    ]);
  });

  test.each([
    [{}, /"apiKey".*DD_API_KEY/],
    [{ apiKey, site: 'ddog-gov.com' }, /a site with LLM Observability/],
    [{ apiKey, site: 'datadoghq.co' }, /datadoghq\.eu.*set "url"/],
  ])('reject %j', (options, message) => {
    expect(() => datadog(options)).toThrow(message);
  });

  test('do not appear when the destination is printed', () => {
    expect(
      inspect(datadog({ apiKey }), { depth: null, showHidden: true }) + JSON.stringify(datadog({ apiKey })),
    ).not.toContain(apiKey);
  });
});

describe('spans', () => {
  test("show a step's input and output as messages", () => {
    const span = adaptSpan('executor.process', {
      'executor.input': '"a \\"bug\\""',
      'executor.output': '{"spam":false}',
    });
    expect(JSON.parse(span['gen_ai.input.messages'])).toEqual([
      { role: 'user', parts: [{ type: 'text', content: 'a "bug"' }] },
    ]);
    expect(JSON.parse(span['gen_ai.output.messages'])).toEqual([
      { role: 'assistant', parts: [{ type: 'text', content: '{"spam":false}' }] },
    ]);
  });

  test('have no messages for hidden content', () => {
    const attributes = { 'spanloom.node.input': 'HIDDEN:non-empty' };
    expect(adaptSpan('node', attributes)).toEqual({ ...attributes, 'gen_ai.operation.name': 'node' });
  });

  test('have a total only if both counts are known', () => {
    expect(adaptSpan('chat', { 'gen_ai.usage.input_tokens': 5 })['gen_ai.usage.total_tokens']).toBeUndefined();
  });

  test('list only tools that have a name', () => {
    const truncated = JSON.stringify([{ type: 'function', name: 'find' }, { type: 'function' }, '…[truncated]']);
    expect(adaptSpan('chat', { 'gen_ai.tool.definitions': truncated })['gen_ai.tool.definitions']).toBe(
      '[{"type":"function","name":"find"}]',
    );
  });
});
