import { recordingSink } from '@spanloom/testing';
import { executor, from, join, optional, sendTo, workflow, type EdgeGroup } from '@spanloom/workflow';
import { expect, test } from 'vitest';
import { z } from 'zod';

const source = executor('source', (message: unknown) => message as any);
const [left, right] = ['left', 'right'].map((id) => executor(id, (message: unknown) => [id, message]));
const numbers = executor('numbers', (message: number) => ['numbers', message], { input: z.number() });
const fail = () => {
  throw new RangeError('No');
};

/** Returns the outputs, the delivery status of each edge span, and the error code of a run of `edges`. */
async function route(edges: EdgeGroup[], message: unknown) {
  const telemetry = recordingSink();
  const output = [...new Set(edges.flatMap((edge) => edge['~edges'].targets))].filter((each) => each !== source);
  const result = await workflow('w', { start: source, edges, output: output as any })
    .run(message, { telemetry })
    .catch((error) => error);
  const statuses = telemetry.spans.flatMap(({ attributes }) => attributes['edge_group.delivery_status'] ?? []);
  return { outputs: result.outputs, statuses, code: result.code };
}

// oxfmt-ignore
test.each<[string, EdgeGroup, unknown, string, unknown[]?]>([
  ['a plain edge', from(source).to(left), 1, 'delivered', [['left', 1]]],
  ['a fan-out', from(source).to(left, right), 1, 'delivered', [['left', 1], ['right', 1]]],
  ['a true condition', from(source).when((n) => n > 0).to(left), 1, 'delivered', [['left', 1]]],
  ['a false condition', from(source).when((n) => n > 0).to(left), 0, 'dropped condition false'],
  ['an asynchronous false condition', from(source).when(async () => false).to(left), 1, 'dropped condition false'],
  ['a map before a condition', from(source).map((n) => n + 1).when((n) => n > 0).to(left), 0, 'delivered', [['left', 1]]],
  ['a matching switch', from(source).switch('kind' as never, { a: left, b: right } as never), { kind: 'b' }, 'delivered', [['right', { kind: 'b' }]]],
  ['a switch without a match', from(source).switch('kind' as never, { a: left } as never), { kind: 'b' }, 'dropped condition false'],
  ['two matching cases', from(source).case(() => true, left).case(() => true, right), 1, 'delivered', [['left', 1]]],
  ['a default case', from(source).case(() => false, left).otherwise(right), 1, 'delivered', [['right', 1]]],
  ['no matching case', from(source).case(() => false, left), 1, 'dropped condition false'],
  ['a selection', from(source).select({ left, right }, () => ['right']), 1, 'delivered', [['right', 1]]],
  ['an empty selection', from(source).select({ left, right }, () => []), 1, 'dropped condition false'],
  ['an invalid message', from(source).to(numbers), 'one', 'dropped type mismatch'],
  ['a message that is valid for one target', from(source).to(numbers, left), 'one', 'delivered', [['left', 'one']]],
  ['an addressed message', from(source).to(left, right), sendTo(right, 1), 'delivered', [['right', 1]]],
  ['an address outside the group', from(source).when(fail).to(left), sendTo('other', 1), 'dropped target mismatch'],
  ['an address that the selector omits', from(source).select({ left, right }, () => ['left']), sendTo(right, 1), 'dropped condition false'],
  ['a join of one source', join({ source }).to(left), 1, 'delivered', [['left', { source: 1 }]]],
  ['a joined record that is invalid', join({ source }).to(numbers as never), 1, 'dropped type mismatch'],
])('one message at %s', async (_, edge, message, status, outputs) => {
  expect(await route([edge], message)).toEqual({ outputs, statuses: [status], code: undefined });
});

// oxfmt-ignore
test.each<[string, EdgeGroup, string]>([
  ['a condition', from(source).when(fail).to(left), 'executor_failed'],
  ['a map', from(source).map(fail).to(left), 'executor_failed'],
  ['a case', from(source).case(fail, left), 'executor_failed'],
  ['a selector', from(source).select({ left }, fail), 'executor_failed'],
  ['a selector that names no target', from(source).select({ left }, () => ['other' as 'left']), 'unknown_target'],
])('an error in %s fails the run', async (_, edge, code) => {
  expect(await route([edge], 1)).toEqual({ outputs: undefined, statuses: ['exception'], code });
});

// oxfmt-ignore
test.each([
  { sent: ['a', 'b'], isOptional: false, expected: { a: 'a', b: 'b' } },
  { sent: ['a', 'b'], isOptional: true, expected: { a: 'a', b: 'b' } },
  { sent: ['a'], isOptional: true, expected: { a: 'a' } },
  { sent: ['a'], isOptional: false, expected: 'join_source_skipped' },
  { sent: ['b'], isOptional: true, expected: 'join_source_skipped' },
  { sent: [], isOptional: false, expected: 'no-output' },
  { sent: ['a', 'a', 'b'], isOptional: false, expected: 'join_overrun' },
])('a join that receives $sent, with b optional: $isOptional, results in $expected', async ({ sent, isOptional, expected }) => {
  const [a, b] = ['a', 'b'].map((id) =>
    executor(id, async function* () {
      yield* sent.filter((each) => each === id);
    }),
  );
  const target = executor('target', (record: unknown) => record);
  const edges = [from(source).to(a, b), join({ a, b: isOptional ? optional(b) : b }).to(target)];
  const result = await workflow('w', { start: source, edges, output: target }).run(1).catch((error) => error);
  expect(result.output ?? result.code ?? result.status).toEqual(expected);
});
