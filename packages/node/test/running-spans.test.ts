import { agent, tool } from '@spanloom/agent';
import { consoleTree, otlp } from '@spanloom/node';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, from, workflow } from '@spanloom/workflow';
import { describe, expect, test } from 'vitest';
import { createTestTelemetry, getFixturePath, spawnNode, startTestCollector, waitUntil } from './support.ts';

const EVENT_NAME = 'spanloom.span.running';

const getRecords = (collector) => collector.logs().filter(({ eventName }) => eventName === EVENT_NAME);

/** Starts a workflow whose agent waits in a tool until `finish` is called. */
function startHungRun(options) {
  const { promise, resolve } = Promise.withResolvers();
  const tools = [tool('wait', { run: () => promise })];
  const support = agent('support', { model: scriptedModel([calls('wait'), says('Done.')]), tools });
  const triage = executor('triage', (text: string) => text);
  const desk = workflow('desk', { start: triage, edges: [from(triage).to(support)], output: support });
  const result = desk.run('private question', options);
  return { finish: () => (resolve('ok'), result) };
}

describe('a span that is open for 2 s', () => {
  test('has one record with its name, ids, parent, start time and attributes, and no content', async () => {
    const collector = await startTestCollector();
    const telemetry = createTestTelemetry({ to: [otlp({ url: collector.url })], content: 'full' });
    const run = startHungRun({ telemetry, userId: 'ann' });
    await waitUntil(() => expect(getRecords(collector)).toHaveLength(6));
    // This span's record shows that a later scan has run, which must not repeat the others.
    const later = telemetry.start({ operation: 'workflow.run' });
    await waitUntil(() => expect(getRecords(collector).at(-1).spanId).toBe(later.ref.spanId));
    await run.finish();
    await telemetry.shutdown();

    const records = getRecords(collector).slice(0, -1);
    expect(records.map(({ body }) => body)).toEqual([
      'workflow.run',
      'executor.process support',
      'invoke_agent support',
      'strategy tool_loop',
      'node run_tools',
      'execute_tool wait',
    ]);
    for (const { spanId, traceId, severityText, time, attributes } of records) {
      const span = collector.spans().find((each) => each.spanId === spanId)!;
      expect([traceId, severityText]).toEqual([span.traceId, 'DEBUG']);
      expect(attributes).toMatchObject({ 'spanloom.span.name': span.name, 'user.id': 'ann' });
      expect(attributes['spanloom.span.parent_id']).toBe(span.parentSpanId);
      expect(attributes['spanloom.span.start_time_ms']).toBeCloseTo(Number(span.start) / 1e6, 2);
      expect(Number(time - span.start) / 1e6).toBeGreaterThanOrEqual(1_990);
    }
    expect(records[0].attributes).toMatchObject({ 'workflow.id': 'desk', 'spanloom.run.id': expect.any(String) });
    expect(JSON.stringify(records.map(({ attributes }) => attributes))).not.toContain('private question');
  });

  test("follows the destination's omissions, and is absent for a session or an unsampled run", async () => {
    const collector = await startTestCollector();
    const to = [otlp({ url: collector.url, omit: ['strategy', 'node'] })];
    const unsampled = startHungRun({ telemetry: createTestTelemetry({ to, sampler: 0, keep: { failed: true } }) });
    const telemetry = createTestTelemetry({ to });
    telemetry.start({ operation: 'workflow.session' });
    const run = startHungRun({ telemetry });
    await waitUntil(() => expect(getRecords(collector).at(-1).body).toBe('execute_tool wait'));
    await Promise.all([run.finish(), unsampled.finish()]);

    const records = getRecords(collector);
    expect(records).toHaveLength(4);
    expect(records.map(({ attributes }) => attributes['spanloom.span.parent_id'])).toEqual([
      undefined,
      ...records.slice(0, -1).map(({ spanId }) => spanId),
    ]);
  });

  test('is printed on the console', async () => {
    const texts: string[] = [];
    const run = startHungRun({
      telemetry: createTestTelemetry({ to: [consoleTree({ write: (text) => texts.push(text) })] }),
    });
    await waitUntil(() => expect(texts.join('\n')).toMatch(/execute_tool wait +\d+\.\d+ s {2}running/));
    expect(texts[0]).toMatch(/^trace [\da-f]{32}\nworkflow\.run desk +\d+\.\d+ s {2}running/);
    await run.finish();
    expect(texts.at(-1)).toMatch(/^trace .*\nworkflow\.run desk/);
    expect(texts.at(-1)).not.toContain('running');
  });

  test('is all that remains of a killed run', async () => {
    const collector = await startTestCollector();
    const { child, exited } = spawnNode([getFixturePath('exit-scenarios.mjs'), 'sigterm', collector.url]);
    await waitUntil(() => expect(getRecords(collector)).toHaveLength(2));
    child.kill('SIGKILL');
    await exited;
    expect(getRecords(collector).map(({ body }) => body)).toEqual(['workflow.run', 'executor.process']);
    expect(collector.spans().filter(({ name }) => name !== 'step')).toEqual([]);
  });
});
