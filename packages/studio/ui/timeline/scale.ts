import { findRuns, findWaits } from '../../src/trace/runs.ts';
import type { SpanTree } from '../../src/trace/tree.ts';
import type { Interval } from '../../src/trace/types.ts';

export interface Scale {
  /** Maps a timestamp to a position on the track, from 0 to 1. */
  toPosition(this: void, time: number): number;
  /** The intervals between a pause and its resume. */
  pauses: Interval[];
  /** Returns up to `count` ticks at round values of running time. */
  getTicks(count: number): { elapsed: number; position: number }[];
}

/** The width of a pause as a fraction of the running time. It is fixed, so that a long pause does not dominate. */
const PAUSE_FRACTION = 0.14;

export function findPauses(tree: SpanTree): Interval[] {
  const resumesByParent = Map.groupBy(
    tree.spans.filter((span) => tree.isResume(span)),
    (span) => tree.parent(span)!,
  );
  const waits = [...resumesByParent].flatMap(([first, resumes]) =>
    findWaits({ segments: [first, ...resumes], topSpans: [] }),
  );
  waits.push(...findRuns(tree).flatMap(findWaits));
  // A nested run's pause contains its parent's pause, so keep only the innermost interval.
  const pauses: Interval[] = [];
  for (const wait of waits.sort((a, b) => a.end - b.end || b.start - a.start)) {
    if (wait.start >= (pauses.at(-1)?.end ?? 0)) pauses.push(wait);
  }
  return pauses;
}

export function createScale(tree: SpanTree, pauses: Interval[], zoom: Interval | undefined): Scale {
  const origin = tree.spans.reduce((first, span) => Math.min(first, span.start), Infinity);
  const endTime = tree.spans.reduce((last, span) => Math.max(last, span.end), origin);
  const runningMs = pauses.reduce((remaining, pause) => remaining - (pause.end - pause.start), endTime - origin);
  const pauseWidth = runningMs * Math.min(PAUSE_FRACTION, 0.5 / pauses.length);

  function compressTime(time: number): number {
    let position = time - origin;
    for (const { start, end } of pauses) {
      if (time <= start) break;
      const elapsed = Math.min(time, end) - start;
      position += (elapsed / (end - start)) * pauseWidth - elapsed;
    }
    return position;
  }
  const from = compressTime(zoom?.start ?? origin);
  const length = Math.max(compressTime(zoom?.end ?? endTime) - from, 0.001);
  const toPosition = (time: number): number => (compressTime(time) - from) / length;

  function getTicks(count: number): { elapsed: number; position: number }[] {
    const magnitude = 10 ** Math.floor(Math.log10(length / count));
    const step = [1, 2, 5, 10].map((factor) => factor * magnitude).find((size) => length / size <= count)!;
    const start = zoom?.start ?? origin;
    return Array.from({ length: Math.ceil(length / step) }, (_, index) => {
      let time = start + index * step;
      for (const pause of pauses) if (pause.start >= start && time > pause.start) time += pause.end - pause.start;
      return { elapsed: index * step, position: toPosition(time) };
    }).filter((tick) => tick.position < 0.97);
  }
  return { toPosition, pauses, getTicks };
}
