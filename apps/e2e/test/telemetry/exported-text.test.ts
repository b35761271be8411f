// The text of attributes as a receiver decodes it, after masking and truncation.
import { traceModel } from '@spanloom/agent';
import { otlp } from '@spanloom/node';
import { says, scriptedModel } from '@spanloom/testing';
import { executor, from, workflow } from '@spanloom/workflow';
import { expect, test } from 'vitest';
import { collectSpans, createTestTelemetry, startTestCollector } from './support.ts';

async function exportRedacted(value) {
  const step = executor('step', () => value);
  const { collector, findSpan } = await collectSpans(
    (url) => otlp({ url, content: 'redacted' }),
    (telemetry) => workflow('flow', { start: step, output: step }).run(0, { telemetry }),
  );
  return {
    output: JSON.parse(findSpan('executor.process step').attributes['executor.output']),
    wireText: collector.requests.map(({ body }) => body.toString()).join(),
  };
}

test.each([
  ['**Password:** hunter2', 'hunter2'],
  ['Password:\nhunter2', 'hunter2'],
  ['<password>hunter2</password>', 'hunter2'],
  ['DB_PASS=hunter2', 'hunter2'],
  ['account[password]=hunter2', 'hunter2'],
  ['account%5Bpassword%5D=hunter2', 'hunter2'],
  ['access_token[]=hunter2', 'hunter2'],
  ['access_token%5B%5D=hunter2', 'hunter2'],
  ['4111 - 1111 - 1111 - 1111', '1111 - 1111'],
  ['My SSN is 123-45-6789', '45-6789'],
  ['(415)-555-2671', '555-2671'],
  [{ phone: ['4155552671'] }, '4155552671'],
])('%j is masked', async (value, secret) => {
  const { output, wireText } = await exportRedacted(value);
  expect(JSON.stringify(output)).toContain('[REDACTED');
  expect(wireText).toContain('[REDACTED');
  expect(wireText).not.toContain(secret);
});

test('text that only resembles a secret is not masked', async () => {
  const texts = ['logo@2x.png', 'sk-learn-contrib', 'Prior authorization: approved'];
  expect((await exportRedacted(texts)).output).toEqual(texts);
});

test('the definition of a chain of 500 executors is valid JSON that is marked as truncated', async () => {
  const steps = Array.from({ length: 500 }, (_, index) => executor(`step-${index}`, (value: number) => value));
  const edges = steps.slice(1).map((step, index) => from(steps[index]!).to(step));
  const { findSpan } = await collectSpans(
    (url) => otlp({ url }),
    (telemetry) => workflow('chain', { start: steps[0]!, edges, output: steps.at(-1)! }).run(0, { telemetry }),
  );
  expect(JSON.parse(findSpan('workflow.build').attributes['workflow.definition'])).toMatchObject({ truncated: true });
});

test("each call has its current tools, under each destination's policy, although their JSON is cached", async () => {
  const [full, redacted] = [await startTestCollector(), await startTestCollector()];
  const telemetry = createTestTelemetry({
    to: [otlp({ url: full.url, content: 'full' }), otlp({ url: redacted.url, content: 'redacted' })],
  });
  const model = traceModel(
    scriptedModel(() => says('Done.')),
    telemetry,
  );
  const createTool = (description) => ({ type: 'function' as const, name: 'mail', description, inputSchema: {} });
  const tools = [createTool('ann@example.com')];
  await model.doGenerate({ prompt: [], tools });
  await model.doGenerate({ prompt: [], tools });
  tools[0] = createTool('Sends mail');
  await model.doGenerate({ prompt: [], tools });
  await telemetry.flush();
  const getDescriptions = (collector) =>
    collector.spans().map(({ attributes }) => JSON.parse(attributes['gen_ai.tool.definitions'])[0].description);
  expect(getDescriptions(full)).toEqual(['ann@example.com', 'ann@example.com', 'Sends mail']);
  expect(getDescriptions(redacted)).toEqual(['[REDACTED:email]', '[REDACTED:email]', 'Sends mail']);
});
