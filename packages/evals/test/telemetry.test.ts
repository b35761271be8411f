import { startCollector } from '@spanloom/collector';
import { evaluate } from '@spanloom/evals';
import { createTelemetry, otlp } from '@spanloom/node';
import { recordingSink } from '@spanloom/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createCases, createClockAgent } from './support.ts';

async function startTelemetry(options = {}) {
  const collector = await startCollector();
  onTestFinished(() => collector.close());
  const telemetry = createTelemetry({ serviceName: 'evals', to: [otlp({ url: collector.url })], ...options });
  const readScores = () => collector.logs().filter(({ attributes }) => attributes['gen_ai.evaluation.name']);
  return { collector, telemetry, readScores };
}

test('each trial is one trace that carries its scores, even inside another span', async () => {
  const { collector, telemetry, readScores } = await startTelemetry();
  const { target } = createClockAgent();
  async function answer(text: string) {
    if (text === 'secret failure') throw new Error(text);
    return (await target.run(text)).output;
  }
  const cases = [
    { id: 'fails', input: 'secret failure' },
    { id: 'passes', input: 'secret question' },
  ];
  const scorers = { correct: () => true, style: () => 0.5, skipped: () => null };
  const outer = telemetry.start({ operation: 'job' });
  const { results } = await outer.run(() => evaluate(answer, { cases, scorers, trials: 2, telemetry }));
  outer.end();
  await telemetry.shutdown();

  expect(new Set([outer.ref.traceId, ...results.map(({ traceId }) => traceId)]).size).toBe(5);
  for (const { caseId, trial, traceId, error } of results) {
    const spans = collector.spans().filter((span) => span.traceId === traceId);
    const root = spans.find(({ name }) => name === 'workflow.run')!;
    expect(root.parentSpanId).toBeFalsy();
    expect(root.attributes).toMatchObject({ 'spanloom.eval.case_id': caseId, 'spanloom.eval.trial': trial });
    expect(spans.filter(({ name }) => name === 'chat scripted')).toHaveLength(error ? 0 : 2);
    const scores = readScores()
      .filter((log) => log.traceId === traceId && log.spanId === root.spanId)
      .map(({ attributes }) =>
        ['gen_ai.evaluation.name', 'spanloom.score.type', 'gen_ai.evaluation.score.value']
          .map((key) => attributes[key])
          .join(' '),
      );
    expect(scores).toEqual(
      error ? ['correct boolean 0', 'style number 0', 'skipped boolean 0'] : ['correct boolean 1', 'style number 0.5'],
    );
  }
  expect(collector.rawBytes().toString('latin1')).not.toContain('secret');
});

test.each(['default', 'target'])('without the option, scores go to the %s sink', async (owner) => {
  const { telemetry, readScores } = await startTelemetry({ default: owner === 'default' });
  const { target } = createClockAgent(owner === 'target' ? { telemetry } : {});
  const { results } = await evaluate(target, { cases: [{ input: 'Time?' }], scorers: { correct: () => true } });
  await telemetry.shutdown();
  expect(readScores()).toMatchObject([{ traceId: results[0]!.traceId }]);
});

test('a sink whose score method is absent or throws changes no score', async () => {
  using warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  const broken = Object.assign(recordingSink(), { score: () => expect.unreachable() });
  for (const telemetry of [recordingSink(), broken]) {
    const report = await evaluate(String, { cases: createCases(3), scorers: { correct: () => true }, telemetry });
    expect(report).toMatchObject({ scores: { correct: { mean: 1, count: 3 } }, scorerErrors: { correct: 0 } });
    expect(telemetry.faults()).toEqual([]);
  }
  expect(warn).toHaveBeenCalledOnce();
});
