import { agent, tool } from '@spanloom/agent';
import { startCollector } from '@spanloom/collector';
import { datadog } from '@spanloom/datadog';
import { langfuse } from '@spanloom/langfuse';
import { createTelemetry } from '@spanloom/node';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { weave } from '@spanloom/weave';
import { executor, from, workflow } from '@spanloom/workflow';
import { onTestFinished } from 'vitest';
import { z } from 'zod';

export const QUESTION = 'Where is order A7? I am ann@example.com';
export const ANSWER = 'It left on Monday.';

export const vendors = {
  langfuse: (url, options = {}) => langfuse({ url, publicKey: 'pk-lf-a', secretKey: 'sk-lf-a', ...options }),
  weave: (url, options = {}) => weave({ url, apiKey: 'wandb-a', entity: 'team', project: 'desk', ...options }),
  datadog: (url, options = {}) => datadog({ url, apiKey: 'dd-a', ...options }),
};

export async function startTestCollector(options?) {
  const collector = await startCollector(options);
  onTestFinished(() => collector.close());
  return collector;
}

export function createTestTelemetry(options) {
  const telemetry = createTelemetry({ serviceName: 'helpdesk', flushOnExit: false, ...options });
  onTestFinished(() => telemetry[Symbol.asyncDispose]());
  return telemetry;
}

/** Runs `callback` with a telemetry that has one destination, and returns what that destination received. */
export async function collectSpans(destination, callback, options = {}) {
  const collector = await startTestCollector();
  const telemetry = createTestTelemetry({ to: [destination(collector.url)], ...options });
  await callback(telemetry);
  await telemetry.shutdown();
  const spans = collector.spans();
  const findSpan = (name): any => spans.find((span) => span.name === name);
  return { collector, spans, findSpan };
}

export const findRoots = (spans) => spans.filter((span) => span.parentSpanId === undefined).map((span) => span.name);

export function findOrphans(spans) {
  const ids = new Set(spans.map((span) => span.spanId));
  return spans
    .filter((span) => span.parentSpanId !== undefined && !ids.has(span.parentSpanId))
    .map((span) => span.name);
}

/** Creates an agent that looks up an order, and then answers. */
export function createSupportAgent({ needsApproval = false, ...model }: any = {}) {
  const input = z.object({ id: z.string() });
  const findOrder = tool('find_order', {
    description: 'Look up an order',
    input,
    needsApproval,
    run: () => ({ sent: 'Monday' }),
  });
  return agent('support', {
    model: scriptedModel(
      ({ prompt }) => (prompt.at(-1)?.role === 'tool' ? says(ANSWER) : calls('find_order', { id: 'A7' })),
      {
        provider: 'openai.chat',
        modelId: 'gpt-5',
        ...model,
      },
    ),
    instructions: 'Be brief.',
    tools: [findOrder],
  });
}

/** Creates a workflow around that agent, with an edge that drops its message. */
export function createDeskWorkflow(options?) {
  const triage = executor('triage', (question: string) => question);
  const escalate = executor('escalate', (question: string) => question);
  const support = createSupportAgent(options);
  const edges = [
    from(triage).to(support),
    from(triage)
      .when(() => false)
      .to(escalate),
  ];
  return workflow('desk', { start: triage, edges, output: support });
}
