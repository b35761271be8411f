import { outline, recordingSink } from '@spanloom/testing';
import { executor, forEach, from, join, memoryStore, workflow } from '@spanloom/workflow';
import { describe, expect, test } from 'vitest';
import { getEventNames } from './support/helpers.ts';
import { a, b, c, sum, traceRun } from './support/traces.ts';

test('a chain of two executors emits run, executor, send and edge spans with all their attributes', async () => {
  class Order {}
  const take = executor('take', function takeOrder(_: number) {
    return new Order();
  });
  const ship = executor('ship', (_: Order) => 'shipped');
  const telemetry = recordingSink();
  const orders = workflow('orders', {
    name: 'Orders',
    description: 'Ships orders',
    start: take,
    edges: [from(take).to(ship)],
    output: ship,
  });
  const { traceId } = await orders.run(7, { telemetry, runId: 'run-1' });

  expect(outline(telemetry)).toMatchInlineSnapshot(`
    "workflow.build
    workflow.run
      executor.process take
        message.send
      edge_group.process SingleEdgeGroup [delivered] <- take
      executor.process ship <- take"
  `);
  const [, ...spans] = telemetry.spans;
  expect(spans.map((span) => span.traceId)).toEqual(Array(5).fill(traceId));
  expect(spans.map(({ name, kind, attributes, content }) => ({ [`${name} (${kind})`]: { ...attributes, ...content } })))
    .toMatchInlineSnapshot(`
    [
      {
        "workflow.run (internal)": {
          "spanloom.outcome": "completed",
          "spanloom.run.id": "run-1",
          "spanloom.workflow.definition_hash": "1cd31e0cfca70fb2",
          "spanloom.workflow.input": 7,
          "spanloom.workflow.output": "shipped",
          "spanloom.workflow.signature": "659d300461f33830",
          "workflow.description": "Ships orders",
          "workflow.id": "orders",
          "workflow.name": "Orders",
        },
      },
      {
        "executor.process take (internal)": {
          "executor.id": "take",
          "executor.implementation.id": "takeOrder",
          "executor.input": 7,
          "executor.output": Order {},
          "executor.type": "function",
          "message.payload_type": "number",
          "message.type": "number",
          "spanloom.step": 1,
          "workflow.id": "orders",
        },
      },
      {
        "message.send (producer)": {
          "message.content": Order {},
          "message.source_id": "take",
          "message.type": "Order",
        },
      },
      {
        "edge_group.process SingleEdgeGroup (internal)": {
          "edge_group.delivered": true,
          "edge_group.delivery_status": "delivered",
          "edge_group.id": "take->ship",
          "edge_group.type": "SingleEdgeGroup",
          "message.source_id": "take",
          "spanloom.edge.delivered_to": [
            "ship",
          ],
          "workflow.id": "orders",
        },
      },
      {
        "executor.process ship (internal)": {
          "executor.id": "ship",
          "executor.implementation.id": "ship",
          "executor.input": Order {},
          "executor.output": "shipped",
          "executor.type": "function",
          "message.payload_type": "object",
          "message.type": "Order",
          "spanloom.step": 2,
          "workflow.id": "orders",
        },
      },
    ]
  `);
  expect(getEventNames(telemetry, 'workflow.run')).toEqual(['workflow.started', 'workflow.completed']);
});

test('the join of a diamond links to both branches', async () => {
  const { tree, groups } = await traceRun(a, [from(a).to(b, c), join({ b, c }).to(sum)], sum);
  expect(tree).toMatchInlineSnapshot(`
    "workflow.run
      executor.process a
        message.send
      edge_group.process FanOutEdgeGroup [delivered] <- a
      executor.process b <- a
        message.send
      executor.process c <- a
        message.send
      edge_group.process FanInEdgeGroup [buffered] <- b
      edge_group.process FanInEdgeGroup [delivered] <- b, c
      executor.process sum <- b, c"
  `);
  expect(groups.map((group) => group['edge_group.delivered'])).toEqual([true, false, true]);
  expect(groups[0]!['spanloom.edge.delivered_to']).toEqual(['b', 'c']);
});

test('a failure marks the executor and run spans, with the error message as content', async () => {
  const failing = executor('failing', (_: number) => Promise.reject(Object.assign(new Error('ada'), { code: 'E_NO' })));
  const { tree, telemetry } = await traceRun(a, [from(a).to(failing)], failing);
  expect(tree).toMatchInlineSnapshot(`
    "workflow.run [error: E_NO]
      executor.process a
        message.send
      edge_group.process SingleEdgeGroup [delivered] <- a
      executor.process failing [error: E_NO] <- a"
  `);
  expect(telemetry.named('workflow.run')[0]!.events).toMatchObject([
    { name: 'workflow.started' },
    {
      name: 'workflow.error',
      level: 'error',
      attributes: { 'error.type': 'E_NO' },
      content: { 'error.message': 'ada' },
    },
  ]);
});

test('sub-workflows and items nest under their executor, and linked items get traces of their own', async () => {
  const inner = workflow('inner', { start: b, output: b });
  const list = executor('list', (n: number) => [n, n]);
  const [nested, linked] = [forEach(inner), forEach(c, { trace: 'linked' })];
  const { tree, telemetry } = await traceRun(list, [from(list).to(nested), from(nested).to(linked)], linked);
  expect(tree).toMatchInlineSnapshot(`
    "workflow.run
      executor.process list
        message.send
      edge_group.process SingleEdgeGroup [delivered] <- list
      executor.process forEach(inner) <- list
        executor.process inner
          workflow.build
          workflow.run
            executor.process b
        executor.process inner
          workflow.run
            executor.process b
        message.send
      edge_group.process SingleEdgeGroup [delivered] <- forEach(inner)
      executor.process forEach(c) <- forEach(inner)
    executor.process c <- executor.process forEach(c)
    executor.process c <- executor.process forEach(c)"
  `);
  expect(new Set(telemetry.named('executor.process c').map(({ traceId }) => traceId)).size).toBe(2);
  expect(new Set(telemetry.spans.map(({ attributes }) => attributes['executor.type']))).toEqual(
    new Set([undefined, 'function', 'forEach', 'workflow']),
  );
});

test("a session span is the parent of its invocations, and every span has the run's ids and attributes", async () => {
  const telemetry = recordingSink();
  const chain = workflow('chain', { start: a, edges: [from(a).to(b)], output: b });
  const session = chain.session({ telemetry, sessionId: 's', userId: 'u', attributes: { tenant: 't' } });
  await session.invoke(1);
  await session.close();
  expect(outline(telemetry)).toMatchInlineSnapshot(`
    "workflow.build
    workflow.session
      workflow_invoke
        executor.process a
          message.send
        edge_group.process SingleEdgeGroup [delivered] <- a
        executor.process b <- a"
  `);
  expect(getEventNames(telemetry, 'workflow.session')).toEqual(['session.started', 'session.completed']);
  for (const { attributes } of telemetry.spans.slice(1)) {
    expect(attributes).toMatchObject({ 'session.id': 's', 'user.id': 'u', tenant: 't' });
  }
});

test('a session whose last invocation failed emits session.error', async () => {
  const [telemetry, failing] = [recordingSink(), executor('failing', () => Promise.reject(new RangeError('No')))];
  const session = workflow('w', { start: failing, output: failing }).session({ telemetry });
  await expect(session.invoke(1)).rejects.toThrow('No');
  await session.close();
  expect(getEventNames(telemetry, 'workflow.session')).toEqual(['session.started', 'session.error']);
});

test('links survive a checkpoint, and a resume continues the trace', async () => {
  const ask = executor('ask', (_: number, ctx) => ctx.request<number>('n'));
  const flow = workflow('w', { start: a, edges: [from(a).to(b, ask), join({ b, c: ask }).to(sum)], output: sum });
  const options = { store: memoryStore(), telemetry: recordingSink() };
  const { runId, requests } = await flow.run(1, options);
  const approvalSpan = options.telemetry.start({ operation: 'POST /approve' });
  expect((await approvalSpan.run(() => flow.resume(runId, { [requests![0]!.id]: 2 }, options))).output).toBe(3);
  approvalSpan.end();
  expect(outline(options.telemetry)).toMatchInlineSnapshot(`
    "workflow.build
    workflow.run [paused]
      executor.process a
        message.send
      edge_group.process FanOutEdgeGroup [delivered] <- a
      executor.process b <- a
        message.send
      executor.process ask [paused] <- a
      edge_group.process FanInEdgeGroup [buffered] <- b
      workflow.run <- POST /approve
        executor.process ask <- a
          message.send
        edge_group.process FanInEdgeGroup [delivered] <- b, ask
        executor.process sum <- b, ask
    POST /approve"
  `);
});

describe('the build span', () => {
  const isLarge = (n: number) => n > 1;
  const graphOptions = { start: a, edges: [from(a).case(isLarge, b).otherwise(c)], output: b };

  test('is emitted at build time if the workflow has telemetry, and contains the definition', async () => {
    const telemetry = recordingSink();
    const flow = workflow('w', { ...graphOptions, description: 'Sorts', telemetry });
    expect(getEventNames(telemetry, 'workflow.build')).toEqual([
      'build.started',
      'build.validation_completed',
      'build.completed',
    ]);
    const { 'workflow.definition': definition, ...attributes } = telemetry.spans[0]!.attributes;
    expect(attributes).toMatchObject({
      'workflow.id': 'w',
      'workflow_builder.name': 'w',
      'workflow_builder.description': 'Sorts',
    });
    expect(JSON.parse(definition as string)).toMatchInlineSnapshot(`
      {
        "description": "Sorts",
        "edge_groups": [
          {
            "cases": [
              {
                "condition_name": "isLarge",
                "target_id": "b",
                "type": "Case",
              },
              {
                "target_id": "c",
                "type": "Default",
              },
            ],
            "edges": [
              {
                "condition_name": "isLarge",
                "source_id": "a",
                "target_id": "b",
              },
              {
                "condition_name": "otherwise",
                "source_id": "a",
                "target_id": "c",
              },
            ],
            "id": "a->b,c",
            "type": "SwitchCaseEdgeGroup",
          },
        ],
        "executors": {
          "a": {
            "id": "a",
            "type": "function",
          },
          "b": {
            "id": "b",
            "type": "function",
          },
          "c": {
            "id": "c",
            "type": "function",
          },
        },
        "id": "w",
        "intermediate_executors": null,
        "max_iterations": 103,
        "name": "w",
        "output_executors": [
          "b",
        ],
        "start_executor_id": "a",
      }
    `);
    await flow.run(1);
    expect(telemetry.named('workflow.build')).toHaveLength(1);
  });

  test('is otherwise emitted once for each sink', async () => {
    const [flow, first, second] = [workflow('w', graphOptions), recordingSink(), recordingSink()];
    for (const telemetry of [first, second, first]) await flow.run(1, { telemetry });
    expect([first, second].map((sink) => sink.named('workflow.build').length)).toEqual([1, 1]);
  });
});
