// The demo's chat page in Chromium. With SCREENSHOT_DIRECTORY set, the tests also save screenshots there.
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectPolled, useBrowser } from '../../../packages/studio/test/browser.ts';
import { createDemo, startTestCollector } from '../../demo/test/demo.ts';

const openPage = useBrowser();

const REFUND_QUESTION = 'Order A1002 arrived cracked. Please refund it.';

async function startChat(demo = createDemo(), flags = ['--port', '0'], env = {}) {
  const server = demo.startDemo(['--chat', ...flags], env);
  await expectPolled(() => server.output.stderr).toContain('The chat is at');
  return { ...server, url: /The chat is at (http:[/\d.]+:\d+)/.exec(server.output.stderr)![1]! };
}

async function saveScreenshot(page, name) {
  const directory = process.env.SCREENSHOT_DIRECTORY;
  if (directory) await page.screenshot({ path: join(directory, `${name}.png`) });
}

async function sendMessage(page, text) {
  await page.getByLabel('Message').fill(text);
  await page.keyboard.press('Enter');
}

const getButton = (page, name) => page.getByRole('button', { name, exact: true });
const getLastReply = (page) => page.getByRole('article', { name: 'Support' }).last();
const getRefund = (page) => page.getByRole('region', { name: 'Refund' }).last();

test('an approval survives a kill and a reload, the refund is paid once, and a vote becomes a score', async () => {
  const demo = createDemo();
  const { collector, env } = await startTestCollector();
  const first = await startChat(demo);
  const page = await openPage(first.url);
  await getButton(page, REFUND_QUESTION).waitFor();
  await saveScreenshot(page, 'welcome');
  await getButton(page, REFUND_QUESTION).click();
  await getButton(page, 'Approve').waitFor();
  await getButton(page, 'Send').waitFor();
  await saveScreenshot(page, 'approval');

  first.child.kill('SIGKILL');
  await first.ended;
  const second = await startChat(demo, ['--port', new URL(first.url).port], env);
  await page.reload();
  expect(await getRefund(page).textContent()).toContain('€34.50');
  expect(demo.readRefunds()).toEqual([]);
  await getButton(page, 'Approve').click();
  await Promise.all([page.waitForResponse('**/api/feedback'), getButton(page, 'Helpful').click()]);

  await page.reload();
  expect(await getLastReply(page).textContent()).toMatch(/Paid.*have refunded €34\.50\./);
  expect(await getButton(page, 'Helpful').getAttribute('aria-pressed')).toBe('true');
  expect(demo.readRefunds()).toEqual([{ orderId: 'A1002', amount: 34.5 }]);

  second.child.kill('SIGINT');
  expect((await second.ended).code).toBe(0);
  const [{ traceId }] = collector.spans().filter(({ name }) => name === 'invoke_agent support_chat');
  expect(collector.logs().filter(({ attributes }) => attributes['gen_ai.evaluation.name'])).toMatchObject([
    { traceId, attributes: { 'gen_ai.evaluation.name': 'helpful', 'gen_ai.evaluation.score.value': 1 } },
  ]);
});

test('a reload during a reply shows all of it, and its trace in Studio has the vote', async () => {
  const page = await openPage((await startChat(createDemo(), ['--port', '0', '--studio'])).url);
  await sendMessage(page, 'Where is order A1001?');
  await getLastReply(page).getByText('Your steel').waitFor();
  await page.reload();
  await getButton(page, 'Not helpful').click();
  expect(await getLastReply(page).getByRole('paragraph').textContent()).toMatch(/^Your steel kettle .* after that\.$/);

  await sendMessage(page, 'Please refund it');
  await getButton(page, 'Decline').click();
  await getButton(page, 'Regenerate').waitFor();
  expect(await getLastReply(page).textContent()).toMatch(/Declined.*cannot refund/);
  await saveScreenshot(page, 'conversation');

  const studioPage = await openPage((await page.getByRole('link', { name: 'Trace' }).first().getAttribute('href'))!);
  await studioPage.getByText('helpful').first().waitFor();
  await saveScreenshot(studioPage, 'studio');
});

test('a stopped reply stays, markup stays text, and a failed tool is shown', async () => {
  const page = await openPage((await startChat()).url);
  await page.setViewportSize({ width: 390, height: 780 });
  await page.emulateMedia({ colorScheme: 'dark' });
  const question = '<b>Where</b> is order A17?';
  await sendMessage(page, question);
  await getButton(page, 'Regenerate').waitFor();
  expect(await page.getByRole('article', { name: 'You' }).textContent()).toBe(question);
  expect(await getLastReply(page).textContent()).toContain('The archive of old orders is offline.');

  await sendMessage(page, 'Where is order A1001?');
  await getButton(page, 'Stop').click();
  await getLastReply(page).getByText('Stopped').waitFor();
  const textBeforeReload = await page.getByRole('log').textContent();
  await page.reload();
  expect(await page.getByRole('log').textContent()).toBe(textBeforeReload);

  await sendMessage(page, REFUND_QUESTION);
  await getButton(page, 'Approve').waitFor();
  await saveScreenshot(page, 'phone');
});

test('the server rejects another host name, and feedback for an unknown run', async () => {
  const { url } = await startChat();
  const statusForHost = await new Promise((resolve) =>
    get(url, { headers: { host: 'shop.example' } }, (response) => resolve(response.resume().statusCode)),
  );
  const body = JSON.stringify({ runId: 'unknown', isHelpful: true });
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body };
  expect([statusForHost, (await fetch(`${url}/api/feedback`, init)).status]).toEqual([403, 404]);
});
