import { expect, test } from 'vitest';
import { Trace, formatGraph, startTestStudio } from './support.ts';

async function renderGraph(...traces: Trace[]) {
  const { sendOtlp, getApi } = await startTestStudio();
  await sendOtlp(...traces);
  return formatGraph((await getApi(`runs/${traces.at(-1)!.id}`)).graph);
}

function createBuildTrace(definition: object | string) {
  const trace = new Trace();
  const text = typeof definition === 'string' ? definition : JSON.stringify(definition);
  trace.addSpan('workflow.build', { 'workflow.id': 'w', 'workflow.definition': text });
  return trace;
}

/** Agent Framework for Python: `read` fans out to `a` and `b`, `a` leads to `c` on a condition, and `b` and `c` join. */
function createPythonTrace() {
  const trace = new Trace();
  const parent = trace.addSpan('invoke_workflow review', { 'workflow.id': 'w' }, { at: [0, 99] });
  const addStep = (id: string, links?: string[]) =>
    trace.addSpan(
      'message.send',
      {},
      { parent: trace.addSpan(`executor.process ${id}`, { 'executor.id': id }, { parent, links }) },
    );
  function addEdgeSpan(type: string, source: string, status: string, links?: string[]) {
    const group = { 'edge_group.type': type, 'edge_group.id': `${type}/1`, 'edge_group.delivery_status': status };
    trace.addSpan(`edge_group.process ${type}`, { ...group, 'message.source_id': source }, { parent, links });
  }
  addEdgeSpan('InternalEdgeGroup', 'internal:read', 'delivered');
  const sendSpanIds = [addStep('read')];
  addEdgeSpan('FanOutEdgeGroup', 'read', 'delivered', sendSpanIds);
  addEdgeSpan('SingleEdgeGroup', 'a', 'dropped condition evaluated to false', [addStep('a', sendSpanIds)]);
  addEdgeSpan('FanInEdgeGroup', 'b', 'buffered', [addStep('b', sendSpanIds)]);
  return trace;
}

const createGroup = (type: string, ...edges: string[][]) => ({
  id: `${type}/1`,
  type,
  edges: edges.map(([source_id, target_id, condition_name]) => ({ source_id, target_id, condition_name })),
});

const PYTHON_DEFINITION = {
  start_executor_id: 'read',
  executors: Object.fromEntries(['read', 'a', 'b', 'c', 'merge'].map((id) => [id, { id, type: 'FunctionExecutor' }])),
  edge_groups: [
    createGroup('InternalEdgeGroup', ['internal:read', 'read']),
    createGroup('FanOutEdgeGroup', ['read', 'a'], ['read', 'b']),
    createGroup('SingleEdgeGroup', ['a', 'c', 'is_long']),
    createGroup('FanInEdgeGroup', ['b', 'merge'], ['c', 'merge']),
  ],
};

test('Agent Framework for Python: a join that never fires', async () => {
  expect(await renderGraph(createBuildTrace(PYTHON_DEFINITION), createPythonTrace())).toMatchInlineSnapshot(`
    "read: completed
    a: completed
    b: completed
    c: The condition “is_long” on the edge from “a” to “c” was false.
    merge: The join before “merge” had “b” and waited for “c”, which did not run: the condition “is_long” on the edge from “a” to “c” was false.
    read > a: delivered
    read > b: delivered
    a > c: dropped condition false
    b > merge: buffered
    c > merge: none"
  `);
});

test.each([
  ['missing', []],
  ['truncated', [createBuildTrace(JSON.stringify(PYTHON_DEFINITION).slice(0, 90))]],
  ['marked as truncated', [createBuildTrace({ ...PYTHON_DEFINITION, truncated: true })]],
  ['in an unknown format', [createBuildTrace({ executors: 3 })]],
])('when the definition is %s, the graph is derived from links', async (_, builds) => {
  expect(await renderGraph(...builds, createPythonTrace())).toBe(
    'read: completed\na: completed\nb: completed\nread > a: delivered\nread > b: delivered',
  );
});

const createConnection = (sourceIds: string[], sinkIds: string[], hasCondition = false) => ({
  connection: { sourceIds, sinkIds },
  hasCondition,
});
const DOTNET = {
  startExecutorId: 'read',
  executors: { read: {}, keep: {}, spam: {} },
  edges: { read: [createConnection(['read'], ['keep']), createConnection(['read'], ['spam'], true)] },
};
const GO = {
  ...DOTNET,
  edges: {
    read: DOTNET.edges.read.map(({ connection: { sourceIds, sinkIds }, hasCondition }) => ({
      Connection: { SourceIDs: sourceIds, SinkIDs: sinkIds },
      HasCondition: hasCondition,
    })),
  },
};

test.each([
  ['.NET', DOTNET],
  ['Go', GO],
])('Agent Framework for %s: edge spans under the message', async (_, definition) => {
  const trace = new Trace();
  const parent = trace.addSpan(
    'workflow_invoke',
    { 'workflow.id': 'w' },
    { parent: trace.addSpan('workflow.session') },
  );
  const sendOtlp = trace.addSpan(
    'message.send',
    {},
    { parent: trace.addSpan('executor.process read', {}, { parent }) },
  );
  for (const [target, status] of [
    ['keep', 'delivered'],
    ['spam', 'dropped condition false'],
  ]) {
    const endpoints = { 'message.source_id': 'read', 'message.target_id': target };
    trace.addSpan(
      'edge_group.process',
      { 'edge_group.type': 'DirectEdgeRunner', 'edge_group.delivery_status': status, ...endpoints },
      { parent: sendOtlp },
    );
  }
  trace.addSpan('executor.process keep', {}, { parent, links: [sendOtlp] });
  expect((await renderGraph(createBuildTrace(definition), trace)).split('\n')).toEqual([
    'read: completed',
    'keep: completed',
    'spam: The condition on the edge from “read” to “spam” was false.',
    'read > keep: delivered',
    'read > spam: dropped condition false',
  ]);
});

test('Koog: a strategy with a loop and a subgraph, and no links', async () => {
  const trace = new Trace();
  const agent = trace.addSpan('invoke_agent helper', {}, { parent: trace.addSpan('create_agent helper') });
  const parent = trace.addSpan('strategy main', { 'koog.strategy.name': 'main' }, { parent: agent });
  const addNode = (id: string, parentId = parent) =>
    trace.addSpan(`node ${id}`, { 'koog.node.id': id }, { parent: parentId });
  addNode('__start__');
  for (let turn = 0; turn < 2; turn++) {
    trace.addSpan('chat gpt-5', {}, { parent: addNode('ask') });
    trace.addSpan('execute_tool search', {}, { parent: addNode('tools') });
  }
  const subgraph = trace.addSpan('subgraph write', {}, { parent });
  addNode('draft', subgraph);
  addNode('polish', subgraph);
  expect(await renderGraph(trace)).toMatchInlineSnapshot(`
    "__start__: completed
    ask: completed ×2
    tools: completed ×2
      search: completed ×2
    write: completed
      draft: completed
      polish: completed
      draft > polish: delivered
    __start__ > ask: delivered
    ask > tools: delivered ×2
    tools > ask: delivered
    tools > write: delivered"
  `);
});

test('spans that a processor has renamed keep their roles', async () => {
  const trace = new Trace();
  const parent = trace.addSpan('Intake', { 'spanloom.workflow.signature': 'a', 'spanloom.run.id': 'r1' });
  trace.addSpan('Read the ticket', { 'executor.id': 'read', 'executor.type': 'function' }, { parent });
  expect(await renderGraph(trace)).toBe('read: completed');
});

test('a failed call is counted even if the next one succeeded', async () => {
  const { sendOtlp, getApi } = await startTestStudio();
  const trace = new Trace();
  const parent = trace.addSpan('invoke_agent helper');
  for (const failed of [true, false]) trace.addSpan('execute_tool search', {}, { parent, failed });
  await sendOtlp(trace);
  expect((await getApi(`runs/${trace.id}`)).graph.steps).toMatchObject([{ state: 'completed', count: 2, failures: 1 }]);
});

test('any GenAI trace: sequential calls are chained, and overlapping calls are parallel branches', async () => {
  const trace = new Trace();
  const parent = trace.addSpan(
    'agent run',
    { 'gen_ai.operation.name': 'invoke_agent' },
    { parent: trace.addSpan('POST /ask') },
  );
  trace.addSpan('openai.chat', { 'gen_ai.request.model': 'gpt-5' }, { parent, at: [2, 3] });
  trace.addSpan('execute_tool a', {}, { parent, at: [4, 8] });
  trace.addSpan('execute_tool b', {}, { parent, at: [5, 7] });
  trace.addSpan('openai.chat', { 'gen_ai.request.model': 'gpt-5' }, { parent, at: [9, 10] });
  expect(await renderGraph(trace)).toMatchInlineSnapshot(`
    "gpt-5: completed ×2
    a: completed
    b: completed
    gpt-5 > a: delivered
    gpt-5 > b: delivered
    a > gpt-5: delivered
    b > gpt-5: delivered"
  `);
});
