import { validateChoice, type Options } from '../harness/options.ts';
import { MODES } from '../harness/protocol.ts';
import {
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
import { runForDuration, withMeasuredProcess } from '../harness/measured-process.ts';
import { SERVICE } from '../work/service.ts';

const SAMPLE_COUNT = 12;
const MAX_HEAP_GAIN = MIB;

/** Keeps one process busy, and samples its heap after full garbage collections. The first third is warm-up. */
export async function runSoakTest({ words: [word = SERVICE.modes[0]], duration, size }: Options): Promise<void> {
  const mode = validateChoice('mode', word, MODES);
  const heapSizes: number[] = [];
  await withMeasuredProcess({ work: SERVICE.name, mode }, async (measuredProcess) => {
    console.log(formatTable(['Seconds', 'Visits', 'Spans received', 'Live heap', 'Peak RSS']));
    const start = performance.now();
    let visits = 0;
    while (heapSizes.length < SAMPLE_COUNT) {
      visits += await runForDuration(measuredProcess, duration / SAMPLE_COUNT, size);
      const { units, producedSpans, liveHeap, peakRss } = await measuredProcess.runRound({
        duration: 0,
        size,
        measureHeap: true,
      });
      visits += units;
      heapSizes.push(liveHeap!);
      console.log(
        formatRow([
          formatInteger((performance.now() - start) / 1000),
          formatInteger(visits),
          formatInteger(producedSpans),
          formatMebibytes(liveHeap!),
          formatMebibytes(peakRss),
        ]),
      );
    }
  });
  const third = SAMPLE_COUNT / 3;
  const gain = getMedian(heapSizes.slice(-third)) - getMedian(heapSizes.slice(third, -third));
  console.log(`\n${SERVICE.title}, in the mode "${mode}".`);
  console.log(
    `From the middle third to the last the heap changed by ${formatNumber(gain / MIB)} MiB. Flat, within ${formatMebibytes(MAX_HEAP_GAIN)}: ${formatVerdict(gain <= MAX_HEAP_GAIN)}.`,
  );
  console.log(describeHardware());
}
