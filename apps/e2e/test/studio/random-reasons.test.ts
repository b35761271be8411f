import { startCollector } from '@spanloom/collector';
import { createTelemetry, otlp } from '@spanloom/node';
import { VENDOR_OMIT } from '@spanloom/semconv';
import { isSpanloomError } from '@spanloom/sink';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { startTestStudio } from '../../../../packages/studio/test/support.ts';
import { buildRandomGraph, graphSpec, type Group } from './random-graphs.ts';

/** What really happened in a run, and the step whose reason is being checked. */
interface Truth {
  log: ReadonlySet<string>;
  groups: Group[];
  error: any;
  step: string;
}

const readIds = (text = '') => text.match(/s\d/g) ?? [];
const findGroup = ({ groups }: Truth, source: string, target: string) =>
  groups.find(({ sources, targets }) => sources.includes(source) && targets.includes(target))!;
const findJoin = ({ groups }: Truth, target: string) =>
  groups.find(({ kind, targets }) => kind === 'join' && targets[0] === target)!;
const hasThrown = ({ log }: Truth, prefix: string) =>
  [...log].some((line) => line.startsWith(prefix) && line.endsWith('throws'));
const wasAddressedElsewhere = ({ log }: Truth, source: string, target: string) =>
  [...log].some((line) => line.startsWith(`${source} addressed`) && !line.endsWith(target));
const hasReached = (truth: Truth, source: string, target: string) =>
  truth.log.has(`${source} sent`) && !wasAddressedElsewhere(truth, source, target);

function checkJoinWait(truth: Truth, target: string, had: string, verb: string, awaited: string, rest: string) {
  const [first] = readIds(awaited);
  const predicate = /^did not run(?:: (.+))?$|^sent it nothing: (.+)$/.exec(rest);
  return (
    readIds(had).every((id) => hasReached(truth, id, target)) &&
    readIds(awaited).every((id) => findJoin(truth, target).sources.includes(id)) &&
    (verb !== 'but failed for lack of' ||
      (truth.error.code === 'join_source_skipped' && !readIds(awaited).some((id) => hasReached(truth, id, target)))) &&
    (predicate
      ? truth.log.has(`${first} ran`) !== rest.startsWith('did not run') &&
        (!(predicate[1] ?? predicate[2]) ||
          isTrue(predicate[1] ?? predicate[2]!, { ...truth, step: predicate[1] ? first! : target }))
      : isTrue(`the step ${first} ${rest}`, truth))
  );
}

/** Every clause that Studio can produce for these graphs, without its quotes, and the fact that makes it true. */
const CLAIMS: [RegExp, (truth: Truth, ...captures: string[]) => boolean][] = [
  [
    /^it comes after (s\d), which did not run: (.+)$/,
    (truth, id, rest) =>
      !truth.log.has(`${id} ran`) && !!findGroup(truth, id, truth.step) && isTrue(rest, { ...truth, step: id }),
  ],
  [
    /^the join before (s\d) had (.+?) (but failed for lack of|and waited for) (.+?), (?:of which s\d|which) (.+)$/,
    checkJoinWait,
  ],
  [
    /^the join before (s\d) had (.+?), but (.+)$/,
    (truth, id, had, rest) => readIds(had).every((each) => hasReached(truth, each, id)) && isTrue(rest, truth),
  ],
  [
    /^the join before (s\d) failed, because s\d sent a second message before it fired$/,
    ({ error }, id) => error.code === 'join_overrun' && error.executor === id,
  ],
  [
    /^the condition ([\w ]+) on the edge from (s\d) to (s\d) was false$/,
    (truth, names, source, target) =>
      names
        .split(' and ')
        .some((name) => truth.log.has(`${name} false`) && findGroup(truth, source, target).conditions.includes(name)),
  ],
  [/^the (?:condition|case|selector) (\w+) (?:on the edge from s\d to s\d|after s\d) threw an error$/, hasThrown],
  [
    /^a condition, selector or map after (s\d) threw an error$/,
    (truth, source) =>
      truth.groups.some(
        (group) =>
          group.sources[0] === source &&
          [...group.conditions, ...group.cases, group.selector ?? '-'].some((name) => hasThrown(truth, name)),
      ),
  ],
  [
    /^the selector (\w+) after s\d chose (?:nothing|(.+), not s\d)$/,
    ({ log }, name, chosen) => log.has(`${name} chose ${readIds(chosen).join()}`),
  ],
  [
    /^the switch (?:on tag )?after (s\d) chose (s\d), not (s\d)(?:, because the case tag = "\d" matched first)?$/,
    (truth, source, chosen, target) => truth.log.has(`${findGroup(truth, source, target).selector} chose ${chosen}`),
  ],
  [
    /^the switch after (s\d) chose (s\d), not (s\d), because the case (case\w+) matched first$/,
    (truth, source, chosen, target, name) => {
      const { cases, targets } = findGroup(truth, source, target);
      return truth.log.has(`${name} true`) && targets[cases.indexOf(name)] === chosen;
    },
  ],
  [
    /^the switch after (s\d) chose (s\d), not (s\d), because no case matched$/,
    (truth, source, chosen, target) => {
      const { cases, targets } = findGroup(truth, source, target);
      return cases.every((name) => truth.log.has(`${name} false`)) && targets[cases.length] === chosen;
    },
  ],
  [
    /^the switch (?:on tag )?after (s\d) chose nothing(?:, because no case matched)?$/,
    (truth, source) =>
      truth.groups.some(
        ({ sources, selector, cases, kind }) =>
          sources[0] === source &&
          (kind === 'switch'
            ? truth.log.has(`${selector} chose `)
            : cases.length > 0 && cases.every((name) => truth.log.has(`${name} false`))),
      ),
  ],
  [
    /^the (?:switch|selector \w+) after (s\d) did not choose (s\d)(, or a condition stopped the message: the trace does not say which)?$/,
    (truth, source, target, isHedged) => !!isHedged || findGroup(truth, source, target).conditions.length === 0,
  ],
  [
    /^the message from (s\d) was addressed to (s\d)$/,
    ({ log }, source, target) => log.has(`${source} addressed ${target}`),
  ],
  [
    /^the (?:message from s\d|joined record) is not valid against the input schema of (s\d)$/,
    ({ log }, target) => log.has(`${target} rejected`),
  ],
  [
    /^the message from (s\d) reached (s\d), but (.+)$/,
    (truth, source, target, rest) => hasReached(truth, source, target) && isTrue(rest, truth),
  ],
  [/^the step (s\d) (?:returned nothing)$/, ({ log }, id) => log.has(`${id} silent`)],
  [/^the step (s\d) failed$/, ({ log }, id) => log.has(`${id} throws`)],
  [/^the step (s\d) finished, but (.+)$/, (truth, id, rest) => truth.log.has(`${id} sent`) && isTrue(rest, truth)],
  [/^the step s\d was cancelled when (.+)$/, (truth, rest) => isTrue(rest, truth)],
  [/^the step (s\d) ran, but the trace has no message from it$/, ({ log }, id) => log.has(`${id} ran`)],
  [/^the step (s\d) sent a message, but the trace does not say where it went$/, ({ log }, id) => log.has(`${id} sent`)],
  [
    /^the run failed (?:first|at (.+))$/,
    ({ log, error }, ids) => !!error && readIds(ids).every((id) => log.has(`${id} throws`)),
  ],
];

/** Clauses that admit a gap in the trace. They are true, but a trace with the engine's facts never needs them. */
const VAGUE_CLAUSE = /the trace|did not choose|a condition, selector or map/;

/** The claims that a test has checked, so that it can show that its graphs were varied. */
const usedPatterns = new Set<RegExp | undefined>();

function isTrue(text: string, truth: Truth): boolean {
  // A clause that embeds another comes first, and takes the rest of the text.
  const clauses = /^(?:it comes after|the join before)/.test(text) ? [text] : text.split('; ');
  return clauses.every((clause) => {
    const [pattern, check] = CLAIMS.find(([candidate]) => candidate.test(clause)) ?? [];
    usedPatterns.add(pattern);
    return check?.(truth, ...pattern!.exec(clause)!.slice(1)) ?? false;
  });
}

const ENGINE_FACTS =
  /^spanloom\.(?:edge\.(?:decider|selected|rejected)|executor\.sent_nothing|workflow\.definition_hash)/;

/** Forwards spans to Studio without the facts that the engine records, as Spanloom 0.1.0 exported them. */
async function startStrippingProxy(sendOtlp: (request: object) => Promise<void>) {
  const pending: Promise<void>[] = [];
  const collector = await startCollector({
    respond({ body }) {
      const strip = (key: string, value: any) =>
        key === 'attributes' ? value.filter((pair) => !ENGINE_FACTS.test(pair.key)) : value;
      pending.push(sendOtlp(JSON.parse(Buffer.from(body).toString(), strip)));
    },
  });
  onTestFinished(() => collector.close());
  return { url: `${collector.url}/v1/traces`, waitForDelivery: () => Promise.all(pending.splice(0)) };
}

test.each(['every span', 'a vendor’s spans', 'no recorded facts'])(
  'every reason for a random graph is true, given %s',
  async (mode) => {
    const { url, getApi, sendOtlp } = await startTestStudio();
    const proxy = mode === 'no recorded facts' ? await startStrippingProxy(sendOtlp) : undefined;
    const omit = mode === 'a vendor’s spans' ? VENDOR_OMIT.filter((name) => name !== 'workflow.build') : [];
    const destination = otlp({ url: proxy?.url ?? `${url}/v1/traces`, protocol: 'http/json', omit });
    const telemetry = createTelemetry({ to: [destination], flushOnExit: false });
    onTestFinished(() => telemetry.shutdown().then(() => {}));
    usedPatterns.clear();

    await fc.assert(
      fc.asyncProperty(graphSpec, async (spec) => {
        const { log, groups, create } = buildRandomGraph(spec);
        const runId = crypto.randomUUID();
        const error = await Promise.try(() => create().run({}, { telemetry, runId })).then(
          () => undefined,
          (thrown) => thrown,
        );
        fc.pre(!error || error.name === 'RunError' || !isSpanloomError(error));
        await telemetry.flush();
        await proxy?.waitForDelivery();
        for (const { id, why, state } of (await getApi(`runs/${runId}`)).graph.steps) {
          // A step that is cancelled before its handler starts has a span.
          expect([id, why === undefined]).toEqual([id, log.has(`${id} ran`) || state === 'cancelled']);
          if (why === undefined) continue;
          const text = why.replace(/[“”]|\.$/g, '').replace(/^./, (letter) => letter.toLowerCase());
          expect(isTrue(text, { log, groups, error, step: id }), `${id}: ${why}\n${[...log].join('\n')}`).toBe(true);
          expect([why, mode === 'every span' && VAGUE_CLAUSE.test(why)]).toEqual([why, false]);
        }
      }),
      { seed: 7, numRuns: 400 },
    );
    expect(usedPatterns.size).toBeGreaterThan(15);
  },
  120_000,
);
