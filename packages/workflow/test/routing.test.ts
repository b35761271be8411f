import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { executor, from, join, optional, sendTo, workflow } from '@spanloom/workflow';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { collectEvents, createIdentityExecutor } from './support/helpers.ts';

const [start, a, b] = [createIdentityExecutor('start'), createIdentityExecutor('a'), createIdentityExecutor('b')];
const createIdEmitter = (id: string) => executor(id, (_: unknown) => id);

test('every result has every field', async () => {
  const result = await workflow('w', { start, output: start }).run(0, { runId: 'r' });
  expect({ ...result, usage: result.usage.totalTokens }).toStrictEqual({
    status: 'completed',
    runId: 'r',
    traceId: undefined,
    spanId: undefined,
    usage: 0,
    output: 0,
    outputs: [0],
    requests: undefined,
    dropped: undefined,
    why: undefined,
  });
});

test('a generator sends many messages, undefined sends none, and other falsy values are messages', async () => {
  const many = executor('many', async function* () {
    yield* [0, '', undefined, false, null];
  });
  const pass = createIdentityExecutor<unknown>('pass');
  const { outputs } = await workflow('w', { start: many, edges: [from(many).to(pass)], output: pass }).run(1);
  expect(outputs).toEqual([0, '', false, null]);
});

test('outputs are in graph order, regardless of completion order', async () => {
  const slow = executor('slow', (_: number) => yieldToEventLoop('slow'));
  const fast = createIdEmitter('fast');
  const flow = workflow('w', { start, edges: [from(start).to(slow, fast)], output: [fast, slow] });
  expect((await flow.run(1)).outputs).toEqual(['slow', 'fast']);
});

test('conditions and maps apply in order, and may be async', async () => {
  const edge = from(start)
    .map(async (n) => n * 2)
    .when(async (n) => n > 2)
    .map((n) => n + 1);
  const flow = workflow('w', { start, edges: [edge.to(a)], output: a });
  expect([(await flow.run(1)).output, (await flow.run(2)).output]).toEqual([undefined, 5]);
});

test('switch, case and select choose their targets', async () => {
  const kind = executor('kind', (n: number) => ({ kind: n > 1 ? ('big' as const) : ('small' as const) }));
  const [x, y, z] = [createIdEmitter('x'), createIdEmitter('y'), createIdEmitter('z')];
  const getOutputs = async (edges: Parameters<typeof workflow>[1]['edges'], n: number) =>
    (await workflow('w', { start, edges, output: [x, y] }).run(n)).outputs;

  expect(await getOutputs([from(start).to(kind), from(kind).switch('kind', { big: x, small: y })], 1)).toEqual(['y']);
  const cases = from(start)
    .case((n) => n > 1, x)
    .case((n) => n > 0, y)
    .otherwise(z);
  expect([await getOutputs([cases], 2), await getOutputs([cases], 1), await getOutputs([cases], 0)]).toEqual([
    ['x'],
    ['y'],
    undefined,
  ]);
  expect(await getOutputs([from(start).select({ x, y, z }, () => ['y', 'x', 'y'])], 1)).toEqual(['x', 'y']);
  await expect(getOutputs([from(start).select({ x, y }, () => ['q' as 'x'])], 1)).rejects.toMatchObject({
    code: 'unknown_target',
  });
});

test("a handler receives its schema's output, and an invalid run input is rejected with the schema's message", async () => {
  const parse = executor('parse', ({ n }) => n + 1, { input: z.object({ n: z.coerce.number('Give a number') }) });
  const flow = workflow('w', { start: parse, output: parse });
  expect((await flow.run({ n: '2' })).output).toBe(3);
  await expect(flow.run({ n: 'two' })).rejects.toMatchObject({
    code: 'invalid_input',
    message: expect.stringContaining('n: Give a number'),
  });
});

test('a run without an output reports the reason in its result and on its stream', async () => {
  const silent = executor('silent', (_: number): number | undefined => undefined);
  const edges = [
    from(start)
      .when((n) => n > 1)
      .to(a),
    from(start).to(silent),
    from(silent).to(a),
  ];
  const stream = workflow('w', { start, edges, output: a }).stream(1);
  const dropped = { edge: 'start->a', from: 'start', to: 'a', reason: 'dropped condition false' };
  const why =
    'No output came from "a". "a" got nothing from "start": the condition was false. "silent" returned nothing.';
  expect(await stream.result).toMatchObject({ status: 'no-output', dropped: [dropped], why });
  const events = await collectEvents(stream);
  expect(events).toContainEqual({ type: 'dropped', path: ['w'], ...dropped });
  expect(events.at(-1)).toMatchObject({ type: 'run-end', outcome: 'no_output', why });
});

test('only the last 100 dropped messages are kept', async () => {
  const many = executor('many', async function* () {
    for (let n = 0; n < 130; n++) yield sendTo(n < 129 ? 'a' : 'nobody', n);
  });
  const { dropped } = await workflow('w', {
    start: many,
    edges: [
      from(many)
        .when(() => false)
        .to(a),
    ],
    output: a,
  }).run(1);
  expect(dropped).toHaveLength(100);
  expect(dropped!.at(-1)!.reason).toBe('dropped target mismatch');
});

test('a loop ends by its condition, and an infinite loop fails at maxSteps with the cycle named', async () => {
  const add = executor('add', (n: number) => n + 1);
  const runLoop = (limit: number) => {
    const edges = [
      from(start).to(add),
      from(add)
        .case((n) => n < limit, a)
        .otherwise(b),
      from(a).to(add),
    ];
    return workflow('w', { start, edges, output: b }).run(0);
  };
  expect((await runLoop(40)).output).toBe(40);
  await expect(runLoop(Infinity)).rejects.toMatchObject({
    code: 'max_steps',
    message: expect.stringMatching(/maxSteps \(104\) in the cycle "a" -> "add" -> "a"/),
  });
});

describe('a join', () => {
  const merge = createIdentityExecutor<{ a?: number; b?: number }>('merge');
  const either = from(start)
    .case((n) => n > 0, a)
    .otherwise(b);

  test('of exclusive branches fires once with the available message, if its sources are optional', async () => {
    const flow = workflow('w', {
      start,
      edges: [either, join({ a: optional(a), b: optional(b) }).to(merge)],
      output: merge,
    });
    expect((await flow.run(1)).outputs).toStrictEqual([{ a: 1 }]);
    expect((await flow.run(0)).outputs).toStrictEqual([{ b: 0 }]);
  });

  test('names a required source that was skipped', async () => {
    const flow = workflow('w', { start, edges: [either, join({ a, b }).to(merge)], output: merge });
    await expect(flow.run(1)).rejects.toMatchObject({
      code: 'join_source_skipped',
      message: expect.stringContaining('requires "b"'),
    });
  });

  test('is skipped if no source sent a message', async () => {
    const edges = [
      from(start)
        .when(() => false)
        .to(a, b),
      join({ a, b }).to(merge),
    ];
    expect((await workflow('w', { start, edges, output: merge }).run(1)).status).toBe('no-output');
  });

  test('waits for a longer branch', async () => {
    const [x, y] = [createIdentityExecutor('x'), createIdentityExecutor('y')];
    const edges = [from(start).to(a, x), from(x).to(y), from(y).to(b), join({ a, b: optional(b) }).to(merge)];
    expect((await workflow('w', { start, edges, output: merge }).run(1)).outputs).toEqual([{ a: 1, b: 1 }]);
  });

  test('does not treat a failed source as skipped', async () => {
    const pay = vi.fn((_: { a: number; b?: number }) => 'paid');
    const [fraud, score, payout] = [
      executor('fraud', (_: number): number => {
        throw new Error('Down');
      }),
      createIdentityExecutor('score'),
      executor('payout', pay),
    ];
    const edges = [
      from(start).to(a, fraud),
      from(fraud).to(score),
      from(score).to(b),
      join({ a, b: optional(b) }).to(payout),
    ];
    await expect(workflow('w', { start, edges, output: payout }).run(1)).rejects.toMatchObject({ executor: 'fraud' });
    expect(pay).not.toHaveBeenCalled();
  });

  test('fails on a second message from one source', async () => {
    const twice = executor('twice', async function* (n: number) {
      yield* [n, n];
    });
    const edges = [from(start).to(twice, b), join({ a: twice, b }).to(merge)];
    await expect(workflow('w', { start, edges, output: merge }).run(1)).rejects.toMatchObject({ code: 'join_overrun' });
  });

  test('and a downstream join in the same loop each fire once per iteration, upstream first', async () => {
    const [late, second] = [
      createIdentityExecutor('late'),
      createIdentityExecutor<{ first?: object; late?: number }>('second'),
    ];
    const edges = [
      from(start).to(a, late),
      from(start)
        .when((n) => n % 2 === 1)
        .to(b),
      join({ a, b: optional(b) }).to(merge),
      join({ first: optional(merge), late }).to(second),
      from(second)
        .map((record) => record.late! + 1)
        .when((n) => n < 3)
        .to(start),
    ];
    expect((await workflow('w', { start, edges, output: second }).run(0)).outputs).toEqual([
      { first: { a: 0 }, late: 0 },
      { first: { a: 1, b: 1 }, late: 1 },
      { first: { a: 2 }, late: 2 },
    ]);
  });
});

test('a sub-workflow without an output propagates its dropped messages to the parent run', async () => {
  const inner = workflow('inner', {
    start,
    edges: [
      from(start)
        .when(() => false)
        .to(a),
    ],
    output: a,
  });
  expect(await workflow('w', { start: inner, output: inner }).run(1)).toMatchObject({
    dropped: [{ from: 'start', to: 'a' }],
    why: expect.stringContaining('"a" got nothing from "start": the condition was false.'),
  });
});
