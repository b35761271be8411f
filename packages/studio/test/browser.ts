import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

function findChromium() {
  const directories = (process.env['PATH'] ?? '').split(delimiter);
  const candidates = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
    directories.map((directory) => join(directory, name)),
  );
  const found = candidates.find((path) => existsSync(path));
  if (!found) throw new Error('These tests need chromium on PATH.');
  return found;
}

/** Starts Chromium for a test file. A test fails if its page throws, violates the CSP or requests another origin. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => void (browser = await chromium.launch({ executablePath: findChromium() })));
  afterAll(() => browser.close());

  return async function openPage(url: string): Promise<Page> {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, colorScheme: 'light' });
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.text().includes('Content Security Policy') && errors.push(message.text()));
    page.on('request', (request) => request.url().startsWith(new URL(url).origin) || errors.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export const getDetailsPanel = (page: Page) => page.getByRole('complementary', { name: 'Details' });
export const getGraphPane = (page: Page) => page.getByRole('region', { name: 'Graph' });
export const getRunRows = (page: Page) => page.getByRole('rowgroup').getByRole('row');

/** Retries the assertion until it passes or times out. */
export const expectPolled = <Value>(read: () => Value | Promise<Value>) => expect.poll(read, { timeout: 20_000 });
