// Measures what `record: true` adds to a stored turn, and how an evaluation's time grows with its cases. An argument
// selects one part: `record` or `cases`.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compareReports, evaluate, formatReport, loadCases } from '@spanloom/evals';
import { sqliteStore } from '@spanloom/sqlite';
import type { Store } from '@spanloom/workflow';
import {
  describeHardware,
  formatDuration,
  formatInteger,
  formatNumber,
  formatTable,
  formatVerdict,
  getMedian,
} from './harness/report.ts';
import { createText } from './work/case.ts';
import { ANSWER, createSupportAgent, makeUnique } from './work/support-agent.ts';

const CASE_ROUNDS = { warmup: 1, measured: 7 };
/** Many short rounds, so that the two sides see the same speed of the host. */
const RECORDING_ROUNDS = { warmup: 4, measured: 31 };
const TURNS_PER_ROUND = 100;
const MAX_RECORDING_RATIO = 1.3;
const CASE_COUNTS = [1000, 10_000] as const;
/** The time for each case may grow by this factor at ten times the size, as in the `scale` suite. */
const MAX_GROWTH = 2;

const directory = mkdtempSync(join(tmpdir(), 'spanloom-bench-'));
process.on('exit', () => rmSync(directory, { recursive: true }));

const question = createText(100);

/**
 * Alternates two works. Returns the median CPU time of each in µs, and the median of the second's time relative to the
 * first's in the same round, which the host's drift affects least.
 */
async function measureAlternately(
  works: readonly (() => Promise<void>)[],
  rounds: typeof CASE_ROUNDS,
): Promise<{ times: number[]; ratio: number }> {
  const times = works.map((): number[] => []);
  for (let round = -rounds.warmup; round < rounds.measured; round++) {
    for (const [index, work] of works.entries()) {
      const start = process.cpuUsage();
      await work();
      const { user, system } = process.cpuUsage(start);
      if (round >= 0) times[index]!.push(user + system);
    }
  }
  return { times: times.map(getMedian), ratio: getMedian(times[1]!.map((time, round) => time / times[0]![round]!)) };
}

async function runConversations(store: Store, turnCount: number, record: boolean): Promise<void> {
  const sessionPrefix = crypto.randomUUID();
  const support = createSupportAgent(makeUnique);
  let runId = '';
  for (let index = 0; index < TURNS_PER_ROUND; index++) {
    const sessionId = `${sessionPrefix}:${Math.floor(index / turnCount)}`;
    const result = await support.run(makeUnique(question), { store, record, sessionId });
    if (!result.output?.startsWith(ANSWER)) throw new Error(`Turn ${index} has a wrong output.`);
    runId = result.runId;
  }
  if (record !== Boolean(await store.getRecording(runId))) throw new Error(`Expected "record" to be ${record}.`);
}

async function measureRecording(): Promise<string> {
  const rows: string[][] = [];
  for (const turnCount of [1, 10, 100]) {
    await using stores = new AsyncDisposableStack();
    const works = [false, true].map((record) => {
      const store = stores.use(sqliteStore(join(directory, crypto.randomUUID())));
      return () => runConversations(store, turnCount, record);
    });
    const { times, ratio } = await measureAlternately(works, RECORDING_ROUNDS);
    const durations = times.map((time) => formatDuration(time / TURNS_PER_ROUND));
    rows.push([String(turnCount), ...durations, formatNumber(ratio), formatVerdict(ratio <= MAX_RECORDING_RATIO)]);
  }
  return formatTable(
    ['Turns in a conversation', 'A turn in SQLite', 'Recorded', 'Ratio', `At most ${MAX_RECORDING_RATIO}`],
    rows,
  );
}

/** Returns work that loads `caseCount` cases from CSV, evaluates them, and compares and formats the report. */
function prepareEvaluation(caseCount: number): () => Promise<void> {
  const support = createSupportAgent();
  const path = join(directory, `${caseCount}.csv`);
  const cells = [question, ANSWER].map((text) => `"${text.replaceAll('"', '""')}"`).join(',');
  const lines = Array.from({ length: caseCount }, (_, index) => `case-${index},${cells}`);
  writeFileSync(path, ['id,input,expected', ...lines].join('\n'));
  return async () => {
    const report = await evaluate(support, {
      cases: await loadCases(path),
      scorers: { correct: ({ output, expected }) => output === expected, calls: ({ toolCalls }) => toolCalls.length },
      budget: { tokens: Number.MAX_SAFE_INTEGER },
      onProgress() {},
    });
    formatReport(compareReports(report, report));
    const { correct, calls } = report.scores;
    if (correct.count !== caseCount || correct.mean !== 1 || calls.mean !== 1) throw new Error(formatReport(report));
  };
}

async function measureCases(): Promise<string> {
  const { times, ratio } = await measureAlternately(CASE_COUNTS.map(prepareEvaluation), CASE_ROUNDS);
  const timesPerCase = times.map((time, index) => time / CASE_COUNTS[index]!);
  const growth = (ratio * CASE_COUNTS[0]) / CASE_COUNTS[1];
  return formatTable(
    [...CASE_COUNTS.map((count) => `Each of ${formatInteger(count)} cases`), 'Ratio', `At most ${MAX_GROWTH}`],
    [[...timesPerCase.map(formatDuration), formatNumber(growth), formatVerdict(growth <= MAX_GROWTH)]],
  );
}

const PARTS = new Map([
  ['record', measureRecording],
  ['cases', measureCases],
]);
const names = process.argv.length > 2 ? process.argv.slice(2) : [...PARTS.keys()];
if (names.some((name) => !PARTS.has(name))) throw new Error(`Choose from: ${[...PARTS.keys()].join(', ')}`);
console.log(`CPU time. ${describeHardware()}`);
for (const name of names) console.log(`\n${await PARTS.get(name)!()}`);
