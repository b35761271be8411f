import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { getDetailsPanel, expectPolled, getGraphPane, getRunRows, useBrowser } from './browser.ts';
import {
  EPOCH,
  Trace,
  createRunningRequest,
  createScoreRequest,
  toUnixNanos,
  toKeyValues,
  startTestStudio,
} from './support.ts';

const openPage = useBrowser();
const DAY_MS = 86_400_000;

/** `read` fans out to `slow` and `quick`, which lead to `pay`. That pauses, and is resumed a day later. */
function createRefundTrace(name = 'refund') {
  const trace = new Trace();
  const run = { 'workflow.id': name, 'spanloom.run.id': name, 'session.id': `session-${name}` };
  const first = trace.addSpan('workflow.run', { ...run, 'spanloom.outcome': 'paused' }, { at: [0, 100] });
  function addStep(id: string, at: [number, number], links: string[] = [], parent = first, attributes = {}) {
    const span = trace.addSpan(`executor.process ${id}`, { 'spanloom.step': 1, ...attributes }, { parent, at, links });
    return trace.addSpan('message.send', {}, { parent: span, at: [at[1], at[1]] });
  }
  const sendSpanIds = [addStep('read', [0, 10])];
  const joinedSpanIds = [addStep('slow', [11, 80], sendSpanIds), addStep('quick', [12, 30], sendSpanIds)];
  addStep('pay', [81, 99], joinedSpanIds, first, { 'spanloom.outcome': 'paused' });
  addStep(
    'pay',
    [DAY_MS + 101, DAY_MS + 190],
    joinedSpanIds,
    trace.addSpan('workflow.run', run, { parent: first, at: [DAY_MS + 100, DAY_MS + 200] }),
  );
  return trace;
}

test('the run list updates live, and filters by text, workflow and session', async () => {
  const { url, sendOtlp, close } = await startTestStudio();
  const page = await openPage(url);
  await page.getByRole('heading', { name: 'Waiting for a run' }).waitFor();
  await sendOtlp(createRefundTrace('alpha'), createRefundTrace('beta'));
  await expectPolled(() => getRunRows(page).count()).toBe(2);
  const getRunNames = () => getRunRows(page).locator('.run-name a').allTextContents();

  await page.getByRole('searchbox').pressSequentially('session-BETA slow');
  await expectPolled(getRunNames).toEqual(['beta']);
  await page.getByRole('searchbox').clear();
  await page.getByLabel('Workflow').selectOption('alpha');
  await expectPolled(getRunNames).toEqual(['alpha']);
  await page.getByLabel('Workflow').selectOption('');
  await page.getByRole('link', { name: 'session-beta' }).click();
  await page.reload();
  await expectPolled(getRunNames).toEqual(['beta']);

  await close();
  await expectPolled(() => page.getByRole('status').textContent()).toBe('Studio is not responding');
});

test('the timeline has arrows, a critical path, and a day’s pause at a readable width', async () => {
  const { url, sendOtlp } = await startTestStudio();
  await sendOtlp(createRefundTrace());
  const page = await openPage(`${url}/runs/refund?view=timeline`);
  const rows = page.getByRole('treeitem');
  await expectPolled(() => rows.locator('.span-name').allTextContents()).toEqual([
    'refundpaused',
    'read',
    'slow',
    'quick',
    'paypaused',
    'refundresumed',
    'pay',
  ]);
  expect(
    await rows
      .filter({ hasNot: page.locator('[data-critical]') })
      .locator('.text')
      .allTextContents(),
  ).toEqual(['quick']);
  expect(await page.locator('.arrow').count()).toBe(6);

  const getBarWidth = async (row: number) => (await rows.nth(row).locator('.bar').boundingBox())!.width;
  const pause = (await page.getByRole('note', { name: 'Waited 1 d' }).boundingBox())!;
  expect(await getBarWidth(0)).toBeCloseTo(await getBarWidth(5), 0);
  expect(await getBarWidth(0)).toBeGreaterThan(3 * pause.width);

  const before = await getBarWidth(3);
  await rows.nth(3).dblclick();
  await expectPolled(() => getBarWidth(3)).toBeGreaterThan(5 * before);
  await page.getByLabel('Every span').check();
  await expectPolled(() => rows.count()).toBe(12);
});

test('a link restores the rows, the zoom, the folds and the selection', async () => {
  const { url, sendOtlp } = await startTestStudio();
  await sendOtlp(createRefundTrace());
  const page = await openPage(`${url}/runs/refund`);
  const readView = (target: Page) =>
    target.evaluate<string>(`JSON.stringify([
      [...document.querySelectorAll('[role=treeitem]')].map((row) => [row.textContent, row.ariaSelected, row.querySelector('.bar')?.style.width]),
      document.querySelector('.react-flow__viewport')?.style.transform.replace(/\\.\\d+/g, (digits) => digits.slice(0, 1)),
    ])`);
  await page.getByLabel('Every span').check();
  await page.getByRole('treeitem', { name: 'quick' }).locator('.expander').click();
  await page.getByRole('treeitem', { name: 'slow' }).dblclick();
  await page.getByRole('treeitem', { name: 'message.send' }).nth(1).click();
  for (let count = 0; count < 3; count++) await page.getByRole('button', { name: 'Zoom in' }).click();
  await page.waitForURL(/camera=/);
  const shared = await openPage(page.url());
  await shared.getByRole('treeitem', { selected: true, name: 'message.send' }).waitFor();
  await expectPolled(() => readView(shared)).toBe(await readView(page));
});

test('keys work while a checkbox has focus', async () => {
  const { url, sendOtlp } = await startTestStudio();
  await sendOtlp(createRefundTrace());
  const page = await openPage(`${url}/runs/refund`);
  await page.getByLabel('Every span').check();
  await page.keyboard.press('j');
  await page.getByRole('treeitem', { selected: true }).waitFor();
  await page.keyboard.press('t');
  await expectPolled(() => getGraphPane(page).count()).toBe(0);
});

test('the top bar says so while Studio hangs', async () => {
  const page = await openPage((await startTestStudio()).url);
  await page.getByRole('heading', { name: 'Waiting for a run' }).waitFor();
  const hang = Promise.withResolvers<void>();
  await page.route('**/api/**', (route) => hang.promise.then(() => route.continue()).catch(() => {}));
  await expectPolled(() => page.getByRole('status').textContent()).toBe('Studio is not responding');
  hang.resolve();
  await expectPolled(() => page.getByRole('status').textContent()).toBe('Live');
});

test('a run in progress shows its step and a clock, and then its scores', async () => {
  const { url, sendOtlp } = await startTestStudio();
  const trace = new Trace();
  const start = Date.now() - EPOCH - 5000;
  const parent = trace.addSpan('workflow.run', { 'workflow.id': 'pay' }, { at: [start, start + 4000] });
  trace.addSpan('executor.process charge', {}, { parent, at: [start, start + 3000] });
  await sendOtlp(createRunningRequest(trace.spans));
  const page = await openPage(url);
  await getRunRows(page)
    .filter({ hasText: /pay.*Unfinished\d+ s in charge/ })
    .click();
  await getGraphPane(page).getByRole('button', { name: 'charge: Running' }).waitFor();
  const heading = getDetailsPanel(page).getByRole('heading', { name: /^In charge for \d+ s$/ });
  const firstText = await heading.textContent();
  await expectPolled(() => heading.textContent()).not.toBe(firstText);

  await sendOtlp(trace, createScoreRequest(trace, parent, 'helpful', false, 0, 'Too slow'));
  await expectPolled(() => page.getByRole('region', { name: 'Scores' }).textContent()).toMatch(
    /helpful false.*Too slow/,
  );
  await page.getByRole('link', { name: 'Runs' }).click();
  await page.getByLabel('Score').selectOption('helpful');
  await page.getByLabel('Score value').pressSequentially('true');
  await page.getByText('No run matches.').waitFor();
  await page.getByLabel('Score value').fill('false');
  await getRunRows(page).filter({ hasText: 'helpful false' }).waitFor();
});

test('is usable with only the keyboard', async () => {
  const { url, sendOtlp } = await startTestStudio();
  await sendOtlp(createRefundTrace('alpha'), createRefundTrace('beta'));
  const page = await openPage(url);
  const pressKeys = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  async function tabTo(label: string) {
    for (let pressCount = 0; pressCount < 30; pressCount++) {
      await pressKeys('Tab');
      if ((await page.locator(`:focus[aria-label^="${label}"]`).count()) > 0) return;
    }
    throw new Error(`Tab never reached ${label}.`);
  }
  const getDetailsTitle = () => getDetailsPanel(page).getByRole('heading', { level: 2 }).textContent();

  await getRunRows(page).nth(1).waitFor();
  const second = await getRunRows(page).nth(1).locator('.run-name a').textContent();
  await pressKeys('/', 'ArrowDown', 'ArrowDown', 'Enter');
  await expectPolled(() => page.getByRole('heading', { level: 1 }).textContent()).toBe(second);
  await getGraphPane(page).getByRole('button', { name: 'slow: Completed' }).waitFor();
  await tabTo('slow');
  await pressKeys('Enter');
  await expectPolled(getDetailsTitle).toBe('slow');
  await tabTo('Spans');
  await pressKeys('ArrowDown');
  await expectPolled(getDetailsTitle).toBe('quick');
  await pressKeys('Home', 'ArrowLeft');
  await expectPolled(() => page.getByRole('treeitem').count()).toBe(1);
  await pressKeys('Escape', 'g');
  await expectPolled(getDetailsTitle).toBe('Overview');
  await expectPolled(() => page.getByRole('tree').count()).toBe(0);
});

test('markup in a trace is rendered as text everywhere', async () => {
  const { url, sendOtlp } = await startTestStudio();
  const markup = '<img src="/planted" onerror="throw 1"><script>throw 2</script>';
  const [build, trace] = [new Trace(), new Trace()];
  const edges = [{ source_id: markup, target_id: 'next', condition_name: markup }];
  build.addSpan('workflow.build', {
    'workflow.id': markup,
    'workflow.definition': JSON.stringify({ executors: { [markup]: {}, next: {} }, edge_groups: [{ edges }] }),
  });
  const run = trace.addSpan(
    'workflow.run',
    { 'workflow.id': markup, 'session.id': markup, 'error.type': markup, 'error.message': markup },
    { failed: true },
  );
  const parts = [
    { type: 'text', content: markup },
    { type: 'uri', modality: 'image', uri: '/planted' },
    { type: 'tool_call', name: markup, arguments: markup },
    null,
  ];
  const messages = JSON.stringify([
    { role: markup, parts },
    { role: { not: 'text' }, parts: 3 },
  ]);
  const chat = trace.addSpan(
    'chat m',
    { 'gen_ai.input.messages': messages, [markup]: markup },
    { parent: trace.addSpan(`executor.process ${markup}`, {}, { parent: run }) },
  );
  trace.spans.at(-1).events = [{ name: markup, timeUnixNano: toUnixNanos(2), attributes: toKeyValues({ markup }) }];
  await sendOtlp(build, trace, {
    resourceLogs: [
      { scopeLogs: [{ logRecords: [{ traceId: trace.id, spanId: chat, body: { stringValue: markup } }] }] },
    ],
  });

  const page = await openPage(url);
  await page.getByRole('link', { name: markup }).first().click();
  await expectPolled(() => page.title()).toContain(markup);
  await page.getByRole('treeitem').last().click();
  for (const name of ['Conversation', 'Logs', 'Events', 'Attributes']) {
    expect(await page.getByRole('region', { name }).textContent()).toContain(markup);
  }
  expect(await page.locator('main img, main script').count()).toBe(0);
});

test('JSON that is nested too deeply to format is shown verbatim', async () => {
  const { url, sendOtlp } = await startTestStudio();
  const trace = new Trace();
  const content = `${'['.repeat(20_000)}${']'.repeat(20_000)}`;
  const messages = JSON.stringify([{ role: 'user', parts: [{ type: 'text', content }] }]);
  const span = trace.addSpan('chat m', { 'gen_ai.input.messages': messages });
  await sendOtlp(trace);
  const page = await openPage(`${url}/runs/${trace.id}?span=${span}`);
  await page.getByRole('button', { name: 'Show all 40,000 characters' }).click();
  expect(await page.getByRole('region', { name: 'Conversation' }).textContent()).toContain(content);
});

test('hidden content shows how to enable capture in the framework that sent it', async () => {
  const { url, sendOtlp } = await startTestStudio();
  const trace = new Trace();
  const hidden = { 'gen_ai.input.messages': 'HIDDEN:non-empty' };
  const hintsBySpan = new Map([
    [trace.addSpan('chat ours', hidden), "content: 'redacted'"],
    [trace.addSpan('chat koog', { ...hidden, 'koog.event.id': '1' }), 'setVerbose(true)'],
    [trace.addSpan('chat other'), 'ENABLE_SENSITIVE_DATA'],
  ]);
  await sendOtlp(trace);
  for (const [span, expectedHint] of hintsBySpan) {
    const page = await openPage(`${url}/runs/${trace.id}?span=${span}`);
    expect(await getDetailsPanel(page).getByRole('note').textContent()).toContain(expectedHint);
  }
});

test('opens an uploaded file, or shows the error', async () => {
  const page = await openPage((await startTestStudio()).url);
  const uploadFile = (text: string) =>
    page
      .locator('input[type=file]')
      .setInputFiles({ name: 'run.json', mimeType: 'application/json', buffer: Buffer.from(text) });
  await uploadFile('{"spans": []}');
  expect(await page.getByRole('alert').textContent()).toContain('Cannot open run.json. This is not OTLP');
  await uploadFile(JSON.stringify(createRefundTrace()));
  await expectPolled(() => page.getByRole('heading', { level: 1 }).textContent()).toBe('refund');
});

test('the theme follows the system until one is chosen', async () => {
  const page = await openPage((await startTestStudio()).url);
  const getBackground = () => page.evaluate('getComputedStyle(document.documentElement).backgroundColor');
  const light = await getBackground();
  await page.emulateMedia({ colorScheme: 'dark' });
  await expectPolled(getBackground).not.toBe(light);
  await page.getByRole('button', { name: 'Use the light theme' }).click();
  await page.reload();
  await expectPolled(getBackground).toBe(light);
});

test('a long run renders only the visible rows, and scrolls to the last one', async () => {
  const { url, sendOtlp } = await startTestStudio();
  const trace = new Trace();
  const parent = trace.addSpan('workflow.run', {}, { at: [0, 10_000] });
  for (let index = 1; index < 10_000; index++) trace.addSpan(`item ${index}`, {}, { parent });
  await sendOtlp(trace);
  const page = await openPage(`${url}/runs/${trace.id}`);
  await page.getByRole('tree').press('End');
  await page.getByRole('treeitem', { name: 'item 9999' }).waitFor();
  expect(await page.getByRole('treeitem').count()).toBeLessThan(100);
});
