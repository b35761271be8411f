import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { consoleTree, otlp } from '@spanloom/node';
import { InMemorySpanExporter } from '@spanloom/node/sdk';
import { executor, workflow } from '@spanloom/workflow';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { createTestTelemetry, startTestCollector, vendors } from './support.ts';

const IDS = { traceId: '0af7651916cd43dd8448eb211c80319c', spanId: 'b7ad6b7169203331' };
const SCORES = [
  { name: 'helpful', value: false, comment: 'Write to ann@example.com' },
  { name: 'stars', value: 4.5 },
  { name: '1st tone', value: 'polite' },
];
const UUID = expect.stringMatching(/^[\da-f-]{36}$/);

const echo = executor('echo', (text: string) => text);
const flow = workflow('echo', { start: echo, edges: [], output: echo });

const getBodies = (collector, path) =>
  collector.requests
    .filter((request) => request.path === path && request.status < 300)
    .map(({ body }) => JSON.parse(body.toString()));

let warnings: string[];
beforeEach(() => {
  warnings = [];
  const warn = vi.spyOn(console, 'warn').mockImplementation((text) => void warnings.push(text));
  return () => warn.mockRestore();
});

async function sendScores(createDestination, { respond, scores = SCORES, ...options }: any = {}) {
  const collector = await startTestCollector({ respond });
  const telemetry = createTestTelemetry({ to: [createDestination(collector.url)], content: 'redacted', ...options });
  for (const score of scores) telemetry.score(IDS, score);
  return { collector, report: await telemetry.flush() };
}

describe('the format of a score', () => {
  test('OTLP: a log record of the scored span', async () => {
    const { collector, report } = await sendScores((url) => otlp({ url }));
    expect(report).toMatchObject({ delivered: 0, scores: { delivered: 3, dropped: 0, pending: 0 }, problems: [] });
    expect(collector.logs()).toMatchObject(Array(3).fill({ ...IDS, eventName: 'gen_ai.evaluation.result' }));
    const createAttributes = (name, type, rest) => ({
      'log.record.uid': UUID,
      'gen_ai.evaluation.name': name,
      'spanloom.score.type': type,
      ...rest,
    });
    expect(collector.logs().map(({ attributes }) => attributes)).toEqual([
      createAttributes('helpful', 'boolean', {
        'gen_ai.evaluation.score.value': 0,
        'gen_ai.evaluation.explanation': 'Write to [REDACTED:email]',
      }),
      createAttributes('stars', 'number', { 'gen_ai.evaluation.score.value': 4.5 }),
      createAttributes('1st tone', 'label', { 'gen_ai.evaluation.score.label': 'polite' }),
    ]);
  });

  test('the console: one line', async () => {
    const texts: string[] = [];
    await sendScores(() => consoleTree({ write: (text) => texts.push(text) }));
    const ids = `trace ${IDS.traceId} span ${IDS.spanId}`;
    expect(texts).toEqual([
      `score helpful  false  "Write to [REDACTED:email]"  ${ids}`,
      `score stars  4.5  ${ids}`,
      `score 1st tone  polite  ${ids}`,
    ]);
  });

  test('Langfuse: an array of scores', async () => {
    const { collector } = await sendScores((url) => vendors.langfuse(url, { environment: 'Staging' }));
    const { traceId, spanId: observationId } = IDS;
    const common = { id: UUID, traceId, observationId, timestamp: expect.stringMatching(/Z$/), environment: 'staging' };
    expect(getBodies(collector, '/api/public/scores')).toEqual([
      [
        { ...common, name: 'helpful', value: 0, dataType: 'BOOLEAN', comment: 'Write to [REDACTED:email]' },
        { ...common, name: 'stars', value: 4.5, dataType: 'NUMERIC' },
        { ...common, name: '1st tone', value: 'polite', dataType: 'CATEGORICAL' },
      ],
    ]);
    expect(collector.requests[0].headers).toMatchObject({
      authorization: `Basic ${btoa('pk-lf-a:sk-lf-a')}`,
      'content-type': 'application/json',
    });
  });

  test("Weave: feedback on a turn, or on the calls endpoint's call", async () => {
    const { collector } = await sendScores(vendors.weave);
    const common = {
      id: UUID,
      project_id: 'team/desk',
      weave_ref: `weave:///team/desk/agent_turn/${IDS.traceId}`,
      feedback_type: 'wandb.agent_user_feedback',
      span_trace_id: IDS.traceId,
    };
    const createPayload = (index, rest?) => ({ ...SCORES[index], span_id: IDS.spanId, ...rest });
    expect(getBodies(collector, '/feedback/batch/create')[0].batch).toEqual([
      {
        ...common,
        payload: createPayload(0, { comment: 'Write to [REDACTED:email]' }),
        scorer_tags: ['helpful:false'],
        scorer_ratings: { helpful: 0 },
        scorer_rating_reasons: { helpful: 'Write to [REDACTED:email]' },
      },
      { ...common, payload: createPayload(1), scorer_tags: ['stars:4.5'] },
      { ...common, payload: createPayload(2), scorer_tags: ['1st tone:polite'] },
    ]);
    expect(collector.requests[0].headers.authorization).toBe(`Basic ${btoa('api:wandb-a')}`);

    const calls = await sendScores((url) => vendors.weave(url, { endpoint: 'calls' }));
    expect(getBodies(calls.collector, '/feedback/batch/create')[0].batch[1]).toEqual({
      id: UUID,
      project_id: 'team/desk',
      weave_ref: `weave:///team/desk/call/${IDS.spanId}`,
      feedback_type: 'spanloom.score',
      payload: createPayload(1),
    });
  });

  test('Datadog: evaluation metrics with decimal ids, and no log record', async () => {
    const createDestination = (url) => vendors.datadog(url, { logs: true, metrics: false, environment: 'prod' });
    const { collector } = await sendScores(createDestination, { serviceName: 'Help Desk' });
    const common = {
      ml_app: 'help_desk',
      timestamp_ms: expect.any(Number),
      join_on: { span: { span_id: '13235353014750950193', trace_id: '14576827793038113322513871894673895836' } },
      tags: ['source:otel', 'env:prod'],
    };
    const reasoning = 'Write to [REDACTED:email]';
    const metrics = [
      { ...common, label: 'helpful', metric_type: 'boolean', boolean_value: false, reasoning },
      { ...common, label: 'stars', metric_type: 'score', score_value: 4.5 },
      { ...common, label: 'score_1st_tone', metric_type: 'categorical', categorical_value: 'polite' },
    ];
    expect(getBodies(collector, '/api/intake/llm-obs/v2/eval-metric')).toEqual([
      { data: { type: 'evaluation_metric', attributes: { metrics } } },
    ]);
    expect(collector.requests.map(({ headers }) => headers['dd-api-key'])).toEqual(['dd-a']);
  });

  test("Datadog: without a url, the site's API host", () => {
    const [route] = vendors.datadog(undefined, { site: 'datadoghq.eu' }).scoreRoutes!();
    expect(route!.url).toBe('https://api.datadoghq.eu/api/intake/llm-obs/v2/eval-metric');
  });
});

describe('the delivery of a score', () => {
  const manyScores = Array.from({ length: 250 }, (_, value) => ({ name: 'index', value }));

  test('Langfuse gets at most 100 in a request, and the ingestion route after a 400', async () => {
    const respond = ({ path }) => (path === '/api/public/scores' ? 400 : { status: 207, body: '{"errors":[]}' });
    const { collector, report } = await sendScores(vendors.langfuse, { respond, scores: manyScores });
    const batches = getBodies(collector, '/api/public/ingestion').map(({ batch }) => batch);
    expect(batches.map(({ length }) => length).sort((a, b) => a - b)).toEqual([50, 100, 100]);
    expect(batches[0][0]).toMatchObject({ id: UUID, type: 'score-create', body: { name: 'index', id: UUID } });
    expect([report.scores, warnings]).toEqual([{ delivered: 250, dropped: 0, pending: 0 }, []]);
  });

  test('a 207 is final, and its errors are counted', async () => {
    const body = JSON.stringify({ accepted: 2, rejected: 1, errors: [{ message: 'bad config' }] });
    const { collector, report } = await sendScores(vendors.langfuse, { respond: () => ({ status: 207, body }) });
    expect([report.scores, collector.requests.length]).toEqual([{ delivered: 2, dropped: 1, pending: 0 }, 1]);
    expect(warnings).toEqual([expect.stringMatching(/langfuse: scores were dropped: .*"bad config"/)]);
  });

  test('Weave gets them singly and without ids after a 404', async () => {
    const respond = ({ path }) => (path === '/feedback/create' ? 200 : 404);
    const { collector, report } = await sendScores(vendors.weave, { respond, scores: manyScores });
    const items = getBodies(collector, '/feedback/create');
    expect(new Set(items.map(({ payload }) => payload.value)).size).toBe(250);
    expect([items.filter((item) => 'id' in item), report.scores.delivered]).toEqual([[], 250]);
  });

  test('a rejection on the last route is counted', async () => {
    const { report } = await sendScores(vendors.weave, { respond: () => 404 });
    expect(report.scores).toEqual({ delivered: 0, dropped: 3, pending: 0 });
    expect(warnings).toEqual([expect.stringMatching(/weave: scores were dropped: .*404/)]);
  });

  test('a retry has the same ids and timestamps', async () => {
    let requestCount = 0;
    const { collector } = await sendScores(vendors.langfuse, { respond: () => (requestCount++ === 0 ? 503 : 202) });
    const [first, second] = collector.requests.map(({ body }) => body.toString());
    expect(second).toBe(first);
  });

  test('a rate limit on scores stalls no trace', async () => {
    const limited = { status: 429, headers: { 'retry-after': '60' } };
    const collector = await startTestCollector({ respond: ({ path }) => (path.endsWith('scores') ? limited : 200) });
    const telemetry = createTestTelemetry({ to: [vendors.langfuse(collector.url)] });
    telemetry.score(IDS, SCORES[1]!);
    await telemetry.flush();
    await flow.run('hello', { telemetry });
    expect(await telemetry.flush()).toMatchObject({ delivered: 2, pending: 0, scores: { delivered: 0, pending: 1 } });
    expect((await telemetry.shutdown()).scores).toEqual({ delivered: 0, dropped: 1, pending: 0 });
  });

  test('is reported as lost if no destination accepts scores, and after a shutdown', async () => {
    const { report } = await sendScores(() => new InMemorySpanExporter());
    expect([report.scores.dropped, warnings]).toEqual([3, [expect.stringContaining('no destination accepts scores')]]);

    const telemetry = createTestTelemetry({ to: [consoleTree({ write() {} })] });
    await telemetry.shutdown();
    telemetry.score(IDS, SCORES[1]!);
    expect((await telemetry.flush()).scores).toEqual({ delivered: 0, dropped: 1, pending: 0 });
  });
});

describe('the arguments of score()', () => {
  test.each([
    [IDS, { name: 'a', value: NaN }],
    [IDS, { name: 'a', value: Infinity }],
    [IDS, { name: 'a', value: '' }],
    [IDS, { name: 'a', value: 'long '.repeat(30) }],
    [IDS, { name: 'a', value: { stars: 1 } }],
    [IDS, { name: 'a', value: null }],
    [IDS, { name: 'a' }],
    [IDS, { value: 1 }],
    [IDS, { name: 'a', value: 1, comment: 1 }],
    [IDS, { name: 'a', value: 1, reason: 'unknown key' }],
    [{}, { name: 'a', value: NaN }],
    [undefined, { name: 'a', value: 1 }],
    [{ traceId: IDS.traceId }, { name: 'a', value: 1 }],
    [
      { ...IDS, traceId: '../../other' },
      { name: 'a', value: 1 },
    ],
  ])('%j, %j throws', (target: any, score: any) => {
    const telemetry = createTestTelemetry({ to: [] });
    expect(() => telemetry.score(target, score)).toThrow(expect.objectContaining({ code: 'invalid_option' }));
  });

  test('a result without ids is ignored', async () => {
    const telemetry = createTestTelemetry({ to: [consoleTree({ write() {} })] });
    telemetry.score(await flow.run('untraced'), SCORES[1]!);
    expect(await telemetry.flush()).toMatchObject({ scores: { delivered: 0, dropped: 0, pending: 0 }, problems: [] });
  });
});

describe('a score from a second process', () => {
  const PATHS = ['/v1/logs', '/api/public/scores', '/feedback/batch/create', '/api/intake/llm-obs/v2/eval-metric'];

  async function runApplication(ending, respond?) {
    const collectors = await Promise.all(PATHS.map(() => startTestCollector({ respond })));
    const script = join(import.meta.dirname, 'score-application.mjs');
    const args = [script, ending, IDS.traceId, IDS.spanId, ...collectors.map(({ url }) => url)];
    const { stdout, code = 0 } = await promisify(execFile)(process.execPath, args).catch((error) => error);
    const acceptedPaths = collectors.map(({ requests }) =>
      requests.filter(({ status, body }) => status === 200 && body.includes('Solved it')).map(({ path }) => path),
    );
    expect(acceptedPaths).toEqual(PATHS.map((path) => [path]));
    return { stdout, code };
  }

  test.each([
    ['natural', 0],
    ['exit', 3],
  ])('reaches all four destinations at a %s ending', async (ending, code) => {
    expect(await runApplication(ending)).toMatchObject({ code });
  });

  test('survives an outage of 20 s', { timeout: 60_000 }, async () => {
    let recoversAt: number | undefined;
    const { stdout } = await runApplication('flush', ({ time }) => (time < (recoversAt ??= time + 20_000) ? 503 : 200));
    expect(JSON.parse(stdout)).toMatchObject({ scores: { delivered: 4, dropped: 0, pending: 0 }, problems: [] });
  });
});
