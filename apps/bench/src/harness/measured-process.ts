import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ENVIRONMENT } from './environment.ts';
import { ensurePeersInstalled } from './peers.ts';
import type { WorkerConfig, Cell, RoundRequest, RoundReport } from './protocol.ts';
import { startReceiver, type ReceivedCounts } from './receiver.ts';

export type Round = RoundReport & ReceivedCounts;

/** A child process under measurement. Its OTLP receiver runs in this process. */
export interface MeasuredProcess {
  /** Rejects on a wrong result, or unless every span arrived. */
  runRound(request: RoundRequest): Promise<Round>;
  close(): Promise<void>;
}

export const getCellName = ({ peer = 'spanloom', work, mode }: Cell): string => `${peer} ${work} ${mode}`;

export async function startMeasuredProcess(cell: Cell): Promise<MeasuredProcess> {
  const peerModule = cell.peer && join(ensurePeersInstalled(), `${cell.peer}.mjs`);
  const receiver = await startReceiver();
  const tempDirectory = await mkdtemp(join(tmpdir(), 'spanloom-bench-'));
  const config: WorkerConfig = { ...cell, url: receiver.url, tempDirectory, peerModule };
  const child = fork(join(import.meta.dirname, '../work/worker.ts'), [JSON.stringify(config)], {
    env: ENVIRONMENT,
    execArgv: [...process.execArgv, '--expose-gc'],
    // Standard output is for the table alone.
    stdio: ['ignore', 2, 2, 'ipc'],
  });
  const cleanedUp = once(child, 'exit').then(() =>
    Promise.all([receiver.close(), rm(tempDirectory, { recursive: true })]),
  );
  let receivedSpans = 0;

  async function receiveReply(): Promise<unknown> {
    const message = await Promise.race([once(child, 'message'), cleanedUp.then(() => undefined)]);
    if (!message) throw new Error(`${getCellName(cell)} ended early (${child.signalCode ?? child.exitCode}).`);
    return message[0];
  }

  await receiveReply();
  return {
    async runRound(request) {
      child.send(request);
      const round = { ...((await receiveReply()) as RoundReport), ...receiver.takeCounts() };
      receivedSpans += round.spans;
      if (receivedSpans !== round.producedSpans || (cell.mode !== 'off' && round.spans < round.repeats)) {
        throw new Error(`${getCellName(cell)} produced ${round.producedSpans} spans, and ${receivedSpans} arrived.`);
      }
      if (cell.mode === 'metrics' && round.metricExports === 0)
        throw new Error(`${getCellName(cell)} sent no metrics.`);
      return round;
    },
    async close() {
      if (child.connected) child.disconnect();
      await cleanedUp;
    },
  };
}

export async function withMeasuredProcess<T>(
  cell: Cell,
  use: (measuredProcess: MeasuredProcess) => Promise<T>,
): Promise<T> {
  const measuredProcess = await startMeasuredProcess(cell);
  return use(measuredProcess).finally(() => measuredProcess.close());
}

/** Runs rounds of 1 s for `duration` ms, so that no export queue grows without bound. Returns the units completed. */
export async function runForDuration(
  measuredProcess: MeasuredProcess,
  duration: number,
  size?: number,
): Promise<number> {
  let [elapsed, units] = [0, 0];
  while (elapsed < duration) {
    const round = await measuredProcess.runRound({ duration: Math.min(1000, duration - elapsed), size });
    elapsed += round.wall;
    units += round.units;
  }
  return units;
}
