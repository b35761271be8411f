import { executor, forEach, from, memoryStore, sendTo, workflow } from '@spanloom/workflow';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { startTracedStudio } from './support.ts';

const createStep = (id: string) => executor(id, (value: any): any => value);
const [read, a, b, c] = [createStep('read'), createStep('a'), createStep('b'), createStep('c')];
const quiet = executor('quiet', (_value: any): any => undefined);
const broken = executor('broken', (value: any): any => {
  if (value !== 'fine') throw new RangeError('Out of stock');
  return value;
});
const isPaid = (value) => value === 'paid';
const isSpam = () => false;
const isOld = () => false;

test('each run is drawn from its own definition, after a condition is replaced', async () => {
  const { telemetry, getReasons, getApi } = await startTracedStudio();
  const [first, second] = [isSpam, isOld].map((condition) =>
    workflow('intake', { start: read, edges: [from(read).when(condition).to(a)], output: a, telemetry }),
  );
  await first!.run(1, { runId: 'first' });
  await second!.run(1, { runId: 'second' });
  expect(await getReasons('first')).toEqual({ a: 'The condition “isSpam” on the edge from “read” to “a” was false.' });
  expect((await getReasons('second'))['a']).toContain('“isOld”');
  expect((await getApi('runs/first')).graph.edges).toMatchObject([{ condition: 'isSpam' }]);
});

test('an empty selection and an earlier case are not false conditions, in Studio and in `why`', async () => {
  const { telemetry, getReasons } = await startTracedStudio();
  const strict = executor('strict', (value: any) => value, { input: z.number() });
  const pickNone = () => [];
  const choosing = workflow('choosing', {
    start: read,
    edges: [
      from(read).when(isPaid).select({ a }, pickNone),
      from(read).case(isPaid, strict).case(isOld, b).otherwise(c),
    ],
    output: c,
  });
  const { runId, why } = await choosing.run('paid', { telemetry });
  expect(await getReasons(runId)).toEqual({
    a: 'The selector “pickNone” after “read” chose nothing.',
    strict: 'The message from “read” is not valid against the input schema of “strict”.',
    b: 'The switch after “read” chose “strict”, not “b”, because the case “isPaid” matched first.',
    c: 'The switch after “read” chose “strict”, not “c”, because the case “isPaid” matched first.',
  });
  expect(why).toContain('the switch chose "strict", not "c", because the case "isPaid" matched first');
});

test('of several conditions, the false one is named', async () => {
  const { telemetry, getReasons } = await startTracedStudio();
  const edges = [
    from(read).when(isPaid).when(isOld).to(a),
    from(read)
      .when(() => true)
      .when(() => false)
      .to(b),
  ];
  const { runId } = await workflow('chained', { start: read, edges, output: a }).run('paid', { telemetry });
  expect(await getReasons(runId)).toEqual({
    a: 'The condition “isOld” on the edge from “read” to “a” was false.',
    b: 'Condition 2 on the edge from “read” to “b” was false.',
  });
});

test('a step that returned nothing is the reason, whatever failed elsewhere', async () => {
  const { telemetry, getReasons } = await startTracedStudio();
  const edges = [from(read).to(quiet, b), from(quiet).to(a), from(b).to(broken)];
  const branching = workflow('branching', { start: read, edges, output: broken });
  await expect(branching.run(1, { telemetry, runId: 'failed' })).rejects.toThrow('Out of stock');
  expect(await getReasons('failed')).toEqual({ a: 'The step “quiet” returned nothing.' });

  const each = forEach(branching, { onError: 'collect' });
  const { runId } = await workflow('batch', { start: each, output: each }).run(['fine', 1], { telemetry });
  expect(await getReasons(runId)).toEqual({ a: 'The step “quiet” returned nothing.' });
});

test('an addressed message that a condition stops blames the condition', async () => {
  const { telemetry, getReasons } = await startTracedStudio();
  const router = executor('router', (value: any) => sendTo(b, value));
  const addressing = workflow('addressing', { start: router, edges: [from(router).when(isPaid).to(b, c)], output: b });
  expect(await getReasons((await addressing.run('due', { telemetry })).runId)).toEqual({
    b: 'The condition “isPaid” on the edge from “router” to “b” was false.',
    c: 'The message from “router” was addressed to “b”.',
  });
});

test('a step in a missing part of the trace is not said to have been skipped', async () => {
  const { telemetry, query } = await startTracedStudio();
  const approve = executor('approve', (value: any, ctx) => ctx.request('ok', value));
  const edges = [from(read).to(a), from(a).to(approve), from(approve).when(isSpam).to(b)];
  const approving = workflow('approving', { start: read, edges, output: b });
  const store = memoryStore();
  const { runId, requests } = await approving.run(1, { store });
  await approving.resume(runId, { [requests![0]!.id]: true }, { store, telemetry });
  const { steps } = await query('show', runId);
  expect(steps.map(({ status }) => status)).toEqual(['unknown', 'unknown', 'completed', 'skipped']);
});
