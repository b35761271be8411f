import { agent } from '@spanloom/agent';
import { createTelemetry, otlp } from '@spanloom/node';
import { says, scriptedModel } from '@spanloom/testing';
import { executor, workflow } from '@spanloom/workflow';
import { expect, test } from 'vitest';
import { createTestTelemetry, findOrphans, startTestCollector } from './support.ts';

function createFlow(id, handler = (text: string): unknown => text) {
  const step = executor('step', handler);
  return workflow(id, { start: step, edges: [], output: step });
}

async function startTelemetry(options) {
  const collector = await startTestCollector();
  const telemetry = createTestTelemetry({ to: [otlp({ url: collector.url, omit: ['workflow.build'] })], ...options });
  const getRunIds = async () => {
    await telemetry.flush();
    const runs = collector.spans().filter(({ name }) => /^(workflow\.run|invoke_agent)/.test(name));
    return runs.map(({ attributes }) => attributes['workflow.id'] ?? attributes['gen_ai.agent.id']);
  };
  return { collector, telemetry, getRunIds };
}

test('the default traces runs that name no telemetry, until its shutdown', async () => {
  const { telemetry, getRunIds } = await startTelemetry({ default: true });
  await createFlow('before').run('a');
  await agent('helper', { model: scriptedModel([says('Hi.')]) }).run('Hi');
  expect(await getRunIds()).toEqual(['before', 'helper']);

  await telemetry.shutdown();
  expect((await createFlow('after').run('a')).traceId).toBeUndefined();
  expect(await telemetry.flush()).toMatchObject({ dropped: 0 });
});

test('a named telemetry wins, and a run inside it takes that telemetry and its content limit', async () => {
  const [byDefault, named] = [await startTelemetry({ default: true }), await startTelemetry({ content: 'full' })];
  const inner = createFlow('inner');
  const outer = createFlow('outer', async (text) => (await inner.run(text)).output);
  await outer.run('opensesame', { telemetry: named.telemetry, content: 'hidden' });
  expect([await byDefault.getRunIds(), await named.getRunIds()]).toEqual([[], ['inner', 'outer']]);
  expect([findOrphans(named.collector.spans()), named.collector.rawBytes().includes('opensesame')]).toEqual([
    [],
    false,
  ]);
});

test('a second default throws, and only the shutdown of the first makes room for another', async () => {
  const first = await startTelemetry({ default: true });
  await createTestTelemetry({ to: [] }).shutdown();
  expect(() => createTelemetry({ default: true })).toThrow(expect.objectContaining({ code: 'invalid_option' }));

  await first.telemetry.shutdown();
  const second = await startTelemetry({ default: true });
  await first.telemetry.shutdown();
  await createFlow('flow').run('a');
  expect(await second.getRunIds()).toEqual(['flow']);
});
