import { agent, tool } from '@spanloom/agent';
import { consoleTree, type ConsoleTreeOptions, type TelemetryOptions } from '@spanloom/node';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, forEach, from, join, optional, workflow } from '@spanloom/workflow';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { createTestTelemetry, emitTrace, warnings } from './support.ts';

/** Replaces ids, durations and the padding that depends on them, so that the text is deterministic. */
const normalizeOutput = (text: string) =>
  text
    .replace(/(?<=trace )\w{32}/g, 'ID')
    .replace(/<?[\d.]+ m?s\b/g, 'T')
    .replace(/(?<=[^│ \n]) {2,}/g, '  ');

function setUp(treeOptions: ConsoleTreeOptions = {}, options: TelemetryOptions = {}) {
  const printed: string[] = [];
  const telemetry = createTestTelemetry({
    to: [consoleTree({ write: (text) => printed.push(text), ...treeOptions })],
    ...options,
  });
  return { telemetry, printed, getText: () => normalizeOutput(printed.join('\n')) };
}

const triage = executor('triage', (title: string, ctx) => (ctx.log.info('reading'), title));
const owner = executor('owner', () => 'core');
const findOrder = tool('find_order', {
  description: 'Find it',
  input: z.object({ id: z.string() }),
  run: () => 'shipped',
});
const createHelper = () =>
  agent('helper', { model: scriptedModel([calls('find_order', { id: 'A7' }), says('Shipped.')]), tools: [findOrder] });

test('prints a workflow with an agent: tokens, logs and dropped edges, without routine spans', async () => {
  const { telemetry, getText } = setUp();
  const reply = createHelper();
  const file = executor('file', () => 'filed');
  const edges = [
    from(triage).to(reply),
    from(triage)
      .when(() => false)
      .to(owner),
    join({ reply, owner: optional(owner) }).to(file),
  ];
  await workflow('intake', { start: triage, edges, output: file }).run('secret', { telemetry });
  expect(getText()).toMatchInlineSnapshot(`
    "trace ID
    workflow.run intake  T  tokens 20 in, 10 out
    ├─ executor.process triage  T
    │  └─ log info  reading
    ├─ edge triage → owner  dropped condition false
    ├─ executor.process helper  T
    │  └─ invoke_agent helper  T
    │     └─ strategy tool_loop  T
    │        ├─ node call_model  T
    │        │  └─ chat scripted  T  tokens 10 in, 5 out
    │        ├─ node run_tools  T
    │        │  └─ execute_tool find_order  T
    │        └─ node call_model  T
    │           └─ chat scripted  T  tokens 10 in, 5 out
    └─ executor.process file  T"
  `);
});

test('prints an error where it was thrown and at the root, with its message only if content is shown', async () => {
  let attempts = 0;
  const flaky = executor('flaky', () => Promise.reject(new RangeError(`attempt ${++attempts}`)), {
    retry: { attempts: 2, delay: 1 },
  });
  const inner = workflow('inner', { start: flaky, edges: [], output: flaky });
  const outer = workflow('outer', { start: inner, edges: [], output: inner });
  const [hidden, full] = [setUp(), setUp({ content: 'full' })];
  for (const { telemetry } of [hidden, full]) await outer.run(undefined as never, { telemetry }).catch(() => {});
  expect(hidden.getText()).not.toMatch(/attempt|HIDDEN/);
  expect(full.getText()).toMatchInlineSnapshot(`
    "trace ID
    workflow.run outer  T  ✗ RangeError: attempt 4
    └─ executor.process inner  T  ✗
       └─ workflow.run inner  T  ✗
          └─ executor.process flaky  T  1 retry  ✗ RangeError: attempt 4"
  `);
});

test('prints each invocation of a session when it ends', async () => {
  const { telemetry, printed } = setUp();
  const session = workflow('chat', { start: owner, edges: [], output: owner }).session({ telemetry });
  await session.invoke(undefined as never);
  expect(printed).toEqual([expect.stringContaining('workflow_invoke chat')]);
  await session.close();
  expect(printed).toHaveLength(1);
});

test('omit: [] shows every span', async () => {
  const { telemetry, getText } = setUp({ omit: [] });
  await workflow('w', { start: triage, edges: [from(triage).to(owner)], output: owner }).run('x', { telemetry });
  expect(getText()).toMatch(/workflow\.build w[^]*message\.send[^]*edge triage → owner {2}delivered/);
});

test('summarises a trace of 10,000 spans, and still shows its failure', async () => {
  const { telemetry, getText } = setUp();
  const each = forEach(
    executor('item', (n: number) => (n === 7_000 ? Promise.reject(new Error('no')) : n)),
    { onError: 'collect' },
  );
  await workflow('big', { start: each, edges: [], output: each }).run([...Array(10_000).keys()], { telemetry });
  expect(getText()).toMatchInlineSnapshot(`
    "trace ID
    workflow.run big  T
    └─ executor.process forEach(item)  T
       ├─ executor.process item  T
       ├─ executor.process item  T
       ├─ executor.process item  T
       ├─ executor.process item  T  ✗ Error
       └─ … 9,996 more: executor.process item"
  `);
});

test.each(['deep', 'varied'])('prints a %s trace of 20,000 spans in a bounded number of lines', (shape) => {
  const { telemetry, printed } = setUp();
  const spans = [telemetry.start({ operation: 'root' })];
  for (let index = 1; index < 20_000; index++) {
    spans.push(
      telemetry.start({ operation: `step ${index}`, parent: spans[shape === 'deep' ? index - 1 : index >> 3].ref }),
    );
  }
  for (const span of spans.reverse()) span.end({ error: new Error('no') });
  const lines = printed.join('\n').split('\n');
  expect(lines.length).toBeGreaterThan(100);
  expect(lines.length).toBeLessThanOrEqual(201);
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThan(160);
});

test('escapes control characters in every field', async () => {
  const { telemetry, printed } = setUp({ content: 'full' });
  const text = 'a\u001b[2J\u009b\r\n\u202eb';
  const attributes = { 'workflow.id': text, 'spanloom.outcome': text };
  const span = telemetry.start({
    operation: 'workflow.run',
    target: text,
    attributes,
    content: { 'executor.output': () => text },
  });
  span.event(text, { level: 'warn' });
  span.end({ error: new Error(text) });
  await telemetry.shutdown();
  expect(printed.map((each) => each.split('\n').length)).toEqual([3, 3]);
  expect(printed.join('').replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  expect(printed[0]).toContain('a\\u001b[2J\\u009b\\u000d\\n\\u202eb');
});

test('shutdown prints open spans, spans that outlived their root, and the metrics', async () => {
  const { telemetry, printed, getText } = setUp();
  await createHelper().run('Where is A7?', { telemetry });
  telemetry.start({ operation: 'late', parent: emitTrace(telemetry) }).end();
  telemetry.start({ operation: 'open' });
  await telemetry.flush();
  printed.length = 0;
  await telemetry.shutdown();
  expect(getText()).toMatch(
    /^trace ID\nopen {2}T {2}✗ interrupted before it ended\ntrace ID\n\(part of a trace\)\n└─ late {2}T\nmetrics\n/,
  );
  expect(getText()).toContain(
    '  gen_ai.client.token.usage\n    scripted · input  20 in all\n    scripted · output  10 in all',
  );
  expect(getText()).toContain('find_order · success  1');
});

test('is the default destination, writes to stderr, and uses colours only on request', () => {
  const error = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => error.mockRestore());
  emitTrace(createTestTelemetry());
  expect(error.mock.calls).toEqual([['%s', expect.stringContaining('workflow.run w')]]);

  const { telemetry, printed } = setUp({ color: true });
  emitTrace(telemetry);
  expect(printed[0]).toContain('\u001b[1mworkflow.run w');
});

test('a "write" function that throws does not affect the run', async () => {
  const { telemetry } = setUp({ write: () => JSON.parse('{') });
  const { output } = await workflow('w', { start: owner, edges: [], output: owner }).run(undefined as never, {
    telemetry,
  });
  expect([output, warnings]).toEqual(['core', [expect.stringContaining('"write" failed (SyntaxError)')]]);
});
