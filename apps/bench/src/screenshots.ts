// Rewrites the screenshots in docs/images from the demo's bundled tickets. Build first, then run this file with node.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { createTelemetry, otlp } from '@spanloom/node';
import { chromium, type Page } from 'playwright-core';

const ROOT = join(import.meta.dirname, '../../..');
/** The duration of the graph's layout and zoom transitions, with a margin. */
const TRANSITION_MS = 1000;

async function readStudioUrl(stderr: Readable): Promise<string> {
  for await (const line of createInterface(stderr)) {
    const url = /Studio is at (http:[/\d.]+:\d+)/.exec(line)?.[1];
    if (url) return url;
  }
  throw new Error('The demo did not start Studio.');
}

/** Adds a thumbs-up to the oldest run, and a thumbs-down to the failed one. */
async function addScores(url: string): Promise<void> {
  const { runs } = (await (await fetch(`${url}/api/runs`)).json()) as { runs: { id: string; outcome: string }[] };
  const telemetry = createTelemetry({ to: [otlp({ url })] });
  for (const { id, outcome } of [runs.at(-1)!, runs.find((run) => run.outcome === 'failed')!]) {
    const [traceId, spanId] = id.split('-');
    telemetry.score({ traceId, spanId }, { name: 'helpful', value: outcome === 'completed' });
  }
  await telemetry.shutdown();
}

async function saveScreenshot(page: Page, name: string): Promise<void> {
  await page.mouse.move(0, 0);
  await page.waitForTimeout(TRANSITION_MS);
  await page.screenshot({ path: join(ROOT, 'docs/images', name) });
}

using directory = mkdtempDisposableSync(join(tmpdir(), 'spanloom-screenshots-'));
const demoArguments = [join(ROOT, 'apps/demo/src/main.ts'), '--data', directory.path, '--content', 'full'];
const demo = spawn(process.execPath, [...demoArguments, '--studio', '--port', '0'], {
  env: {},
  stdio: ['ignore', 'ignore', 'pipe'],
});
try {
  const url = await readStudioUrl(demo.stderr);
  await addScores(url);
  const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  await using browser = await chromium.launch({ executablePath });
  async function openList(height: number, colorScheme: 'light' | 'dark'): Promise<Page> {
    const page = await browser.newPage({ viewport: { width: 1440, height }, deviceScaleFactor: 2, colorScheme });
    await page.goto(url);
    await page.getByRole('row').filter({ hasText: 'Paused' }).waitFor();
    return page;
  }

  await saveScreenshot(await openList(440, 'light'), 'studio-runs.png');

  const skipped = await openList(900, 'light');
  await skipped.getByRole('row').filter({ hasText: 'password' }).click();
  await skipped.getByRole('button', { name: 'look_up_order: Did not run' }).click();
  await saveScreenshot(skipped, 'studio.png');

  const resumed = await openList(914, 'dark');
  await resumed.getByRole('row').filter({ hasText: 'Paused' }).click();
  execFileSync(process.execPath, [...demoArguments, 'approve'], { env: { OTEL_EXPORTER_OTLP_ENDPOINT: url } });
  await resumed.getByRole('button', { name: 'write_reply: Completed' }).waitFor();
  await resumed.getByRole('treeitem').first().click();
  await resumed.keyboard.press('End');
  await resumed.getByRole('region', { name: 'Conversation' }).waitFor();
  await resumed.getByRole('tree').blur();
  await saveScreenshot(resumed, 'studio-dark.png');
} finally {
  demo.kill();
  await once(demo, 'exit');
}
