import { recordingSink } from '@spanloom/testing';
import { executor, forEach, from, join, optional, workflow } from '@spanloom/workflow';
import { expect, test } from 'vitest';
import { createIdentityExecutor } from './support/helpers.ts';

const [a, b, c] = [
  createIdentityExecutor<unknown>('a'),
  createIdentityExecutor<unknown>('b'),
  createIdentityExecutor<unknown>('c'),
];

test.each([
  [
    'duplicate_executor',
    { edges: [from(a).to(b), from(b).to(createIdentityExecutor<unknown>('a'))] },
    /id "a". Rename one/,
  ],
  ['duplicate_edge', { edges: [from(a).to(b), from(a).to(b, c)] }, /from "a" to "b" twice. Remove one/],
  ['unreachable_executor', { edges: [from(a).to(b), from(c).to(b)] }, /"c" in "w" is unreachable.* Add an edge/],
  ['output_outside_graph', { edges: [from(a).to(c)] }, /"b" is not part of "w". Add an edge/],
  ['join_never_fires', { edges: [join({ a, c }).to(b), from(b).to(c)] }, /requires "c".*optional\(\)/],
  ['invalid_option', { start: undefined }, /"start" for "w": expected an executor/],
  ['invalid_option', { edges: [from(a).when(Boolean)] }, /"edges\[0\]" for "w": expected an edge group/],
  [
    'invalid_option',
    { edges: [from(a).to(b)], maxSteps: 0 },
    /"maxSteps" for "w": expected an integer >= 1, received 0/,
  ],
])('the build error %s names the cause and the fix, and is traced (%#)', (code, definition, message) => {
  const telemetry = recordingSink();
  const build = () => workflow('w', { start: a, output: b, telemetry, ...(definition as object) });
  expect(build).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
  expect(telemetry.spans).toMatchObject([{ name: 'workflow.build', ends: 1, attributes: { 'error.type': code } }]);
  expect(telemetry.spans[0]!.events.at(-1)).toMatchObject({
    name: 'build.error',
    attributes: { 'build.error.type': code, 'build.error.message': expect.stringMatching(message) },
  });
});

test.each([
  [() => executor('', () => 1), /"id" for "executor": expected a non-empty string/],
  [() => executor('a', () => 1, { retry: { attempts: 0 } }), /"retry.attempts" for "a"/],
  [() => executor('a', () => 1, { timeout: 2 ** 31 }), /"timeout" for "a"/],
  [() => executor('a', () => 1, { input: {} as never }), /Standard Schema/],
  [() => forEach(a, { concurrency: 0 }), /"concurrency" for "forEach\(a\)"/],
])('an invalid option throws when the executor is created (%#)', (create, message) => {
  expect(create).toThrow(message);
});

test('the signature depends on the topology and not on the handlers', () => {
  const getSignature = (last: typeof b, extraEdges = [from(last).to(c)]) => {
    const telemetry = recordingSink();
    workflow('w', { start: a, edges: [from(a).to(last), ...extraEdges], output: last, telemetry });
    return telemetry.spans[0]!.attributes['spanloom.workflow.signature'];
  };
  expect(getSignature(executor('b', (_: unknown): unknown => 'other'))).toBe(getSignature(b));
  expect(getSignature(b, [])).not.toBe(getSignature(b));
});

test.each<[(edge: any) => unknown, string]>([
  [(edge) => edge.when(true), '"condition" for "when"'],
  [(edge) => edge.map(), '"mapping" for "map"'],
  [(edge) => edge.switch('kind'), '"targets" for "switch"'],
  [(edge) => edge.case(undefined, b), '"condition" for "case"'],
  [(edge) => edge.case(Boolean, b).case(undefined, c), '"condition" for "case"'],
  [(edge) => edge.select(() => []), '"targets" for "select"'],
  [(edge) => edge.select({ b }), '"selector" for "select"'],
])('an invalid argument of an edge is rejected with its name (%#)', (build, message) => {
  expect(() => build(from(a))).toThrow(
    expect.objectContaining({ code: 'invalid_option', message: expect.stringContaining(message) }),
  );
});

test('toMermaid renders the graph or the path of a run, and escapes ids', async () => {
  const markup = createIdentityExecutor<unknown>('"] <script>');
  const isUrgent = (message: unknown) => message === 'urgent';
  const edges = [from(a).to(b), from(a).when(isUrgent).to(markup), join({ b, markup: optional(markup) }).to(c)];
  const flow = workflow('w', { start: a, edges, output: c });
  expect(flow.toMermaid()).toMatchInlineSnapshot(`
    "flowchart TD
      n0(["a"])
      n1["b"]
      n2["#34;#93; #60;script#62;"]
      n3(["c"])
      n0 --> n1
      n0 -->|"isUrgent"| n2
      j2{{"join"}}
      n1 --> j2
      n2 -->|"optional"| j2
      j2 --> n3"
  `);
  expect(flow.toMermaid(await flow.run('calm')).replace(/\n *classDef.*/g, '')).toMatchInlineSnapshot(`
    "flowchart TD
      n0(["a"]):::ran
      n1["b"]:::ran
      n2["#34;#93; #60;script#62;"]:::skipped
      n3(["c"]):::ran
      n0 ==> n1
      n0 -.->|"isUrgent"| n2
      j2{{"join"}}
      n1 ==> j2
      n2 -.->|"optional"| j2
      j2 ==> n3"
  `);
});
