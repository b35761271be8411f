// Times Studio, in a child process with its database on disk: ingest, the list, and a large run in Chromium.
// The requests are what real runs exported, recorded first so that producing them does not slow Studio.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { request, type IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { startCollector } from '@spanloom/collector';
import { createTelemetry, otlp, type Telemetry } from '@spanloom/node';
import { executor, forEach, from, workflow, type Runnable } from '@spanloom/workflow';
import { chromium, type Browser } from 'playwright-core';
import { formatInteger, getMedian } from './harness/report.ts';
import { measureElapsed } from './harness/timing.ts';
import { createSupportAgent, makeUnique } from './work/support-agent.ts';

const BIN = fileURLToPath(new URL('../bin/spanloom-studio.js', import.meta.resolve('@spanloom/studio')));
const REPEATS = 5;

interface Recording {
  readonly bodies: Uint8Array<ArrayBuffer>[];
  spans: number;
}

async function recordExports(
  runs: number,
  run: (telemetry: Telemetry, index: number) => Promise<unknown>,
): Promise<Recording> {
  const recording: Recording = { bodies: [], spans: 0 };
  const collector = await startCollector({
    keep: false,
    respond({ body, spans }) {
      recording.bodies.push(new Uint8Array(body));
      recording.spans += spans.length;
    },
  });
  const telemetry = createTelemetry({ to: [otlp({ url: `${collector.url}/v1/traces`, content: 'full' })] });
  for (let index = 0; index < runs; index++) {
    await run(telemetry, index);
    if (index % 1000 === 999) await telemetry.flush({ timeout: 60_000 });
  }
  const { dropped, pending } = await telemetry.shutdown({ timeout: 60_000 });
  await collector.close();
  if (dropped + pending > 0) throw new Error('Some spans were not recorded.');
  return recording;
}

async function withStudio(work: (url: string) => Promise<void>): Promise<void> {
  const directory = mkdtempSync(join(tmpdir(), 'spanloom-bench-'));
  const flags = ['--port', '0', '--db', join(directory, 'studio.db')];
  const studio = spawn(process.execPath, [BIN, ...flags], { stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    await work(/http:\S+/.exec(String(await once(studio.stdout, 'data')))![0]);
  } finally {
    studio.kill();
    await once(studio, 'exit');
    rmSync(directory, { recursive: true });
  }
}

/** It uses `node:http`, as the exporters do. With `fetch`, this process takes up to a fifth of a core from Studio. */
async function sendRecording(url: string, { bodies }: Recording): Promise<void> {
  const options = { method: 'POST', headers: { 'content-type': 'application/x-protobuf' } };
  for (const body of bodies) {
    const [response] = (await once(request(`${url}/v1/traces`, options).end(body), 'response')) as [IncomingMessage];
    const message = await readText(response);
    if (response.statusCode !== 200) throw new Error(message);
  }
}

async function listRuns(url: string, query: string, expected: number): Promise<{ id: string }[]> {
  const { runs } = (await (await fetch(`${url}/api/runs?${query}`)).json()) as { runs: { id: string }[] };
  if (runs.length !== expected) throw new Error(`"${query}" listed ${runs.length} runs, not ${expected}.`);
  return runs;
}

async function formatRepeatedTiming(measure: () => Promise<number>): Promise<string> {
  const times: number[] = [];
  while (times.length < REPEATS) times.push(Math.round(await measure()));
  return `${getMedian(times)} ms (slowest of ${REPEATS}: ${Math.max(...times)} ms)`;
}

/** Returns the ms from navigation, with an empty cache, until every selector matches and a frame is painted. */
async function timeOpening(browser: Browser, url: string, selectors: string[]): Promise<number> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url, { waitUntil: 'commit' });
  const painted = await page.evaluate<number>(`(async () => {
    const shows = () => ${JSON.stringify(selectors)}.every((selector) => document.querySelector(selector));
    do await new Promise(requestAnimationFrame); while (!shows());
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now();
  })()`);
  await page.close();
  return painted;
}

const printResult = (label: string, value: string): void => console.log(`${label.padEnd(52)}${value}`);

const createStep = (id: string) => executor(id, (text: string) => text);
const [read, check, reply] = [createStep('read'), createStep('check'), createStep('reply')];
const chain = workflow('chain', { start: read, edges: [from(read).to(check), from(check).to(reply)], output: reply });
const single = workflow('single', { start: read, edges: [], output: read });
const each = forEach(createStep('item'));
const batch = workflow('batch', { start: each, edges: [], output: each });

async function measureIngest(): Promise<void> {
  await measureIngestRate(chain, 25_000);
  await measureIngestRate(createSupportAgent(makeUnique), 10_000);
}

async function measureIngestRate(runnable: Runnable<string, string>, runCount: number): Promise<void> {
  const recording = await recordExports(runCount, (telemetry, index) =>
    runnable.run(`Where is order ${index}?`, { telemetry }),
  );
  const bytesPerSpan = recording.bodies.reduce((sum, body) => sum + body.length, 0) / recording.spans;
  await withStudio(async (url) => {
    // Runs are summarised when they are first listed, so that is part of the time.
    const elapsed = await measureElapsed(() => sendRecording(url, recording).then(() => listRuns(url, '', 200)));
    printResult(
      `Ingest of ${formatInteger(recording.spans)} spans of ${formatInteger(bytesPerSpan)} B, until listed`,
      `${formatInteger((recording.spans / elapsed) * 1000)} spans/s`,
    );
  });
}

async function measureLargeRun(browser: Browser): Promise<void> {
  const items = Array.from({ length: 10_000 }, (_, index) => `Document ${index}`);
  const recording = await recordExports(1, (telemetry) => batch.run(items, { telemetry }));
  await withStudio(async (url) => {
    await sendRecording(url, recording);
    const [run] = await listRuns(url, '', 1);
    const timeOpen = (): Promise<number> =>
      timeOpening(browser, `${url}/runs/${run!.id}`, ['.step', '[role=treeitem]']);
    printResult(`A run of ${formatInteger(recording.spans)} spans opens`, await formatRepeatedTiming(timeOpen));
  });
}

async function measureLongList(browser: Browser): Promise<void> {
  const recording = await recordExports(100_000, (telemetry, index) =>
    single.run(`Ticket T${index}.`, { telemetry, sessionId: `session-${index >> 2}` }),
  );
  await withStudio(async (url) => {
    await sendRecording(url, recording);
    printResult(
      '100,000 runs: the first list after they arrived',
      `${formatInteger(await measureElapsed(() => listRuns(url, '', 200)))} ms`,
    );
    printResult(
      '  the page opens',
      await formatRepeatedTiming(() => timeOpening(browser, url, ['[role=rowgroup] [role=row]'])),
    );
    for (const [label, query, expected] of [
      ['the newest 200', '', 200],
      ['by workflow', 'workflow=single', 200],
      ['by the oldest session', 'session=session-0', 4],
      ['by an outcome that none has', 'outcome=failed', 0],
      ['by a word of the oldest', 'q=t0', 1],
      ['by a word that every run has', 'q=ticket', 200],
      ['by a phrase of common words and a rare one', 'q=read+%22ticket+t7%22', 1],
      ['by a prefix', 'q=t1*', 200],
      ['by a common word, in the oldest session', 'q=ticket&session=session-0', 4],
      ['by a common word, and an outcome that none has', 'q=ticket&outcome=failed', 0],
      ['by a score that none has', 'score=helpful', 0],
    ] as const) {
      printResult(`  ${label}`, await formatRepeatedTiming(() => measureElapsed(() => listRuns(url, query, expected))));
    }
  });
}

const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });
try {
  for (const [name, measure] of Object.entries({
    ingest: measureIngest,
    run: measureLargeRun,
    list: measureLongList,
  })) {
    if (process.argv.length === 2 || process.argv.includes(name)) await measure(browser);
  }
} finally {
  await browser.close();
}
