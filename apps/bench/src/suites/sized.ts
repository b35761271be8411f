import { selectByTags, type Options } from '../harness/options.ts';
import { saveProfile } from '../harness/profile.ts';
import type { Cell } from '../harness/protocol.ts';
import {
  formatDuration,
  formatNumber,
  describeHardware,
  formatMebibytes,
  getMedian,
  MIB,
  formatRow,
  formatTable,
  formatVerdict,
  formatInteger,
} from '../harness/report.ts';
import {
  runForDuration,
  getCellName,
  withMeasuredProcess,
  type Round,
  type MeasuredProcess,
} from '../harness/measured-process.ts';
import type { Case } from '../work/case.ts';
import { WIDE_CASES } from '../work/cases.ts';
import { SCALE_CASES } from '../work/scale-cases.ts';
import { measureTypeCheck } from './types.ts';

const HEADING = ['Work', 'Mode', 'Sizes', 'CPU for one', 'Growth', 'Peak RSS', 'Also', 'Result'];
const WARMUP_MS = 2000;
/** No further round of a size starts after this many ms. */
const MAX_SIZE_DURATION_MS = 2000;
/**
 * At ten times the size, linear work has a growth of 1 and quadratic work of 10. Caches and garbage collection add
 * some.
 */
const MAX_GROWTH = 2;
const MAX_HEAP_GAIN = 2 * MIB;

type SizeMeasurement = Round & { readonly cpuPerUnit: number };

async function measureSize(measuredProcess: MeasuredProcess, size: number, options: Options): Promise<SizeMeasurement> {
  const rounds: Round[] = [];
  for (
    let elapsed = 0;
    rounds.length < options.rounds && elapsed < MAX_SIZE_DURATION_MS;
    elapsed += rounds.at(-1)!.wall
  ) {
    rounds.push(await measuredProcess.runRound({ duration: options.round, size }));
  }
  return { ...rounds.at(-1)!, cpuPerUnit: getMedian(rounds.map(({ cpu, units }) => cpu / units)) };
}

async function measureCase(
  measuredProcess: MeasuredProcess,
  testCase: Case,
  cell: Cell,
  options: Options,
): Promise<string[]> {
  const [smallSize, largeSize] = options.size ? [Math.ceil(options.size / 10), options.size] : testCase.sizes;
  await runForDuration(measuredProcess, options.warmup ?? WARMUP_MS, smallSize);
  const first = await measureSize(measuredProcess, smallSize, options);
  const large = await measureSize(measuredProcess, largeSize, options);
  // The large size warms the process further, which would hide growth.
  const repeated = await measureSize(measuredProcess, smallSize, options);
  const small = { ...first, cpuPerUnit: Math.min(first.cpuPerUnit, repeated.cpuPerUnit) };
  if (options.profile) {
    saveProfile(
      getCellName(cell),
      (await measuredProcess.runRound({ duration: options.round, size: largeSize, profile: true })).profile!,
    );
  }

  const growth = large.cpuPerUnit / small.cpuPerUnit;
  const formatBothSizes = (format: (measurement: SizeMeasurement) => string): string =>
    `${format(small)} → ${format(large)}`;
  let [note, isHeapStable] = ['', true];
  if (large.liveHeap !== undefined) {
    note = `live heap at the last step ${formatBothSizes(({ liveHeap }) => formatMebibytes(liveHeap!))}`;
    isHeapStable = large.liveHeap - small.liveHeap! <= MAX_HEAP_GAIN;
  } else if (testCase.hasWideJoin && cell.mode !== 'off') {
    const { kept, dropped } = large.links;
    note = `${formatInteger(kept)} links kept, ${formatInteger(dropped)} counted as cut`;
    if (kept + dropped !== largeSize) throw new Error(`A join of ${largeSize} has ${note}.`);
  }
  return [
    `${formatInteger(smallSize)} → ${formatInteger(largeSize)}`,
    `${testCase.unit}: ${formatBothSizes(({ cpuPerUnit }) => formatDuration(cpuPerUnit))}`,
    formatNumber(growth),
    formatBothSizes(({ peakRss }) => formatMebibytes(peakRss)),
    note,
    formatVerdict(growth <= MAX_GROWTH && isHeapStable),
  ];
}

async function measureAtTwoSizes(cases: readonly Case[], options: Options): Promise<void> {
  const combinations = cases.flatMap((testCase) => testCase.modes.map((mode) => ({ testCase, mode })));
  const selected = selectByTags(combinations, options.words, ({ testCase, mode }) => [testCase.name, mode]);
  console.log(formatTable(HEADING));
  for (const { testCase, mode } of selected) {
    const cell = { work: testCase.name, mode };
    const cells = await withMeasuredProcess(cell, (measuredProcess) =>
      measureCase(measuredProcess, testCase, cell, options),
    ).catch((error: Error) => {
      process.exitCode = 1;
      return ['', '', '', '', error.message, '**failed**'];
    });
    console.log(formatRow([testCase.title, mode, ...cells]));
  }
  console.log(
    `\nGrowth is the CPU for one unit at the large size over that at the small. Up to ${MAX_GROWTH} counts as linear.`,
  );
  console.log(describeHardware());
}

export async function runScaleSuite(options: Options): Promise<void> {
  await measureAtTwoSizes(SCALE_CASES, options);
  if (options.words.length > 0) return;
  console.log();
  await measureTypeCheck({ ...options, size: undefined });
}

export const runWideSuite = (options: Options): Promise<void> => measureAtTwoSizes(WIDE_CASES, options);
