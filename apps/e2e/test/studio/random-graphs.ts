// Builds workflows whose conditions, selectors, schemas and handlers follow a script, and log what they really did.
import { executor, from, join, optional, sendTo, workflow } from '@spanloom/workflow';
import * as fc from 'fast-check';

const STEP_COUNT = 7;

const weighted = <Value>(weights: [Value, number][]) =>
  fc.oneof(...weights.map(([value, weight]) => ({ arbitrary: fc.constant(value), weight })));

/** The results of a function's successive calls. */
const results = fc.array(
  weighted<boolean | 'throws'>([
    [true, 20],
    [false, 10],
    ['throws', 1],
  ]),
  { minLength: 1, maxLength: 2 },
);

const stepSpec = fc.record({
  behaviour: weighted([
    ['forwards', 14],
    ['silent', 2],
    ['throws', 1],
    ['addresses', 3],
    ['repeats', 2],
  ]),
  rejects: weighted([
    [false, 7],
    [true, 1],
  ]),
  choice: fc.nat(9),
});

const groupSpec = fc.record({
  kind: fc.constantFrom('to', 'cases', 'otherwise', 'switch', 'select', 'join'),
  source: fc.nat(STEP_COUNT),
  others: fc.array(fc.nat(STEP_COUNT), { maxLength: 2 }),
  conditions: fc.array(results, { maxLength: 2 }),
  choices: fc.array(results, { minLength: 3, maxLength: 3 }),
});

/** Each step after the first has one edge group that leads to it, and that may lead to later steps too. */
export const graphSpec = fc.record({
  steps: fc.array(stepSpec, { minLength: STEP_COUNT, maxLength: STEP_COUNT }),
  groups: fc.array(groupSpec, { minLength: STEP_COUNT - 1, maxLength: STEP_COUNT - 1 }),
});

export type GraphSpec = typeof graphSpec extends fc.Arbitrary<infer Spec> ? Spec : never;

export interface Group {
  kind: string;
  sources: string[];
  targets: string[];
  /** The names of its `when` functions, and of its cases in the order of `targets`. */
  conditions: string[];
  cases: string[];
  selector?: string;
}

export function buildRandomGraph(spec: GraphSpec) {
  /** Lines such as "c3 false", "s2 ran" and "p4 chose s4,s5". */
  const log = new Set<string>();
  const groups: Group[] = [];
  const toName = <Callback extends object>(name: string, callback: Callback) =>
    Object.defineProperty(callback, 'name', { value: name });

  function createPredicate(name: string, script: (boolean | 'throws')[]) {
    let callCount = 0;
    return toName(name, () => {
      const result = script[callCount++ % script.length]!;
      log.add(`${name} ${result}`);
      if (result === 'throws') throw new Error('Scripted');
      return result;
    });
  }

  const steps = spec.steps.map(({ behaviour, rejects, choice }, index): any => {
    const id = `s${index}`;
    function* send() {
      log.add(`${id} ran`);
      const targets = groups.filter(({ sources }) => sources.includes(id)).flatMap((group) => group.targets);
      const address = behaviour === 'addresses' ? targets[choice % targets.length] : undefined;
      log.add(`${id} ${behaviour === 'throws' || behaviour === 'silent' ? behaviour : 'sent'}`);
      if (address) log.add(`${id} addressed ${address}`);
      if (behaviour === 'throws') throw new Error('Scripted');
      const message = { tag: choice % 3 };
      if (behaviour !== 'silent') yield address ? sendTo(steps[Number(address.slice(1))], message) : message;
      if (behaviour === 'repeats') yield message;
    }
    const validate = () => (log.add(`${id} rejected`), { issues: [{ message: 'Scripted' }] });
    const input: any = rejects && index > 0 ? { '~standard': { version: 1, vendor: 'test', validate } } : undefined;
    return executor(
      id,
      async function* () {
        yield* send();
      },
      { input },
    );
  });

  const usedPairs = new Set<string>();
  const edges = spec.groups.flatMap(({ kind, source, others, conditions, choices }, groupIndex): any => {
    const target = groupIndex + 1;
    const isFree = (from: number, to: number) => !usedPairs.has(`${from}>${to}`) && usedPairs.add(`${from}>${to}`);
    const isJoin = kind === 'join';
    const sources = [source, ...(isJoin ? others : [])].map((each) => each % target);
    const later = isJoin ? [] : others.map((each) => target + (each % (STEP_COUNT - target)));
    const sourceIndexes = sources.filter((each) => isFree(each, target));
    if (sourceIndexes.length === 0) return [];
    const targetIndexes = [target, ...later.filter((each) => isFree(sources[0]!, each))];
    const [ids, targets] = [targetIndexes.map((each) => `s${each}`), targetIndexes.map((each) => steps[each])];
    const group: Group = {
      kind,
      sources: sourceIndexes.map((each) => `s${each}`),
      targets: ids,
      conditions: [],
      cases: [],
    };
    groups.push(group);
    if (isJoin) {
      const toSource = (each: number, index: number) =>
        choices[index]![0] === true ? optional(steps[each]) : steps[each];
      return join(Object.fromEntries(sourceIndexes.map((each, index) => [`s${each}`, toSource(each, index)]))).to(
        targets[0] as never,
      );
    }

    let builder: any = from(steps[sourceIndexes[0]!]);
    for (const [index, script] of conditions.entries()) {
      group.conditions.push(`when${target}_${index}`);
      builder = builder.when(createPredicate(group.conditions.at(-1)!, script));
    }
    if (kind === 'to') return builder.to(...targets);
    if (kind === 'switch') {
      const tag = spec.steps[sourceIndexes[0]!]!.choice % 3;
      log.add(`switch${target} chose ${ids[tag] ?? ''}`);
      group.selector = `switch${target}`;
      return builder.switch('tag', Object.fromEntries(targets.entries()));
    }
    if (kind === 'select') {
      const selector = (group.selector = `pick${target}`);
      const predicates = ids.map((id, index) => createPredicate(`${selector}_${id}`, choices[index]!));
      const select = toName(selector, () => {
        const selected = ids.filter((_, index) => predicates[index]!());
        log.add(`${selector} chose ${selected.join()}`);
        return selected;
      });
      return builder.select(Object.fromEntries(ids.map((id, index) => [id, targets[index]])), select);
    }
    for (const [index, step] of targets.entries()) {
      if (kind === 'otherwise' && index > 0 && index === targets.length - 1) return builder.otherwise(step);
      group.cases.push(`case${target}_${index}`);
      builder = builder.case(createPredicate(group.cases.at(-1)!, choices[index]!), step);
    }
    return builder;
  });

  return { log, groups, create: () => workflow('random', { start: steps[0], edges, output: steps.at(-1) }) };
}
