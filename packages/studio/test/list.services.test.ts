import { gzipSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { expectPolled, getDetailsPanel, getRunRows, useBrowser } from './browser.ts';
import { Trace, createExportRequest, createLogRequest, startTestStudio } from './support.ts';

const openPage = useBrowser();

function createRun(index: number, attributes = {}) {
  const trace = new Trace();
  const run = { 'workflow.id': 'intake', 'spanloom.run.id': `run-${index}`, ...attributes };
  trace.addSpan('workflow.run', run, { at: [index, index + 1] });
  return trace;
}

const createRuns = (from: number, count: number) =>
  createExportRequest(Array.from({ length: count }, (_, index) => createRun(from + index).spans[0]));

/** Returns the text and the position of the rows in the middle of the window. */
const readVisibleRows = (page: Page) =>
  page.evaluate<string>(`JSON.stringify([300, 600].map((y) => {
    const row = document.elementFromPoint(400, y).closest('[role=row]');
    return [row?.querySelector('.run-name').textContent, row?.getBoundingClientRect().top];
  }))`);

async function scrollList(page: Page, top: number) {
  await expectPolled(() =>
    page.evaluate(
      `(document.querySelector('.run-rows') ?? {}).scrollTop = ${top}, document.querySelector('.run-rows')?.scrollTop`,
    ),
  ).toBe(top);
  await expectPolled(() => readVisibleRows(page)).not.toContain('null');
}

test('going back from a run restores the filters and the scroll position, past the first page', async () => {
  const { url, sendOtlp } = await startTestStudio();
  await sendOtlp(createRuns(0, 500));
  const page = await openPage(url);
  await page.getByLabel('Outcome').selectOption('completed');
  await page.waitForRequest(/outcome=completed/);
  await scrollList(page, 12_345);
  const expected = await readVisibleRows(page);
  for (const goBack of [() => page.goBack(), () => page.getByRole('link', { name: 'Runs' }).click()]) {
    await page.mouse.click(400, 300);
    await getDetailsPanel(page).waitFor();
    await goBack();
    await expectPolled(() => readVisibleRows(page)).toBe(expected);
    expect(await page.getByLabel('Outcome').inputValue()).toBe('completed');
  }
});

test('the rows of a scrolled list stay still while runs arrive', async () => {
  const { url, sendOtlp } = await startTestStudio();
  await sendOtlp(createRuns(0, 150));
  const page = await openPage(url);
  await scrollList(page, 2000);
  const expected = await readVisibleRows(page);
  await sendOtlp(createRuns(1000, 300), createRuns(140, 5));
  const button = page.getByRole('button', { name: '300 new runs' });
  await button.waitFor();
  await page.getByText('155 runs').waitFor();
  await expectPolled(() => readVisibleRows(page)).toBe(expected);
  await button.click();
  await expectPolled(() => getRunRows(page).first().textContent()).toContain('run-1299');
});

test('sessions with a long common prefix and suffix are distinguishable', async () => {
  const { url, sendOtlp } = await startTestStudio();
  const toSession = (index: number) =>
    `${['acme', 'globex'][index % 2]}/production/support/customer-${index >> 1}/conversation`;
  await sendOtlp(...Array.from({ length: 40 }, (_, index) => createRun(index, { 'session.id': toSession(index) })));
  const page = await openPage(url);
  await page.setViewportSize({ width: 1100, height: 2200 });
  await expectPolled(async () => new Set(await page.locator('.session').allTextContents()).size).toBe(40);
  expect(
    await page.evaluate(
      `[...document.querySelectorAll('.session')].some((link) => link.scrollWidth > link.clientWidth)`,
    ),
  ).toBe(false);
});

test('a search shows where it matched, and opens the run at that span', async () => {
  const { url, sendOtlp } = await startTestStudio();
  const trace = createRun(1);
  trace.addSpan('executor.process triage', { 'executor.input': '"A red bicycle"' }, { parent: trace.spans[0].spanId });
  await sendOtlp(trace, createRun(2, { status: 'delivered' }));
  const page = await openPage(`${url}/?q=red`);
  await expectPolled(() => page.locator('.matches').allTextContents()).toEqual([
    'A red bicycleexecutor.process triage · executor.input',
  ]);
  expect(await page.locator('mark').textContent()).toBe('red');
  await getRunRows(page).click();
  await getDetailsPanel(page).getByRole('heading', { name: 'triage' }).waitFor();
});

test('each dropped file has its own outcome, with links to its runs', async () => {
  const page = await openPage((await startTestStudio()).url);
  const files = {
    'first.jsonl': `${JSON.stringify(createRun(1))}\n{"resourceSpans":[{"reso`,
    'broken.json': '{\n  "resourceSpans": []\n  "resourceLogs": []\n}',
    'third.json.gz': gzipSync(JSON.stringify(createRun(3))),
    'logs.json': JSON.stringify(createLogRequest({ traceId: '1'.repeat(32), spanId: '1'.repeat(16) })),
  };
  await page
    .locator('input[type=file]')
    .setInputFiles(
      Object.entries(files).map(([name, body]) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(body) })),
    );
  const outcomes = page.getByRole('list', { name: 'Files' }).getByRole('listitem');
  await expectPolled(() => outcomes.allTextContents()).toEqual([
    expect.stringMatching(/^first.jsonl: 1 span in 1 run. intake run-1Line 2: .* truncated/),
    expect.stringMatching(/^Cannot open broken.json. Line 2: .* comma/),
    'third.json.gz: 1 span in 1 run. intake run-3',
    expect.stringMatching(/^logs.json: 1 log record in no run.*no spans/),
  ]);
  await outcomes.getByRole('link', { name: 'intake run-3' }).click();
  await page.getByRole('navigation').getByText('run-3').waitFor();
});
