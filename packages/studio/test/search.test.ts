import { expect, test } from 'vitest';
import { EPOCH, Trace, createScoreRequest, startTestStudio, toUnixNanos } from './support.ts';

function createTrace(name: string, attributes: object = {}, start = 0) {
  const trace = new Trace();
  trace.addSpan('workflow.run', { 'workflow.id': name, ...attributes }, { at: [start, start + 1] });
  return trace;
}

const withInput = (input: unknown) => ({ 'spanloom.workflow.input': JSON.stringify(input) });

test.each([
  ['red', withInput('A red bicycle'), { 'edge_group.delivery_status': 'delivered' }],
  ['4711', withInput({ order: 4711 }), { 'spanloom.run.id': '0a1b2c3d-0000-4711-8000-0a4711b2c3d4', hex: 'ab4711cd' }],
  ['C:\\temp\\new', withInput({ path: 'C:\\temp\\new' }), withInput('C:\temp\new')],
  ['second', withInput('first\nsecond'), withInput('seconds')],
  ['second', withInput({ arguments: JSON.stringify({ text: 'first\nsecond' }) }), {}],
  ['second', { 'spanloom.workflow.input': '{"text":"first\\nsecond thi' }, {}],
  ['disk', { note: '[warn] disk full' }, {}],
  ['9007199254740993', { 'spanloom.workflow.input': '{"id":9007199254740993}' }, withInput(9007199254740992)],
  ['cafe', withInput('Un CAFÉ noir'), withInput('cafeteria')],
  ['订单', withInput('我的订单在哪里'), withInput('单订')],
  ['C++', withInput('Written in C++.'), withInput('Written in C.')],
  ['🙂', withInput('Thanks 🙂'), withInput('Thanks')],
  ['order-42', withInput('About order-42'), withInput(['order', 42])],
  ['"late again"', withInput('It is late, again'), withInput('Again it is late')],
  ['deliv*', withInput('Delivery'), withInput('undelivered')],
  ['0a1b2c3d', { 'spanloom.run.id': '0a1b2c3d-0000-4711-8000-0a4711b2c3d4' }, {}],
  ['NOT', withInput('It is not'), withInput('nothing')],
  ['role', withInput({ role: 1 }), { 'gen_ai.input.messages': '[{"role":"user","parts":[]}]' }],
])('%s finds whole words of the values as they were written', async (query, matching, other) => {
  const { sendOtlp, listRuns } = await startTestStudio();
  await sendOtlp(createTrace('a', matching), createTrace('b', other));
  expect(await listRuns(`q=${encodeURIComponent(query)}`)).toMatchObject([{ name: 'a', matches: { length: 1 } }]);
});

test('says where each word matched, event names included', async () => {
  const { sendOtlp, listRuns } = await startTestStudio();
  const trace = createTrace('intake');
  const input = JSON.stringify({ text: 'Please send the Red one\nby Monday' });
  const spanId = trace.addSpan(
    'executor.process triage',
    { 'executor.input': input },
    { parent: trace.spans[0].spanId },
  );
  trace.spans[1].events = [{ name: 'cache.miss', timeUnixNano: toUnixNanos(1) }];
  await sendOtlp(trace);
  expect((await listRuns('q=red+cache.miss'))[0].matches).toEqual([
    {
      spanId,
      location: 'executor.process triage · executor.input',
      before: 'Please send the ',
      text: 'Red',
      after: ' one by Monday',
    },
    { spanId, location: 'executor.process triage · event', before: '', text: 'cache.miss', after: '' },
  ]);
});

test('no query is a syntax error, and punctuation alone matches nothing', async () => {
  const { sendOtlp, listRuns } = await startTestStudio();
  await sendOtlp(createTrace('a'));
  for (const query of ['"', '""', '*', '(', 'x OR', 'words:x', '\0', '_', 'NEAR(x y)', '\ud83d'.toWellFormed()])
    expect([query, await listRuns(`q=${encodeURIComponent(query)}`)]).toEqual([query, []]);
});

test('the index follows a run as it gains spans', async () => {
  const { sendOtlp, listRuns } = await startTestStudio();
  const trace = new Trace();
  trace.addSpan('executor.process read', {}, { parent: '1'.repeat(16) });
  await sendOtlp(trace);
  expect(await listRuns('q=unfinished')).toHaveLength(1);
  trace.addSpan('workflow.run', { 'workflow.id': 'intake' }, { id: '1'.repeat(16), at: [0, 5] });
  await sendOtlp(trace);
  expect([await listRuns('q=unfinished'), await listRuns('q=read+intake')]).toMatchObject([[], [{ name: 'intake' }]]);
});

test('a search combines with every filter', async () => {
  const { sendOtlp, listRuns } = await startTestStudio();
  const a = createTrace('a', { ...withInput('hello'), 'session.id': 's1', 'spanloom.outcome': 'paused' });
  await sendOtlp(a, createTrace('b', withInput('hello')), createScoreRequest(a, a.spans[0].spanId, 'helpful', true));
  for (const filter of ['workflow=a', 'session=s1', 'outcome=paused', 'score=helpful'])
    expect(await listRuns(`q=hello&${filter}`)).toMatchObject([{ name: 'a' }]);
});

test('lists the newest first, and counts the runs after `until`', async () => {
  const { sendOtlp, getApi } = await startTestStudio();
  await sendOtlp(...[3, 1, 2, 2, 4].map((start) => createTrace(`w${start}`, withInput('hello'), start)));
  for (const query of ['', 'q=hello']) {
    const { runs, newerCount } = await getApi(`runs?until=${EPOCH + 2}&${query}`);
    expect([runs.map((run: any) => run.name), newerCount]).toEqual([['w2', 'w2', 'w1'], 2]);
  }
});

test('filters by the latest score of a name, which may arrive before its run', async () => {
  const { sendOtlp, listRuns, getApi } = await startTestStudio();
  const [a, b, c] = [createTrace('a', {}, 3), createTrace('b', {}, 2), createTrace('c', {}, 1)];
  const score = (trace: Trace, name: string, value: unknown, time = 0) =>
    createScoreRequest(trace, trace.spans[0].spanId, name, value, time);
  await sendOtlp(score(a, 'helpful', true, 9), a, b, c, score(a, 'helpful', false, 1), score(b, 'helpful', false));
  await sendOtlp(
    score(a, 'accuracy', 0.25),
    score(b, 'accuracy', 1),
    score(c, 'tone', 'rude'),
    score(c, 'tone', 'rude'),
  );
  for (const [filter, expected] of Object.entries({
    helpful: 'ab',
    'helpful=true': 'a',
    'helpful = 0': 'b',
    'helpful!=true': 'b',
    'accuracy<0.5': 'a',
    'accuracy>=0.25': 'ab',
    'tone=rude': 'c',
    'tone!=kind': 'c',
    missing: '',
  })) {
    const runs = await listRuns(`score=${encodeURIComponent(filter)}`);
    expect([filter, runs.map((run) => run.name).join('')]).toEqual([filter, expected]);
  }
  expect(await getApi('runs')).toMatchObject({
    runs: [{ scores: { helpful: true, accuracy: 0.25 } }, {}, {}],
    scoreNames: ['accuracy', 'helpful', 'tone'],
  });
  expect((await getApi(`runs/${c.id}`)).scores).toHaveLength(1);
  expect((await getApi('runs?score=accuracy<high')).message).toContain('a number after "<"');
});
