import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import {
  getDetailsPanel,
  expectPolled,
  getGraphPane,
  getRunRows,
  useBrowser,
} from '../../../../packages/studio/test/browser.ts';
import { repositoryRoot, createTempDirectory } from '../support/workspace.ts';

const openPage = useBrowser();

/** Runs the bundled tickets with `--studio`, and opens the list of runs. */
async function startDemo(...flags: string[]) {
  const demo = [join(repositoryRoot, 'apps/demo/src/main.ts'), '--data', createTempDirectory(), ...flags];
  const child = spawn(process.execPath, [...demo, '--studio', '--port', '0'], {
    env: {},
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  let stderr = '';
  for await (const line of createInterface(child.stderr)) {
    stderr += `${line}\n`;
    const url = /Studio is at (http:[/\d.]+:\d+)/.exec(line)?.[1];
    if (!url) continue;
    const approveRequest = () =>
      spawnSync(process.execPath, [...demo, 'approve'], { env: { OTEL_EXPORTER_OTLP_ENDPOINT: url } });
    return { page: await openPage(url), approveRequest };
  }
  throw new Error(`The demo did not start Studio:\n${stderr}`);
}

const getStepButton = (page, name) => getGraphPane(page).getByRole('button', { name });
const getSection = (page, name) => getDetailsPanel(page).getByRole('region', { name });
const getSkipReason = (page) => getDetailsPanel(page).locator('.why p').textContent();
const getOutcome = (page) => page.locator('.run-head .badge').textContent();
const getEdgeTone = (page, edge) =>
  getGraphPane(page).locator(`[aria-label^="${edge}"] .edge`).getAttribute('data-tone');

test('a run is found by its content, and a skipped step names the false condition', async () => {
  const { page } = await startDemo('--content', 'full');
  await expectPolled(() => getRunRows(page).locator('.badge').allTextContents()).toEqual(
    expect.arrayContaining(['Paused', 'Failed', 'Completed']),
  );
  await page.getByRole('searchbox').fill('forgot my password cannot');
  await expectPolled(() => getRunRows(page).count()).toBe(1);
  await getRunRows(page).click();

  await getStepButton(page, 'look_up_order: Did not run').click();
  expect(await getSkipReason(page)).toBe(
    'The condition hasOrderId on the edge from triage to look_up_order was false.',
  );
  expect(await getEdgeTone(page, 'triage to look_up_order')).toBe('condition');
  expect(await getEdgeTone(page, 'search_help to brief')).toBe('delivered');
  await page.reload();
  expect(await getSkipReason(page)).toContain('hasOrderId');

  await getStepButton(page, 'Open write_reply').click();
  await getStepButton(page, 'call_model: Completed, 2 times').click();
  await getSection(page, 'Model and tool calls').getByRole('button').click();
  expect(await getSection(page, 'Conversation').locator('[data-reply]').textContent()).toContain('Forgot password');
});

test('a failure names its step, its retry, and the join that waited for it', async () => {
  const { page } = await startDemo();
  await page.getByLabel('Outcome').selectOption('failed');
  await expectPolled(() => getRunRows(page).count()).toBe(1);
  await getRunRows(page).click();

  await getSection(page, 'Failed at').getByRole('button', { name: 'look_up_order' }).click();
  await expectPolled(() => getDetailsPanel(page).locator('.failure h3').textContent()).toBe('ArchiveOffline');
  expect(await getStepButton(page, 'look_up_order: Failed').getAttribute('aria-pressed')).toBe('true');
  expect(await page.getByRole('treeitem', { selected: true }).textContent()).toContain('retried ×1');
  expect(await getDetailsPanel(page).locator('.hidden-content').textContent()).toContain("content: 'redacted'");

  await getStepButton(page, 'brief: Did not run').click();
  expect(await getSkipReason(page)).toBe(
    'The join before brief had triage and waited for look_up_order, which failed.',
  );
  expect(await getEdgeTone(page, 'triage to brief')).toBe('buffered');
});

test('an approval in another process completes the run on the open page', async () => {
  const { page, approveRequest } = await startDemo('--content', 'full');
  await getRunRows(page).filter({ hasText: 'Paused' }).click();
  await getStepButton(page, 'write_reply: Paused').waitFor();
  expect(await getSection(page, 'Waiting for an answer').textContent()).toContain('refund');

  expect(approveRequest().status).toBe(0);
  await expectPolled(() => getOutcome(page)).toBe('Completed');
  await getStepButton(page, 'write_reply: Completed').waitFor();
  await page.getByRole('note', { name: /^Waited/ }).waitFor();
  await page.keyboard.press('t');
  await page.getByRole('treeitem', { name: 'resumed' }).waitFor();
  await page.getByRole('treeitem', { name: 'stand-in' }).last().click();
  await expectPolled(() => getSection(page, 'Conversation').locator('.role, .call').allInnerTexts()).toEqual([
    'System',
    'User',
    'Assistant',
    'refund',
    'Tool',
    'refund',
    'Assistant · Reply',
  ]);
  await page.getByRole('link', { name: 'Runs' }).click();
  await expectPolled(() => getRunRows(page).count()).toBe(5);
});
