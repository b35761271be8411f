import { setTimeout } from 'node:timers/promises';
import { LegacyOpenTelemetry, OpenTelemetry } from '@ai-sdk/otel';
import { agent, tool } from '@spanloom/agent';
import { createTelemetryIntegration } from '@spanloom/ai-sdk';
import { executor, forEach, from, workflow } from '@spanloom/workflow';
import { generateText, streamText } from 'ai';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { ANSWER, SEARCH_CALL, createCallOptions, startProvider } from '../../../../packages/ai-sdk/test/support.ts';
import {
  expectPolled,
  getDetailsPanel,
  getGraphPane,
  getRunRows,
  useBrowser,
} from '../../../../packages/studio/test/browser.ts';
import { startTracedStudio } from './support.ts';

const openPage = useBrowser();

/** Calls `execute` with real telemetry, and opens its run. */
async function openRun(
  execute: (options: { telemetry: any; runId: string }) => Promise<unknown>,
  content: any = 'full',
) {
  const { url, telemetry, listRuns } = await startTracedStudio({ content });
  await execute({ telemetry, runId: 'r1' }).catch((error) => error.name === 'RunError' || Promise.reject(error));
  await telemetry.flush();
  const page = await openPage(`${url}/runs/${(await listRuns()).at(-1).id}`);
  const getSection = (name: string | RegExp) => getDetailsPanel(page).getByRole('region', { name });
  const listEntries = (name: string | RegExp) => getSection(name).locator('li .text').allInnerTexts();
  const clickStep = (name: string) => getGraphPane(page).getByRole('button', { name }).click();
  return { page, getSection, listEntries, clickStep };
}

const createBatch = (item, options = {}) => {
  const each = forEach(item, { id: 'each', ...options });
  return workflow('batch', { start: each, output: each });
};
const range = (length: number) => Array.from({ length }, (_, index) => index);
const read = executor('read', (value: number) => value);

test('a failed step inside a forEach opens at the failed item, and a link keeps it open', async () => {
  const check = executor('check', (index: number) =>
    index === 2 ? Promise.reject(new RangeError('Bad item')) : index,
  );
  const item = workflow('item', { start: read, edges: [from(read).to(check)], output: check });
  const batch = createBatch(item, { onError: 'collect', concurrency: 1 });
  const { page, clickStep, getSection, listEntries } = await openRun((options) => batch.run(range(5), options));
  await expectPolled(() => listEntries('Handled errors')).toEqual(['check item 2']);
  expect(await getSection('Failed at').count()).toBe(0);
  expect(await getGraphPane(page).getByRole('button', { name: 'each: Completed' }).innerText()).toContain('1 failed');
  await clickStep('Open each');
  await clickStep('Open item');
  const shared = await openPage(page.url());
  await getGraphPane(shared).getByRole('button', { name: 'check: Failed, 5 times' }).click();
  await expectPolled(() => getDetailsPanel(shared).locator('.failure').innerText()).toMatch(/RangeError\s+Bad item/);
  expect(await getDetailsPanel(shared).locator('header').innerText()).toMatch(/Failed\s+item 2/);
});

test.each(['full', 'hidden'])('the fatal error is apart from 20 handled ones, with %s content', async (content) => {
  const item = executor('item', (index: number) => Promise.reject(new Error(index === 20 ? 'Fatal' : 'Handled')));
  const batch = createBatch(item, {
    onError: (error) => (error.message === 'Fatal' ? 'fail' : 'collect'),
    concurrency: 1,
  });
  const { getSection, listEntries } = await openRun((options) => batch.run(range(25), options), content);
  await expectPolled(() => listEntries('Failed at')).toEqual(['item[20]']);
  await getSection('Handled errors').getByRole('button', { name: 'Show 12 more' }).waitFor();
});

test('items have their index, and sort by duration', async () => {
  const others = Promise.withResolvers<void>();
  // Item 137 starts before the last items and ends long after them.
  const item = executor('item', async (index: number) =>
    index === 137 ? others.promise.then(() => setTimeout(300, 1)) : 1,
  );
  const batch = createBatch(item, { onProgress: ({ done }) => done === 199 && others.resolve() });
  const { page, clickStep, getSection, listEntries } = await openRun((options) => batch.run(range(200), options));
  await page.getByRole('treeitem', { name: 'item[0]' }).waitFor();
  await clickStep('each: Completed');
  await expectPolled(async () => (await listEntries('Items')).slice(0, 2)).toEqual(['item[0]', 'item[1]']);
  await getSection('Items').getByRole('button', { name: 'Slowest' }).click();
  await expectPolled(async () => (await listEntries('Items'))[0]).toBe('item[137]');
  await clickStep('Open each');
  expect(await getGraphPane(page).getByRole('button', { name: 'item: Completed' }).innerText()).toMatch(
    /max .*\s*×200/,
  );
});

test('a batch and its linked items link to each other', async () => {
  const { page, getSection } = await openRun((options) =>
    createBatch(read, { trace: 'linked' }).run(range(3), options),
  );
  await getSection('3 linked items').getByRole('button', { name: 'read[1]' }).click();
  await page.getByRole('heading', { level: 1, name: 'read[1]' }).waitFor();
  await page.getByRole('link', { name: 'Open the batch' }).click();
  await expectPolled(() => page.getByRole('heading', { level: 1 }).textContent()).toBe('batch');
});

test.each([3, 150])('each retry of %i attempts is listed once', async (attempts) => {
  const flaky = executor(
    'flaky',
    (): number => {
      throw new Error('Offline');
    },
    { retry: { attempts, delay: 0 } },
  );
  const { page, clickStep } = await openRun((options) =>
    workflow('retrying', { start: flaky, output: flaky }).run(undefined, options),
  );
  await page.getByRole('treeitem', { name: `retried ×${attempts - 1}` }).waitFor();
  await clickStep('flaky: Failed');
  await expectPolled(() => getDetailsPanel(page).locator('.timed-entries > li').count()).toBe(attempts - 1);
});

test('a run without input and output does not claim that content is hidden', async () => {
  const tick = executor('tick', () => {});
  const { page, clickStep, getSection } = await openRun((options) =>
    workflow('cron', { start: tick, output: tick }).run(undefined, options),
  );
  await getSection('Attributes').waitFor();
  expect(await page.getByText('Content is hidden').count()).toBe(0);
  await clickStep('tick: Completed');
  await getSection('Attributes').getByText('executor.id').waitFor();
  expect(await page.getByText('Content is hidden').count()).toBe(0);
});

test('in a narrow window, the reason for a clicked step is in view', async () => {
  const skipped = executor('skipped', (value: number) => value);
  const skipping = workflow('skipping', {
    start: read,
    edges: [from(read).when(Number.isNaN).to(skipped)],
    output: skipped,
  });
  const { page, clickStep } = await openRun((options) => skipping.run(1, options));
  for (const [width, height] of [
    [850, 700],
    [390, 780],
  ] as const) {
    await page.setViewportSize({ width, height });
    await clickStep('skipped: Did not run');
    const box = (await page.locator('.why').boundingBox())!;
    expect([box.y + box.height <= height, box.x + box.width <= width]).toEqual([true, true]);
  }
});

const search = tool('search', {
  description: 'Searches orders',
  input: z.object({ query: z.string() }),
  run: () => 'In transit',
});
const withIntegration = (model, integration) => ({
  ...createCallOptions(model),
  telemetry: { functionId: 'support', integrations: [integration] },
});

test.each<[string, (model: any, telemetry: any) => Promise<unknown>]>([
  [
    'an agent',
    (model, telemetry) =>
      agent('support', { model, instructions: 'Be brief.', tools: [search] }).run('Where is my parcel?', { telemetry }),
  ],
  ['generateText', (model, telemetry) => generateText(withIntegration(model, createTelemetryIntegration(telemetry)))],
  [
    'streamText',
    async (model, telemetry) =>
      streamText(withIntegration(model, createTelemetryIntegration(telemetry))).consumeStream(),
  ],
  ['@ai-sdk/otel', (model, { tracer }) => generateText(withIntegration(model, new OpenTelemetry({ tracer })))],
  [
    'LegacyOpenTelemetry',
    (model, { tracer }) => generateText(withIntegration(model, new LegacyOpenTelemetry({ tracer }))),
  ],
])('%s on OpenAI’s provider package has its tokens, calls and whole conversation', async (_, execute) => {
  const { model } = await startProvider(SEARCH_CALL, ANSWER);
  const { page, getSection } = await openRun(({ telemetry }) => execute(model, telemetry));
  await expectPolled(() => getSection('Conversation').locator('li').allTextContents()).toEqual([
    'systemBe brief.',
    'userWhere is my parcel?',
    expect.stringMatching(/^assistant search.*order A7/),
    'tool searchIn transit',
    'assistant · replyIt left on Monday.',
  ]);
  await page.getByRole('treeitem', { name: 'search' }).waitFor();
  await page.getByRole('link', { name: 'Runs' }).click();
  await expectPolled(() => getRunRows(page).allTextContents()).toEqual([
    expect.stringMatching(/^supportWhere is my parcel\?Completed.*200 in · 14 out/),
  ]);
});
