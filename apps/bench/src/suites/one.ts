import { measure } from '../harness/measure.ts';
import { validateChoice, type Options } from '../harness/options.ts';
import { MODES, type Cell } from '../harness/protocol.ts';
import { formatDuration, formatNumber, formatMebibytes, formatTable, formatInteger } from '../harness/report.ts';
import { getCellName } from '../harness/measured-process.ts';
import { CASES } from '../work/cases.ts';
import { WORKLOADS } from '../work/workloads.ts';
import { TARGETS } from './targets.ts';

function getPeersForWork(work: string | undefined): string[] {
  const { peers, slowerPeers, incomparablePeers = [] } = TARGETS.find((target) => target.work === work)!;
  return [...peers, ...slowerPeers, ...incomparablePeers];
}

/** Measures one implementation on one workload, in the given modes. */
export async function measureOne(options: Options): Promise<void> {
  const [work, modes = 'off', peer] = options.words;
  const works = [...Object.keys(WORKLOADS), ...(peer ? [] : CASES.map(({ name }) => name))];
  const cells = modes.split(',').map((mode): Cell => ({
    work: validateChoice('work', work, works),
    mode: validateChoice('mode', mode, peer ? ['off', 'traced'] : MODES),
    peer: peer && validateChoice('peer', peer, getPeersForWork(work)),
  }));
  const rows = (await measure(cells, options)).map(({ cpu, samples, spans, bytes, peakRss }, index) => [
    getCellName(cells[index]!),
    formatDuration(cpu),
    samples.map(formatNumber).join(', '),
    formatNumber(spans!),
    formatInteger(bytes!),
    formatMebibytes(peakRss!),
  ]);
  console.log(formatTable(['Work', 'CPU a unit', 'Rounds, µs', 'Spans a unit', 'Bytes a unit', 'Peak RSS'], rows));
}
