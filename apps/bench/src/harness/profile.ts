import { writeFileSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import { resolve } from 'node:path';
import { formatTable } from './report.ts';

const MAX_FRAMES = 25;

/** Saves a profile in the working directory, and prints the frames with the highest self time. */
export function saveProfile(name: string, text: string): void {
  const path = resolve(`${name.replaceAll(' ', '-')}.cpuprofile`);
  writeFileSync(path, text);
  const samples = new Map<string, number>();
  let total = 0;
  for (const { callFrame, hitCount = 0 } of (JSON.parse(text) as Profiler.Profile).nodes) {
    const { functionName, url, lineNumber } = callFrame;
    if (functionName === '(idle)') continue;
    const location = url && `${url.replace(/^.*\/(node_modules|packages|apps)\//, '')}:${lineNumber + 1}`;
    const frame = `${functionName || '(anonymous)'} ${location}`;
    samples.set(frame, (samples.get(frame) ?? 0) + hitCount);
    total += hitCount;
  }
  const top = [...samples].sort(([, a], [, b]) => b - a).slice(0, MAX_FRAMES);
  const rows = top.map(([frame, count]) => [`${((100 * count) / total).toFixed(1)}%`, frame]);
  console.error(`${path}\n${formatTable(['Own time', 'Frame'], rows)}\n`);
}
