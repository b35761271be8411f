import { join } from 'node:path';
import { startCollector, type ReceivedSpan } from '@spanloom/collector';
import { createTelemetry, otlp } from '@spanloom/node';
import { startStudio, type Studio } from '@spanloom/studio';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { graphs } from '../harness/graphs.ts';
import { APP_DIRECTORY, installFromPypi } from '../harness/install.ts';
import { runCommand } from '../harness/processes.ts';

interface RecordedRuns {
  readonly spans: ReceivedSpan[];
  readonly studio: Studio;
}

let python: RecordedRuns, spanloom: RecordedRuns;

async function recordRuns(send: (...urls: string[]) => Promise<unknown>): Promise<RecordedRuns> {
  await using collector = await startCollector();
  const studio = await startStudio({ port: 0 });
  await send(collector.url, studio.url);
  return { spans: collector.spans(), studio };
}

beforeAll(async () => {
  const sdk = ['opentelemetry-sdk', 'opentelemetry-exporter-otlp-proto-http'];
  const binDirectory = await installFromPypi('agent-framework', 'agent-framework-core==1.29.0', ...sdk);
  python = await recordRuns((...urls) =>
    runCommand(join(binDirectory, 'python'), [join(APP_DIRECTORY, 'python/agent_framework_graphs.py'), ...urls]),
  );
  spanloom = await recordRuns(async (...urls) => {
    const telemetry = createTelemetry({ to: urls.map((url) => otlp({ url })) });
    for (const graph of graphs) await graph.run(1, { telemetry }).catch(() => {});
    await telemetry.shutdown();
  });
});
afterAll(() => Promise.all([python, spanloom].map((recorded) => recorded?.studio.close())));

/** Removes the differences that docs/interop.md lists, and no others. */
function normalizeToSpanloom(spans: ReceivedSpan[]): ReceivedSpan[] {
  return spans
    .filter((span) => span.attributes['edge_group.type'] !== 'InternalEdgeGroup')
    .map((span) => {
      const attributes = { ...span.attributes };
      const status = attributes['edge_group.delivery_status'];
      if (status === 'dropped condition evaluated to false')
        attributes['edge_group.delivery_status'] = 'dropped condition false';
      if (status === 'buffered') attributes['edge_group.delivered'] = false;
      if (!span.name.startsWith('invoke_workflow ')) {
        const firesJoin = span.name.endsWith('FanInEdgeGroup') && status === 'delivered';
        const getReleasedLinks = () =>
          spans.find((other) => other.traceId === span.traceId && other.links.length > 1)!.links;
        return { ...span, attributes, links: firesJoin ? getReleasedLinks() : span.links };
      }
      const { 'gen_ai.workflow.name': name, 'gen_ai.operation.name': _, ...others } = attributes;
      return { ...span, name: 'workflow.run', attributes: { ...others, 'workflow.name': name } };
    });
}

const COMPARED_ATTRIBUTES = [
  'workflow.name',
  'executor.id',
  'message.destination_executor_id',
  'edge_group.type',
  'edge_group.delivered',
  'edge_group.delivery_status',
  'error.type',
];

/** Describes each span of a graph's trace, with its path in the tree and the paths of the spans that it links to. */
function describeTrace(spans: ReceivedSpan[], graph: string) {
  const byId = new Map(spans.map((span) => [span.spanId, span]));
  const getSpanPath = (id = ''): string =>
    byId.has(id) ? `${getSpanPath(byId.get(id)!.parentSpanId)}/${byId.get(id)!.name}` : id;
  const root = spans.find((span) => span.name === 'workflow.run' && span.attributes['workflow.name'] === graph)!;
  return spans
    .filter((span) => span.traceId === root.traceId && span.name !== 'workflow.build')
    .map(({ spanId, kind, status, attributes, links, events }) =>
      JSON.stringify({
        path: getSpanPath(spanId),
        kind,
        status: status.code,
        ...Object.fromEntries(COMPARED_ATTRIBUTES.map((key) => [key, attributes[key]])),
        links: links.map((link) => getSpanPath(link.spanId)).toSorted(),
        events: events.map((event) => event.name).filter((name) => name !== 'message.type_mismatch'),
      }),
    )
    .toSorted();
}

interface Definition {
  name: string;
  start_executor_id: string;
  executors: object;
  edge_groups: { type: string; edges: { source_id: string; target_id: string }[] }[];
}

function describeDefinition(spans: ReceivedSpan[], graph: string) {
  const build = spans.find((span) => span.attributes['workflow_builder.name'] === graph)!;
  const definition = JSON.parse(build.attributes['workflow.definition'] as string) as Definition;
  return {
    events: build.events.map((event) => event.name),
    keys: Object.keys(definition).toSorted(),
    start: definition.start_executor_id,
    executors: Object.keys(definition.executors).toSorted(),
    groups: definition.edge_groups
      .filter(({ type }) => type !== 'InternalEdgeGroup')
      .map(({ type, edges }) => [type, edges.map((edge) => `${edge.source_id} > ${edge.target_id}`)]),
  };
}

interface StudioGraph {
  steps: { id: string; state: string; why?: string }[];
  edges: { source: string; target: string; statuses: object }[];
}

async function fetchStudioGraph({ url }: Studio, name: string) {
  const fetchJson = async <Body>(path: string) => (await (await fetch(`${url}/api/${path}`)).json()) as Body;
  const { runs } = await fetchJson<{ runs: { id: string; outcome: string }[] }>(`runs?workflow=${name}`);
  const { graph } = await fetchJson<{ graph: StudioGraph }>(`runs/${runs[0]!.id}`);
  return {
    outcomes: runs.map(({ outcome }) => outcome),
    // Only Spanloom records which function of an edge threw.
    steps: Object.fromEntries(
      graph.steps.map(({ id, state, why }) => [
        id,
        why?.replace('is_large', 'isLarge').replace(/^.* threw an error\.$/, 'threw') ?? state,
      ]),
    ),
    edges: Object.fromEntries(graph.edges.map(({ source, target, statuses }) => [`${source} > ${target}`, statuses])),
  };
}

describe.each(graphs.map(({ id }) => id))('%s', (graph) => {
  test('has the same spans, parents, links and statuses', () => {
    expect(describeTrace(spanloom.spans, graph)).toEqual(describeTrace(normalizeToSpanloom(python.spans), graph));
  });

  test('has the same definition', () => {
    expect(describeDefinition(spanloom.spans, graph)).toEqual(describeDefinition(python.spans, graph));
  });

  test('has the same graph and explanations in Studio', async () => {
    const expected = await fetchStudioGraph(python.studio, graph);
    expect(expected.steps).toHaveProperty('a', 'completed');
    expect(await fetchStudioGraph(spanloom.studio, graph)).toEqual(expected);
  });
});

test('Spanloom emits every attribute that Agent Framework emits', () => {
  const getAttributeKeys = (spans: ReceivedSpan[]) =>
    new Set(
      spans.flatMap(({ name, attributes }) => Object.keys(attributes).map((key) => `${name.split(' ')[0]} ${key}`)),
    );
  const spanloomKeys = getAttributeKeys(spanloom.spans);
  expect([...getAttributeKeys(normalizeToSpanloom(python.spans))].filter((key) => !spanloomKeys.has(key))).toEqual([]);
});
