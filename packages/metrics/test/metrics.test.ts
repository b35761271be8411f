import { AggregationTemporality, MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { metricFilter, restrictToolNameCardinality, spanMetrics } from '@spanloom/metrics';
import { describe, expect, test } from 'vitest';

const DURATION = 'gen_ai.client.operation.duration';
const TOKENS = 'gen_ai.client.token.usage';
const CALLS = 'spanloom.gen_ai.client.tool.call.count';
const STATUS = 'spanloom.tool.call.status';

const MODEL = { 'gen_ai.operation.name': 'chat', 'gen_ai.provider.name': 'openai', 'gen_ai.request.model': 'gpt-5' };
const TOOL = {
  'gen_ai.operation.name': 'execute_tool',
  'gen_ai.provider.name': 'spanloom',
  'gen_ai.tool.name': 'find',
};
const IDS = { 'session.id': 's', 'user.id': 'u', 'spanloom.run.id': 'r', 'gen_ai.conversation.id': 'c' };

class TestReader extends MetricReader {
  protected override async onForceFlush() {}
  protected override async onShutdown() {}

  /** Returns each metric's points, as `[attributes, sum]`. */
  async getPoints() {
    const { scopeMetrics } = (await this.collect()).resourceMetrics;
    const metrics: any[] = scopeMetrics.flatMap((scope) => scope.metrics);
    return Object.fromEntries(
      metrics.map(({ descriptor, dataPoints }) => [
        descriptor.name,
        dataPoints.map(({ attributes, value }) => [attributes, value.sum ?? value]),
      ]),
    );
  }
}

function setUp(views?) {
  const reader = new TestReader();
  const delta = new TestReader({ aggregationTemporalitySelector: () => AggregationTemporality.DELTA });
  const metrics = spanMetrics(new MeterProvider({ readers: [reader, delta] }).getMeter('test'), views);
  const endSpan = (operation, attributes, errorType?, kind: any = 'internal') =>
    metrics.ended({ operation, kind, attributes: { ...IDS, ...attributes } }, 2, errorType);
  return { metrics, endSpan, delta, getPoints: () => reader.getPoints() };
}

describe('model calls', () => {
  test('record a duration, tokens by type and the time to the first chunk', async () => {
    const { endSpan, getPoints } = setUp();
    const model = { ...MODEL, 'gen_ai.response.model': 'gpt-5-1' };
    endSpan('chat', {
      ...model,
      'gen_ai.usage.input_tokens': 100,
      'gen_ai.usage.output_tokens': 0,
      'gen_ai.response.time_to_first_chunk': 0.5,
    });
    expect(await getPoints()).toEqual({
      [DURATION]: [[model, 2]],
      [TOKENS]: [
        [{ ...model, 'gen_ai.token.type': 'input' }, 100],
        [{ ...model, 'gen_ai.token.type': 'output' }, 0],
      ],
      'gen_ai.client.operation.time_to_first_chunk': [[model, 0.5]],
    });
  });

  test('have an error type only on failure, and no tokens unless they are known', async () => {
    const { endSpan, getPoints } = setUp();
    endSpan('chat', { ...MODEL, 'gen_ai.response.model': undefined, 'gen_ai.usage.input_tokens': Infinity }, '_OTHER');
    const totals = { 'spanloom.usage.input_tokens': 5, 'spanloom.usage.cost': 1 };
    endSpan('invoke_agent', { ...MODEL, ...totals, 'spanloom.run.id': undefined });
    expect(await getPoints()).toStrictEqual({
      [DURATION]: [[{ ...MODEL, 'error.type': '_OTHER' }, 2]],
      'spanloom.agent.run.duration': [[{ 'spanloom.outcome': 'completed' }, 2]],
    });
  });
});

describe('tool calls', () => {
  test.each([
    ['success', undefined, 'success'],
    ['denied', undefined, 'denied'],
    ['validation_failed', 'invalid_arguments', 'validation_failed'],
    [undefined, '_OTHER', 'error'],
  ])('with the status %s and the error %s count as %s', async (status, errorType, expectedStatus) => {
    const { endSpan, getPoints } = setUp();
    endSpan('execute_tool', { 'gen_ai.tool.name': 'find', [STATUS]: status }, errorType);
    expect(await getPoints()).toEqual({
      [DURATION]: [[{ ...TOOL, 'error.type': errorType }, 2]],
      [CALLS]: [[{ ...TOOL, [STATUS]: expectedStatus }, 1]],
    });
  });

  test.each(['paused', 'cancelled'])('that were %s are not counted', async (outcome) => {
    const { endSpan, getPoints } = setUp();
    endSpan('execute_tool', { 'gen_ai.tool.name': 'find', 'spanloom.outcome': outcome });
    expect(await getPoints()).toEqual({});
  });

  test('over MCP count on the client only', async () => {
    const { endSpan, getPoints } = setUp();
    const request = { 'mcp.method.name': 'tools/call', 'gen_ai.tool.name': 'find', 'network.transport': 'pipe' };
    const attributes = { ...request, [STATUS]: 'error', 'jsonrpc.request.id': '7', 'mcp.session.id': 'm' };
    endSpan('tools/call', attributes, 'tool_error', 'client');
    endSpan('tools/call', attributes, 'tool_error', 'server');
    endSpan('tools/list', { 'mcp.method.name': 'tools/list' }, undefined, 'client');
    const failed = [{ ...request, 'error.type': 'tool_error' }, 2];
    expect(await getPoints()).toEqual({
      [DURATION]: [[{ ...TOOL, 'error.type': 'tool_error' }, 2]],
      [CALLS]: [[{ ...TOOL, [STATUS]: 'error' }, 1]],
      'mcp.client.operation.duration': [failed, [{ 'mcp.method.name': 'tools/list' }, 2]],
      'mcp.server.operation.duration': [failed],
    });
  });
});

describe('workflows', () => {
  const workflow = { 'workflow.id': 'intake' };

  test.each(['workflow.run', 'workflow_invoke'])('a %s is active until it ends', async (operation) => {
    const { metrics, endSpan, getPoints } = setUp();
    for (const started of [operation, operation, 'workflow.session'])
      metrics.started({ operation: started, kind: 'internal', attributes: workflow });
    expect(await getPoints()).toEqual({ 'spanloom.workflow.run.active': [[workflow, 2]] });
    endSpan(operation, { ...workflow, 'spanloom.outcome': 'paused' });
    endSpan(operation, workflow, '_OTHER');
    expect(await getPoints()).toEqual({
      'spanloom.workflow.run.active': [[workflow, 0]],
      'spanloom.workflow.run.duration': [
        [{ ...workflow, 'spanloom.outcome': 'paused' }, 2],
        [{ ...workflow, 'spanloom.outcome': 'failed', 'error.type': '_OTHER' }, 2],
      ],
    });
  });

  test('steps are recorded correctly for a cumulative and a delta reader together', async () => {
    const { endSpan, getPoints, delta } = setUp();
    const executor = { ...workflow, 'executor.id': 'triage' };
    const edge = { ...workflow, 'edge_group.id': 'e1', 'edge_group.delivery_status': 'delivered' };
    const getExpected = (steps) => ({
      'spanloom.executor.duration': [[executor, 2 * steps]],
      'spanloom.edge_group.messages': [[edge, steps]],
    });
    for (const steps of [1, 2]) {
      endSpan('executor.process', executor);
      endSpan('message.send', {});
      endSpan('edge_group.process', edge);
      expect([await getPoints(), await delta.getPoints()]).toEqual([getExpected(steps), getExpected(1)]);
    }
    expect(await delta.getPoints()).toEqual({});
  });
});

test.each(['client', 'server'])('an MCP %s has the buckets of its conventions', async (kind) => {
  const { endSpan, delta } = setUp();
  endSpan('ping', { 'mcp.method.name': 'ping' }, undefined, kind);
  const boundaries = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300];
  expect((await delta.collect()).resourceMetrics.scopeMetrics[0]!.metrics).toMatchObject([
    {
      descriptor: { name: `mcp.${kind}.operation.duration`, unit: 's' },
      dataPoints: [{ value: { buckets: { boundaries } } }],
    },
  ]);
});

test('dropped spans are counted by destination and reason', async () => {
  const { metrics, getPoints } = setUp();
  metrics.dropped('weave', 'rejected', 3);
  expect(await getPoints()).toEqual({
    'spanloom.telemetry.spans.dropped': [
      [{ 'spanloom.telemetry.destination': 'weave', 'spanloom.telemetry.reason': 'rejected' }, 3],
    ],
  });
});

test('series are limited to 2,000 across collections, and no count is lost', async () => {
  const { endSpan, getPoints } = setUp();
  for (let call = 1; call <= 5000; call++) {
    endSpan('execute_tool', { 'gen_ai.tool.name': `tool_${call}` });
    if (call % 1000 === 0) await getPoints();
  }
  const series = (await getPoints())[CALLS];
  expect(series).toHaveLength(2000);
  expect(series.at(-1)).toEqual([{ 'otel.metric.overflow': true }, 3001]);
});

describe('views', () => {
  test('metricFilter merges the points of one metric', async () => {
    const { endSpan, getPoints } = setUp([metricFilter(CALLS, [STATUS])]);
    for (const name of ['find', 'refund']) endSpan('execute_tool', { 'gen_ai.tool.name': name });
    const all = await getPoints();
    expect(all[CALLS]).toEqual([[{ [STATUS]: 'success' }, 2]]);
    expect(all[DURATION]).toHaveLength(2);
  });

  test.each([
    [undefined, 'filtered'],
    ['other', 'other'],
  ])('restrictToolNameCardinality uses the fallback %s', async (fallback, label) => {
    const { endSpan, getPoints } = setUp([restrictToolNameCardinality(new Set(['find']), fallback)]);
    endSpan('chat', MODEL);
    for (const name of ['find', 'a', 'b'])
      endSpan('tools/call', { 'mcp.method.name': 'tools/call', 'gen_ai.tool.name': name }, undefined, 'client');
    const all = await getPoints();
    const getToolNames = (metric) => all[metric].map(([attributes, sum]) => [attributes['gen_ai.tool.name'], sum]);
    expect(getToolNames(CALLS)).toEqual([
      ['find', 1],
      [label, 2],
    ]);
    expect(getToolNames(DURATION)).toEqual([
      [undefined, 2],
      ['find', 2],
      [label, 4],
    ]);
    expect(getToolNames('mcp.client.operation.duration')).toEqual([
      ['find', 2],
      [label, 4],
    ]);
  });

  test('invalid arguments are rejected by name', () => {
    expect(() => metricFilter('gen_ai.tokens', [])).toThrow(
      /"name" for "metricFilter": expected one of 'gen_ai.client.token.usage'/,
    );
    expect(() => restrictToolNameCardinality('find')).toThrow(
      '"allowed" for "restrictToolNameCardinality": expected an array or a set of strings',
    );
    expect(() => setUp([{ instrumentName: CALLS }])).toThrow(
      '"views[0]" for "spanMetrics": expected the result of metricFilter()',
    );
  });
});
