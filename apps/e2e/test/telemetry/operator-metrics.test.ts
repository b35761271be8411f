import { agent } from '@spanloom/agent';
import { addMetricAttribute, otlp } from '@spanloom/node';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { describe, expect, test } from 'vitest';
import { collectSpans, createDeskWorkflow, createSupportAgent, QUESTION } from './support.ts';

const RUNS = 'spanloom.workflow.run.duration';
const AGENT_RUNS = 'spanloom.agent.run.duration';
const COST = 'spanloom.gen_ai.client.cost';

const createOtlp = (url) => otlp({ url });
const getPoints = (collector, name) =>
  collector.metric(name).points.map(({ attributes, count, value }) => [attributes, count ?? value]);
const createPricedAgent = (id, modelId, dollars) =>
  agent(id, { model: scriptedModel(() => says('Hi.'), { modelId }), prices: () => dollars });

test('a direct agent run is a run, and its failure has the error type', async () => {
  const looping = agent('looping', { model: scriptedModel(() => calls('missing')), maxTurns: 2 });
  const { collector } = await collectSpans(createOtlp, async (telemetry) => {
    await expect(looping.run('Go', { telemetry })).rejects.toMatchObject({ code: 'max_turns' });
    await using session = createSupportAgent().session({ telemetry });
    await session.invoke(QUESTION);
  });
  const failed = { 'spanloom.outcome': 'failed', 'error.type': 'max_turns' };
  expect(getPoints(collector, RUNS)).toEqual([
    [{ 'workflow.id': 'looping', ...failed }, 1],
    [{ 'workflow.id': 'support', 'spanloom.outcome': 'completed' }, 1],
  ]);
  expect(getPoints(collector, AGENT_RUNS)[0]).toEqual([{ 'gen_ai.agent.name': 'looping', ...failed }, 1]);
  expect(getPoints(collector, 'spanloom.workflow.run.active').map(([, value]) => value)).toEqual([0, 0]);
});

test('an agent inside a workflow is an agent run, and not a second run', async () => {
  const { collector } = await collectSpans(createOtlp, (telemetry) =>
    createDeskWorkflow().run(QUESTION, { telemetry }),
  );
  const completed = { 'spanloom.outcome': 'completed' };
  expect(getPoints(collector, RUNS)).toEqual([[{ 'workflow.id': 'desk', ...completed }, 1]]);
  expect(getPoints(collector, AGENT_RUNS)).toEqual([[{ 'gen_ai.agent.name': 'support', ...completed }, 1]]);
});

test('cost is in dollars by model and agent, and is absent for an unpriced call', async () => {
  const [writer, editor] = [createPricedAgent('writer', 'large', 0.25), createPricedAgent('editor', 'small', 0.125)];
  const { collector } = await collectSpans(createOtlp, async (telemetry) => {
    for (const each of [writer, writer, editor, createSupportAgent()]) await each.run('Hi', { telemetry });
  });
  expect(collector.metric(COST)).toMatchObject({ unit: '{USD}', monotonic: true });
  expect(getPoints(collector, COST)).toMatchObject([
    [{ 'gen_ai.agent.name': 'writer', 'gen_ai.request.model': 'large' }, 0.5],
    [{ 'gen_ai.agent.name': 'editor', 'gen_ai.request.model': 'small' }, 0.125],
  ]);
});

describe('addMetricAttribute', () => {
  async function runForTenants(options) {
    const writer = createPricedAgent('writer', 'large', 0.25);
    const { collector } = await collectSpans(
      createOtlp,
      async (telemetry) => {
        for (const tenant of ['a', 'b', 'a', 'c', 'd', undefined])
          await writer.run('Hi', { telemetry, attributes: { tenant } });
      },
      { views: [addMetricAttribute('tenant', options)] },
    );
    return (name) => Object.fromEntries(getPoints(collector, name).map(([{ tenant = '-' }, value]) => [tenant, value]));
  }

  test('records the first values, and the others as the fallback', async () => {
    const getByTenant = await runForTenants({ maxValues: 2 });
    expect(getByTenant(COST)).toEqual({ a: 0.5, b: 0.25, other: 0.5, '-': 0.25 });
    for (const name of [RUNS, AGENT_RUNS]) expect(getByTenant(name)).toEqual({ a: 2, b: 1, other: 2, '-': 1 });
    expect(getByTenant('gen_ai.client.operation.duration')).toEqual({ '-': 6 });
  });

  test('records the allowed values, in the named metrics', async () => {
    const getByTenant = await runForTenants({ allowed: ['d'], fallback: 'small', metrics: [RUNS] });
    expect([getByTenant(RUNS), getByTenant(COST)]).toEqual([{ d: 1, small: 4, '-': 1 }, { '-': 1.5 }]);
  });

  test.each([['user.id'], [''], ['tenant', { maxValues: Infinity }], ['tenant', { metrics: ['cost'] }]])(
    'rejects %j',
    (...[key, options]: any[]) => {
      expect(() => addMetricAttribute(key, options)).toThrow(expect.objectContaining({ code: 'invalid_option' }));
    },
  );
});
