import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createTelemetry, otlp, type Telemetry, type TelemetryOptions } from '@spanloom/node';
import { executor, from, memoryStore, workflow } from '@spanloom/workflow';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { support } from '../harness/support-agent.ts';
import { installFromPypi } from '../harness/install.ts';
import { findFreePort, runCommand, startServer, type Server } from '../harness/processes.ts';

const port = await findFreePort();
const url = `http://127.0.0.1:${port}`;
let binDirectory: string, cwd: string, mlflow: Server | undefined;

beforeAll(async () => {
  binDirectory = await installFromPypi('mlflow', 'mlflow==3.10.1');
  cwd = await mkdtemp(join(tmpdir(), 'spanloom-mlflow-'));
  const args = `server --host 127.0.0.1 --port ${port} --workers 1 --backend-store-uri sqlite:///mlflow.db`.split(' ');
  const env = { MLFLOW_SERVER_ENABLE_JOB_EXECUTION: 'false' };
  mlflow = await startServer(join(binDirectory, 'mlflow'), args, `${url}/health`, { cwd, env });
});
afterAll(async () => {
  await mlflow?.stop();
  await rm(cwd, { recursive: true, force: true });
});

const READ_TRACE = `
import json, sys, mlflow
trace = mlflow.get_trace(sys.argv[1])
spans = [{"name": span.name, "type": span.span_type, "inputs": span.inputs, "outputs": span.outputs} for span in trace.data.spans]
print(json.dumps({"state": trace.info.state, "usage": trace.info.token_usage, "metadata": trace.info.trace_metadata, "spans": spans}))`;

/** Exports the spans of `work`, and reads its trace back with MLflow's own client. */
async function exportAndReadTrace(
  content: TelemetryOptions['content'],
  work: (telemetry: Telemetry) => Promise<{ traceId: string | undefined }>,
) {
  const telemetry = createTelemetry({
    content,
    to: [otlp({ url: `${url}/v1/traces`, headers: { 'x-mlflow-experiment-id': '0' }, timeout: 120_000 })],
  });
  const { traceId } = await work(telemetry);
  const { delivered, ...losses } = await telemetry.shutdown({ timeout: 120_000 });
  expect(losses).toEqual({ dropped: 0, pending: 0, scores: { delivered: 0, dropped: 0, pending: 0 }, problems: [] });
  const { stdout } = await runCommand(join(binDirectory, 'python'), ['-c', READ_TRACE, `tr-${traceId}`], {
    env: { MLFLOW_TRACKING_URI: url },
  });
  return {
    delivered,
    ...(JSON.parse(stdout) as { state: string; usage: object; spans: { name: string; type: string }[] }),
  };
}

const USAGE_PER_RUN = { input_tokens: 1200, output_tokens: 60, total_tokens: 1260 };

test.each(['hidden', 'full'] as const)('span types and token totals, with content %s', async (content) => {
  const trace = await exportAndReadTrace(content, (telemetry) =>
    support.run('Where is A7?', { telemetry, sessionId: 'chat-1' }),
  );
  expect(trace).toMatchObject({
    state: 'OK',
    usage: USAGE_PER_RUN,
    metadata: { 'mlflow.trace.session': expect.stringContaining('chat-1') },
  });
  expect(trace.spans).toHaveLength(trace.delivered);
  const typed = trace.spans.filter(({ type }) => type && type !== 'UNKNOWN');
  expect(typed.map(({ name, type }) => `${name}: ${type}`)).toEqual([
    'create_agent support: AGENT',
    'invoke_agent support: AGENT',
    'chat gpt-5: CHAT_MODEL',
    'execute_tool find_order: TOOL',
    'chat gpt-5: CHAT_MODEL',
  ]);
  const expectedContent = {
    full: [{ id: 'A7' }, { id: 'A7', state: 'shipped' }],
    hidden: Array(2).fill('HIDDEN:non-empty'),
  }[content];
  expect(typed[3]).toMatchObject({ inputs: expectedContent[0], outputs: expectedContent[1] });
});

test('a run that is resumed after its first spans were stored adds to its token total', async () => {
  const check = executor('check', async (text: string, ctx) => ((await ctx.request('ok', {})) ? text : undefined));
  const again = executor('again', (text: string, ctx) => ctx.run('support', support, text));
  const desk = workflow('desk', {
    start: support,
    edges: [from(support).to(check), from(check).to(again)],
    output: again,
  });

  const trace = await exportAndReadTrace('hidden', async (telemetry) => {
    const options = { telemetry, store: memoryStore() };
    const { runId, requests } = await desk.run('Where is A7?', options);
    await telemetry.flush({ timeout: 120_000 });
    return desk.resume(runId, { [requests![0]!.id]: true }, options);
  });
  expect(trace).toMatchObject({ state: 'OK', usage: { input_tokens: 2400, output_tokens: 120, total_tokens: 2520 } });
});
