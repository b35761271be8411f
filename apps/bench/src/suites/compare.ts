import { measureImports } from '../harness/cold-import.ts';
import { measure, WARMUP_MS, type Measurement } from '../harness/measure.ts';
import { selectByTags, type Options } from '../harness/options.ts';
import { PEERS, getPeerVersion, type Peer } from '../harness/peers.ts';
import type { Cell } from '../harness/protocol.ts';
import {
  formatDuration,
  formatNumber,
  describeHardware,
  formatMebibytes,
  formatTable,
  formatVerdict,
  getMedian,
} from '../harness/report.ts';
import { getCellName } from '../harness/measured-process.ts';
import { TARGETS, type Target } from './targets.ts';

const HEADING = ['Work', 'Spanloom', 'Fastest peer', 'Times faster', 'Target', 'Result', 'Other peers'];

/** Returns the cell to measure, and for an overhead also the cell to subtract. */
function createCells({ work, mode, isOverhead }: Target, peer?: Peer): Cell[] {
  const cell: Cell = { work, peer, mode: peer && mode !== 'off' ? 'traced' : mode };
  return isOverhead ? [cell, { ...cell, mode: 'off' }] : [cell];
}

function getPeers({ peers, slowerPeers, incomparablePeers = [] }: Target, { alone, all }: Options): readonly Peer[] {
  if (alone) return [];
  return all ? [...peers, ...slowerPeers, ...incomparablePeers] : peers;
}

function createRow(target: Target, peers: readonly Peer[], results: ReadonlyMap<string, Measurement>): string[] {
  function getResult(peer?: Peer): Measurement {
    const [result, baseline] = createCells(target, peer).map((cell) => results.get(getCellName(cell))!);
    if (!baseline) return result!;
    // Rounds are paired, because the speed of the machine drifts between them.
    return { ...result!, cpu: getMedian(result!.samples.map((cpu, index) => cpu - baseline.samples[index]!)) };
  }
  function describeResult(peer?: Peer): string {
    const { cpu, spans, peakRss } = getResult(peer);
    const detail = target.requiresLessMemory
      ? formatMebibytes(peakRss!)
      : spans && spans >= 0.1 && `${spans.toFixed(1)} spans`;
    return `${peer ? `${PEERS[peer].title} ` : ''}${formatDuration(cpu)}${detail ? ` (${detail})` : ''}`;
  }

  const goal = `${target.minSpeedup}${target.requiresLessMemory ? ', in less memory' : ''}`;
  const ranked = peers.toSorted((a, b) => getResult(a).cpu - getResult(b).cpu);
  const fastest = ranked.find((peer) => !target.incomparablePeers?.includes(peer));
  if (!fastest) return [target.title, describeResult(), '', '', goal, '', ''];
  const [spanloomResult, peerResult] = [getResult(), getResult(fastest)];
  const ratio = peerResult.cpu / spanloomResult.cpu;
  const isMet =
    ratio >= target.minSpeedup && (!target.requiresLessMemory || spanloomResult.peakRss! < peerResult.peakRss!);
  const others = ranked
    .filter((peer) => peer !== fastest)
    .map((peer) => `${describeResult(peer)}${target.incomparablePeers?.includes(peer) ? ', not like for like' : ''}`);
  return [
    target.title,
    describeResult(),
    describeResult(fastest),
    formatNumber(ratio),
    goal,
    formatVerdict(isMet),
    others.join('; '),
  ];
}

/** Compares Spanloom with its peers. The rounds of all the processes of one workload are interleaved. */
export async function compareWithPeers(options: Options): Promise<void> {
  const targets = selectByTags(TARGETS, options.words, ({ work, mode }) => [work, mode]);
  const requiredCells = targets.flatMap((target) =>
    [undefined, ...getPeers(target, options)].flatMap((peer) => createCells(target, peer)),
  );
  const distinct = new Map(requiredCells.map((cell) => [getCellName(cell), cell]));
  const results = new Map<string, Measurement>();
  for (const [work, cells] of Map.groupBy(distinct.values(), (cell) => cell.work)) {
    const measured = work === 'import' ? measureImports(cells, options.rounds) : await measure(cells, options);
    cells.forEach((cell, index) => results.set(getCellName(cell), measured[index]!));
  }

  console.log(
    formatTable(
      HEADING,
      targets.map((target) => createRow(target, getPeers(target, options), results)),
    ),
  );
  const { warmup = WARMUP_MS, rounds, round } = options;
  console.log(
    `\nCPU time of the whole process, export included: medians of ${rounds} interleaved rounds of ${round / 1000} s, after ${warmup / 1000} s of warm-up.`,
  );
  console.log(describeHardware());
  const peers = [...new Set(targets.flatMap((target) => getPeers(target, options)))];
  if (peers.length > 0)
    console.log(`${peers.map((peer) => `${PEERS[peer].title} ${getPeerVersion(peer)}`).join(', ')}.`);
}
