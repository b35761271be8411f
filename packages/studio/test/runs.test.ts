import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Trace, createExportRequest, createSpanId, startTestStudio } from './support.ts';

const createRunAttributes = (id: string, outcome = 'completed', attributes = {}) => ({
  'workflow.id': id,
  'spanloom.run.id': `${id}-1`,
  'spanloom.outcome': outcome,
  ...attributes,
});
const createUsage = (input: number, output: number) => ({
  'gen_ai.usage.input_tokens': input,
  'gen_ai.usage.output_tokens': output,
});

test('sums the usage of each model call once, and marks a partial cost', async () => {
  const { sendOtlp, listRuns } = await startTestStudio();
  const trace = new Trace();
  const parent = trace.addSpan(
    'invoke_agent support',
    { ...createUsage(999, 999), 'spanloom.usage.cost': 9 },
    { at: [0, 50] },
  );
  trace.addSpan('chat a', { ...createUsage(100, 10), 'spanloom.usage.cost': 0.25 }, { parent });
  const wrapper = trace.addSpan('chat b', createUsage(20, 2), { parent });
  trace.addSpan('chat b', createUsage(20, 2), { parent: wrapper });
  await sendOtlp(trace);
  expect(await listRuns()).toMatchObject([
    { name: 'support', duration: 50, inputTokens: 120, outputTokens: 12, cost: 0.25, costPartial: true },
  ]);
});

test.each([
  ['a call without usage', {}, {}, true],
  ['a call without output tokens', { 'gen_ai.usage.input_tokens': 0 }, {}, true],
  ['an embedding call', { 'gen_ai.operation.name': 'embeddings', 'gen_ai.usage.input_tokens': 0 }, {}, undefined],
  ['a rejected request', {}, { failed: true }, undefined],
])('whether %s makes the token total partial', async (_, attributes, options, expected) => {
  const { sendOtlp, listRuns } = await startTestStudio();
  const trace = new Trace();
  const parent = trace.addSpan('invoke_agent support', {}, { at: [0, 50] });
  trace.addSpan('chat a', createUsage(100, 10), { parent });
  trace.addSpan('chat b', attributes, { parent, ...options });
  await sendOtlp(trace);
  const [{ inputTokens, tokensPartial }] = await listRuns();
  expect([inputTokens, tokensPartial]).toEqual([100, expected]);
});

test('a run is listed while in progress, and keeps its URL when it ends', async () => {
  const { sendOtlp, listRuns, getApi } = await startTestStudio();
  const trace = new Trace();
  const parent = createSpanId();
  trace.addSpan('executor.process read', { 'workflow.id': 'intake' }, { parent });
  const agent = trace.addSpan('invoke_agent support', {}, { parent: createSpanId() });
  await sendOtlp(trace);
  expect(await listRuns()).toMatchObject([{ id: trace.id, name: 'intake', outcome: 'unfinished', spans: 2 }]);

  trace.addSpan('executor.process support', {}, { parent, id: trace.spans[1].parentSpanId });
  trace.addSpan('workflow.run', createRunAttributes('intake'), { id: parent, at: [0, 9] });
  await sendOtlp(trace);
  expect(await listRuns()).toMatchObject([{ name: 'intake', outcome: 'completed', spans: 4 }]);
  for (const id of [trace.id, `${trace.id}-${agent}`, 'intake-1']) {
    expect((await getApi(`runs/${id}`)).summary.id).toBe(`${trace.id}-${parent}`);
  }
});

test('a pause and its resumes are one run, whose duration excludes the wait', async () => {
  const { sendOtlp, listRuns } = await startTestStudio();
  const trace = new Trace();
  const parent = trace.addSpan('workflow.run', createRunAttributes('refund', 'paused'), { at: [0, 10] });
  await sendOtlp(trace);
  expect(await listRuns()).toMatchObject([{ outcome: 'paused' }]);
  const resume = createSpanId();
  trace.addSpan('executor.process pay', {}, { parent: resume, at: [1001, 1002] });
  await sendOtlp(trace);
  expect(await listRuns()).toMatchObject([{ outcome: 'unfinished' }]);
  trace.addSpan('workflow.run', createRunAttributes('refund', 'failed'), {
    id: resume,
    parent,
    at: [1000, 1005],
    failed: true,
  });
  trace.addSpan('workflow.run', createRunAttributes('refund'), { parent, at: [5000, 5020] });
  await sendOtlp(trace);
  const [summary, ...others] = await listRuns();
  expect([summary, others]).toMatchObject([{ outcome: 'completed', duration: 35, waited: 4985 }, []]);
  expect(summary.error).toBeUndefined();
});

test('a run that was killed and recovered is one run', async () => {
  const { sendOtlp, listRuns, getApi } = await startTestStudio();
  const trace = new Trace();
  const missingParentId = createSpanId();
  trace.addSpan('executor.process read', { 'workflow.id': 'intake' }, { parent: missingParentId });
  const parent = trace.addSpan('workflow.run', createRunAttributes('intake'), {
    parent: missingParentId,
    at: [100, 110],
  });
  trace.addSpan('executor.process file', { 'workflow.id': 'intake' }, { parent, at: [101, 102] });
  await sendOtlp(trace);
  expect(await listRuns()).toMatchObject([
    { name: 'intake', outcome: 'completed', spans: 3, duration: 11, waited: 99, tokensPartial: true },
  ]);
  expect((await getApi(`runs/${trace.id}`)).graph.steps).toMatchObject([{ id: 'read' }, { id: 'file' }]);
});

test('each invocation of a session is a run, and only a failed build is listed', async () => {
  const { sendOtlp, listRuns } = await startTestStudio();
  const [session, validBuild, failedBuild] = [new Trace(), new Trace(), new Trace()];
  const parent = session.addSpan('workflow.session', {}, { at: [10, 90] });
  for (const [index, text] of ['alpha', 'beta'].entries()) {
    const invoke = session.addSpan(
      'workflow_invoke',
      { 'workflow.id': 'chat', 'session.id': 's1' },
      { parent, at: [20 + index * 10, 25 + index * 10] },
    );
    session.addSpan('executor.process echo', { 'executor.input': text }, { parent: invoke });
  }
  validBuild.addSpan('workflow.build', { 'workflow.id': 'chat' });
  failedBuild.addSpan('workflow.build', {}, { failed: true });
  await sendOtlp(session, validBuild, failedBuild);
  expect((await listRuns()).map(({ name, outcome, spans }) => [name, outcome, spans])).toEqual([
    ['chat', 'completed', 3],
    ['chat', 'completed', 3],
    ['workflow.build', 'failed', 1],
  ]);
  expect(await listRuns('q=beta')).toHaveLength(1);
});

test('a run’s preview is an excerpt of its input, unless that is hidden', async () => {
  const { sendOtlp, listRuns } = await startTestStudio();
  const messages = [{ role: 'user', parts: [{ type: 'text', content: 'Hi' }] }];
  const inputs = [
    { 'spanloom.workflow.input': JSON.stringify({ id: 'T1', body: { text: 'Where is my order?' } }) },
    { 'gen_ai.input.messages': JSON.stringify(messages) },
    { 'gen_ai.input.messages': 'HIDDEN:non-empty' },
  ];
  const trace = new Trace();
  for (const input of inputs) trace.addSpan('invoke_agent support', input);
  await sendOtlp(trace);
  expect((await listRuns()).map((summary) => summary.preview)).toEqual([undefined, 'Hi', 'Where is my order?']);
});

test('searches by workflow, session, outcome and text', async () => {
  const { sendOtlp, listRuns, getApi } = await startTestStudio();
  const [a, b] = [new Trace(), new Trace()];
  const parent = a.addSpan('workflow.run', createRunAttributes('intake', 'failed', { 'session.id': 's1' }), {
    failed: true,
  });
  a.addSpan('executor.process triage', { 'executor.input': '"ÉCRAN 100% cassé"' }, { parent });
  const loggedSpanId = b.addSpan('workflow.run', createRunAttributes('billing', 'completed', { 'session.id': 's2' }), {
    at: [5, 6],
  });
  const log = { traceId: b.id, spanId: loggedSpanId, body: { stringValue: 'card declined' } };
  await sendOtlp(a, b, { resourceLogs: [{ scopeLogs: [{ logRecords: [log] }] }] });

  const findRunNames = async (query: Record<string, string>) =>
    (await listRuns(new URLSearchParams(query).toString())).map((summary) => summary.name);
  expect(await findRunNames({})).toEqual(['billing', 'intake']);
  const queries: Record<string, string>[] = [
    { workflow: 'intake' },
    { session: 's1' },
    { outcome: 'failed' },
    { q: 'écran TRIAGE' },
    { q: '100%' },
    { q: '%' },
    { q: a.id },
  ];
  for (const query of queries) expect(await findRunNames(query)).toEqual(['intake']);
  expect(await findRunNames({ q: 'declined' })).toEqual(['billing']);
  for (const q of ['triage declined', 'workflow.id', `' OR 1=1 --`]) expect(await findRunNames({ q })).toEqual([]);
  expect(await getApi('runs?limit=1')).toMatchObject({
    runs: [{ name: 'billing' }],
    more: true,
    names: ['billing', 'intake'],
  });
});

test('opens a trace with a depth of 20,000 spans', async () => {
  const { sendOtlp, getApi } = await startTestStudio();
  const trace = new Trace();
  let parent: string | undefined;
  for (let depth = 0; depth < 20_000; depth++)
    parent = trace.addSpan(depth % 2 ? 'executor.process a' : 'workflow.run', {}, { parent });
  await sendOtlp(trace);
  expect((await getApi(`runs/${trace.id}`)).spans).toHaveLength(20_000);
});

test('for any parents and links, every span belongs to a run that can be opened', async () => {
  const { sendOtlp, listRuns, getApi } = await startTestStudio();
  const names = [
    'workflow.run',
    'invoke_agent a',
    'executor.process x',
    'executor.process y',
    'node n',
    'message.send',
    'edge_group.process',
    'chat m',
    'GET /',
  ];
  const toSpanId = (index: number) => String(index + 1).padStart(16, '0');
  const shape = fc.record({
    name: fc.constantFrom(...names),
    parent: fc.option(fc.nat(13)),
    link: fc.nat(13),
    start: fc.nat(20),
    runId: fc.nat(1),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(shape, { minLength: 1, maxLength: 12 }), async (shapes) => {
      const trace = new Trace();
      for (const [index, { name, parent, link, start, runId }] of shapes.entries()) {
        const attributes = {
          'workflow.id': 'w',
          'spanloom.run.id': `r${runId}`,
          'edge_group.delivery_status': 'delivered',
        };
        trace.addSpan(name, attributes, {
          id: toSpanId(index),
          parent: parent === null ? undefined : toSpanId(parent),
          links: [toSpanId(link)],
          at: [start, start + 3],
        });
      }
      await sendOtlp(createExportRequest(trace.spans));
      const runViews = await Promise.all((await listRuns(`q=${trace.id}`)).map(({ id }) => getApi(`runs/${id}`)));
      expect(new Set(runViews.flatMap(({ spans }) => spans.map((span: any) => span.id))).size).toBe(shapes.length);
    }),
    { seed: 7, numRuns: 150 },
  );
});
