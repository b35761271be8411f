// The measured process. It loads one implementation in one mode, and runs a round for each request of its parent.
import { Session } from 'node:inspector/promises';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { openWork } from './open.ts';
import type { WorkerConfig, Job, RoundRequest, RoundReport } from '../harness/protocol.ts';

/** Some implementations never leave the microtask queue, which would starve the exporter. */
const YIELD_INTERVAL_MS = 5;

let liveHeap: number | undefined;
let heapMeasurementCpu = 0;

function getCpuTime(): number {
  const { user, system } = process.cpuUsage();
  return user + system - heapMeasurementCpu;
}

function measureHeap(): void {
  const before = getCpuTime();
  globalThis.gc!();
  liveHeap = process.memoryUsage().heapUsed;
  heapMeasurementCpu += getCpuTime() - before;
}

const { createJob, flush } = await openWork(JSON.parse(process.argv[2]!) as WorkerConfig, measureHeap);
let current: { size: number | undefined; job: Job } | undefined;

async function repeatJob(job: Job, duration: number): Promise<number> {
  const start = performance.now();
  for (let repeats = 1, yieldedAt = start; ; repeats++) {
    await job.run();
    const now = performance.now();
    if (now - start >= duration) return repeats;
    if (now - yieldedAt < YIELD_INTERVAL_MS) continue;
    await yieldToEventLoop();
    yieldedAt = performance.now();
  }
}

async function startProfile(): Promise<() => Promise<string>> {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.setSamplingInterval', { interval: 250 });
  await session.post('Profiler.start');
  return async () => JSON.stringify((await session.post('Profiler.stop')).profile);
}

async function runRound(request: RoundRequest): Promise<RoundReport> {
  if (!current || current.size !== request.size) current = { size: request.size, job: await createJob(request.size) };
  const { job } = current;
  liveHeap = undefined;
  const stopProfile = request.profile ? await startProfile() : undefined;
  const [cpuBefore, wallBefore] = [getCpuTime(), performance.now()];
  const repeats = await repeatJob(job, request.duration);
  const producedSpans = await flush();
  const [cpu, wall] = [getCpuTime() - cpuBefore, performance.now() - wallBefore];
  const peakRss = process.resourceUsage().maxRSS * 1024;
  const profile = await stopProfile?.();
  if (request.measureHeap) measureHeap();
  return { repeats, units: repeats * job.units, cpu, wall, peakRss, liveHeap, producedSpans, profile };
}

// A failure is left unhandled: it is printed, and the parent sees the exit.
process.on('message', (request: RoundRequest) => void runRound(request).then((report) => process.send!(report)));
process.on('disconnect', () => process.exit());
process.send!('ready');
