import { expect, test } from 'vitest';
import { EPOCH, Trace, createExportRequest, createRunningRequest, formatGraph, startTestStudio } from './support.ts';

const RUN = { 'workflow.id': 'pay', 'workflow.name': 'Payments', 'spanloom.run.id': 'r1' };

/** A run whose step `read` has ended, and whose step `charge` ends after a minute. */
function createTrace() {
  const trace = new Trace();
  const parent = trace.addSpan('workflow.run', RUN, { at: [0, 60_000] });
  trace.addSpan('executor.process read', { 'workflow.id': 'pay' }, { parent, at: [1, 100] });
  trace.addSpan('executor.process charge', { 'workflow.id': 'pay' }, { parent, at: [100, 59_000] });
  const [run, read, charge] = trace.spans;
  return { trace, progress: [createExportRequest([read]), createRunningRequest([run, charge])] };
}

test('a run in progress has its name, its run id and its current step', async () => {
  const { sendOtlp, listRuns, getApi } = await startTestStudio();
  await sendOtlp(...createTrace().progress);
  expect(await listRuns()).toMatchObject([
    { name: 'Payments', outcome: 'unfinished', duration: 2100, currentStep: { name: 'charge', start: EPOCH + 100 } },
  ]);
  expect(formatGraph((await getApi('runs/r1')).graph)).toBe('read: completed\ncharge: running');
});

test('a span replaces its running record, whichever arrives first', async () => {
  const { sendOtlp, listRuns } = await startTestStudio();
  const [early, late] = [createTrace(), createTrace()];
  await sendOtlp(...early.progress, early.trace, late.trace, ...late.progress);
  const runs = await listRuns();
  expect(runs.map(({ outcome, spans, duration, currentStep }) => [outcome, spans, duration, currentStep])).toEqual([
    ['completed', 3, 60_000, undefined],
    ['completed', 3, 60_000, undefined],
  ]);
});

test('after a kill and a recovery, the dead step is interrupted and the dead time is left out', async () => {
  const { sendOtlp, listRuns, getApi } = await startTestStudio();
  const { trace, progress } = createTrace();
  const attributes = { ...RUN, 'spanloom.run.recovered': true };
  const parent = trace.addSpan('workflow.run', attributes, { parent: trace.spans[0].spanId, at: [90_000, 90_050] });
  trace.addSpan('executor.process charge', { 'workflow.id': 'pay' }, { parent, at: [90_001, 90_040] });
  await sendOtlp(...progress, createExportRequest(trace.spans.slice(3)));
  expect(await listRuns()).toMatchObject([
    { outcome: 'completed', duration: 2150, waited: 87_900, tokensPartial: true },
  ]);
  const { graph, spans } = await getApi('runs/r1');
  expect(formatGraph(graph)).toBe('read: completed\ncharge: completed');
  expect(spans.filter((span: any) => span.outcome === 'interrupted').map((span: any) => span.subject)).toEqual([
    'Payments',
    'charge',
  ]);
});
