import { existsSync, readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test, vi } from 'vitest';
import { BIN, EPOCH, Trace, createScoreRequest, createTempPath, runCommand, startTestStudio } from './support.ts';

const INTAKE = JSON.parse(readFileSync(new URL('fixtures/intake.json', import.meta.url), 'utf8'));

function createAgentTrace(name = 'support') {
  const trace = new Trace();
  const run = { 'gen_ai.agent.name': name, 'spanloom.run.id': 'r1', 'session.id': 's1' };
  const error = { 'error.type': 'RangeError', 'error.message': `No stock for ${name}` };
  const parent = trace.addSpan('invoke_agent', { ...run, ...error }, { at: [0, 50], failed: true });
  trace.addSpan('chat m', { 'gen_ai.usage.input_tokens': 1200, 'gen_ai.usage.output_tokens': 5 }, { parent });
  trace.addSpan('execute_tool find', { 'error.type': 'Timeout' }, { parent, failed: true });
  trace.addSpan('execute_tool order', error, { parent, at: [5, 9], failed: true });
  return [trace, createScoreRequest(trace, parent, 'helpful', false)] as const;
}

async function startWithRuns(...requests: object[]) {
  const db = createTempPath('studio.db');
  const studio = await startTestStudio({ db });
  await studio.sendOtlp(...requests);
  const query = (...args: string[]) => JSON.parse(runCommand(...args, '--json', '--db', db).stdout);
  return { ...studio, db, query };
}

test('runs --json lists and filters the runs while the server is running', async () => {
  const [trace, score] = createAgentTrace();
  const { query } = await startWithRuns(INTAKE, trace, score);
  expect(query('runs', '--session', 's1', '--outcome', 'failed', '--score', 'helpful=false')).toEqual([
    {
      id: `${trace.id}-${trace.spans[0].spanId}`,
      runId: 'r1',
      traceId: trace.id,
      name: 'support',
      outcome: 'failed',
      startedAt: new Date(EPOCH).toISOString(),
      duration: 50,
      inputTokens: 1200,
      outputTokens: 5,
      tokensPartial: false,
      session: 's1',
      errorType: 'RangeError',
      scores: { helpful: false },
    },
  ]);
  expect(query('runs', '--workflow', 'intake')).toMatchObject([{ name: 'intake', inputTokens: 0 }]);
  expect(query('runs', '--search', 'stock')).toMatchObject([{ matches: [{ text: 'No stock for support' }] }]);
  expect(query('runs', '--limit', '1')).toHaveLength(1);
});

test('show --json has the page’s reasons, and the fatal error apart from handled ones', async () => {
  const { query, listRuns, getApi } = await startWithRuns(INTAKE, ...createAgentTrace());
  const [{ traceId }] = await listRuns('workflow=intake');
  const { why } = (await getApi(`runs/${traceId}`)).graph.steps[1];
  expect(why).toContain('“isReal”');
  expect(query('show', traceId)).toMatchObject({
    linkedTraceIds: [],
    steps: [
      { status: 'completed', steps: [] },
      { status: 'skipped', reason: why, steps: [] },
    ],
  });
  expect(query('show', 'r1')).toMatchObject({
    error: { type: 'RangeError', message: 'No stock for support', path: ['order'] },
    handledErrors: [{ type: 'Timeout', path: ['find'] }],
  });
});

test('prints text without --json', async () => {
  const [trace, score] = createAgentTrace();
  const { db } = await startWithRuns(trace, score);
  expect(runCommand('runs', '--db', db).stdout).toMatch(
    /\nr1 +support +failed .* 50 ms +1,200 in · 5 out +RangeError; helpful=false\n$/,
  );
  expect(runCommand('--db', db, 'show', 'r1').stdout.replace(trace.id, 'TRACE')).toMatchInlineSnapshot(`
    "support: failed
    Run id    r1
    Trace id  TRACE
    Session   s1
    Started   2027-01-01T00:00:00.000Z
    Duration  50 ms
    Tokens    1,200 in · 5 out
    Scores    helpful=false
    Error     RangeError in order: No stock for support

    m      completed  1 ms
    find   failed     1 ms
    order  failed     4 ms

    1 handled error:
      Timeout in find
    "
  `);
});

test('control characters in a trace never reach the terminal', async () => {
  const name = 'a\u001b[2J\u009b31m\u202e\nb';
  const { db, query } = await startWithRuns(...createAgentTrace(name));
  for (const args of [['runs'], ['show', 'r1'], ['show', 'r1', '--json'], ['show', name]]) {
    const { stdout, stderr } = runCommand(...args, '--db', db);
    expect(stdout + stderr).toContain('a\\u001b[2J\\u009b31m\\u202e');
    expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  }
  expect(query('runs')[0].name).toBe(name);
});

test('a query applies no retention, changes no file and creates none', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 30 * 86_400_000 });
  onTestFinished(() => void vi.useRealTimers());
  const { db, query, close } = await startWithRuns(INTAKE);
  await close();
  const before = readFileSync(db);
  expect(query('runs')).toHaveLength(1);
  expect(readFileSync(db).equals(before)).toBe(true);
  expect(runCommand('runs', '--db', `${db}2`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('does not exist'),
  });
  expect(existsSync(`${db}2`)).toBe(false);
});

test.each([
  [['show'], 'Usage: spanloom-studio show ID'],
  [['show', 'missing'], 'has no run with the run id or trace id "missing"'],
  [['runs', '--limit', 'all'], '"limit" for "runs"'],
  [['runs', '--outcome', 'lost'], '"outcome" for "runs"'],
  [['runs', '--port', '1'], '--port is not an option of "runs"'],
])('rejects %j', async (args, reason) => {
  const { db } = await startWithRuns();
  expect(runCommand(...args, '--db', db)).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining(reason),
  });
});

test('mcp serves the same queries, and sees a database that is created later', async () => {
  const db = createTempPath('studio.db');
  const client = new Client({ name: 'test', version: '1.0.0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp', '--db', db] }));
  onTestFinished(() => client.close());
  const callTool = async (name: string, input = {}): Promise<any> => client.callTool({ name, arguments: input });
  expect((await client.listTools()).tools).toMatchObject([
    { name: 'list_runs', annotations: { readOnlyHint: true } },
    { name: 'show_run', annotations: { readOnlyHint: true } },
  ]);
  expect(await callTool('list_runs')).toMatchObject({ isError: true });

  await (await startTestStudio({ db })).sendOtlp(INTAKE, ...createAgentTrace());
  const parseResult = ({ content }: any) => JSON.parse(content[0].text);
  const parseOutput = (...args: string[]) => JSON.parse(runCommand(...args, '--json', '--db', db).stdout);
  expect(parseResult(await callTool('list_runs', { outcome: 'failed' }))).toEqual(
    parseOutput('runs', '--outcome', 'failed'),
  );
  expect(parseResult(await callTool('show_run', { id: 'r1' }))).toEqual(parseOutput('show', 'r1'));
  expect(await callTool('show_run', { id: 'missing' })).toMatchObject({ isError: true });
});
