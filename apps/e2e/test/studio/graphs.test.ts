import { agent, tool } from '@spanloom/agent';
import { createTelemetry, otlp } from '@spanloom/node';
import { startStudio, type Studio } from '@spanloom/studio';
import { calls, says, scriptedModel } from '@spanloom/testing';
import { executor, forEach, from, join, memoryStore, optional, sendTo, workflow } from '@spanloom/workflow';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { z } from 'zod';
import { formatGraph } from '../../../../packages/studio/test/support.ts';

let studio: Studio;
beforeAll(async () => void (studio = await startStudio({ port: 0 })));
afterAll(() => studio.close());

type Options = { telemetry: ReturnType<typeof createTelemetry>; runId: string };

/** Calls `execute` with real telemetry that exports to Studio, and returns the run's outcome and graph as text. */
async function renderGraph(
  execute: (options: Options) => Promise<unknown>,
  destination: Parameters<typeof otlp>[0] = {},
) {
  const telemetry = createTelemetry({ to: [otlp({ url: studio.url, ...destination })], flushOnExit: false });
  const runId = crypto.randomUUID();
  await execute({ telemetry, runId });
  expect(await telemetry.shutdown()).toMatchObject({ dropped: 0, pending: 0, problems: [] });
  const run: any = await (await fetch(`${studio.url}/api/runs/${runId}`)).json();
  return `${run.summary.outcome}\n${formatGraph(run.graph)}`;
}

interface Ticket {
  kind: 'bug' | 'spam';
}
const createStep = <Id extends string>(id: Id) => executor(id, (ticket: Ticket) => ticket);
const last = executor('last', (_message: object) => 'done');
const [read, a, b, c] = [createStep('read'), createStep('a'), createStep('b'), createStep('c')];
const isSpam = (ticket: Ticket) => ticket.kind === 'spam';
const BUG: Ticket = { kind: 'bug' };

const skipping = workflow('skipping', {
  start: read,
  edges: [from(read).to(a), from(read).when(isSpam).to(b), from(b).to(c), join({ a, c: optional(c) }).to(last)],
  output: last,
});

test('a false condition, its downstream steps, and a join with an optional source', async () => {
  expect(await renderGraph((options) => skipping.run(BUG, options))).toMatchInlineSnapshot(`
    "completed
    read: completed
    a: completed
    b: The condition “isSpam” on the edge from “read” to “b” was false.
    c: It comes after “b”, which did not run: the condition “isSpam” on the edge from “read” to “b” was false.
    last: completed
    read > a: delivered
    read > b: dropped condition false
    b > c: none
    a > last: delivered
    c > last: none"
  `);
});

test('the graph is the same over JSON, and without the spans of messages and delivered edges', async () => {
  const run = (options: Options) => skipping.run(BUG, options);
  const expected = await renderGraph(run);
  expect(await renderGraph(run, { protocol: 'http/json' })).toBe(expected);
  expect(await renderGraph(run, { omit: ['message.send', 'edge_group.delivered'] })).toBe(expected);
});

test('a switch, cases and a selector each report the chosen target', async () => {
  const [d, e, f] = [createStep('d'), createStep('e'), createStep('f')];
  const onlyE = (): ['e'] => ['e'];
  const choosing = workflow('choosing', {
    start: read,
    edges: [
      from(read).switch('kind', { bug: a, spam: b }),
      from(a).case(isSpam, c).otherwise(d),
      from(d).select({ e, f }, onlyE),
    ],
    output: e,
  });
  expect(await renderGraph((options) => choosing.run(BUG, options))).toMatchInlineSnapshot(`
    "completed
    read: completed
    a: completed
    b: The switch on “kind” after “read” chose “a”, not “b”.
    c: The switch after “a” chose “d”, not “c”, because no case matched.
    d: completed
    e: completed
    f: The selector “onlyE” after “d” chose “e”, not “f”.
    read > a: delivered
    read > b: dropped condition false
    a > c: dropped condition false
    a > d: delivered
    d > e: delivered
    d > f: dropped condition false"
  `);
});

test('a message of the wrong type, and one addressed to another step', async () => {
  const strict = executor('strict', (ticket: { kind: 'spam' }) => ticket, {
    input: z.object({ kind: z.literal('spam') }),
  });
  const router = executor('router', (ticket: Ticket) => sendTo(a, ticket));
  const mismatching = workflow('mismatching', {
    start: read,
    edges: [from(read).to(router, strict), from(router).to(a, b), from(router).to(c)],
    output: c,
  });
  expect(await renderGraph((options) => mismatching.run(BUG, options))).toMatchInlineSnapshot(`
    "no_output
    read: completed
    router: completed
    strict: The message from “read” is not valid against the input schema of “strict”.
    a: completed
    b: The message from “router” was addressed to “a”.
    c: The message from “router” was addressed to “a”.
    read > router: delivered
    read > strict: dropped type mismatch
    router > a: delivered
    router > b: dropped target mismatch
    router > c: dropped target mismatch"
  `);
});

test('a join that waits for a paused step, and fires on the resume', async () => {
  const approve = executor('approve', (ticket: Ticket, ctx) => ctx.request('ok', ticket));
  const approving = workflow('approving', {
    start: read,
    edges: [from(read).to(a, approve), join({ a, approve }).to(last)],
    output: last,
  });
  const store = memoryStore();
  expect(await renderGraph((options) => approving.run(BUG, { ...options, store }))).toMatchInlineSnapshot(`
    "paused
    read: completed
    a: completed
    approve: paused
    last: The join before “last” had “a” and is waiting for “approve”, which is paused, waiting for an answer.
    read > a: delivered
    read > approve: delivered
    a > last: buffered
    approve > last: none"
  `);
  const runAndResume = async ({ telemetry, runId }: Options) => {
    const { requests } = await approving.run(BUG, { telemetry, runId, store });
    await approving.resume(runId, { [requests![0]!.id]: true }, { telemetry, store });
  };
  expect(await renderGraph(runAndResume)).toMatchInlineSnapshot(`
    "completed
    read: completed
    a: completed
    approve: completed
    last: completed
    read > a: delivered
    read > approve: delivered
    a > last: delivered
    approve > last: delivered"
  `);
});

const expectRunToFail = (flow: { run(input: Ticket, options: Options): Promise<unknown> }) => (options: Options) =>
  expect(flow.run(BUG, options)).rejects.toThrow(options.runId);

test('a join that fails because a required source is missing', async () => {
  const lacking = workflow('lacking', {
    start: read,
    edges: [from(read).to(a), from(read).when(isSpam).to(b), join({ a, b }).to(last)],
    output: last,
  });
  expect(await renderGraph(expectRunToFail(lacking))).toMatchInlineSnapshot(`
    "failed
    read: completed
    a: completed
    b: The condition “isSpam” on the edge from “read” to “b” was false.
    last: The join before “last” had “a” but failed for lack of “b”, which did not run: the condition “isSpam” on the edge from “read” to “b” was false.
    read > a: delivered
    read > b: dropped condition false
    a > last: exception
    b > last: none"
  `);
});

test('a join that gets two messages from one source', async () => {
  const twice = executor('twice', async function* (ticket: Ticket) {
    yield* [ticket, ticket];
  });
  const overrun = workflow('overrun', {
    start: read,
    edges: [from(read).to(twice, a), from(a).to(b), join({ twice, b }).to(last)],
    output: last,
  });
  expect(await renderGraph(expectRunToFail(overrun))).toContain(
    'last: The join before “last” failed, because “twice” sent a second message before it fired.',
  );
});

test('a step that fails, and a condition that throws', async () => {
  const throwError = (_message: Ticket): never => {
    throw new Error('boom');
  };
  const broken = executor('broken', (ticket: Ticket): Ticket => throwError(ticket));
  const breaking = workflow('breaking', {
    start: read,
    edges: [from(read).to(broken), from(broken).to(a), from(a).to(b)],
    output: b,
  });
  expect(await renderGraph(expectRunToFail(breaking))).toMatchInlineSnapshot(`
    "failed
    read: completed
    broken: failed
    a: The step “broken” failed.
    b: It comes after “a”, which did not run: the step “broken” failed.
    read > broken: delivered
    broken > a: none
    a > b: none"
  `);
  const throwing = workflow('throwing', { start: read, edges: [from(read).when(throwError).to(a)], output: a });
  expect(await renderGraph(expectRunToFail(throwing))).toMatchInlineSnapshot(`
    "failed
    read: completed
    a: The condition “throwError” on the edge from “read” to “a” threw an error.
    read > a: exception"
  `);
});

test('loop iterations are counted, and nested workflows have a graph even if they did not run', async () => {
  const count = executor('count', (n: number) => n + 1);
  const list = executor('list', (n: number) => Array.from({ length: n }, () => BUG));
  const each = forEach(workflow('check', { start: a, edges: [from(a).when(isSpam).to(b), from(a).to(c)], output: c }));
  const never = executor('never', (n: number) => n);
  const unused = workflow('unused', { start: never, edges: [], output: never });
  const looping = workflow('looping', {
    start: count,
    edges: [
      from(count)
        .when((n) => n < 3)
        .to(count),
      from(count)
        .when((n) => n === 3)
        .to(list),
      from(list).to(each),
      from(count)
        .when((n) => n > 3)
        .to(unused),
    ],
    output: each,
  });
  expect(await renderGraph((options) => looping.run(0, options))).toMatchInlineSnapshot(`
    "completed
    count: completed ×3
    list: completed
    forEach(check): completed
      check: completed ×3
        a: completed ×3
        b: The condition “isSpam” on the edge from “a” to “b” was false.
        c: completed ×3
        a > b: dropped condition false ×3
        a > c: delivered ×3
    unused: The condition on the edge from “count” to “unused” was false.
      never: It is inside “unused”, which did not run.
    count > count: delivered ×2, dropped condition false
    count > list: dropped condition false ×2, delivered
    list > forEach(check): delivered
    count > unused: dropped condition false ×3"
  `);
});

test('an agent’s nested graph has its strategy, tools and sub-agents, across an approval', async () => {
  const input = z.object({});
  const find = tool('find', { description: 'Find an order', input, run: () => 'A7' });
  const refund = tool('refund', { description: 'Refund it', input, needsApproval: true, run: () => 'paid' });
  const expert = agent('expert', { model: scriptedModel([says('Refund it.')]) });
  const model = scriptedModel([
    [calls('find', {}), calls('expert', { task: 'Advise' })],
    calls('refund', {}),
    says('Done.'),
  ]);
  const support = agent('support', { model, tools: [find, refund, expert.asTool({ description: 'Ask' })] });
  const desk = workflow('desk', {
    start: read,
    edges: [
      from(read)
        .map(({ kind }) => kind)
        .to(support),
    ],
    output: support,
  });
  const store = memoryStore();
  async function runAndApprove({ telemetry, runId }: Options) {
    const { requests } = await desk.run(BUG, { telemetry, runId, store });
    await desk.resume(runId, { [requests![0]!.id]: { approved: true } }, { telemetry, store });
  }
  expect(await renderGraph(runAndApprove)).toMatchInlineSnapshot(`
    "completed
    read: completed
    support: completed
      call_model: completed ×3
      run_tools: completed ×2
        find: completed
        expert: completed
          call_model: completed
        refund: completed
      call_model > run_tools: delivered ×2
      run_tools > call_model: delivered ×2
    read > support: delivered"
  `);
  const { runs } = (await (await fetch(`${studio.url}/api/runs?workflow=desk`)).json()) as any;
  expect(runs).toMatchObject([{ inputTokens: 40, outputTokens: 20 }]);
});

test('a run id resolves to the parent run, although its forEach items have their own traces', async () => {
  const split = executor('split', (ticket: Ticket) => [ticket, ticket]);
  const each = forEach(workflow('item', { start: a, edges: [], output: a }), { trace: 'linked' });
  const batch = workflow('batch', { start: split, edges: [from(split).to(each)], output: each });
  expect(await renderGraph((options) => batch.run(BUG, options))).toContain('split > forEach(item): delivered');
});
