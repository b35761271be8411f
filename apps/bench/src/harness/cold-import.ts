import { execFileSync } from 'node:child_process';
import { ENVIRONMENT } from './environment.ts';
import type { Measurement } from './measure.ts';
import { ensurePeersInstalled, PEERS, type Peer } from './peers.ts';
import type { Cell } from './protocol.ts';
import { getMedian } from './report.ts';

const SPANLOOM_IMPORTS = ['@spanloom/workflow', '@spanloom/agent'];

const SCRIPT = `
  const before = process.cpuUsage();
  for (const name of process.argv.slice(1)) await import(name);
  const { user, system } = process.cpuUsage(before);
  console.log(String(user + system));`;

function measureImport({ peer }: Cell): number {
  const [cwd, names] = peer
    ? [ensurePeersInstalled(), PEERS[peer as Peer].imports]
    : [import.meta.dirname, SPANLOOM_IMPORTS];
  const args = ['--input-type=module', '--eval', SCRIPT, ...names];
  return Number(execFileSync(process.execPath, args, { cwd, env: ENVIRONMENT, encoding: 'utf8' }));
}

/** Each sample is a new process, and excludes Node's own startup. The first pass only fills the file cache. */
export function measureImports(cells: readonly Cell[], rounds: number): Measurement[] {
  const passes = Array.from({ length: 1 + 2 * rounds }, () => cells.map(measureImport)).slice(1);
  return cells.map((_, index) => {
    const samples = passes.map((pass) => pass[index]!);
    return { samples, cpu: getMedian(samples) };
  });
}
