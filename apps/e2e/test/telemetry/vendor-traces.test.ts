// How each vendor's copy presents a trace as a whole: its name, graph, input and output, and conversation.
import { isDefaultExportSpan, LangfuseSpanProcessor } from '@langfuse/otel';
import { context } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import { NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import { agent } from '@spanloom/agent';
import { otlp } from '@spanloom/node';
import { otelSink } from '@spanloom/otel';
import { says, scriptedModel } from '@spanloom/testing';
import { executor, forEach, from, memoryStore, workflow } from '@spanloom/workflow';
import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { ANSWER, collectSpans, createDeskWorkflow, createSupportAgent, findOrphans, findRoots } from './support.ts';
import { QUESTION, startTestCollector, vendors } from './support.ts';

const createChain = (id, ...steps) =>
  workflow(id, {
    start: steps[0],
    edges: steps.slice(1).map((step, index) => from(steps[index]).to(step)),
    output: steps.at(-1),
  });
const createEcho = (id) => executor(id, (value: any) => value);
const getValues = (spans, key) => new Set(spans.map(({ attributes }) => attributes[key]));

describe('names', () => {
  test.each(Object.keys(vendors))("%s names a run's span for its workflow", async (vendor) => {
    const { spans } = await collectSpans(vendors[vendor], async (telemetry) => {
      await createChain('billing', createEcho('a')).run(0, { telemetry });
      await using session = createChain('returns', createEcho('a')).session({ telemetry });
      await session.invoke(0);
    });
    expect(spans.map(({ name }) => name).filter((name) => name.startsWith('workflow'))).toEqual([
      'workflow.run billing',
      'workflow_invoke returns',
      'workflow.session returns',
    ]);
  });

  test("every span has the trace's name in Langfuse, nested runs and foreign spans too", async () => {
    const { spans } = await collectSpans(vendors.langfuse, async (telemetry) => {
      const lookUp = executor('look_up', (text: string) => (telemetry.tracer.startSpan('cache.get').end(), text));
      await createChain('intake', lookUp, createDeskWorkflow()).run(QUESTION, { telemetry });
      await createSupportAgent().run(QUESTION, { telemetry });
    });
    const traces = [...Map.groupBy(spans, ({ traceId }) => traceId).values()];
    expect(traces.map((trace) => [...getValues(trace, 'langfuse.trace.name')])).toEqual([['intake'], ['support']]);
  });
});

describe("Langfuse's graph", () => {
  /** Langfuse joins every node of a step to every node of the next one. */
  async function getEdges(run) {
    const { spans } = await collectSpans(vendors.langfuse, run);
    const getMetadata = ({ attributes }, key) => attributes[`langfuse.observation.metadata.langgraph_${key}`];
    const nodes = spans.filter((span) => getMetadata(span, 'node') !== undefined);
    return nodes.flatMap((source) =>
      nodes
        .filter((target) => getMetadata(target, 'step') === getMetadata(source, 'step') + 1)
        .map((target) => `${getMetadata(source, 'node')} > ${getMetadata(target, 'node')}`),
    );
  }

  test('of a workflow has only its own steps, whatever they contain', async () => {
    const split = executor('split', (text: string) => [text, text]);
    const items = forEach(createChain('item', createEcho('x'), createEcho('y')), { id: 'items' });
    const flow = createChain('flow', createEcho('triage'), createSupportAgent(), split, items);
    expect(await getEdges((telemetry) => flow.run(QUESTION, { telemetry }))).toEqual([
      'triage > support',
      'support > split',
      'split > items',
    ]);
  });

  test("of an agent has its strategy's nodes", async () => {
    expect(await getEdges((telemetry) => createSupportAgent().run(QUESTION, { telemetry }))).toEqual([
      'call_model > run_tools',
      'run_tools > call_model',
    ]);
  });
});

describe('a run that pauses and resumes', () => {
  const approve = executor('approve', async (text: string, ctx) => `${text}: ${String(await ctx.request('ok'))}`);
  const flow = createChain('refund', createEcho('read'), approve);

  async function pauseAndResume(telemetry) {
    const options = { telemetry, store: memoryStore() };
    const { runId, requests } = await flow.run('A7', options);
    await flow.resume(runId, { [requests![0]!.id]: 'paid' }, options);
  }

  test('has a latest root with its input and final output in Langfuse', async () => {
    const { spans } = await collectSpans(vendors.langfuse, pauseAndResume, { content: 'full' });
    const roots = spans.filter(({ parentSpanId }) => parentSpanId === undefined);
    expect(roots.map(({ attributes }) => attributes['spanloom.outcome'])).toEqual(['paused', 'completed']);
    expect(roots[1]!.attributes).toMatchObject({
      'langfuse.observation.input': '"A7"',
      'langfuse.observation.output': '"A7: paid"',
    });
    expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
    expect([...getValues(spans, 'langfuse.trace.name')]).toEqual(['refund']);
  });

  test.each([(url) => otlp({ url, omit: ['workflow.build'] }), vendors.weave])('has one root elsewhere', async (to) => {
    expect(findRoots((await collectSpans(to, pauseAndResume)).spans)).toHaveLength(1);
  });
});

test.each(['langfuse', 'weave'])("each turn of an agent's session is its own trace in %s", async (vendor) => {
  const { spans } = await collectSpans(vendors[vendor], async (telemetry) => {
    await using session = createSupportAgent().session({ telemetry });
    for (let turn = 0; turn < 3; turn++) await session.invoke(QUESTION);
  });
  const traces = [...Map.groupBy(spans, ({ traceId }) => traceId).values()];
  expect(traces.map(findRoots)).toEqual(Array(3).fill(['invoke_agent support']));
  expect([findOrphans(spans), getValues(spans, 'gen_ai.conversation.id').size]).toEqual([[], 1]);
});

describe("Weave's conversation", () => {
  const structured = agent('grader', {
    model: scriptedModel(() => says('{ "grade": 1 }')),
    output: z.object({ grade: z.number() }),
  });

  test.each([
    ["its agent's reply", [createSupportAgent()], undefined],
    ['that reply from a later step', [createSupportAgent(), createEcho('pass')], undefined],
    ["its agent's structured output", [structured], undefined],
    ['a changed reply', [createSupportAgent(), executor('sign', (text: string) => `${text} Bye.`)], `${ANSWER} Bye.`],
    ['text without an agent', [executor('answer', () => ANSWER)], ANSWER],
  ])('has the output of a workflow that returns %s once', async (_, steps, rootText) => {
    const { findSpan } = await collectSpans(
      vendors.weave,
      async (telemetry) => {
        await createSupportAgent().run('An earlier trace has the same reply', { telemetry });
        await createChain('desk', createEcho('triage'), ...steps).run(QUESTION, { telemetry });
      },
      { content: 'full' },
    );
    const { attributes } = findSpan('workflow.run desk');
    const messages = attributes['gen_ai.output.messages'];
    expect(messages && JSON.parse(messages)[0].parts[0].content).toBe(rootText);
    expect(attributes['gen_ai.input.messages']).toContain('Where is order A7?');
  });
});

test("otelSink keeps its tree under Langfuse's own processor, with the documented filter", async () => {
  const collector = await startTestCollector();
  const processor = new LangfuseSpanProcessor({
    baseUrl: collector.url,
    publicKey: 'pk-lf-a',
    secretKey: 'sk-lf-a',
    shouldExportSpan: ({ otelSpan }) =>
      otelSpan.instrumentationScope.name === 'spanloom' || isDefaultExportSpan(otelSpan),
  });
  const tracerProvider = new NodeTracerProvider({ spanProcessors: [processor] });
  context.setGlobalContextManager(new AsyncLocalStorageContextManager());
  onTestFinished(() => context.disable());

  await createDeskWorkflow().run(QUESTION, { telemetry: otelSink({ tracerProvider }) });
  await tracerProvider.shutdown();
  const spans = collector.spans();
  const findSpan = (name) => spans.find((span) => span.name === name)!;
  expect(findOrphans(spans)).toEqual([]);
  expect(findSpan('invoke_agent support').parentSpanId).toBe(findSpan('executor.process support').spanId);
  expect(findSpan('workflow.run').parentSpanId).toBeUndefined();
});
