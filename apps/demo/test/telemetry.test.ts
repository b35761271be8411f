import { outline } from '@spanloom/testing';
import { expect, test, vi } from 'vitest';
import { startTestCollector, createDemo, parsePausedRunId, parseReplies } from './demo.ts';

const TICKET_WORDS = ['Grandmother', 'Zofia', 'zofia@example.com', 'A1004', 'overdue', 'whereabouts', 'Przemyśl'];
const TICKET = 'Grandmother Zofia (zofia@example.com): A1004 overdue, tracking whereabouts Przemyśl?';

test('a ticket is exported as one complete trace, with metrics and logs, and none of its text', async () => {
  const { collector, env } = await startTestCollector();
  const { code, stdout, stderr } = await createDemo().runDemo([TICKET], env);
  const spans = collector.spans().filter(({ name }) => name !== 'workflow.build');
  const ids = new Set(spans.map(({ spanId }) => spanId));

  expect(code).toBe(0);
  expect(parseReplies(stdout)).toEqual([expect.stringContaining('tin of green tea is at your local depot')]);
  expect(stderr).toContain(`Sent ${collector.spans().length} spans over OTLP.\n`);
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
  expect(spans.flatMap(({ links }) => links).filter(({ spanId }) => !ids.has(spanId))).toEqual([]);
  expect(spans.filter(({ parentSpanId }) => !ids.has(parentSpanId))).toMatchObject([
    { name: 'workflow.run', parentSpanId: undefined },
  ]);
  const sortedSpans = spans.toSorted((a, b) => Number(a.start - b.start));
  expect(outline(sortedSpans).replace(/^ *(message\.send|edge_group).*\n/gm, '')).toBe(`workflow.run
  executor.process screen
  executor.process triage <- screen
  executor.process look_up_order <- triage
  executor.process search_help <- triage
    tools/call search_articles
      tools/call search_articles
  executor.process brief <- triage, look_up_order, search_help
  executor.process write_reply <- brief
    invoke_agent write_reply
      strategy tool_loop
        node call_model
          chat stand-in
        node run_tools
          execute_tool track_parcel
        node call_model
          chat stand-in
        node run_tools
          tools/call read_article
            tools/call read_article
        node call_model
          chat stand-in`);

  expect(collector.metrics().map(({ name }) => name)).toEqual(
    expect.arrayContaining([
      'gen_ai.client.token.usage',
      'mcp.client.operation.duration',
      'mcp.server.operation.duration',
      'spanloom.workflow.run.duration',
      'spanloom.edge_group.messages',
    ]),
  );
  const { traceId, spanId } = spans.find(({ name }) => name === 'executor.process triage');
  expect(collector.logs()).toMatchObject([{ body: 'triaged', traceId, spanId }]);
  const bytes = collector.rawBytes();
  expect([...TICKET_WORDS, 'tracking', 'green tea', 'depot'].filter((word) => bytes.includes(word))).toEqual([]);
});

test('--content shows the ticket, and "redacted" masks the address in it', async () => {
  const { collector, env } = await startTestCollector();
  await createDemo().runDemo([TICKET, '--content', 'redacted'], env);

  expect(collector.rawBytes().includes('Przemyśl')).toBe(true);
  expect(collector.rawBytes().includes('zofia@example.com')).toBe(false);
});

test('the bundled tickets can run twice, and each prints one trace', async () => {
  const { runDemo, readRefunds } = createDemo();
  await runDemo([]);
  const { code, stdout, stderr } = await runDemo([]);

  expect(code).toBe(0);
  expect(stdout).toContain('5 tickets: 3 done, 1 waiting for approval, 1 failed.');
  expect(stderr).toContain('offline stand-in');
  expect(stderr.match(/^trace \w+/gm)).toHaveLength(5);
  expect(stderr).toMatch(/triage → look_up_order +dropped condition false/);
  expect(stderr).toMatch(/look_up_order.*1 retry.*ArchiveOffline/);
  expect(stderr).toMatch(/tools\/call read_article.*\n.*└─ tools\/call read_article/);
  expect(readRefunds()).toEqual([]);
});

test('--studio shows a skipped branch, a failure and an approval', async () => {
  const { startDemo, runDemo } = createDemo();
  const { child, output, ended } = startDemo(['--studio', '--port', '0']);
  const [, url] = await vi.waitUntil(() => /Studio is at (\S+)\./.exec(output.stderr), 25_000);
  const traceIds = Array.from(output.stdout.matchAll(/Trace: \S+\/runs\/(\w+)/g), ([, id]) => id);
  const fetchRun = async (index) => (await fetch(`${url}/api/runs/${traceIds[index]}`)).text();

  expect(await (await fetch(`${url}/runs/${traceIds[0]}`)).text()).toContain('<html');
  expect(await fetchRun(1)).toContain('dropped condition false');
  expect(await fetchRun(3)).toContain('ArchiveOffline');
  expect(JSON.parse(await fetchRun(4)).summary.outcome).toBe('paused');
  expect(output.stdout).toContain(`OTEL_EXPORTER_OTLP_ENDPOINT=${url} `);
  await runDemo(['approve', parsePausedRunId(output.stdout)], { OTEL_EXPORTER_OTLP_ENDPOINT: url });
  expect(JSON.parse(await fetchRun(4)).summary.outcome).toBe('completed');

  child.kill('SIGINT');
  expect((await ended).code).toBe(0);
});
