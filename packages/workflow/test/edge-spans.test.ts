import { executor, from, join, optional, sendTo } from '@spanloom/workflow';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { createIdentityExecutor } from './support/helpers.ts';
import { a, b, c, sum, traceRun } from './support/traces.ts';

describe('an edge span records the delivery status of each message', () => {
  const text = executor('text', (value) => value, { input: z.union([z.string(), z.literal(0)]) });

  test('a false condition', async () => {
    const edge = from(a).when((n) => n > 1);
    const { tree, groups, telemetry } = await traceRun(a, [edge.to(b)], b);
    expect(tree).toMatchInlineSnapshot(`
      "workflow.run [no_output]
        executor.process a
          message.send
        edge_group.process SingleEdgeGroup [dropped condition false] <- a"
    `);
    expect(groups).toMatchObject([{ 'edge_group.delivered': false, 'spanloom.edge.skipped': ['b'] }]);
    expect(telemetry.named('workflow.run')[0]!.events.at(-1)!.attributes).toEqual({
      'spanloom.why': 'No output came from "b". "b" got nothing from "a": the condition was false.',
    });
  });

  test("a type mismatch, with the schema's error message as content", async () => {
    const { tree, telemetry } = await traceRun(a, [from(a).to(text)], text);
    expect(tree).toMatchInlineSnapshot(`
      "workflow.run [no_output]
        executor.process a
          message.send
        edge_group.process SingleEdgeGroup [dropped type mismatch] <- a"
    `);
    expect(telemetry.named('edge_group.process')[0]!.events).toMatchObject([
      { name: 'message.type_mismatch', level: 'warn', content: { 'error.message': expect.any(String) } },
    ]);
  });

  test('a target mismatch, which is checked before the condition', async () => {
    const sender = executor('sender', (n: number) => sendTo(c, n));
    const { tree, groups } = await traceRun(
      sender,
      [
        from(sender)
          .when(expect.unreachable as () => boolean)
          .to(b),
      ],
      b,
    );
    expect(tree).toMatchInlineSnapshot(`
      "workflow.run [no_output]
        executor.process sender
          message.send
        edge_group.process SingleEdgeGroup [dropped target mismatch] <- sender"
    `);
    expect(groups).toMatchObject([{ 'message.target_id': 'c' }]);
  });

  test('an unknown target id, which is recorded as content', async () => {
    const sender = executor('sender', (n: number) => sendTo('model-generated', n));
    const { groups, telemetry } = await traceRun(sender, [from(sender).to(b)], b);
    expect(groups).toMatchObject([
      { 'message.target_id': 'unknown', 'edge_group.delivery_status': 'dropped target mismatch' },
    ]);
    expect(telemetry.named('message.send')[0]!.content['spanloom.message.requested_target']).toBe('model-generated');
  });

  test('an addressed message in a fan-out', async () => {
    const picker = executor('picker', (n: number) => sendTo(c, n));
    const { tree, groups, telemetry } = await traceRun(picker, [from(picker).to(b, c)], c);
    expect(tree).toMatchInlineSnapshot(`
      "workflow.run
        executor.process picker
          message.send
        edge_group.process FanOutEdgeGroup [delivered] <- picker
        executor.process c <- picker"
    `);
    expect(groups).toMatchObject([{ 'message.target_id': 'c', 'spanloom.edge.skipped': ['b'] }]);
    expect(telemetry.named('message.send')[0]!.attributes).toMatchObject({
      'message.target_id': 'c',
      'message.destination_executor_id': 'c',
    });
  });

  test('a fan-out that only some targets accept', async () => {
    const { groups } = await traceRun(a, [from(a).to(b, text)], b);
    expect(groups).toMatchObject([
      {
        'edge_group.delivery_status': 'delivered',
        'spanloom.edge.delivered_to': ['b'],
        'spanloom.edge.skipped': ['text'],
      },
    ]);
  });

  test('a switch, and an empty selection', async () => {
    const edges = [
      from(a)
        .case((n) => n > 1, b)
        .otherwise(c),
      from(c).select({ b }, () => []),
    ];
    expect((await traceRun(a, edges, b)).tree).toMatchInlineSnapshot(`
      "workflow.run [no_output]
        executor.process a
          message.send
        edge_group.process SwitchCaseEdgeGroup [delivered] <- a
        executor.process c <- a
          message.send
        edge_group.process FanOutEdgeGroup [dropped condition false] <- c"
    `);
  });

  test('a condition that throws', async () => {
    const edge = from(a).when(() => Promise.reject(new TypeError('Bad')));
    expect((await traceRun(a, [edge.to(b)], b)).tree).toMatchInlineSnapshot(`
      "workflow.run [error: TypeError]
        executor.process a
          message.send
        edge_group.process SingleEdgeGroup [exception, error: TypeError] <- a"
    `);
  });

  test("a join's record that fails its target's schema", async () => {
    const strict = executor('strict', (record) => record, { input: z.object({ b: z.literal(0), c: z.number() }) });
    expect((await traceRun(a, [from(a).to(b, c), join({ b, c }).to(strict)], strict)).tree).toMatchInlineSnapshot(`
      "workflow.run [no_output]
        executor.process a
          message.send
        edge_group.process FanOutEdgeGroup [delivered] <- a
        executor.process b <- a
          message.send
        executor.process c <- a
          message.send
        edge_group.process FanInEdgeGroup [buffered] <- b
        edge_group.process FanInEdgeGroup [dropped type mismatch] <- b, c"
    `);
  });

  test('a join that fires because its last source was skipped', async () => {
    const [slow, slower] = [createIdentityExecutor('slow'), createIdentityExecutor('slower')];
    const neverTaken = from(slower).when(() => false);
    const edges = [from(a).to(b, slow), from(slow).to(slower), neverTaken.to(c), join({ b, c: optional(c) }).to(sum)];
    const { tree, groups } = await traceRun(a, edges, sum);
    expect(tree).toMatchInlineSnapshot(`
      "workflow.run
        executor.process a
          message.send
        edge_group.process FanOutEdgeGroup [delivered] <- a
        executor.process b <- a
          message.send
        executor.process slow <- a
          message.send
        edge_group.process SingleEdgeGroup [delivered] <- slow
        edge_group.process FanInEdgeGroup [buffered] <- b
        executor.process slower <- slow
          message.send
        edge_group.process SingleEdgeGroup [dropped condition false] <- slower
        edge_group.process FanInEdgeGroup [delivered] <- b
        executor.process sum <- b"
    `);
    expect(groups.at(-1)).toMatchObject({ 'spanloom.edge.delivered_to': ['sum'], 'spanloom.edge.skipped': ['c'] });
  });
});
