import { compareReports, evaluate, formatReport } from '@spanloom/evals';
import * as fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { createCases, createReport } from './support.ts';

const fail = (message) => Promise.reject(new Error(message));

test('a report is a table, followed by its failures', async () => {
  const report = await evaluate((index: number) => (index === 3 ? fail('No order') : index), {
    cases: createCases(4),
    scorers: { exact_match: () => true, cost: ({ input }) => (input === 0 ? fail('No price') : 0.00003) },
  });
  expect(`\n${formatReport(report)}`).toMatchInlineSnapshot(`
    "
    | Scorer      | Mean     | 95% interval          | Cases | Errors |
    | ----------- | -------- | --------------------- | ----- | ------ |
    | exact_match | 0.750    | 0.301 to 0.954        | 4     | 0      |
    | cost        | 0.000020 | -0.000023 to 0.000063 | 3     | 1      |

    Failed trials (1):

    - Case 3: No order

    Scorer errors (1):

    - Case 0: cost: No price"
  `);
});

test('a comparison is a table, followed by its changed and unpaired cases', async () => {
  const comparison = compareReports(await createReport([0, 1, 1, 1]), await createReport([1, 1, 1]));
  expect(`\n${formatReport(comparison)}`).toMatchInlineSnapshot(`
    "
    | Scorer  | Difference | 95% interval     | Pairs | Verdict      |
    | ------- | ---------- | ---------------- | ----- | ------------ |
    | quality | +0.333     | -1.101 to +1.768 | 3     | inconclusive |

    Changed cases (1):

    - Case 0: quality 0.000 → 1.000

    Unpaired cases (1):

    - Case 3"
  `);
});

test('a report says that it stopped early', async () => {
  const report = await evaluate(String, {
    cases: createCases(1),
    scorers: { a: () => 1 },
    signal: AbortSignal.abort(),
  });
  expect(formatReport(report)).toMatch(/\| a +\| n\/a +\| n\/a +\| 0 [^]*stopped early \(aborted\)/);
});

test('a long list is truncated', async () => {
  const text = formatReport(await evaluate(fail, { cases: createCases(500), scorers: {} }));
  expect(text).toMatch(/Failed trials \(500\):\n\n(- Case .*\n){20}- 480 more$/);
});

async function formatWithText(text) {
  const evaluateTarget = (target) =>
    evaluate(target, { cases: [{ id: text, input: text }], scorers: { [text]: () => 1 } });
  const [failed, passed] = [await evaluateTarget(fail), await evaluateTarget(String)];
  return `${formatReport(failed)}\n\n${formatReport(compareReports(failed, passed))}`;
}

test('control characters are escaped', async () => {
  const text = await formatWithText('a\x1b[2J\r\n\u202eb');
  expect(text.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
  expect(text.split('\n')).toHaveLength((await formatWithText('a')).split('\n').length);
});

test('a Markdown renderer shows names, ids and messages as text', async () => {
  const ENTITIES = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#39;': "'", '\u2060': '' };
  const render = async (text) => marked.parse(await formatWithText(text), { async: false });
  const listTags = (html) => html.match(/<[^>]*>/g);
  const expectedTags = listTags(await render('a'));
  const markup = [
    '<img src=x>',
    '![a](b)',
    '[ ]',
    'http://a.example',
    'www.a.example',
    'a@b.example',
    '&amp;',
    'a b',
    ...'|\\`*_~#-$'.split(''),
  ];
  const property = fc.asyncProperty(
    fc.string({ unit: fc.constantFrom(...markup), minLength: 1, maxLength: 6 }),
    async (text) => {
      const html = await render(text);
      expect(listTags(html)).toEqual(expectedTags);
      const decoded = html.replace(/&#?\w+;|\u2060/g, (entity) => ENTITIES[entity]);
      expect(decoded).toContain(`<td>${text}</td>`);
      expect(decoded).toContain(`<li>Case ${text}: ${text}</li>`);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
