import type { Options } from './options.ts';
import { saveProfile } from './profile.ts';
import type { Cell } from './protocol.ts';
import { getMedian } from './report.ts';
import {
  runForDuration,
  getCellName,
  startMeasuredProcess,
  type Round,
  type MeasuredProcess,
} from './measured-process.ts';

export const WARMUP_MS = 8000;

/** All values except `peakRss` are per unit of work. */
export interface Measurement {
  /** Microseconds of CPU in each round. */
  readonly samples: readonly number[];
  readonly cpu: number;
  readonly spans?: number;
  readonly bytes?: number;
  readonly peakRss?: number;
}

/**
 * Warms up a process for each cell, then interleaves their rounds, so that drift in machine speed affects all equally.
 */
export async function measure(cells: readonly Cell[], options: Options): Promise<Measurement[]> {
  const { size } = options;
  const participants: { name: string; measuredProcess: MeasuredProcess; rounds: Round[] }[] = [];
  try {
    for (const cell of cells) {
      console.error(`Warming up ${getCellName(cell)}`);
      const measuredProcess = await startMeasuredProcess(cell);
      participants.push({ name: getCellName(cell), measuredProcess, rounds: [] });
      await measuredProcess.runRound({ duration: 0, size });
      await runForDuration(measuredProcess, options.warmup ?? WARMUP_MS, size);
    }
    for (let count = 0; count < options.rounds; count++) {
      for (const { measuredProcess, rounds } of participants)
        rounds.push(await measuredProcess.runRound({ duration: options.round, size }));
    }
    for (const { name, measuredProcess } of options.profile ? participants : []) {
      saveProfile(
        name,
        (await measuredProcess.runRound({ duration: 2 * options.round, size, profile: true })).profile!,
      );
    }
    return participants.map(({ name, rounds }) => summarizeRounds(name, rounds));
  } finally {
    await Promise.all(participants.map(({ measuredProcess }) => measuredProcess.close()));
  }
}

function summarizeRounds(name: string, rounds: readonly Round[]): Measurement {
  const spansPerRepeat = new Set(rounds.map(({ spans, repeats }) => spans / repeats));
  if (spansPerRepeat.size > 1)
    throw new Error(`${name} produced a varying number of spans per repeat: ${[...spansPerRepeat].join(', ')}.`);
  const { spans, bytes, units, peakRss } = rounds.at(-1)!;
  const samples = rounds.map((round) => round.cpu / round.units);
  return { samples, cpu: getMedian(samples), spans: spans / units, bytes: bytes / units, peakRss };
}
