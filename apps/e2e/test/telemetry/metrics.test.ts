import { agent } from '@spanloom/agent';
import { metricFilter, restrictToolNameCardinality } from '@spanloom/metrics';
import { otlp } from '@spanloom/node';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { expect, test } from 'vitest';
import { EXPECTED_INSTRUMENTS, getInstruments } from './expected-instruments.ts';
import { createDeskWorkflow, QUESTION, collectSpans, startTestCollector, createTestTelemetry } from './support.ts';

const CALLS = 'spanloom.gen_ai.client.tool.call.count';
const DURATION = 'gen_ai.client.operation.duration';

const createOtlp = (url) => otlp({ url });

/** Counts the measurements of `metric`, grouped by the attribute `key`. */
function countByAttribute(collector, metric, key) {
  const counts = {};
  for (const { attributes, count, value } of collector.metric(metric).points)
    counts[attributes[key] ?? '-'] = (counts[attributes[key] ?? '-'] ?? 0) + (count ?? value);
  return counts;
}

test('names, types, units and buckets on the wire', async () => {
  const { collector } = await collectSpans(createOtlp, (telemetry) =>
    Array.fromAsync(createDeskWorkflow().stream(QUESTION, { telemetry })),
  );
  expect(getInstruments(collector)).toEqual(EXPECTED_INSTRUMENTS);
  const model = { 'gen_ai.operation.name': 'chat', 'gen_ai.provider.name': 'openai', 'gen_ai.request.model': 'gpt-5' };
  expect(collector.metric('gen_ai.client.token.usage')!.points).toMatchObject([
    { attributes: { ...model, 'gen_ai.token.type': 'input' }, value: 20, count: 2 },
    { attributes: { ...model, 'gen_ai.token.type': 'output' }, value: 10, count: 2 },
  ]);
  expect(countByAttribute(collector, DURATION, 'gen_ai.provider.name')).toEqual({ openai: 2, spanloom: 1 });
});

test.each([0, 0.1, 1])('every run counts when %d of them are sampled, whatever is omitted', async (sampler) => {
  const flow = createDeskWorkflow();
  const { collector, spans } = await collectSpans(
    createOtlp,
    (telemetry) => Promise.all(Array.from({ length: 200 }, () => flow.run(QUESTION, { telemetry }))),
    { sampler, omit: ['edge_group.process', 'chat'] },
  );
  expect(spans.filter(({ name }) => name === 'workflow.run').length / 200).toBeCloseTo(sampler, 0);
  expect(countByAttribute(collector, 'spanloom.workflow.run.duration', 'spanloom.outcome')).toEqual({ completed: 200 });
  expect(countByAttribute(collector, 'spanloom.workflow.run.active', 'workflow.id')).toEqual({ desk: 0 });
  expect(countByAttribute(collector, 'spanloom.executor.duration', 'executor.id')).toEqual({
    triage: 200,
    support: 200,
  });
  expect(countByAttribute(collector, 'spanloom.edge_group.messages', 'edge_group.delivery_status')).toEqual({
    delivered: 200,
    'dropped condition false': 200,
  });
  expect(countByAttribute(collector, 'gen_ai.client.token.usage', 'gen_ai.token.type')).toEqual({
    input: 400,
    output: 400,
  });
  expect(countByAttribute(collector, CALLS, 'spanloom.tool.call.status')).toEqual({ success: 200 });
});

test('a failure has its type, an abort none, and a call still open at shutdown _OTHER', async () => {
  const { collector } = await collectSpans(createOtlp, async (telemetry) => {
    const runAgent = (modelId, reply, signal?) =>
      agent('a', { model: scriptedModel(reply, { modelId }) }).run('Hi', { telemetry, signal });
    await expect(runAgent('fails', [new RangeError('no')])).rejects.toThrow('a');

    const abort = new AbortController();
    const aborting = () => (abort.abort(new Error('stop')), abort.signal.reason);
    await expect(runAgent('aborted', aborting, abort.signal)).rejects.toThrow('stop');

    await new Promise((called) => void runAgent('hangs', () => (called(0), new Promise(() => {}))));
  });
  const errors = collector
    .metric(DURATION)!
    .points.map(({ attributes }) => [attributes['gen_ai.request.model'], attributes['error.type']]);
  expect(errors).toEqual([
    ['fails', 'RangeError'],
    ['aborted', undefined],
    ['hangs', '_OTHER'],
  ]);
});

test('views narrow what is exported, and spans keep the real name', async () => {
  const views = [restrictToolNameCardinality(['refund']), metricFilter(CALLS, ['gen_ai.tool.name'])];
  const { collector, findSpan } = await collectSpans(
    createOtlp,
    (telemetry) => createDeskWorkflow().run(QUESTION, { telemetry }),
    { views },
  );
  expect(collector.metric(CALLS)!.points.map(({ attributes }) => attributes)).toEqual([
    { 'gen_ai.tool.name': 'filtered' },
  ]);
  expect(countByAttribute(collector, DURATION, 'gen_ai.tool.name')).toEqual({ '-': 2, filtered: 1 });
  expect(findSpan('execute_tool find_order').attributes['gen_ai.tool.name']).toBe('find_order');
});

test('50,000 runs with unique ids and model-generated tool names add no series', { timeout: 180_000 }, async () => {
  const collector = await startTestCollector();
  const telemetry = createTestTelemetry({ to: [otlp({ url: collector.url, signals: ['metrics'] })] });
  let callCount = 0;
  const model = scriptedModel(({ prompt }) =>
    prompt.at(-1)?.role === 'tool' ? says('Sorry.') : calls(`invented_${callCount++}`),
  );
  const guesser = agent('guesser', { model });

  async function getSeriesAfter(runs) {
    for (let run = callCount; run < runs; run++) {
      await guesser.run('Hi', {
        telemetry,
        runId: `run-${run}`,
        sessionId: `session-${run}`,
        userId: `user-${run}`,
        attributes: { 'request.id': run },
      });
      // The scripted model retains every call.
      (model.calls as unknown[]).length = 0;
    }
    await telemetry.flush();
    return Object.fromEntries(
      collector.metrics().map(({ name, points }) => [name, points.map(({ attributes }) => attributes)]),
    );
  }

  const early = await getSeriesAfter(1);
  expect(await getSeriesAfter(50_000)).toEqual(early);
  expect(countByAttribute(collector, CALLS, 'gen_ai.tool.name')).toEqual({ unknown: 50_000 });
});
